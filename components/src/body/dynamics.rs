//! What a body has besides its points, and who integrates it.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::settings::{Material, Physics};

/// What a body has besides its points. Its fields may be changed while running.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Dynamics {
    /// Its friction and restitution. A new density does not change the masses.
    pub material: Material,
    /// Added to gravity, in m/s².
    pub acceleration: DVec2,
    /// Added to the world's damping, in 1/s.
    pub damping: f64,
}

impl Dynamics {
    /// The share of its velocity that the body keeps in a substep of `h` seconds. Damping may all but stop
    /// a point, and never turns it round.
    #[inline]
    pub fn kept_by_damping(&self, physics: &Physics, h: f64) -> f64 {
        // With nothing kept, no force could act through the velocity.
        (1.0 - (physics.damping + self.damping) * h).max(1e-12)
    }

    /// How many times over the damping would stop a point in a substep of `h` seconds, or 1 if it would not.
    #[inline]
    pub fn overdamping(&self, physics: &Physics, h: f64) -> f64 {
        ((physics.damping + self.damping) * h).max(1.0)
    }

    /// The seconds for which a force must act before `StepStart`, so that `h` of it are left after the
    /// damping. A body at rest would otherwise feel less of the force the more it is damped.
    #[inline]
    pub fn time_before_damping(&self, physics: &Physics, h: f64) -> f64 {
        h / self.kept_by_damping(physics, h)
    }
}

inherited_state!(Dynamics);

/// Marks a body that some system integrates by itself. `StepStart`, `EdgeLength` and `StepEnd`
/// pass it over.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SelfIntegrating;

inherited_state!(SelfIntegrating);
