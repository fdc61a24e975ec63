//! Bodies that are solved all at once.

mod bars;
mod build;
mod coupling;
mod mode;

pub use bars::{Bars, Direct, History, Truss};
pub use coupling::{ContactKey, ContactLoad, ContactLoads};
pub use mode::SolverMode;

use pbd2d_core::Registry;

use crate::body::RigidBody;
use crate::constraints::Implicit;
use crate::joints::Delegated;

pub(crate) fn register(registry: &mut Registry) {
    registry.add_component::<Direct>().add_state::<Bars>();
    // Older snapshots lack the marker.
    registry.on_built(|world, id| {
        if world.get::<Bars>(id).is_some() && world.get::<Delegated>(id).is_none() {
            world.insert(id, (Delegated::default(),));
        }
    });
    registry.on_built(|world, id| {
        // The constraints of a frozen body wait for it to thaw.
        let is_frozen = world.get::<RigidBody>(id).is_some_and(|rigid| rigid.thawed.is_some());
        if world.get::<Bars>(id).is_none() && !is_frozen {
            world.take::<Implicit>(id);
        } else if world.get::<Implicit>(id).is_none() {
            world.insert(id, (Implicit,));
        }
    });
    registry.on_renewed(|world, id, _| {
        coupling::forget(world, id);
        world.get_mut(id).map(Truss::of).into_iter().for_each(|truss| truss.restart(&[]));
    });
    registry.add_state::<ContactLoads>().on_removed(coupling::forget);
    registry.add_component::<SolverMode>().add_state::<SolverMode>();
}
