//! Timed actions: what a scene does to itself between frames, so that it can run unattended.

use std::sync::Arc;

use crate::{Params, Result, Simulation, Value, check, listed::Listed, params};

/// Something that a scene lists under `actions`, with a `time` and an optional `duration`.
///
/// An action keeps no state: which frames it acts on follows from the clock alone.
pub trait Action: Params {
    /// Refuses what can be seen to be wrong before the first frame, such as an unknown name.
    fn verify(&self, _simulation: &Simulation) -> Result<()> {
        Ok(())
    }

    /// Acts before the frame that begins at its time, and before each frame until it is over.
    fn apply(&self, simulation: &mut Simulation, moment: Moment) -> Result<()>;
}

/// How far an [`Action`] has come.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    done: u64,
    frames: u64,
}

impl Moment {
    /// Whether this is its first call.
    pub fn is_first(self) -> bool {
        self.done == 0
    }

    /// Whether this is its last call. Without a duration, the first is also the last.
    pub fn is_last(self) -> bool {
        self.done == self.frames
    }

    /// How many calls it gets in all.
    pub fn calls(self) -> u64 {
        self.frames.saturating_add(1)
    }

    /// 0 on the first call, and 1 on the last.
    pub fn progress(self) -> f64 {
        if self.is_last() { 1.0 } else { self.done as f64 / self.frames as f64 }
    }
}

pub(crate) trait AnyAction: Value + Send + Sync {
    fn verify(&self, simulation: &Simulation) -> Result<()>;
    fn apply(&self, simulation: &mut Simulation, moment: Moment) -> Result<()>;
}

impl<T: Action> AnyAction for T {
    fn verify(&self, simulation: &Simulation) -> Result<()> {
        Action::verify(self, simulation)
    }

    fn apply(&self, simulation: &mut Simulation, moment: Moment) -> Result<()> {
        Action::apply(self, simulation, moment)
    }
}

/// An action with its place on the clock.
#[derive(Clone)]
pub(crate) struct Timed {
    pub time: f64,
    pub duration: f64,
    pub action: Listed<dyn AnyAction>,
}

impl Timed {
    pub fn new<T: Action>(time: f64, duration: f64, action: T) -> Self {
        let action = Listed::new(T::NAME, Arc::new(action) as _, None);
        Self { time, duration, action }
    }

    pub fn verify(&self, simulation: &Simulation) -> Result<()> {
        check::field("time", &self.time, check::non_negative)
            .and_then(|()| check::field("duration", &self.duration, check::non_negative))
            .and_then(|()| self.action.value.check())
            .and_then(|()| self.action.value.verify(simulation))
            .map_err(|error| self.action.blame(error))
    }

    pub fn apply_if_due(&self, simulation: &mut Simulation) -> Result<()> {
        // A time that falls on a frame must not be rounded up past it.
        const SLACK: f64 = 1e-6;
        let world = simulation.world();
        let to_frames = |seconds: f64| (seconds * world.timing().rate - SLACK).ceil() as u64;
        let frames = to_frames(self.duration);
        let done = world.frame().checked_sub(to_frames(self.time));
        let Some(done) = done.filter(|done| *done <= frames) else { return Ok(()) };
        let outcome = self.action.value.apply(simulation, Moment { done, frames });
        outcome.map_err(|error| self.action.blame(error))
    }
}

params! {
    /// Switches a system of the schedule on or off.
    pub struct Switch {
        /// The name of the system, or of some of its calls.
        system: String,
        /// Whether it runs from now on.
        on: bool,
    }
}

impl Action for Switch {
    fn verify(&self, simulation: &Simulation) -> Result<()> {
        // Another schedule may be swapped in, so the name need only exist.
        let registered = simulation.world().registry().system_named(&self.system);
        if registered.is_ok() || simulation.schedule().contains(&self.system) {
            return Ok(());
        }
        registered.map(|_| ()).map_err(|error| error.in_field("system"))
    }

    fn apply(&self, simulation: &mut Simulation, _: Moment) -> Result<()> {
        if !simulation.schedule().contains(&self.system) {
            return Ok(());
        }
        simulation.switch(&self.system, self.on)
    }
}

params! {
    /// Changes the number of substeps in a frame.
    pub struct Substeps {
        /// The number from now on.
        count: u32 => check::between(1, crate::limits::SUBSTEPS),
    }
}

impl Action for Substeps {
    fn verify(&self, simulation: &Simulation) -> Result<()> {
        simulation.schedule().check(self.count).map_err(|error| error.in_field("count"))
    }

    fn apply(&self, simulation: &mut Simulation, _: Moment) -> Result<()> {
        simulation.set_substeps(self.count)
    }
}

params! {
    /// Removes an entity, with the members of its group and whatever refers to them.
    pub struct Remove {
        /// The entity's full name.
        entity: String,
    }
}

impl Action for Remove {
    fn verify(&self, simulation: &Simulation) -> Result<()> {
        simulation.world().find(&self.entity).map(|_| ()).map_err(|error| error.in_field("entity"))
    }

    fn apply(&self, simulation: &mut Simulation, _: Moment) -> Result<()> {
        if let Some(id) = simulation.world().roster.id(&self.entity) {
            simulation.world_mut().remove(id);
        }
        Ok(())
    }
}
