//! Constraints from outside this crate.

use glam::DVec2;
use pbd2d_core::{Component, Remap, Result};

use super::follow::carry;
use super::set::{Follow, List};
use super::{Constraints, Rest};

/// A constraint on `N` points of a body.
///
/// The same type is its component: [`Component::build`] inserts a `Constraints<Self, N, Self::Rest>`.
/// Those follow cuts and tears by themselves.
pub trait Constraint<const N: usize>: Component {
    /// What each constraint remembers of the rest pose, such as a length.
    type Rest: Rest;

    /// Whether C stays the same when its points are moved and turned together. If so it is swept both ways, and
    /// `KeepSpin` answers for it.
    const IS_OWN_FORCE: bool = false;

    /// The error C, which the solver drives to 0, and its gradient for each point. `None` leaves
    /// the points alone, as an inequality that holds does.
    fn evaluate(points: [DVec2; N], rest: Self::Rest) -> Option<(f64, [DVec2; N])>;

    /// For a constraint on an edge or a triangle that a cut divides: the rest value of one part,
    /// given the corners of the whole and of the part at rest.
    ///
    /// With `None`, which is the default, cuts through the body follow the edges that it has.
    fn divide(_rest: Self::Rest, _whole: [DVec2; N], _part: [DVec2; N]) -> Option<Self::Rest> {
        None
    }

    /// The rest value in a body that has been made `factor` times as large. With `None`, which is the default, the body
    /// cannot be scaled.
    fn rescale(_rest: Self::Rest, _factor: f64) -> Option<Self::Rest> {
        None
    }
}

impl<C: Constraint<N>, const N: usize> Follow<N, C::Rest> for C {
    fn follow(old: &Constraints<C, N, C::Rest>, piece: &Remap) -> Result<List<N, C::Rest>> {
        carry(old, piece, C::divide)
    }

    fn rescaled(rest: C::Rest, factor: f64) -> Option<C::Rest> {
        C::rescale(rest, factor)
    }
}
