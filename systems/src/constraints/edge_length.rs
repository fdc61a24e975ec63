//! The distance constraint of Müller et al. 2007:
//!
//! ```text
//! C = |p₁ − p₂| − ℓ        ∇₁C = −∇₂C = (p₁ − p₂)/|p₁ − p₂|
//! ```
//!
//! Reads the `EdgeLength` constraints and writes `Points`, in the substep.

use fearless_simd::{Simd, prelude::*};
use pbd2d_components::{
    Points, SelfIntegrating,
    constraints::{self, Constraints},
};
use pbd2d_core::{Bodies, BodySystem, Role, Step, Without, params};

use crate::shared::{
    simd::{self, Lanes, Vectors},
    xpbd::{self, Kernel, Multiplier},
};

params! {
    /// Moves the ends of each edge towards its rest length.
    pub struct EdgeLength {}
}

impl BodySystem for EdgeLength {
    type Parts = (
        &'static mut Points,
        &'static mut Constraints<constraints::EdgeLength, 2>,
        Without<SelfIntegrating>,
    );

    const ROLE: Role = Role::solver().serves(&["EdgeLength"]).keeps_finite();

    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
        let level = simd::level(&bodies);
        for (points, edges, ()) in bodies {
            xpbd::solve::<Self, _, 2>(level, points, edges, step);
        }
    }
}

impl Kernel<2> for EdgeLength {
    #[inline(always)]
    fn project<S: Simd>(
        p: &mut [Vectors<S>; 2],
        w: [Lanes<S>; 2],
        rest: Lanes<S>,
        multiplier: Multiplier<'_, S>,
    ) {
        let offset = p[0] - p[1];
        let length = offset.dot(offset).sqrt();
        let impulse = offset * multiplier.step(length - rest, w[0] + w[1], length);
        p[0] = p[0] + impulse * w[0];
        p[1] = p[1] - impulse * w[1];
    }
}
