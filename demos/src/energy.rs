//! The energy of motion, of height and of strain.

use pbd2d::{World, settings::Physics, state::Points};
use serde::Serialize;

/// In joules, if the scene is in metres.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Energy {
    pub kinetic: f64,
    /// It is zero at the origin.
    pub gravitational: f64,
    pub elastic: f64,
}

impl Energy {
    pub const NAMES: [&str; 4] = ["kinetic", "gravitational", "elastic", "total"];

    pub fn of(world: &World) -> Self {
        let gravity = Physics::of(world).effective_gravity();
        let mut energy = Self { elastic: world.elastic_energy(), ..Self::default() };
        for points in world.ids().filter_map(|id| world.get::<Points>(id)) {
            energy.kinetic += points.kinetic_energy();
            energy.gravitational -= points.mass() * gravity.dot(points.center());
        }
        energy
    }

    pub fn total(&self) -> f64 {
        self.kinetic + self.gravitational + self.elastic
    }

    /// In the order of [`Energy::NAMES`].
    pub fn values(&self) -> [f64; 4] {
        [self.kinetic, self.gravitational, self.elastic, self.total()]
    }
}
