//! Solves that fail.

use pbd2d_core::{Id, World};

/// The event of a `Direct` body's solve failing, at most once a frame. For that substep its bars
/// were only relaxed, so they may be off their lengths, and their forces read zero.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unsolved {
    /// The body.
    pub body: Id,
    /// Whether it was not even tried, as the body and all that is joined to it have too many points.
    pub is_too_large: bool,
}

impl Unsolved {
    /// Emits it, unless that has been done in this frame.
    pub(super) fn report(world: &mut World, body: Id, is_too_large: bool) {
        if !world.events::<Self>().iter().any(|event| event.body == body) {
            world.emit(Self { body, is_too_large });
        }
    }
}
