//! One pass of extended position-based dynamics (Macklin et al. 2016) over a body's batches:
//!
//! ```text
//! Δλ = −k·(C + a·λ) / (Σ wᵢ|∇ᵢC|² + a)        Δpᵢ = wᵢ·∇ᵢC·Δλ
//! ```
//!
//! λ starts each substep at 0 and adds up over its passes, so that a compliance means the same at
//! any number of them.

use fearless_simd::{Level, Simd, dispatch, prelude::*};
use glam::DVec2;
use pbd2d_components::{
    Points, PointsMut,
    constraints::{Batch, Constraints, LANES, PART_POINTS, Rest},
};
use pbd2d_core::Step;

use super::simd::{Lanes, Vectors, gather_numbers};

/// Batches to solve in order, with the points that their indices refer to.
pub struct Run<'a, const N: usize, R> {
    pub positions: &'a mut [DVec2],
    pub inverse_masses: &'a [f64],
    pub batches: &'a [Batch<N, R>],
    /// One for each batch, or empty if λ makes no difference.
    pub multipliers: &'a mut [[f64; LANES]],
    /// k
    pub stiffness: f64,
    /// a
    pub softness: f64,
}

impl<const N: usize, R> Run<'_, N, R> {
    /// Splits after so many parts, which have so many batches.
    fn split(self, parts: usize, batches: usize) -> (Self, Self) {
        let (positions, later_positions) = self.positions.split_at_mut(parts * PART_POINTS);
        let (inverse_masses, later_inverses) = self.inverse_masses.split_at(parts * PART_POINTS);
        let (multipliers, later_multipliers) =
            self.multipliers.split_at_mut(batches.min(self.multipliers.len()));
        let (batches, later_batches) = self.batches.split_at(batches);
        let later = Self {
            positions: later_positions,
            inverse_masses: later_inverses,
            batches: later_batches,
            multipliers: later_multipliers,
            ..self
        };
        (Self { positions, inverse_masses, batches, multipliers, ..self }, later)
    }
}

/// Hands `solve` each part of a body, on several threads if that pays, and then the seams.
/// `visits` is how often `solve` comes to each constraint.
#[inline]
pub fn for_each_run<Kind, const N: usize, R: Rest>(
    points: &mut Points,
    constraints: &mut Constraints<Kind, N, R>,
    step: &Step,
    visits: u32,
    solve: impl Fn(Run<'_, N, R>) + Sync,
) {
    let stiffness = constraints.stiffness();
    let softness = constraints.compliance() * step.inverse_dt_squared();
    let (layout, multipliers) = constraints.batches();
    let accumulates = step.passes() * visits > 1 && softness > 0.0;
    if step.pass() == 0 || !accumulates {
        multipliers.clear();
    }
    if accumulates {
        multipliers.resize(layout.batches.len(), [0.0; LANES]);
    }

    let PointsMut { positions, inverse_masses, .. } = points.arrays_mut();
    let batches = &layout.batches[..];
    if layout.part_lengths.len() <= 1 {
        return solve(Run { positions, inverse_masses, batches, multipliers, stiffness, softness });
    }
    let (batches, seams) = batches.split_at(layout.part_lengths.iter().sum());
    let (multipliers, seam_multipliers) =
        multipliers.split_at_mut(if accumulates { batches.len() } else { 0 });
    let parts = Run {
        positions: &mut *positions,
        inverse_masses,
        batches,
        multipliers,
        stiffness,
        softness,
    };
    for_each_part(parts, &layout.part_lengths, step.threaded(), &solve);
    solve(Run {
        positions,
        inverse_masses,
        batches: seams,
        multipliers: seam_multipliers,
        stiffness,
        softness,
    });
}

fn for_each_part<const N: usize, R: Rest>(
    run: Run<'_, N, R>,
    lengths: &[usize],
    threaded: bool,
    solve: &(impl Fn(Run<'_, N, R>) + Sync),
) {
    if lengths.len() == 1 {
        return solve(run);
    }
    let (early, late) = lengths.split_at(lengths.len() / 2);
    let (first, second) = run.split(early.len(), early.iter().sum());
    let first = || for_each_part(first, early, threaded, solve);
    let second = || for_each_part(second, late, threaded, solve);
    if threaded {
        rayon::join(first, second);
    } else {
        first();
        second();
    }
}

/// Works out Δλ for the lanes of one batch.
pub struct Multiplier<'a, S: Simd> {
    stiffness: Lanes<S>,
    softness: Lanes<S>,
    total: Option<&'a mut [f64; LANES]>,
}

impl<S: Simd> Multiplier<'_, S> {
    /// Δλ for the error C and the weight Σ wᵢ|∇ᵢC|², divided by `scale`.
    ///
    /// A kernel whose gradients are `scale` times too long thus needs no division of its own. Lanes
    /// that cannot move, or that have no direction to move in, get 0.
    #[inline(always)]
    pub fn step(self, error: Lanes<S>, weight: Lanes<S>, scale: Lanes<S>) -> Lanes<S> {
        let simd = error.simd;
        let zero = Lanes::splat(simd, 0.0);
        let denominator = (weight + self.softness) * scale;
        let before = self.total.as_deref().map(|total| Lanes::load_array(simd, *total));
        let error = match before {
            Some(before) => error + self.softness * before,
            None => error,
        };
        let change = denominator.simd_gt(zero).select(-self.stiffness * error / denominator, zero);
        if let (Some(total), Some(before)) = (self.total, before) {
            (before + change * scale).store_array(total);
        }
        change
    }

    /// Δλ, cut down so that it changes C by no more than `most`.
    #[inline(always)]
    pub fn limited_step(self, error: Lanes<S>, weight: Lanes<S>, most: f64) -> Lanes<S> {
        let one = Lanes::splat(error.simd, 1.0);
        let total =
            self.total.as_deref().map_or(one * 0.0, |total| Lanes::load_array(error.simd, *total));
        // The change in C is this over the denominator of Δλ.
        let reach = (self.stiffness * (error + self.softness * total) * weight).abs();
        let allowed = (weight + self.softness) * most;
        let share = reach.simd_gt(allowed).select(allowed / reach, one);
        Self { stiffness: self.stiffness * share, ..self }.step(error, weight, one)
    }
}

/// A constraint on `N` points, solved in all lanes at once.
pub trait Kernel<const N: usize> {
    /// Moves the points `p`, whose inverse masses are `w`. It must be `#[inline(always)]`.
    fn project<S: Simd>(
        p: &mut [Vectors<S>; N],
        w: [Lanes<S>; N],
        rest: Lanes<S>,
        multiplier: Multiplier<'_, S>,
    );
}

/// One pass of the kernel `K` over one body.
#[inline]
pub fn solve<K: Kernel<N>, Kind, const N: usize>(
    level: Level,
    points: &mut Points,
    constraints: &mut Constraints<Kind, N>,
    step: &Step,
) {
    for_each_run(
        points,
        constraints,
        step,
        1,
        |run| dispatch!(level, simd => solve_run::<K, _, N>(simd, run)),
    );
}

#[inline(always)]
fn solve_run<K: Kernel<N>, S: Simd, const N: usize>(simd: S, run: Run<'_, N, f64>) {
    let Run { positions, inverse_masses, batches, multipliers, .. } = run;
    // With equal lengths, one bounds check serves both arrays.
    let inverse_masses = &inverse_masses[..positions.len()];
    let (stiffness, softness) =
        (Lanes::splat(simd, run.stiffness), Lanes::splat(simd, run.softness));
    let mut totals = multipliers.iter_mut();
    for Batch { points, rest } in batches {
        let mut p = [Vectors { x: stiffness, y: stiffness }; N];
        let mut w = [stiffness; N];
        for corner in 0..N {
            p[corner] = Vectors::gather(simd, positions, &points[corner]);
            w[corner] = gather_numbers(simd, inverse_masses, &points[corner]);
        }
        let multiplier = Multiplier { stiffness, softness, total: totals.next() };
        K::project(&mut p, w, Lanes::load_array(simd, *rest), multiplier);
        for corner in 0..N {
            p[corner].scatter(positions, &points[corner]);
        }
    }
}
