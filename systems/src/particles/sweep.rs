//! Sums what each pair of neighbours gives to its two particles, meeting every pair once.
//!
//! Eight particles meet those that follow in their row, and those in the row above. What a row gets from the one below is summed
//! apart, so rows can be shared among threads in any way without changing a bit.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch, f32x8, i32x8, prelude::*};
use pbd2d_core::Step;

use super::lanes::{Lanes, Sums};
use super::order::{LANES, Order, REACH_BITS, Row, WINDOW};

/// A whole unit of place, as a share of the reach.
pub const UNIT: f32 = 1.0 / (1 << REACH_BITS) as f32;
/// The slots that a thread takes at least.
const CHUNK: usize = 1536;

/// What pairs give to each other.
pub trait Kernel: Sync {
    /// How many sums it makes.
    const SUMS: usize;

    /// Calls [`Band::add`] for the eight particles from `slot` on.
    fn visit<S: Simd>(&self, simd: S, slot: usize, band: &mut Band<'_>);
}

/// The sums that some rows add to: their own, and those of the rows one higher.
pub struct Band<'a> {
    order: &'a Order,
    rows: Range<usize>,
    /// Each with its first slot.
    targets: [(usize, [&'a mut [f32]; 2]); 2],
}

pub fn sweep(kernel: &impl Kernel, order: &Order, sums: &mut Sums, (level, step): (Level, &Step)) {
    let targets = sums.each_mut().map(|[first, second]| (0, [&mut first[..], &mut second[..]]));
    Band { order, rows: 0..order.rows.len(), targets }.share(kernel, level, step);
}

impl Band<'_> {
    fn share<K: Kernel>(mut self, kernel: &K, level: Level, step: &Step) {
        let (order, Range { start, end }, (first, [own, _])) =
            (self.order, self.rows.clone(), &self.targets[0]);
        if step.threaded() && own.len() > 2 * CHUNK && end > start + 1 {
            let is_early = |row: &Row| row.slots.start < first + own.len() / 2;
            let middle = (start + order.rows[start..end].partition_point(is_early))
                .clamp(start + 1, end - 1);
            let targets = std::array::from_fn(|above| {
                let (first, sums) = &mut self.targets[above];
                let count = order.start_of(middle + above) - *first;
                let early = sums
                    .each_mut()
                    .map(|sum| sum.split_off_mut(..count).expect("its rows lie within it"));
                (std::mem::replace(first, *first + count), early)
            });
            let (early, late) =
                (Band { order, rows: start..middle, targets }, Band { rows: middle..end, ..self });
            step.join(|| early.share(kernel, level, step), || late.share(kernel, level, step));
        } else {
            self.targets
                .iter_mut()
                .flat_map(|(_, sums)| &mut sums[..K::SUMS])
                .for_each(|sum| sum.fill(0.0));
            dispatch!(level, simd => {
                for row in &order.rows[start..end] {
                    for group in row.slots.start / LANES..row.slots.end.div_ceil(LANES) {
                        kernel.visit(simd, group * LANES, &mut self);
                    }
                }
            });
        }
    }

    /// Adds what each diagonal gives to the group at `slot`, and to the eight others that `terms` is called with.
    #[inline(always)]
    pub fn add<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        slot: usize,
        terms: impl Fn(usize) -> [[f32x8<S>; N]; 2],
    ) {
        let mut own = [f32x8::splat(simd, 0.0); N];
        for (windows, (first, sums)) in
            self.order.diagonals[slot / LANES].iter().zip(&mut self.targets)
        {
            let (start, count) = (windows.start as usize, windows.len());
            if count == 0 {
                continue;
            }
            // The others' sums slide through a register. Loaded anew, each would wait for the store that it overlaps.
            let [x, y] = sums;
            let (within, mut theirs) = (start - *first..start - *first + count + LANES, own);
            let sums = [&mut x[within.clone()], &mut y[within]];
            for at in 0..N {
                theirs[at] = floats(simd, sums[at], 0);
            }
            for index in 0..count {
                let [for_own, for_theirs] = terms(start + index);
                for at in 0..N {
                    let sum = theirs[at] + for_theirs[at];
                    sum.store_slice(&mut sums[at][index..index + LANES]);
                    own[at] += for_own[at];
                    theirs[at] = sum.slide::<1>(f32x8::splat(simd, sums[at][index + LANES]));
                }
            }
        }
        let (first, sums) = &mut self.targets[0];
        for at in 0..N {
            (floats(simd, sums[at], slot - *first) + own[at])
                .store_slice(&mut sums[at][slot - *first..][..LANES]);
        }
    }
}

#[inline(always)]
pub fn floats<S: Simd>(simd: S, values: &[f32], slot: usize) -> f32x8<S> {
    f32x8::from_slice(simd, &values[slot..slot + LANES])
}

#[inline(always)]
fn whole<S: Simd>(simd: S, values: &[i32], slot: usize) -> i32x8<S> {
    i32x8::from_slice(simd, &values[slot..slot + LANES])
}

/// Eight particles, and what measures the way to their neighbours.
pub struct Group<'a, S: Simd, const PLAIN: bool> {
    simd: S,
    lanes: &'a Lanes,
    /// The x, the y and the column of every slot, cut to one length so that one check serves for all.
    arrays: [&'a [i32]; 3],
    x: i32x8<S>,
    y: i32x8<S>,
    /// Shifted so that one signed comparison tests both ends of the window.
    window: i32x8<S>,
    fineness: f32x8<S>,
    meets: i32x8<S>,
}

/// The eight pairs of a diagonal.
pub struct Pairs<S: Simd> {
    /// From the other, in whole units.
    pub x: f32x8<S>,
    pub y: f32x8<S>,
    /// Their distance as a share of their reach. It is 1 for those that are no neighbours.
    pub q: f32x8<S>,
    /// The square of the widest reach over theirs.
    pub sharpness: f32x8<S>,
}

impl<'a, S: Simd, const PLAIN: bool> Group<'a, S, PLAIN> {
    #[inline(always)]
    pub fn new(simd: S, lanes: &'a Lanes, order: &'a Order, slot: usize) -> Self {
        let count = lanes.x.len();
        let arrays @ [x, y, columns] =
            [&lanes.x[..count], &lanes.y[..count], &order.columns[..count]];
        Self {
            simd,
            lanes,
            arrays,
            x: whole(simd, x, slot),
            y: whole(simd, y, slot),
            window: whole(simd, columns, slot) - WINDOW + i32::MIN,
            fineness: if PLAIN {
                f32x8::splat(simd, 1.0)
            } else {
                floats(simd, &lanes.traits.fineness, slot)
            },
            meets: if PLAIN {
                i32x8::splat(simd, 0)
            } else {
                whole(simd, &lanes.traits.meets, slot)
            },
        }
    }

    #[inline(always)]
    pub fn pairs(&self, other: usize) -> Pairs<S> {
        let (simd, [x, y, columns], traits) = (self.simd, self.arrays, &self.lanes.traits);
        let x: f32x8<S> = (self.x - whole(simd, x, other)).to_float();
        let y: f32x8<S> = (self.y - whole(simd, y, other)).to_float();
        let (one, q) = (f32x8::splat(simd, 1.0), (x * x + y * y).sqrt() * UNIT);
        if PLAIN {
            return Pairs { x, y, q: q.min(one), sharpness: one };
        }
        let fineness = (self.fineness + floats(simd, &traits.fineness, other)) * 0.5;
        let is_near =
            (whole(simd, columns, other) - self.window).simd_lt(i32::MIN + 2 * WINDOW + 1);
        let is_met = (self.meets & whole(simd, &traits.kind, other)).simd_ne(0);
        Pairs {
            x,
            y,
            q: (is_near & is_met).select((q * fineness).min(one), one),
            sharpness: fineness * fineness,
        }
    }
}
