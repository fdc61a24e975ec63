//! Asking what is where.

use glam::DVec2;
use hecs::Or;
use parry2d::{
    math::Pose,
    query::intersection_test,
    shape::{Capsule, Cuboid},
};
use pbd2d_components::body::{Places, RestMesh, RigidBody, positions};
use pbd2d_components::contacts::{HalfPlane, Surface};
use pbd2d_components::geometry::{
    extent, pick, segment_distance, time_to_circle, triangle_contains,
};
use pbd2d_components::shapes::Round;
use pbd2d_core::{Id, World};

/// Where a ray first meets something.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The body, obstacle or ground.
    pub entity: Id,
    /// The place on its surface, in metres.
    pub place: DVec2,
    /// The unit normal there, facing the ray.
    pub normal: DVec2,
    /// How far that is from the ray's start, in metres.
    pub distance: f64,
}

/// Questions about the bodies, obstacles and grounds of a [`World`], as they stand between frames.
///
/// Bodies count whether or not they collide, with their collision radius if they do. A ring is its
/// edges, not what they enclose. Each question takes time in proportion to the points of the world.
pub trait Probe: pbd2d_core::Sealed {
    /// The first surface on the way from `from` to `to` among the entities that `accept` lets through.
    /// A ray that starts inside a solid leaves it unnoticed.
    fn cast_ray(&self, from: DVec2, to: DVec2, accept: impl Fn(Id) -> bool) -> Option<Hit>;

    /// The entities that cover `place`, by id.
    fn entities_at(&self, place: DVec2) -> Vec<Id>;

    /// The entities that reach into the box with these two opposite corners, by id.
    fn entities_in_box(&self, corner: DVec2, opposite: DVec2) -> Vec<Id>;
}

/// A body or an obstacle.
struct Form<'a> {
    mesh: &'a RestMesh,
    positions: &'a [DVec2],
    radius: f64,
    /// The axis of a rigid disc or capsule, which stands for its mesh.
    axis: Option<[DVec2; 2]>,
}

impl Form<'_> {
    fn segments(&self) -> impl Iterator<Item = ([DVec2; 2], bool)> {
        let segments = self.mesh.boundary().segments.iter().take_while(|_| self.axis.is_none());
        segments
            .map(|segment| (pick(self.positions, segment.ends), segment.is_solid()))
            .chain(self.axis.map(|axis| (axis, false)))
    }

    fn fills(&self, place: DVec2) -> bool {
        let mut triangles = self.mesh.triangles().iter().take_while(|_| self.axis.is_none());
        triangles.any(|corners| triangle_contains(pick(self.positions, *corners), place))
    }
}

/// Visits the forms whose boxes meet the box around `a` and `b`.
fn for_each_form(world: &World, a: DVec2, b: DVec2, mut visit: impl FnMut(Id, Form<'_>)) {
    let mut forms =
        world.ecs().query::<(&Id, &RestMesh, Places, Option<&Surface>, Option<&RigidBody>)>();
    for (id, mesh, places, surface, rigid) in &mut forms {
        let (positions, mut radius, mut axis) =
            (positions(places), surface.map_or(0.0, Surface::radius), None);
        if let (Some(Round::Solid(ends, own)), Or::Left(points)) =
            (rigid.and_then(RigidBody::round), places)
        {
            let pose = points.fit(mesh.positions()).pose();
            (radius, axis) = (radius + own, Some(ends.map(|end| pose.apply(end))));
        }
        let (min, max) = extent(axis.as_ref().map_or(positions, |axis| axis).iter().copied());
        if (min - radius).cmple(a.max(b)).all() && (max + radius).cmpge(a.min(b)).all() {
            visit(*id, Form { mesh, positions, radius, axis });
        }
    }
}

/// Visits each ground with a place on its surface and its normal.
fn for_each_ground(world: &World, mut visit: impl FnMut(Id, DVec2, DVec2)) {
    for (id, ground) in &mut world.ecs().query::<(&Id, &HalfPlane)>() {
        let (at, normal) = ground.surface(world, *id);
        visit(*id, at, normal);
    }
}

/// The share of `path` after which a point from `start` comes down onto a plane through the origin.
fn time_to_plane(start: DVec2, path: DVec2, normal: DVec2) -> Option<f64> {
    let (height, descent) = (start.dot(normal), -path.dot(normal));
    (descent > 0.0 && (0.0..=descent).contains(&height)).then(|| height / descent)
}

impl Probe for World {
    fn cast_ray(&self, from: DVec2, to: DVec2, accept: impl Fn(Id) -> bool) -> Option<Hit> {
        let path = to - from;
        let mut first: Option<(f64, Id, DVec2)> = None;
        let mut offer = |time: Option<f64>, id: Id, normal: DVec2| {
            if let Some(time) = time
                && first.is_none_or(|(best, other, _)| (time, id) < (best, other))
                && accept(id)
            {
                first = Some((time, id, normal));
            }
        };
        for_each_ground(self, |id, at, normal| {
            offer(time_to_plane(from - at, path, normal), id, normal)
        });
        for_each_form(self, from, to, |id, form| {
            if form.axis.is_some_and(|axis| segment_distance(axis, from) < form.radius) {
                return;
            }
            for ([a, b], is_solid) in form.segments() {
                let outward = (a - b).perp().normalize_or_zero();
                let normal = if is_solid || outward.dot(path) < 0.0 { outward } else { -outward };
                let on_segment = |time: &f64| {
                    (0.0..=a.distance_squared(b)).contains(&(from + path * *time - a).dot(b - a))
                };
                let time = time_to_plane(from - a - normal * form.radius, path, normal);
                offer(time.filter(on_segment), id, normal);
                for end in [a, b].into_iter().filter(|_| form.radius > 0.0) {
                    let time =
                        time_to_circle(from - end, path, form.radius).filter(|time| *time > 0.0);
                    let normal = (from + path * time.unwrap_or(0.0) - end) / form.radius;
                    // A solid's cap counts only where it lies outside the solid.
                    let is_outside = |_: &f64| !is_solid || !form.fills(end + normal * form.radius);
                    offer(time.filter(is_outside), id, normal);
                }
            }
        });
        first.map(|(time, entity, normal)| Hit {
            entity,
            place: from + path * time,
            normal,
            distance: path.length() * time,
        })
    }

    fn entities_at(&self, place: DVec2) -> Vec<Id> {
        let mut found = Vec::new();
        for_each_ground(self, |id, at, normal| {
            found.extend((normal.dot(place - at) <= 0.0).then_some(id))
        });
        for_each_form(self, place, place, |id, form| {
            let covers = form.fills(place)
                || form.segments().any(|(ends, _)| segment_distance(ends, place) <= form.radius);
            found.extend(covers.then_some(id));
        });
        found.sort_unstable();
        found.dedup();
        found
    }

    fn entities_in_box(&self, corner: DVec2, opposite: DVec2) -> Vec<Id> {
        let (center, half) = (corner.midpoint(opposite), (corner - opposite).abs() / 2.0);
        let mut found = Vec::new();
        for_each_ground(self, |id, at, normal| {
            found.extend((normal.dot(center - at) <= normal.abs().dot(half)).then_some(id))
        });
        for_each_form(self, corner, opposite, |id, form| {
            // parry2d works in f32, so it gets places relative to the box.
            let meets = |[a, b]: [DVec2; 2]| {
                let [a, b] = [a, b].map(|end| (end - center).as_vec2());
                let (capsule, cuboid) =
                    (Capsule::new(a, b, form.radius as f32), Cuboid::new(half.as_vec2()));
                intersection_test(&Pose::IDENTITY, &capsule, &Pose::IDENTITY, &cuboid)
                    .is_ok_and(|outcome| outcome.intersecting)
            };
            found.extend(
                (form.fills(center) || form.segments().any(|(ends, _)| meets(ends))).then_some(id),
            );
        });
        found.sort_unstable();
        found.dedup();
        found
    }
}
