//! What is wrong with a schedule, and what is merely doubtful.

use std::collections::{HashMap, HashSet};

use super::{Item, Listed, Schedule, Stage};
use crate::{Error, Result, Warning, check, limits, runner::aliased, text::Call};

impl Schedule {
    /// Refuses wrong parameters, and more calls than the limits allow at this many `substeps`.
    pub(crate) fn check(&self, substeps: u32) -> Result<()> {
        let mut calls = 0;
        for (stage, items) in Stage::ALL.into_iter().zip(&self.stages) {
            let runs = if stage == Stage::Substep { u64::from(substeps) } else { 1 };
            calls += runs * count_calls(items, 0).map_err(|error| error.in_field(stage.name()))?;
        }
        if calls > limits::CALLS_PER_FRAME {
            return Err(Error::input(format!(
                "{substeps} substeps of this schedule make {calls} system calls a frame, \
                 more than the limit of {}",
                limits::CALLS_PER_FRAME
            )));
        }
        self.listed()
            .try_for_each(|(_, listed)| listed.check().map_err(|error| listed.blame(error)))
    }

    /// Systems in the wrong stage, in the wrong order or without one that they need.
    pub fn warnings(&self) -> Vec<Warning> {
        let listed: Vec<_> = self.listed().collect();
        let mut places: HashMap<&str, (usize, usize)> = HashMap::new();
        for (place, (_, listed)) in listed.iter().enumerate() {
            places.entry(listed.system.name()).or_insert((place, place)).1 = place;
        }

        let mut said = HashSet::new();
        let mut warnings = Vec::new();
        for (place, &(stage, listed)) in listed.iter().enumerate() {
            let role = listed.system.role();
            let mut doubts = Vec::new();
            let missing = role.needs.iter().filter(|other| !places.contains_key(*other));
            doubts.extend(
                missing.map(|other| format!("needs {other}, which is not in the schedule")),
            );
            if role.stages.is_empty() || role.stages.contains(&stage) {
                let later =
                    |other: &&&str| places.get(*other).is_some_and(|(first, _)| *first > place);
                let earlier =
                    |other: &&&str| places.get(*other).is_some_and(|(_, last)| *last < place);
                doubts.extend(
                    role.after
                        .iter()
                        .filter(later)
                        .map(|other| format!("should come after {other}")),
                );
                doubts.extend(
                    role.before
                        .iter()
                        .filter(earlier)
                        .map(|other| format!("should come before {other}")),
                );
            } else {
                let fitting: Vec<_> = role.stages.iter().map(|stage| stage.name()).collect();
                doubts.push(format!(
                    "belongs in {}, not in {}",
                    fitting.join(" or "),
                    stage.name()
                ));
            }
            for doubt in doubts {
                if said.insert((listed.system.name(), doubt.clone())) {
                    warnings.push(Warning(listed.blame(Error::input(doubt))));
                }
            }
        }
        warnings
    }
}

impl Listed {
    fn check(&self) -> Result<()> {
        self.system.check()?;
        match self.system.body_work().and_then(|work| aliased(|visit| work.columns(visit))) {
            Some(component) => Err(Error::input(format!("its parts borrow {component} twice"))),
            None => Ok(()),
        }
    }

    fn blame(&self, error: Error) -> Error {
        Call::blame_if_known(self.origin.as_ref(), error).about(self.system.name())
    }
}

pub(super) fn count_calls(items: &[Item], depth: usize) -> Result<u64> {
    let rule = format_args!("repeats must not nest deeper than {}", limits::NESTING);
    check::require(depth <= limits::NESTING, rule, &depth)?;
    items.iter().try_fold(0, |calls, item| {
        check_calls(match item {
            Item::System(_) => calls + 1,
            Item::Group { kind, items } => {
                let times = kind.times();
                check::field("times", &times, check::between(1, limits::CALLS_PER_STAGE as u32))?;
                calls + u64::from(times) * count_calls(items, depth + 1)?
            }
        })
    })
}

pub(super) fn check_calls(calls: u64) -> Result<u64> {
    let limit = limits::CALLS_PER_STAGE;
    let rule = format_args!("the limit is {limit} system calls in a stage, repeats included");
    check::require(calls <= limit, rule, &calls).map(|()| calls)
}
