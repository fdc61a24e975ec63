//! The contacts of rigid bodies as events, sleep, rules and games see them.

use pbd2d_components::body::{Points, RestMesh, RigidBody};
use pbd2d_components::geometry::{nearest_on_segment, pick};
use pbd2d_components::rigid::{Grip, RigidContacts, RigidPair};
use pbd2d_core::{Id, World};

use crate::contacts::{Contact, ContactSource, End, Nearness};

/// The contact at one point of a pair. Friction is shared as the push is.
pub fn describe(world: &World, pair: &RigidPair, index: usize) -> Contact {
    let ([own, other], point) = (pair.bodies, pair.points[index]);
    let place = pair.place_of(&point);
    let on_edge = || {
        let ends =
            world.get::<RestMesh>(other)?.boundary().segments.get(pair.parts[1] as usize)?.ends;
        let along = nearest_on_segment(pick(world.get::<Points>(other)?.positions(), ends), place);
        Some(if ends[0] == ends[1] {
            End::Point(other, ends[0])
        } else {
            End::Edge(other, ends, along)
        })
    };
    let second = if world.get::<RigidBody>(other).is_some() {
        End::Whole(other)
    } else {
        on_edge().unwrap_or(End::Fixed(other))
    };
    let (Grip { friction, restitution, surface_velocity, .. }, push) =
        (pair.grip, pair.points[0].impulse + pair.points[1].impulse);
    Contact {
        feature: pair.parts[1] << 16 ^ (pair.parts[0] << 1 | index as u32),
        place,
        friction,
        restitution,
        surface_velocity,
        is_inherited: pair.lifting > 0.0,
        normal_impulse: point.impulse,
        friction_impulse: if push == 0.0 {
            0.0
        } else {
            pair.friction_impulse * point.impulse / push
        },
        ..Contact::new([End::Whole(own), second], pair.normal, point.separation)
    }
}

impl ContactSource for RigidContacts {
    fn neighbours(&self, visit: &mut dyn FnMut([Id; 2], Nearness)) {
        for pair in self.pairs.iter().chain(&self.soft) {
            match (pair.is_sensor, pair.has_sensed || pair.has_pushed()) {
                (_, false) if pair.count == 0 => {}
                (is_sensor, has_touched) => visit(pair.bodies, Nearness { is_sensor, has_touched }),
            }
        }
    }

    fn contacts(
        &self,
        world: &World,
        is_wanted: &dyn Fn([Id; 2]) -> bool,
        visit: &mut dyn FnMut(Contact),
    ) {
        for pair in self.pairs.iter().chain(&self.soft) {
            if (pair.has_sensed || pair.has_pushed())
                && is_wanted(pair.bodies)
                && pair.bodies.iter().all(|id| world.entity(*id).is_some())
            {
                let counts = |index: &usize| {
                    pair.points[*index].impulse != 0.0
                        || pair.has_sensed && *index < pair.count.max(1).into()
                };
                (0..2).filter(counts).for_each(|index| visit(describe(world, pair, index)));
            }
        }
    }
}
