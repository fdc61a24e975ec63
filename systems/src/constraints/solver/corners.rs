//! The way of a batch's points into lanes, and back.

use fearless_simd::{Simd, prelude::*, u32x8};
use glam::DVec2;
use pbd2d_components::constraints::LANES;

use crate::maths::simd::{Lanes, Vectors, gather_numbers};

/// The points of a strip, counted from its first.
const STRIP: [u32; LANES] = [0, 2, 4, 6, 8, 10, 12, 14];
/// The points that are read for one.
const WINDOW: usize = 2 * LANES;

#[derive(Clone, Copy)]
pub struct Corners<'a, const N: usize> {
    points: &'a [[u32; LANES]; N],
    /// Whether each corner takes every other point of a window.
    is_strip: bool,
}

impl<'a, const N: usize> Corners<'a, N> {
    /// Those of a batch, among `count` points.
    #[inline(always)]
    pub fn of<S: Simd>(simd: S, points: &'a [[u32; LANES]; N], count: usize) -> Self {
        let mut is_strip = true;
        for lanes in points {
            let firsts = u32x8::load_array(simd, *lanes) - u32x8::load_array(simd, STRIP);
            is_strip &= firsts.simd_eq(lanes[0]).all_true() & (lanes[0] as usize + WINDOW <= count);
        }
        Self { points, is_strip }
    }

    /// Their positions and inverse masses.
    #[inline(always)]
    pub fn gather<S: Simd>(
        self,
        simd: S,
        positions: &[DVec2],
        inverse_masses: &[f64],
    ) -> ([Vectors<S>; N], [Lanes<S>; N]) {
        // With equal lengths, one bounds check serves both arrays.
        let inverse_masses = &inverse_masses[..positions.len()];
        let zero = Lanes::splat(simd, 0.0);
        let (mut p, mut w) = ([Vectors { x: zero, y: zero }; N], [zero; N]);
        if self.is_strip {
            for corner in 0..N {
                let first = self.points[corner][0] as usize;
                let places = bytemuck::cast_slice(&positions[first..first + WINDOW]);
                let (early, late) = (unzip(simd, places), unzip(simd, &places[WINDOW..]));
                p[corner] = Vectors { x: early.0.unzip_low(late.0), y: early.1.unzip_low(late.1) };
                w[corner] = unzip(simd, &inverse_masses[first..first + WINDOW]).0;
            }
        } else {
            for corner in 0..N {
                p[corner] = Vectors::gather(simd, positions, &self.points[corner]);
                w[corner] = gather_numbers(simd, inverse_masses, &self.points[corner]);
            }
        }
        (p, w)
    }

    /// Stores their positions.
    #[inline(always)]
    pub fn scatter<S: Simd>(self, p: [Vectors<S>; N], positions: &mut [DVec2]) {
        if self.is_strip {
            for (places, lanes) in p.iter().zip(self.points) {
                let first = lanes[0] as usize;
                places.scatter(&mut positions[first..first + WINDOW], &STRIP);
            }
        } else {
            for (places, lanes) in p.iter().zip(self.points) {
                places.scatter(positions, lanes);
            }
        }
    }
}

/// The even and the odd ones of the first sixteen numbers.
#[inline(always)]
fn unzip<S: Simd>(simd: S, numbers: &[f64]) -> (Lanes<S>, Lanes<S>) {
    Lanes::from_slice(simd, &numbers[..LANES])
        .deinterleave(Lanes::from_slice(simd, &numbers[LANES..WINDOW]))
}
