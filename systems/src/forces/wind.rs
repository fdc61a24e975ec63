//! Linear drag towards the velocity u of the air. With s the area or length that a point stands for, by
//! implicit Euler, which cannot overshoot:
//!
//! ```text
//! v = u + (v − u)/(1 + h·drag·s/m)
//! ```
//!
//! Gusts are a few waves that travel with the wind. Reads `Wind` and writes `Points`, in the substep
//! and before `StepStart`.

use glam::DVec2;
use pbd2d_components::body::{Dynamics, Loose, Points, PointsMut, RestMesh};
use pbd2d_components::forces;
use pbd2d_components::geometry::extent;
use pbd2d_components::settings::Physics;
use pbd2d_core::{Bodies, BodySystem, Mark, Role, Sketch, Step, World, params};

use super::FORCE_COLOR;

params! {
    /// Drags the points of each body that has a `Wind` along with the air.
    pub struct Wind {}
}

impl BodySystem for Wind {
    type Parts = (
        &'static mut Points,
        &'static Dynamics,
        &'static RestMesh,
        &'static forces::Wind,
        Option<&'static Loose>,
    );

    const ROLE: Role = Role::force().serves(&["Wind"]).keeps_finite();

    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
        let physics = Physics::seen_by(&bodies);
        for (points, dynamics, mesh, wind, loose) in bodies {
            let air = Air::new(wind, step.start_time());
            let (drag, kept) =
                (wind.drag * step.dt(), dynamics.kept_by_damping(&physics, step.dt()));
            let PointsMut { positions, velocities, inverse_masses, .. } = points.arrays_mut();
            let cell = loose.map_or(0.0, |loose| 4.0 * loose.radius * loose.radius);
            let catches = mesh
                .exposure()
                .iter()
                .zip(inverse_masses)
                .map(|(size, w)| drag * (size + cell) * w);
            for ((velocity, position), catch) in velocities.iter_mut().zip(positions).zip(catches) {
                *velocity += (air.at(*position) / kept - *velocity) * (catch / (1.0 + catch));
            }
        }
    }

    /// A streak that shows a twentieth of a second of the air's travel, on the windward side.
    fn draw(&self, world: &World, sketch: &mut Sketch) {
        for (points, wind) in &mut world.ecs().query::<(&Points, &forces::Wind)>() {
            let (min, max) = extent(points.positions().iter().copied());
            let place = min.midpoint(max) - wind.velocity.normalize_or_zero() * (max - min) * 0.6;
            let travel = Air::new(wind, world.time()).at(place) / 20.0;
            sketch.add(Mark::Line(place - travel, place), FORCE_COLOR);
        }
    }
}

/// The wind at one moment.
struct Air {
    mean: DVec2,
    gusts: f64,
    /// Turns a place into gusts along and across the wind.
    to_phase: DVec2,
    travelled: f64,
}

impl Air {
    fn new(wind: &forces::Wind, time: f64) -> Self {
        let (heading, speed) = (wind.velocity.normalize_or_zero(), wind.velocity.length());
        let to_phase = heading * DVec2::new(1.0, -1.0) / wind.gust_size;
        Self {
            mean: wind.velocity,
            gusts: wind.gusts,
            to_phase,
            travelled: speed * time / wind.gust_size,
        }
    }

    #[inline]
    fn at(&self, place: DVec2) -> DVec2 {
        if self.gusts == 0.0 {
            return self.mean;
        }
        let phase = self.to_phase.rotate(place);
        let along = phase.x - self.travelled;
        // The wavelengths have no simple ratio, so the pattern does not repeat.
        let surge = wave(0.23 * along + 0.11 * phase.y) + wave(0.071 * along);
        let sway = wave(along + 0.17 * phase.y) + wave(0.59 * along - 0.13 * phase.y);
        self.mean + self.mean.rotate(DVec2::new(surge, sway)) * (self.gusts / 2.0)
    }
}

/// Two parabolas that look like a sine with the period 1, at a fraction of its cost.
#[inline]
fn wave(phase: f64) -> f64 {
    let from_middle = 2.0 * (phase - phase.floor()) - 1.0;
    4.0 * from_middle * (from_middle.abs() - 1.0)
}
