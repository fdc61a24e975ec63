//! One pass of extended position-based dynamics (Macklin et al. 2016) over a body's batches:
//!
//! ```text
//! Δλ = −k·(C + a·λ) / (Σ wᵢ|∇ᵢC|² + a)        Δpᵢ = wᵢ·∇ᵢC·Δλ
//! ```
//!
//! λ starts each substep at 0 and adds up over its passes, so that a compliance means the same at
//! any number of them.

use std::cell::RefCell;

use fearless_simd::{Level, Simd, prelude::*};
use pbd2d_components::body::Points;
use pbd2d_components::constraints::{Batch, Constraints, LANES, batches_of, workspace_of};
use pbd2d_core::Step;

use super::bundle::{Member, Positions, Transposed};
use super::lanes::for_each_batch;
use super::method::Method;
use super::pass::for_each_run;
use super::runs::{Response, Run, Sweep, is_soft, turns};
use crate::maths::simd::{Lanes, Vectors, dispatch};

/// Works out Δλ for the lanes of one batch.
pub struct Multiplier<'a, S: Simd> {
    stiffness: Lanes<S>,
    softness: Lanes<S>,
    compression: Response,
    total: Option<&'a mut [f64; LANES]>,
}

impl<'a, S: Simd> Multiplier<'a, S> {
    /// For constraints with this a in each lane, and the λ so far if that is kept.
    #[inline(always)]
    pub fn new(stiffness: f64, softness: Lanes<S>, total: Option<&'a mut [f64; LANES]>) -> Self {
        let compression = Response { stiffness, softness: 0.0 };
        Self { stiffness: Lanes::splat(softness.simd, stiffness), softness, compression, total }
    }

    /// As [`Multiplier::step`], for constraints that respond differently where C is negative.
    ///
    /// One that has pulled or pushed in this substep keeps to that side until its λ is back at 0.
    #[inline(always)]
    pub fn sided_step(self, error: Lanes<S>, weight: Lanes<S>, scale: Lanes<S>) -> Lanes<S> {
        let splat = |number: f64| Lanes::splat(error.simd, number);
        let zero = splat(0.0);
        let before =
            self.total.as_deref().map_or(zero, |total| Lanes::load_array(error.simd, *total));
        let pushes = before.simd_eq(zero).select(-error, before).simd_gt(zero);
        let stiffness = pushes.select(splat(self.compression.stiffness), self.stiffness);
        let softness = pushes.select(splat(self.compression.softness), self.softness);

        let denominator = weight + softness;
        let wanted = before - stiffness * (error + softness * before) / denominator;
        let after = pushes.select(wanted.max(zero), wanted.min(zero));
        let can_move = (denominator * scale).simd_gt(zero);
        if let Some(total) = self.total {
            can_move.select(after, before).store_array(total);
        }
        can_move.select((after - before) / scale, zero)
    }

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

    /// As [`Multiplier::step`], for constraints without a compliance whose λ is not kept.
    #[inline(always)]
    pub fn rigid_step(self, error: Lanes<S>, weight: Lanes<S>, scale: Lanes<S>) -> Lanes<S> {
        let (zero, denominator) = (Lanes::splat(error.simd, 0.0), weight * scale);
        denominator.simd_gt(zero).select(-self.stiffness * error / denominator, zero)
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

/// A kernel in two halves. A bundle does the first for a whole batch before it does the second, so that the
/// processor need not wait for each division in turn. Both must be `#[inline(always)]`.
pub trait Staged<const N: usize> {
    /// Δλ, in whatever scale `apply` takes it.
    fn change<S: Simd>(
        p: &[Vectors<S>; N],
        w: [Lanes<S>; N],
        rest: Lanes<S>,
        multiplier: Multiplier<'_, S>,
    ) -> Lanes<S>;

    fn apply<S: Simd>(p: &mut [Vectors<S>; N], w: [Lanes<S>; N], change: Lanes<S>);
}

impl<K: Staged<N>, const N: usize> Kernel<N> for K {
    #[inline(always)]
    fn project<S: Simd>(
        p: &mut [Vectors<S>; N],
        w: [Lanes<S>; N],
        rest: Lanes<S>,
        multiplier: Multiplier<'_, S>,
    ) {
        K::apply(p, w, K::change(p, w, rest, multiplier));
    }
}

/// One pass of the kernel `K` over bodies that are built alike.
#[inline]
pub fn solve_bundle<K: Staged<N>, Kind, const N: usize>(
    level: Level,
    bundle: &mut [Member<'_, Constraints<Kind, N>>],
    step: &Step,
    sweep: Sweep,
) {
    // Multipliers that outlast the pass must be kept with each body.
    let lasts = bundle[0].1.keeps_loads() || step.passes() > 1 && is_soft(bundle[0].1);
    if Transposed::pays(bundle)
        && step.shuffle().is_none()
        && !lasts
        && sweep.method == Method::GaussSeidel
    {
        thread_local!(static TOTALS: RefCell<Vec<[f64; LANES]>> = const { RefCell::new(Vec::new()) });
        return TOTALS.with_borrow_mut(|totals| {
            totals.clear();
            if (sweep.returns || step.is_watched()) && is_soft(bundle[0].1) {
                totals.resize(batches_of(bundle[0].1).batches.len() * LANES, [0.0; LANES]);
            }
            Transposed::with_room(bundle[0].0.positions().len(), |room| {
                dispatch!(level, simd => solve_transposed::<K, _, _, N>(simd, room, totals, bundle, step, sweep));
            });
            if step.is_watched() {
                hand_back(totals, bundle);
            }
        });
    }
    for (points, constraints) in bundle {
        solve::<K, _, N>(level, points, constraints, step, sweep);
    }
}

/// Gives each body of a bundle its multipliers, which were in its lane.
#[cold]
fn hand_back<Kind, const N: usize>(
    totals: &[[f64; LANES]],
    bundle: &mut [Member<'_, Constraints<Kind, N>>],
) {
    for (lane, (_, constraints)) in bundle.iter_mut().enumerate() {
        let (multipliers, batches) =
            (&mut workspace_of(constraints).1.multipliers, totals.as_chunks::<LANES>().0);
        multipliers.clear();
        multipliers.extend(batches.iter().map(|members| members.map(|totals| totals[lane])));
    }
}

#[inline(always)]
fn solve_transposed<K: Staged<N>, S: Simd, Kind, const N: usize>(
    simd: S,
    mut positions: Transposed<'_>,
    totals: &mut [[f64; LANES]],
    bundle: &mut [Member<'_, Constraints<Kind, N>>],
    step: &Step,
    sweep: Sweep,
) {
    positions.load(simd, bundle);
    let (inverse_masses, layout) =
        (&bundle[0].0.inverse_masses()[..positions.len()], batches_of(bundle[0].1));
    let [response, compression] = Response::of(bundle[0].1, step, sweep);
    let (stiffness, softness) =
        (Lanes::splat(simd, response.stiffness), Lanes::splat(simd, response.softness));
    let mut changes = [Lanes::splat(simd, 0.0); LANES];
    for index in turns(layout.batches.len(), sweep) {
        let (Batch { points, rest, .. }, filled) =
            (&layout.batches[index], LANES.min(layout.filled[index].into()));
        for member in 0..filled {
            let (p, w) = members(simd, &positions, inverse_masses, points, member);
            let total = totals.get_mut(index * LANES + member);
            let multiplier = Multiplier { stiffness, softness, compression, total };
            changes[member] = K::change(&p, w, Lanes::splat(simd, rest[member]), multiplier);
        }
        for member in 0..filled {
            let (mut p, w) = members(simd, &positions, inverse_masses, points, member);
            K::apply(&mut p, w, changes[member]);
            for corner in 0..N {
                positions.set(points[corner][member], p[corner]);
            }
        }
    }
    positions.store(simd, bundle);
}

/// The positions and inverse masses of one member of a batch, in each body of a bundle.
#[inline(always)]
fn members<S: Simd, const N: usize>(
    simd: S,
    positions: &Transposed<'_>,
    inverse_masses: &[f64],
    points: &[[u32; LANES]; N],
    member: usize,
) -> ([Vectors<S>; N], [Lanes<S>; N]) {
    let zero = Lanes::splat(simd, 0.0);
    let (mut p, mut w) = ([Vectors { x: zero, y: zero }; N], [zero; N]);
    for corner in 0..N {
        let point = points[corner][member];
        p[corner] = positions.get(simd, point);
        w[corner] = Lanes::splat(simd, inverse_masses[point as usize]);
    }
    (p, w)
}

/// One pass of the kernel `K` over one body.
#[inline]
pub fn solve<K: Kernel<N>, Kind, const N: usize>(
    level: Level,
    points: &mut Points,
    constraints: &mut Constraints<Kind, N>,
    step: &Step,
    sweep: Sweep,
) {
    let solve = |run: Run<'_, N, f64>| dispatch!(level, simd => solve_run::<K, _, N>(simd, run));
    for_each_run(points.arrays_for_own_forces(), constraints, step, sweep, solve);
}

#[inline(always)]
fn solve_run<K: Kernel<N>, S: Simd, const N: usize>(simd: S, run: Run<'_, N, f64>) {
    let order = run.order();
    let Run { positions, inverse_masses, batches, multipliers, response, compression, .. } = run;
    let (stiffness, softness) =
        (Lanes::splat(simd, response.stiffness), Lanes::splat(simd, response.softness));
    for_each_batch(
        simd,
        (batches, order),
        (positions, inverse_masses),
        #[inline(always)]
        |index, p, w| {
            let total = multipliers.get_mut(index);
            let multiplier = Multiplier { stiffness, softness, compression, total };
            K::project(p, w, Lanes::load_array(simd, batches[index].rest), multiplier);
        },
    );
}
