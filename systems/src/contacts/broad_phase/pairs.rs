//! Which colliders' boxes meet. Only bodies whose boxes have changed are searched for.

use std::collections::BTreeSet;

use glam::Vec2;
use parry2d::{
    bounding_volume::Aabb,
    partitioning::{Bvh, BvhWorkspace},
};
use pbd2d_components::body::{InPlay, Kinematic, NONE, RestMesh};
use pbd2d_components::contacts::{
    BodyPair, Bounds, Contacts, Manifold, PairCache, Slot, Surface, Tick,
};
use pbd2d_components::joints::JointGraph;
use pbd2d_core::{Id, World, limits};

use super::blocks::deal;
use crate::maths::recycle;

/// One collider, at the index of its slot.
pub struct Member {
    id: Id,
    surface: Surface,
    is_obstacle: bool,
    /// The body that stands for its assembly, or else itself.
    assembly: Id,
    /// `None` until its bounds have been fitted.
    pub aabb: Option<Aabb>,
    /// The fit of its bounds, and which of its trees matched it, when it was last looked at.
    pub seen: Option<(u64, [bool; 3])>,
    pub changed: bool,
}

/// Scratch space. What it finds is a function of the colliders' bounds alone.
#[derive(Default)]
pub struct BroadPhase {
    revision: Option<u64>,
    /// By id.
    pub members: Vec<Member>,
    /// Of all of them.
    points: usize,
    tree: Bvh,
    workspace: BvhWorkspace,
    /// The pairs that joints keep from colliding, sorted.
    filtered: Vec<[Id; 2]>,
    /// The pairs of changed bodies, and whether each is known already.
    found: Vec<([u32; 2], bool)>,
    order: Vec<u32>,
    /// Whether the blocks follow the ids.
    follows_ids: bool,
    /// Pairs that have parted, for their allocations.
    spare: Vec<BodyPair>,
}

impl BroadPhase {
    /// Whether no collider can have come or gone, and no joint have changed.
    pub fn is_current(&self, world: &World) -> bool {
        self.revision == Some(world.revision())
    }

    /// Lists the colliders again if some may have come or gone, or joints have changed, and returns
    /// whether it did. Only those that are new, or that collide with others than before, are searched for.
    pub fn refresh(&mut self, world: &mut World, contacts: &mut Contacts) -> bool {
        if self.revision.replace(world.revision()) == Some(world.revision()) {
            return false;
        }
        let graph = JointGraph::of(world);
        let filters = [&self.filtered, graph.filtered()].map(BTreeSet::from_iter);
        let rejoined = BTreeSet::<Id>::from_iter(
            filters[0].symmetric_difference(&filters[1]).flat_map(|pair| **pair),
        );
        let before = std::mem::take(&mut self.members);
        let member =
            |(id, slot, surface, obstacle): (&Id, Option<&Slot>, &Surface, Option<&Kinematic>)| {
                let assembly = graph.assembly(id)[0];
                // A collider that was built, restored or reshaped has no slot.
                let known = slot.and_then(|slot| before.get(slot.0 as usize)).filter(|known| {
                    (known.id, known.assembly) == (*id, assembly)
                        && (known.surface.filter, known.surface.self_collision)
                            == (surface.filter, surface.self_collision)
                        && !rejoined.contains(id)
                });
                Member {
                    is_obstacle: obstacle.is_some(),
                    assembly,
                    id: *id,
                    surface: surface.clone(),
                    aabb: known.and_then(|known| known.aabb),
                    seen: known.and_then(|known| known.seen),
                    changed: true,
                }
            };
        let colliders = world
            .ecs_mut()
            .query_mut::<(&Id, Option<&Slot>, &Surface, Option<&Kinematic>)>()
            .with::<(&Bounds, InPlay)>();
        self.members = colliders.into_iter().map(member).collect();
        self.members.sort_unstable_by_key(|member| member.id);
        graph.filtered().clone_into(&mut self.filtered);
        // `Bvh::from_iter` cannot take one or two leaves whose numbers have gaps.
        self.tree = Bvh::new();
        for (slot, member) in (0..).zip(&self.members) {
            member.aabb.inspect(|aabb| self.tree.insert(*aabb, slot));
        }

        let slot_of = |id: Id| {
            self.members
                .binary_search_by_key(&id, |member| member.id)
                .map_or(NONE, |slot| slot as u32)
        };
        for (id, slot) in world.ecs_mut().query_mut::<(&Id, &mut Slot)>().with::<InPlay>() {
            slot.0 = slot_of(*id);
        }
        contacts.pairs.retain_mut(|pair| {
            let slots = pair.manifold.bodies.map(slot_of);
            let is_there = !slots.contains(&NONE);
            is_there.then(|| describe(&mut pair.cache, slots, &self.members));
            is_there
        });
        (self.points, contacts.has_bare) = (0, false);
        for mesh in world.ecs_mut().query_mut::<&RestMesh>().with::<(&Bounds, InPlay)>() {
            self.points += mesh.positions().len();
            contacts.has_bare |=
                mesh.boundary().segments.len() > mesh.boundary().solid_count as usize;
        }
        true
    }

    /// Records a collider's new box.
    pub fn place(&mut self, slot: u32, aabb: Aabb) {
        self.members[slot as usize].aabb = Some(aabb);
        self.tree.insert_or_update_partially(aabb, slot, 0.0);
    }

    /// Finds the pairs of the bodies that have changed. If there are too many, it names one of the crowd.
    pub fn search(&mut self) -> Result<(), Id> {
        self.find_pairs().inspect_err(|_| {
            // All are searched for again next time.
            self.revision = None;
            self.members.iter_mut().for_each(|member| member.seen = None);
        })
    }

    /// Whether that has found the very pairs that there are, in blocks that follow the ids and so stay as they are.
    pub fn finds_no_change(&self, contacts: &Contacts) -> bool {
        let slots = contacts.pairs.iter().map(|pair| pair.cache.slots);
        let changed =
            slots.filter(|slots| slots.iter().any(|slot| self.members[*slot as usize].changed));
        let is_found =
            |slots: [u32; 2]| self.found.binary_search_by_key(&slots, |found| found.0).is_ok();
        self.follows_ids
            && changed.clone().count() == self.found.len()
            && changed.into_iter().all(is_found)
    }

    /// Adds the pairs that have met and drops those that have parted. The rest keep their contacts.
    pub fn update_pairs(&mut self, contacts: &mut Contacts, frame: u64) {
        let Self { members, found, spare, .. } = self;
        let parted = contacts.pairs.extract_if(.., |pair| {
            let changed = pair.cache.slots.iter().any(|slot| members[*slot as usize].changed);
            changed
                && found
                    .binary_search_by_key(&pair.cache.slots, |found| found.0)
                    .map(|index| found[index].1 = true)
                    .is_err()
        });
        for pair in parted {
            let BodyPair { manifold, cache, .. } = &pair;
            if manifold.seen[0].is_in(frame)
                && (!manifold.spent.is_empty() || manifold.loaded().next().is_some())
            {
                contacts.parted.push((manifold.clone(), cache.is_sensor));
            }
            spare.push(pair);
        }

        for &(slots, _) in found.iter().filter(|(_, known)| !known) {
            let (mut manifold, mut cache) =
                (Manifold::new(slots.map(|slot| members[slot as usize].id)), None);
            if let Some(old) = spare.pop() {
                (manifold.contacts, manifold.spent) =
                    (recycle(old.manifold.contacts), recycle(old.manifold.spent));
                cache = Some(PairCache { searched: Tick::default(), ..old.cache });
            }
            let mut cache = cache.unwrap_or_default();
            describe(&mut cache, slots, members);
            contacts.pairs.push(BodyPair::new(manifold, frame, cache));
        }
        let extents =
            if self.tree.is_empty() { Vec2::ZERO } else { self.tree.root_aabb().extents() };
        let axis = extents.max_position();
        let along =
            |slot: u32| self.members[slot as usize].aabb.map_or(0.0, |aabb| aabb.mins[axis]);
        self.follows_ids =
            deal(contacts, [self.members.len(), self.points], along, &mut self.order);
    }

    fn find_pairs(&mut self) -> Result<(), Id> {
        self.tree.refit(&mut self.workspace);
        self.found.clear();
        for (slot, member) in (0..).zip(&self.members).filter(|(_, member)| member.changed) {
            let Some(aabb) = &member.aabb else { continue };
            // A pair of two changed bodies is left to the first.
            let others = self
                .tree
                .intersect_aabb(aabb)
                .filter(|other| *other >= slot || !self.members[*other as usize].changed);
            for slots in others.map(|other| [slot.min(other), slot.max(other)]) {
                let [first, second] = slots.map(|slot| &self.members[slot as usize]);
                let wanted = if first.id == second.id {
                    first.surface.self_collision
                } else {
                    first.surface.filter.meets(second.surface.filter)
                        && !(first.is_obstacle && second.is_obstacle)
                        && first.assembly != second.assembly
                        && self.filtered.binary_search(&[first.id, second.id]).is_err()
                };
                self.found.extend(wanted.then_some((slots, false)));
            }
            if self.found.len() > limits::pairs(self.members.len()) {
                return Err(member.id);
            }
        }
        self.found.sort_unstable();
        self.tree.optimize_incremental(&mut self.workspace);
        Ok(())
    }
}

/// Notes what follows from the two colliders of a pair.
fn describe(cache: &mut PairCache, slots: [u32; 2], members: &[Member]) {
    let any = |holds: fn(&Member) -> bool| slots.iter().any(|slot| holds(&members[*slot as usize]));
    (cache.slots, cache.is_sensor) = (slots, any(|member| member.surface.is_sensor()));
    (cache.has_obstacle, cache.is_round) =
        (any(|member| member.is_obstacle), any(|member| member.surface.radius() > 0.0));
}
