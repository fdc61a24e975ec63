//! Finds neighbours without listing them.
//!
//! Particles are sorted into rows as high as their reach, and along each row. Rows are about equally dense, so the
//! neighbours of eight particles in a row are reached by sliding a window of eight along their own row and the next. Each
//! position of the window is a diagonal: eight pairs, loaded with no gather.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch, i32x8, prelude::*};
use glam::{DVec2, I64Vec2};
use pbd2d_components::body::NONE;

use super::pool::{Pool, empty_for};

pub const LANES: usize = 8;
/// Places are whole numbers with so many bits to the reach. Their differences are exact at any distance from the origin.
pub const REACH_BITS: u32 = 20;
/// The columns in a reach.
pub const WINDOW: i32 = 8;
const COLUMN_BITS: u32 = REACH_BITS - WINDOW.ilog2();
/// The most diagonals for each group, which is about 25 times as many as in water.
const CROWDED: usize = 450;
/// The most bits that one step of the sort looks at.
const DIGIT: u32 = 11;
/// Places beyond so many whole units count as there. It is 67 million spacings.
const FURTHEST: f64 = (1_u64 << 45) as f64;

#[derive(Clone, Copy, Default)]
struct Key {
    cell: [u32; 2],
    particle: u32,
}

pub struct Row {
    number: u32,
    pub slots: Range<usize>,
}

/// For eight slots, the first slots of the windows further along their own row, and in the one above.
pub type Diagonals = [Range<u32>; 2];

#[derive(Default)]
pub struct Order {
    /// Whole units in a metre.
    pub scale: f64,
    /// The first column and row.
    origin: I64Vec2,
    keys: Vec<Key>,
    spare: Vec<Key>,
    counts: Vec<u32>,
    pub rows: Vec<Row>,
    /// For each slot, its particle or [`NONE`]. A row starts at a multiple of eight, and has eight or more empty slots of its own on each side.
    pub particles: Vec<u32>,
    /// For each slot. That of an empty one is negative.
    pub columns: Vec<i32>,
    pub diagonals: Vec<Diagonals>,
}

impl Order {
    /// A place in whole units. Adding a large number rounds it, which is much quicker than a cast.
    #[inline(always)]
    pub fn whole(&self, place: DVec2) -> I64Vec2 {
        const LARGE: f64 = (3_u64 << 51) as f64;
        let sum =
            (place * self.scale).max(DVec2::splat(-FURTHEST)).min(DVec2::splat(FURTHEST)) + LARGE;
        I64Vec2::new(sum.x.to_bits() as i64, sum.y.to_bits() as i64) - LARGE.to_bits() as i64
    }

    /// Its column and row.
    #[inline(always)]
    fn cell(&self, place: DVec2) -> I64Vec2 {
        let whole = self.whole(place);
        I64Vec2::new(whole.x >> COLUMN_BITS, whole.y >> REACH_BITS) - self.origin
    }

    pub fn sort(&mut self, pool: &Pool, level: Level) {
        (self.scale, self.origin) =
            (f64::from(1 << REACH_BITS) / (2.0 * pool.widest), I64Vec2::ZERO);
        self.origin = self.cell(pool.bounds.0);
        let (mut keys, last) = (std::mem::take(&mut self.keys), self.cell(pool.bounds.1));
        keys.clear();
        keys.extend((0..pool.particles.len() as u32).zip(&pool.particles).map(
            |(particle, own)| Key {
                cell: self.cell(own.place).min(last).max(I64Vec2::ZERO).as_uvec2().into(),
                particle,
            },
        ));
        self.spare.resize(keys.len(), Key::default());
        for (axis, last) in last.to_array().into_iter().enumerate() {
            let bits = last.max(1).ilog2() + 1;
            let digit = bits.div_ceil(bits.div_ceil(DIGIT));
            for shift in (0..bits).step_by(digit as usize) {
                let of = |key: &Key| (key.cell[axis] >> shift & ((1 << digit) - 1)) as usize;
                self.counts.clear();
                self.counts.resize(1 << digit, 0);
                keys.iter().for_each(|key| self.counts[of(key)] += 1);
                self.counts.iter_mut().fold(0, |sum, count| sum + std::mem::replace(count, sum));
                for key in &keys {
                    let next = &mut self.counts[of(key)];
                    self.spare[*next as usize] = *key;
                    *next += 1;
                }
                std::mem::swap(&mut keys, &mut self.spare);
            }
        }
        self.lay_out(&keys);
        self.keys = keys;
        dispatch!(level, simd => self.find_diagonals(simd));
    }

    fn lay_out(&mut self, keys: &[Key]) {
        let Self { rows, particles, columns, .. } = self;
        rows.clear();
        let slots = keys.len() + keys.len() / 4;
        empty_for(particles, slots);
        empty_for(columns, slots);
        let pad = |particles: &mut Vec<u32>, columns: &mut Vec<i32>| {
            particles.resize((particles.len() + LANES).next_multiple_of(LANES), NONE);
            columns.resize(particles.len(), -(1 << 30));
        };
        for row in keys.chunk_by(|a, b| a.cell[1] == b.cell[1]) {
            pad(particles, columns);
            rows.push(Row {
                number: row[0].cell[1],
                slots: particles.len()..particles.len() + row.len(),
            });
            particles.extend(row.iter().map(|key| key.particle));
            columns.extend(row.iter().map(|key| key.cell[0] as i32));
            pad(particles, columns);
        }
    }

    /// The first of the empty slots before a row, or after the last row the number of slots.
    pub fn start_of(&self, row: usize) -> usize {
        self.rows.get(row).map_or(self.particles.len(), |row| row.slots.start - LANES)
    }

    #[inline(always)]
    fn find_diagonals<S: Simd>(&mut self, simd: S) {
        let Self { rows, columns, diagonals, .. } = self;
        diagonals.clear();
        diagonals.resize(columns.len() / LANES, Diagonals::default());
        let lanes = i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        for (index, row) in rows.iter().enumerate() {
            let above = rows.get(index + 1).filter(|above| above.number == row.number + 1);
            let mut next = [
                row.slots.start,
                above.map_or(0, |above| above.slots.start),
                above.map_or(0, |above| above.slots.start),
            ];
            for first in row.slots.clone().step_by(LANES) {
                let last = columns[(first + LANES).min(row.slots.end) - 1];
                let own = i32x8::from_slice(simd, &columns[first..first + LANES]);
                let (is_real, zero) = (own.simd_ge(0), i32x8::splat(simd, 0));
                let to = first_at(
                    &columns[..row.slots.end],
                    &mut next[0],
                    own + (WINDOW + 1),
                    last + WINDOW + 1,
                );
                let end = is_real.select(to - lanes, zero).reduce_max();
                diagonals[first / LANES][0] = first as u32 + 1..end as u32;
                if let Some(others) = above.map(|above| &columns[..above.slots.end]) {
                    let from = first_at(others, &mut next[1], own - WINDOW, last - WINDOW);
                    let to = first_at(others, &mut next[2], own + (WINDOW + 1), last + WINDOW + 1);
                    let is_any = is_real & from.simd_lt(to);
                    let start =
                        is_any.select(from - lanes, i32x8::splat(simd, i32::MAX)).reduce_min();
                    let end = is_any.select(to - lanes, zero).reduce_max();
                    diagonals[first / LANES][1] = start.min(end) as u32..end as u32;
                }
            }
        }
    }

    /// A particle among the most crowded, if they have far too many neighbours on average to be stepped.
    pub fn crowd(&self) -> Option<u32> {
        let work = |[own, above]: &Diagonals| own.len() + above.len();
        let is_crowded =
            self.diagonals.iter().map(work).sum::<usize>() > CROWDED * (self.diagonals.len() + 40);
        let worst = || self.diagonals.iter().enumerate().max_by_key(|(_, own)| work(own));
        is_crowded.then(worst).flatten().map(|(group, _)| self.particles[group * LANES])
    }

    /// The rows that reach in between two heights.
    #[inline]
    pub fn rows_between(&self, low: f64, high: f64) -> Range<usize> {
        let (low, high) = (self.cell(DVec2::splat(low)).y, self.cell(DVec2::splat(high)).y);
        let number = |row: &Row| i64::from(row.number);
        self.rows.partition_point(|row| number(row) < low)
            ..self.rows.partition_point(|row| number(row) <= high)
    }

    /// The height of the middle of a row, in metres.
    #[inline]
    pub fn middle(&self, row: &Row) -> f64 {
        ((i64::from(row.number) + self.origin[1]) as f64 + 0.5) * f64::from(1 << REACH_BITS)
            / self.scale
    }

    /// The slots of a row from one x to another, and perhaps a column further.
    #[inline]
    pub fn slots_between(&self, row: &Row, left: f64, right: f64) -> Range<usize> {
        let (left, right) =
            (self.cell(DVec2::splat(left)).x as i32, self.cell(DVec2::splat(right)).x as i32);
        let columns = &self.columns[row.slots.clone()];
        if right < columns[0] || left > columns[columns.len() - 1] {
            return 0..0;
        }
        let first_from =
            |bound| row.slots.start + columns.partition_point(|column| *column < bound);
        first_from(left)..first_from(right + 1)
    }
}

/// For each of some rising columns, the first slot that is not left of it. None lies before `next`, which moves on.
#[inline(always)]
fn first_at<S: Simd>(columns: &[i32], next: &mut usize, wanted: i32x8<S>, last: i32) -> i32x8<S> {
    let mut slots = i32x8::splat(wanted.simd, *next as i32);
    while let Some(column) = columns.get(*next).filter(|column| **column < last) {
        slots -= wanted.simd_gt(*column).to_vector();
        *next += 1;
    }
    slots
}
