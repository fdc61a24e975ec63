//! What is wrong with a schedule, and what is merely doubtful.

use std::collections::{HashMap, HashSet};

use super::{Group, Item, Schedule, Stage};
use crate::{Error, Result, Warning, check, limits, runner::columns::aliased, system::AnySystem};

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
        self.listed().try_for_each(|(_, listed)| {
            check_system(&*listed.value).map_err(|error| listed.blame(error))
        })
    }

    /// Systems in the wrong stage, in the wrong order or without one that they need.
    pub fn warnings(&self) -> Vec<Warning> {
        let (mut firsts, mut lasts) = (HashMap::new(), HashMap::new());
        for (place, name) in self.names().enumerate() {
            firsts.entry(name).or_insert(place);
            lasts.insert(name, place);
        }

        let (mut said, mut warnings) = (HashSet::new(), self.damage.clone());
        for (place, (stage, listed)) in self.listed().enumerate() {
            let mut warn = |cause: String| {
                if said.insert((listed.name, cause.clone())) {
                    warnings.push(Warning(listed.blame(Error::input(cause))));
                }
            };
            let role = listed.value.role();
            for other in role.needs.iter().filter(|other| !firsts.contains_key(*other)) {
                warn(format!("needs {other}, which is not in the schedule"));
            }
            if !role.stages.is_empty() && !role.stages.contains(&stage) {
                let fitting: Vec<_> = role.stages.iter().map(|stage| stage.name()).collect();
                warn(format!("belongs in {}, not in {}", fitting.join(" or "), stage.name()));
                continue;
            }
            let is_later = |other: &&&str| firsts.get(*other).is_some_and(|first| *first > place);
            for other in role.after.iter().filter(is_later) {
                warn(format!("should come after {other}"));
            }
            let is_earlier = |other: &&&str| lasts.get(*other).is_some_and(|last| *last < place);
            for other in role.before.iter().filter(is_earlier) {
                warn(format!("should come before {other}"));
            }
        }
        warnings
    }
}

fn check_system(system: &dyn AnySystem) -> Result<()> {
    system.check()?;
    match aliased(|visit| system.columns(visit)) {
        Some(component) => Err(Error::input(format!("its parts borrow {component} twice"))),
        None => Ok(()),
    }
}

pub(super) fn count_calls(items: &[Item], depth: usize) -> Result<u64> {
    let rule = format_args!("repeats and sections must not nest deeper than {}", limits::NESTING);
    check::require(depth <= limits::NESTING, rule, &depth)?;
    items.iter().try_fold(0, |calls, item| {
        check_calls(match item {
            Item::System(listed) => {
                listed.label.as_deref().map_or(Ok(()), |name| check_name("call", name))?;
                calls + 1
            }
            Item::Group(Group::Repeat { times }, items) => {
                check::field("times", times, check::between(1, limits::CALLS_PER_STAGE as u32))?;
                calls + u64::from(*times) * count_calls(items, depth + 1)?
            }
            Item::Group(_, items) => {
                item.name().map_or(Ok(()), |name| check_name("section", name))?;
                calls + count_calls(items, depth + 1)?
            }
        })
    })
}

pub(super) fn check_calls(calls: u64) -> Result<u64> {
    let limit = limits::CALLS_PER_STAGE;
    let rule = format_args!("the limit is {limit} system calls in a stage, repeats included");
    check::require(calls <= limit, rule, &calls).map(|()| calls)
}

/// Systems, calls and sections are anchors alike, so their names must not clash.
fn check_name(what: &str, name: &str) -> Result<()> {
    let rule = format_args!(
        "a {what}'s name must not be empty, or begin with a capital as a system's does"
    );
    let is_valid = name.starts_with(|first: char| !first.is_uppercase());
    check::require(is_valid, rule, &name).map_err(|error| error.in_field("name"))
}
