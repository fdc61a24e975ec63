//! Contact events. A contact begins in the frame in which two things first push each other, and ends
//! in the first in which they are out of each other's reach, so a body that trembles on the ground
//! makes one event and not a stream.
//!
//! Reads `Contacts` and `GroundContacts`, writes `Touching` and events, at the end of the frame.

use glam::DVec2;
use pbd2d_components::body::{Loose, Points};
use pbd2d_components::contacts::{ContactPoint, Manifold, Surface, Touching};
use pbd2d_core::{Asleep, Id, Role, Sketch, Stage, Step, System, World, params};

use super::reading::for_each_manifold;
use super::sides::Sides;
use super::sources::for_each_source;

params! {
    /// Reports contacts that begin and end, and what enters and leaves sensors.
    pub struct ContactEvents {}
}

/// The event of two things coming into contact, or of something entering a sensor.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactBegan {
    /// The bodies, obstacles or grounds, the lower id first.
    pub entities: [Id; 2],
    /// Where they touched, in metres: the mean over the frame's contacts, weighted by impulse.
    pub place: DVec2,
    /// The unit direction in which the first was pushed.
    pub normal: DVec2,
    /// The impulse along the normal in that frame, in N·s, before any restitution. 0 for a sensor.
    pub impulse: f64,
}

/// The event of two things parting, or of one of them being removed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ContactEnded {
    /// The same as in [`ContactBegan`].
    pub entities: [Id; 2],
}

#[derive(Default)]
struct Scratch {
    /// Whatever was near in this frame, with the lower id first, and whether another solver says that they touched.
    near: Vec<([Id; 2], bool)>,
    /// The events of those that have begun to touch, or their parts.
    began: Vec<ContactBegan>,
    before: Vec<[Id; 2]>,
}

impl System for ContactEvents {
    const ROLE: Role = Role::new().stages(&[Stage::FrameEnd]).serves(&["a sensor"]).keeps_finite();

    fn is_idle(&self, world: &World) -> bool {
        !world.has::<&Surface>()
            && world.resource::<Touching>().is_none_or(|touching| touching.0.is_empty())
    }

    fn run(&self, world: &mut World, _: &Step) {
        world.with_resource(|world, scratch: &mut Scratch| {
            world.with_resource(|world, touching: &mut Touching| {
                gather(world, &touching.0, scratch);
                std::mem::swap(&mut touching.0, &mut scratch.before);
                compare(world, scratch, touching);
            });
        });
    }

    fn reveal(&self, world: &World, _: Option<u32>, sketch: &mut Sketch) {
        super::overlays::contacts(world, sketch);
    }
}

fn gather(
    world: &World,
    touching: &[[Id; 2]],
    Scratch { near, began: events, before: fresh }: &mut Scratch,
) {
    for_each_manifold(world, |manifold, is_sensor| {
        let ([a, b], is_seen) = (manifold.bodies, manifold.seen[0].is_in(world.frame()));
        if is_seen
            && a != b
            && (manifold.is_near
                || !manifold.spent.is_empty()
                || manifold.loaded().next().is_some())
        {
            let entities = [a.min(b), a.max(b)];
            let is_new = touching.binary_search(&entities).is_err();
            near.push((entities, false));
            events.extend(is_new.then(|| began(world, manifold, is_sensor)).flatten());
        }
    });
    super::enclosure::for_each(world, |entities, place| {
        near.push((entities, false));
        let is_new = touching.binary_search(&entities).is_err();
        events.extend(is_new.then_some(ContactBegan {
            entities,
            place,
            normal: DVec2::Y,
            impulse: 0.0,
        }));
    });
    // A pair that parted and met again within the frame is there twice. The stronger touch counts.
    keep_strongest(events);

    for_each_source(world, |source| {
        source.neighbours(&mut |[a, b], own| near.push(([a.min(b), a.max(b)], own.has_touched)))
    });
    near.sort_unstable_by_key(|(pair, has_touched)| (*pair, !has_touched));
    near.dedup_by_key(|(pair, _)| *pair);
    let mut known = touching.iter().peekable();
    let is_new = |pair: &[Id; 2]| {
        while known.next_if(|known| *known < pair).is_some() {}
        known.peek() != Some(&pair)
    };
    fresh.clear();
    fresh.extend(
        near.iter().filter(|(_, has_touched)| *has_touched).map(|(pair, _)| *pair).filter(is_new),
    );
    if !fresh.is_empty() {
        began_elsewhere(world, fresh, events);
    }
}

fn keep_strongest(events: &mut Vec<ContactBegan>) {
    let place = |began: &ContactBegan| began.place.to_array().map(f64::to_bits);
    events.sort_unstable_by(|a, b| {
        a.entities
            .cmp(&b.entities)
            .then(b.impulse.total_cmp(&a.impulse))
            .then(place(a).cmp(&place(b)))
    });
    events.dedup_by_key(|began| began.entities);
}

/// Adds the events of some pairs whose contacts other solvers keep.
fn began_elsewhere(world: &World, pairs: &[[Id; 2]], events: &mut Vec<ContactBegan>) {
    let index_of = |[a, b]: [Id; 2]| pairs.binary_search(&[a.min(b), a.max(b)]);
    let first = events.len();
    events.extend(pairs.iter().map(|&entities| ContactBegan {
        entities,
        place: DVec2::ZERO,
        normal: DVec2::ZERO,
        impulse: 0.0,
    }));
    for_each_source(world, |source| {
        source.contacts(world, &|entities| index_of(entities).is_ok(), &mut |contact| {
            let Ok(event) = index_of(contact.entities()).map(|index| &mut events[first + index])
            else {
                return;
            };
            let sign = if contact.entities() == event.entities { 1.0 } else { -1.0 };
            event.impulse += contact.normal_impulse.max(0.0);
            // A sensor gives no impulse, and its last contact stands for all.
            let share = if event.impulse > 0.0 {
                contact.normal_impulse.max(0.0) / event.impulse
            } else {
                1.0
            };
            (event.place, event.normal) = (
                event.place.lerp(contact.place, share),
                event.normal.lerp(contact.normal * sign, share),
            );
        });
    });
    events[first..].iter_mut().for_each(|event| event.normal = event.normal.normalize_or_zero());
    keep_strongest(events);
}

/// `None` if the two have not pushed each other, nor has one entered the other as a sensor.
fn began(world: &World, manifold: &Manifold, is_sensor: bool) -> Option<ContactBegan> {
    let weight = |kept: &ContactPoint| if is_sensor { 1.0 } else { kept.impulse.x };
    let mut pushes = manifold
        .contacts
        .iter()
        .chain(&manifold.spent)
        .filter(|kept| weight(kept) > 0.0)
        .peekable();
    pushes.peek()?;
    let ([a, b], sides) = (manifold.bodies, Sides::of(world, manifold.bodies)?);
    let (mut total, mut moment, mut push) = (0.0, DVec2::ZERO, DVec2::ZERO);
    for kept in pushes {
        total += weight(kept);
        moment += sides.describe(kept).place * weight(kept);
        push += kept.normal * if kept.is_flipped == (a > b) { weight(kept) } else { -weight(kept) };
    }
    let impulse = if is_sensor { 0.0 } else { total };
    Some(ContactBegan {
        entities: [a.min(b), a.max(b)],
        place: moment / total,
        normal: push.normalize_or_zero(),
        impulse,
    })
}

fn compare(world: &mut World, scratch: &mut Scratch, Touching(touching): &mut Touching) {
    touching.clear();
    let mut before = scratch.before.iter().copied().peekable();
    let lapse = |world: &mut World, touching: &mut Vec<[Id; 2]>, entities: [Id; 2]| {
        if entities.iter().all(|id| is_resting(world, *id)) {
            touching.push(entities);
        } else {
            world.emit(ContactEnded { entities });
        }
    };
    let mut events = scratch.began.drain(..).peekable();
    for (pair, _) in scratch.near.drain(..) {
        while let Some(entities) = before.next_if(|known| *known < pair) {
            lapse(world, touching, entities);
        }
        if before.next_if_eq(&pair).is_some() {
            touching.push(pair);
        } else if let Some(began) = events.next_if(|began| began.entities == pair) {
            touching.push(pair);
            world.emit(began);
        }
    }
    before.for_each(|entities| lapse(world, touching, entities));
}

/// Whether an entity is still there, and was not looked at because it sleeps or is not a body.
fn is_resting(world: &World, id: Id) -> bool {
    let entity = world.entity(id).and_then(|entity| world.ecs().entity(entity).ok());
    entity.is_some_and(|entity| {
        entity.has::<Asleep>() || !(entity.has::<Points>() || entity.has::<Loose>())
    })
}
