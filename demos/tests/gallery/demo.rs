//! Running a built-in scene.

use std::{fmt::Debug, ops::RangeBounds};

use pbd2d::prelude::*;

use crate::measure::Body;

pub struct Demo {
    pub simulation: Simulation,
    pub scene: Scene,
}

impl Demo {
    pub fn start(name: &str) -> Self {
        let registry = pbd2d::registry();
        let started = pbd2d_demos::built_in_scene(name, &registry)
            .and_then(|scene| Ok(Self { simulation: Simulation::new(&scene, &registry)?, scene }));
        started.unwrap_or_else(|error| panic!("{error}"))
    }

    /// Steps up to the time `until`, and calls `watch` after each frame.
    pub fn watch_until(&mut self, until: f64, mut watch: impl FnMut(&Self)) {
        while self.time() < until - 1e-9 {
            self.simulation.step().unwrap_or_else(|error| panic!("{error}"));
            let world = self.simulation.world();
            let overloads = Vec::from_iter(
                world
                    .events::<pbd2d::events::Overloaded>()
                    .iter()
                    .map(|event| event.describe(world)),
            );
            assert!(overloads.is_empty(), "{}: {overloads:?}", self.scene.title());
            watch(self);
        }
    }

    pub fn run_until(&mut self, until: f64) {
        self.watch_until(until, |_| ());
    }

    /// The largest value of each measure from now up to the time `until`.
    pub fn peaks<const N: usize>(
        &mut self,
        until: f64,
        mut measure: impl FnMut(&Self) -> [f64; N],
    ) -> [f64; N] {
        let mut peaks = measure(self);
        self.watch_until(until, |demo| {
            peaks.iter_mut().zip(measure(demo)).for_each(|(peak, value)| *peak = peak.max(value));
        });
        peaks
    }

    pub fn time(&self) -> f64 {
        self.simulation.world().time()
    }

    /// The time at which a headless run ends.
    pub fn end(&self) -> f64 {
        self.scene.frames() as f64 / self.simulation.world().timing().rate
    }

    pub fn body(&self, name: &str) -> Body {
        let world = self.simulation.world();
        Body::of(world, world.find(name).unwrap_or_else(|error| panic!("{error}")))
            .expect("it is a body")
    }

    pub fn bodies(&self) -> Vec<Body> {
        let world = self.simulation.world();
        world.ids().filter_map(|id| Body::of(world, id)).collect()
    }
}

#[track_caller]
pub fn assert_figure(what: &str, figure: f64, allowed: impl RangeBounds<f64> + Debug) {
    println!("{what}: {figure:.5}");
    assert!(allowed.contains(&figure), "{what} is {figure}, and should be in {allowed:?}");
}
