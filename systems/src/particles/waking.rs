//! Wakes sleeping particles before something that moves reaches them, and when what they lie on changes.

use glam::DVec2;
use hecs::Or;
use pbd2d_components::body::{Places, Points, positions};
use pbd2d_components::contacts::Surface;
use pbd2d_components::geometry::extent;
use pbd2d_components::particles::{Meetings, Particles};
use pbd2d_components::sleep::wake_islands;
use pbd2d_core::{Asleep, Id, World};

use super::walls::{overlap, top_speed};

/// The spacings within which two things count as near.
pub const NEAR: f64 = 2.0;

/// Wakes whatever has met an entity that is removed or changed.
pub fn wake_partners(world: &mut World, changed: Id) {
    let Some(meetings) = world.resource::<Meetings>() else { return };
    let pairs = meetings.0.iter().filter(|own| !own.is_sensor && own.entities.contains(&changed));
    let partners = Vec::from_iter(
        pairs.flat_map(|own| own.entities).filter(|id| world.get::<Asleep>(*id).is_some()),
    );
    drop(meetings);
    if !partners.is_empty() {
        wake_islands(world, &partners);
    }
}

/// Adds to `found` the sleeping bodies of particles that something may reach within `dt` seconds.
pub fn find_approached(world: &World, dt: f64, found: &mut Vec<Id>) {
    for (id, own, points, own_surface) in
        &mut world.ecs().query::<(&Id, &Particles, &Points, Option<&Surface>)>().with::<&Asleep>()
    {
        let bounds = extent(points.positions().iter().copied());
        let is_near = |(places, surface): (Places<'_>, &Surface)| {
            let speed = match places {
                Or::Left(points) | Or::Both(points, _) => top_speed(points.velocities()),
                Or::Right(obstacle) if obstacle.is_moving() || surface.belt() != 0.0 => {
                    top_speed(obstacle.velocities())
                }
                Or::Right(_) => return false,
            };
            let (margin, reach) = (
                surface.radius() + NEAR * own.spacing + 2.0 * speed * dt,
                extent(positions(places).iter().copied()),
            );
            own_surface.is_none_or(|own| own.filter.meets(surface.filter))
                && overlap(bounds, reach, margin)
                && points.positions().iter().any(|at: &DVec2| overlap((*at, *at), reach, margin))
        };
        if world.ecs().query::<(Places, &Surface)>().without::<&Asleep>().iter().any(is_near) {
            found.push(*id);
        }
    }
}
