//! The rigid edges of a rope, solved at once. A sweep hands a pull on by one edge, so a rope that is only swept
//! stretches like rubber. With dᵢ = pᵢ₊₁ − pᵢ, the constraints (dᵢ·dᵢ − ℓᵢ²)/2 give a tridiagonal system:
//!
//! ```text
//! (1 + ε)(wᵢ + wᵢ₊₁) dᵢ·dᵢ μᵢ − wᵢ dᵢ₋₁·dᵢ μᵢ₋₁ − wᵢ₊₁ dᵢ·dᵢ₊₁ μᵢ₊₁ = (dᵢ·dᵢ − ℓᵢ²)/2
//! Δpᵢ = wᵢ (μᵢ dᵢ − μᵢ₋₁ dᵢ₋₁)
//! ```

use std::cell::RefCell;

use fearless_simd::{Level, Simd, prelude::*};
use pbd2d_components::body::PointsMut;
use pbd2d_components::constraints::{Constraints, EdgeLength, LANES, Rope, batches_of, rests_of};

use super::bundle::{Member, Positions, Transposed};
use crate::maths::simd::{Lanes, dispatch};

/// ε. Without it, a straight rope between two locks would have no solution.
const SLACK: f64 = 0.01;
/// The most for μ·w. From a third on, tension would throw a rope sideways further than it straightens it.
const MOST_PULL: f64 = 0.2;

type Edges = Constraints<EdgeLength, 2>;

/// What elimination leaves of a row: μᵢ = alone + following·μᵢ₊₁.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Row {
    alone: [f64; LANES],
    following: [f64; LANES],
}

/// Pulls the ropes of bodies that are built alike towards their lengths. A sweep takes out what is left.
#[inline]
pub fn pull(level: Level, bundle: &mut [Member<'_, Edges>]) {
    thread_local!(static ROWS: RefCell<Vec<Row>> = const { RefCell::new(Vec::new()) });
    if batches_of(bundle[0].1).ropes.is_empty() {
        return;
    }
    ROWS.with_borrow_mut(|rows| {
        if Transposed::pays(bundle) {
            let count = bundle[0].0.positions().len();
            return Transposed::with_room(
                count,
                |room| dispatch!(level, simd => pull_bundle(simd, room, bundle, rows)),
            );
        }
        for (points, edges) in bundle {
            let PointsMut { positions, inverse_masses, .. } = points.arrays_for_own_forces();
            dispatch!(level, simd => pull_all(simd, positions, inverse_masses, edges, rows));
        }
    });
}

#[inline(always)]
fn pull_bundle<S: Simd>(
    simd: S,
    mut positions: Transposed<'_>,
    bundle: &mut [Member<'_, Edges>],
    rows: &mut Vec<Row>,
) {
    positions.load(simd, bundle);
    pull_all(simd, &mut positions, bundle[0].0.inverse_masses(), bundle[0].1, rows);
    positions.store(simd, bundle);
}

#[inline(always)]
fn pull_all<S: Simd>(
    simd: S,
    positions: &mut (impl Positions + ?Sized),
    w: &[f64],
    edges: &Edges,
    rows: &mut Vec<Row>,
) {
    for rope in &batches_of(edges).ropes {
        rows.resize(rows.len().max(rope.links.len()), Row::default());
        eliminate(simd, positions, w, rope, rests_of(edges), rows);
        substitute(simd, positions, w, rope, &rows[..rope.links.len()]);
    }
}

#[inline(always)]
fn eliminate<S: Simd>(
    simd: S,
    positions: &(impl Positions + ?Sized),
    w: &[f64],
    rope: &Rope,
    rests: &[f64],
    rows: &mut [Row],
) {
    let zero = Lanes::splat(simd, 0.0);

    let (mut here, mut w_here) = (positions.get(simd, rope.start), w[rope.start as usize]);
    let (mut last_edge, mut last_inverse, mut last_alone) = (here * 0.0, zero, zero);
    for (index, &(edge, point)) in rope.links.iter().enumerate() {
        let (next, w_next, rest) =
            (positions.get(simd, point), w[point as usize], rests[edge as usize]);
        let edge = next - here;
        let (squared, coupling) = (edge.dot(edge), edge.dot(last_edge) * w_here);
        let pivot =
            squared * ((w_here + w_next) * (1.0 + SLACK)) - coupling * coupling * last_inverse;
        let inverse =
            pivot.simd_gt(f64::MIN_POSITIVE.sqrt()).select(Lanes::splat(simd, 1.0) / pivot, zero);
        let alone = ((squared - rest * rest) * 0.5 + coupling * last_alone) * inverse;
        (coupling * last_inverse).store_array(&mut rows[index.saturating_sub(1)].following);
        alone.store_array(&mut rows[index].alone);
        (here, w_here, last_edge, last_inverse, last_alone) = (next, w_next, edge, inverse, alone);
    }
    zero.store_array(&mut rows[rope.links.len() - 1].following);
}

#[inline(always)]
fn substitute<S: Simd>(
    simd: S,
    positions: &mut (impl Positions + ?Sized),
    w: &[f64],
    rope: &Rope,
    rows: &[Row],
) {
    let mut point = rope.links[rows.len() - 1].1;
    let mut here = positions.get(simd, point);
    let (mut tension, mut onward) = (Lanes::splat(simd, 0.0), here * 0.0);

    for (index, row) in rows.iter().enumerate().rev() {
        let earlier = index.checked_sub(1).map_or(rope.start, |index| rope.links[index].1);
        let before = positions.get(simd, earlier);
        tension =
            Lanes::load_array(simd, row.alone) + Lanes::load_array(simd, row.following) * tension;
        let most = Lanes::splat(simd, MOST_PULL / w[point as usize].max(w[earlier as usize]));
        let limited =
            tension.simd_gt(most).select(most, tension.simd_lt(-most).select(-most, tension));
        let pull = (here - before) * limited;
        positions.set(point, here + (onward - pull) * w[point as usize]);
        (point, here, onward) = (earlier, before, pull);
    }
    positions.set(point, here + onward * w[point as usize]);
}
