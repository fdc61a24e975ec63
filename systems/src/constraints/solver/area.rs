//! A constraint on the area of a triangle. With A twice the signed rest area and
//! ⊥ a quarter turn counter-clockwise:
//!
//! ```text
//! C = (p₂ − p₁)×(p₃ − p₁) − A        ∇₁C = (p₃ − p₂)⊥, and so on round the triangle
//! ```
//!
//! The sign makes it work on flat and inverted triangles.

use fearless_simd::{Simd, prelude::*};

use super::xpbd::{Multiplier, Staged};
use crate::maths::simd::{Lanes, Vectors};

/// The least that a squared side counts for, as a share of A. The gradients of a triangle that has
/// shrunk to a speck vanish, and the plain formula would fling its corners far past their goal.
const LEAST_SQUARED_SIDE: f64 = 0.05;

pub struct Area;

impl Staged<3> for Area {
    #[inline(always)]
    fn change<S: Simd>(
        p: &[Vectors<S>; 3],
        w: [Lanes<S>; 3],
        rest: Lanes<S>,
        multiplier: Multiplier<'_, S>,
    ) -> Lanes<S> {
        let opposite = opposite_sides(p);
        let weight = w[0] * opposite[0].dot(opposite[0])
            + w[1] * opposite[1].dot(opposite[1])
            + w[2] * opposite[2].dot(opposite[2]);
        let weight = weight.max((w[0] + w[1] + w[2]) * rest * LEAST_SQUARED_SIDE);
        let error = opposite[1].cross(opposite[2]) - rest;
        multiplier.step(error, weight, Lanes::splat(rest.simd, 1.0))
    }

    #[inline(always)]
    fn apply<S: Simd>(p: &mut [Vectors<S>; 3], w: [Lanes<S>; 3], change: Lanes<S>) {
        let opposite = opposite_sides(p);
        for corner in 0..3 {
            p[corner] = p[corner] + opposite[corner].perp() * (change * w[corner]);
        }
    }
}

#[inline(always)]
fn opposite_sides<S: Simd>(p: &[Vectors<S>; 3]) -> [Vectors<S>; 3] {
    [p[2] - p[1], p[0] - p[2], p[1] - p[0]]
}
