//! The distance constraint C = |p₁ − p₂| − ℓ between the far corners of two triangles that share an
//! edge. Folding along that edge would bring them together.
//!
//! Reads the `SheetBending` constraints and writes `Points`, in the substep.

use pbd2d_components::body::Points;
use pbd2d_components::constraints::{self, Constraints};
use pbd2d_components::geometry::length;
use pbd2d_core::{Bodies, BodySystem, Role, Step, World, params};

use super::solver::distance::Distance;
use super::solver::left_to_xpbd;
use super::solver::runs::Sweep;
use super::solver::{constraint_errors, strain, xpbd};
use crate::maths::simd;

params! {
    /// Moves the far corners of neighbouring triangles towards their distance at rest.
    pub struct SheetBending {
        /// Whether a pass comes back through the constraints in reverse, so that their order favours no side.
        both_ways: bool = false,
    }
}

impl BodySystem for SheetBending {
    type Parts = (
        &'static mut Points,
        &'static mut Constraints<constraints::SheetBending, 2>,
        Option<&'static constraints::Implicit>,
    );

    const ROLE: Role = Role::solver().serves(&["SheetBending"]).keeps_finite();

    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
        let level = simd::level(&bodies);
        for (points, pairs) in left_to_xpbd(bodies) {
            let sweep = Sweep::over(pairs, self.both_ways);
            xpbd::solve::<Distance<false>, _, 2>(level, points, pairs, step, sweep);
        }
    }

    /// Strain.
    fn error(&self, world: &World) -> Option<f64> {
        constraint_errors::<constraints::SheetBending, 2, f64>(world, |ends, rest| {
            strain(length(ends), rest)
        })
    }
}
