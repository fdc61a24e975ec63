//! The limit on pairs of colliders. Their number grows with the square of the bodies in one place.

use parry2d::partitioning::{Bvh, BvhBuildStrategy};
use pbd2d_components::body::Points;
use pbd2d_components::contacts::{Contacts, Surface};
use pbd2d_components::geometry::{enclose, extent};
use pbd2d_core::{Error, Id, Result, World, limits};

/// The error for a world with more pairs than [`limits::pairs`], in which `near` is one of the crowd.
pub fn crowded(world: &World, near: Id) -> Error {
    Error::input(format!(
        "colliders overlap in more pairs than the limit of {}, as around {:?}; spread them out, or part them by layers",
        limits::pairs(0),
        world.name(near).unwrap_or_default()
    ))
}

/// Whether there are as many pairs as only bodies that are made inside each other come to. With contacts they would take gigabytes.
pub(super) fn is_crowded(contacts: &Contacts) -> bool {
    const CROWD: usize = 20_000;
    const NEIGHBOURS: usize = 16;
    contacts.pairs.len() > CROWD + NEIGHBOURS * contacts.places.len()
}

/// Counts the pairs of bodies as they stand.
pub(super) fn check(world: &World) -> Result<()> {
    let mut query = world.ecs().query::<(&Id, &Points, &Surface)>();
    let bodies = Vec::from_iter(query.iter());
    let most = limits::pairs(bodies.len());
    if bodies.len().saturating_mul(bodies.len()) / 2 <= most {
        return Ok(());
    }
    let boxes = bodies.iter().map(|(_, points, _)| extent(points.positions().iter().copied()));
    let boxes = Vec::from_iter(boxes.map(|(min, max)| enclose(min, max)));
    let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);
    let near = boxes
        .iter()
        .enumerate()
        .flat_map(|(own, aabb)| tree.intersect_aabb(aabb).map(move |other| [own, other as usize]));
    // Where layers part nearly all of a crowd, the count is left to the first frame.
    let mut pairs = near
        .take(16 * most)
        .filter(|[own, other]| own < other && bodies[*own].2.filter.meets(bodies[*other].2.filter));
    pairs.nth(most).map_or(Ok(()), |[own, _]| Err(crowded(world, *bodies[own].0)))
}
