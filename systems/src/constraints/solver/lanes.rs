//! The way of a run's points into lanes, and back.

use fearless_simd::{Simd, prelude::*};
use glam::DVec2;
use pbd2d_components::body::PARTITION_POINTS;
use pbd2d_components::constraints::Batch;

use super::strips::{Corners, Planar};
use crate::maths::simd::{Lanes, Vectors, align_stack, gather_numbers};

/// So many batches of a colour are solved before any is stored. Stores that wait for a division would fill the
/// processor's queues, and keep it from starting on the next batch.
const GROUP: usize = 8;

/// Hands `project` the index, the positions and the inverse masses of each batch in `order`, and keeps the positions that it
/// leaves. It must be `#[inline(always)]`.
#[inline(always)]
pub fn for_each_batch<S: Simd, const N: usize, R>(
    simd: S,
    (batches, mut order): (&[Batch<N, R>], impl Iterator<Item = usize>),
    (positions, inverse_masses): (&mut [DVec2], &[f64]),
    mut project: impl FnMut(usize, &mut [Vectors<S>; N], [Lanes<S>; N]),
) {
    align_stack();
    // With equal lengths, one bounds check serves both arrays.
    let (inverse_masses, zero) = (&inverse_masses[..positions.len()], Lanes::splat(simd, 0.0));
    let (mut p, mut w) = ([Vectors { x: zero, y: zero }; N], [zero; N]);
    if batches.iter().any(|batch| batch.is_strip) {
        // The last partition comes with any later points, which have no constraints.
        let count = positions.len().min(PARTITION_POINTS);
        let mut planar = Planar::of(simd, &positions[..count], inverse_masses);
        for index in order {
            let Batch { points, is_strip, .. } = &batches[index];
            let corners = Corners::of(points, *is_strip);
            planar.load(simd, &corners, &mut p, &mut w);
            project(index, &mut p, w);
            planar.store(&corners, &p);
        }
        return planar.give_back(simd, &mut positions[..count]);
    }

    let (mut moved, mut indices, mut next) = ([p; GROUP], [0; GROUP], order.next());
    while let Some(mut index) = next {
        let mut count = 0;
        while count < GROUP {
            for (corner, lanes) in batches[index].points.iter().enumerate() {
                p[corner] = Vectors::gather(simd, positions, lanes);
                w[corner] = gather_numbers(simd, inverse_masses, lanes);
            }
            project(index, &mut p, w);
            (moved[count], indices[count], count) = (p, index, count + 1);
            next = order.next();
            match next {
                // A sweep that turns back takes its last batch twice.
                Some(other) if other != index && batches[other].colour == batches[index].colour => {
                    index = other;
                }
                _ => break,
            }
        }
        for (p, index) in moved.iter().zip(indices).take(count) {
            for (places, lanes) in p.iter().zip(&batches[index].points) {
                places.scatter(positions, lanes);
            }
        }
    }
}
