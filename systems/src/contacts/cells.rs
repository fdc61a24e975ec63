//! Visits the pairs of colliders on several threads, in an order that does not depend on their number.
//!
//! A cell is the pairs within one block of colliders, or those between two neighbouring runs of
//! blocks. The cells form a binary tree, and each comes after its two halves.

use hecs::{Or, Satisfies};
use pbd2d_components::body::{Dynamics, InPlay, Kinematic, Points, PointsMut, RestMesh};
use pbd2d_components::contacts::{Blocks, BodyPair, Bounds, Contacts, Slot, Surface};
use pbd2d_components::joints::Delegated;
use pbd2d_core::{Asleep, Id, Step, World};
use prefetch_index::prefetch_index;

use super::pending::Kinds;
use super::plan::{Apart, Plan, Plans};
use super::travel::Motion;
use crate::maths::recycle;

/// Which bodies a sweep is for: all that are awake, or only these, by id.
pub type Scope<'a> = Option<&'a [Id]>;

pub type PlacesMut<'a> = Or<&'a mut Points, &'a mut Kinematic>;

/// A body or an obstacle, borrowed for one sweep.
pub struct Collider<'a> {
    pub places: PlacesMut<'a>,
    pub mesh: &'a RestMesh,
    pub surface: &'a Surface,
    pub bounds: &'a mut Bounds,
    pub dynamics: &'a Dynamics,
    /// Whether another solver moves it, and so answers for its contacts.
    pub is_delegated: bool,
    /// Whether the sweep is for its pairs. For a sleeper or an obstacle, the partner decides.
    pub is_active: bool,
    /// How it moves, once a search has asked.
    pub motion: Option<Motion>,
}

/// The points of a body, or the corners of an obstacle as points that nothing can move.
#[inline(always)]
pub fn arrays<'a>(places: &'a mut PlacesMut<'_>) -> PointsMut<'a> {
    match places {
        Or::Left(points) | Or::Both(points, _) => points.arrays_mut(),
        Or::Right(obstacle) => obstacle.arrays_mut(),
    }
}

/// Some pairs, the colliders that they are among, and room to work in.
pub struct PairCell<'a, 'world, Room> {
    pub pairs: &'a mut [BodyPair],
    pub colliders: &'a mut [Option<Collider<'world>>],
    pub places: CellPlaces<'a>,
    pub plan: &'a mut Plan,
    pub room: &'a mut Room,
}

/// Finds the colliders of a pair among those of its cell.
#[derive(Clone, Copy, Default)]
pub struct CellPlaces<'a>(&'a [u32], usize);

impl CellPlaces<'_> {
    #[inline(always)]
    pub fn of(self, pair: &BodyPair) -> [usize; 2] {
        let [first, second] = pair.cache.slots;
        [self.0[first as usize] as usize - self.1, self.0[second as usize] as usize - self.1]
    }
}

/// The room of each block.
#[derive(Default)]
pub struct Rooms<Room> {
    colliders: Vec<Option<Collider<'static>>>,
    pub rooms: Vec<Apart<Room>>,
}

/// Whether any collider is awake or any obstacle moves. If not, no contact can change.
pub fn is_anything_moving(world: &World) -> bool {
    let mut obstacles = world.ecs().query::<(&Kinematic, &Surface)>().without::<&Asleep>();
    world.has_awake::<(&Points, &Surface)>()
        || obstacles.iter().any(|(obstacle, surface)| obstacle.is_moving() || surface.belt() != 0.0)
}

/// Calls `work` with each cell that has any pairs, unless none is of these kinds. Returns whether it did.
pub fn for_each_cell<Room: Default + Send>(
    world: &mut World,
    contacts: &mut Contacts,
    rooms: &mut Rooms<Room>,
    step: &Step,
    scope: Scope<'_>,
    kinds: Kinds,
    work: impl Fn(PairCell<'_, '_, Room>) + Sync,
) -> bool {
    // Without places, the pairs come from a snapshot and have not been searched since.
    if contacts.places.is_empty()
        || !contacts.pairs.iter().any(|pair| kinds.concern(pair))
        || !is_anything_moving(world)
    {
        return false;
    }
    let Plans(mut plans) = std::mem::take(world.resource_or_default());
    plans.resize_with(2 * contacts.block_count - 1, Apart::default);
    if !contacts.is_loaded {
        // A frame that failed may have left some.
        plans.iter_mut().for_each(|plan| plan.0.clear());
    }
    let mut colliders = recycle(std::mem::take(&mut rooms.colliders));
    list(world, &contacts.places, scope, &mut colliders);
    rooms.rooms.resize_with(contacts.block_count, Apart::default);
    let tree = Tree { places: &contacts.places, block_size: contacts.block_size, step, work };
    let (pairs, rooms_of_blocks) = (&mut contacts.pairs[..], &mut rooms.rooms[..]);
    tree.run(Run {
        pairs,
        first_pair: 0,
        colliders: &mut colliders,
        first_block: 0,
        rooms: rooms_of_blocks,
        plans: &mut plans,
    });
    rooms.colliders = recycle(colliders);
    *world.resource_or_default() = Plans(plans);
    true
}

/// Puts each collider of the world into `all`, at the place of its slot.
fn list<'a>(
    world: &'a mut World,
    places: &[u32],
    scope: Scope<'_>,
    all: &mut Vec<Option<Collider<'a>>>,
) {
    type Parts<'a> =
        (&'a Id, PlacesMut<'a>, &'a RestMesh, &'a Surface, &'a mut Bounds, &'a Dynamics);
    all.resize_with(places.len(), || None);
    let query = world
        .ecs_mut()
        .query_mut::<(&Slot, Parts, Satisfies<&Asleep>, Satisfies<&Delegated>)>()
        .with::<InPlay>();
    for (slot, (&id, own, mesh, surface, bounds, dynamics), is_asleep, is_delegated) in query {
        let is_active = match (scope, &own) {
            (Some(bodies), _) => bodies.binary_search(&id).is_ok(),
            // Only a moving sensor has to look at partners that sleep on.
            (_, Or::Right(obstacle)) => surface.is_sensor() && obstacle.is_moving(),
            _ => !is_asleep,
        };
        if let Some(place) = places.get(slot.0 as usize) {
            let is_delegated = is_delegated && !is_asleep;
            all[*place as usize] = Some(Collider {
                places: own,
                mesh,
                surface,
                bounds,
                dynamics,
                is_delegated,
                is_active,
                motion: None,
            });
        }
    }
}

struct Tree<'a, Work> {
    places: &'a [u32],
    block_size: usize,
    step: &'a Step,
    work: Work,
}

/// Some neighbouring blocks, with a room for each and a plan for each of their cells.
struct Run<'a, 'world, Room> {
    pairs: &'a mut [BodyPair],
    first_pair: usize,
    colliders: &'a mut [Option<Collider<'world>>],
    first_block: usize,
    rooms: &'a mut [Apart<Room>],
    plans: &'a mut [Apart<Plan>],
}

impl<Work: Sync> Tree<'_, Work> {
    /// Runs each half of the blocks, and then the pairs between the halves.
    fn run<Room: Send>(
        &self,
        Run { mut pairs, mut first_pair, colliders, first_block, rooms, plans }: Run<'_, '_, Room>,
    ) where
        Work: Fn(PairCell<'_, '_, Room>),
    {
        let (half, [plans @ .., Apart(plan)]) = (rooms.len() / 2, plans) else { return };
        if half > 0 {
            let whole =
                Blocks { last: (first_block + 2 * half - 1) as u32, count: 2 * half as u32 };
            let (within, between) =
                pairs.split_at_mut(pairs.partition_point(|pair| pair.cache.blocks < whole));
            let (early, count) = (
                within
                    .partition_point(|pair| (pair.cache.blocks.last as usize) < first_block + half),
                within.len(),
            );
            let (within, rooms, plans) = (
                within.split_at_mut(early),
                rooms.split_at_mut(half),
                plans.split_at_mut(2 * half - 1),
            );
            let members = colliders.split_at_mut((half * self.block_size).min(colliders.len()));
            let first = Run {
                pairs: within.0,
                first_pair,
                colliders: members.0,
                first_block,
                rooms: rooms.0,
                plans: plans.0,
            };
            let second = Run {
                pairs: within.1,
                first_pair: first_pair + early,
                colliders: members.1,
                first_block: first_block + half,
                rooms: rooms.1,
                plans: plans.1,
            };
            self.step.join(|| self.run(first), || self.run(second));
            (pairs, first_pair) = (between, first_pair + count);
        }
        plan.pairs = first_pair..first_pair + pairs.len();
        if !pairs.is_empty() {
            let places = CellPlaces(self.places, first_block * self.block_size);
            (self.work)(PairCell { pairs, colliders, places, plan, room: &mut rooms[0].0 });
        }
    }
}

/// How many pairs ahead their lists are fetched.
pub const AHEAD: usize = 3;

/// Fetches into the cache the contacts of a pair that will soon have its turn. They lie all over the heap,
/// and waiting for them would take as long as working on them.
#[inline(always)]
pub fn fetch(later: &[BodyPair]) {
    for contact in later.get(AHEAD).map_or(&[][..], |pair| &pair.manifold.contacts) {
        prefetch_index(std::slice::from_ref(contact), 0);
        prefetch_index(std::slice::from_ref(&contact.radius), 0);
        prefetch_index(std::slice::from_ref(&contact.point), 0);
    }
}
