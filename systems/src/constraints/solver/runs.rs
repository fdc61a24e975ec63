//! A run of batches, and how a kernel goes through it.

use glam::DVec2;
use pbd2d_components::constraints::{Batch, Constraints, LANES, Rest, batches_of};
use pbd2d_core::Step;

use super::method::Method;

/// k and a.
#[derive(Clone, Copy)]
pub struct Response {
    pub stiffness: f64,
    pub softness: f64,
}

impl Response {
    /// Where the error is positive, and where it is negative.
    #[inline]
    pub fn of<Kind, const N: usize, R: Rest>(
        constraints: &Constraints<Kind, N, R>,
        step: &Step,
        sweep: Sweep,
    ) -> [Self; 2] {
        let settings = (constraints.stiffness(), constraints.compliance());
        [settings, constraints.compression().unwrap_or(settings)].map(|(stiffness, compliance)| {
            Self {
                // Two visits of this stiffness leave as much of an error as one of the whole.
                stiffness: sweep.relaxation
                    * if sweep.returns { 1.0 - (1.0 - stiffness).sqrt() } else { stiffness },
                softness: compliance * step.inverse_dt_squared(),
            }
        })
    }
}

/// Whether any of the constraints has a compliance.
#[inline]
pub fn is_soft<Kind, const N: usize, R: Rest>(constraints: &Constraints<Kind, N, R>) -> bool {
    constraints.compliance() > 0.0 || constraints.compression().is_some_and(|(_, own)| own > 0.0)
}

/// What a kernel does in one pass.
#[derive(Clone, Copy)]
pub struct Sweep {
    /// Whether it comes back through the constraints in reverse order. The two visits share λ.
    pub returns: bool,
    /// How many multipliers each constraint has.
    pub rows: usize,
    pub method: Method,
    /// What each correction is multiplied by.
    pub relaxation: f64,
}

impl Sweep {
    pub const ONCE: Self =
        Self { returns: false, rows: 1, method: Method::GaussSeidel, relaxation: 1.0 };

    /// With one multiplier each. It comes back if it `may`, and the order of the constraints matters.
    #[inline]
    pub fn over<Kind, const N: usize, R>(constraints: &Constraints<Kind, N, R>, may: bool) -> Self {
        Self { returns: may && batches_of(constraints).share_points, ..Self::ONCE }
    }

    /// Jacobi's method has no order to come back in.
    #[inline]
    pub fn by(self, method: Method, relaxation: f64) -> Self {
        Self { returns: self.returns && method == Method::GaussSeidel, method, relaxation, ..self }
    }
}

/// Batches to solve, with the points that their indices refer to.
pub struct Run<'a, const N: usize, R> {
    pub positions: &'a mut [DVec2],
    pub inverse_masses: &'a [f64],
    pub batches: &'a [Batch<N, R>],
    /// The rows of each batch, or empty if λ makes no difference.
    pub multipliers: &'a mut [[f64; LANES]],
    pub response: Response,
    /// The response where the error is negative.
    pub compression: Response,
    /// Empty unless the batches are shuffled.
    pub(super) order: &'a [u32],
    pub sweep: Sweep,
}

impl<'a, const N: usize, R> Run<'a, N, R> {
    /// The indices of the batches, in the order in which to solve them.
    #[inline(always)]
    pub fn order(&self) -> impl Iterator<Item = usize> + use<'a, N, R> {
        let order = self.order;
        turns(self.batches.len(), self.sweep)
            .map(|turn| order.get(turn).map_or(turn, |batch| *batch as usize))
    }

    /// The run of the first so many batches, whose points end at `points`, and that of the others.
    pub(super) fn split(self, points: usize, batches: usize) -> (Self, Self) {
        let (positions, later_positions) = self.positions.split_at_mut(points);
        let (inverse_masses, later_inverses) = self.inverse_masses.split_at(points);
        let (multipliers, later_multipliers) =
            self.multipliers.split_at_mut((batches * self.sweep.rows).min(self.multipliers.len()));
        let (order, later_order) = self.order.split_at(batches.min(self.order.len()));
        let (batches, later_batches) = self.batches.split_at(batches);
        let later = Self {
            positions: later_positions,
            inverse_masses: later_inverses,
            batches: later_batches,
            multipliers: later_multipliers,
            order: later_order,
            ..self
        };
        (Self { positions, inverse_masses, batches, multipliers, order, ..self }, later)
    }

    pub(super) fn reborrow(&mut self) -> Run<'_, N, R> {
        Run { positions: self.positions, multipliers: self.multipliers, ..*self }
    }
}

/// The numbers below `count`, and then the same backwards if the sweep returns.
#[inline(always)]
pub fn turns(count: usize, sweep: Sweep) -> impl Iterator<Item = usize> {
    (0..count << usize::from(sweep.returns)).map(move |turn| turn.min(2 * count - 1 - turn))
}
