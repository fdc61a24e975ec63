//! How well a body keeps its shape, which its constraints say and its contacts ask.

use pbd2d_core::{Id, World};
use serde::{Deserialize, Serialize};

/// What a body's constraints make of a dent, from the least to the most. Each share, from 0 to 1, is how much of
/// an error one of them takes out in a substep.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Firmness {
    /// It is meant to give.
    #[default]
    Soft,
    /// Each point is tied to its neighbours. A solid then gives mostly because the solver falls behind.
    Braced(f64),
    /// All its points go towards one rigid shape.
    Matched(f64),
}

impl Firmness {
    /// Its share, if that makes a body stiff: 0.9 or more if it is braced, and 0.8 or more if it is matched.
    #[inline]
    pub fn stiff_share(self) -> Option<f64> {
        match self {
            Self::Braced(share @ 0.9..=1.0) | Self::Matched(share @ 0.8..=1.0) => Some(share),
            _ => None,
        }
    }
}

/// Marks a body that must feel each blow where it lands, however firm it is, as it may tear or keep a dent.
/// No snapshot holds it.
#[derive(Clone, Copy, Debug)]
pub struct Yielding;

impl Yielding {
    /// Takes the mark off, ahead of the hooks that may give it again.
    pub(super) fn unmark(world: &mut World, id: Id) {
        world.take::<Self>(id);
    }

    /// Marks the entity if it has a `T`. Give it to `Registry::on_built`.
    pub fn mark_with<T: hecs::Component>(world: &mut World, id: Id) {
        if world.get::<T>(id).is_some() && world.get::<Self>(id).is_none() {
            world.insert(id, (Self,));
        }
    }
}
