//! Maths and plumbing that several systems use.

pub mod contact;
pub mod simd;
pub mod xpbd;

use pbd2d_components::Physics;
use pbd2d_core::{Bodies, Color, Parts};

/// What locks are drawn in.
pub const LOCK_COLOR: Color = Color::hex(0x2b2d42);
/// What connectors, and constraints from outside this crate, are drawn in.
pub const LINK_COLOR: Color = Color::hex(0x5c5470);
/// What the pointer's hold is drawn in.
pub const GRAB_COLOR: Color = Color::hex(0xd62839);

/// The world's settings, as a body system sees them.
#[inline]
pub fn physics<P: Parts>(bodies: &Bodies<'_, P>) -> Physics {
    bodies.resource::<Physics>().map(|physics| Physics::clone(&physics)).unwrap_or_default()
}

/// Empties a vector and reuses its allocation for items of the same layout. This lets a resource
/// keep the room for a list of borrows between calls.
pub fn recycle<T, U>(mut used: Vec<T>) -> Vec<U> {
    used.clear();
    used.into_iter().map(|_| unreachable!("the vector is empty")).collect()
}
