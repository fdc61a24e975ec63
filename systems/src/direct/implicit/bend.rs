//! The angle between two edges, with the gradients of `StencilBending`.

use std::f64::consts::TAU;

use glam::DVec2;
use pbd2d_components::geometry::{angle_between, pick};

use super::bar::Verdict;
use super::complex::outer;
use crate::maths::sparse::{Block, Equations};

/// The error in radians that is accepted.
const TOLERANCE: f64 = 1e-5;

#[derive(Clone, Copy, Default)]
pub struct Bend {
    points: [u32; 3],
    /// In radians, and in N·m a radian.
    rest: f64,
    stiffness: f64,
    aim: f64,
    error: f64,
    gradients: [DVec2; 3],
}

impl Bend {
    pub fn new(points: [u32; 3], rest: f64, stiffness: f64) -> Self {
        Self { points, rest, stiffness, ..Self::default() }
    }

    /// How far three places bend beyond `rest`.
    pub fn error([first, middle, last]: [DVec2; 3], rest: f64) -> f64 {
        libm::remainder(angle_between(middle - first, last - middle) - rest, TAU)
    }

    pub(super) fn pairs(&self) -> [[u32; 2]; 3] {
        let [a, b, c] = self.points;
        [[a, b], [b, c], [c, a]]
    }

    fn measure(&mut self, positions: &[DVec2]) {
        let places @ [first, middle, last] = pick(positions, self.points);
        let ends = [middle - first, last - middle]
            .map(|side| side.perp() / side.length_squared().max(f64::MIN_POSITIVE.sqrt()));
        (self.error, self.gradients) =
            (Self::error(places, self.aim), [ends[0], -ends[0] - ends[1], ends[1]]);
    }

    pub(super) fn begin(&mut self, positions: &[DVec2], keeps_shape: bool) {
        self.aim =
            if keeps_shape { Self::error(pick(positions, self.points), 0.0) } else { self.rest };
        self.measure(positions);
    }

    pub(super) fn assemble(&self, pair: usize, equations: &mut Equations) {
        for (corner, next) in [(0, 1), (1, 2), (2, 0)] {
            let stiff = self.gradients[corner] * self.stiffness;
            equations.add_at(
                self.points[corner],
                Block::of(outer(stiff, self.gradients[corner])),
                -stiff * self.error,
            );
            equations.add_between(pair + corner, outer(stiff, self.gradients[next]));
        }
    }

    pub(super) fn update(&mut self, positions: &[DVec2], shifts: &[DVec2]) -> Verdict {
        let moves = pick(shifts, self.points).into_iter().zip(self.gradients);
        let foreseen = self.error + moves.map(|(shift, gradient)| shift.dot(gradient)).sum::<f64>();
        self.measure(positions);
        if (self.error - foreseen).abs() <= TOLERANCE {
            Verdict::Converged
        } else {
            Verdict::Inexact
        }
    }
}
