//! What the collision systems reveal, and how deep their contacts are.

use glam::DVec2;
use pbd2d_components::body::{Places, RestMesh, positions};
use pbd2d_components::body::{Points, RigidBody};
use pbd2d_components::contacts::{ContactPoint, Progress, Surface};
use pbd2d_components::geometry::{nearest_on_segment, pick};
use pbd2d_core::{Color, Mark, Sketch, Without, Work, World};

use super::reading::for_each_manifold;
use super::sides::Sides;
use super::{Contact, End};
use crate::body::Errors;
use crate::ink::INKS;

const CAPSULE_COLOR: Color = Color::from_rgba([0x1d, 0x70, 0xc9, 0x50]);

fn for_each_collider(world: &World, mut visit: impl FnMut(&[DVec2], &RestMesh, &Surface)) {
    for (places, mesh, surface) in &mut world.ecs().query::<(Places, &RestMesh, &Surface)>() {
        visit(positions(places), mesh, surface);
    }
}

/// The way out through each external edge.
pub fn normals(world: &World, sketch: &mut Sketch) {
    for_each_collider(world, |places, mesh, _| {
        for [from, to] in mesh.external_edges().map(|ends| pick(places, ends)) {
            let outward =
                (from - to).perp().normalize_or_zero() * mesh.boundary().mean_length / 2.0;
            sketch.add(Mark::Line(from.midpoint(to), from.midpoint(to) + outward), INKS[2]);
        }
    });
}

/// Where a point in the middle of each triangle would be sent.
pub fn ways_out(world: &World, sketch: &mut Sketch) {
    for_each_collider(world, |places, mesh, _| {
        for (triangle, corners) in
            (0..).zip(mesh.triangles()).filter(|_| mesh.boundary().solid_count > 0)
        {
            let corners = pick(places, *corners);
            let middle = corners.iter().sum::<DVec2>() / 3.0;
            let segment = mesh.way_out(triangle, corners, middle) as usize;
            let ends = pick(places, mesh.boundary().segments[segment].ends);
            let exit = ends[0].lerp(ends[1], nearest_on_segment(ends, middle));
            sketch.add(Mark::Line(middle, exit), INKS[segment % INKS.len()]);
        }
    });
}

/// The segments that have a radius.
pub fn capsules(world: &World, sketch: &mut Sketch) {
    for_each_collider(world, |places, mesh, surface| {
        for segment in mesh.boundary().segments.iter().filter(|_| surface.radius() > 0.0) {
            let [from, to] = pick(places, segment.ends);
            sketch.add(Mark::Bar(from, to, 2.0 * surface.radius()), CAPSULE_COLOR);
        }
    });
}

/// Each point that is in contact, with the direction in which it is pushed.
pub fn contacts(world: &World, sketch: &mut Sketch) {
    for_each_contact(world, |_, contact, size| {
        if contact.separation < size / 10.0 {
            sketch.add(Mark::Line(contact.place, contact.place + contact.normal * size), INKS[4]);
            sketch.add(Mark::Dot(contact.place), INKS[4]);
        }
    });
}

/// The impulse of each contact, friction included. The mean one is as long as an edge.
pub fn impulses(world: &World, sketch: &mut Sketch) {
    let (mut total, mut count) = (0.0, 0.0);
    for_each_contact(world, |kept, _, _| {
        if kept.impulse != DVec2::ZERO {
            (total, count) = (total + kept.impulse.length(), count + 1.0);
        }
    });
    for_each_contact(world, |kept, contact, size| {
        if kept.impulse != DVec2::ZERO {
            let impulse = contact.normal.rotate(kept.impulse) * (size * count / total);
            sketch.add(Mark::Line(contact.place, contact.place + impulse), INKS[0]);
        }
    });
}

/// How deep some contacts are, in metres.
pub fn depth(world: &World, is_wanted: fn(&ContactPoint, End) -> bool) -> Option<f64> {
    let mut errors = Errors::default();
    for_each_contact(world, |kept, contact, _| {
        if is_wanted(kept, contact.ends[1]) {
            errors.add((-contact.separation).max(0.0));
        }
    });
    errors.root_mean_square()
}

/// How many of the contacts are wanted, if anything but rigid bodies can collide.
pub fn count(world: &World, is_wanted: fn(&ContactPoint, End) -> bool) -> Option<Work> {
    let mut count = 0;
    for_each_contact(world, |kept, contact, _| {
        count += usize::from(is_wanted(kept, contact.ends[1]))
    });
    world.has::<(&Points, &Surface, Without<RigidBody>)>().then(|| Work::new(count, "contacts"))
}

/// Visits each contact that stands, with a length that suits its colliders.
fn for_each_contact(world: &World, mut visit: impl FnMut(&ContactPoint, Contact, f64)) {
    let size_of = |id| {
        Some(
            world
                .get::<RestMesh>(id)?
                .boundary()
                .mean_length
                .max(2.0 * world.get::<Surface>(id)?.radius()),
        )
    };
    for_each_manifold(world, |manifold, _| {
        let Some(sides) = Sides::of(world, manifold.bodies) else { return };
        let size = manifold.bodies.into_iter().filter_map(size_of).fold(f64::INFINITY, f64::min);
        // A seed has no normal until it is found.
        for kept in manifold
            .contacts
            .iter()
            .filter(|kept| kept.progress != Progress::Dropped && kept.normal != DVec2::ZERO)
        {
            visit(kept, sides.describe(kept), size);
        }
    });
}
