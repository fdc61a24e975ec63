//! Contact candidates: for each pair of colliders whose boxes meet, the points of each whose boxes
//! meet those of the other's edges and triangles.
//!
//! The lists are sorted, so they do not depend on the shape of any tree. Reads `Bounds` and the
//! trees, writes `Contacts`, after the trees and before the collisions.

use parry2d::partitioning::Bvh;
use pbd2d_components::{
    RestMesh,
    collision::{
        BodyPair, Bounds, Contacts, ExternalEdgeLeaves, PointLeaves, Side, Slot, Tree,
        TriangleLeaves,
    },
    geometry::{pick, segment_distance},
};
use pbd2d_core::{Mark, Role, Sketch, Step, System, World, params};
use rayon::prelude::*;

use super::broad_phase::BroadPhase;
use crate::shared::{contact::is_anything_stirring, inspect::INKS, recycle};

params! {
    /// Finds the pairs of colliders, and within each the points, edges and triangles, that may touch.
    pub struct TreeIntersections {}
}

/// A collider's trees, where they are up to date.
#[derive(Clone, Copy)]
struct Trees<'a> {
    points: Option<&'a Bvh>,
    segments: Option<&'a Bvh>,
    triangles: Option<&'a Bvh>,
    mesh: &'a RestMesh,
    reach: f64,
}

#[derive(Default)]
struct Scratch {
    broad_phase: BroadPhase,
    trees: Vec<Option<Trees<'static>>>,
}

type Collider<'a> = (
    &'a Slot,
    &'a Bounds,
    &'a RestMesh,
    &'a Tree<PointLeaves>,
    &'a Tree<ExternalEdgeLeaves>,
    &'a Tree<TriangleLeaves>,
);

impl System for TreeIntersections {
    const ROLE: Role = super::ROLE.needs(&["Bounds", "PointTree"]).after(&[
        "Bounds",
        "PointTree",
        "ExternalEdgeTree",
        "TriangleTree",
    ]);

    fn is_idle(&self, world: &World) -> bool {
        !world.has::<&Bounds>()
    }

    fn run(&self, world: &mut World, step: &Step) {
        if !is_anything_stirring(world) {
            return;
        }
        world.with_resource(|world, scratch: &mut Scratch| {
            world
                .with_resource(|world, contacts| update(world, contacts, scratch, step.threaded()));
        });
    }

    /// A line between the bodies of each pair that has candidates.
    fn reveal(&self, world: &World, _: Option<u32>, sketch: &mut Sketch) {
        let middle = |id| {
            let bounds = world.get::<Bounds>(id).filter(|bounds| !bounds.ranges.is_empty())?;
            Some(bounds.whole().center().as_dvec2())
        };
        for pair in world.resource::<Contacts>().iter().flat_map(|contacts| &contacts.pairs) {
            if let (true, [Some(from), Some(to)]) = (pair.has_candidates(), pair.bodies.map(middle))
            {
                sketch.add(Mark::Line(from, to), INKS[5]);
            }
        }
    }
}

fn update(world: &mut World, contacts: &mut Contacts, scratch: &mut Scratch, threaded: bool) {
    let (broad_phase, frame) = (&mut scratch.broad_phase, world.frame());
    let is_enrolled_anew = broad_phase.enrol(world, contacts);
    let mut all: Vec<Option<Trees<'_>>> = recycle(std::mem::take(&mut scratch.trees));
    all.resize(broad_phase.members.len(), None);

    for (slot, bounds, mesh, points, segments, triangles) in world.ecs_mut().query_mut::<Collider>()
    {
        let Some(member) = broad_phase.members.get_mut(slot.0 as usize) else { continue };
        let current = [points.current(bounds), segments.current(bounds), triangles.current(bounds)];
        let seen = Some((bounds.fits, current.map(|tree| tree.is_some())));
        member.changed = std::mem::replace(&mut member.seen, seen) != seen;
        if member.changed && !bounds.ranges.is_empty() {
            broad_phase.place(slot.0, bounds.whole());
        }
        let [points, segments, triangles] = current;
        all[slot.0 as usize] =
            Some(Trees { points, segments, triangles, mesh, reach: bounds.reach });
    }

    if is_enrolled_anew || broad_phase.members.iter().any(|member| member.changed) {
        broad_phase.update_pairs(contacts, frame);
        let search = |pair: &mut BodyPair| {
            let changed = pair.slots.iter().any(|slot| broad_phase.members[*slot as usize].changed);
            if changed
                && let [Some(first), Some(second)] = pair.slots.map(|slot| all[slot as usize])
            {
                find_candidates(pair, first, second);
            }
        };
        if threaded {
            contacts.pairs.par_iter_mut().with_min_len(32).for_each(search);
        } else {
            contacts.pairs.iter_mut().for_each(search);
        }
    }
    scratch.trees = recycle(all);
}

fn find_candidates(pair: &mut BodyPair, first: Trees<'_>, second: Trees<'_>) {
    let [forward, backward] = &mut *pair.sides;
    if pair.slots[0] != pair.slots[1] {
        fill(forward, first, second);
        fill(backward, second, first);
        return;
    }
    fill(forward, first, Trees { triangles: None, ..first });
    fill(backward, Trees { points: None, ..first }, first);

    // What lies within reach at rest would push a body out of its own shape.
    let (boundary, rest) = (first.mesh.boundary(), first.mesh.positions());
    let apart = |&[point, segment]: &[u32; 2]| {
        let ends = pick(rest, boundary.segments[segment as usize].ends);
        boundary.exposed[point as usize]
            && segment_distance(ends, rest[point as usize]) > 2.0 * first.reach
    };
    forward.solid_candidates.retain(apart);
    forward.bare_candidates.retain(apart);
}

fn fill(side: &mut Side, own: Trees<'_>, other: Trees<'_>) {
    intersect(own.points, other.triangles, &mut side.triangle_candidates);
    intersect(own.points, other.segments, &mut side.solid_candidates);
    let solid_count = other.mesh.boundary().solid_count;
    side.bare_candidates.clear();
    side.bare_candidates
        .extend(side.solid_candidates.extract_if(.., |[_, segment]| *segment >= solid_count));
}

/// The sorted pairs of a leaf of `first` and a leaf of `second` whose boxes meet.
fn intersect(first: Option<&Bvh>, second: Option<&Bvh>, pairs: &mut Vec<[u32; 2]>) {
    pairs.clear();
    let (Some(first), Some(second)) = (first, second) else { return };
    for own in first.intersect_aabb(&second.root_aabb()) {
        let Some(leaf) = first.leaf_node(own) else { continue };
        pairs.extend(second.leaves(|node| node.intersects(leaf)).map(|other| [own, other]));
    }
    pairs.sort_unstable_by_key(|[own, other]| u64::from(*own) << 32 | u64::from(*other));
}

#[cfg(test)]
mod tests {
    use glam::Vec2;
    use parry2d::{
        bounding_volume::{Aabb, BoundingVolume},
        partitioning::BvhBuildStrategy,
    };

    use super::*;

    fn random_boxes(random: &mut fastrand::Rng, count: usize) -> Vec<Aabb> {
        let mut corner = || Vec2::new(random.f32(), random.f32());
        (0..count).map(|_| Aabb::from_half_extents(corner(), corner() / 8.0)).collect()
    }

    #[test]
    fn refitted_trees_give_the_pairs_of_brute_force() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut found, mut total) = (Vec::new(), 0);
        for counts in (0..300).map(|case| [1 + case % 3 + case / 100 * 20, 1 + case % 37]) {
            let [(first, a), (second, b)] = counts.map(|count| {
                let mut tree =
                    Bvh::from_leaves(BvhBuildStrategy::Binned, &random_boxes(&mut random, count));
                let moved = random_boxes(&mut random, count);
                for (leaf, aabb) in (0..).zip(&moved) {
                    tree.insert_or_update_partially(*aabb, leaf, 0.0);
                }
                tree.refit_without_opt();
                (tree, moved)
            });
            intersect(Some(&first), Some(&second), &mut found);

            let all = (0..a.len() as u32).flat_map(|i| (0..b.len() as u32).map(move |j| [i, j]));
            let expected: Vec<_> =
                all.filter(|[i, j]| a[*i as usize].intersects(&b[*j as usize])).collect();
            assert_eq!(found, expected, "{counts:?}");
            total += expected.len();
        }
        assert!(total > 1000);
    }
}
