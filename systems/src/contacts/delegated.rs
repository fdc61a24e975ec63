//! Contacts for a solver that answers for its own bodies.

use glam::DVec2;
use pbd2d_components::body::InPlay;
use pbd2d_components::contacts::{
    ContactPoint, Contacts, GroundContacts, Manifold, Progress, Surface,
};
use pbd2d_components::settings::Physics;
use pbd2d_core::{Id, Step, World};

use super::narrow_phase::{Planes, Search, find_pairs, range_of};
use super::pending::Kinds;
use super::sides::Sides;
use super::{Contact, Margins, added, rules};

/// Room for a survey.
#[derive(Default)]
struct Scratch {
    /// The points of other bodies that those of the survey touch, sorted.
    guests: Vec<(Id, u32)>,
    bodies: Vec<Id>,
}

/// Finds the contacts that some `Delegated` bodies have now, for the solver that moves them, and puts
/// them in `found`, sorted by [`Contact::id`]. Rules have seen them. `bodies` must be sorted.
///
/// Where they touch a point of another body, that point's contacts with fixed surfaces are there too, or
/// it would be pressed through the ground. Contacts with grounds are found without `PointLineCollision`,
/// and the others once `TreeIntersections` has run.
pub fn survey(world: &mut World, step: &Step, bodies: &[Id], found: &mut Vec<Contact>) {
    let margins = Margins::new(&Physics::of(world), step);
    let is_member = |id: &Id| bodies.binary_search(id).is_ok();
    let is_fresh = |manifold: &Manifold| manifold.seen[0] == margins.now;
    found.clear();
    added::admit(world, step);
    find_pairs(world, step, Kinds::PAIRS, Search::Delegated(bodies));
    rules::apply(world, &margins);
    world.with_resource(|world, Contacts { pairs, added, .. }| {
        let pairs = pairs.iter_mut().filter(|pair| pair.may_push());
        for manifold in pairs.map(|pair| &mut pair.manifold).chain(added) {
            if is_fresh(manifold) && manifold.bodies.iter().any(is_member) {
                describe(world, manifold, found, |manifold, kept| !is_covered(manifold, kept));
                end_inheritance(world, manifold, &margins);
            }
        }
    });

    world.with_resource(|world, Scratch { guests, bodies: grounded }| {
        guests.clear();
        for end in
            found.iter().flat_map(|contact| contact.ends).filter(|end| !is_member(&end.entity()))
        {
            guests.extend(
                end.weights()
                    .filter(|(_, weight)| *weight != 0.0)
                    .map(|(point, _)| (end.entity(), point)),
            );
        }
        guests.sort_unstable();
        bodies.clone_into(grounded);
        grounded.extend(guests.chunk_by(|a, b| a.0 == b.0).map(|same| same[0].0));
        Planes::place(world, step);
        Planes::find_for(world, grounded, &margins);
        rules::apply(world, &margins);

        let is_wanted = |manifold: &Manifold, kept: &ContactPoint| {
            is_member(&manifold.bodies[0])
                || guests.binary_search(&(manifold.bodies[0], kept.point)).is_ok()
        };
        let first = found.len();
        for own in grounded.iter().filter_map(|id| world.get::<GroundContacts>(*id)) {
            own.0
                .iter()
                .filter(|manifold| is_fresh(manifold))
                .for_each(|manifold| describe(world, manifold, found, is_wanted));
        }
        found.extract_if(first.., |contact| contact.separation >= margins.skin).for_each(drop);
        for manifold in world.resource::<Contacts>().iter().flat_map(|contacts| &contacts.added) {
            if is_fresh(manifold)
                && !manifold.bodies.iter().any(is_member)
                && world.get::<Surface>(manifold.bodies[1]).is_none()
            {
                describe(world, manifold, found, is_wanted);
            }
        }
    });
    found.sort_unstable_by_key(Contact::id);
}

fn describe(
    world: &World,
    manifold: &Manifold,
    found: &mut Vec<Contact>,
    is_wanted: impl Fn(&Manifold, &ContactPoint) -> bool,
) {
    let Some(sides) = Sides::of(world, manifold.bodies) else { return };
    let wanted = manifold
        .contacts
        .iter()
        .filter(|kept| kept.progress != Progress::Dropped && is_wanted(manifold, kept));
    found.extend(wanted.map(|kept| sides.describe(kept)));
}

/// Whether a contact is with a round end, and one of its two points lies beside an edge of the other. A
/// point that its load has sunk into a deck would otherwise trip over every joint.
fn is_covered(manifold: &Manifold, cap: &ContactPoint) -> bool {
    let lies_beside = |is_flipped: bool, point: u32, tip: u32| {
        let own = [false, true].map(|is_bare| {
            &manifold.contacts[range_of(&manifold.contacts, is_bare, is_flipped, Some(point))]
        });
        own.into_iter().flatten().any(|other| {
            other.side != 0 && other.progress != Progress::Dropped && other.ends.contains(&tip)
        })
    };
    let tip = cap.ends[usize::from(cap.along > 0.5)];
    cap.side == 0
        && (lies_beside(cap.is_flipped, cap.point, tip)
            || lies_beside(!cap.is_flipped, tip, cap.point))
}

/// An overlap that this substep removes is inherited no further.
fn end_inheritance(world: &World, manifold: &mut Manifold, margins: &Margins) {
    for kept in manifold.contacts.iter_mut().filter(|kept| kept.is_inherited) {
        kept.is_inherited = Sides::of(world, manifold.bodies)
            .is_some_and(|sides| sides.old_depth(kept) > margins.recovery);
    }
}

/// Adds the impulses that a solver has given to contacts of a [`survey`] to those of the frame, for
/// events, sleep and whoever reads contacts. They must be sorted by [`Contact::id`].
pub fn record(world: &mut World, contacts: &[Contact]) {
    let note = |manifold: &mut Manifold| {
        let [first, second] = manifold.bodies;
        for (is_flipped, way) in [(false, [first, second]), (true, [second, first])]
            .into_iter()
            .take(1 + usize::from(first != second))
        {
            let later = &contacts[contacts.partition_point(|contact| contact.entities() < way)..];
            for contact in later.iter().take_while(|contact| contact.entities() == way) {
                let ((.., point, feature), impulse) =
                    (contact.id(), DVec2::new(contact.normal_impulse, contact.friction_impulse));
                let is_it = |kept: &&mut ContactPoint| {
                    (kept.is_flipped, kept.point, kept.feature) == (is_flipped, point, feature)
                };
                if let Some(kept) =
                    manifold.contacts.iter_mut().chain(&mut manifold.spent).find(is_it)
                {
                    kept.impulse += impulse;
                }
            }
        }
    };
    if !contacts.is_empty() {
        let Contacts { pairs, added, .. } = world.resource_or_default();
        pairs.iter_mut().map(|pair| &mut pair.manifold).chain(added).for_each(note);
        world
            .ecs_mut()
            .query_mut::<&mut GroundContacts>()
            .with::<InPlay>()
            .into_iter()
            .flat_map(|own| &mut own.0)
            .for_each(note);
    }
}
