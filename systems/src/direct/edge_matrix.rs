//! One linear solve for all the edges of a body. With J and C taken where the substep began, and the
//! velocity v that `StepStart` has given the points,
//!
//! ```text
//! M·Δv + Jᵀμ = 0        J·(v + Δv) = −C/h + (α/h²)·μ        p += Δv·h
//! ```
//!
//! It is the "Matrix" half of the reference modes. It leaves the lengths wrong by as much as the edges
//! turn in a substep. Reads the `EdgeLength` constraints and writes `Points`, in the substep.

use fearless_simd::Level;
use glam::DVec2;
use pbd2d_components::body::{Points, SelfIntegrating};
use pbd2d_components::constraints::{Constraints, EdgeLength};
use pbd2d_components::direct::SolverMode;
use pbd2d_core::{Asleep, Id, Role, Step, System, World, params};

use super::Unsolved;
use super::implicit::{IMMOVABLE, least_compliance};
use crate::maths::simd;
use crate::maths::sparse::{Block, Equations};

params! {
    /// Restores the lengths of all of a body's edges to first order, in one linear solve.
    pub struct EdgeMatrix {}
}

/// The equations of each body that is awake, which keep their ordering while its edges stay the same.
#[derive(Default)]
struct Scratch(Vec<Equations>);

type Body<'a> = (&'a Id, &'a mut Points, &'a Constraints<EdgeLength, 2>, Option<&'a SolverMode>);

impl System for EdgeMatrix {
    const ROLE: Role = Role::solver().serves(&["EdgeLength", "SolverMode"]);

    fn is_idle(&self, world: &World) -> bool {
        !world.has::<&Constraints<EdgeLength, 2>>()
    }

    fn run(&self, world: &mut World, step: &Step) {
        let level = simd::level_of(world);
        world.with_resource(|world, Scratch(all)| {
            let bodies = world.ecs_mut().query_mut::<Body>();
            let bodies = bodies.without::<&SelfIntegrating>().without::<&Asleep>().into_iter();
            let chosen = bodies.filter(|(.., mode)| mode.is_none_or(|mode| mode.matrix));
            let mut unsolved = Vec::new();
            for (index, (id, points, edges, _)) in chosen.enumerate() {
                all.resize_with(all.len().max(index + 1), Equations::default);
                let ends = || edges.iter().map(|(ends, _)| ends);
                if all[index].set_pattern(points.masses().len(), ends) {
                    solve(&mut all[index], points, edges, step.dt(), level);
                } else {
                    unsolved.push(*id);
                }
            }
            unsolved.sort_unstable();
            unsolved.into_iter().for_each(|body| Unsolved::report(world, body, true));
        });
    }
}

fn solve(
    equations: &mut Equations,
    points: &mut Points,
    edges: &Constraints<EdgeLength, 2>,
    h: f64,
    level: Level,
) {
    let points = points.arrays_mut();
    let inertia = |w: &f64| if *w > 0.0 { 1.0 / (w * h * h) } else { IMMOVABLE };
    equations.clear(points.inverse_masses.iter().map(|w| (inertia(w), DVec2::ZERO)), 0.0);
    equations.forget_factor();
    let stiffness = 1.0 / edges.compliance().max(least_compliance(points.masses, h));
    for (pair, (ends, rest)) in edges.iter().enumerate() {
        let [first, second] = ends.map(|end| end as usize);
        let direction = (points.previous[first] - points.previous[second]).normalize_or_zero();
        let stretch = direction.dot(points.positions[first] - points.positions[second]) - rest;
        let block = Block::aligned(direction, stiffness, 0.0);
        equations.add_spring(pair, ends, block, direction * (-stiffness * stretch));
    }
    let shifts = equations.solve(level).0.iter().zip(points.inverse_masses);
    for (position, (shift, _)) in
        points.positions.iter_mut().zip(shifts).filter(|(_, (_, w))| **w > 0.0)
    {
        *position += *shift;
    }
}
