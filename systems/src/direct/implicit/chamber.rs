//! The area A within an outline. It couples all of that outline, so its suction q is an unknown of its own:
//!
//! ```text
//! q = q₀ + k·∇A·Δp        q₀ = k·(A − A*),  or for a gas  P·(1 − A*/A)
//! ```

use glam::DVec2;
use pbd2d_components::geometry::double_area_within;

use super::bar::{DIRECTION_TOLERANCE, Verdict};
use super::complex::{outer, turning};
use crate::maths::sparse::{Block, Equations};

/// The share of its area by which it may be off.
const TOLERANCE: f64 = 1e-6;
/// A gas counts as having at least this share of the area that it aims at.
const LEAST_AREA: f64 = 0.05;

#[derive(Clone, Copy)]
pub enum Filling {
    /// With this compliance, in m³/N.
    Liquid(f64),
    /// With this pressure, in N/m.
    Gas(f64),
}

#[derive(Clone)]
pub struct Chamber {
    /// Where its points lie among those of all outlines.
    pub outline: std::ops::Range<usize>,
    rest: f64,
    filling: Filling,
    aim: f64,
    area: f64,
    suction: f64,
    /// That which the matrix has.
    used: f64,
}

fn sides(outline: &[u32]) -> impl Iterator<Item = [u32; 2]> {
    outline.iter().zip(outline.iter().cycle().skip(1)).map(|(from, to)| [*from, *to])
}

impl Chamber {
    pub fn new(outline: std::ops::Range<usize>, rest: f64, filling: Filling) -> Self {
        Self { outline, rest, filling, aim: rest, area: 0.0, suction: 0.0, used: 0.0 }
    }

    /// Each side of its outline, and the first point of that with its `own` unknown.
    pub(super) fn pairs(outline: &[u32], own: u32) -> impl Iterator<Item = [u32; 2]> {
        sides(outline).flat_map(move |side| [side, [side[0], own]])
    }

    /// q₀ and 1/k.
    fn law(&self) -> (f64, f64) {
        match self.filling {
            Filling::Liquid(compliance) => ((self.area - self.aim) / compliance, compliance),
            Filling::Gas(pressure) => {
                let area = self.area.max(LEAST_AREA * self.rest);
                (
                    pressure * (1.0 - self.aim.max(LEAST_AREA * self.rest) / area),
                    area * area / (pressure * self.rest),
                )
            }
        }
    }

    pub(super) fn begin(&mut self, outline: &[u32], positions: &[DVec2], keeps_shape: bool) {
        self.area = double_area_within(positions, outline) / 2.0;
        (self.aim, self.suction) = (if keeps_shape { self.area } else { self.rest }, 0.0);
    }

    pub(super) fn assemble(
        &mut self,
        (outline, own): (&[u32], u32),
        pair: usize,
        positions: &[DVec2],
        is_convex: bool,
        equations: &mut Equations,
    ) {
        let (suction, compliance) = self.law();
        self.used = if is_convex { 0.0 } else { self.suction };
        // The second half of its unknown is idle.
        equations.add_at(
            own,
            Block::aligned(DVec2::X, -compliance, 1.0),
            DVec2::X * (-suction * compliance),
        );
        let mut before = outline[outline.len() - 1];
        for (pair, [point, next]) in (pair..).step_by(2).zip(sides(outline)) {
            let gradient = (positions[before as usize] - positions[next as usize]).perp() / 2.0;
            equations.add_between(pair, turning(DVec2::Y * (-self.used / 2.0)));
            equations.add_between(pair + 1, outer(gradient, DVec2::X));
            before = point;
        }
    }

    pub(super) fn update(
        &mut self,
        (outline, own): (&[u32], u32),
        positions: &[DVec2],
        shifts: &[DVec2],
    ) -> Verdict {
        let (before, missed) = (self.area, double_area_within(shifts, outline) / 2.0);
        (self.area, self.suction) =
            (double_area_within(positions, outline) / 2.0, shifts[own as usize].x);
        let length = |places: &[DVec2]| {
            sides(outline)
                .map(|[a, b]| (places[a as usize] - places[b as usize]).abs().element_sum())
                .sum::<f64>()
        };
        let is_linear = matches!(self.filling, Filling::Liquid(_))
            || (self.area - before).powi(2) <= TOLERANCE * before * before;
        let is_exact = missed.abs() <= TOLERANCE * self.rest
            && (self.used - self.suction).abs() * length(shifts)
                <= DIRECTION_TOLERANCE
                    * self.suction.abs().max(self.used.abs())
                    * length(positions);
        if is_linear && is_exact { Verdict::Converged } else { Verdict::Inexact }
    }
}
