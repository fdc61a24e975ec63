//! Sweeps over the pairs, and finds the contacts of those whose known ones may no longer hold.

use fearless_simd::Level;
use hecs::Or;
use pbd2d_components::contacts::{BodyPair, Contacts};
use pbd2d_components::settings::Physics;
use pbd2d_core::{Id, Step, World};
use prefetch_index::prefetch_index;

use super::body::{Body, bodies_at};
use super::guard::{Remedy, guard};
use super::overlap::{SEARCH_INTERVAL, find_overlap};
use super::pair::{Buffers, find_contacts, margin};
use super::poking::find_poking_points;
use super::sensor;
use crate::contacts::cells::{AHEAD, Collider, PairCell, Rooms, Scope, fetch, for_each_cell};
use crate::contacts::contact::mix;
use crate::contacts::pending::Kinds;
use crate::contacts::travel::{Motion, Travel};
use crate::contacts::{Margins, crowding, lasting, rules};
use crate::maths::simd;

#[derive(Default)]
struct Room {
    buffers: Buffers,

    moved: Vec<Id>,
}

/// Whose contacts a search is for.
#[derive(Clone, Copy)]
pub enum Search<'a> {
    /// Those of all awake bodies, where they may have changed.
    Awake,
    /// Those of these bodies, which a solve has moved far. They are sorted.
    Displaced(&'a [Id]),
    /// Those of these bodies, for the solver that moves them. They are sorted.
    Delegated(&'a [Id]),
}

/// Finds the contacts of some kinds between colliders.
pub fn find_pairs(world: &mut World, step: &Step, kinds: Kinds, search: Search<'_>) {
    let (margins, level) = (Margins::new(&Physics::of(world), step), simd::level_of(world));
    let scope = match search {
        Search::Awake => None,
        Search::Displaced(bodies) | Search::Delegated(bodies) => Some(bodies),
    };
    world.with_resource(|world, contacts: &mut Contacts| {
        let has_rules = rules::veto_pairs(world, contacts, kinds, &margins);
        let is_crowded = crowding::is_crowded(contacts);
        let finder = Finder { kinds, search, margins, level, has_rules, is_crowded };
        world.with_resource(|world, rooms: &mut Rooms<Room>| {
            for_each_cell(world, contacts, rooms, step, scope, kinds, |cell| finder.run(cell));
        });
    });
}

#[derive(Clone, Copy)]
struct Finder<'a> {
    kinds: Kinds,
    search: Search<'a>,
    margins: Margins,
    level: Level,
    has_rules: bool,
    is_crowded: bool,
}

impl Finder<'_> {
    fn run(&self, PairCell { mut pairs, colliders, places, plan, room }: PairCell<'_, '_, Room>) {
        while let Some(pair) = pairs.split_off_first_mut() {
            if !self.kinds.concern(pair) {
                continue;
            }
            self.fetch_ahead(pairs);
            let places = places.of(pair);
            let (Some(first), Some(second)) = (&colliders[places[0]], &colliders[places[1]]) else {
                continue;
            };
            if pair.is_vetoed && !self.has_rules {
                pair.is_vetoed = false;
            }
            if pair.is_vetoed || !(first.is_active || second.is_active) {
                continue;
            }
            if pair.is_near() || pair.cache.is_sensor {
                let stale = self.age(pair, places, colliders);
                if stale != [false; 2] {
                    plan.steady.unload(&mut pair.manifold, true);
                    bodies_at(colliders, places)
                        .inspect(|bodies| self.find(pair, bodies, stale, &mut room.buffers));
                }
            } else if self.margins.begins_frame && !pair.manifold.spent.is_empty() {
                lasting::visit(&mut pair.manifold, &self.margins);
            }
        }
    }

    /// A pair is likely to be found anew as a frame begins, and if it was in the last substep.
    #[inline(always)]
    fn fetch_ahead(&self, later: &[BodyPair]) {
        let is_restless = |pair: &&BodyPair| {
            self.margins.begins_frame
                || pair.ages.iter().any(|age| age.travel == 0.0 && age.known[1] == self.margins.now)
        };
        for side in
            later.get(2 * AHEAD).filter(is_restless).iter().flat_map(|pair| &*pair.cache.candidates)
        {
            prefetch_index(&side.segments, 0);
        }
        let pair = later.get(AHEAD);
        for side in pair.filter(is_restless).iter().flat_map(|pair| &*pair.cache.candidates) {
            side.segments.iter().for_each(|list| prefetch_index(list, 0));
        }
        if pair.filter(is_restless).is_some() {
            fetch(later);
        }
    }

    /// Brings a pair into this substep. Returns whether its contacts with solids, and those with bare
    /// edges, must be found anew.
    #[inline(always)]
    fn age(
        &self,
        pair: &mut BodyPair,
        places: [usize; 2],
        colliders: &mut [Option<Collider<'_>>],
    ) -> [bool; 2] {
        let (margins, is_routine) = (&self.margins, matches!(self.search, Search::Awake));
        let travel = match self.has_rules
            || pair.cache.is_sensor
            || pair.cache.has_obstacle
            || pair.overlap.is_some()
        {
            false if is_routine => Travel::between(
                self.motion(&mut colliders[places[0]]),
                self.motion(&mut colliders[places[1]]),
            ),
            _ => Travel::between(Motion::UNKNOWN, Motion::UNKNOWN),
        };
        let (Some(first), Some(second)) = (&colliders[places[0]], &colliders[places[1]]) else {
            return [false; 2];
        };
        let margin = margin(pair, first.surface.radius() + second.surface.radius(), margins);
        let is_delegated = (first.is_delegated || second.is_delegated) && !pair.cache.is_sensor;
        // Candidates reach only as far as the skin, so new ones may lie within a wider margin.
        let fits = if margin > margins.skin {
            first.bounds.fits.wrapping_add(second.bounds.fits) as u32
        } else {
            0
        };
        let mut found_with = (fits, pair.found_with.1);
        lasting::visit(&mut pair.manifold, margins);
        let targets = self.kinds.targets(pair);
        if margins.begins_frame {
            let [friction, restitution] = mix(&first.dynamics.material, &second.dynamics.material);
            found_with.1 = [friction as f32, restitution as f32];
            // What contacts have missed is looked for less often while two old neighbours lie still.
            let is_due = margins.frame.is_multiple_of(SEARCH_INTERVAL)
                || pair.since == margins.frame
                || !travel.is_still(margin, margins);
            if is_routine
                && is_due
                && !pair.manifold.is_loaded
                && let Some(bodies) = bodies_at(colliders, places)
            {
                self.find_missed(pair, &bodies, targets);
            }
        }
        if pair.manifold.is_unsettled || pair.found_with != found_with {
            (pair.manifold.is_unsettled, pair.found_with, pair.ages) =
                (false, found_with, Default::default());
        }
        if is_delegated != matches!(self.search, Search::Delegated(_)) {
            return [false; 2];
        }

        let [solid, bare] = &mut pair.ages;
        [
            targets[0] && travel.expires(solid, margin, margins),
            targets[1] && travel.expires(bare, margin, margins),
        ]
    }

    #[inline(always)]
    fn motion(&self, collider: &mut Option<Collider<'_>>) -> Motion {
        let Some(Collider { places: Or::Left(points), mesh, surface, bounds, motion, .. }) =
            collider
        else {
            return Motion::UNKNOWN;
        };
        *motion.get_or_insert_with(|| {
            Motion::of(points, mesh.boundary(), surface.radius(), bounds, self.level, &self.margins)
        })
    }

    fn find(
        &self,
        pair: &mut BodyPair,
        bodies: &[Body<'_>; 2],
        stale: [bool; 2],
        buffers: &mut Buffers,
    ) {
        // Such a pair is moved apart as a whole, and its contacts would only take memory.
        if self.is_crowded && pair.overlap.is_some() && !pair.cache.has_obstacle {
            lasting::clear(&mut pair.manifold);
            return pair.manifold.contacts.shrink_to_fit();
        }
        for is_bare in [false, true].into_iter().filter(|is_bare| stale[usize::from(*is_bare)]) {
            if pair.cache.has_candidates[usize::from(is_bare)]
                || pair.manifold.contacts.iter().any(|held| held.is_bare == is_bare)
            {
                find_contacts(pair, bodies, is_bare, &self.margins, buffers);
            }
        }
        let manifold = &mut pair.manifold;
        manifold.is_near = !manifold.contacts.is_empty();
        if pair.cache.is_sensor {
            manifold.is_near |= !manifold.spent.is_empty();
            sensor::sense(manifold, bodies);
        }
    }

    #[inline(never)]
    fn find_missed(&self, pair: &mut BodyPair, bodies: &[Body<'_>; 2], targets: [bool; 2]) {
        if std::mem::replace(&mut pair.cache.searched, self.margins.now) != self.margins.now {
            find_overlap(pair, bodies, &self.margins);
            if pair.cache.is_sensor
                && pair.manifold.spent.is_empty()
                && pair.cache.slots[0] != pair.cache.slots[1]
            {
                sensor::find_crossing(&mut pair.manifold, bodies);
            }
        }
        if targets[1] && pair.overlap.is_none() {
            find_poking_points(pair, bodies);
        }
    }
}

/// Deals with the points that have passed through a bare edge of another body, as [`guard`] does, and
/// lists the bodies that it has moved, by id.
pub fn guard_pairs(
    world: &mut World,
    step: &Step,
    scope: Scope<'_>,
    remedy: Remedy,
    moved: &mut Vec<Id>,
) {
    world.with_resource(|world, contacts: &mut Contacts| {
        world.with_resource(|world, rooms: &mut Rooms<Room>| {
            for_each_cell(
                world,
                contacts,
                rooms,
                step,
                scope,
                Kinds::BARE,
                |PairCell { pairs, colliders, places, plan, room }| {
                    let is_guarded = |pair: &&mut BodyPair| {
                        pair.cache.has_candidates[1]
                            && !pair.cache.has_obstacle
                            && pair.may_push()
                            && pair.overlap.is_none()
                    };
                    for pair in pairs.iter_mut().filter(is_guarded) {
                        let places = places.of(pair);
                        if places
                            .iter()
                            .flat_map(|place| &colliders[*place])
                            .any(|own| own.is_active)
                            && bodies_at(colliders, places).is_some_and(|bodies| {
                                guard(pair, &bodies, remedy, &mut plan.steady)
                            })
                        {
                            room.moved.extend(pair.manifold.bodies);
                        }
                    }
                },
            );
            moved.clear();
            rooms.rooms.iter_mut().for_each(|room| moved.append(&mut room.0.moved));
            moved.sort_unstable();
            moved.dedup();
        });
    });
}
