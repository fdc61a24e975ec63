//! rapier2d, asked for no work that the scene does not need.

mod rigid;

use glam::DVec2;
use rapier2d::prelude::{
    ColliderBuilder, IntegrationParameters, PhysicsWorld, Real, SoftBody, SoftBodyBuilder,
    SoftBodyHandle, SoftBodySolver, SpringCoefficients, Vector,
};

use crate::engine::Engine;
use crate::scenes::{Bin, Body, FRAME_TIME, GRAVITY, Scene};

use super::{Settings, Solver};
use rigid::Square;

/// rapier's default for its springs. It acts along an edge only, and leaves rigid motion alone.
const SPRING_DAMPING_RATIO: Real = 1.0;

/// A rapier world that holds one scene. It steps on the rayon pool that it is called from.
pub struct Rapier {
    world: PhysicsWorld,
    /// In scene order.
    handles: Vec<SoftBodyHandle>,
    squares: Vec<Square>,
    settings: Settings,
}

impl Rapier {
    /// Loads `scene`, at rest.
    pub fn new(scene: &Scene, settings: Settings) -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity = to_rapier(GRAVITY);
        world.integration_parameters = integration_parameters(settings);
        for wall in scene.bin.into_iter().flat_map(walls) {
            world.insert_collider(wall, None);
        }
        let (rigid, soft) =
            scene.bodies.split_at(if scene.name.is_rigid() { scene.bodies.len() } else { 0 });
        let friction = scene.bin.map_or(0.0, |bin| bin.friction);
        let squares = rigid.iter().map(|body| Square::insert(&mut world, body, friction)).collect();
        let handles = soft
            .iter()
            .map(|body| world.insert_soft_body(soft_body(body, scene.bin, settings)))
            .collect();
        Self { world, handles, squares, settings }
    }

    fn bodies(&self) -> impl Iterator<Item = &SoftBody> {
        self.handles.iter().map(|&handle| &self.world.soft_bodies[handle])
    }
}

impl Engine for Rapier {
    fn name(&self) -> &'static str {
        "rapier2d"
    }

    fn settings(&self) -> String {
        self.settings.to_string()
    }

    fn collision_radius(&self) -> f64 {
        self.settings.radius
    }

    fn step(&mut self) {
        self.world.step();
    }

    fn positions(&self) -> Vec<DVec2> {
        let corners = self.squares.iter().flat_map(|square| square.corners(&self.world));
        self.bodies()
            .flat_map(SoftBody::particle_positions)
            .chain(corners)
            .map(from_rapier)
            .collect()
    }

    fn velocities(&self) -> Vec<DVec2> {
        let corners = self.squares.iter().flat_map(|square| square.velocities(&self.world));
        self.bodies()
            .flat_map(SoftBody::particle_velocities)
            .chain(corners)
            .map(from_rapier)
            .collect()
    }
}

fn integration_parameters(settings: Settings) -> IntegrationParameters {
    let mut parameters = IntegrationParameters {
        dt: FRAME_TIME as Real,
        num_solver_iterations: settings.substeps,
        num_internal_pgs_iterations: settings.iterations,
        num_internal_stabilization_iterations: settings.relaxations,
        // It meets the limits without continuous collision detection.
        max_ccd_substeps: 0,
        ..IntegrationParameters::default()
    };
    if settings.solver == Solver::Rigid {
        parameters.contact_softness.natural_frequency = settings.frequency as Real;
        let fixed = &mut parameters.static_contact_softness.natural_frequency;
        *fixed = fixed.max(settings.frequency as Real);
    }
    let soft = &mut parameters.soft_bodies;
    soft.max_extra_substeps = 0;
    soft.fem.max_linear_iterations = settings.linear_iterations;
    soft.recovery.inverted_cell_detection = settings.recovery;
    soft.recovery.self_crossing_detection = settings.recovery;
    soft.recovery.cross_body_detection = settings.recovery;
    soft.recovery.overlap_constraints = settings.recovery;
    parameters
}

/// Triangles are left out: a lattice's edges hold its area, and cells would only add cost.
fn soft_body(body: &Body, bin: Option<Bin>, settings: Settings) -> SoftBodyBuilder {
    let to_u32 = |pair: [usize; 2]| pair.map(|point| point as u32);
    let builder = SoftBodyBuilder::new(body.positions.iter().copied().map(to_rapier).collect())
        .masses(body.masses.iter().map(|&mass| mass as Real).collect())
        .edges(body.edges.iter().copied().map(to_u32).collect())
        .pinned_particles(body.locked.iter().map(|&point| point as u32))
        .softness(SpringCoefficients::new(settings.frequency as Real, SPRING_DAMPING_RATIO))
        .solver(match settings.solver {
            Solver::Springs | Solver::Rigid => SoftBodySolver::Constraints,
            Solver::Fem => SoftBodySolver::Fem,
        })
        // By default each body adds three sweeps to those that the world asks for.
        .additional_pgs_iterations(0)
        .can_sleep(false);
    match bin {
        None => builder.no_surface_collider(),
        Some(bin) => builder
            .surface(body.outline_segments().map(to_u32).collect())
            .volume_preservation(body.is_pressurised())
            .particle_radius(settings.radius as Real)
            // Only the material of this collider is used; its shape is replaced by the surface.
            .surface_collider(
                ColliderBuilder::ball(settings.radius as Real).friction(bin.friction as Real),
            ),
    }
}

/// Boxes, because rapier steps about a fifth faster with them than with half-spaces.
fn walls(bin: Bin) -> impl Iterator<Item = ColliderBuilder> {
    bin.boxes(0.0).map(move |(center, half)| {
        ColliderBuilder::cuboid(half.x as Real, half.y as Real)
            .translation(to_rapier(center))
            .friction(bin.friction as Real)
    })
}

fn to_rapier(vector: DVec2) -> Vector {
    Vector::new(vector.x as Real, vector.y as Real)
}

fn from_rapier(vector: Vector) -> DVec2 {
    DVec2::new(vector.x.into(), vector.y.into())
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;
    use crate::scenes::SceneName;

    /// The first body of a scene on its own, after `frames`.
    fn first_body_after(name: SceneName, frames: usize) -> (Body, Rapier) {
        let mut scene = Scene::new(name);
        scene.bodies.truncate(1);
        let mut peer = Rapier::new(&scene, Settings::cheapest(name).unwrap());
        (0..frames).for_each(|_| peer.step());
        (scene.bodies.remove(0), peer)
    }

    #[test]
    fn every_scene_loads_with_its_own_points_masses_and_edges() {
        for &name in SceneName::value_variants() {
            let scene = Scene::new(name);
            let Some(settings) = Settings::cheapest(name) else { continue };
            let peer = Rapier::new(&scene, settings);
            assert_eq!(peer.positions().len(), scene.point_count());
            for (loaded, rest) in peer.positions().into_iter().zip(scene.rest_positions()) {
                assert!(loaded.abs_diff_eq(rest, 1e-5), "{name}");
            }
            for (loaded, body) in peer.bodies().zip(&scene.bodies) {
                assert_eq!(loaded.edges().len(), body.edges.len(), "{name}");
                assert_eq!(loaded.volume_preservation_enabled(), name == SceneName::Blobs);
                for (particle, &mass) in loaded.particles().iter().zip(&body.masses) {
                    assert_eq!(particle.mass(), mass as Real, "{name}");
                }
            }
        }
    }

    #[test]
    fn a_free_body_falls_undamped() {
        let (_, peer) = first_body_after(SceneName::Pile, 12);
        for velocity in peer.velocities() {
            assert!(velocity.abs_diff_eq(GRAVITY * 12.0 * FRAME_TIME, 1e-2), "{velocity}");
        }
    }

    #[test]
    fn a_dropped_body_rests_a_radius_above_the_floor_and_stays_awake() {
        let (_, peer) = first_body_after(SceneName::Pile, 300);
        let lowest = peer.positions().iter().map(|point| point.y).fold(f64::INFINITY, f64::min);
        assert!((lowest - peer.collision_radius()).abs() < 0.006, "{lowest}");
        assert!(!peer.bodies().any(SoftBody::is_sleeping));
    }

    #[test]
    fn a_rope_swings_from_its_locked_point() {
        let (rope, peer) = first_body_after(SceneName::Ropes, 30);
        let positions = peer.positions();
        assert_eq!(positions[0], rope.positions[0]);
        assert!(positions[49].y < -1.0);
    }
}
