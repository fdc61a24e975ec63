//! One pass over a body's batches, in runs: one for each partition, and one for the seams.

use pbd2d_components::body::{PARTITION_POINTS, PointsMut};
use pbd2d_components::constraints::{Constraints, LANES, Rest, Scratch, workspace_of};
use pbd2d_core::Step;

use super::jacobi;
use super::method::Method;
use super::runs::{Response, Run, Sweep, is_soft};

/// Hands `solve` each partition of a body, on several threads if that pays, and then the seams.
#[inline]
pub fn for_each_run<Kind, const N: usize, R: Rest>(
    PointsMut { positions, inverse_masses, .. }: PointsMut<'_>,
    constraints: &mut Constraints<Kind, N, R>,
    step: &Step,
    sweep: Sweep,
    solve: impl Fn(Run<'_, N, R>) + Sync,
) {
    let [response, compression] = Response::of(constraints, step, sweep);
    let accumulates = constraints.keeps_loads()
        || (step.passes() > 1 || sweep.returns || step.is_watched()) && is_soft(constraints);
    let (layout, Scratch { multipliers, order }) = workspace_of(constraints);
    if step.pass() == 0 || !accumulates {
        multipliers.clear();
    }
    if accumulates {
        multipliers.resize(layout.batches.len() * sweep.rows, [0.0; LANES]);
    }
    order.clear();
    if let Some(seed) = step.shuffle() {
        shuffle(order, &layout.partition_lengths, layout.batches.len(), seed);
    }

    let batches = &layout.batches[..];
    let mut all = Run {
        positions,
        inverse_masses,
        batches,
        multipliers,
        response,
        compression,
        order,
        sweep,
    };
    if sweep.method == Method::Jacobi {
        return jacobi::solve(all, layout, &solve);
    }
    if layout.partition_lengths.len() <= 1 {
        return solve(all);
    }
    let (in_partitions, count) = (layout.partition_lengths.iter().sum(), all.positions.len());
    let (partitions, _) = all.reborrow().split(count, in_partitions);
    for_each_partition(partitions, &layout.partition_lengths, step, &solve);
    solve(all.split(0, in_partitions).1);
}

#[inline(never)]
fn shuffle(order: &mut Vec<u32>, partition_lengths: &[usize], total: usize, seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    let seams = total - partition_lengths.iter().sum::<usize>();
    for length in partition_lengths.iter().chain([&seams]) {
        let first = order.len();
        order.extend(0..*length as u32);
        pbd2d_core::shuffle(&mut random, &mut order[first..]);
    }
}

fn for_each_partition<const N: usize, R: Rest>(
    run: Run<'_, N, R>,
    lengths: &[usize],
    step: &Step,
    solve: &(impl Fn(Run<'_, N, R>) + Sync),
) {
    if lengths.len() == 1 {
        return solve(run);
    }
    let (early, late) = lengths.split_at(lengths.len() / 2);
    let (first, second) = run.split(early.len() * PARTITION_POINTS, early.iter().sum());
    step.join(
        || for_each_partition(first, early, step, solve),
        || for_each_partition(second, late, step, solve),
    );
}
