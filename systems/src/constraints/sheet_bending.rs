//! The distance constraint C = |p₁ − p₂| − ℓ between the far corners of two triangles that share an
//! edge. Folding along that edge would bring them together.
//!
//! Reads the `SheetBending` constraints and writes `Points`, in the substep.

use pbd2d_components::body::Points;
use pbd2d_components::constraints::{self, Constraints};
use pbd2d_components::geometry::length;
use pbd2d_core::{Bodies, BodySystem, Role, Step, World, params};

use super::solver::distance::Distance;
use super::solver::measures::{Gauge, Row, measured_by};
use super::solver::runs::Sweep;
use super::solver::{Method, check_relaxation, left_to_xpbd, xpbd};
use crate::maths::simd;

/// Its error is strain.
pub(super) const GAUGE: Gauge<constraints::SheetBending, 2, f64, 1> =
    Gauge::new(|ends, rest| Row::off(length(ends), rest));

params! {
    /// Moves the far corners of neighbouring triangles towards their distance at rest.
    pub struct SheetBending {
        /// Whether a pass comes back through the constraints in reverse, so that their order favours no side.
        both_ways: bool = false,
        /// How the constraints of a pass see each other's corrections.
        method: Method = Method::GaussSeidel,
        /// Multiplies each correction. From about 1.5 to 1.9, many passes converge sooner.
        relaxation: f64 = 1.0 => check_relaxation,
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
            let sweep = Sweep::over(pairs, self.both_ways).by(self.method, self.relaxation);
            xpbd::solve::<Distance<false>, _, 2>(level, points, pairs, step, sweep);
        }
    }

    measured_by!(GAUGE);
}
