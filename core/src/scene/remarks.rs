//! What came up while entities were built, and may deserve a warning.

use std::{collections::BTreeMap, sync::Arc};

use super::AnyComponent;
use crate::{Error, Id, Schedule, Timing, Warning, World, listed::Listed};

/// Enough to show a pattern. Thousands of copies could otherwise repeat one warning each.
const MOST_WARNINGS: usize = 50;
const MOST_DOUBTS: usize = 1000;

/// See [`Build::warn_when`](crate::Build::warn_when).
pub(super) type Doubt = Arc<dyn Fn(&Timing, u32) -> Option<Error> + Send + Sync>;

#[derive(Clone, Default)]

pub(crate) struct Remarks {
    warnings: Vec<Warning>,
    /// For each feature in use, what to say about its first use if no system serves it.
    needs: BTreeMap<&'static str, Error>,
    doubts: Arc<Vec<Doubted>>,
}

impl Remarks {
    pub(super) fn warn(&mut self, warning: impl FnOnce() -> Error) {
        if self.warnings.len() < MOST_WARNINGS {
            self.warnings.push(Warning(warning()));
        }
    }

    pub(crate) fn warn_once(&mut self, warning: Error) {
        if self.warnings.iter().all(|known| known.0.to_string() != warning.to_string()) {
            self.warn(|| warning);
        }
    }

    pub(super) fn need(&mut self, feature: &'static str, blame: impl Fn(Error) -> Error) {
        let unserved = || Error::input(format!("no system in the schedule serves {feature}"));
        self.needs.entry(feature).or_insert_with(|| blame(unserved()));
    }

    pub(super) fn doubt(&mut self, id: Id, component: &Listed<dyn AnyComponent>, doubt: Doubt) {
        let doubts = Arc::make_mut(&mut self.doubts);
        // A game may spawn for ever.
        if doubts.len() < MOST_DOUBTS {
            doubts.push((id, component.clone(), doubt));
        }
    }

    /// `passes` gives those of the system that serves a component.
    pub fn warnings(
        &self,
        schedule: &Schedule,
        world: &World,
        passes: impl Fn(&str) -> u32,
    ) -> Vec<Warning> {
        let (mut warnings, registry) = (self.warnings.clone(), world.registry());
        let doubts = self.doubts.iter().filter_map(|(id, component, doubt)| {
            let (name, passes) =
                (world.name(*id)?, Some(passes(component.name)).filter(|count| *count > 0)?);
            Some(Warning(
                component.blame(doubt(world.timing(), passes)?).about(format!("entity {name:?}")),
            ))
        });
        warnings.extend(doubts.take(MOST_WARNINGS));
        for (feature, unserved) in &self.needs {
            let served =
                schedule.listed().any(|(_, listed)| listed.value.role().serves.contains(feature));
            // A component that no system at all serves, such as a colour, is just data.
            let servers: Vec<_> = registry.servers(feature).collect();
            if !served && !servers.is_empty() {
                warnings.push(Warning(
                    unserved.clone().advise(&format!("add {}", servers.join(" or "))),
                ));
            }
        }
        warnings
    }
}

/// An entity, its component, and what that doubts.
type Doubted = (Id, Listed<dyn AnyComponent>, Doubt);
