//! Timed actions on bodies.

use glam::DVec2;
use pbd2d_components::body::{Points, find_body};
use pbd2d_core::{Action, Moment, Result, Simulation, check, params};

use super::Edit;

params! {
    /// Adds a velocity to a body, once.
    pub struct Kick {
        /// The body's full name.
        body: String,
        /// In m/s.
        velocity: DVec2,
    }
}

impl Action for Kick {
    fn verify(&self, simulation: &Simulation) -> Result<()> {
        find_body(simulation.world(), &self.body).map(|_| ())
    }

    fn apply(&self, simulation: &mut Simulation, moment: Moment) -> Result<()> {
        let body = find_body(simulation.world(), &self.body).ok().filter(|_| moment.is_first());
        if let Some(points) = body.and_then(|body| simulation.world_mut().get_mut::<Points>(body)) {
            points.apply_impulse(self.velocity * points.mass());
        }
        Ok(())
    }
}

params! {
    /// Frees all locked points of a body.
    pub struct Unlock {
        /// The body's full name.
        body: String,
    }
}

impl Action for Unlock {
    fn verify(&self, simulation: &Simulation) -> Result<()> {
        find_body(simulation.world(), &self.body).map(|_| ())
    }

    fn apply(&self, simulation: &mut Simulation, _: Moment) -> Result<()> {
        // A body that has been removed in the meantime has nothing left to unlock.
        find_body(simulation.world(), &self.body)
            .map_or(Ok(()), |body| simulation.world_mut().unlock(body, None))
    }
}

params! {
    /// Jumps a body, an obstacle, a ground or a group to another place, once.
    pub struct Teleport {
        /// The entity's full name.
        entity: String,
        /// Where its centre of mass goes, or else its origin, in metres.
        to: DVec2,
        /// How far it is turned about that, in degrees.
        turn: f64 = 0.0,
    }
}

impl Action for Teleport {
    fn verify(&self, simulation: &Simulation) -> Result<()> {
        simulation.world().find(&self.entity).map(drop).map_err(|error| error.in_field("entity"))
    }

    fn apply(&self, simulation: &mut Simulation, moment: Moment) -> Result<()> {
        let entity = simulation.world().id_of(&self.entity).filter(|_| moment.is_first());
        entity.map_or(Ok(()), |entity| simulation.world_mut().teleport(entity, self.to, self.turn))
    }
}

params! {
    /// Makes a body larger or smaller, evenly over the action's duration.
    pub struct Scale {
        /// The body's full name.
        body: String,
        /// How many times as large it ends up.
        factor: f64 => check::positive,
    }
}

impl Action for Scale {
    fn verify(&self, simulation: &Simulation) -> Result<()> {
        find_body(simulation.world(), &self.body).map(|_| ())
    }

    fn apply(&self, simulation: &mut Simulation, moment: Moment) -> Result<()> {
        let factor = libm::pow(self.factor, 1.0 / moment.calls() as f64);
        find_body(simulation.world(), &self.body)
            .map_or(Ok(()), |body| simulation.world_mut().scale(body, factor))
    }
}
