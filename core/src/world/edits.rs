//! What may have changed in place, for caches that must follow every move.

use super::{Id, World};

/// With more, everything counts as changed.
const MOST_TOUCHED: usize = 256;

#[derive(Default)]
pub(crate) struct Edits {
    round: u64,
    touched: Vec<Id>,
}

impl Edits {
    pub fn touch(&mut self, id: Id) {
        if self.touched.len() == MOST_TOUCHED {
            self.touch_all();
        }
        self.touched.reserve(MOST_TOUCHED - self.touched.len());
        self.touched.push(id);
    }

    #[inline]
    pub fn touch_all(&mut self) {
        self.round += 1;
        self.touched.clear();
    }
}

impl World {
    /// A number that rises whenever anything may have been changed, as by a system or through [`World::ecs_mut`], and the
    /// entities that have been changed one by one since it last did, as through [`World::get_mut`].
    pub fn edits(&self) -> (u64, &[Id]) {
        (self.edits.round, &self.edits.touched)
    }
}
