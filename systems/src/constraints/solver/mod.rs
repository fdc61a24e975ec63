//! The XPBD solver that the systems of this subject share, and its kernels.

pub mod area;
pub mod bundle;
pub mod distance;
mod jacobi;
pub mod lanes;
pub mod measures;
mod method;
pub mod pass;
pub mod rope;
pub mod runs;
pub mod stretch;
mod strips;
pub mod xpbd;

use pbd2d_components::body::{Firmness, Points};
use pbd2d_components::constraints::{Constraints, Implicit};

pub use method::{Method, check_relaxation};
use runs::Response;

/// The bodies whose constraints of a kind no other solver has taken on.
#[inline]
pub fn left_to_xpbd<'a, Kind: 'a, const N: usize>(
    bodies: impl Iterator<Item = (&'a mut Points, &'a mut Constraints<Kind, N>, Option<&'a Implicit>)>,
) -> impl Iterator<Item = (&'a mut Points, &'a mut Constraints<Kind, N>)> {
    bodies
        .filter(|(_, set, implicit)| implicit.is_none() || set.stiffness() < 1.0)
        .map(|(points, set, _)| (points, set))
}

/// How far a length or an area is off, as a share of what it should be.
pub fn strain(now: f64, rest: f64) -> f64 {
    if rest == 0.0 { 0.0 } else { now / rest - 1.0 }
}

/// How firmly springs of this response hold a body, going by the heaviest of a few of its points.
#[inline]
pub fn bracing(points: &Points, Response { stiffness, softness }: Response) -> Firmness {
    const SAMPLES: usize = 7;
    let masses = points.masses();
    let heaviest =
        || masses.iter().step_by(masses.len() / SAMPLES + 1).fold(0.0, |most, own| own.max(most));
    Firmness::Braced(if softness == 0.0 {
        stiffness
    } else {
        stiffness / (1.0 + softness * heaviest() / 2.0)
    })
}
