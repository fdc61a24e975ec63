//! What ties rigid bodies to points: their contacts with soft bodies, and soft locks, connectors and the pointer.
//!
//! A point takes part as a guest, with the velocity that takes it to where its own constraints have left it. These
//! rows start from nothing in each substep, as the constraints do.

mod attachments;
mod guests;
mod rolling;
mod rows;
mod search;
mod segment;

pub use attachments::attach;
pub use rolling::resist;
pub use rows::{Demand, Hold, Other, Rows};
pub use search::{Round, Search, key};
