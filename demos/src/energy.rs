//! The energy of motion and of height. What is stored in constraints is not counted.

use pbd2d::{World, glam::DVec2, settings::Physics, state::Points};
use serde::Serialize;

/// In joules, if the scene is in metres.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Energy {
    pub kinetic: f64,
    /// It is zero at the origin.
    pub gravitational: f64,
}

impl Energy {
    pub fn of(world: &World) -> Self {
        let gravity = Physics::of(world).effective_gravity();
        let bodies = world.ids().filter_map(|id| world.get::<Points>(id));
        bodies.fold(Self::default(), |sum, points| sum.with(&points, gravity))
    }

    /// With that of one more body.
    pub fn with(mut self, points: &Points, gravity: DVec2) -> Self {
        self.kinetic += points.kinetic_energy();
        self.gravitational -= points.mass() * gravity.dot(points.center());
        self
    }

    pub fn total(&self) -> f64 {
        self.kinetic + self.gravitational
    }
}
