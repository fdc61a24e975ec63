//! Visits every pair of colliders, in an order that does not depend on the threads.

use std::cell::Cell;

use glam::DVec2;
use hecs::{Or, Satisfies};
use pbd2d_components::{
    Dynamics, Kinematic, Physics, Points, RestMesh,
    collision::{BodyPair, Contact, Contacts, NONE, Slot, Surface},
    direct::Bars,
    geometry::extent,
};
use pbd2d_core::{Asleep, Step, World};
use rayon::prelude::*;

use super::{Body, Margins, Meeting};
use crate::shared::recycle;

/// How often a substep comes back to bodies whose contacts moved them far. Such a move may have
/// carried a point through something that it was not near before.
pub const ROUNDS: u32 = 8;

/// How often in a frame contacts are found anew between solids that move alike. Finding them costs
/// twice as much as resolving them. The first substep is always one, so no snapshot need hold them.
const DETECTIONS_WHEN_CALM: u32 = 2;

type Places<'a> = Or<&'a mut Points, &'a mut Kinematic>;

struct Collider<'a> {
    places: Places<'a>,
    mesh: &'a RestMesh,
    surface: &'a mut Surface,
    dynamics: &'a Dynamics,
    is_direct: bool,
    /// How many rounds it calls for: none if it sleeps or is an obstacle, as its partner decides.
    /// Only a moving sensor has to look at partners that sleep on.
    rounds: u32,
    /// The answer of [`Collider::steady_velocities`], once it has been asked.
    steady: Option<Option<(DVec2, DVec2)>>,
}

impl Collider<'_> {
    /// The box around its points' velocities, if it is a solid body whose constraints have not just
    /// moved any of them by a quarter of an edge.
    #[inline]
    fn steady_velocities(&mut self, margins: &Margins) -> Option<(DVec2, DVec2)> {
        *self.steady.get_or_insert_with(|| {
            let Or::Left(points) = &self.places else { return None };
            let each = points.velocities().iter().zip(points.positions()).zip(points.previous());
            let (low, high) = extent(each.map(|((v, p), q)| *p - *q - *v * margins.dt));
            let is_steady = self.mesh.boundary().solid_count > 0
                && high.max(-low).max_element() < self.mesh.boundary().mean_length / 4.0;
            is_steady.then(|| extent(points.velocities().iter().copied()))
        })
    }

    #[inline(always)]
    fn body(&mut self) -> Body<'_> {
        let (arrays, is_obstacle) = match &mut self.places {
            Or::Left(points) | Or::Both(points, _) => (points.arrays_mut(), false),
            Or::Right(obstacle) => (obstacle.arrays_mut(), true),
        };
        Body {
            positions: Cell::from_mut(arrays.positions).as_slice_of_cells(),
            previous: Cell::from_mut(arrays.previous).as_slice_of_cells(),
            velocities: Cell::from_mut(arrays.velocities).as_slice_of_cells(),
            masses: arrays.masses,
            inverse_masses: arrays.inverse_masses,
            is_anchored: is_obstacle || !arrays.pinned.is_empty(),
            is_direct: self.is_direct,
            mesh: self.mesh,
            boundary: self.mesh.boundary(),
            radius: self.surface.radius(),
            belt: self.surface.belt(),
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

/// Whether any collider is awake or any obstacle moves. If not, no contact can change.
pub fn is_anything_stirring(world: &World) -> bool {
    world.has_awake::<(&Points, &Surface)>()
        || world
            .ecs()
            .query::<(&Kinematic, &Surface)>()
            .iter()
            .any(|(obstacle, surface)| obstacle.is_moving() || surface.belt() != 0.0)
}

/// Whether any collider has bare edges or lone points.
pub fn is_anything_bare(world: &World) -> bool {
    let mut meshes = world.ecs().query::<&RestMesh>().with::<&Surface>();
    meshes
        .iter()
        .map(RestMesh::boundary)
        .any(|boundary| boundary.segments.len() > boundary.solid_count as usize)
}

/// Calls `visit` for each pair for which `wanted` holds, and again, up to `rounds` times in all, for
/// those of bodies that moved far.
pub fn for_each_pair(
    world: &mut World,
    step: &Step,
    rounds: u32,
    wanted: impl Fn(&BodyPair) -> bool + Sync,
    visit: impl Fn(&mut Meeting<'_>) + Sync,
) {
    if !is_anything_stirring(world) {
        return;
    }
    let margins = Margins::new(&Physics::of(world), step);
    let stride = (step.substep() + step.substeps_left()).div_ceil(DETECTIONS_WHEN_CALM);
    let interval = (!step.substep().is_multiple_of(stride)).then(|| f64::from(stride) * step.dt());
    world.with_resource(|world, contacts: &mut Contacts| {
        // Without places, the pairs come from a snapshot and have not been searched since.
        if contacts.places.is_empty() || !contacts.pairs.iter().any(&wanted) {
            return;
        }
        world.with_resource(|world, scratch: &mut Scratch| {
            let mut colliders = recycle(std::mem::take(&mut scratch.colliders));
            colliders.resize_with(contacts.places.len(), || None);
            let query = world.ecs_mut().query_mut::<(
                &Slot,
                Places,
                &RestMesh,
                &mut Surface,
                &Dynamics,
                Option<&Asleep>,
                Satisfies<&Bars>,
            )>();
            for (slot, places, mesh, surface, dynamics, asleep, has_bars) in query {
                let stirs = match &places {
                    Or::Right(obstacle) => surface.is_sensor() && obstacle.is_moving(),
                    _ => asleep.is_none(),
                };
                if let Some(place) = contacts.places.get(slot.0 as usize) {
                    colliders[*place as usize] = Some(Collider {
                        places,
                        mesh,
                        surface,
                        dynamics,
                        is_direct: has_bars && asleep.is_none(),
                        rounds: stirs.into(),
                        steady: None,
                    });
                }
            }
            for round in 0..rounds {
                let sweep = Sweep {
                    places: &contacts.places,
                    margins,
                    round,
                    interval: interval.filter(|_| round == 0),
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
                if colliders.iter().flatten().all(|collider| collider.rounds <= round + 1) {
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
    /// The seconds between detections for calm pairs, unless one is due now.
    interval: Option<f64>,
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

    /// Whether no point of the pair gains on the other body by more than the skin before the next
    /// detection is due.
    #[inline]
    fn is_calm(
        &self,
        pair: &BodyPair,
        places: [usize; 2],
        colliders: &mut [Option<Collider<'_>>],
    ) -> bool {
        let mut velocities =
            |place: usize| colliders[place].as_mut()?.steady_velocities(&self.margins);
        if let Some(interval) = self.interval
            && !pair.has_obstacle
            && !pair.is_sensor
            && pair.escape.is_none()
            && let (Some(first), Some(second)) = (velocities(places[0]), velocities(places[1]))
        {
            return (first.1 - second.0).max(second.1 - first.0).max_element() * interval
                < self.margins.skin;
        }
        false
    }

    fn run_block(&self, Block { pairs, colliders, first_place, buffer }: Block<'_, '_>) {
        for pair in pairs.iter_mut().filter(|pair| (self.wanted)(pair)) {
            let places = pair.slots.map(|slot| self.places[slot as usize] as usize - first_place);
            let takes_part = |place: &usize| {
                colliders[*place].as_ref().is_some_and(|collider| collider.rounds > self.round)
            };
            if !places.iter().any(takes_part) {
                continue;
            }
            let is_calm = self.is_calm(pair, places, colliders);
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
                margins: &self.margins,
                buffer,
                is_first_round,
                is_calm,
                moved_far: false,
            };
            (self.visit)(&mut meeting);
            if meeting.moved_far {
                for place in places {
                    let moved = colliders[place]
                        .iter_mut()
                        .filter(|collider| matches!(collider.places, Or::Left(_)));
                    moved.for_each(|collider| {
                        (collider.rounds, collider.surface.jolted) = (self.round + 2, true)
                    });
                }
            }
        }
    }
}
