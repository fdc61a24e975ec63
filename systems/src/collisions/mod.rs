//! Systems that keep bodies out of grounds and out of each other.

mod capsule;
mod point_line;
mod point_tri_field;

pub use capsule::CapsuleCollision;
pub use point_line::PointLineCollision;
pub use point_tri_field::PointTriFieldCollision;

use pbd2d_core::Role;

const ROLE: Role = Role::solver().serves(&["Collider"]).keeps_finite();
