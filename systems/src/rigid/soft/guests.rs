//! The points of soft bodies that rows work on.
//!
//! A stiff body answers as a whole, as it does in `StiffContacts`. Otherwise the few points that touch would have to bear
//! all of a load.

use glam::{DMat2, DVec2};
use hecs::Satisfies;
use pbd2d_components::body::{Firmness, Points, RestMesh, Yielding};
use pbd2d_components::contacts::Surface;
use pbd2d_components::geometry::Pose;
use pbd2d_components::joints::Delegated;
use pbd2d_core::{Id, World};

use crate::contacts::Margins;
use crate::rigid::nodes::{Node, Twist};

/// A body and one of its points.
pub type Key = (Id, u32);

#[derive(Clone, Copy)]
struct Guest {
    key: Key,
    /// Its place among the wholes and its arm there, if its body is stiff.
    whole: Option<(usize, DVec2)>,
    weight: f64,
    /// That which takes it to where its own constraints have left it.
    velocity: DVec2,
    gained: DVec2,
    /// How far other systems moved it after the last solve, over the substep.
    slipped: DVec2,
}

#[derive(Default)]
pub struct Guests {
    /// By key.
    list: Vec<Guest>,
    /// The stiff bodies, each with what it has gained.
    wholes: Vec<(Node, Twist)>,
}

/// A place between two guests.
#[derive(Clone, Copy, Default)]
pub struct Between {
    pub guests: [usize; 2],
    pub along: f64,
}

fn as_whole(points: &Points, mesh: &RestMesh) -> Option<Node> {
    let is_one_piece = match points.firmness() {
        Firmness::Matched(_) => true,
        Firmness::Braced(_) => mesh.boundary().thickness > 0.0,
        _ => false,
    };
    (is_one_piece && points.firmness().stiff_share().is_some() && points.pinned().is_empty()).then(
        || Node {
            pose: Pose { at: points.center(), ..Pose::IDENTITY },
            inverse_mass: 1.0 / points.mass(),
            inverse_inertia: Some(points.inertia())
                .filter(|own| own.is_normal())
                .map_or(0.0, f64::recip),
            ..Node::FIXED
        },
    )
}

impl Guests {
    pub fn clear(&mut self) {
        self.list.clear();
    }

    /// Adds these, and reads all as they stand. `left` says where the last substep's solve left them.
    pub fn invite(
        &mut self,
        world: &World,
        keys: impl Iterator<Item = Key>,
        left: &[(Key, DVec2)],
        margins: &Margins,
    ) {
        let (Self { list, wholes }, zero) = (self, DVec2::ZERO);
        list.extend(keys.map(|key| Guest {
            key,
            whole: None,
            weight: 0.0,
            velocity: zero,
            gained: zero,
            slipped: zero,
        }));
        list.sort_unstable_by_key(|guest| guest.key);
        list.dedup_by_key(|guest| guest.key);
        wholes.clear();
        for same in list.chunk_by_mut(|a, b| a.key.0 == b.key.0) {
            let Some(entity) = world.entity(same[0].key.0) else { continue };
            let mut query =
                world
                    .ecs()
                    .query_one::<(&Points, &RestMesh, Satisfies<&Yielding>, Satisfies<&Delegated>)>(
                        entity,
                    );
            let Ok((points, mesh, is_yielding, is_delegated)) = query.get() else { continue };
            let whole = as_whole(points, mesh).filter(|_| !is_yielding && !is_delegated);
            for guest in same {
                let point = guest.key.1 as usize;
                let (place, start) = (points.positions()[point], points.previous()[point]);
                let slip = left
                    .binary_search_by_key(&guest.key, |own| own.0)
                    .map_or(zero, |index| start - left[index].1);
                guest.whole = whole.map(|node| (wholes.len(), place - node.pose.at));
                (guest.weight, guest.velocity) =
                    (points.inverse_masses()[point], (place - start) / margins.dt);
                guest.slipped = if slip.length() < margins.skin { slip / margins.dt } else { zero };
            }
            wholes.extend(whole.map(|node| (node, Twist::default())));
        }
    }

    pub fn find(&self, key: Key) -> usize {
        self.list.partition_point(|guest| guest.key < key)
    }

    #[inline(always)]
    fn whole_at(&self, Between { guests, along }: Between) -> Option<(usize, DVec2)> {
        let [(index, from), (_, to)] = [self.list[guests[0]].whole?, self.list[guests[1]].whole?];
        Some((index, from.lerp(to, along)))
    }

    /// The inverse mass of a place, and its velocity.
    #[inline(always)]
    pub fn answer(&self, place @ Between { guests, along }: Between) -> (DMat2, DVec2) {
        let [from, to] = guests.map(|guest| &self.list[guest]);
        let velocity = (from.velocity + from.gained).lerp(to.velocity + to.gained, along);
        match self.whole_at(place) {
            Some((index, arm)) => {
                (self.wholes[index].0.response(arm), velocity + self.wholes[index].1.at(arm))
            }
            None => (
                DMat2::IDENTITY
                    * (from.weight * (1.0 - along) * (1.0 - along) + to.weight * along * along),
                velocity,
            ),
        }
    }

    /// How far a place has been moved over what it touches since the last solve, as a velocity.
    #[inline(always)]
    pub fn slipped(&self, Between { guests, along }: Between) -> DVec2 {
        self.list[guests[0]].slipped.lerp(self.list[guests[1]].slipped, along)
    }

    /// Whether a place lies so near an end that cannot move that a push would lever the other end away without bound.
    #[inline(always)]
    pub fn is_levered(&self, Between { guests, along }: Between) -> bool {
        const LEAST_LEVER: f64 = 0.1;
        let [from, to] = guests.map(|guest| self.list[guest].weight);
        from == 0.0 && along < LEAST_LEVER || to == 0.0 && 1.0 - along < LEAST_LEVER
    }

    #[inline(always)]
    pub fn push(&mut self, place @ Between { guests, along }: Between, impulse: DVec2) {
        if let Some((index, arm)) = self.whole_at(place) {
            let (node, gained) = &mut self.wholes[index];
            return node.push(gained, impulse, arm, 0.0);
        }
        for (guest, share) in guests.into_iter().zip([1.0 - along, along]) {
            let guest = &mut self.list[guest];
            guest.gained += impulse * (guest.weight * share);
        }
    }

    /// Moves the points by what they have gained, and lists where that has `left` them.
    pub fn settle(
        &mut self,
        world: &mut World,
        mut left: Option<&mut Vec<(Key, DVec2)>>,
        margins: &Margins,
    ) {
        left.iter_mut().for_each(|left| left.clear());
        for same in self.list.chunk_by_mut(|a, b| a.key.0 == b.key.0) {
            let Some(entity) = world.entity(same[0].key.0) else { continue };
            let Ok((points, surface)) =
                world.ecs_mut().query_one_mut::<(&mut Points, Option<&mut Surface>)>(entity)
            else {
                continue;
            };
            let mut furthest = 0.0_f64;
            if let Some((node, gained)) = same[0]
                .whole
                .map(|(index, _)| &mut self.wholes[index])
                .filter(|own| own.1.top_speed(1.0) > 0.0)
            {
                let moved = std::mem::take(gained).carry(Pose::IDENTITY, margins.dt);
                for place in points.arrays_mut().positions {
                    let shift = moved.at + (moved.heading - DVec2::X).rotate(*place - node.pose.at);
                    (*place, furthest) = (*place + shift, furthest.max(shift.length_squared()));
                }
            }
            for Guest { key, gained, .. } in same {
                if *gained != DVec2::ZERO {
                    let shift = std::mem::take(gained) * margins.dt;
                    points.arrays_mut().positions[key.1 as usize] += shift;
                    furthest = furthest.max(shift.length_squared());
                }
                left.iter_mut()
                    .for_each(|left| left.push((*key, points.positions()[key.1 as usize])));
            }
            surface
                .into_iter()
                .for_each(|surface| surface.displaced |= furthest > margins.skin * margins.skin);
        }
    }
}
