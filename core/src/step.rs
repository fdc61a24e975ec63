//! Time: how a scene divides it, and where in a frame a system call stands.

use crate::{Stage, check, limits, params, runner::threads};

params! {
    /// How time is divided. A scene gives these fields under `settings`.
    pub struct Timing {
        /// Frames a second.
        rate: f64 = 60.0 => rate,
        /// Substeps in a frame. More make bodies stiffer and cost in proportion; 4 to 32 is usual.
        substeps: u32 = 8 => check::between(1, limits::SUBSTEPS),
        /// The most substeps that a frame may be given while bodies are overloaded. Left out, or below `substeps`, that.
        max_substeps: Option<u32> = None => check::optional(check::between(1, limits::SUBSTEPS)),
    }
}

impl Timing {
    /// The most substeps that a frame can have.
    pub fn most_substeps(&self) -> u32 {
        self.max_substeps.unwrap_or(0).max(self.substeps)
    }
}

fn rate(rate: &f64) -> crate::Result<()> {
    let (least, most) = (1.0 / limits::RATE, limits::RATE);
    check::positive(rate)?;
    check::require(
        (least..=most).contains(rate),
        format_args!("must be from {least} to {most}"),
        rate,
    )
}

/// How far [`Simulation::advance`](crate::Simulation::advance) goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stride {
    /// One call of a system that has work to do.
    System,
    /// To the end of a substep. The first and the last take in the other two stages.
    Substep,
    /// To the end of the frame.
    Frame,
}

/// Where in time one call of a system stands.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub(crate) frame: u64,
    pub(crate) rate: f64,
    pub(crate) stage: Stage,
    pub(crate) substep: u32,
    pub(crate) substeps: u32,
    pub(crate) pass: u32,
    pub(crate) passes: u32,
    pub(crate) threaded: bool,
    pub(crate) is_watched: bool,
    pub(crate) shuffle: Option<u64>,
}

impl Step {
    /// The seconds that this call covers: a substep, or a whole frame in the other two stages.
    #[inline]
    pub fn dt(&self) -> f64 {
        1.0 / self.inverse_dt()
    }

    /// 1/dt, which turns a distance moved into a velocity.
    #[inline]
    pub fn inverse_dt(&self) -> f64 {
        self.rate * f64::from(self.substeps)
    }

    /// 1/dt², which scales a compliance for the solver.
    #[inline]
    pub fn inverse_dt_squared(&self) -> f64 {
        self.inverse_dt() * self.inverse_dt()
    }

    /// The seconds that the whole frame covers.
    #[inline]
    pub fn frame_dt(&self) -> f64 {
        1.0 / self.rate
    }

    /// The simulated time at which this call's substep begins, in seconds.
    pub fn start_time(&self) -> f64 {
        self.time_after(self.substep)
    }

    /// The simulated time at which this call's substep ends, in seconds.
    pub fn end_time(&self) -> f64 {
        self.time_after(self.substep + 1)
    }

    fn time_after(&self, substeps: u32) -> f64 {
        (self.frame as f64 + f64::from(substeps) / f64::from(self.substeps)) / self.rate
    }

    /// The frames completed before this one.
    #[inline]
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// The stage that made this call.
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// Which substep of the frame this is, from 0. The other two stages count as one substep.
    #[inline]
    pub fn substep(&self) -> u32 {
        self.substep
    }

    /// The substeps left in this frame, this one included.
    #[inline]
    pub fn substeps_left(&self) -> u32 {
        self.substeps - self.substep
    }

    /// How often this system has run already in this substep.
    #[inline]
    pub fn pass(&self) -> u32 {
        self.pass
    }

    /// How often this system runs in each substep.
    #[inline]
    pub fn passes(&self) -> u32 {
        self.passes
    }

    /// Within a `Shuffle`, a seed for the order of the system's own work. It differs from call to call,
    /// and is the same in every run.
    #[inline]
    pub fn shuffle(&self) -> Option<u64> {
        self.shuffle
    }

    /// Whether a residual may be asked for after this substep, so that multipliers are worth keeping. Results must not
    /// depend on it.
    #[inline]
    pub fn is_watched(&self) -> bool {
        self.is_watched
    }

    /// Whether the scene is large enough for rayon to pay. If so, the call is made inside the
    /// simulation's thread pool. Results must not depend on it.
    #[inline]
    pub fn threaded(&self) -> bool {
        self.threaded
    }

    /// Runs both, on two threads if the call is [`threaded`](Step::threaded). For jobs of some microseconds
    /// it is quicker than `rayon::join`, as no thread falls asleep while it waits.
    #[inline]
    pub fn join<A: Send, B: Send>(
        &self,
        first: impl FnOnce() -> A + Send,
        second: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        if self.threaded { threads::join(first, second) } else { (first(), second()) }
    }
}
