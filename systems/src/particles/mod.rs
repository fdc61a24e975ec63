//! Fluids and grains, as particles that are slightly compressible and take several passes in a substep.
//!
//! ```text
//! substep   Points → pool, colliders → walls
//!   round     sort into rows → find what each particle touches
//!     pass      density → pressure → forces → walls → move
//!   guard
//! ```
//!
//! It uses nothing that a plug-in could not.

mod commands;
mod density;
mod flow;
mod grains;
mod guard;
mod lanes;
mod meetings;
mod order;
mod overlay;
mod pace;
mod pool;
mod pressure;
mod reach;
mod search;
mod solver;
mod surface;
mod sweep;
mod touches;
mod waking;
mod walls;

pub use commands::Pour;
pub use flow::ParticleFlow;
pub use solver::{ParticleGuard, ParticleSolver};
pub use surface::FluidMesh;

use pbd2d_components::particles::Meetings;
use pbd2d_core::Registry;

pub(crate) fn register(registry: &mut Registry) {
    add_systems!(registry: ParticleFlow, ParticleGuard, ParticleSolver);
    crate::contacts::add_source::<Meetings>(registry);
    registry.on_removed(waking::wake_partners);
    registry.on_renewed(|world, id, _| waking::wake_partners(world, id));
    registry.on_reshaped(|world, change| waking::wake_partners(world, change.body));
}
