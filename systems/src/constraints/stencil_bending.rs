//! A signed angle at each joint. With t₁ = p₂ − p₁, t₂ = p₃ − p₂ and ⊥ a quarter turn:
//!
//! ```text
//! C = atan2(t₁×t₂, t₁·t₂) − φ₀, wrapped to (−π, π]
//! ∇₁C = t₁⊥/|t₁|²        ∇₃C = t₂⊥/|t₂|²        ∇₂C = −∇₁C − ∇₃C
//! ```
//!
//! Joints that share points are swept there and back. They need three colours or more, and a sweep
//! in one direction then drives a wave along the edges, which on a closed ring grows without bound.
//! A symmetric sweep has real eigenvalues from 0 to 1, so it only takes energy out.
//!
//! Reads the `StencilBending` constraints and writes `Points`, in the substep.

use std::f64::consts::{PI, TAU};

use fearless_simd::{Simd, prelude::*};
use pbd2d_components::body::Points;
use pbd2d_components::constraints::{self, Constraints};
use pbd2d_components::geometry::angle_between;
use pbd2d_core::{Bodies, BodySystem, Role, Step, World, params};

use super::solver::measures::{Gauge, Row, measured_by};
use super::solver::runs::Sweep;
use super::solver::xpbd::{self, Kernel, Multiplier};
use super::solver::{Method, check_relaxation, left_to_xpbd};
use crate::maths::simd::{self, Lanes, Vectors};

/// The most that one pass turns a joint, in radians. The correction runs along the tangent, so a
/// larger one would stretch the edges more than it turns them.
const LARGEST_TURN: f64 = 0.5;

/// Its error is in radians.
pub(super) const GAUGE: Gauge<constraints::StencilBending, 3, f64, 1> =
    Gauge::new(|[first, middle, last], rest| {
        Row::plain(wrap(angle_between(middle - first, last - middle) - rest))
    });

params! {
    /// Turns each joint between two edges towards its rest angle.
    pub struct StencilBending {
        /// How the constraints of a pass see each other's corrections.
        method: Method = Method::GaussSeidel,
        /// Multiplies each correction. From about 1.5 to 1.9, many passes converge sooner.
        relaxation: f64 = 1.0 => check_relaxation,
    }
}

impl BodySystem for StencilBending {
    type Parts = (
        &'static mut Points,
        &'static mut Constraints<constraints::StencilBending, 3>,
        Option<&'static constraints::Implicit>,
    );

    const ROLE: Role = Role::solver().serves(&["StencilBending"]).keeps_finite();

    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
        let level = simd::level(&bodies);
        for (points, stencils) in left_to_xpbd(bodies) {
            let sweep = Sweep::over(stencils, true).by(self.method, self.relaxation);
            if sweep.returns {
                xpbd::solve::<Bend<2>, _, 3>(level, points, stencils, step, sweep);
            } else {
                xpbd::solve::<Bend<1>, _, 3>(level, points, stencils, step, sweep);
            }
        }
    }

    measured_by!(GAUGE);
}

/// The kernel for a sweep that comes to each joint so often.
struct Bend<const VISITS: u8>;

impl<const VISITS: u8> Kernel<3> for Bend<VISITS> {
    #[inline(always)]
    fn project<S: Simd>(
        p: &mut [Vectors<S>; 3],
        w: [Lanes<S>; 3],
        rest: Lanes<S>,
        multiplier: Multiplier<'_, S>,
    ) {
        let joints = Joints::of(p, w, rest);
        let most = LARGEST_TURN / f64::from(VISITS);
        joints.turn(p, multiplier.limited_step(joints.error, joints.weight, most));
    }
}

/// A joint in each lane, as it stands.
struct Joints<S: Simd> {
    /// C
    error: Lanes<S>,
    /// Σ wᵢ|∇ᵢC|²
    weight: Lanes<S>,
    /// wᵢ·∇ᵢC
    shifts: [Vectors<S>; 3],
}

impl<S: Simd> Joints<S> {
    #[inline(always)]
    fn of(p: &[Vectors<S>; 3], w: [Lanes<S>; 3], rest: Lanes<S>) -> Self {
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
        Self { error, weight, shifts: [ends[0] * w[0], middle * -w[1], ends[1] * w[2]] }
    }

    /// Applies Δλ.
    #[inline(always)]
    fn turn(&self, p: &mut [Vectors<S>; 3], change: Lanes<S>) {
        for (position, shift) in p.iter_mut().zip(self.shifts) {
            *position = *position + shift * change;
        }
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
