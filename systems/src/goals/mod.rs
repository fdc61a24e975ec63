//! Systems that move things towards their goals, and changing goals while they run.

mod bounds;
mod breaking;
mod commands;
mod draw;
mod glide;
mod handover;
mod link;
mod proxy;
mod report;
mod route;
mod row;
mod solver;
mod start;
mod target;
mod workspace;
mod zone;

pub use breaking::{JointBreaking, JointBroke};
pub use report::GoalReport;

pub use commands::{SetGoal, Steer};
pub use solver::{GoalSolver, WaypointReached};
pub use start::GoalStart;

use pbd2d_core::Registry;

pub(crate) fn register(registry: &mut Registry) {
    add_systems!(registry: GoalReport, GoalSolver, GoalStart, JointBreaking);
    registry.add_action::<SetGoal>().add_energy("Spring", report::spring_energy);
}
