//! A joint as rows: each is one coordinate of its two ends, and a law that this must keep.

use glam::DVec2;
use pbd2d_core::{Result, Value, check};
use serde::{Deserialize, Serialize};

use crate::geometry::{Pose, angle_between};

/// A number that says how the first end of a joint stands to the second. Angles are in radians.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Coordinate {
    /// Its place along the second's x axis.
    X,
    /// Its place along the second's y axis.
    Y,
    /// Its angle from the second's.
    Angle,
    /// The distance between the two.
    Distance,
    /// How far the second has turned, plus the first's turn times this ratio. Both are taken from the line between
    /// the two, as teeth that mesh on that line take them.
    Mesh(f64),
}

/// How a [`Coordinate`] grows as the two ends move. A load along it acts in the same proportions.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gradient {
    /// For a shift of the first end. The second has the opposite.
    pub shift: DVec2,
    /// For a turn of each end about itself.
    pub turns: [f64; 2],
}

impl Coordinate {
    /// Whether it is an angle, and its load a torque.
    #[inline]
    pub fn is_angular(self) -> bool {
        matches!(self, Self::Angle | Self::Mesh(_))
    }

    /// Its value for ends with these poses. An angle is taken within half a turn of `near`. A mesh has changes only.
    #[inline]
    pub fn value(self, [first, second]: [Pose; 2], near: f64) -> f64 {
        match self {
            Self::X => second.undo(first.at).x,
            Self::Y => second.undo(first.at).y,
            Self::Angle => {
                near + libm::remainder(
                    angle_between(second.heading, first.heading) - near,
                    std::f64::consts::TAU,
                )
            }
            Self::Distance => first.at.distance(second.at),
            Self::Mesh(_) => 0.0,
        }
    }

    /// How much it grows as the ends go from some poses to others, and turn by these angles on the way.
    #[inline]
    pub fn change(self, from: [Pose; 2], to: [Pose; 2], turns: [f64; 2]) -> f64 {
        match self {
            Self::Angle => turns[0] - turns[1],
            Self::Mesh(ratio) => {
                let line = angle_between(from[0].at - from[1].at, to[0].at - to[1].at);
                ratio * (turns[0] - line) + turns[1] - line
            }
            _ => self.value(to, 0.0) - self.value(from, 0.0),
        }
    }

    /// Its gradient for ends with these poses.
    #[inline]
    pub fn gradient(self, [first, second]: [Pose; 2]) -> Gradient {
        let gap = first.at - second.at;
        let along = |axis: DVec2| Gradient { shift: axis, turns: [0.0, axis.perp_dot(gap)] };
        match self {
            Self::X => along(second.heading),
            Self::Y => along(second.heading.perp()),
            Self::Angle => Gradient { shift: DVec2::ZERO, turns: [1.0, -1.0] },
            Self::Distance => Gradient { shift: gap.normalize_or_zero(), turns: [0.0; 2] },
            Self::Mesh(ratio) => {
                let across = gap.perp() / gap.length_squared().max(f64::MIN_POSITIVE);
                Gradient { shift: across * (-1.0 - ratio), turns: [ratio, 1.0] }
            }
        }
    }
}

/// What a joint asks of a [`Coordinate`], in metres or radians.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Law {
    /// It stays from `min` to `max`, which may be equal or infinite.
    Within { min: f64, max: f64 },
    /// It is pulled towards `rest`, with a compliance above 0 in m/N, and damping in N·s/m.
    Spring { rest: f64, compliance: f64, damping: f64 },
    /// It grows by `speed` in a second, under a load of at most `most`.
    Drive { speed: f64, most: f64 },
}

impl Law {
    /// It stays at `value`.
    pub const fn at(value: f64) -> Self {
        Self::Within { min: value, max: value }
    }

    /// The share of a substep's move that a spring is stretched by when its pull is taken, if the inverse mass that it
    /// moves is `w`. A slow spring is taken as the substep begins, which loses no energy, and a fast one as it ends,
    /// which is stable.
    #[inline]
    pub fn foresight(compliance: f64, w: f64, h: f64) -> f64 {
        let quickness = 10.0 * w * h * h;
        1.0 / (1.0 + (compliance / quickness).powi(2))
    }
}

/// One demand of a joint.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// What it measures.
    pub coordinate: Coordinate,
    /// What it asks of that.
    pub law: Law,
}

impl Value for Row {
    fn check(&self) -> Result<()> {
        match self.law {
            Law::Within { min, max } => {
                check::require(min <= max, "its min must not be above its max", &(min, max))
            }
            Law::Spring { compliance, damping, .. } => {
                check::positive(&compliance).and(check::non_negative(&damping))
            }
            Law::Drive { most, .. } => {
                check::require(most >= 0.0, "its load must not be negative", &most)
            }
        }
    }
}
