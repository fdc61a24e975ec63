//! The convex shapes that a probe can have.

use arrayvec::ArrayVec;
use glam::DVec2;
use pbd2d_components::geometry::{Pose, extent};
use pbd2d_core::{Result, check};

use crate::maths::box_tree::{Corners, pad};

/// A circle, a capsule or a box, where it stands in the world. Lengths are in metres.
#[derive(Clone, Debug, PartialEq)]
pub struct Volume {
    /// Counter-clockwise.
    pub(super) corners: ArrayVec<DVec2, 4>,
    pub(super) radius: f64,
}

impl Volume {
    /// All within `radius` of `center`.
    pub fn circle(center: impl Into<DVec2>, radius: f64) -> Self {
        Self { corners: ArrayVec::from_iter([center.into()]), radius }
    }

    /// All within `radius` of a segment.
    pub fn capsule(from: impl Into<DVec2>, to: impl Into<DVec2>, radius: f64) -> Self {
        Self { corners: ArrayVec::from_iter([from.into(), to.into()]), radius }
    }

    /// A box that is turned about its `center`, counter-clockwise.
    pub fn rectangle(center: impl Into<DVec2>, size: impl Into<DVec2>, degrees: f64) -> Self {
        let (pose, half) = (Pose::new(center.into(), degrees), size.into().abs() / 2.0);
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
            .map(|corner| pose.apply(half * DVec2::from(corner)));
        Self { corners: corners.into(), radius: 0.0 }
    }

    pub(super) fn check(&self) -> Result<()> {
        self.corners.iter().try_for_each(|corner| check::field("volume", corner, |_| Ok(())))?;
        check::field("radius", &self.radius, check::non_negative)
    }

    /// A circle has one, of no length.
    pub(super) fn sides(&self) -> impl Iterator<Item = [DVec2; 2]> + Clone {
        let count = self.corners.len();
        (0..if count > 2 { count } else { 1 })
            .map(move |side| [self.corners[side], self.corners[(side + 1) % count]])
    }

    pub(super) fn bounds(&self) -> Corners {
        pad(extent(self.corners.iter().copied()), self.radius)
    }
}
