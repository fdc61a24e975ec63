//! Snapshots: the whole state at the end of a frame.

mod file;
mod state;

use std::{collections::BTreeSet, fmt, sync::Arc};

pub(crate) use state::StateType;
pub use state::{OldValue, State};

use crate::{Error, Timing, World, world::Roster};
use state::Saved;

/// Everything that decides a simulation's future, apart from its scene's schedule and actions.
///
/// Take one with [`Simulation::snapshot`](crate::Simulation::snapshot). It is cheap to clone, and
/// can be restored any number of times.
#[derive(Clone)]
pub struct Snapshot {
    /// Identifies the scene, so that a snapshot of another one is refused.
    pub(crate) scene: u32,
    pub(crate) switched_off: BTreeSet<String>,
    pub(crate) timing: Timing,
    asked_substeps: u32,
    frame: u64,
    roster: Arc<Roster>,
    states: Vec<Arc<dyn Saved>>,
    /// The file that it was loaded from.
    file: Option<Arc<str>>,
}

impl Snapshot {
    pub(crate) fn of(world: &World, scene: u32, switched_off: &BTreeSet<String>) -> Self {
        Self {
            scene,
            switched_off: switched_off.clone(),
            timing: world.timing.clone(),
            asked_substeps: world.asked_substeps,
            frame: world.frame,
            roster: world.roster.clone(),
            states: world.registry().states().filter_map(|state| (state.save)(world)).collect(),
            file: None,
        }
    }

    /// The frames that had been completed when it was taken.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// Adds the name of its file to an error, if it came from one.
    pub(crate) fn blame(&self, error: Error) -> Error {
        match &self.file {
            Some(file) => error.about(&**file),
            None => error,
        }
    }

    /// Puts the saved state into `world`, leaving what derives from it to the caller.
    pub(crate) fn fill(&self, world: &mut World) {
        world.adopt(&self.roster);
        (world.timing, world.asked_substeps) = (self.timing.clone(), self.asked_substeps);
        world.frame = self.frame;
        for state in world.registry().clone().states() {
            let saved = self.states.iter().find(|saved| saved.name() == state.name);
            (state.restore)(world, saved.map(|saved| &**saved));
        }
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("frame", &self.frame).finish_non_exhaustive()
    }
}
