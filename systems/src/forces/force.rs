//! Steady forces on single points:
//!
//! ```text
//! v += h·f/m
//! ```
//!
//! Reads `Forces` and writes `Points`, in the substep and before `StepStart`.

use pbd2d_components::body::{Dynamics, Points, RestMesh};
use pbd2d_components::forces::Forces;
use pbd2d_components::settings::Physics;
use pbd2d_core::{Bodies, BodySystem, Mark, Role, Sketch, Step, World, params};

use super::FORCE_COLOR;

params! {
    /// Accelerates each point that has a `Force` on it.
    pub struct Force {}
}

impl BodySystem for Force {
    type Parts = (&'static mut Points, &'static Dynamics, &'static Forces);

    const ROLE: Role = Role::force().serves(&["Force"]).keeps_finite();

    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
        let physics = Physics::seen_by(&bodies);
        for (points, dynamics, forces) in bodies {
            let h = dynamics.time_before_damping(&physics, step.dt());
            for (point, gain) in forces.0.iter().map(|(point, own)| (*point as usize, *own * h)) {
                if points.is_rigid() {
                    points
                        .apply_impulse_at(gain * points.masses()[point], points.positions()[point]);
                } else {
                    points.arrays_mut().velocities[point] += gain;
                }
            }
        }
    }

    fn draw(&self, world: &World, sketch: &mut Sketch) {
        for (points, mesh, forces) in &mut world.ecs().query::<(&Points, &RestMesh, &Forces)>() {
            for (point, acceleration) in &forces.0 {
                let from = points.positions()[*point as usize];
                let arrow = acceleration.normalize_or_zero() * 2.0 * mesh.boundary().mean_length;
                sketch.add(Mark::Line(from, from + arrow), FORCE_COLOR);
                sketch.add(Mark::Dot(from), FORCE_COLOR);
            }
        }
    }
}
