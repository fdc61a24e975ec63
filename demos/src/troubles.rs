//! What a running scene has to say for itself, in words.

use std::collections::BTreeSet;

use pbd2d::{
    Id, World,
    events::{Overloaded, Unsolved},
};

#[derive(Default)]
pub struct Troubles {
    /// The bodies whose failed solves have been told of, with all their pieces.
    unsolved: BTreeSet<Id>,
}

impl Troubles {
    /// Those of the last frame that have not been told yet.
    pub fn new_in(&mut self, world: &World) -> Vec<String> {
        let unsolved = world
            .events::<Unsolved>()
            .iter()
            .filter(|event| self.unsolved.insert(world.ancestor(event.body)));
        let unsolved = unsolved.map(|event| match (world.name(event.body).unwrap_or_default(), event.is_too_large) {
            (name, true) => format!("body {name:?} is too large for the direct solver, and is only relaxed; give it fewer points"),
            (name, false) => format!("the direct solver did not converge for body {name:?}, which was only relaxed"),
        });
        let troubles =
            unsolved.chain(world.events::<Overloaded>().iter().map(|event| event.describe(world)));
        troubles.map(|text| format!("frame {}: {text}", world.frame())).collect()
    }
}
