//! Bodies that are solved all at once.

mod bars;
mod build;
mod coupling;
mod mode;

pub use bars::{Bars, Direct, History, Truss};
pub use coupling::{ContactKey, ContactLoad, ContactLoads};
pub use mode::SolverMode;

use pbd2d_core::Registry;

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
        if world.get::<Bars>(id).is_some() && world.get::<Implicit>(id).is_none() {
            world.insert(id, (Implicit,));
        }
    });
    registry.add_state::<ContactLoads>().on_removed(coupling::forget);
    registry.add_component::<SolverMode>().add_state::<SolverMode>();
}
