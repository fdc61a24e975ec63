//! Vectors of four `f64` lanes, on the best instructions that the processor has.
//!
//! Kernels use only operations that IEEE 754 rounds exactly, and never a fused multiply-add, so
//! every level gives the bits of plain scalar code.

use std::{
    array,
    ops::{Add, Mul, Sub},
};

use fearless_simd::{Level, Simd, f64x2, f64x4, prelude::*};
use glam::DVec2;
use pbd2d_components::constraints::LANES;
use pbd2d_core::{Bodies, Parts};

/// A set of SIMD instructions. As a resource it overrides the choice made at run time, which
/// changes the speed and never the result.
#[derive(Clone, Copy, Debug)]
pub struct SimdLevel(Level);

impl SimdLevel {
    /// The levels that this processor has, the best one last.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        let mut levels = vec![Level::baseline()];
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        levels.extend(
            [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)]
                .into_iter()
                .flatten(),
        );
        levels.push(best);
        levels.dedup_by_key(|level| std::mem::discriminant(level));
        levels.into_iter().map(Self).collect()
    }
}

/// The level to run a kernel at.
#[inline]
pub fn level<P: Parts>(bodies: &Bodies<'_, P>) -> Level {
    bodies.resource::<SimdLevel>().map_or_else(Level::new, |chosen| chosen.0)
}

/// Points as vectors of two points each, and the odd one out if there is one.
#[inline(always)]
pub fn in_pairs(points: &mut [DVec2]) -> (&mut [[f64; LANES]], Option<&mut DVec2>) {
    let (pairs, odd) = points.split_at_mut(points.len() & !1);
    (bytemuck::cast_slice_mut(pairs), odd.first_mut())
}

/// A plane vector in each lane.
#[derive(Clone, Copy)]
pub struct Vectors<S: Simd> {
    pub x: f64x4<S>,
    pub y: f64x4<S>,
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn gather(simd: S, points: &[DVec2], indices: [u32; LANES]) -> Self {
        let [a, b, c, d] = [0, 1, 2, 3].map(
            #[inline(always)]
            |lane| f64x2::load_array(simd, points[indices[lane] as usize].to_array()),
        );
        Self { x: a.zip_low(b).combine(c.zip_low(d)), y: a.zip_high(b).combine(c.zip_high(d)) }
    }

    #[inline(always)]
    pub fn scatter(self, points: &mut [DVec2], indices: [u32; LANES]) {
        let ((x_low, x_high), (y_low, y_high)) = (self.x.split(), self.y.split());
        let lanes = [
            x_low.zip_low(y_low),
            x_low.zip_high(y_low),
            x_high.zip_low(y_high),
            x_high.zip_high(y_high),
        ];
        for (index, lane) in indices.into_iter().zip(lanes) {
            lane.store_array(points[index as usize].as_mut());
        }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f64x4<S> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> f64x4<S> {
        self.x * other.y - self.y * other.x
    }

    /// Turned a quarter counter-clockwise.
    #[inline(always)]
    pub fn perp(self) -> Self {
        Self { x: -self.y, y: self.x }
    }
}

#[inline(always)]
pub fn gather_numbers<S: Simd>(simd: S, numbers: &[f64], indices: [u32; LANES]) -> f64x4<S> {
    f64x4::load_array(simd, array::from_fn(|lane| numbers[indices[lane] as usize]))
}

impl<S: Simd> Add for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl<S: Simd> Sub for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl<S: Simd> Mul<f64x4<S>> for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64x4<S>) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}
