//! What a schedule can choose about the passes of any constraint.

use pbd2d_core::{Result, Value, check};
use serde::{Deserialize, Serialize};

/// How the constraints of one pass see each other's corrections.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Method {
    /// Each starts from where the last has left the points. They are taken by colours.
    #[default]
    GaussSeidel,
    /// All start from the same places, and each point takes the mean of their corrections. It needs several times as many
    /// passes, and favours no side.
    Jacobi,
}

impl Value for Method {}

/// The rule for a system's `relaxation`. From 2 on, passes diverge.
pub fn check_relaxation(factor: &f64) -> Result<()> {
    check::require(*factor > 0.0 && *factor < 2.0, "must lie between 0 and 2", factor)
}
