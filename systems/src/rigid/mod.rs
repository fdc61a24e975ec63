//! Rigid bodies, by impulses that start from those of the last substep: Erin Catto's soft step.
//!
//! ```text
//! RigidStart       v += g·h
//! RigidCollision   boxes → pairs → manifolds
//! RigidSolver      warm start → solve → x += v·h → relax → bounce
//! RigidEnd         poses → points
//! ```
//!
//! Within a frame the poses live in a `Workspace`. A body's points follow in every substep only
//! once some other system has asked for them, and what that does to them is taken up as an impulse.

mod blocks;
mod bodies;
mod bounce;
mod bracing;
mod broad_phase;
mod collision;
mod doubts;
mod end;
mod exchange;
mod guard;
mod handover;
mod joints;
mod lanes;
mod members;
mod narrow_phase;
mod nodes;
mod pairs;
mod report;
mod rules;
mod scenery;
mod sharing;
mod soft;
mod solver;
mod start;
mod sweeps;
mod touching;
mod view;
mod workspace;

pub use collision::RigidCollision;
pub use end::RigidEnd;
pub use solver::RigidSolver;
pub use start::RigidStart;

use pbd2d_components::rigid::RigidContacts;
use pbd2d_core::Registry;

pub(crate) fn register(registry: &mut Registry) {
    add_systems!(registry: RigidCollision, RigidEnd, RigidSolver, RigidStart);
    crate::contacts::add_source::<RigidContacts>(registry);
    registry.on_built(members::give_seat);
}
