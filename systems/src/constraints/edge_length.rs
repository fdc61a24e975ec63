//! The distance constraint C = |p₁ − p₂| − ℓ on every edge.
//!
//! Reads the `EdgeLength` constraints and writes `Points`, in the substep.

use pbd2d_components::body::{Points, SelfIntegrating};
use pbd2d_components::constraints::{self, Constraints, act_alike};
use pbd2d_components::geometry::{length, pick};
use pbd2d_core::{Bodies, BodySystem, Mark, Role, Sketch, Step, Without, World, params};

use super::solver::distance::{Distance, Rootless};
use super::solver::runs::{Response, Sweep};
use super::solver::{bracing, bundle, strain, xpbd};
use crate::body::Errors;
use crate::ink::heat;
use crate::maths::simd;

/// The strain at which an edge is revealed in full colour.
const VIVID_STRAIN: f64 = 0.05;

type Edges = Constraints<constraints::EdgeLength, 2>;

params! {
    /// Moves the ends of each edge towards its rest length.
    pub struct EdgeLength {
        /// Whether a pass comes back through soft edges in reverse, so that their order favours no side. Rigid ones
        /// have no balance for it to shift.
        both_ways: bool = false,
        /// Whether rigid edges go without a square root. That is quicker, and misses their length by 0.0001% of it
        /// from a strain of 10%, and by 0.8% from twice the length.
        approximate: bool = false,
    }
}

impl BodySystem for EdgeLength {
    type Parts = (&'static mut Points, &'static mut Edges, Without<SelfIntegrating>);

    const ROLE: Role = Role::solver().serves(&["EdgeLength"]).keeps_finite();

    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
        let level = simd::level(&bodies);
        let bodies = bodies.map(|(points, edges, ())| (points, edges));
        bundle::for_each(bodies, act_alike, |bundle| {
            let edges = &*bundle[0].1;
            let (is_rigid, compression) = (edges.is_rigid(), edges.compression());
            let sweep = Sweep::over(edges, self.both_ways && !is_rigid);
            let [pulled, pushed] =
                Response::of(edges, step, Sweep::ONCE).map(|side| bracing(bundle[0].0, side));
            let firmness = if pushed < pulled { pushed } else { pulled };
            bundle.iter_mut().for_each(|(points, _)| points.hold(firmness));
            match compression {
                None if is_rigid && self.approximate && !bundle[0].1.keeps_loads() => {
                    xpbd::solve_bundle::<Rootless, _, 2>(level, bundle, step, sweep)
                }
                None => xpbd::solve_bundle::<Distance<false>, _, 2>(level, bundle, step, sweep),
                Some(_) => xpbd::solve_bundle::<Distance<true>, _, 2>(level, bundle, step, sweep),
            }
        });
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

    /// Strain. An edge that is free to shorten, or to lengthen, has no error when it does.
    fn error(&self, world: &World) -> Option<f64> {
        Errors::of_bodies(world, |errors, points, edges: &Edges| {
            let pushes = edges.compression().map_or(edges.stiffness(), |(stiffness, _)| stiffness);
            for (ends, rest) in edges.iter() {
                let strain = strain(length(pick(points.positions(), ends)), rest);
                let stiffness = if strain < 0.0 { pushes } else { edges.stiffness() };
                errors.add(if stiffness > 0.0 { strain } else { 0.0 });
            }
        })
    }
}
