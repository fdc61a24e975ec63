//! Entities that body systems pass over.

use serde::{Deserialize, Serialize};

use crate::{Id, Parts, Remap, Result, State, World};

/// Marks an entity that body systems pass over. [`World::get_mut`] takes it off.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Asleep;

impl State for Asleep {
    const NAME: &'static str = "Asleep";

    fn remap(&self, _: &Remap) -> Result<Option<Self>> {
        Ok(None)
    }
}

impl World {
    /// Makes body systems pass over the entity until it is woken. Its velocities stay as they are.
    pub fn put_to_sleep(&mut self, id: Id) {
        if let Some(entity) = self.entity(id) {
            self.ecs.insert_one(entity, Asleep).ok();
        }
    }

    /// Lets body systems see the entity again.
    pub fn wake(&mut self, id: Id) {
        if let Some(entity) = self.entity(id) {
            self.ecs.remove_one::<Asleep>(entity).ok();
        }
    }

    pub(crate) fn wake_all(&mut self) {
        self.revise();
        let sleepers = self.ecs.query_mut::<&Id>().with::<&Asleep>();
        sleepers.into_iter().copied().collect::<Vec<_>>().into_iter().for_each(|id| self.wake(id));
    }

    /// Whether any entity that is awake has the components `P`.
    pub fn has_awake<P: Parts>(&self) -> bool {
        let mut archetypes = self.ecs.archetypes();
        archetypes.any(|kind| !kind.is_empty() && P::matches(kind) && !kind.has::<Asleep>())
    }
}
