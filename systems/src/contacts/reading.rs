//! What contacts there are, and what they have done.

use pbd2d_components::body::{InPlay, Kinematic};
use pbd2d_components::contacts::{Contacts, GroundContacts, Manifold, Slot, Surface};
use pbd2d_core::{Asleep, Id, World};

use super::Contact;
use super::sides::Sides;
use super::sources::for_each_source;

/// Calls `visit` with each manifold, and whether it has a sensor. Those with grounds come in no fixed order.
pub(super) fn for_each_manifold(world: &World, mut visit: impl FnMut(&Manifold, bool)) {
    if let Some(contacts) = world.resource::<Contacts>() {
        contacts.pairs.iter().for_each(|pair| visit(&pair.manifold, pair.cache.is_sensor));
        contacts.parted.iter().for_each(|(manifold, is_sensor)| visit(manifold, *is_sensor));
        contacts.added.iter().for_each(|manifold| visit(manifold, false));
    }
    for own in &mut world.ecs().query::<&GroundContacts>().with::<InPlay>() {
        own.0.iter().for_each(|manifold| visit(manifold, false));
    }
}

/// Every contact that has pushed or pulled in the last frame, with its impulses in that frame, sorted by
/// [`Contact::id`]. A sleeping body has those of the frame in which it fell asleep.
pub fn all(world: &World) -> Vec<Contact> {
    collect(world, |_| true)
}

/// Those of [`all`] that `entity` has a part in.
pub fn of(world: &World, entity: Id) -> Vec<Contact> {
    collect(world, |entities| entities.contains(&entity))
}

/// Visits those of [`all`] whose two entities are wanted, without allocating. They come in no useful order, and one that has
/// ended and begun again within the frame comes twice.
pub fn for_each(
    world: &World,
    is_wanted: impl Fn([Id; 2]) -> bool,
    mut visit: impl FnMut(Contact),
) {
    for_each_manifold(world, |manifold, _| {
        if is_wanted(manifold.bodies)
            && let Some(sides) = Sides::of(world, manifold.bodies)
        {
            manifold.loaded().for_each(|kept| visit(sides.describe(kept)));
        }
    });
    let mut add = |own: Contact| {
        if own.normal_impulse != 0.0 {
            visit(own)
        }
    };
    for_each_source(world, |source| source.contacts(world, &is_wanted, &mut add));
}

fn collect(world: &World, is_wanted: impl Fn([Id; 2]) -> bool) -> Vec<Contact> {
    let mut found = Vec::new();
    for_each(world, is_wanted, |contact| found.push(contact));
    // A contact that ended and began again is there twice, the later first.
    found.sort_by_key(Contact::id);
    found.dedup_by(|earlier, later| {
        let is_same = earlier.id() == later.id();
        if is_same {
            later.normal_impulse += earlier.normal_impulse;
            later.friction_impulse += earlier.friction_impulse;
        }
        is_same
    });
    found
}

/// Calls `visit` with each two entities of which one may be holding the other up, and whether they have
/// pushed each other in the last frame. They come in no fixed order, and some twice.
pub fn for_each_neighbour(world: &World, mut visit: impl FnMut([Id; 2], bool)) {
    for pair in world.resource::<Contacts>().iter().flat_map(|contacts| &contacts.pairs) {
        pair.may_push().then(|| visit(pair.manifold.bodies, false));
    }
    for_each_manifold(world, |manifold, _| {
        manifold.loaded().next().inspect(|_| visit(manifold.bodies, true));
    });
    for_each_source(world, |source| {
        source.neighbours(&mut |bodies, nearness| {
            if !nearness.is_sensor {
                visit(bodies, nearness.has_touched);
            }
        });
    });
}

/// For each slot, whether its collider is awake or its obstacle moves.
#[derive(Default)]
struct Restless(Vec<bool>);

/// Adds to `approached` each collider that sleeps or stands still, and that something which moves is about
/// to touch.
pub fn find_approached(world: &mut World, approached: &mut Vec<Id>) {
    world.with_resource(|world, Restless(restless)| {
        let Some(contacts) = world.resource::<Contacts>() else { return };
        let mut colliders =
            world.ecs().query::<(&Slot, &Surface, Option<&Kinematic>)>().without::<&Asleep>();
        restless.clear();
        for (slot, surface, kinematic) in &mut colliders {
            if kinematic.is_none_or(Kinematic::is_moving) || surface.belt() != 0.0 {
                restless.resize(contacts.places.len(), false);
                restless.get_mut(slot.0 as usize).into_iter().for_each(|flag| *flag = true);
            }
        }
        for pair in contacts.pairs.iter().take_while(|_| !restless.is_empty()) {
            let [first, second] = pair.cache.slots.map(|slot| restless[slot as usize]);
            if first != second && pair.may_push() {
                approached.push(pair.manifold.bodies[usize::from(first)]);
            }
        }
    });
}
