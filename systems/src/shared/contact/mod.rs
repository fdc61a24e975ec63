//! Contact between bodies.
//!
//! In the plane, two edges that do not cross are nearest at an end of one of them. So every contact
//! is one of a point with a segment, found in both directions: whole edges collide, and two that
//! lie along each other get a contact at each end of their overlap.

mod collider;
mod detect;
mod escape;
mod guard;
mod meeting;
mod pairs;
mod resolve;
mod sight;
mod survey;
mod untangle;

use std::cell::Cell;

use glam::DVec2;
use pbd2d_components::{
    Material, Physics, RestMesh,
    collision::{Boundary, NONE},
    tolerances,
};
use pbd2d_core::Step;

pub use guard::{note_crossings, undo_crossings};
pub use meeting::{Meeting, Target};
pub use pairs::{ROUNDS, for_each_pair, is_anything_bare, is_anything_stirring};
pub use resolve::{Blend, slip};

/// A point that cannot move does not push on an edge within this share of an end that cannot move
/// either. The other end would be levered away without bound.
const LEAST_LEVER: f64 = 0.1;

/// One substep, and its tolerances in the scene's units.
#[derive(Clone, Copy)]
pub struct Margins {
    pub skin: f64,
    pub shallow: f64,
    /// How much old overlap one substep removes.
    pub recovery: f64,
    pub least_bounce: f64,
    pub dt: f64,
    /// The frame and the substep.
    pub now: (u64, u32),
}

impl Margins {
    #[inline]
    pub fn new(physics: &Physics, step: &Step) -> Self {
        let scale = physics.length_scale;
        Self {
            skin: tolerances::SKIN * scale,
            shallow: tolerances::SHALLOW_DEPTH * scale,
            recovery: tolerances::RECOVERY_SPEED * scale * step.dt(),
            least_bounce: tolerances::LEAST_BOUNCE * scale,
            dt: step.dt(),
            now: (step.frame(), step.substep()),
        }
    }
}

/// One side of a contact. Its positions are cells because both sides may be the same body.
#[derive(Clone, Copy)]
pub struct Body<'a> {
    positions: &'a [Cell<DVec2>],
    previous: &'a [Cell<DVec2>],
    velocities: &'a [Cell<DVec2>],
    /// All zero for an obstacle.
    masses: &'a [f64],
    inverse_masses: &'a [f64],
    /// Whether it is an obstacle or has locked points.
    is_anchored: bool,
    /// Whether the direct solver moves it, and so answers for its contacts.
    is_direct: bool,
    mesh: &'a RestMesh,
    boundary: &'a Boundary,
    radius: f64,
    belt: f64,
    material: &'a Material,
}

impl Body<'_> {
    /// Where a point is.
    #[inline(always)]
    fn now(&self, point: u32) -> DVec2 {
        self.positions[point as usize].get()
    }

    /// Where a point was when the substep began.
    #[inline(always)]
    fn before(&self, point: u32) -> DVec2 {
        self.previous[point as usize].get()
    }

    /// Whether a surface with this outward direction could rest against `point`. It could not if
    /// the outline on either side of the point leads steeply into that surface.
    #[inline]
    fn can_face(&self, point: u32, outward: DVec2) -> bool {
        /// The squared sine of the steepest such slope, 30°.
        const STEEPEST: f64 = 0.25;
        self.boundary.flanks[point as usize].iter().filter(|flank| **flank != NONE).all(|flank| {
            let along = self.before(*flank) - self.before(point);
            let rise = along.dot(outward);
            rise >= 0.0
                || rise * rise <= STEEPEST * along.length_squared() * outward.length_squared()
        })
    }
}
