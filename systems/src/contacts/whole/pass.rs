//! One pass: makes rows of the contacts, solves them, and hands the outcome back to bodies and contacts.

use pbd2d_components::body::InPlay;
use pbd2d_components::contacts::{Contacts, GroundContacts, Manifold, Slot};
use pbd2d_core::{Id, World};

use super::meeting::Meeting;
use super::members::{Aim, Member, Parts};
use super::rows::{self, Node, Row, Solution, Touch};
use crate::contacts::Margins;
use crate::contacts::cells::Scope;
use crate::contacts::pending::Kinds;
use crate::maths::recycle;

/// Rows have settled once they move less than this share of the skin.
const SETTLED: f64 = 2.5e-4;
/// A body that strays further than this share of the skin may touch what it was not near.
const FAR: f64 = 0.5;

/// For so many frames after two bodies could first touch, their overlap may have been put there.
const NEW_FRAMES: u64 = 3;

#[derive(Clone, Copy)]
pub struct Pass<'a> {
    pub aim: Aim,
    /// The kinds of contact that have been found in this substep, and those of them that wait for the solver.
    pub found: Kinds,
    pub waiting: Kinds,
    pub margins: Margins,
    pub sweeps: u32,
    pub scope: Scope<'a>,
}

#[derive(Default)]
struct Room {
    members: Vec<Option<Member<'static>>>,
    meetings: Vec<Meeting<'static>>,
    /// The members of each manifold that was added.
    added: Vec<[Option<usize>; 2]>,
    problem: Problem,
}

#[derive(Default)]
struct Problem {
    nodes: Vec<Node>,
    rows: Vec<Row>,
    touches: Vec<Touch>,
    lagging: Vec<(usize, u32)>,
}

impl Pass<'_> {
    /// Adds the bodies that it moves far to `moved`.
    pub fn run(&self, world: &mut World, moved: &mut Vec<Id>) {
        world.with_resource(|world, room: &mut Room| {
            world.with_resource(|world, contacts: &mut Contacts| {
                let slot = |id| world.get::<Slot>(id).map(|slot| slot.0 as usize);
                room.added.clear();
                room.added.extend(contacts.added.iter().map(|manifold| manifold.bodies.map(slot)));
                let (mut members, mut meetings) = (
                    recycle(std::mem::take(&mut room.members)),
                    recycle(std::mem::take(&mut room.meetings)),
                );
                self.gather(world, contacts, &room.added, &mut members, &mut meetings);
                if meetings.iter().any(|meeting| meeting.is_deep(&members, self.aim, &self.margins))
                {
                    self.solve(&mut members, &mut meetings, &mut room.problem, moved);
                }
                (room.members, room.meetings) = (recycle(members), recycle(meetings));
            });
        });
    }

    fn gather<'a>(
        &self,
        world: &'a mut World,
        Contacts { pairs, added, places, .. }: &'a mut Contacts,
        added_members: &[[Option<usize>; 2]],
        members: &mut Vec<Option<Member<'a>>>,
        meetings: &mut Vec<Meeting<'a>>,
    ) {
        let is_due = |manifold: &Manifold| {
            manifold.seen[0] == self.margins.now
                && !manifold.contacts.is_empty()
                && (self.aim != Aim::Bounce || manifold.is_bouncing)
                && self.scope.is_none_or(|bodies| {
                    manifold.bodies.iter().any(|id| bodies.binary_search(id).is_ok())
                })
        };
        // Pushing back once more would make a load that has sunk in meet a sudden stiffness, and leap.
        let is_again = self.scope.is_some();
        let loose = |manifold: &'a mut Manifold, members| Meeting {
            is_solved: [!manifold.is_pending; 2],
            manifold,
            members,
            is_found: [true; 2],
            only_stops: is_again,
        };
        members.resize_with(places.len(), || None);
        let mut is_any_wanted = false;
        for (slot, parts, grounds) in world
            .ecs_mut()
            .query_mut::<(&Slot, Parts, Option<&mut GroundContacts>)>()
            .with::<InPlay>()
        {
            // Without a broad phase, no collider has a slot.
            let place =
                Some(slot.0 as usize).filter(|slot| *slot < places.len()).unwrap_or(members.len());
            members.resize_with(members.len().max(place + 1), || None);
            if members[place].insert(Member::new(parts, self.aim, &self.margins)).is_wanted() {
                is_any_wanted = true;
                let due = grounds
                    .into_iter()
                    .flat_map(|own| &mut own.0)
                    .filter(|manifold| is_due(manifold));
                meetings.extend(due.map(|manifold| loose(manifold, [Some(place), None])));
            }
        }
        if !is_any_wanted {
            return;
        }
        let grounded = meetings.len();
        for pair in pairs
            .iter_mut()
            .filter(|pair| is_due(&pair.manifold) && pair.may_push() && pair.overlap.is_none())
        {
            let (is_found, [solids, bare]) = (self.found.targets(pair), self.waiting.targets(pair));
            let only_stops = is_again || self.margins.frame.saturating_sub(pair.since) < NEW_FRAMES;
            let members = [Some(pair.cache.slots[0] as usize), Some(pair.cache.slots[1] as usize)];
            meetings.push(Meeting {
                manifold: &mut pair.manifold,
                members,
                is_found,
                is_solved: [!solids, !bare],
                only_stops,
            });
        }
        let added = added.iter_mut().zip(added_members).filter(|(manifold, _)| is_due(manifold));
        meetings.extend(added.map(|(manifold, members)| loose(manifold, *members)));
        // Grounds have the last word. Those of one body concern no other, so the order of the bodies does not matter.
        meetings.rotate_left(grounded);
        meetings.retain(|meeting| meeting.is_wanted(members));
    }

    fn solve(
        &self,
        members: &mut [Option<Member<'_>>],
        meetings: &mut [Meeting<'_>],
        Problem { nodes, rows, touches, lagging }: &mut Problem,
        moved: &mut Vec<Id>,
    ) {
        let Self { aim, margins, .. } = *self;
        // What cannot move has the first node.
        nodes.clear();
        nodes.push(Node::default());
        rows.clear();
        touches.clear();
        for (index, meeting) in (0..).zip(&*meetings) {
            for place in meeting.members.into_iter().flatten() {
                members[place].iter_mut().for_each(|member| member.enter(nodes));
            }
            meeting.add_rows(index, members, aim, &margins, (rows, touches));
        }
        rows::solve(rows, touches, nodes, lagging, margins.skin * SETTLED, self.sweeps);

        if aim == Aim::Bounce {
            return members
                .iter_mut()
                .flatten()
                .for_each(|member| member.speed_up(nodes, margins.dt));
        }
        for row in &*rows {
            let Solution { bearing, load, .. } = row.solution;
            for (touch, push) in bearing.into_iter().filter(|(_, push)| *push > 0.0) {
                let contact = touches[row.touches.start + touch].contact as usize;
                meetings[row.owner as usize].manifold.contacts[contact].impulse +=
                    load.truncate() * (push / (load.x * margins.dt));
            }
        }
        for member in members.iter_mut().flatten() {
            if member.follow(nodes, margins.skin * FAR) {
                member.surface.displaced = true;
                moved.push(member.id);
            }
        }
    }
}
