//! Tells events, sleep and users what particles have touched: one contact for each body of them and each other thing.

use glam::DVec2;
use pbd2d_components::particles::{Meeting, Meetings};
use pbd2d_core::{Id, World};

use super::pool::Pool;
use super::touches::Touches;
use super::walls::Walls;
use crate::contacts::{Contact, ContactSource, End, Nearness};

pub fn entry(Meetings(list): &mut Meetings, entities: [Id; 2], is_sensor: bool) -> &mut Meeting {
    let index = list.binary_search_by_key(&entities, |own| own.entities).unwrap_or_else(|index| {
        list.insert(
            index,
            Meeting { entities, impulse: DVec2::ZERO, pressed: 0.0, place: DVec2::ZERO, is_sensor },
        );
        index
    });
    &mut list[index]
}

/// Keeps of the meetings of a body that has just woken the `share` of the frame that it has slept through.
pub fn resume(Meetings(list): &mut Meetings, body: Id, share: f64) {
    for own in list.iter_mut().filter(|own| own.entities[0] == body) {
        (own.impulse, own.pressed) = (own.impulse * share, own.pressed * share);
    }
}

/// Adds what has passed in a round.
pub fn record(meetings: &mut Meetings, touches: &Touches, pool: &Pool, walls: &Walls) {
    let ids =
        |cloud: u32, wall: u32| [pool.clouds[cloud as usize].id, walls.list[wall as usize].id];
    for touch in &touches.list {
        let (own, size) =
            (entry(meetings, ids(touch.cloud, touch.wall), false), touch.impulse().length());
        if size > 0.0 {
            (own.impulse, own.pressed) = (own.impulse + touch.impulse(), own.pressed + size);
            own.place = own.place.lerp(touch.place, size / own.pressed);
        }
    }
    for &(cloud, wall, place) in &touches.sensed {
        entry(meetings, ids(cloud, wall), true).place = place;
    }
}

impl ContactSource for Meetings {
    fn neighbours(&self, visit: &mut dyn FnMut([Id; 2], Nearness)) {
        for &Meeting { entities, is_sensor, pressed, .. } in &self.0 {
            visit(entities, Nearness { is_sensor, has_touched: is_sensor || pressed > 0.0 });
        }
    }

    fn contacts(
        &self,
        world: &World,
        is_wanted: &dyn Fn([Id; 2]) -> bool,
        visit: &mut dyn FnMut(Contact),
    ) {
        let touched = self.0.iter().filter(|own| own.is_sensor || own.pressed > 0.0);
        for own in touched.filter(|own| {
            is_wanted(own.entities) && own.entities.iter().all(|id| world.name(*id).is_some())
        }) {
            let mut contact =
                Contact::new(own.entities.map(End::Whole), own.impulse.normalize_or(DVec2::Y), 0.0);
            (contact.place, contact.normal_impulse, contact.friction) =
                (own.place, own.impulse.length(), 0.0);
            visit(contact);
        }
    }
}
