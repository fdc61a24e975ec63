//! A quick test that a manifold still holds, which spares most pairs a look.
//!
//! It never passes where [`Setting::spare`](super::pairs::Setting::spare) would fail, so results do not depend on when it was
//! set. It goes by where the two are against each other, since a whole heap may fall or sway.

use glam::{DVec2, Vec2};

use super::nodes::{Node, Twist};

/// What is left for rounding, as a share of the skin.
pub const ROUNDING: f64 = 1e-3;

/// Where a node will be by the end of the substep, and how far its turns will have taken a corner.
#[derive(Clone, Copy, Default)]
pub struct Prospect {
    at: DVec2,
    swing: f64,
    /// Whether it has been moved at once, so that its manifolds are to be found again however near they are.
    pub has_jumped: bool,
}

impl Prospect {
    /// Every guard lapses of a node that has strayed without bound.
    #[inline(always)]
    pub fn of(node: &Node, velocity: &Twist, h: f64) -> Self {
        let swing = (node.turned + velocity.angular.abs() * h) * node.reach;
        Self {
            at: node.pose.at + velocity.linear * h,
            swing: if node.strayed >= f64::MAX { f64::INFINITY } else { swing },
            has_jumped: node.strayed == f64::INFINITY,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Guard {
    /// From the second node to the first, at their marks.
    offset: Vec2,
    /// What the change in that and the two swings may add up to.
    limit: f64,
}

impl Guard {
    pub const LAPSED: Self = Self { offset: Vec2::ZERO, limit: f64::NEG_INFINITY };

    /// For two nodes that had this `offset` at their marks, and whose turns since have left so much `room`.
    #[inline(always)]
    pub fn new([a, b]: [&Node; 2], offset: DVec2, room: f64, skin: f64) -> Self {
        let rounding = (offset - offset.as_vec2().as_dvec2()).abs().element_sum() + ROUNDING * skin;
        Self {
            offset: offset.as_vec2(),
            limit: a.turned * a.reach + b.turned * b.reach + room - rounding,
        }
    }

    #[inline(always)]
    pub fn holds(&self, a: &Prospect, b: &Prospect) -> bool {
        (a.at - b.at - self.offset.as_dvec2()).abs().element_sum() + a.swing + b.swing < self.limit
    }
}
