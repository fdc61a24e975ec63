//! Plane geometry, which knows no world.

pub(crate) mod chains;
mod convex;
mod fit;
mod indices;
mod plane;
mod pose;

pub use convex::{Convex, Corner};
pub use fit::Fit;
pub use indices::edge_key;
pub(crate) use indices::{check_corners, check_index};
pub(crate) use plane::round_outwards;
pub use plane::{
    angle_between, cross, direction, double_area, double_area_within, enclose, extent, length,
    nearest_on_segment, pick, segment_distance, sides, time_to_circle, triangle_contains, winding,
};
pub use pose::Pose;
