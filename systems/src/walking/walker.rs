//! A walker has no friction. Once a frame it gets the force that brings it to its speed along its footing, within its
//! acceleration, and that bears its weight on a slope. With the tangent t, the footing's velocity u and the frame T:
//!
//! ```text
//! F = m·t·(clamp((pace·speed − (v − u)·t)/T) − g·t)        a jump sets (v − u)·up to √(2·|g|·height)
//! ```
//!
//! The footing feels the part that bears the weight, and not that which starts and stops it, or no one could run on a crate.
//!
//! Reads the last frame's contacts, and writes `Walking` and `Points`, as the frame begins.

use glam::DVec2;
use pbd2d_components::body::{Dynamics, Points, RestMesh};
use pbd2d_components::geometry::angle_between;
use pbd2d_components::settings::{Combine, Physics};
use pbd2d_components::walking::Walking;
use pbd2d_core::{Asleep, Id, Mark, Role, Sketch, Stage, Step, System, World, params};

use super::footing::{Underfoot, gravity};
use crate::ink::INKS;

/// The share of an error in its place or its angle that it makes up for in a frame.
const MENDING: f64 = 0.25;
/// Pushed further than this many metres, it takes a new stand.
const SHOVED: f64 = 0.05;
/// The seconds after a jump in which what it still touches is no footing.
const TAKEOFF: f64 = 0.1;

params! {
    /// Makes each `Walker` run, stand and jump as it has been told.
    pub struct Walker {}
}

#[derive(Default)]
struct Walkers(Vec<Id>);

impl System for Walker {
    const ROLE: Role = Role::new()
        .stages(&[Stage::FrameStart])
        .serves(&["Walker"])
        .after(&["KeyControl"])
        .implied()
        .keeps_finite();

    fn is_idle(&self, world: &World) -> bool {
        !world.has::<&Walking>()
    }

    fn run(&self, world: &mut World, step: &Step) {
        world.with_resource(|world, Walkers(walkers)| {
            walkers.extend(
                world
                    .ecs()
                    .query::<(&Id, &Walking, Option<&Asleep>)>()
                    .iter()
                    .filter(|(_, own, asleep)| asleep.is_none() || own.pace != 0.0)
                    .map(|(id, ..)| id),
            );
            walkers.sort_unstable();
            for id in walkers.drain(..) {
                let Some(mut walking) = world.get::<Walking>(id).map(|own| Walking::clone(&own))
                else {
                    continue;
                };
                take_friction(world, id, &mut walking);
                drive(world, id, &mut walking, step.frame_dt());
                world
                    .get_mut(id)
                    .into_iter()
                    .for_each(|own: &mut Walking| own.clone_from(&walking));
            }
        });
    }

    /// Two eyes, which look the way that it runs.
    fn draw(&self, world: &World, sketch: &mut Sketch) {
        for (id, walking, points) in &mut world.ecs().query::<(&Id, &Walking, &Points)>() {
            let (up, size) = (gravity(world, *id).1, (points.inertia() / points.mass()).sqrt());
            for side in [-0.35, 0.35] {
                sketch.add(
                    Mark::Dot(
                        points.center()
                            + (up * 0.4 - up.perp() * (side + 0.35 * walking.pace)) * size,
                    ),
                    INKS[0],
                );
            }
        }
    }
}

fn take_friction(world: &mut World, id: Id, walking: &mut Walking) {
    if let Some(Dynamics { material, .. }) = world.get_mut(id).filter(|own: &&mut Dynamics| {
        (own.material.friction, own.material.combine) != (0.0, Combine::Min)
    }) {
        walking.grip = Some((material.friction, material.combine));
        (material.friction, material.combine) = (0.0, Combine::Min);
    }
}

fn drive(world: &mut World, id: Id, walking: &mut Walking, dt: f64) {
    let ((gravity, up), walker) = (gravity(world, id), walking.walker.clone());
    let Underfoot { footing, is_barred } = Underfoot::of(world, id, walker.steepest);
    let footing = footing.filter(|_| walking.takeoff <= 0.0);
    walking.takeoff = (walking.takeoff - dt).max(0.0);
    walking.carried = footing.map_or(walking.carried, |footing| footing.velocity);
    let earlier = walking
        .foothold
        .map(|(normal, since)| (normal, since + dt))
        .filter(|(_, since)| *since <= walker.grace + dt / 2.0);
    walking.foothold = footing.map(|footing| (footing.normal, 0.0)).or(earlier);
    let (shoved, mesh) = (
        SHOVED * Physics::of(world).length_scale,
        world.get::<RestMesh>(id).map(|mesh| RestMesh::clone(&mesh)),
    );
    let Some((points, mesh)) = world.get_mut::<Points>(id).zip(mesh) else { return };

    if walking.wish.is_some() && walking.foothold.is_some() {
        let lacking = (2.0 * gravity.length() * walker.jump).sqrt()
            - up.dot(points.velocity() - walking.carried);
        points.apply_impulse(up * lacking.max(0.0) * points.mass());
        (walking.wish, walking.foothold, walking.takeoff) = (None, None, TAKEOFF);
    }
    walking.wish =
        walking.wish.map(|since| since + dt).filter(|since| *since <= walker.grace + dt / 2.0);

    let pace = if is_barred[usize::from(walking.pace > 0.0)] { 0.0 } else { walking.pace };
    let (along, center) =
        (-walking.foothold.map_or(up, |(normal, _)| normal).perp(), points.center());
    let speed = along.dot(points.velocity() - walking.carried);
    let is_standing =
        walking.foothold.is_some() && pace == 0.0 && speed.abs() <= walker.acceleration * dt;
    let stand = walking
        .stand
        .filter(|stand| is_standing && along.dot(*stand - center).abs() < shoved)
        .unwrap_or(center);
    let lag = along.dot(stand - center);
    walking.stand = is_standing.then(|| center + along * lag + walking.carried * dt);
    let wanted = (pace * walker.speed + MENDING * lag / dt - speed) / dt;
    let (acceleration, hold) = match walking.foothold {
        Some(_) => (wanted.clamp(-walker.acceleration, walker.acceleration), -along.dot(gravity)),
        // In the air it can steer, and nothing brakes it.
        None => (
            (wanted * pace.signum())
                .clamp(0.0, walker.acceleration * walker.air_control * pace.abs())
                * pace.signum(),
            0.0,
        ),
    };
    let mass = points.mass();
    points.apply_force(along * (acceleration + hold) * mass);
    if walker.upright {
        let lean = angle_between(walking.heading, points.fit(mesh.positions()).pose().heading);
        let torque = points.inertia() * (-MENDING * lean / dt - points.spin().to_radians()) / dt;
        points.apply_force_at(DVec2::Y * torque, center + DVec2::X);
        points.apply_force(DVec2::NEG_Y * torque);
    }
    if let Some(footing) =
        footing.filter(|footing| hold != 0.0 && world.get::<Points>(footing.entity).is_some())
    {
        world
            .get_mut::<Points>(footing.entity)
            .into_iter()
            .for_each(|under| under.apply_force_at(-along * hold * mass, footing.place));
    }
}
