//! Moves the points of a `Direct` body to where they would go without bars:
//!
//! ```text
//! v += (g − γv)·h        q = p        p += v·h
//! ```
//!
//! Where γh > 1, v is then divided by that, for the reason that `Overdamping` gives.
//!
//! Whatever has changed v since the last substep, or moves p before the solve, counts there as a force.
//! Reads `Dynamics` and `Physics`, writes `Points` and `Bars`. It opens the substep.

use pbd2d_components::body::{Dynamics, Points, PointsMut, RestMesh};
use pbd2d_components::constraints::{Constraints, Elastic, ElasticTriangle};
use pbd2d_components::contacts::LEAST_BOUNCE;
use pbd2d_components::direct::{Bars, Truss};
use pbd2d_components::geometry::pick;
use pbd2d_components::render::Style;
use pbd2d_components::settings::Physics;
use pbd2d_core::{Bodies, BodySystem, Id, Mark, Role, Sketch, Stage, Step, World, params};

use crate::ink::heat;

/// The drawn width of a bar without a `Style`, in metres.
const BAR_WIDTH: f64 = 0.03;

params! {
    /// Applies gravity, forces and damping to `Direct` bodies, and moves each point on by its velocity.
    pub struct DirectStart {}
}

impl BodySystem for DirectStart {
    type Parts = (&'static mut Points, &'static mut Bars, &'static Dynamics);

    const ROLE: Role = Role::new()
        .stages(&[Stage::Substep])
        .needs(&["Direct", "DirectEnd"])
        .before(&["PositionHard", "PositionSoft", "MouseInteraction", "PointConnector"])
        .keeps_finite();

    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
        let (physics, h) = (Physics::seen_by(&bodies), step.dt());
        let kick = LEAST_BOUNCE * physics.length_scale;
        for (points, bars, dynamics) in bodies {
            let bars = Truss::of(bars);
            let kept = dynamics.kept_by_damping(&physics, h);
            // Forces have been scaled up by what the damping is about to take.
            let mut changes = points.velocities().iter().zip(&bars.history);
            // BDF2 would take several substeps to pass a kick on, as it does a force.
            if bars.history.is_empty()
                || changes
                    .any(|(v, past)| v.distance_squared(past.velocity) * kept * kept > kick * kick)
            {
                bars.restart(points.velocities());
                bars.history.iter_mut().for_each(|past| past.velocity *= kept);
            }
            bars.is_predicted = true;

            let share = 1.0 / dynamics.overdamping(&physics, h);
            let gained = (physics.effective_gravity() + dynamics.acceleration) * h;
            points
                .spend_pushes(dynamics.time_before_damping(&physics, h), step.substeps_left() == 1);
            let PointsMut { positions, previous, velocities, inverse_masses, .. } =
                points.arrays_mut();
            previous.copy_from_slice(positions);
            for ((p, v), w) in positions.iter_mut().zip(velocities).zip(inverse_masses) {
                *v = if *w > 0.0 { (*v * kept + gained) * share } else { Default::default() };
                *p += *v * h;
            }
        }
    }

    // This system draws the bars, as it comes before those that draw locks and connectors on them.
    fn draw(&self, world: &World, sketch: &mut Sketch) {
        let mut bodies = world.ecs().query::<(&Id, &Points, &RestMesh, &Bars)>();
        let mut bodies = Vec::from_iter(&mut bodies);
        bodies.sort_unstable_by_key(|body| body.0);
        let scale = Physics::of(world).length_scale;
        for (id, points, mesh, bars) in bodies {
            if let Some((full, solid)) =
                bars.settings()
                    .color_stress
                    .zip(world.get::<Constraints<Elastic, 3, ElasticTriangle>>(*id))
            {
                for (corners, rest) in solid.iter() {
                    let corners = pick(points.positions(), corners);
                    sketch.add(
                        Mark::Triangle(corners),
                        heat(rest.stress(corners) / solid.compliance() / full),
                    );
                }
            }
            let Some(full) = bars.settings().color_load else { continue };
            let width = Style::of(world, *id).width.unwrap_or(BAR_WIDTH * scale);
            for (ends, force) in mesh.edges().iter().zip(bars.forces()) {
                let [from, to] = ends.map(|end| points.positions()[end as usize]);
                sketch.add(Mark::Bar(from, to, width), heat(force / full));
            }
        }
    }
}
