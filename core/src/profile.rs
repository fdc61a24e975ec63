//! How long each system took.

use std::{sync::Arc, time::Duration};

use hdrhistogram::Histogram;

use crate::Stage;

/// Calls kept one by one for [`Profile::spans`]. Later calls still count in the totals.
const MOST_SPANS: usize = 1_000_000;

/// The time of every system call since [`Simulation::start_profile`](crate::Simulation::start_profile).
#[derive(Clone, Debug)]
pub struct Profile {
    clock: fn() -> Duration,
    started: Duration,
    systems: Vec<SystemTime>,
    spans: Vec<Span>,
}

/// All calls of one system in one stage, apart from those with a name of their own.
#[derive(Clone, Debug)]
pub struct SystemTime {
    name: &'static str,
    label: Option<Arc<str>>,
    stage: Stage,
    is_idle: bool,
    total: Duration,
    nanoseconds: Histogram<u64>,
}

/// One call of a system.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Span {
    /// The system.
    pub name: &'static str,
    /// The stage that called it.
    pub stage: Stage,
    /// When the call began, since the profile did.
    pub start: Duration,
    /// How long it took on the clock.
    pub duration: Duration,
}

impl Profile {
    pub(crate) fn new(clock: fn() -> Duration) -> Self {
        Self { clock, started: clock(), systems: Vec::new(), spans: Vec::new() }
    }

    /// The time since it started.
    pub(crate) fn now(&self) -> Duration {
        (self.clock)().saturating_sub(self.started)
    }

    pub(crate) fn record(
        &mut self,
        (name, label, stage): (&'static str, &Option<Arc<str>>, Stage),
        start: Duration,
        is_idle: bool,
    ) {
        let duration = self.now().saturating_sub(start);
        let known = self
            .systems
            .iter()
            .position(|time| time.stage == stage && time.name == name && time.label == *label);
        let index = known.unwrap_or_else(|| {
            let hour = 3_600_000_000_000;
            let nanoseconds = Histogram::new_with_max(hour, 2).expect("constant, valid bounds");
            self.systems.push(SystemTime {
                name,
                label: label.clone(),
                stage,
                is_idle,
                total: Duration::ZERO,
                nanoseconds,
            });
            self.systems.len() - 1
        });
        self.systems[index].is_idle &= is_idle;
        self.systems[index].total += duration;
        self.systems[index].nanoseconds.saturating_record(duration.as_nanos() as u64);
        if self.spans.len() < MOST_SPANS {
            self.spans.push(Span { name, stage, start, duration });
        }
    }

    /// Each system's times, in the order of their first calls.
    pub fn systems(&self) -> &[SystemTime] {
        &self.systems
    }

    /// The time spent in all systems together.
    pub fn total(&self) -> Duration {
        self.systems.iter().map(SystemTime::total).sum()
    }

    /// The first million calls, one by one.
    pub fn spans(&self) -> &[Span] {
        &self.spans
    }
}

impl SystemTime {
    /// The system.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The name that the schedule gives these calls.
    pub fn label(&self) -> Option<&str> {
        self.label.as_deref()
    }

    /// Whether it was skipped every time, for want of anything to act on.
    pub fn is_idle(&self) -> bool {
        self.is_idle
    }

    /// The stage that called it.
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// How often it was called, also when it had nothing to do.
    pub fn calls(&self) -> u64 {
        self.nanoseconds.len()
    }

    /// The time of all its calls.
    pub fn total(&self) -> Duration {
        self.total
    }

    /// The time of an average call.
    pub fn mean(&self) -> Duration {
        self.total.div_f64(self.calls() as f64)
    }

    /// The time that half of its calls stayed within, to two significant digits. One stall does not move it.
    pub fn median(&self) -> Duration {
        Duration::from_nanos(self.nanoseconds.value_at_quantile(0.5))
    }

    /// The time that 99% of its calls stayed within, to two significant digits.
    pub fn p99(&self) -> Duration {
        Duration::from_nanos(self.nanoseconds.value_at_quantile(0.99))
    }
}
