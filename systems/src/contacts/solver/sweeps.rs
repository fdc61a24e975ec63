//! One pass over the manifolds of each of the three places where they are kept.

use std::{cell::RefCell, collections::BTreeMap};

use fearless_simd::Level;
use hecs::{Or, Satisfies};
use pbd2d_components::body::{InPlay, Points, PointsMut};
use pbd2d_components::contacts::{BodyPair, Contacts, GroundContacts, Manifold};
use pbd2d_components::joints::Delegated;
use pbd2d_core::{Asleep, Id, Step, World};

use super::lift::move_apart;
use super::pass::{Holder, Member, Pass, PassRoom};
use crate::contacts::Margins;
use crate::contacts::cells::{
    CellPlaces, Collider, PairCell, PlacesMut, Rooms, Scope, arrays, fetch, for_each_cell,
};
use crate::contacts::pending::Kinds;
use crate::contacts::plan::Plan;
use crate::maths::chunks::for_each_chunk;
use crate::maths::recycle;

/// Fewer bodies on grounds are not worth handing to another thread.
const BODIES_PER_CHUNK: usize = 32;

pub struct Sweep<'a> {
    pub step: &'a Step,
    pub margins: Margins,
    pub level: Level,
    pub scope: Scope<'a>,
}

#[derive(Default)]
struct Room {
    /// The pairs to be loaded.
    due: Vec<usize>,
    pass: PassRoom,
    displaced: Vec<Id>,
}

/// A manifold that is not a pair's, with the places of its bodies.
struct Loose<'a>(&'a mut Manifold, usize, Option<usize>);

/// A thread's room for such manifolds.
#[derive(Default)]
struct LooseRoom {
    members: Vec<PlacesMut<'static>>,
    holders: Vec<Loose<'static>>,
    plan: Plan,
    pass: PassRoom,
}

thread_local!(static LOOSE: RefCell<LooseRoom> = RefCell::default());

#[derive(Default)]
struct Grounded(Vec<(&'static mut Points, &'static mut GroundContacts)>);

impl Sweep<'_> {
    /// Adds the bodies that it moves far to `displaced`.
    pub fn pairs(&self, world: &mut World, kinds: Kinds, displaced: &mut Vec<Id>) {
        world.with_resource(|world, contacts: &mut Contacts| {
            world.with_resource(|world, rooms: &mut Rooms<Room>| {
                contacts.is_loaded |=
                    for_each_cell(world, contacts, rooms, self.step, self.scope, kinds, |cell| {
                        self.cell(cell, kinds)
                    });
                rooms.rooms.iter_mut().for_each(|room| displaced.append(&mut room.0.displaced));
            });
        });
    }

    fn cell(
        &self,
        PairCell { pairs, colliders, places, plan, room }: PairCell<'_, '_, Room>,
        kinds: Kinds,
    ) {
        let (margins, Room { due, pass: room, displaced }) = (&self.margins, room);
        if plan.members.iter().any(|member| colliders[*member as usize].is_none()) {
            plan.unload(pairs);
        }
        if plan.steady.is_empty() {
            plan.kinds = kinds;
        }
        let (is_steady, is_last) =
            (self.scope.is_none() && plan.kinds == kinds, margins.substeps_left == 1.0);
        let mut pass =
            Pass { members: colliders, holders: pairs, places, plan, room, is_steady, margins };
        for index in 0..pass.holders.len() {
            let pair = &mut pass.holders[index];
            let is_found = pair.manifold.seen[0] == margins.now;
            if pair.manifold.is_loaded && is_steady && is_found || !kinds.concern(pair) {
                continue;
            }
            let [first, second] = places.of(pair);
            let (Some(first), Some(second)) = (&pass.members[first], &pass.members[second]) else {
                continue;
            };
            if !(first.is_active || second.is_active) {
                continue;
            }
            pass.plan.steady.unload(&mut pair.manifold, true);
            let is_due = is_found
                && !(first.is_delegated
                    || second.is_delegated
                    || pair.manifold.contacts.is_empty());
            let (is_parting, wanted) = (is_found && pair.overlap.is_some(), kinds.targets(pair));
            if is_due && pair.manifold.is_lifting {
                pass.lift(index, wanted);
            }
            if is_parting {
                pass.with_sides(index, |pair, sides, _| {
                    pair.overlap
                        .as_mut()
                        .map(|overlap| move_apart(overlap, sides, margins, self.step.frame_dt()))
                });
            }
            due.extend(is_due.then_some(index));
        }
        for index in due.drain(..) {
            fetch(&pass.holders[index..]);
            pass.load(index, kinds.targets(&pass.holders[index]));
        }
        pass.solve(self.level, |bodies| displaced.extend(bodies));
        if is_last && is_steady {
            pass.plan.unload(pass.holders);
        }
    }

    /// Solves the manifolds that `gather` lists, among the bodies that it lists.
    fn loose<'a>(&self, gather: impl FnOnce(&mut Vec<PlacesMut<'a>>, &mut Vec<Loose<'a>>)) {
        LOOSE.with_borrow_mut(|room| {
            let (mut members, mut holders) = (
                recycle(std::mem::take(&mut room.members)),
                recycle(std::mem::take(&mut room.holders)),
            );
            gather(&mut members, &mut holders);
            let (count, places, plan) = (holders.len(), CellPlaces::default(), &mut room.plan);
            let mut pass = Pass {
                members: &mut members,
                holders: &mut holders,
                places,
                plan,
                room: &mut room.pass,
                is_steady: false,
                margins: &self.margins,
            };
            (0..count).for_each(|index| pass.lift(index, [true; 2]));
            (0..count).for_each(|index| pass.load(index, [true; 2]));
            pass.solve(self.level, |_| {});
            room.plan.clear();
            (room.members, room.holders) = (recycle(members), recycle(holders));
        });
    }

    /// Those of other collision systems.
    pub fn added(&self, world: &mut World) {
        world.with_resource(|world, Contacts { added, .. }| {
            let is_due = |manifold: &Manifold| {
                let is_in = |bodies: &[Id]| {
                    manifold.bodies.iter().any(|id| bodies.binary_search(id).is_ok())
                };
                manifold.seen[0] == self.margins.now
                    && self.scope.map_or(manifold.is_pending, is_in)
            };
            let due = added.iter().filter(|manifold| is_due(manifold));
            // For each body: its place unless it is fixed, and whether it is delegated.
            let mut bodies = BTreeMap::from_iter(
                due.flat_map(|manifold| manifold.bodies).map(|id| (id, (None, false))),
            );
            self.loose(|members, holders| {
                let query = world
                    .ecs_mut()
                    .query_mut::<(&Id, PlacesMut, Satisfies<&Delegated>)>()
                    .with::<InPlay>();
                for (id, places, is_delegated) in query {
                    let Some(body) = bodies.get_mut(id) else { continue };
                    // A push on a point of a rigid body is taken up by its solver.
                    let is_rigid = matches!(&places, Or::Left(points) if points.is_rigid());
                    *body = (Some(members.len()), is_delegated && !is_rigid);
                    members.push(places);
                }
                for manifold in added.iter_mut().filter(|manifold| is_due(manifold)) {
                    manifold.is_pending = false;
                    if let [(Some(first), false), (second, false)] =
                        manifold.bodies.map(|id| bodies[&id])
                    {
                        holders.push(Loose(manifold, first, second));
                    }
                }
            });
        });
    }

    pub fn grounds(&self, world: &mut World) {
        world.with_resource(|world, Grounded(room)| {
            let mut bodies: Vec<(&mut Points, &mut GroundContacts)> = recycle(std::mem::take(room));
            let query = world
                .ecs_mut()
                .query_mut::<(&mut Points, &mut GroundContacts)>()
                .without::<Or<&Asleep, &Delegated>>();
            bodies.extend(
                query
                    .into_iter()
                    .filter(|(_, own)| own.0.iter().any(|manifold| manifold.is_pending)),
            );
            for_each_chunk([&mut bodies], BODIES_PER_CHUNK, self.step, |_, [bodies]| {
                for bodies in bodies.chunks_mut(BODIES_PER_CHUNK) {
                    self.loose(|members, holders| {
                        for (place, (points, GroundContacts(own))) in bodies.iter_mut().enumerate()
                        {
                            members.push(Or::Left(&mut **points));
                            for manifold in own {
                                if std::mem::take(&mut manifold.is_pending)
                                    && manifold.seen[0] == self.margins.now
                                {
                                    holders.push(Loose(manifold, place, None));
                                }
                            }
                        }
                    });
                }
            });
            *room = recycle(bodies);
        });
    }
}

impl Member for Option<Collider<'_>> {
    #[inline(always)]
    fn points(&mut self) -> Option<PointsMut<'_>> {
        Some(arrays(&mut self.as_mut()?.places))
    }
}

impl Member for PlacesMut<'_> {
    #[inline(always)]
    fn points(&mut self) -> Option<PointsMut<'_>> {
        Some(arrays(self))
    }
}

impl Holder for BodyPair {
    #[inline(always)]
    fn manifold(&mut self) -> &mut Manifold {
        &mut self.manifold
    }

    #[inline(always)]
    fn places(&self, among: CellPlaces<'_>) -> (usize, Option<usize>) {
        let [first, second] = among.of(self);
        (first, Some(second))
    }
}

impl Holder for Loose<'_> {
    #[inline(always)]
    fn manifold(&mut self) -> &mut Manifold {
        self.0
    }

    #[inline(always)]
    fn places(&self, _: CellPlaces<'_>) -> (usize, Option<usize>) {
        (self.1, self.2)
    }
}
