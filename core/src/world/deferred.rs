//! Edits that wait for the end of the frame.

use crate::{Error, Result, World, limits};

pub(super) type Edit = Box<dyn FnOnce(&mut World) -> Result<()> + Send + Sync>;

impl World {
    /// Queues an edit for the end of the frame, when no system is under way.
    pub fn defer(&mut self, edit: impl FnOnce(&mut World) + Send + Sync + 'static) {
        self.try_defer(|world| {
            edit(world);
            Ok(())
        });
    }

    /// As [`World::defer`], for an edit that may fail. The step then returns its error.
    pub fn try_defer(
        &mut self,
        edit: impl FnOnce(&mut World) -> Result<()> + Send + Sync + 'static,
    ) {
        self.deferred.push(Box::new(edit));
    }

    pub(crate) fn apply_deferred(&mut self) -> Result<()> {
        // An edit left waiting would be missing from a snapshot, so those that edits defer run too.
        let mut outcome = Ok(());
        for _ in 0..limits::NESTING {
            for edit in std::mem::take(&mut self.deferred) {
                outcome = outcome.and(edit(self));
            }
            if self.deferred.is_empty() {
                return outcome;
            }
        }
        self.deferred.clear();
        Err(Error::input(format!(
            "edits defer each other more than {} times over",
            limits::NESTING
        )))
    }
}
