//! How far two bodies may have moved against each other, and so whether their contacts still hold.
//!
//! Finding contacts costs several times as much as solving them. Those within a margin are known, so
//! none can be missed before the bodies have travelled that far.

use fearless_simd::Level;
use glam::{Vec4, Vec4Swizzles};
use pbd2d_components::body::{Boundary, Points};
use pbd2d_components::contacts::{Age, Bounds};

use super::Margins;
use super::boxes::{self, Corners};

/// Contacts are carried into a new frame only if it should end with this share of the skin left of their margin. A heap
/// that is being shaken tangles more often with older ones.
const RESERVE: f64 = 0.75;

/// How far a body's points move to the right, up, to the left and down.
#[derive(Clone, Copy)]
pub struct Motion {
    /// In this substep, to judge by their velocities.
    substep: Vec4,
    /// In the last frame, edits included. Known only as a frame begins.
    frame: Vec4,
}

impl Motion {
    pub const UNKNOWN: Self = Self { substep: Vec4::INFINITY, frame: Vec4::INFINITY };

    /// That of a substep is endless if constraints have just moved a point so far that it may have
    /// passed something: a quarter of an edge in a solid, and otherwise half the radius.
    #[inline(never)]
    pub fn of(
        points: &Points,
        boundary: &Boundary,
        radius: f64,
        Bounds { marks, .. }: &mut Bounds,
        level: Level,
        margins: &Margins,
    ) -> Self {
        let reaches = |(least, most): Corners| Vec4::from((most.as_vec2(), -least.as_vec2()));
        let ((least, most), shift) = boxes::motion(level, points, margins.dt);
        let is_solid = boundary.segments.len() == boundary.solid_count as usize;
        let safe_shift = if is_solid { boundary.mean_length / 4.0 } else { radius / 2.0 };
        let substep = if shift < safe_shift {
            reaches((least * margins.dt, most * margins.dt))
        } else {
            Vec4::INFINITY
        };
        if !margins.begins_frame {
            return Self { substep, ..Self::UNKNOWN };
        }
        if marks.taken != margins.now {
            let is_known = marks.taken.is_in(margins.frame.wrapping_sub(1))
                && marks.places.len() == points.previous().len();
            marks.drift = is_known.then(|| boxes::moves(level, &marks.places, points.previous()));
            marks.taken = margins.now;
            points.previous().clone_into(&mut marks.places);
        }
        Self { substep, frame: marks.drift.map_or(Vec4::INFINITY, reaches) }
    }
}

/// The most that a point of one body gains on the other, in this substep and in the last frame.
#[derive(Clone, Copy)]
pub struct Travel {
    substep: f32,
    frame: f32,
}

impl Travel {
    #[inline(always)]
    pub fn between(first: Motion, second: Motion) -> Self {
        let gain = |a: Vec4, b: Vec4| (a + b.zwxy()).max_element();
        Self {
            substep: gain(first.substep, second.substep),
            frame: gain(first.frame, second.frame),
        }
    }

    /// Whether the two are within `margin` of where they were and will be, a frame from its start.
    #[inline]
    pub fn is_still(self, margin: f64, margins: &Margins) -> bool {
        f64::from(self.frame).max(f64::from(self.substep) * margins.substeps_left) < margin
    }

    /// Adds it to an age. Returns whether the contacts must be found anew, as that has reached `margin`
    /// or is not known, and then counts from there.
    #[inline(always)]
    pub fn expires(self, age: &mut Age, margin: f64, margins: &Margins) -> bool {
        let [last, next] = std::mem::replace(&mut age.known, [margins.now, margins.next]);
        let mut ahead = 0.0;
        if margins.begins_frame && last != margins.now {
            // What the frame really did replaces the sum over its substeps, in which a vibration adds up.
            age.carried += self.frame;
            age.travel = age.carried;

            ahead =
                f64::from(self.substep) * (margins.substeps_left - 1.0) + margins.skin * RESERVE;
        }
        age.travel += self.substep;
        let holds =
            (last == margins.now || next == margins.now) && f64::from(age.travel) + ahead < margin;
        if !holds {
            (age.travel, age.carried) =
                (0.0, if margins.begins_frame { 0.0 } else { f32::INFINITY });
        }
        !holds
    }
}
