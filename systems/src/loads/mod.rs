//! Notices bodies that bear more than the substeps let them, and answers with more substeps or with an event. Undoes the
//! folds that a crush has left.

mod burden;
mod event;
mod overload;
mod untangle;

pub use event::{Overloaded, Symptom};
pub use overload::Overload;
pub use untangle::Untangle;

use pbd2d_core::Registry;

pub(crate) fn register(registry: &mut Registry) {
    add_systems!(registry: Overload, Untangle);
}
