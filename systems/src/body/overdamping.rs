//! `StepStart` can damp away no more than all of a velocity. Where γh > 1, a force would thus move a point
//! γh times as fast as it should, and so the whole move of the substep is cut down:
//!
//! ```text
//! p = q + (p − q)/(γh)
//! ```
//!
//! That slows every force alike, and leaves each balance where it is. Reads `Dynamics` and `Physics`, writes
//! `Points`, in the substep and before the goals, which set the pace of what they move, and the contacts.

use pbd2d_components::body::{Dynamics, InPlay, Points, PointsMut, SelfIntegrating};
use pbd2d_components::settings::Physics;
use pbd2d_core::{Bodies, BodySystem, Role, Step, Without, World, params};

params! {
    /// Slows a body whose damping is more than the number of substeps in a second.
    pub struct Overdamping {}
}

impl BodySystem for Overdamping {
    type Parts = (&'static mut Points, &'static Dynamics, Without<SelfIntegrating>);

    const ROLE: Role = Role::solver().keeps_finite();

    fn is_idle(&self, world: &World) -> bool {
        let (physics, timing) = (Physics::of(world), world.timing());
        let h = 1.0 / (timing.rate * f64::from(world.substeps()));
        world
            .ecs()
            .query::<&Dynamics>()
            .with::<InPlay>()
            .iter()
            .all(|body| body.overdamping(&physics, h) == 1.0)
    }

    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
        let physics = Physics::seen_by(&bodies);
        for (points, dynamics, ()) in bodies {
            let excess = dynamics.overdamping(&physics, step.dt());
            if excess == 1.0 || step.pass() + 1 < step.passes() {
                continue;
            }
            let PointsMut { positions, previous, inverse_masses, .. } = points.arrays_mut();
            for ((place, start), w) in positions.iter_mut().zip(&*previous).zip(inverse_masses) {
                if *w > 0.0 {
                    *place = *start + (*place - *start) / excess;
                }
            }
        }
    }
}
