//! pbd2d in the race. It runs the same RON files that are its built-in scenes.

use glam::DVec2;
use pbd2d::{Scene, Simulation, state::Points, state::Surface};

use crate::{engine::Engine, scenes::SceneName};

/// A pbd2d simulation. It uses the threads of the rayon pool that steps it.
pub struct Ours(Simulation);

/// Starts the built-in scene of this name.
pub fn start(scene: SceneName) -> pbd2d::Result<Simulation> {
    start_edited(scene, &[])
}

/// The same, with each of these texts in its file replaced. Panics if one is not there.
pub fn start_edited(scene: SceneName, edits: &[(&str, &str)]) -> pbd2d::Result<Simulation> {
    let mut text = String::from(match scene {
        SceneName::Swarm => include_str!("../../demos/scenes/swarm.ron"),
        SceneName::Sheet => include_str!("../../demos/scenes/sheet.ron"),
        SceneName::Block => include_str!("../../demos/scenes/block.ron"),
        SceneName::Dam => include_str!("../../demos/scenes/dam.ron"),
        SceneName::Ropes => include_str!("../../demos/scenes/ropes.ron"),
        SceneName::Pile => include_str!("../../demos/scenes/pile.ron"),
        SceneName::Blobs => include_str!("../../demos/scenes/blobs.ron"),
        SceneName::Chain => include_str!("../../demos/scenes/chain.ron"),
        SceneName::PyramidLarge => include_str!("../../demos/scenes/pyramid-large.ron"),
        SceneName::Crates => include_str!("../../demos/scenes/crates.ron"),
    });
    for (old, new) in edits {
        assert!(text.contains(old), "{scene} has no {old}");
        text = text.replace(old, new);
    }
    let registry = pbd2d::registry();
    Simulation::new(&Scene::from_ron(&format!("{scene}.ron"), &text, &registry)?, &registry)
}

impl Ours {
    /// Loads the scene. Panics if its file is broken.
    pub fn new(scene: SceneName, substeps: Option<u32>) -> Self {
        Self::edited(scene, substeps, &[])
    }

    /// The same, with these texts in its file replaced.
    pub fn edited(scene: SceneName, substeps: Option<u32>, edits: &[(&str, &str)]) -> Self {
        let load = || {
            let mut simulation = start_edited(scene, edits)?;
            substeps.map_or(Ok(()), |substeps| simulation.set_substeps(substeps))?;
            Ok::<_, pbd2d::Error>(Self(simulation))
        };
        load().unwrap_or_else(|error| panic!("{error}"))
    }

    fn gather<T: Copy>(&self, values: impl Fn(&Points) -> &[T]) -> Vec<T> {
        let world = self.0.world();
        let mut all = Vec::new();
        for points in world.ids().filter_map(|id| world.get::<Points>(id)) {
            all.extend_from_slice(values(&points));
        }
        all
    }
}

impl Engine for Ours {
    fn name(&self) -> &'static str {
        "pbd2d"
    }

    fn settings(&self) -> String {
        format!("{} substeps", self.0.world().timing().substeps)
    }

    fn collision_radius(&self) -> f64 {
        self.0.world().ecs().query::<&Surface>().iter().map(Surface::radius).fold(0.0, f64::max)
    }

    fn step(&mut self) {
        self.0.step().unwrap_or_else(|error| panic!("{error}"));
    }

    fn slow_down(&mut self, kept: f64) {
        for points in self.0.world_mut().ecs_mut().query_mut::<&mut Points>() {
            points.arrays_mut().velocities.iter_mut().for_each(|velocity| *velocity *= kept);
        }
    }

    fn positions(&self) -> Vec<DVec2> {
        self.gather(Points::positions)
    }

    fn velocities(&self) -> Vec<DVec2> {
        self.gather(Points::velocities)
    }
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;
    use pbd2d::state::RestMesh;

    use super::*;
    use crate::scenes;

    #[test]
    fn the_pile_meets_the_limits_at_every_number_of_substeps_up_to_twice_its_own() {
        let (name, once) = (SceneName::Pile, std::num::NonZeroUsize::MIN);
        let own = start(name).unwrap().world().timing().substeps;
        for substeps in own..=2 * own {
            let load = || vec![Box::new(Ours::new(name, Some(substeps))) as Box<dyn Engine>];
            let quality = &crate::race::run(&scenes::Scene::new(name), once, load)[0].quality;
            assert!(quality.passes(), "{substeps} substeps: {quality:?}");
        }
    }

    #[test]
    fn the_rigid_scenes_the_block_and_the_dam_meet_their_limits() {
        for name in [SceneName::PyramidLarge, SceneName::Crates, SceneName::Block, SceneName::Dam] {
            let load = || vec![Box::new(Ours::new(name, None)) as Box<dyn Engine>];
            let quality =
                &crate::race::run(&scenes::Scene::new(name), std::num::NonZeroUsize::MIN, load)[0]
                    .quality;
            assert!(quality.passes(), "{name}: {quality:?}");
        }
    }

    #[test]
    fn the_pile_sleeps_within_fifteen_seconds() {
        let mut pile = start_edited(SceneName::Pile, &[("sleep: false", "sleep: true")]).unwrap();
        (0..900).for_each(|_| pile.step().unwrap());
        assert!(!pile.world().has_awake::<&Points>());
    }

    #[test]
    fn our_scene_files_hold_what_the_peer_is_given() {
        let sorted = |mut edges: Vec<[usize; 2]>| {
            edges.iter_mut().for_each(|edge| edge.sort_unstable());
            edges.sort_unstable();
            edges
        };
        for &name in SceneName::value_variants() {
            let (expected, simulation) = (scenes::Scene::new(name), start(name).unwrap());
            let world = simulation.world();
            let ids: Vec<_> = world.ids().filter(|id| world.get::<Points>(*id).is_some()).collect();
            assert_eq!(ids.len(), expected.bodies.len(), "{name}");
            for (id, body) in ids.into_iter().zip(&expected.bodies) {
                let (points, mesh) =
                    (world.get::<Points>(id).unwrap(), world.get::<RestMesh>(id).unwrap());
                let edges = mesh.edges().iter().map(|edge| edge.map(|end| end as usize)).collect();
                assert_eq!(sorted(edges), sorted(body.edges.clone()), "{name}");
                for (point, (position, mass)) in body.positions.iter().zip(&body.masses).enumerate()
                {
                    assert!(points.positions()[point].distance(*position) < 1e-9, "{name}");
                    assert!((points.masses()[point] / mass - 1.0).abs() < 1e-9, "{name}");
                    assert_eq!(
                        points.inverse_masses()[point] == 0.0,
                        body.locked.contains(&point),
                        "{name}"
                    );
                }
            }
        }
    }
}
