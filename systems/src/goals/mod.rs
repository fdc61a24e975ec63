//! Systems that move things towards their goals.

mod draw;
mod key_control;
mod report;
mod solver;
mod start;

pub use key_control::KeyControl;
pub use report::GoalReport;
pub use solver::GoalSolver;
pub use start::GoalStart;
