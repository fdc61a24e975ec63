//! Which bodies have come to rest.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;
use pbd2d_core::{Id, Registry, Reshaped, State, World};
use serde::{Deserialize, Serialize};

use crate::contacts::Contacts;
use crate::settings::Physics;

pub(crate) fn register(registry: &mut Registry) {
    registry.add_state::<Islands>().on_removed(wake_neighbours);
    registry.on_renewed(|world, id, _| wake_neighbours(world, id));
    registry.on_reshaped(|world, Reshaped { body, .. }| wake_neighbours(world, *body));
}

/// An awake body that has been nearly still for a while.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stillness {
    /// Where its points were when it was first found still.
    pub places: std::sync::Arc<[DVec2]>,
    /// How often it has been found still since.
    pub samples: u32,
    /// At how many more looks it is stopped, as it has been seen to sway.
    #[serde(default)]
    pub stops: u32,
}

/// A resource that says which bodies sleep together.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Islands {
    /// The awake bodies that may be about to sleep.
    pub still: BTreeMap<Id, Stillness>,
    /// Each sleeping body, with the lowest id of its island.
    pub sleeping: BTreeMap<Id, Id>,
    /// The settings under which they fell asleep.
    pub physics: Physics,
    /// The grounds that they fell asleep among.
    pub grounds: Vec<Id>,
}

impl Islands {
    /// Wakes every body of the islands for which `is_to_wake` holds.
    pub fn wake(&mut self, world: &mut World, is_to_wake: impl Fn(Id) -> bool) {
        for (body, _) in self.sleeping.extract_if(.., |_, island| is_to_wake(*island)) {
            world.wake(body);
        }
    }
}

impl State for Islands {
    const NAME: &'static str = "Islands";
}

/// What lay on or under a removed or reshaped thing may have to fall.
fn wake_neighbours(world: &mut World, removed: Id) {
    let Some(mut islands) =
        world.resource_mut::<Islands>().map(|mut islands| std::mem::take(&mut *islands))
    else {
        return;
    };
    islands.still.remove(&removed);
    if !islands.sleeping.is_empty() {
        let contacts = world.resource::<Contacts>();
        let pairs = contacts.iter().flat_map(|contacts| contacts.neighbours());
        let near = pairs.filter(|pair| pair.contains(&removed)).flatten();
        let to_wake: Vec<Id> =
            near.chain([removed]).filter_map(|body| islands.sleeping.get(&body).copied()).collect();
        drop(contacts);
        let was_ground = islands.grounds.contains(&removed);
        islands.wake(world, |island| was_ground || to_wake.contains(&island));
    }
    world.insert_resource(islands);
}

/// Wakes a body, and starts anew the time for which it must be still to sleep. Whatever drives a body
/// slowly calls this in every frame.
pub fn keep_awake(world: &mut World, body: Id) {
    world.wake(body);
    world
        .resource_mut::<Islands>()
        .into_iter()
        .for_each(|mut islands| drop(islands.still.remove(&body)));
}

/// Wakes some bodies, and at once all that sleep together with them.
pub fn wake_islands(world: &mut World, bodies: &[Id]) {
    bodies.iter().for_each(|body| world.wake(*body));
    if world.resource::<Islands>().is_some() {
        world.with_resource(|world, islands: &mut Islands| {
            let roots = BTreeSet::from_iter(
                bodies.iter().filter_map(|body| islands.sleeping.get(body).copied()),
            );
            islands.wake(world, |island| roots.contains(&island));
        });
    }
}
