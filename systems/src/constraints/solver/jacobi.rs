//! Jacobi's method: every constraint works on its own copy of the points as the pass found them, and each point then goes to the
//! mean of its n copies.
//!
//! A copy has 1/n of the mass, as in Tonge et al. 2012. That keeps momentum, and keeps λ true to the motion, so that the
//! passes converge to what those of Gauss-Seidel do.

use std::cell::RefCell;

use arrayvec::ArrayVec;
use glam::DVec2;
use pbd2d_components::constraints::{Batch, Batches, LANES, Rest};

use super::runs::Run;

/// How many batches are copied at a time.
const CHUNK: usize = 16;

#[derive(Default)]
struct Room {
    /// For each point, its n and what its copies have moved.
    counts: Vec<f64>,
    shifts: Vec<DVec2>,
    /// For each copy, its point, place and inverse mass.
    sources: Vec<u32>,
    places: Vec<DVec2>,
    weights: Vec<f64>,
}

/// One pass of `kernel` over all of a body.
#[inline(never)]
pub fn solve<const N: usize, R: Rest>(
    all: Run<'_, N, R>,
    layout: &Batches<N, R>,
    kernel: &dyn Fn(Run<'_, N, R>),
) {
    thread_local!(static ROOM: RefCell<Room> = RefCell::default());
    let mut room = ROOM.take();
    let Room { counts, shifts, sources, places, weights } = &mut room;
    let batches = || layout.placed().zip(layout.filled.iter().map(|filled| usize::from(*filled)));
    counts.clear();
    counts.resize(all.positions.len(), 0.0);
    shifts.clear();
    shifts.resize(all.positions.len(), DVec2::ZERO);
    for (batch, filled) in batches() {
        batch
            .points
            .iter()
            .flat_map(|lanes| &lanes[..filled])
            .for_each(|point| counts[*point as usize] += 1.0);
    }

    let (mut batches, mut multipliers) =
        (batches().peekable(), all.multipliers.chunks_mut(CHUNK * all.sweep.rows));
    while batches.peek().is_some() {
        sources.clear();
        let copies: ArrayVec<_, CHUNK> =
            ArrayVec::from_iter(batches.by_ref().take(CHUNK).map(|(batch, filled)| {
                let points = batch.points.map(|lanes| {
                    let first = sources.len();
                    sources.extend_from_slice(&lanes[..filled]);
                    std::array::from_fn::<_, LANES, _>(|lane| (first + lane.min(filled - 1)) as u32)
                });
                Batch { points, is_strip: false, ..batch }
            }));
        let points = || sources.iter().map(|point| *point as usize);
        places.clear();
        places.extend(points().map(|point| all.positions[point]));
        weights.clear();
        weights.extend(points().map(|point| all.inverse_masses[point] * counts[point]));
        let multipliers = multipliers.next().unwrap_or_default();
        kernel(Run {
            positions: places,
            inverse_masses: weights,
            batches: &copies,
            multipliers,
            order: &[],
            ..all
        });
        points()
            .zip(&*places)
            .for_each(|(point, place)| shifts[point] += *place - all.positions[point]);
    }
    for ((position, shift), count) in all.positions.iter_mut().zip(&*shifts).zip(&*counts) {
        *position += *shift / count.max(1.0);
    }
    ROOM.set(room);
}
