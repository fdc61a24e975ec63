//! A manifold's separations as its nodes move. With the normal n, the arms r and the turns θ since it was found,
//!
//! ```text
//! s = s₀ + n·Δ(x₁ − x₂) + (r₁×n)·θ₁ − (r₂×n)·θ₂
//! ```

use glam::DVec2;
use pbd2d_components::geometry::{Pose, angle_between};
use pbd2d_components::rigid::RigidPair;

/// How the two nodes stood when a manifold was found, and its separations then.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Datum {
    offset: DVec2,
    headings: [DVec2; 2],
    separations: [f64; 2],
}

impl Datum {
    #[inline(always)]
    pub fn of(RigidPair { marks: [a, b], points: [low, high], .. }: &RigidPair) -> Self {
        let separations = [low.separation, high.separation];
        Self { offset: a.at - b.at, headings: [a.heading, b.heading], separations }
    }

    /// Those with the nodes in these poses. `levers` has r×n of each node for each point.
    #[inline(always)]
    pub fn separations(&self, normal: DVec2, levers: [[f64; 2]; 2], [a, b]: [Pose; 2]) -> [f64; 2] {
        let turns =
            [small_angle(self.headings[0], a.heading), small_angle(self.headings[1], b.heading)];
        let opened = normal.dot(a.at - b.at - self.offset);
        let of = |point: usize| {
            self.separations[point] + opened + levers[point][0] * turns[0]
                - levers[point][1] * turns[1]
        };
        [of(0), of(1)]
    }
}

#[inline(always)]
fn small_angle(from: DVec2, to: DVec2) -> f64 {
    let sine = from.perp_dot(to);
    if from.dot(to) > 0.999 {
        sine + sine * sine * sine * (1.0 / 6.0)
    } else {
        angle_between(from, to)
    }
}
