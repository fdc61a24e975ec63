//! The way of a run's points into lanes, and back.

use fearless_simd::{Simd, prelude::*};
use glam::DVec2;
use pbd2d_components::constraints::{Batch, LANES};

use crate::maths::simd::{Lanes, Vectors, align_stack, gather_numbers};

/// The points of a strip, counted from its first.
const STRIP: [u32; LANES] = [0, 2, 4, 6, 8, 10, 12, 14];
/// The points that are read for one.
const WINDOW: usize = 2 * LANES;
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
    let inverse_masses = &inverse_masses[..positions.len()];
    let (mut moved, mut indices) = ([[Vectors::splat(simd, DVec2::ZERO); N]; GROUP], [0; GROUP]);
    let mut next = order.next();
    while let Some(mut index) = next {
        let mut count = 0;
        while count < GROUP {
            let (mut p, w) = gather(simd, &batches[index], positions, inverse_masses);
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
            scatter(p, &batches[index], positions);
        }
    }
}

#[inline(always)]
fn gather<S: Simd, const N: usize, R>(
    simd: S,
    Batch { points, is_strip, .. }: &Batch<N, R>,
    positions: &[DVec2],
    inverse_masses: &[f64],
) -> ([Vectors<S>; N], [Lanes<S>; N]) {
    let (mut p, mut w) = ([Vectors::splat(simd, DVec2::ZERO); N], [Lanes::splat(simd, 0.0); N]);
    if *is_strip {
        for corner in 0..N {
            let first = points[corner][0] as usize;
            let places = bytemuck::cast_slice(&positions[first..first + WINDOW]);
            let (early, late) = (unzip(simd, places), unzip(simd, &places[WINDOW..]));
            p[corner] = Vectors { x: early.0.unzip_low(late.0), y: early.1.unzip_low(late.1) };
            w[corner] = unzip(simd, &inverse_masses[first..first + WINDOW]).0;
        }
    } else {
        for corner in 0..N {
            p[corner] = Vectors::gather(simd, positions, &points[corner]);
            w[corner] = gather_numbers(simd, inverse_masses, &points[corner]);
        }
    }
    (p, w)
}

#[inline(always)]
fn scatter<S: Simd, const N: usize, R>(
    p: &[Vectors<S>; N],
    Batch { points, is_strip, .. }: &Batch<N, R>,
    positions: &mut [DVec2],
) {
    for (places, lanes) in p.iter().zip(points) {
        if *is_strip {
            let first = lanes[0] as usize;
            places.scatter(&mut positions[first..first + WINDOW], &STRIP);
        } else {
            places.scatter(positions, lanes);
        }
    }
}

/// The even and the odd ones of the first sixteen numbers.
#[inline(always)]
fn unzip<S: Simd>(simd: S, numbers: &[f64]) -> (Lanes<S>, Lanes<S>) {
    Lanes::from_slice(simd, &numbers[..LANES])
        .deinterleave(Lanes::from_slice(simd, &numbers[LANES..WINDOW]))
}
