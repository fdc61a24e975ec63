//! Shapes that a mesh can only approach.

use std::f64::consts::{PI, TAU};

use glam::DVec2;
use serde::{Deserialize, Serialize};

/// The true form of a round shape, in metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Round {
    /// All that is within a radius of a segment. With both ends in one place it is a disc.
    Solid([DVec2; 2], f64),
    /// A thin hoop of this radius around the origin.
    Hoop(f64),
}

impl Round {
    /// `None` if that scale would not leave it round.
    pub(crate) fn scaled(self, scale: DVec2) -> Option<Self> {
        let factor = Some(scale.x.abs()).filter(|factor| *factor == scale.y.abs())?;
        Some(match self {
            Self::Solid(ends, radius) => Self::Solid(ends.map(|end| end * scale), radius * factor),
            Self::Hoop(radius) => Self::Hoop(radius * factor),
        })
    }

    /// Its mass, and its moment of inertia about its middle, at a density of 1.
    pub(crate) fn moments(self) -> [f64; 2] {
        match self {
            Self::Solid([from, to], r) => {
                let l = from.distance(to);
                let (disc, band) = (PI * r * r, 2.0 * r * l);
                // Each half of the disc has its centre 4r/3π beyond an end.
                let caps = r * r / 2.0 + l * l / 4.0 + l * 4.0 * r / (3.0 * PI);
                [disc + band, disc * caps + band * (l * l + 4.0 * r * r) / 12.0]
            }
            Self::Hoop(r) => [TAU * r, TAU * r * r * r],
        }
    }
}
