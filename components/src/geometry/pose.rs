//! Places with a direction.

use glam::DVec2;

use serde::{Deserialize, Serialize};

use super::direction;

/// A rotation followed by a translation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// Where the origin goes.
    pub at: DVec2,
    /// Where the unit vector along x points.
    pub heading: DVec2,
}

impl Pose {
    /// The pose that moves nothing.
    pub const IDENTITY: Self = Self { at: DVec2::ZERO, heading: DVec2::X };

    /// A pose at `at`, turned counter-clockwise by `degrees`.
    pub fn new(at: DVec2, degrees: f64) -> Self {
        let heading = if degrees == 0.0 { DVec2::X } else { direction(degrees.to_radians()) };
        Self { at, heading }
    }

    /// Turns a direction.
    #[inline]
    pub fn turn(self, vector: DVec2) -> DVec2 {
        self.heading.rotate(vector)
    }

    /// Turns a direction back.
    #[inline]
    pub fn turn_back(self, vector: DVec2) -> DVec2 {
        DVec2::new(self.heading.dot(vector), self.heading.perp_dot(vector))
    }

    /// Takes a place from inside the pose's frame to outside it.
    #[inline]
    pub fn apply(self, local: DVec2) -> DVec2 {
        self.at + self.turn(local)
    }

    /// Takes a place from outside the pose's frame to inside it.
    #[inline]
    pub fn undo(self, place: DVec2) -> DVec2 {
        (self.heading * DVec2::new(1.0, -1.0)).rotate(place - self.at)
    }

    /// The pose that undoes this one.
    #[must_use]
    #[inline]
    pub fn inverse(self) -> Self {
        Self { at: self.undo(DVec2::ZERO), heading: self.heading * DVec2::new(1.0, -1.0) }
    }

    /// The pose of a frame that has the pose `inner` inside this one.
    #[must_use]
    #[inline]
    pub fn nest(self, inner: Self) -> Self {
        Self { at: self.apply(inner.at), heading: self.turn(inner.heading) }
    }
}
