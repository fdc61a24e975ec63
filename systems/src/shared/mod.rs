//! Maths and plumbing that several systems use.

pub mod area;
pub mod boxes;
pub mod contact;
pub mod direct;
pub mod distance;
pub mod fit;
pub mod goal;
pub mod inspect;
pub mod pieces;
pub mod runs;
pub mod simd;
pub mod sparse;
pub mod squad;
pub mod xpbd;

use pbd2d_components::{Dynamics, Physics};
use pbd2d_core::{Bodies, Color, Parts};

/// What locks are drawn in.
pub const LOCK_COLOR: Color = Color::hex(0x2b2d42);
/// What connectors, and constraints from outside this crate, are drawn in.
pub const LINK_COLOR: Color = Color::hex(0x5c5470);
/// What regions and paths are drawn in.
pub const GOAL_COLOR: Color = Color::hex(0x7d829b);
/// What the pointer's hold is drawn in.
pub const GRAB_COLOR: Color = Color::hex(0xd62839);

/// The world's settings, as a body system sees them.
#[inline]
pub fn physics<P: Parts>(bodies: &Bodies<'_, P>) -> Physics {
    bodies.resource::<Physics>().cloned().unwrap_or_default()
}

/// The share of its velocity that a body keeps in a substep of `h` seconds. Damping may stop a point
/// but never turn it round.
#[inline]
pub fn kept_by_damping(physics: &Physics, dynamics: &Dynamics, h: f64) -> f64 {
    (1.0 - (physics.damping + dynamics.damping) * h).max(0.0)
}

/// The seconds for which a force must act before `StepStart`, so that `h` of it are left after the
/// damping. A body at rest would otherwise feel less of the force the more it is damped.
#[inline]
pub fn time_before_damping(physics: &Physics, dynamics: &Dynamics, h: f64) -> f64 {
    let kept = kept_by_damping(physics, dynamics, h);
    if kept > 0.0 { h / kept } else { h }
}

/// Empties a vector and reuses its allocation for items of the same layout. This lets a resource
/// keep the room for a list of borrows between calls.
pub fn recycle<T, U>(mut used: Vec<T>) -> Vec<U> {
    used.clear();
    used.into_iter().map(|_| unreachable!("the vector is empty")).collect()
}
