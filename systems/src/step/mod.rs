//! Integration: the first and the last system of a substep.

mod end;
mod start;

pub use end::StepEnd;
pub use start::StepStart;

use glam::DVec2;
use pbd2d_components::{Points, PointsMut, constraints::PART_POINTS};
use pbd2d_core::Step;

use crate::shared::pieces;

/// Calls `work` with a body's positions, previous positions and velocities, or for a large body
/// with pieces of them on several threads.
#[inline]
fn for_each_piece(points: &mut Points, step: &Step, work: impl Fn([&mut [DVec2]; 3]) + Sync) {
    let PointsMut { positions, previous, velocities, .. } = points.arrays_mut();
    pieces::for_each_piece([positions, previous, velocities], PART_POINTS, step, |_, piece| {
        work(piece)
    });
}
