//! The distance constraint C = |p₁ − p₂| − ℓ on every edge.
//!
//! Reads the `EdgeLength` constraints and writes `Points`, in the substep.

use fearless_simd::Level;
use pbd2d_components::body::{Points, SelfIntegrating};
use pbd2d_components::constraints::{self, Constraints, act_alike};
use pbd2d_components::geometry::{length, pick};
use pbd2d_core::{Bodies, BodySystem, Mark, Role, Sketch, Step, Without, World, params};

use super::solver::bundle::{self, Member};
use super::solver::distance::{Distance, Rootless};
use super::solver::measures::{Gauge, Row, measured_by};
use super::solver::runs::{Response, Sweep};
use super::solver::{Method, bracing, check_relaxation, rope, strain, xpbd};
use crate::ink::heat;
use crate::maths::simd;

/// The strain at which an edge is revealed in full colour.
const VIVID_STRAIN: f64 = 0.05;

type Edges = Constraints<constraints::EdgeLength, 2>;

/// Its error is strain.
pub(super) const GAUGE: Gauge<constraints::EdgeLength, 2, f64, 1> =
    Gauge::new(|ends, rest| Row::off(length(ends), rest));

params! {
    /// Moves the ends of each edge towards its rest length.
    pub struct EdgeLength {
        /// Whether a pass comes back through the edges in reverse, so that their order favours no side. Rigid ones
        /// need that only between two hard locks, as `KeepSpin` holds the balance of other bodies.
        both_ways: bool = false,
        /// Whether each unbranched run of rigid edges is first solved at once, so that a rope hardly stretches. Jacobi's
        /// method goes without.
        ropes: bool = false,
        /// Whether rigid edges go without a square root. That is quicker, and misses their length by 0.0001% of it
        /// from a strain of 10%, and by 0.8% from twice the length.
        approximate: bool = false,
        /// How the constraints of a pass see each other's corrections.
        method: Method = Method::GaussSeidel,
        /// Multiplies each correction. From about 1.5 to 1.9, many passes converge sooner.
        relaxation: f64 = 1.0 => check_relaxation,
    }
}

impl EdgeLength {
    #[inline]
    fn solve(&self, level: Level, bundle: &mut [Member<'_, Edges>], step: &Step) {
        let (points, edges) = &bundle[0];
        let [pulled, pushed] = Response::of(edges, step, Sweep::ONCE);
        let weaker = Response {
            stiffness: pulled.stiffness.min(pushed.stiffness),
            softness: pulled.softness.max(pushed.softness),
        };
        let (firmness, is_sided) = (bracing(points, weaker), edges.compression().is_some());
        let sweep =
            Sweep::over(edges, self.both_ways && (!edges.is_rigid() || points.pinned().len() > 1))
                .by(self.method, self.relaxation);
        // Loads are read from the multipliers of the plain kernel.
        let takes_short_cuts = edges.is_rigid() && !edges.keeps_loads();

        bundle.iter_mut().for_each(|(points, _)| points.hold(firmness));
        if self.ropes && takes_short_cuts && self.method == Method::GaussSeidel {
            rope::pull(level, bundle);
        }
        if self.approximate && takes_short_cuts {
            xpbd::solve_bundle::<Rootless, _, 2>(level, bundle, step, sweep);
        } else if is_sided {
            xpbd::solve_bundle::<Distance<true>, _, 2>(level, bundle, step, sweep);
        } else {
            xpbd::solve_bundle::<Distance<false>, _, 2>(level, bundle, step, sweep);
        }
    }
}

impl BodySystem for EdgeLength {
    type Parts = (&'static mut Points, &'static mut Edges, Without<SelfIntegrating>);

    const ROLE: Role = Role::solver().serves(&["EdgeLength"]).keeps_finite();

    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
        let level = simd::level(&bodies);
        let bodies = bodies.map(|(points, edges, ())| (points, edges));
        bundle::for_each(bodies, act_alike, |bundle| self.solve(level, bundle, step));
    }

    fn reveal(&self, world: &World, _: Option<u32>, sketch: &mut Sketch) {
        for (points, edges) in &mut world.ecs().query::<(&Points, &Edges)>() {
            for (ends, rest) in edges.iter() {
                let ends = pick(points.positions(), ends);
                let color = heat(strain(length(ends), rest) / VIVID_STRAIN);
                sketch.add(Mark::Line(ends[0], ends[1]), color);
            }
        }
    }

    measured_by!(GAUGE);
}
