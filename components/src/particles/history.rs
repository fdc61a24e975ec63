//! What the solver of particles remembers of the world as a whole.

use glam::DVec2;
use pbd2d_core::{Id, Result, State, World, check};
use serde::{Deserialize, Serialize};

/// A resource that says how stiff particles are at present.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Pace {
    /// The speed of sound among them, in m/s. It is 0 until they have been stepped.
    pub sound: f64,
    /// Their typical pressure over their density, of late, in m²/s².
    pub load: f64,
}

impl State for Pace {
    const NAME: &'static str = "pbd2d.Pace";

    fn verify(&self, _: &World, _: Option<Id>) -> Result<()> {
        let is_sound = [self.sound, self.load].iter().all(|own| (0.0..f64::INFINITY).contains(own));
        check::require(is_sound, "its numbers must be 0 or more", self)
    }
}

/// All that has passed in a frame between a body of particles and one thing near it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Meeting {
    /// The particles, and the other.
    pub entities: [Id; 2],
    /// What the particles have been given, in N·s.
    pub impulse: DVec2,
    /// The sum of the sizes of its parts, which may cancel.
    pub pressed: f64,
    /// Where they touch, in metres: the mean by impulse.
    pub place: DVec2,
    /// Whether the other is a sensor.
    pub is_sensor: bool,
}

/// A resource with the meetings of the last frame, or for sleeping particles of their last, sorted by entities.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Meetings(pub Vec<Meeting>);

impl State for Meetings {
    const NAME: &'static str = "pbd2d.Meetings";
}
