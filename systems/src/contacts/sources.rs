//! Contacts that another solver finds and keeps by itself.

use pbd2d_core::{Id, Registry, Value, World};

use super::Contact;

/// How two things that are near each other have fared in the last frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Nearness {
    /// Whether either is a sensor.
    pub is_sensor: bool,
    /// Whether they have pushed each other, or one has been in the other as a sensor.
    pub has_touched: bool,
}

/// A resource that holds contacts of its own. Once it is entered with [`add_source`], events, sleep and
/// [`all`](super::all) know of them.
pub trait ContactSource: hecs::Component {
    /// Calls `visit` with each two entities that touch or nearly do. It may name them more than once.
    fn neighbours(&self, visit: &mut dyn FnMut([Id; 2], Nearness));

    /// Calls `visit` with each contact that has pushed, pulled or been sensed in the last frame, between the entities
    /// that `is_wanted` picks.
    fn contacts(
        &self,
        world: &World,
        is_wanted: &dyn Fn([Id; 2]) -> bool,
        visit: &mut dyn FnMut(Contact),
    );
}

type Lend = fn(&World, &mut dyn FnMut(&dyn ContactSource));

#[derive(Clone, Default)]
struct Sources(Vec<Lend>);

impl Value for Sources {}

/// Makes the resource of type `T` a source of contacts.
pub fn add_source<T: ContactSource>(registry: &mut Registry) {
    registry.edit_resource(|Sources(sources)| {
        sources.push(|world, visit| {
            world.resource::<T>().into_iter().for_each(|source| visit(&*source))
        });
    });
}

pub(super) fn for_each_source(world: &World, mut visit: impl FnMut(&dyn ContactSource)) {
    for lend in world.resource::<Sources>().iter().flat_map(|sources| &sources.0) {
        lend(world, &mut visit);
    }
}
