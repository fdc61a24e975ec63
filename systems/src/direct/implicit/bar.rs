//! One bar. With the stiffness k, the direction n and the error C = length − rest, a shift Δ of its
//! first end against its second gives it the force
//!
//! ```text
//! f = k·(C + n·Δ)
//! ```
//!
//! and it adds k·nnᵀ + (max(f, 0)/length)·(I − nnᵀ) to the matrix. The second term is the geometric
//! stiffness of Tournier et al. 2015. It takes the f of the last iteration, as k·C would be wild.

use glam::DVec2;

use super::MOST_RELEASES;
use crate::maths::sparse::{Block, Equations};

/// How far the force that a solve has used may point away from the bar, in radians.
pub(super) const DIRECTION_TOLERANCE: f64 = 2e-3;

/// A bar, and where its solve stands.
#[derive(Clone, Copy, Default)]
pub struct Bar {
    pub ends: [u32; 2],
    pub rest: f64,
    /// In N/m, when it is too short and when it is too long.
    pub stiffness: [f64; 2],
    /// Whether an error that it begins the substep with is a fault, rather than a spring's stretch.
    pub is_mendable: bool,
    /// The error in length that is accepted.
    pub tolerance: f64,
    /// The mean force over the substep: the last one before a solve, and this one after it.
    pub load: f64,
    /// The force after the last step that converged.
    pub(super) settled: f64,
    /// How much longer than at rest it counts as being, while it is mended.
    pub(super) excess: f64,
    /// The length that it is to have after this step.
    pub(super) aim: f64,
    pub(super) force: f64,
    pub(super) length: f64,
    direction: DVec2,
    /// The geometric stiffness in the matrix.
    across: f64,
    is_taut: bool,
    releases: u8,
}

/// What an iteration found, with the worst last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    Converged,
    /// The equations were the right ones, but have not been met yet.
    Inexact,
    /// Something took hold or let go, so the equations have changed.
    Switched,
}

impl Bar {
    /// A bar that last carried `load`.
    #[inline]
    pub fn new(
        ends: [u32; 2],
        rest: f64,
        stiffness: [f64; 2],
        tolerance: f64,
        load: f64,
        is_mendable: bool,
    ) -> Self {
        Self { ends, rest, stiffness, tolerance, load, is_mendable, ..Self::default() }
    }

    #[inline(always)]
    pub(super) fn offset(&self, places: &[DVec2]) -> DVec2 {
        places[self.ends[0] as usize] - places[self.ends[1] as usize]
    }

    /// Takes its length and direction, and the geometric stiffness that goes with its force.
    #[inline(always)]
    fn measure(&mut self, positions: &[DVec2]) {
        let offset = self.offset(positions);
        self.length = offset.length();
        if self.length > self.tolerance {
            let inverse = 1.0 / self.length;
            self.direction = offset * inverse;
            self.across = if self.force > 0.0 { self.force * inverse } else { 0.0 };
        } else {
            self.direction = offset.normalize_or(DVec2::X);
            self.across = 0.0;
        }
        if self.rest == 0.0 {
            self.across = self.stiffness[1];
        }
    }

    /// Begins a solve from the first guess.
    #[inline(always)]
    pub(super) fn begin(&mut self, positions: &[DVec2]) {
        (self.force, self.releases) = (self.settled, 0);
        self.measure(positions);
        self.is_taut = self.force > 0.0 || self.length - self.aim > -self.tolerance;
    }

    #[inline(always)]
    fn present_stiffness(&self) -> f64 {
        self.stiffness[usize::from(self.is_taut)]
    }

    #[inline(always)]
    pub(super) fn assemble(&self, pair: usize, equations: &mut Equations) {
        let along = self.present_stiffness();
        let load = self.direction * (along * (self.aim - self.length));
        let block = Block::aligned(self.direction, along, self.across);
        equations.add_spring(pair, self.ends, block, load);
    }

    /// Follows the points, which have moved by `shifts`. Forces below `trifle` times the tolerance
    /// would move nothing by more than that.
    #[inline(always)]
    pub(super) fn update(&mut self, positions: &[DVec2], shifts: &[DVec2], trifle: f64) -> Verdict {
        let (shift, stiffness, across) =
            (self.offset(shifts), self.present_stiffness(), self.across);
        let stretch = self.length - self.aim + self.direction.dot(shift);
        let swing = self.direction.perp_dot(shift);
        self.force = stiffness * stretch;
        self.measure(positions);

        let (error, trifle) = (self.length - self.aim, trifle * self.tolerance);
        if self.stiffness[0] != self.stiffness[1] {
            if self.is_taut && self.force < -trifle && self.releases < MOST_RELEASES {
                (self.is_taut, self.releases) = (false, self.releases + 1);
                return Verdict::Switched;
            }
            if !self.is_taut && error > self.tolerance {
                self.is_taut = true;
                return Verdict::Switched;
            }
        }
        // A geometric stiffness left over from a far larger force holds the bar back from turning.
        let false_force = (across - self.across) * swing.abs();
        let is_exact = ((error - stretch).abs() <= self.tolerance || stiffness == 0.0)
            && false_force <= DIRECTION_TOLERANCE * self.force.abs() + trifle;
        if is_exact { Verdict::Converged } else { Verdict::Inexact }
    }

    /// How far it began the substep from the length that its force accounts for.
    pub(super) fn misfit(&self, length: f64) -> f64 {
        let error = length - self.rest;
        let stiffness = self.stiffness[usize::from(error > 0.0)];
        if stiffness > 0.0 { error - self.load / stiffness } else { 0.0 }
    }
}
