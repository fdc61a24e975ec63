//! XPBD for constraints from outside this crate: the author gives C and ∇C, and gets colouring,
//! threads, compliance, snapshots and drawing.

use std::marker::PhantomData;

use pbd2d_components::body::Points;
use pbd2d_components::constraints::{Constraint, Constraints, LANES};
use pbd2d_components::geometry::pick;
use pbd2d_core::{
    Bodies, BodySystem, Field, Mark, Params, Registry, Role, Sketch, Step, Value, World,
};
use serde::Deserialize;

use super::solver::constraint_errors;
use super::solver::runs::{Response, Run, Sweep, for_each_run};
use crate::ink::LINK_COLOR;

/// The system that solves the constraint `C`. Schedules know it by the name of `C`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, bound = "")]
pub struct Solve<C, const N: usize> {
    #[serde(skip)]
    constraint: PhantomData<C>,
}

impl<C, const N: usize> Value for Solve<C, N> {}

impl<C: Constraint<N>, const N: usize> Params for Solve<C, N> {
    const NAME: &'static str = C::NAME;
    const DOC: &'static str = C::DOC;

    fn fields(&self) -> Vec<Field> {
        Vec::new()
    }
}

impl<C: Constraint<N>, const N: usize> BodySystem for Solve<C, N> {
    type Parts = (&'static mut Points, &'static mut Constraints<C, N, C::Rest>);

    const ROLE: Role = Role::solver().serves(&[C::NAME]);

    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
        for (points, constraints) in bodies {
            let sweep = Sweep::over(constraints, C::IS_OWN_FORCE);
            let points =
                if C::IS_OWN_FORCE { points.arrays_for_own_forces() } else { points.arrays_mut() };
            for_each_run(points, constraints, step, sweep, solve_run::<C, N>);
        }
    }

    fn draw(&self, world: &World, sketch: &mut Sketch) {
        for (points, constraints) in
            &mut world.ecs().query::<(&Points, &Constraints<C, N, C::Rest>)>()
        {
            for (corners, _) in constraints.iter() {
                match &pick(points.positions(), corners)[..] {
                    [only] => sketch.add(Mark::Dot(*only), LINK_COLOR),
                    places => places
                        .windows(2)
                        .for_each(|leg| sketch.add(Mark::Line(leg[0], leg[1]), LINK_COLOR)),
                }
            }
        }
    }

    fn error(&self, world: &World) -> Option<f64> {
        constraint_errors::<C, N, C::Rest>(world, |points, rest| {
            C::evaluate(points, rest).map_or(0.0, |(error, _)| error)
        })
    }
}

fn solve_run<C: Constraint<N>, const N: usize>(run: Run<'_, N, C::Rest>) {
    let Response { stiffness, softness } = run.response;
    for index in run.order() {
        let (batch, mut unused) = (&run.batches[index], [0.0; LANES]);
        let totals = run.multipliers.get_mut(index).unwrap_or(&mut unused);
        let corners = |lane: usize| batch.points.map(|lanes| lanes[lane]);
        // Spare lanes repeat the one before.
        for lane in (0..LANES).take_while(|lane| *lane == 0 || corners(*lane) != corners(lane - 1))
        {
            let Some((error, gradients)) =
                C::evaluate(pick(run.positions, corners(lane)), batch.rest[lane])
            else {
                continue;
            };
            let w = pick(run.inverse_masses, corners(lane));
            let weight: f64 =
                (0..N).map(|corner| w[corner] * gradients[corner].length_squared()).sum();
            if weight == 0.0 {
                continue;
            }
            let change = -stiffness * (error + softness * totals[lane]) / (weight + softness);
            totals[lane] += change;
            for (corner, point) in corners(lane).into_iter().enumerate() {
                run.positions[point as usize] += gradients[corner] * (change * w[corner]);
            }
        }
    }
}

/// Registers a [`Constraint`] in one call.
pub trait AddConstraint: pbd2d_core::Sealed {
    /// Adds the component `C`, its state and the system that solves it, all under the name of `C`.
    fn add_constraint<C: Constraint<N>, const N: usize>(&mut self) -> &mut Self;
}

impl AddConstraint for Registry {
    fn add_constraint<C: Constraint<N>, const N: usize>(&mut self) -> &mut Self {
        self.add_component::<C>()
            .add_state::<Constraints<C, N, C::Rest>>()
            .add_system::<Solve<C, N>, _>()
    }
}
