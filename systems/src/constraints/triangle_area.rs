//! The constraint C = (p₂ − p₁)×(p₃ − p₁) − A on twice the signed area of every triangle.
//!
//! Reads the `TriangleArea` constraints and writes `Points`, in the substep.

use pbd2d_components::body::Points;
use pbd2d_components::constraints::{self, Constraints, act_alike};
use pbd2d_components::geometry::double_area;
use pbd2d_core::{Bodies, BodySystem, Role, Step, World, params};

use super::solver::area::Area;
use super::solver::measures::{Gauge, Row, measured_by};
use super::solver::runs::Sweep;
use super::solver::{Method, bundle, check_relaxation, left_to_xpbd, xpbd};
use crate::maths::simd;

/// Its error is a share of the area.
pub(super) const GAUGE: Gauge<constraints::TriangleArea, 3, f64, 1> =
    Gauge::new(|corners, rest| Row::off(double_area(corners), rest));

params! {
    /// Moves the corners of each triangle towards its signed rest area.
    pub struct TriangleArea {
        /// Whether a pass comes back through the constraints in reverse, so that their order favours no side.
        both_ways: bool = false,
        /// How the constraints of a pass see each other's corrections.
        method: Method = Method::GaussSeidel,
        /// Multiplies each correction. From about 1.5 to 1.9, many passes converge sooner.
        relaxation: f64 = 1.0 => check_relaxation,
    }
}

impl BodySystem for TriangleArea {
    type Parts = (
        &'static mut Points,
        &'static mut Constraints<constraints::TriangleArea, 3>,
        Option<&'static constraints::Implicit>,
    );

    const ROLE: Role = Role::solver().serves(&["TriangleArea"]).keeps_finite();

    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
        let level = simd::level(&bodies);
        bundle::for_each(left_to_xpbd(bodies), act_alike, |bundle| {
            let sweep = Sweep::over(bundle[0].1, self.both_ways).by(self.method, self.relaxation);
            xpbd::solve_bundle::<Area, _, 3>(level, bundle, step, sweep);
        });
    }

    measured_by!(GAUGE);
}
