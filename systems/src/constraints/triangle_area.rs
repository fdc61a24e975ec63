//! The constraint C = (p₂ − p₁)×(p₃ − p₁) − A on twice the signed area of every triangle.
//!
//! Reads the `TriangleArea` constraints and writes `Points`, in the substep.

use pbd2d_components::body::Points;
use pbd2d_components::constraints::{self, Constraints, act_alike};
use pbd2d_components::geometry::double_area;
use pbd2d_core::{Bodies, BodySystem, Role, Step, World, params};

use super::solver::area::Area;
use super::solver::left_to_xpbd;
use super::solver::runs::Sweep;
use super::solver::{bundle, constraint_errors, strain, xpbd};
use crate::maths::simd;

params! {
    /// Moves the corners of each triangle towards its signed rest area.
    pub struct TriangleArea {
        /// Whether a pass comes back through the constraints in reverse, so that their order favours no side.
        both_ways: bool = false,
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
            let sweep = Sweep::over(bundle[0].1, self.both_ways);
            xpbd::solve_bundle::<Area, _, 3>(level, bundle, step, sweep);
        });
    }

    /// A share of the area.
    fn error(&self, world: &World) -> Option<f64> {
        constraint_errors::<constraints::TriangleArea, 3, f64>(world, |corners, rest| {
            strain(double_area(corners), rest)
        })
    }
}
