//! Fluids and grains, and what pours and drains them.

mod cells;
mod flow;
mod history;
mod matter;

pub use flow::{Drain, Emitter, Nozzle};
pub use history::{Meeting, Meetings, Pace};
pub use matter::{FRESH, Fluid, Grain, Grains, Matter, Particles};

use pbd2d_core::Registry;

pub(crate) fn register(registry: &mut Registry) {
    registry.add_component::<Fluid>().add_component::<Grains>().add_state::<Particles>();
    registry.add_component::<Emitter>().add_state::<Nozzle>().on_removed(flow::forget_body);
    registry.add_component::<Drain>().add_state::<Drain>();
    registry.add_state::<Pace>().add_state::<Meetings>();
}
