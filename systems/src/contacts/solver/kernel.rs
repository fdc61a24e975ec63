//! Eight contacts at a time, with the friction of Macklin et al. 2014 measured from an anchor.
//!
//! A place on an edge with the weights b₀ and b₁ has the inverse mass W = w₀b₀² + w₁b₁². A shift s
//! between it and a point moves the point by s·w/(w + W), and end i by −s·bᵢwᵢ/(w + W). With the gap g
//! and the tangent t,
//!
//! ```text
//! d = max(distance − n·g, 0)        s = d·n − clamp(t·(g − anchor), ±μ·d)·t
//! ```
//!
//! The anchor stays while friction holds, and otherwise follows the gap.

use fearless_simd::{Level, Simd, prelude::*};
use glam::DVec2;
use pbd2d_components::contacts::ContactPoint;

use crate::contacts::batches::Batch;
use crate::contacts::margins::LEAST_LEVER;
use crate::maths::simd::{LANES, Lanes, Vectors, align_stack, dispatch};

/// A contact that has pushed or pulled further than its alarm allows, and the mass that resisted it.
pub struct Alarm {
    pub owner: [u32; 2],
    pub push: f64,
    pub mass: f64,
}

/// Solves the batches in order.
pub fn solve(
    level: Level,
    batches: &mut [Batch],
    positions: &mut [DVec2],
    h: f64,
    alarms: &mut Vec<Alarm>,
) {
    dispatch!(level, simd => {
        align_stack();
        for batch in batches {
            let (push, mass) = solve_batch(simd, batch, positions, 1.0 / h);
            let mut lanes = push.abs().simd_gt(load(simd, &batch.alarm)).to_bitmask();
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize;
                lanes &= lanes - 1;
                let (push, mass) = (push.to_array()[lane], mass.to_array()[lane]);
                alarms.push(Alarm { owner: batch.owners[lane], push, mass });
            }
        }
    });
}

#[inline(always)]
fn solve_batch<S: Simd>(
    simd: S,
    batch: &mut Batch,
    positions: &mut [DVec2],
    inverse_h: f64,
) -> (Lanes<S>, Lanes<S>) {
    let (zero, one) = (Lanes::splat(simd, 0.0), Lanes::splat(simd, 1.0));
    let point = Vectors::gather(simd, positions, &batch.points[0]);
    let from = Vectors::gather(simd, positions, &batch.points[1]);
    let to = Vectors::gather(simd, positions, &batch.points[2]);

    let (edge, offset, old_along) = (to - from, point - from, load(simd, &batch.along));
    let (along, normal) = track(
        edge,
        offset,
        load(simd, &batch.tracking),
        old_along,
        load_vectors(simd, &batch.normal),
    );
    let gap = offset - edge * along;
    let anchor = load_vectors(simd, &batch.anchor) + edge * (old_along - along);

    let w = load(simd, &batch.weights[0]);
    let (w_from, w_to) =
        (load(simd, &batch.weights[1]) * (one - along), load(simd, &batch.weights[2]) * along);
    let weight = w + w_from * (one - along) + w_to * along;
    let is_levered =
        (w + w_from.min(w_to)).simd_eq(zero) & weight.simd_lt((w_from + w_to) * LEAST_LEVER);
    let yields = weight.simd_gt(zero) & !is_levered;
    let mass = yields.select(one / weight, zero);

    let grip = load(simd, &batch.grip) * weight;
    let push = yields.select(at_least(load(simd, &batch.distance) - gap.dot(normal), -grip), zero);
    let (tangent, limit) = (normal.perp(), load(simd, &batch.friction) * (push + grip));
    let hold = at_least(-at_least((gap - anchor).dot(tangent), -limit), -limit);
    let shift = normal * push + tangent * hold;

    // The second end goes first: a lone point is both ends, and the first has its weight.
    (to - shift * (w_to * mass)).scatter(positions, &batch.points[2]);
    (from - shift * (w_from * mass)).scatter(positions, &batch.points[1]);
    (point + shift * (w * mass)).scatter(positions, &batch.points[0]);
    let impulse =
        load_vectors(simd, &batch.impulse) + Vectors { x: push, y: hold } * (mass * inverse_h);
    store_vectors(impulse, &mut batch.impulse);
    store_vectors(normal, &mut batch.normal);
    store_vectors(gap + shift, &mut batch.anchor);
    along.store_array(&mut batch.along);
    (push, mass)
}

/// Where on its edge each point now touches, and its normal there.
#[inline(always)]
fn track<S: Simd>(
    edge: Vectors<S>,
    offset: Vectors<S>,
    tracking: Lanes<S>,
    along: Lanes<S>,
    normal: Vectors<S>,
) -> (Lanes<S>, Vectors<S>) {
    let (kind, length_squared) = (tracking.abs(), edge.dot(edge));
    let (zero, one) = (Lanes::splat(along.simd, 0.0), Lanes::splat(along.simd, 1.0));
    let follows = kind.simd_gt(ContactPoint::FIXED);
    let run = offset.dot(edge) / length_squared;
    let along = (follows & length_squared.simd_gt(zero))
        .select(-at_least(-at_least(run, zero), -one), along);

    let (gap, outward) = (offset - edge * along, edge.perp() * -tracking);
    let is_past_end = (run.simd_lt(zero) | run.simd_gt(one)) & offset.dot(outward).simd_gt(zero);
    let is_round =
        kind.simd_eq(ContactPoint::CAP) | (kind.simd_eq(ContactPoint::CAPSULE) & is_past_end);
    let way =
        Vectors { x: is_round.select(gap.x, outward.x), y: is_round.select(gap.y, outward.y) };
    // A normal that would turn over is that of a point which has been pushed through.
    let (turns, unit) =
        (follows & way.dot(normal).simd_gt(zero), way * (one / way.dot(way).sqrt()));
    (along, Vectors { x: turns.select(unit.x, normal.x), y: turns.select(unit.y, normal.y) })
}

/// Unlike `max`, this gives the same zero at every level.
#[inline(always)]
fn at_least<S: Simd>(value: Lanes<S>, least: Lanes<S>) -> Lanes<S> {
    value.simd_gt(least).select(value, least)
}

#[inline(always)]
fn load<S: Simd>(simd: S, numbers: &[f64; LANES]) -> Lanes<S> {
    Lanes::load_array_ref(simd, numbers)
}

#[inline(always)]
fn load_vectors<S: Simd>(simd: S, [x, y]: &[[f64; LANES]; 2]) -> Vectors<S> {
    Vectors { x: load(simd, x), y: load(simd, y) }
}

#[inline(always)]
fn store_vectors<S: Simd>(vectors: Vectors<S>, [x, y]: &mut [[f64; LANES]; 2]) {
    vectors.x.store_array(x);
    vectors.y.store_array(y);
}
