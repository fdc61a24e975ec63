//! Timed actions on bodies.

use glam::DVec2;
use pbd2d_core::{Action, Error, Id, Moment, Result, Simulation, params};

use crate::{Edit, Mouse, Pointer, Points};

params! {
    /// Presses the mouse button, moves the cursor for the action's duration, and lets go.
    pub struct Drag {
        /// Where it presses, in metres.
        from: DVec2,
        /// Where it lets go, in metres.
        to: DVec2,
        /// Places on the way. Every leg takes equally long, so repeating a place holds still there.
        via: Vec<DVec2> = [],
        /// How far the wheel turns what is held on the way, in degrees.
        turn: f64 = 0.0,
    }
}

impl Action for Drag {
    fn apply(&self, simulation: &mut Simulation, moment: Moment) -> Result<()> {
        let world = simulation.world_mut();
        let wheel_rate = world.resource::<Mouse>().map_or(0.0, |mouse| mouse.wheel_rate);
        let pointer = world.resource_or_default::<Pointer>();
        if moment.is_first() {
            pointer.press(self.from);
        }

        let along = moment.progress() * (self.via.len() + 1) as f64;
        let stop = |index: usize| match index.checked_sub(1) {
            Some(index) => self.via.get(index).copied().unwrap_or(self.to),
            None => self.from,
        };
        pointer.move_to(stop(along as usize).lerp(stop(along as usize + 1), along.fract()));
        if self.turn != 0.0 && wheel_rate != 0.0 {
            pointer.turn(moment.progress() * self.turn / wheel_rate - pointer.notches());
        }
        if moment.is_last() {
            pointer.release_on_arrival();
        }
        Ok(())
    }
}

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
        find_body(simulation, &self.body).map(|_| ())
    }

    fn apply(&self, simulation: &mut Simulation, moment: Moment) -> Result<()> {
        let body = find_body(simulation, &self.body).ok().filter(|_| moment.is_first());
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
        find_body(simulation, &self.body).map(|_| ())
    }

    fn apply(&self, simulation: &mut Simulation, _: Moment) -> Result<()> {
        // A body that has been removed in the meantime has nothing left to unlock.
        find_body(simulation, &self.body)
            .map_or(Ok(()), |body| simulation.world_mut().unlock(body, None))
    }
}

pub(crate) fn find_body(simulation: &Simulation, name: &str) -> Result<Id> {
    let world = simulation.world();
    let body = world.find(name).and_then(|id| match world.get::<Points>(id) {
        Some(_) => Ok(id),
        None => Err(Error::input(format!("the entity {name:?} has no Body"))),
    });
    body.map_err(|error| error.in_field("body"))
}
