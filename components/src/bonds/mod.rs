//! Bonds, which fasten bodies into rigid assemblies.
//!
//! Each body keeps its own [`BondPoints`]. Which of them are joined is in the one resource
//! [`Bonds`], a forest whose trees are the assemblies.

mod actions;
mod assembly;
mod commands;
mod follow;
mod initial;
mod moving;
mod overlap;
mod parting;
mod points;
mod report;
mod table;

pub use actions::{Fasten, Loosen};
pub use assembly::{Assembly, Fit, Part};
pub use commands::Bonding;
pub use overlap::Overlap;
pub use parting::snap;
pub use points::{BondPoints, GuestPoint, HostPoint, Level};
pub use report::{Bond, BondCause, BondChanged, BondPoint, BondRefused, Refusal};
pub use table::{Bonds, End, Tie};

use pbd2d_core::Registry;

pub(crate) fn register(registry: &mut Registry) {
    registry.add_component::<HostPoint>().add_component::<GuestPoint>();
    registry.add_state::<BondPoints>().add_state::<Bonds>();
    registry.add_action::<Fasten>().add_action::<Loosen>();
    registry.on_built(initial::commit).on_removed(parting::forget).on_reshaped(follow::follow);
}
