//! The manifold of two convex forms, at the moment of a substep at which they first meet.

mod axis;
mod clip;
mod course;

pub use axis::{Form, History, Tolerances};
pub use course::{Course, Manifold, Steady, find};
