//! Shape matching, after Müller et al. 2005, with one group for all the bodies of an assembly. With
//! r the place of a point in the assembly at rest, and c and r₀ the centres of mass:
//!
//! ```text
//! R = the rotation nearest to Σ m (p − c)(r − r₀)ᵀ        p = c + R·(r − r₀)
//! ```
//!
//! This keeps momentum and angular momentum. Hard-locked points count as infinitely heavy, so one is
//! an exact pivot and two hold the whole assembly still. Reads `Bonds` and `RestMesh`, writes `Points`
//! and the loads in `Bonds`, in the substep. An assembly of rigid bodies is one body to their solver, and is only weighed here.

use std::collections::BTreeSet;

use glam::DVec2;
use hecs::Entity;
use pbd2d_components::body::{Firmness, Points, RestMesh, RigidBody};
use pbd2d_components::bonds::{Assembly, BondPoints, Bonds, PinnedFit};
use pbd2d_components::geometry::{Fit, Pose, direction};

use pbd2d_components::settings::Physics;
use pbd2d_core::{Asleep, Color, Id, Mark, Role, Sketch, Step, System, World, params};

use super::Bonding;
use super::loads::{Loads, Wrench};
use crate::ink::LINK_COLOR;

/// The radius at which a host is drawn, in metres.
const HOST_RADIUS: f64 = 0.07;
/// What bonded points are drawn in.
const BONDED_COLOR: Color = Color::hex(0x0b7a5f);

params! {
    /// Moves each assembly of bonded bodies as one rigid thing, and measures the load on its bonds.
    pub struct RigidAssembly {}
}

#[derive(Default)]
struct Cache {
    revision: Option<u64>,
    groups: Vec<Group>,
}

struct Group {
    assembly: Assembly,
    /// That of each part.
    entities: Vec<Entity>,
    loads: Loads,
    /// Whether all its parts are rigid bodies, which their solver moves as one.
    is_rigid: bool,
}

impl System for RigidAssembly {
    const ROLE: Role = Role::solver().serves(&["HostPoint", "GuestPoint"]).keeps_finite();

    fn is_idle(&self, world: &World) -> bool {
        world.resource::<Bonds>().is_none_or(|bonds| bonds.ties().len() == 0)
    }

    fn run(&self, world: &mut World, step: &Step) {
        world.with_resource(|world, cache: &mut Cache| {
            if cache.revision.replace(world.revision()) != Some(world.revision()) {
                cache.groups = gather(world);
            }
            let is_first = step.substep() == 0 && step.pass() == 0;
            let is_last = step.substeps_left() == 1 && step.pass() + 1 == step.passes();
            for group in &mut cache.groups {
                if is_first {
                    group.loads.restart();
                }
                if !group.is_active(world) {
                    continue;
                }
                if !group.is_rigid {
                    group.project(world, step);
                } else if is_last {
                    group.weigh(world);
                }
                if is_last {
                    group.loads.report(&group.assembly, world.resource_or_default());
                }
            }
        });
    }

    fn draw(&self, world: &World, sketch: &mut Sketch) {
        let radius = HOST_RADIUS * Physics::of(world).length_scale;
        let mut query = world.ecs().query::<&Id>().with::<&BondPoints>();
        let mut bodies: Vec<Id> = query.iter().copied().collect();
        bodies.sort_unstable();
        for point in bodies.into_iter().flat_map(|body| world.bond_points(body)) {
            let color = if point.level > 0 { BONDED_COLOR } else { LINK_COLOR };
            let up = direction(point.angle.to_radians()).perp() * radius;
            if point.is_host {
                sketch.add(Mark::Circle(point.place, radius), color);
                sketch.add(Mark::Line(point.place + up, point.place + 2.0 * up), color);
            } else {
                sketch.add(Mark::Dot(point.place), color);
                sketch.add(Mark::Line(point.place, point.place + 2.0 * up), color);
            }
        }
    }
}

fn gather(world: &World) -> Vec<Group> {
    let Some(bonds) = world.resource::<Bonds>() else { return Vec::new() };
    let group = |leader| {
        let assembly = Assembly::around(world, &bonds, leader);
        let entities = assembly.parts.iter().map(|part| world.entity(part.body));
        let loads = Loads::new(&assembly);
        let is_rigid =
            assembly.parts.iter().all(|part| world.get::<RigidBody>(part.body).is_some());
        Some(Group { entities: entities.collect::<Option<_>>()?, assembly, loads, is_rigid })
    };
    // The last host of each assembly is its first part.
    let (mut seen, mut hosts) =
        (BTreeSet::new(), Vec::from_iter(bonds.ties().map(|tie| tie.host.body)));
    hosts.reverse();
    hosts.retain(|host| {
        !seen.contains(host) && {
            seen.extend(bonds.side(*host, None));
            true
        }
    });
    hosts.into_iter().filter_map(group).collect()
}

impl Group {
    /// Whether any part is awake, in which case all now are.
    fn is_active(&self, world: &mut World) -> bool {
        let is_asleep = |entity: &&Entity| world.ecs().satisfies::<&Asleep>(**entity);
        let sleepers = self.entities.iter().filter(is_asleep).count();
        if (1..self.entities.len()).contains(&sleepers) {
            self.assembly.parts.iter().for_each(|part| world.wake(part.body));
        }
        sleepers < self.entities.len()
    }

    /// Turns a pose so that going there has no torque about where the points began the substep, as `KeepSpin` does.
    fn keep_spin(&self, world: &World, pose: Pose) -> Pose {
        let (mut starts, mut pin) = (Fit::default(), None);
        let (mut moment, mut push) = (DVec2::ZERO, Wrench::default());
        for (part, entity) in self.assembly.parts.iter().zip(&self.entities) {
            let mut query = world.ecs().query_one::<(&Points, &RestMesh)>(*entity);
            let (Ok((points, mesh)), placement) = (query.get(), pose.nest(part.pose)) else {
                continue;
            };
            for (point, rest) in mesh.positions().iter().enumerate() {
                let (mass, start, goal) =
                    (points.masses()[point], points.previous()[point], placement.apply(*rest));
                pin = if points.inverse_masses()[point] > 0.0 { pin } else { Some([start, goal]) };
                starts.add(mass, *rest, start);
                moment += (goal - pose.at) * mass;
                push += Wrench::at(start - pose.at, (goal - points.positions()[point]) * mass);
            }
        }
        let [was, pivot] = pin.unwrap_or([starts.centers()[1], pose.at + moment / starts.mass()]);
        let (torque, inertia) =
            (push.torque - (was - pose.at).perp_dot(push.force), starts.inertia_about(was));
        let heading = direction(if inertia > 0.0 { -torque / inertia } else { 0.0 });
        Pose { at: pivot, heading }.nest(Pose { at: pose.at - pivot, ..pose })
    }

    /// Takes the loads of rigid parts from what their solver found in the last frame.
    fn weigh(&mut self, world: &World) {
        let (mut fit, parts) = (PinnedFit::default(), || self.assembly.parts.iter().enumerate());
        for (_, part) in parts() {
            if let (Some(points), Some(mesh)) = (world.get(part.body), world.get(part.body)) {
                fit.add(part.pose, &points, &mesh);
            }
        }
        let pose = fit.pose();
        self.loads.begin_pass();
        for (index, part) in parts() {
            let (Some(points), Some(rigid)) =
                (world.get::<Points>(part.body), world.get::<RigidBody>(part.body))
            else {
                continue;
            };
            let mut push = Wrench::at(points.center() - pose.at, rigid.support.truncate());
            push.torque += rigid.support.z;
            self.loads.note_push(index, push);
            points.pinned().iter().for_each(|pin| {
                self.loads.note_pin(index, points.positions()[*pin as usize] - pose.at)
            });
        }
        self.loads.end_pass(&self.assembly, pose, fit.is_clamped(), 1.0);
    }

    fn project(&mut self, world: &mut World, step: &Step) {
        let mut fit = PinnedFit::default();
        let parts = || self.assembly.parts.iter().zip(&self.entities);
        for (part, entity) in parts() {
            if let Ok((points, mesh)) =
                world.ecs_mut().query_one_mut::<(&Points, &RestMesh)>(*entity)
            {
                fit.add(part.pose, points, mesh);
            }
        }
        let pose = if fit.is_clamped() { fit.pose() } else { self.keep_spin(world, fit.pose()) };
        self.loads.begin_pass();
        for (index, (part, entity)) in parts().enumerate() {
            let body = world.ecs_mut().query_one_mut::<(&mut Points, &RestMesh)>(*entity);
            let Ok((points, mesh)) = body else { continue };
            // Places are taken from the assembly's origin, which is near.
            let placement = Pose { at: DVec2::ZERO, ..pose }.nest(part.pose);
            points.hold(Firmness::Matched(1.0));
            let (points, mut push) = (points.arrays_mut(), Wrench::default());
            let weights = points.masses.iter().zip(points.inverse_masses);
            for ((rest, position), (mass, w)) in
                mesh.positions().iter().zip(points.positions).zip(weights)
            {
                let arm = placement.apply(*rest);
                if *w > 0.0 {
                    push += Wrench::at(arm, (pose.at + arm - *position) * *mass);
                    *position = pose.at + arm;
                } else {
                    self.loads.note_pin(index, arm);
                }
            }
            self.loads.note_push(index, push);
        }
        // A mass times a shift is a force times h², and each substep is a share of the frame.
        let scale = step.inverse_dt() / step.frame_dt();
        self.loads.end_pass(&self.assembly, pose, fit.is_clamped(), scale);
    }
}
