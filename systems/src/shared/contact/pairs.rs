//! Visits every pair of colliders, in an order that does not depend on the threads.

use std::cell::Cell;

use pbd2d_components::{
    Dynamics, Physics, Points, RestMesh,
    collision::{BodyPair, Contact, Contacts, NONE, Slot, Surface},
};
use pbd2d_core::{Step, World};
use rayon::prelude::*;

use super::{Body, Margins, detect::Detector, resolve::resolve};
use crate::shared::recycle;

/// How often a substep comes back to bodies whose contacts moved them far. Such a move may have
/// carried a point through something that it was not near before.
const MOST_ROUNDS: u32 = 4;

struct Collider<'a> {
    points: &'a mut Points,
    mesh: &'a RestMesh,
    surface: &'a Surface,
    dynamics: &'a Dynamics,
    /// The last round that it takes part in.
    last_round: u32,
}

impl Collider<'_> {
    #[inline(always)]
    fn body(&mut self) -> Body<'_> {
        let arrays = self.points.arrays_mut();
        Body {
            positions: Cell::from_mut(arrays.positions).as_slice_of_cells(),
            previous: Cell::from_mut(arrays.previous).as_slice_of_cells(),
            masses: arrays.masses,
            inverse_masses: arrays.inverse_masses,
            is_pinned: !arrays.pinned.is_empty(),
            mesh: self.mesh,
            boundary: self.mesh.boundary(),
            radius: self.surface.radius(),
            material: &self.dynamics.material,
        }
    }
}

#[derive(Default)]
struct Scratch {
    colliders: Vec<Option<Collider<'static>>>,
    /// Room for the contacts being found, for each block.
    buffers: Vec<Vec<Contact>>,
}

/// Which segments of the other body the points are tested against.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Solid,
    Bare,
}

/// A pair of colliders, ready to be worked on.
pub struct Meeting<'a> {
    pub(super) pair: &'a mut BodyPair,
    pub(super) bodies: [Body<'a>; 2],
    pub(super) margins: Margins,
    buffer: &'a mut Vec<Contact>,
    /// Whether this is the first visit in this call of the system.
    pub is_first_round: bool,
    moved_far: bool,
}

impl Meeting<'_> {
    /// How far apart the two bodies' points and edges are kept.
    pub fn radius(&self) -> f64 {
        self.bodies[0].radius + self.bodies[1].radius
    }

    /// Finds the contacts of each body's points with the other's segments, and then resolves them.
    #[inline]
    pub fn collide(&mut self, target: Target) {
        let radius = self.radius();
        for (index, side) in self.pair.sides.iter_mut().enumerate() {
            let (contacts, candidates) = match target {
                Target::Solid => (&mut side.solid, &side.solid_candidates),
                Target::Bare => (&mut side.bare, &side.bare_candidates),
            };
            if candidates.is_empty() && contacts.is_empty() {
                continue;
            }
            let (own, other) = (&self.bodies[index], &self.bodies[1 - index]);
            let sign = if index == 0 { 1.0 } else { -1.0 };
            let escape = self.pair.escape.map(|escape| escape.direction * sign);
            self.buffer.clear();
            Detector { own, other, radius, margins: self.margins, escape, tie: sign }.detect(
                contacts,
                candidates,
                self.buffer,
            );
            contacts.clone_from(self.buffer);

            let unseen =
                if target == Target::Solid { self.margins.shallow } else { self.margins.skin };
            self.moved_far |= resolve(own, other, contacts, self.margins) > radius + unseen;
        }
    }
}

/// Calls `visit` for each pair for which `wanted` holds, and again for those of bodies that moved far.
pub fn for_each_pair(
    world: &mut World,
    step: &Step,
    wanted: impl Fn(&BodyPair) -> bool + Sync,
    visit: impl Fn(&mut Meeting<'_>) + Sync,
) {
    let margins = Margins::new(&Physics::of(world), step);
    world.with_resource(|world, contacts: &mut Contacts| {
        // Without places, the pairs come from a snapshot and have not been searched since.
        if contacts.places.is_empty() || !contacts.pairs.iter().any(&wanted) {
            return;
        }
        world.with_resource(|world, scratch: &mut Scratch| {
            let mut colliders = recycle(std::mem::take(&mut scratch.colliders));
            colliders.resize_with(contacts.places.len(), || None);
            let query =
                world.ecs_mut().query_mut::<(&Slot, &mut Points, &RestMesh, &Surface, &Dynamics)>();
            for (slot, points, mesh, surface, dynamics) in query {
                if let Some(place) = contacts.places.get(slot.0 as usize) {
                    colliders[*place as usize] =
                        Some(Collider { points, mesh, surface, dynamics, last_round: 0 });
                }
            }
            for round in 0..MOST_ROUNDS {
                let sweep = Sweep {
                    places: &contacts.places,
                    margins,
                    round,
                    wanted: &wanted,
                    visit: &visit,
                };
                sweep.run(
                    &mut contacts.pairs,
                    &mut colliders,
                    contacts.block_size,
                    &mut scratch.buffers,
                    step.threaded(),
                );
                if colliders.iter().flatten().all(|collider| collider.last_round <= round) {
                    break;
                }
            }
            scratch.colliders = recycle(colliders);
        });
    });
}

/// One round over all pairs.
struct Sweep<'a, W, V> {
    places: &'a [u32],
    margins: Margins,
    round: u32,
    wanted: &'a W,
    visit: &'a V,
}

/// Some pairs, and the colliders from `first_place` on, among which are all of theirs.
struct Block<'a, 'world> {
    pairs: &'a mut [BodyPair],
    colliders: &'a mut [Option<Collider<'world>>],
    first_place: usize,
    buffer: &'a mut Vec<Contact>,
}

impl<W: Fn(&BodyPair) -> bool + Sync, V: Fn(&mut Meeting<'_>) + Sync> Sweep<'_, W, V> {
    fn run(
        &self,
        pairs: &mut [BodyPair],
        colliders: &mut [Option<Collider<'_>>],
        block_size: usize,
        buffers: &mut Vec<Vec<Contact>>,
        threaded: bool,
    ) {
        buffers.resize_with(colliders.len().div_ceil(block_size), Vec::new);
        let (within, between) =
            pairs.split_at_mut(pairs.partition_point(|pair| pair.block != NONE));
        self.run_blocks(within, colliders, buffers, 0, block_size, threaded);
        self.run_block(Block {
            pairs: between,
            colliders,
            first_place: 0,
            buffer: &mut buffers[0],
        });
    }

    /// Runs the blocks from `first` on, one for each of `buffers`.
    fn run_blocks(
        &self,
        pairs: &mut [BodyPair],
        colliders: &mut [Option<Collider<'_>>],
        buffers: &mut [Vec<Contact>],
        first: usize,
        block_size: usize,
        threaded: bool,
    ) {
        if let [buffer] = buffers {
            return self.run_block(Block {
                pairs,
                colliders,
                first_place: first * block_size,
                buffer,
            });
        }
        let half = buffers.len() / 2;
        let pairs =
            pairs.split_at_mut(pairs.partition_point(|pair| (pair.block as usize) < first + half));
        let (colliders, buffers) =
            (colliders.split_at_mut(half * block_size), buffers.split_at_mut(half));
        let halves = [
            (pairs.0, colliders.0, buffers.0, first),
            (pairs.1, colliders.1, buffers.1, first + half),
        ];
        let run = |(pairs, colliders, buffers, first)| {
            self.run_blocks(pairs, colliders, buffers, first, block_size, threaded)
        };
        if threaded {
            halves.into_par_iter().for_each(run)
        } else {
            halves.into_iter().for_each(run)
        }
    }

    fn run_block(&self, Block { pairs, colliders, first_place, buffer }: Block<'_, '_>) {
        for pair in pairs.iter_mut().filter(|pair| (self.wanted)(pair)) {
            let places = pair.slots.map(|slot| self.places[slot as usize] as usize - first_place);
            let takes_part = |place: &usize| {
                colliders[*place].as_ref().is_some_and(|collider| collider.last_round >= self.round)
            };
            if !places.iter().any(takes_part) {
                continue;
            }
            let bodies = if places[0] == places[1] {
                colliders[places[0]].as_mut().map(|only| [only.body(); 2])
            } else {
                match colliders.get_disjoint_mut(places) {
                    Ok([Some(first), Some(second)]) => Some([first.body(), second.body()]),
                    _ => None,
                }
            };
            let Some(bodies) = bodies else { continue };
            let is_first_round = self.round == 0;
            let mut meeting = Meeting {
                pair,
                bodies,
                margins: self.margins,
                buffer,
                is_first_round,
                moved_far: false,
            };
            (self.visit)(&mut meeting);
            if meeting.moved_far {
                for place in places {
                    colliders[place]
                        .iter_mut()
                        .for_each(|collider| collider.last_round = self.round + 1);
                }
            }
        }
    }
}
