//! Integration: the first and the last system of a substep, and those that mend its errors.

mod errors;
mod keep_spin;
mod overdamping;
mod step_end;
mod step_start;

pub use errors::Errors;
pub use keep_spin::KeepSpin;
pub use overdamping::Overdamping;
pub use step_end::StepEnd;
pub use step_start::StepStart;

use glam::DVec2;
use pbd2d_components::body::{PARTITION_POINTS, Points, PointsMut};
use pbd2d_core::{Registry, Step};

use crate::maths::chunks::for_each_chunk;

pub(crate) fn register(registry: &mut Registry) {
    add_systems!(registry: KeepSpin, Overdamping, StepStart, StepEnd);
}

/// Calls `work` with a body's positions, previous positions and velocities, or for a large body
/// with partitions of them on several threads.
#[inline(always)]
fn for_each_partition(points: &mut Points, step: &Step, work: impl Fn([&mut [DVec2]; 3]) + Sync) {
    let PointsMut { positions, previous, velocities, .. } = points.arrays_mut();
    for_each_chunk(
        [positions, previous, velocities],
        PARTITION_POINTS,
        step,
        #[inline(always)]
        |_, partition| work(partition),
    );
}
