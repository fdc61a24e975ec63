//! Four points in one vector, as they lie in memory: x and y by turns.

use fearless_simd::{Simd, prelude::*};
use glam::DVec2;

use super::simd::Lanes;

#[inline(always)]
pub fn load<S: Simd>(simd: S, points: &[DVec2; 4]) -> Lanes<S> {
    Lanes::load_array_ref(simd, bytemuck::cast_ref(points))
}

#[inline(always)]
pub fn repeat<S: Simd>(simd: S, DVec2 { x, y }: DVec2) -> Lanes<S> {
    Lanes::load_array(simd, [x, y, x, y, x, y, x, y])
}

#[inline(always)]
pub fn swap_axes<S: Simd>(points: Lanes<S>) -> Lanes<S> {
    points.slide_within_blocks::<1>(points)
}

/// Their sum, added in one order at every level.
#[inline(always)]
pub fn total<S: Simd>(points: Lanes<S>) -> DVec2 {
    let (low, high) = points.split();
    let (low, high) = (low + high).split();
    DVec2::from_array((low + high).to_array())
}
