//! The points of an island.

use glam::DVec2;
use pbd2d_components::direct::History;

use super::IMMOVABLE;

/// Where a point would go by itself, and how hard it is to move from there, in N/m.
#[derive(Clone, Copy, Default)]
pub(super) struct Inertia {
    pub goal: DVec2,
    pub stiffness: f64,
}

/// Who moves a point.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NodeKind {
    /// The island does.
    Own,
    /// It belongs to an ordinary body, and is only pushed off its course.
    Guest,
    /// It is locked, and stays on its course.
    Fixed,
}

/// One point.
#[derive(Clone, Copy)]
pub struct Node {
    pub kind: NodeKind,
    pub mass: f64,
    /// Where the substep begins. Taking out old overlap moves it, and `free` with it.
    pub start: DVec2,
    /// Where the substep would end without bars and rows.
    pub free: DVec2,
    /// It counts only for the island's own points.
    pub past: History,
    /// Where the substep ends, once it is solved.
    pub position: DVec2,
    /// Its velocity then.
    pub velocity: DVec2,
}

impl Node {
    pub(super) fn inverse_mass(&self) -> f64 {
        if self.kind == NodeKind::Fixed { 0.0 } else { 1.0 / self.mass }
    }

    #[inline(always)]
    pub(super) fn inertia(&self, goal: DVec2, inverse_beta: f64) -> Inertia {
        let stiffness =
            if self.kind == NodeKind::Fixed { IMMOVABLE } else { self.mass * inverse_beta };
        Inertia { goal, stiffness }
    }

    /// h²·a, from everything that has moved it so far.
    #[inline(always)]
    pub(super) fn drift(&self, h: f64) -> DVec2 {
        self.free - self.start - self.past.velocity * h
    }
}
