//! In a lattice or a long rope most batches are strips, whose corners are every other point. Such a partition is solved on a
//! copy that has the even points apart from the odd ones, and each number in an array of its own. A corner of a strip is then
//! three plain loads and two stores.

use std::cell::Cell;

use fearless_simd::{Simd, prelude::*};
use glam::DVec2;
use pbd2d_components::body::PARTITION_POINTS;

use crate::maths::simd::{LANES, Lanes, Vectors};

const HALF: usize = PARTITION_POINTS / 2;

/// The x, the y and the inverse mass of the even points, and those of the odd ones. With room for a strip from each of them on,
/// no index needs a check.
#[repr(align(64))]
struct Arrays([[[f64; HALF + LANES]; 3]; 2]);

thread_local!(static ROOM: Cell<Option<Box<Arrays>>> = const { Cell::new(None) });

#[inline(never)]
fn take_room() -> Box<Arrays> {
    ROOM.take().unwrap_or_else(|| Box::new(Arrays([[[0.0; HALF + LANES]; 3]; 2])))
}

/// The copy of one partition.
pub struct Planar(Box<Arrays>);

/// The points of a batch.
pub enum Corners<'a, const N: usize> {
    /// The first of each corner.
    Strip([u32; N]),
    Scattered(&'a [[u32; LANES]; N]),
}

impl<'a, const N: usize> Corners<'a, N> {
    #[inline(always)]
    pub fn of(points: &'a [[u32; LANES]; N], is_strip: bool) -> Self {
        if is_strip {
            Self::Strip(std::array::from_fn(|corner| points[corner][0]))
        } else {
            Self::Scattered(points)
        }
    }
}

impl Planar {
    #[inline(always)]
    pub fn of<S: Simd>(simd: S, positions: &[DVec2], inverse_masses: &[f64]) -> Self {
        let (mut own, whole) = (Self(take_room()), positions.len() / (2 * LANES) * (2 * LANES));
        let runs = positions.chunks_exact(2 * LANES).zip(inverse_masses.chunks_exact(2 * LANES));
        for (first, (places, weights)) in (0..).step_by(2 * LANES).zip(runs) {
            let numbers = bytemuck::cast_slice(places);
            let (early, late) = (unzip(simd, numbers), unzip(simd, &numbers[2 * LANES..]));
            let (x, y, w) =
                (early.0.deinterleave(late.0), early.1.deinterleave(late.1), unzip(simd, weights));
            own.put(first, 0, x);
            own.put(first, 1, y);
            own.put(first, 2, w);
        }
        for point in whole..positions.len() {
            let DVec2 { x, y } = positions[point];
            for (kind, number) in [x, y, inverse_masses[point]].into_iter().enumerate() {
                own.window(point as u32, kind)[0] = number;
            }
        }
        own
    }

    #[inline(always)]
    pub fn give_back<S: Simd>(mut self, simd: S, positions: &mut [DVec2]) {
        let (runs, rest) = positions.as_chunks_mut::<{ 2 * LANES }>();
        let whole = (runs.len() * 2 * LANES) as u32;
        for (first, places) in (0..).step_by(2 * LANES).zip(runs) {
            let x = self.strip(simd, first, 0).interleave(self.strip(simd, first + 1, 0));
            let y = self.strip(simd, first, 1).interleave(self.strip(simd, first + 1, 1));
            let (early, late) = (x.0.interleave(y.0), x.1.interleave(y.1));
            let [a, b, c, d]: &mut [[f64; LANES]; 4] = bytemuck::cast_mut(places);
            early.0.store_array(a);
            early.1.store_array(b);
            late.0.store_array(c);
            late.1.store_array(d);
        }
        for (point, place) in (whole..).zip(rest) {
            *place = DVec2::new(self.window(point, 0)[0], self.window(point, 1)[0]);
        }
        ROOM.set(Some(self.0));
    }

    #[inline(always)]
    pub fn load<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        corners: &Corners<'_, N>,
        p: &mut [Vectors<S>; N],
        w: &mut [Lanes<S>; N],
    ) {
        match corners {
            Corners::Strip(firsts) => {
                for (corner, first) in firsts.iter().enumerate() {
                    p[corner] =
                        Vectors { x: self.strip(simd, *first, 0), y: self.strip(simd, *first, 1) };
                    w[corner] = self.strip(simd, *first, 2);
                }
            }
            Corners::Scattered(points) => {
                for (corner, lanes) in points.iter().enumerate() {
                    p[corner] =
                        Vectors { x: self.gather(simd, lanes, 0), y: self.gather(simd, lanes, 1) };
                    w[corner] = self.gather(simd, lanes, 2);
                }
            }
        }
    }

    #[inline(always)]
    pub fn store<S: Simd, const N: usize>(
        &mut self,
        corners: &Corners<'_, N>,
        p: &[Vectors<S>; N],
    ) {
        match corners {
            Corners::Strip(firsts) => {
                for (first, Vectors { x, y }) in firsts.iter().zip(p) {
                    x.store_slice(self.window(*first, 0));
                    y.store_slice(self.window(*first, 1));
                }
            }
            Corners::Scattered(points) => {
                for (lanes, Vectors { x, y }) in points.iter().zip(p) {
                    let (x, y) = (x.to_array(), y.to_array());
                    for lane in 0..LANES {
                        self.window(lanes[lane], 0)[0] = x[lane];
                        self.window(lanes[lane], 1)[0] = y[lane];
                    }
                }
            }
        }
    }

    /// One kind of number, of a point and of every other one after it.
    #[inline(always)]
    fn window(&mut self, point: u32, kind: usize) -> &mut [f64] {
        &mut self.0.0[point as usize % 2][kind][point as usize / 2 % HALF..][..LANES]
    }

    /// Stores one kind of number, of eight even points and of the odd ones after them.
    #[inline(always)]
    fn put<S: Simd>(&mut self, first: u32, kind: usize, (evens, odds): (Lanes<S>, Lanes<S>)) {
        evens.store_slice(self.window(first, kind));
        odds.store_slice(self.window(first + 1, kind));
    }

    #[inline(always)]
    fn strip<S: Simd>(&mut self, simd: S, first: u32, kind: usize) -> Lanes<S> {
        Lanes::from_slice(simd, self.window(first, kind))
    }

    #[inline(always)]
    fn gather<S: Simd>(&mut self, simd: S, points: &[u32; LANES], kind: usize) -> Lanes<S> {
        let mut numbers = [0.0; LANES];
        for lane in 0..LANES {
            numbers[lane] = self.window(points[lane], kind)[0];
        }
        Lanes::load_array(simd, numbers)
    }
}

/// The even and the odd ones of the first sixteen numbers.
#[inline(always)]
fn unzip<S: Simd>(simd: S, numbers: &[f64]) -> (Lanes<S>, Lanes<S>) {
    Lanes::from_slice(simd, &numbers[..LANES])
        .deinterleave(Lanes::from_slice(simd, &numbers[LANES..2 * LANES]))
}
