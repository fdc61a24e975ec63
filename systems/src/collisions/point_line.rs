//! Points against solid half-planes. With the normal n, a place x on the surface and the radius r:
//!
//! ```text
//! d = r − n·(p − x)        p += d·n
//! ```
//!
//! Friction then cancels up to μ·d of the point's motion along the surface, relative to the piece of
//! surface under it. Reads `HalfPlane` and `Surface`, writes `Points`, in the substep.

use glam::DVec2;
use pbd2d_components::{
    Dynamics, Points, PointsMut,
    collision::{HalfPlane, Surface},
    geometry::{Pose, extent},
};
use pbd2d_core::{Bodies, BodySystem, Id, Role, Step, World, params};

use crate::shared::{
    self,
    contact::{Margins, slip},
};

params! {
    /// Keeps the points of every collider out of the grounds.
    pub struct PointLineCollision {}
}

/// A ground in one substep. The x axis of its poses is its normal.
struct Plane {
    id: Id,
    before: Pose,
    now: Pose,
    friction: f64,
}

/// The grounds of each substep, by id.
#[derive(Default)]
struct Planes(Vec<Vec<Plane>>);

impl BodySystem for PointLineCollision {
    type Parts = (&'static mut Points, &'static mut Surface, &'static Dynamics);

    const ROLE: Role = super::ROLE.serves(&["Collider", "Ground"]);

    fn is_idle(&self, world: &World) -> bool {
        !world.has_awake::<&HalfPlane>()
    }

    fn prepare(&self, world: &mut World, step: &Step) {
        world.with_resource(|world, Planes(by_substep)| {
            let substep = step.substep() as usize;
            by_substep.resize_with(by_substep.len().max(substep + 1), Vec::new);
            let planes = &mut by_substep[substep];
            planes.clear();
            planes.extend(world.ecs().query::<(&Id, &HalfPlane)>().iter().map(|(&id, ground)| {
                Plane {
                    id,
                    before: ground.pose(world, id, step.start_time()),
                    now: ground.pose(world, id, step.end_time()),
                    friction: ground.material().friction,
                }
            }));
            planes.sort_unstable_by_key(|plane| plane.id);
        });
    }

    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
        let Some(planes) = bodies.resource::<Planes>() else { return };
        let margins = Margins::new(&shared::physics(&bodies), step);
        for (points, surface, dynamics) in bodies {
            let (mut points, radius) = (points.arrays_mut(), surface.radius());
            let was_sunk = std::mem::take(&mut surface.sunk);
            let mut bounds = extent(points.positions.iter().copied());
            for plane in &planes.0[step.substep() as usize] {
                let lowest =
                    DVec2::select(plane.now.heading.cmpgt(DVec2::ZERO), bounds.0, bounds.1);
                if depth(plane.now, lowest, radius) > 0.0 {
                    surface.sunk |= lift(&mut points, plane, radius, was_sunk, margins);
                    let friction = (plane.friction + dynamics.material.friction) / 2.0;
                    let recovery = if surface.sunk { 0.0 } else { margins.recovery };
                    push_out(&mut points, plane, radius, friction, recovery);
                    bounds = extent(points.positions.iter().copied());
                }
            }
        }
    }
}

#[inline(always)]
fn depth(pose: Pose, place: DVec2, radius: f64) -> f64 {
    radius - pose.heading.dot(place - pose.at)
}

/// Raises a body that was put inside the ground, without giving it any velocity. Returns whether
/// it did.
fn lift(
    points: &mut PointsMut<'_>,
    plane: &Plane,
    radius: f64,
    was_sunk: bool,
    margins: Margins,
) -> bool {
    let free =
        || (0..points.inverse_masses.len()).filter(|point| points.inverse_masses[*point] > 0.0);
    let deepest =
        free().map(|point| depth(plane.before, points.previous[point], radius)).fold(0.0, f64::max);
    // A little overlap is what other systems leave behind, and must be felt to carry their load.
    if deepest <= margins.skin * if was_sunk { 1e-6 } else { 1.0 } {
        return false;
    }
    for point in free() {
        // A body with locked points cannot rise as a whole.
        let own = depth(plane.before, points.previous[point], radius).max(0.0);
        let shift = plane.before.heading
            * margins.recovery.min(if points.pinned.is_empty() { deepest } else { own });
        points.positions[point] += shift;
        points.previous[point] += shift;
    }
    true
}

/// Undoes this substep's motion into the ground, and up to `recovery` of older overlap.
fn push_out(points: &mut PointsMut<'_>, plane: &Plane, radius: f64, friction: f64, recovery: f64) {
    let normal = plane.now.heading;
    let arrays = points.positions.iter_mut().zip(&*points.previous).zip(points.inverse_masses);
    for ((position, &start), &w) in arrays {
        let sunk = depth(plane.now, *position, radius);
        if sunk <= 0.0 || w == 0.0 {
            continue;
        }
        let push = sunk - (depth(plane.before, start, radius) - recovery).max(0.0);
        if push > 0.0 {
            *position += normal * push;
            // Where the piece of surface now under the point was when the substep began.
            let carried_from = if plane.before == plane.now {
                *position
            } else {
                plane.before.apply(plane.now.undo(*position))
            };
            *position += slip(carried_from - start, normal, friction * push);
        }
    }
}
