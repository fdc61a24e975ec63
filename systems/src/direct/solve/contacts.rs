//! The contacts of the members in one substep.

use std::sync::{Mutex, PoisonError};

use pbd2d_components::{
    Dynamics, Points,
    collision::{BodyPair, Contacts, Grounding, HalfPlane, NONE, Surface, Touch},
    direct::{Grip, Grips},
    geometry::Pose,
};
use pbd2d_core::{Id, Step, World};

use super::Member;
use crate::shared::{
    contact::{self, Blend, Margins},
    direct::{Approach, Coupling, Encounter, Law},
};

#[derive(Default)]
pub(super) struct Encounters {
    /// Sorted by key. None is dropped within a substep, or a solve might go back into what the last avoided.
    known: Vec<Encounter>,
    found: Mutex<Vec<Encounter>>,
    /// The points of ordinary bodies that members touch, each with such a member.
    guests: Vec<(Id, u32, Id)>,
}

impl Encounters {
    pub fn clear(&mut self) {
        self.known.clear();
    }

    pub fn couplings(&self) -> impl Iterator<Item = &Coupling> {
        self.known.iter().map(|encounter| &encounter.coupling)
    }

    pub fn coupling(&self, index: usize) -> &Coupling {
        &self.known[index].coupling
    }

    /// Takes note of how a solve has loaded a contact.
    pub fn note(&mut self, index: usize, grip: Grip) {
        let coupling = &mut self.known[index].coupling;
        coupling.grip = grip;
        spend_recovery(coupling);
    }

    /// Adds the contacts that the points have now, and makes the members due whose contacts are violated.
    pub fn search(
        &mut self,
        world: &mut World,
        step: &Step,
        margins: &Margins,
        members: &mut [Member],
    ) {
        let place =
            |members: &[Member], id: Id| members.binary_search_by_key(&id, |member| member.id).ok();
        let is_member = |id: &Id| place(members, *id).is_some();
        let wanted = |pair: &BodyPair| pair.may_push() && pair.bodies.iter().any(is_member);
        contact::for_each_pair(world, step, 1, wanted, |meeting| {
            meeting.survey(&mut self.found.lock().unwrap_or_else(PoisonError::into_inner));
        });
        let Self { known, found, guests, .. } = self;
        let found = found.get_mut().unwrap_or_else(PoisonError::into_inner);

        // A guest that knew nothing of the ground would be pressed through it.
        guests.clear();
        for encounter in &*found {
            let Some(member) = encounter.coupling.bodies().find(is_member) else { continue };
            let terms = encounter.coupling.terms.into_iter().flatten();
            guests.extend(
                terms.filter(|term| !is_member(&term.0)).map(|(id, point, _)| (id, point, member)),
            );
        }
        guests.sort_unstable();
        guests.dedup_by_key(|(id, point, _)| (*id, *point));
        for (&id, solid) in &mut world.ecs().query::<(&Id, &HalfPlane)>() {
            let poses =
                [step.start_time(), step.end_time()].map(|time| solid.pose(world, id, time));
            let ground = Ground { id, solid, poses, margins };
            members.iter().for_each(|member| ground.meet(world, member.id, None, found));
            guests.iter().for_each(|(id, point, _)| ground.meet(world, *id, Some(*point), found));
        }

        let (grips, solved) = (world.resource::<Grips>(), known.len());
        let grips = grips.as_ref().map_or(&[][..], |grips| &grips.0);
        for mut encounter in found.drain(..) {
            let key = encounter.key;
            let earlier = known[..solved].binary_search_by_key(&key, |known| known.key).ok();
            let is_violated = encounter.is_violated(earlier.is_some(), margins);
            let host =
                guests.binary_search_by_key(&(key.0, key.2), |guest| (guest.0, guest.1)).ok();
            for id in encounter.coupling.bodies().chain(host.map(|guest| guests[guest].2)) {
                place(members, id).inspect(|member| members[*member].is_due |= is_violated);
            }
            if let Some(earlier) = earlier.filter(|_| is_violated) {
                encounter.coupling.grip = known[earlier].coupling.grip;
                spend_recovery(&mut encounter.coupling);
                known[earlier] = encounter;
            } else if earlier.is_none() {
                let last = grips.binary_search_by_key(&key, |(key, _)| *key).ok();
                encounter.coupling.grip =
                    last.filter(|_| solved == 0).map_or_else(Grip::default, |last| grips[last].1);
                known.push(encounter);
            }
        }
        known.sort_unstable_by_key(|encounter| encounter.key);
    }

    /// Leaves the pushes for events and sleep, and the grips for the next substep.
    pub fn report(&self, world: &mut World, margins: &Margins) {
        let Grips(grips) = world.resource_or_default::<Grips>();
        grips.clear();
        let loaded = self.known.iter().filter(|encounter| encounter.coupling.grip.push > 0.0);
        grips.extend(loaded.map(|encounter| (encounter.key, encounter.coupling.grip)));

        let (frame, sides) =
            (margins.now.0, |encounter: &Encounter| (encounter.key.0, encounter.key.1));
        let at_grounds =
            self.known.chunk_by(|a, b| sides(a) == sides(b)).filter(|same| same[0].key.3 == NONE);
        for same in at_grounds {
            let (body, ground) = sides(&same[0]);
            if let Some(Ok(mut grounding)) =
                world.entity(body).map(|body| world.ecs().get::<&mut Grounding>(body))
            {
                grounding.touch_with(ground).absorb(&sum(same, margins), 1.0, frame);
            }
        }
        let Some(mut contacts) =
            world.resource_mut::<Contacts>().filter(|_| !self.known.is_empty())
        else {
            return;
        };
        for pair in &mut contacts.pairs {
            let [first, second] = pair.bodies;
            let ways = [((first, second), 1.0), ((second, first), -1.0)];
            for (way, sign) in &ways[..1 + usize::from(first != second)] {
                let later = &self.known[self.known.partition_point(|known| sides(known) < *way)..];
                let same = &later[..later.partition_point(|known| sides(known) == *way)];
                if !same.is_empty() {
                    pair.touch.absorb(&sum(same, margins), *sign, frame);
                }
            }
        }
    }
}

/// Old overlap is taken out once a substep, however often that is solved.
fn spend_recovery(coupling: &mut Coupling) {
    if let Law::Contact { recovery, .. } = &mut coupling.law {
        *recovery = 0.0;
    }
}

fn sum(encounters: &[Encounter], margins: &Margins) -> Touch {
    let mut touch = Touch::default();
    for Encounter { coupling, place, .. } in encounters {
        if let Law::Contact { normal, .. } = coupling.law {
            touch.add(*place, normal, coupling.grip.push * margins.dt * margins.dt);
        }
    }
    touch
}

/// A ground in one substep. The x axis of its poses is its normal.
struct Ground<'a> {
    id: Id,
    solid: &'a HalfPlane,
    poses: [Pose; 2],
    margins: &'a Margins,
}

impl Ground<'_> {
    /// Adds the contacts of one point of a guest, or else of all the points of a member.
    fn meet(&self, world: &World, body: Id, only: Option<u32>, found: &mut Vec<Encounter>) {
        let Some(entity) = world.entity(body) else { return };
        let mut query = world.ecs().query_one::<(&Points, &Surface, &Dynamics)>(entity);
        let Ok((points, surface, dynamics)) = query.get() else { return };
        if !self.solid.filter.meets(surface.filter) {
            return;
        }
        let ([before, now], margins, radius) = (self.poses, self.margins, surface.radius());
        let (normal, blend) = (now.heading, Blend::of(self.solid.material(), &dynamics.material));
        for point in only.map_or(0..points.positions().len() as u32, |point| point..point + 1) {
            let index = point as usize;
            let (start, position) = (points.previous()[index], points.positions()[index]);
            let gap = normal.dot(position - now.at) - radius;
            if gap >= margins.skin || points.inverse_masses()[index] == 0.0 {
                continue;
            }
            // The piece of surface now under the point, and where that was.
            let under = position - normal * gap;
            let was = if before == now { under } else { before.apply(now.undo(under)) };
            let speed = normal.dot((under - was) / margins.dt - points.velocities()[index]);
            let gaps = [before.heading.dot(start - before.at) - radius, gap];
            let was = was + normal * (normal.dot(start - was) - gaps[0]);
            let approach = Approach { normal, gaps, speed, blend, relief: None };
            let (key, terms) =
                ((body, self.id, point, NONE), [Some((body, point, 1.0)), None, None]);
            found.push(Encounter::new(
                key,
                terms,
                [was, under],
                under - normal * radius,
                &approach,
                margins,
            ));
        }
    }
}
