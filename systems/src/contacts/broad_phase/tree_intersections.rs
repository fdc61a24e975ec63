//! Contact candidates: for each pair of colliders whose boxes meet, the points of each whose boxes
//! meet those of the other's edges and triangles.
//!
//! The lists are sorted, so they do not depend on the shape of any tree. Reads `Bounds` and the
//! trees, writes `Contacts`, after the trees and before the collisions.

use fearless_simd::Level;
use parry2d::bounding_volume::Aabb;
use pbd2d_components::body::{InPlay, RestMesh};
use pbd2d_components::contacts::{
    BodyPair, Bounds, Branches, Candidates, Contacts, ExternalEdgeLeaves, PointLeaves, Slot, Tree,
    TriangleLeaves,
};
use pbd2d_components::geometry::{pick, segment_distance};
use pbd2d_core::{Mark, Result, Role, Sketch, Step, System, Work, World, params};

use super::leaf_pairs::intersect;
use super::pairs::BroadPhase;
use super::refits;
use crate::contacts::cells::is_anything_moving;
use crate::contacts::crowding;
use crate::contacts::plan::unload_all;
use crate::ink::INKS;
use crate::maths::chunks::for_each_chunk;
use crate::maths::{recycle, simd};

/// Fewer pairs are not worth handing to another thread.
const PAIRS_PER_CHUNK: usize = 64;

params! {
    /// Finds the pairs of colliders, and within each the points, edges and triangles, that may touch.
    pub struct TreeIntersections {}
}

/// A collider's trees, where they are up to date.
#[derive(Clone, Copy)]
struct Trees<'a> {
    points: Option<Branches<'a>>,
    segments: Option<Branches<'a>>,
    triangles: Option<Branches<'a>>,
    mesh: &'a RestMesh,
    whole: Aabb,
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
        if !is_anything_moving(world) {
            return;
        }
        world.with_resource(|world, scratch: &mut Scratch| {
            world.with_resource(|world, contacts| update(world, contacts, scratch, step));
        });
    }

    fn admit(&self, world: &World) -> Result<()> {
        crowding::check(world)
    }

    fn work(&self, world: &World) -> Option<Work> {
        let count = world.resource::<Contacts>().map_or(0, |contacts| contacts.pairs.len());
        (!self.is_idle(world)).then(|| Work::new(count, "pairs"))
    }

    /// A line between the bodies of each pair that has candidates.
    fn reveal(&self, world: &World, _: Option<u32>, sketch: &mut Sketch) {
        let middle = |id| {
            let bounds = world.get::<Bounds>(id).filter(|bounds| !bounds.ranges.is_empty())?;
            Some(bounds.whole().center().as_dvec2())
        };
        for pair in world.resource::<Contacts>().iter().flat_map(|contacts| &contacts.pairs) {
            if let (true, [Some(from), Some(to)]) =
                (pair.is_near(), pair.manifold.bodies.map(middle))
            {
                sketch.add(Mark::Line(from, to), INKS[5]);
            }
        }
    }
}

fn update(world: &mut World, contacts: &mut Contacts, scratch: &mut Scratch, step: &Step) {
    let (broad_phase, frame, level) =
        (&mut scratch.broad_phase, world.frame(), simd::level_of(world));
    contacts.parted.retain(|(manifold, _)| manifold.seen[0].is_in(frame));
    if !refits::take(world) && broad_phase.is_current(world) {
        return;
    }
    if !broad_phase.is_current(world) {
        unload_all(world, contacts);
    }
    let mut any_changed = broad_phase.refresh(world, contacts);
    for (slot, bounds, _, points, segments, triangles) in
        world.ecs_mut().query_mut::<Collider>().with::<InPlay>()
    {
        let Some(member) = broad_phase.members.get_mut(slot.0 as usize) else { continue };
        let current = [points.current(bounds), segments.current(bounds), triangles.current(bounds)];
        let seen = Some((bounds.fits, current.map(|tree| tree.is_some())));
        member.changed = member.seen != seen;
        if member.changed {
            (member.seen, any_changed) = (seen, true);
            if !bounds.ranges.is_empty() {
                broad_phase.place(slot.0, bounds.whole());
            }
        }
    }
    if !any_changed {
        return;
    }
    if let Err(near) = broad_phase.search() {
        return world.try_defer(move |world| Err(crowding::crowded(world, near)));
    }
    // Lanes name their pairs by index, and loading them all again is dear.
    if !contacts.is_loaded || !broad_phase.finds_no_change(contacts) {
        unload_all(world, contacts);
        broad_phase.update_pairs(contacts, frame);
    }

    let mut all: Vec<Option<Trees<'_>>> = recycle(std::mem::take(&mut scratch.trees));
    all.resize(broad_phase.members.len(), None);
    for (slot, bounds, mesh, points, segments, triangles) in
        world.ecs_mut().query_mut::<Collider>().with::<InPlay>()
    {
        let Some(member) = broad_phase.members.get(slot.0 as usize) else { continue };
        all[slot.0 as usize] = member.aabb.map(|whole| Trees {
            points: points.current(bounds),
            segments: segments.current(bounds),
            triangles: triangles.current(bounds),
            mesh,
            whole,
            reach: bounds.reach,
        });
    }
    let search = |pair: &mut BodyPair| {
        let changed =
            pair.cache.slots.iter().any(|slot| broad_phase.members[*slot as usize].changed);
        if changed
            && let [Some(first), Some(second)] = pair.cache.slots.map(|slot| &all[slot as usize])
        {
            find_candidates(level, pair, first, second);
            let sides = &pair.cache.candidates;
            pair.cache.has_candidates = [
                sides.iter().any(|side| side.segments[0].len() + side.triangles.len() > 0),
                sides.iter().any(|side| !side.segments[1].is_empty()),
            ];
        }
    };
    for_each_chunk([&mut contacts.pairs], PAIRS_PER_CHUNK, step, |_, [pairs]| {
        pairs.iter_mut().for_each(search)
    });
    scratch.trees = recycle(all);
}

fn find_candidates(level: Level, pair: &mut BodyPair, first: &Trees<'_>, second: &Trees<'_>) {
    let [forward, backward] = &mut *pair.cache.candidates;
    if pair.cache.slots[0] != pair.cache.slots[1] {
        fill(level, forward, first, second);
        fill(level, backward, second, first);
        return;
    }
    fill(level, forward, first, &Trees { triangles: None, ..*first });
    fill(level, backward, &Trees { points: None, ..*first }, first);

    // What lies within reach at rest would push a body out of its own shape.
    let (boundary, rest) = (first.mesh.boundary(), first.mesh.positions());
    let apart = |&[point, segment]: &[u32; 2]| {
        let ends = pick(rest, boundary.segments[segment as usize].ends);
        boundary.exposed[point as usize]
            && segment_distance(ends, rest[point as usize]) > 2.0 * first.reach
    };
    forward.segments.iter_mut().for_each(|list| list.retain(apart));
}

fn fill(level: Level, side: &mut Candidates, own: &Trees<'_>, other: &Trees<'_>) {
    intersect(level, own.points, other.triangles, &other.whole, &mut side.triangles);
    let (boundary, [solid, bare]) = (other.mesh.boundary(), &mut side.segments);
    solid.clear();
    bare.clear();
    intersect(
        level,
        own.points,
        other.segments,
        &other.whole,
        if boundary.solid_count > 0 { solid } else { bare },
    );
    if boundary.segments.len() > boundary.solid_count as usize {
        bare.extend(solid.extract_if(.., |[_, segment]| *segment >= boundary.solid_count));
    }
}
