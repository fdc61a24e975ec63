//! Systems that keep bodies out of grounds, obstacles and each other.

mod capsule;
mod contact_events;
mod crossing_guard;
mod obstacle;
mod obstacle_motion;
mod overlays;
mod point_line;
mod point_tri_field;
mod restitution;

pub use capsule::CapsuleCollision;
pub use contact_events::ContactEvents;
pub use crossing_guard::CrossingGuard;
pub use obstacle::ObstacleCollision;
pub use obstacle_motion::ObstacleMotion;
pub use point_line::PointLineCollision;
pub use point_tri_field::PointTriFieldCollision;
pub use restitution::Restitution;

use pbd2d_core::Role;

const ROLE: Role = Role::solver().serves(&["Collider"]).keeps_finite();
