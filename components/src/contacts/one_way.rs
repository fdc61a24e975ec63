//! Obstacles that are solid from above only.

use std::sync::Arc;

use glam::DVec2;
use pbd2d_core::{Id, State};
use serde::{Deserialize, Serialize};

use crate::body::RestMesh;
use crate::geometry::{direction, pick};
use crate::joints::{JointKind, Joints};

/// The chords that stand for the upper half of a round end.
const CHORDS: u32 = 8;

/// What an `Obstacle` with `one_way` has besides.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OneWay {
    /// The entity that it is on.
    pub obstacle: Id,
    /// The stretches of its surface that face its own +y, in its own coordinates and each from left to right.
    pub tops: Arc<[[DVec2; 2]]>,
    /// The bodies nearby that it lets through, by id.
    pub passing: Vec<Id>,
}

impl OneWay {
    pub(super) fn tops_of(mesh: &RestMesh, radius: f64) -> Arc<[[DVec2; 2]]> {
        let flats = mesh.boundary().segments.iter().map(|segment| {
            let [to, from] = pick(mesh.positions(), segment.ends);
            let [from, to] =
                if segment.is_solid() || from.x < to.x { [from, to] } else { [to, from] };
            [from, to].map(|end| end + (to - from).perp().normalize_or_zero() * radius)
        });
        let rim = |step: u32| {
            direction(std::f64::consts::PI * f64::from(step) / f64::from(CHORDS)) * radius
        };
        let caps = mesh.positions().iter().flat_map(|corner| {
            (0..CHORDS).map(move |step| [corner + rim(step + 1), corner + rim(step)])
        });
        flats.chain(caps).filter(|[from, to]| from.x < to.x).collect()
    }
}

impl Joints for OneWay {
    fn joints(&self, add: &mut dyn FnMut([Id; 2], JointKind)) {
        self.passing.iter().for_each(|body| add([self.obstacle, *body], JointKind::Filter));
    }
}

impl State for OneWay {
    const NAME: &'static str = "pbd2d.OneWay";
}
