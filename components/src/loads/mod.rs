//! What is remembered of the bodies that bear more than they can.

use std::collections::BTreeMap;

use pbd2d_core::{Id, Registry, State};
use serde::{Deserialize, Serialize};

pub(crate) fn register(registry: &mut Registry) {
    registry.add_state::<Burdens>().on_removed(|world, id| {
        world
            .resource_mut::<Burdens>()
            .into_iter()
            .for_each(|mut burdens| _ = burdens.bodies.remove(&id));
    });
}

/// A resource that `Overload` keeps.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Burdens {
    /// For each body that is overloaded or has been reported, how many looks in a row have found it so.
    pub bodies: BTreeMap<Id, u32>,
    /// For how many frames fewer substeps would have done.
    pub calm: u32,
    /// How often a lowering has had to be taken back.
    pub relapses: u32,
    /// The frame of the last lowering, unless that has been.
    pub lowered: Option<u64>,
}

impl State for Burdens {
    const NAME: &'static str = "pbd2d.Burdens";
}
