//! What can be measured of a run: errors, residuals, work and time.

use std::time::Duration;

use super::Simulation;
use crate::{Error, Profile, Result, Stage, Stride, SystemTime, Work, World, check, platform};

/// How one system's residual fell within a substep.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Convergence {
    /// The system.
    pub name: &'static str,
    /// What each of its passes left.
    pub residuals: Vec<f64>,
}

impl World {
    /// What all constraints and springs store, in joules. Rigid ones store nothing.
    pub fn elastic_energy(&self) -> f64 {
        self.registry().energies().fold(0.0, |sum, stored| sum + stored(self))
    }
}

impl Simulation {
    /// The error that is left of what each listed system solves, whether it is on or off. This reads
    /// all their constraints.
    pub fn errors(&self) -> Vec<(&'static str, f64)> {
        self.systems()
            .filter_map(|system| Some((system.name, system.value.error(&self.world)?)))
            .collect()
    }

    /// Has the solvers keep what [`Simulation::residuals`] needs, or not. Results keep their bits.
    pub fn watch_residuals(&mut self, is_watched: bool) {
        self.runner.is_watched = is_watched;
    }

    /// The part of each error that more passes would remove, as the last frame or call has left it. For XPBD that is
    /// C + α·λ/h², in the units of the error. Soft constraints are left out unless residuals are
    /// [watched](Simulation::watch_residuals), or the frame was begun with a shorter [`Stride`].
    pub fn residuals(&self) -> Vec<(&'static str, f64)> {
        let each = self
            .systems()
            .map(|system| Some((system.name, system.value.residual(&self.world, self.runner.dt)?)));
        each.flatten().collect()
    }

    /// What one call of each listed system has to do, for those that say.
    pub fn work(&self) -> Vec<(&'static str, Work)> {
        self.systems()
            .filter_map(|system| Some((system.name, system.value.work(&self.world)?)))
            .collect()
    }

    /// The name of each listed call that would not be skipped as idle in the next frame, whether it is on or off.
    pub fn busy_systems(&self) -> impl Iterator<Item = &'static str> {
        let listed = self.schedule.listed().map(|(_, listed)| listed);
        listed.filter(|system| !system.value.is_idle(&self.world)).map(|system| system.name)
    }

    /// Advances one frame, and returns the residual after each pass in one of its substeps, counted from 0.
    pub fn step_watching(&mut self, substep: u32) -> Result<Vec<Convergence>> {
        self.finish_frame();
        check::field("substep", &substep, check::between(0, self.world.substeps() - 1))?;
        let mut all = Vec::<Convergence>::new();
        loop {
            let call = self.advance(Stride::System)?;
            if let Some((name, step)) =
                call.filter(|(_, step)| step.stage == Stage::Substep && step.substep == substep)
                && let Some(residual) = self
                    .systems()
                    .find(|system| system.name == name)
                    .and_then(|system| system.value.residual(&self.world, step.dt()))
            {
                match all.iter_mut().find(|known| known.name == name) {
                    Some(known) => known.residuals.push(residual),
                    None => all.push(Convergence { name, residuals: vec![residual] }),
                }
            }
            if !self.is_in_frame() {
                return Ok(all);
            }
        }
    }

    /// Times the system or the calls with this `name` on the present state, `repeats` times over, and ends in that state.
    ///
    /// Each repeat goes back to it and runs a frame, so that the system finds what those before it leave. Unread
    /// events are dropped.
    pub fn time_alone(&mut self, name: &str, repeats: u32) -> Result<Vec<SystemTime>> {
        if !self.schedule.contains(name) {
            return Err(Error::unknown("system in the schedule", name, self.schedule.callable()));
        }
        self.finish_frame();
        let (frozen, earlier) =
            (self.snapshot(), self.profile.replace(Profile::new(platform::now)));
        let outcome = (0..repeats).try_for_each(|_| self.step().and(self.restore(&frozen)));
        let profile = std::mem::replace(&mut self.profile, earlier);
        let times = profile.iter().flat_map(Profile::systems);
        outcome.map(|()| {
            times
                .filter(|time| time.name() == name || time.label() == Some(name))
                .cloned()
                .collect()
        })
    }

    /// Times every system call from now on. Results keep their bits, but frames take a little
    /// longer, since each call then sweeps over all bodies on its own.
    pub fn start_profile(&mut self) {
        self.start_profile_with(platform::now);
    }

    /// The same, by a `clock` that gives the time since any fixed moment. A browser needs one, as
    /// `start_profile` finds none there, and counts calls that take no time.
    pub fn start_profile_with(&mut self, clock: fn() -> Duration) {
        self.profile = Some(Profile::new(clock));
    }

    /// The times so far, if a profile has been started.
    pub fn profile(&self) -> Option<&Profile> {
        self.profile.as_ref()
    }

    /// Stops timing, and returns the times.
    pub fn stop_profile(&mut self) -> Option<Profile> {
        self.profile.take()
    }
}
