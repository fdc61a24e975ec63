//! XPBD for constraints from outside this crate: the author gives C and ∇C, and gets colouring,
//! threads, compliance, snapshots and drawing.

use std::marker::PhantomData;

use pbd2d_components::body::Points;
use pbd2d_components::constraints::{Constraint, Constraints, LANES};
use pbd2d_components::geometry::pick;
use pbd2d_core::{
    Bodies, BodySystem, Field, Mark, Params, Registry, Role, Sketch, Step, Value, World, params,
};
use serde::Deserialize;

use super::solver::measures::{Gauge, Row, measured_by};
use super::solver::pass::for_each_run;
use super::solver::runs::{Response, Run, Sweep};
use super::solver::{Method, check_relaxation};
use crate::ink::LINK_COLOR;

/// The system that solves the constraint `C`. Schedules know it by the name of `C`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(transparent, bound = "")]
pub struct Solve<C, const N: usize> {
    passes: Passes,
    #[serde(skip)]
    constraint: PhantomData<C>,
}

params! {
    /// The fields of a [`Solve`].
    struct Passes {
        /// How the constraints of a pass see each other's corrections.
        method: Method = Method::GaussSeidel,
        /// Multiplies each correction. From about 1.5 to 1.9, many passes converge sooner.
        relaxation: f64 = 1.0 => check_relaxation,
    }
}

impl<C: Constraint<N>, const N: usize> Solve<C, N> {
    const GAUGE: Gauge<C, N, C::Rest, 1> =
        Gauge::new(|points, rest| match C::evaluate(points, rest) {
            Some((error, _)) => Row::plain(error),
            None => [Row { error: 0.0, softness: 0.0, unit: 0.0 }],
        });

    /// How the constraints of a pass see each other's corrections. `GaussSeidel` by default.
    #[must_use]
    pub fn method(self, method: Method) -> Self {
        Self { passes: self.passes.method(method), ..self }
    }

    /// Multiplies each correction. It lies between 0 and 2, and is 1 by default.
    #[must_use]
    pub fn relaxation(self, factor: f64) -> Self {
        Self { passes: self.passes.relaxation(factor), ..self }
    }
}

impl<C, const N: usize> Value for Solve<C, N> {
    fn check(&self) -> pbd2d_core::Result<()> {
        self.passes.check()
    }
}

impl<C: Constraint<N>, const N: usize> Params for Solve<C, N> {
    const NAME: &'static str = C::NAME;
    const DOC: &'static str = C::DOC;

    fn fields(&self) -> Vec<Field> {
        self.passes.fields()
    }
}

impl<C: Constraint<N>, const N: usize> BodySystem for Solve<C, N> {
    type Parts = (&'static mut Points, &'static mut Constraints<C, N, C::Rest>);

    const ROLE: Role = Role::solver().serves(&[C::NAME]);

    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
        for (points, constraints) in bodies {
            let sweep = Sweep::over(constraints, C::IS_OWN_FORCE)
                .by(self.passes.method, self.passes.relaxation);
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

    measured_by!(Self::GAUGE);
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
    /// Adds the component `C`, its state, its energy and the system that solves it, all under the name of `C`.
    fn add_constraint<C: Constraint<N>, const N: usize>(&mut self) -> &mut Self;
}

impl AddConstraint for Registry {
    fn add_constraint<C: Constraint<N>, const N: usize>(&mut self) -> &mut Self {
        self.add_component::<C>()
            .add_state::<Constraints<C, N, C::Rest>>()
            .add_system::<Solve<C, N>, _>()
            .add_energy(C::NAME, |world| Solve::<C, N>::GAUGE.energy(world))
    }
}
