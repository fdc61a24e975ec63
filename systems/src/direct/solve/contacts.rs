//! The contacts of the members in one substep.

use crate::contacts::End;
use glam::DVec2;
use pbd2d_components::direct::{ContactLoad, ContactLoads};
use pbd2d_core::{Id, Step, World};

use super::span::Member;
use crate::contacts::{Contact, Margins, record, survey};
use crate::direct::implicit::{ContactRow, Coupling, Law};

#[derive(Default)]
pub(super) struct ContactRows {
    /// Sorted by key. None is dropped within a substep, or a solve might go back into what the last avoided.
    known: Vec<ContactRow>,
    found: Vec<Contact>,
    bodies: Vec<Id>,
    /// The points of ordinary bodies that members touch, each with such a member.
    guests: Vec<(Id, u32, Id)>,
}

impl ContactRows {
    pub fn clear(&mut self) {
        self.known.clear();
    }

    pub fn couplings(&self) -> impl Iterator<Item = &Coupling> {
        self.known.iter().map(|contact| &contact.coupling)
    }

    pub fn coupling(&self, index: usize) -> &Coupling {
        &self.known[index].coupling
    }

    /// Takes note of how a solve has loaded a contact.
    pub fn note(&mut self, index: usize, load: ContactLoad) {
        let ContactRow { coupling, is_solved, .. } = &mut self.known[index];
        (coupling.load, *is_solved) = (load, true);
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
        let is_member =
            |id: &Id| place(members, *id).is_some_and(|member| members[member].entity.is_some());
        let Self { known, found, bodies, guests } = self;
        bodies.clear();
        bodies.extend(
            members.iter().filter(|member| member.entity.is_some()).map(|member| member.id),
        );
        survey(world, step, bodies, found);

        guests.clear();
        for ends in found.iter().map(|contact| contact.ends) {
            let Some(member) = ends.map(End::entity).into_iter().find(is_member) else { continue };
            for end in ends.into_iter().filter(|end| !is_member(&end.entity())) {
                guests.extend(end.weights().map(|(point, _)| (end.entity(), point, member)));
            }
        }
        guests.sort_unstable();
        guests.dedup_by_key(|(id, point, _)| (*id, *point));

        let (loads, solved) = (world.resource::<ContactLoads>(), known.len());
        let loads = loads.as_ref().map_or(&[][..], |loads| &loads.0);
        for mut contact in
            found.iter().filter_map(|contact| ContactRow::new(world, contact, margins))
        {
            let key = contact.key;
            let earlier = known[..solved].binary_search_by_key(&key, |known| known.key).ok();
            let is_violated = contact.is_violated(earlier.is_some(), margins);
            let host =
                guests.binary_search_by_key(&(key.0, key.2), |guest| (guest.0, guest.1)).ok();
            for id in contact.coupling.bodies().chain(host.map(|guest| guests[guest].2)) {
                place(members, id).inspect(|member| members[*member].is_due |= is_violated);
            }
            if let Some(earlier) = earlier.filter(|_| is_violated) {
                (contact.coupling.load, contact.recorded) =
                    (known[earlier].coupling.load, known[earlier].recorded);
                spend_recovery(&mut contact.coupling);
                known[earlier] = contact;
            } else if earlier.is_none() {
                let last = loads.binary_search_by_key(&key, |(key, _)| *key).ok();
                contact.coupling.load = last
                    .filter(|_| solved == 0)
                    .map_or_else(ContactLoad::default, |last| loads[last].1);
                known.push(contact);
            }
        }
        known.sort_unstable_by_key(|contact| contact.key);
    }

    /// Adds what the last solve has changed to the impulses of the frame.
    pub fn record(&mut self, world: &mut World, margins: &Margins) {
        self.found.clear();
        for row in self.known.iter_mut().filter(|row| row.is_solved) {
            let impulse = DVec2::new(row.coupling.load.push, row.coupling.load.drag) * margins.dt;
            let (mut contact, change) =
                (row.contact, impulse - std::mem::replace(&mut row.recorded, impulse));
            (contact.normal_impulse, contact.friction_impulse) = change.into();
            self.found.extend((change != DVec2::ZERO).then_some(contact));
        }
        record(world, &self.found);
    }

    /// Leaves the loads for the next substep.
    pub fn leave_loads(&self, world: &mut World) {
        let ContactLoads(loads) = world.resource_or_default::<ContactLoads>();
        loads.clear();
        let loaded = self.known.iter().filter(|contact| contact.coupling.load.push > 0.0);
        loads.extend(loaded.map(|contact| (contact.key, contact.coupling.load)));
    }
}

/// Old overlap is taken out once a substep, however often that is solved.
pub(super) fn spend_recovery(coupling: &mut Coupling) {
    if let Law::Contact { recovery, .. } = &mut coupling.law {
        *recovery = 0.0;
    }
}
