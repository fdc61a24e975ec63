//! The physical settings of a world.

use glam::DVec2;
use pbd2d_core::{Bodies, Id, Parts, Result, State, Value, World, check, params};

/// Standard gravity, in m/s².
const GRAVITY: f64 = 9.81;

params! {
    /// Gravity, damping, units and sleep. A scene gives these fields under `settings`, and they are a
    /// resource that can be changed while running.
    pub struct Physics {
        /// In m/s². Left out, it is (0, -9.81) times `length_scale`.
        gravity: Option<DVec2> = None,
        /// The rate at which every point loses speed, in 1/s.
        damping: f64 = 0.0 => check::non_negative,
        /// The scene's units in a metre. It scales default gravity and every built-in tolerance.
        length_scale: f64 = 1.0 => check::positive,
        /// Whether bodies that have come to rest stop being simulated until something disturbs them.
        sleep: bool = true,
        /// The least closing speed that raises an `Impact`, in m/s. About 1 suits a game. Left out, none is looked for.
        impact_speed: Option<f64> = None => check::optional(check::positive),
    }
}

impl Physics {
    /// The settings of `world`.
    pub fn of(world: &World) -> Self {
        world.resource::<Self>().map(|physics| Self::clone(&physics)).unwrap_or_default()
    }

    /// The settings, as a body system sees them.
    #[inline]
    pub fn seen_by<P: Parts>(bodies: &Bodies<'_, P>) -> Self {
        bodies.resource::<Self>().cloned().unwrap_or_default()
    }

    /// The gravity in force, in the scene's units.
    pub fn effective_gravity(&self) -> DVec2 {
        self.gravity.unwrap_or(DVec2::new(0.0, -GRAVITY * self.length_scale))
    }
}

impl State for Physics {
    const NAME: &'static str = "Physics";

    fn verify(&self, _: &World, _: Option<Id>) -> Result<()> {
        self.check()
    }
}
