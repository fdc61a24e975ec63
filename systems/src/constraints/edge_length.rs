//! The distance constraint C = |p₁ − p₂| − ℓ on every edge.
//!
//! Reads the `EdgeLength` constraints and writes `Points`, in the substep.

use pbd2d_components::{
    Points, SelfIntegrating,
    constraints::{self, Constraints},
};
use pbd2d_core::{Bodies, BodySystem, Role, Step, Without, params};

use crate::shared::{distance::Distance, simd, xpbd};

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
            match edges.compression() {
                None => xpbd::solve::<Distance<false>, _, 2>(level, points, edges, step),
                Some(_) => xpbd::solve::<Distance<true>, _, 2>(level, points, edges, step),
            }
        }
    }
}
