//! The narrow phase, which finds contacts.
//!
//! In the plane, two edges that do not cross are nearest at an end of one of them. So every contact
//! is one of a point with a segment, found in both directions: whole edges collide, and two that
//! lie along each other get a contact at each end of their overlap.

mod body;
mod corners;
mod detect;
mod ground;
mod guard;
mod local;
mod overlap;
mod pair;
mod poking;
mod search;
mod seeds;
mod sensor;

pub use ground::{Planes, with_buffer};
pub use guard::Remedy;
pub use overlap::center;
pub use search::{Search, find_pairs, guard_pairs};
pub use seeds::range_of;
