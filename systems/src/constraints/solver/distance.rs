//! The distance constraint of Müller et al. 2007:
//!
//! ```text
//! C = |p₁ − p₂| − ℓ        ∇₁C = −∇₂C = (p₁ − p₂)/|p₁ − p₂|
//! ```

use fearless_simd::{Simd, prelude::*};

use super::xpbd::{Multiplier, Staged};
use crate::maths::simd::{Lanes, Vectors};

/// `SIDED` lets compression have its own stiffness and compliance.
pub struct Distance<const SIDED: bool>;

impl<const SIDED: bool> Staged<2> for Distance<SIDED> {
    #[inline(always)]
    fn change<S: Simd>(
        p: &[Vectors<S>; 2],
        w: [Lanes<S>; 2],
        rest: Lanes<S>,
        multiplier: Multiplier<'_, S>,
    ) -> Lanes<S> {
        let offset = p[0] - p[1];
        let length = offset.dot(offset).sqrt();
        if SIDED {
            multiplier.sided_step(length - rest, w[0] + w[1], length)
        } else {
            multiplier.step(length - rest, w[0] + w[1], length)
        }
    }

    #[inline(always)]
    fn apply<S: Simd>(p: &mut [Vectors<S>; 2], w: [Lanes<S>; 2], change: Lanes<S>) {
        let impulse = (p[0] - p[1]) * change;
        p[0] = p[0] + impulse * w[0];
        p[1] = p[1] - impulse * w[1];
    }
}

/// The same for a rigid edge of the length d, with Padé's approximant in place of the square root:
///
/// ```text
/// (d − ℓ)/d ≈ 4s·(d² − ℓ²)/(5s² − 4ℓ⁴)        s = d² + ℓ²
/// ```
pub struct Rootless;

impl Staged<2> for Rootless {
    #[inline(always)]
    fn change<S: Simd>(
        p: &[Vectors<S>; 2],
        w: [Lanes<S>; 2],
        rest: Lanes<S>,
        multiplier: Multiplier<'_, S>,
    ) -> Lanes<S> {
        let offset = p[0] - p[1];
        let (now, rest) = (offset.dot(offset), rest * rest);
        let sum = now + rest;
        multiplier.rigid_step(sum * (now - rest), w[0] + w[1], sum * 1.25 * sum - rest * rest)
    }

    #[inline(always)]
    fn apply<S: Simd>(p: &mut [Vectors<S>; 2], w: [Lanes<S>; 2], change: Lanes<S>) {
        Distance::<false>::apply(p, w, change);
    }
}
