//! The constraint C = (p₂ − p₁)×(p₃ − p₁) − A on twice the signed area of every triangle.
//!
//! Reads the `TriangleArea` constraints and writes `Points`, in the substep.

use fearless_simd::Simd;
use pbd2d_components::{
    Points,
    constraints::{self, Constraints},
    geometry::double_area,
};
use pbd2d_core::{Bodies, BodySystem, Role, Step, World, params};

use crate::shared::{
    area,
    inspect::{Errors, strain},
    simd::{self, Lanes, Vectors},
    squad,
    xpbd::{self, Kernel, Multiplier},
};

params! {
    /// Moves the corners of each triangle towards its signed rest area.
    pub struct TriangleArea {}
}

impl BodySystem for TriangleArea {
    type Parts = (&'static mut Points, &'static mut Constraints<constraints::TriangleArea, 3>);

    const ROLE: Role = Role::solver().serves(&["TriangleArea"]).keeps_finite();

    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
        let level = simd::level(&bodies);
        squad::for_each(bodies, Constraints::acts_as, |squad| {
            xpbd::solve_squad::<Self, _, 3>(level, squad, step);
        });
    }

    /// A share of the area.
    fn error(&self, world: &World) -> Option<f64> {
        Errors::of_constraints::<constraints::TriangleArea, 3, f64>(world, |corners, rest| {
            strain(double_area(corners), rest)
        })
    }
}

impl Kernel<3> for TriangleArea {
    #[inline(always)]
    fn project<S: Simd>(
        p: &mut [Vectors<S>; 3],
        w: [Lanes<S>; 3],
        rest: Lanes<S>,
        multiplier: Multiplier<'_, S>,
    ) {
        area::project(p, w, rest, multiplier);
    }
}
