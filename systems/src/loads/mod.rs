//! Notices bodies that bear more than the substeps let them, and answers with more substeps or with an event.

mod burden;
mod event;
mod overload;

pub use event::{Overloaded, Symptom};
pub use overload::Overload;

use pbd2d_core::Registry;

pub(crate) fn register(registry: &mut Registry) {
    add_systems!(registry: Overload);
}
