//! A signed angle at each joint. With t₁ = p₂ − p₁, t₂ = p₃ − p₂ and ⊥ a quarter turn:
//!
//! ```text
//! C = atan2(t₁×t₂, t₁·t₂) − φ₀, wrapped to (−π, π]
//! ∇₁C = t₁⊥/|t₁|²        ∇₃C = t₂⊥/|t₂|²        ∇₂C = −∇₁C − ∇₃C
//! ```
//!
//! Reads the `StencilBending` constraints and writes `Points`, in the substep.

use std::f64::consts::{PI, TAU};

use fearless_simd::{Simd, prelude::*};
use pbd2d_components::{
    Points,
    constraints::{self, Constraints},
};
use pbd2d_core::{Bodies, BodySystem, Role, Step, params};

use crate::shared::{
    simd::{self, Lanes, Vectors},
    xpbd::{self, Kernel, Multiplier},
};

/// The most that one pass turns a joint, in radians. The correction runs along the tangent, so a
/// larger one would stretch the edges more than it turns them.
const LARGEST_TURN: f64 = 0.5;

params! {
    /// Turns each joint between two edges towards its rest angle.
    pub struct StencilBending {}
}

impl BodySystem for StencilBending {
    type Parts = (&'static mut Points, &'static mut Constraints<constraints::StencilBending, 3>);

    const ROLE: Role = Role::solver().serves(&["StencilBending"]).keeps_finite();

    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
        let level = simd::level(&bodies);
        for (points, stencils) in bodies {
            xpbd::solve::<Self, _, 3>(level, points, stencils, step);
        }
    }
}

impl Kernel<3> for StencilBending {
    #[inline(always)]
    fn project<S: Simd>(
        p: &mut [Vectors<S>; 3],
        w: [Lanes<S>; 3],
        rest: Lanes<S>,
        multiplier: Multiplier<'_, S>,
    ) {
        let simd = rest.simd;
        let (first, second) = (p[1] - p[0], p[2] - p[1]);
        let (cross, dot) = (first.cross(second), first.dot(second));
        let error =
            Lanes::from_fn(simd, |lane| wrap(libm::atan2(cross[lane], dot[lane]) - rest[lane]));

        // An edge without length has no direction, which makes the whole gradient zero.
        let (first_squared, second_squared) = (first.dot(first), second.dot(second));
        let (zero, product) = (Lanes::splat(simd, 0.0), first_squared * second_squared);
        let inverse = product
            .simd_gt(f64::MIN_POSITIVE.sqrt())
            .select(Lanes::splat(simd, 1.0) / product, zero);
        let ends =
            [first.perp() * (second_squared * inverse), second.perp() * (first_squared * inverse)];
        let middle = ends[0] + ends[1];
        let weight =
            w[0] * ends[0].dot(ends[0]) + w[1] * middle.dot(middle) + w[2] * ends[1].dot(ends[1]);

        let change = multiplier.limited_step(error, weight, LARGEST_TURN);
        p[0] = p[0] + ends[0] * (change * w[0]);
        p[1] = p[1] - middle * (change * w[1]);
        p[2] = p[2] + ends[1] * (change * w[2]);
    }
}

#[inline(always)]
fn wrap(angle: f64) -> f64 {
    if angle > PI {
        angle - TAU
    } else if angle <= -PI {
        angle + TAU
    } else {
        angle
    }
}
