//! Bodies that are built alike, solved abreast with one in each SIMD lane.
//!
//! A small body has too few constraints of one colour to fill the lanes, and each batch waits for the
//! one before. A squad fills them all, and loads a point of eight bodies as one vector. Each lane does
//! what its body would do alone, so who shares a squad never changes a bit.

use std::cell::RefCell;

use arrayvec::ArrayVec;
use fearless_simd::{Simd, prelude::*};
use glam::DVec2;
use pbd2d_components::{Points, constraints::LANES};

use super::simd::{Lanes, Vectors};

/// Fewer bodies than this are solved sooner one by one.
const LEAST_BODIES: usize = 3;
/// The points of a body that fill one vector.
const POINTS_PER_VECTOR: usize = LANES / 2;
/// A larger body fills its own batches, and its squad would not fit the cache.
const MOST_POINTS: usize = 256;

/// A body's points, and the constraints `C` on them.
pub type Member<'a, C> = (&'a mut Points, &'a mut C);

/// Hands `work` all the bodies, in runs of up to eight that have equal masses and `alike` constraints.
#[inline]
pub fn for_each<'a, C: 'a>(
    bodies: impl Iterator<Item = Member<'a, C>>,
    alike: impl Fn(&mut C, &C) -> bool,
    mut work: impl FnMut(&mut [Member<'a, C>]),
) {
    let mut squad = ArrayVec::<Member<'a, C>, LANES>::new();
    for (points, constraints) in bodies {
        if let Some(first) = squad.first()
            && (squad.is_full()
                || points.positions().len() > MOST_POINTS
                || !(alike(constraints, first.1) && points.weighs_as(first.0)))
        {
            work(&mut squad);
            squad.clear();
        }
        squad.push((points, constraints));
    }
    if !squad.is_empty() {
        work(&mut squad);
    }
}

/// One coordinate of one point of each body.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([f64; LANES]);

/// A copy of the positions of a squad, by point.
pub struct Abreast<'a>(&'a mut [[Row; 2]]);

impl Abreast<'_> {
    /// Whether a squad is worth the copy.
    #[inline]
    pub fn pays<C>(squad: &[Member<'_, C>]) -> bool {
        squad.len() >= LEAST_BODIES && squad[0].0.positions().len() >= POINTS_PER_VECTOR
    }

    /// Lends `work` room for the positions of bodies with so many points.
    #[inline]
    pub fn with_room(points: usize, work: impl FnOnce(Abreast<'_>)) {
        thread_local!(static ROOM: RefCell<Vec<[Row; 2]>> = const { RefCell::new(Vec::new()) });
        ROOM.with_borrow_mut(|room| {
            room.resize(MOST_POINTS, [Row([0.0; LANES]); 2]);
            work(Abreast(&mut room[..points]));
        });
    }

    /// Copies the positions in. Spare lanes repeat the last body.
    #[inline(always)]
    pub fn load<S: Simd, C>(&mut self, simd: S, squad: &[Member<'_, C>]) {
        let rows = self.0.as_flattened_mut();
        let mut bodies: [&[f64]; LANES] = [&[]; LANES];
        for (lane, body) in bodies.iter_mut().enumerate() {
            let positions = squad[lane.min(squad.len() - 1)].0.positions();
            *body = &bytemuck::cast_slice(positions)[..rows.len()];
        }
        for first in blocks(rows.len()) {
            let mut block = [Lanes::splat(simd, 0.0); LANES];
            for lane in 0..LANES {
                block[lane] = Lanes::from_slice(simd, &bodies[lane][first..first + LANES]);
            }
            for (row, vector) in rows[first..first + LANES].iter_mut().zip(transpose(block)) {
                vector.store_array(&mut row.0);
            }
        }
    }

    /// Copies the positions back.
    #[inline(always)]
    pub fn store<S: Simd, C>(&self, simd: S, squad: &mut [Member<'_, C>]) {
        let rows = self.0.as_flattened();
        let mut bodies: [&mut [f64]; LANES] = Default::default();
        for (body, (points, _)) in bodies.iter_mut().zip(squad) {
            *body = bytemuck::cast_slice_mut(points.arrays_mut().positions);
        }
        for first in blocks(rows.len()) {
            let mut block = [Lanes::splat(simd, 0.0); LANES];
            for (vector, row) in block.iter_mut().zip(&rows[first..first + LANES]) {
                *vector = Lanes::load_array(simd, row.0);
            }
            let block = transpose(block);
            for lane in 0..LANES {
                if let Some(place) = bodies[lane].get_mut(first..first + LANES) {
                    block[lane].store_slice(place);
                }
            }
        }
    }
}

/// Positions with a body in each lane.
pub trait Places {
    fn get<S: Simd>(&self, simd: S, point: u32) -> Vectors<S>;
    fn set<S: Simd>(&mut self, point: u32, place: Vectors<S>);
}

impl Places for Abreast<'_> {
    #[inline(always)]
    fn get<S: Simd>(&self, simd: S, point: u32) -> Vectors<S> {
        let [x, y] = &self.0[point as usize];
        Vectors { x: Lanes::load_array(simd, x.0), y: Lanes::load_array(simd, y.0) }
    }

    #[inline(always)]
    fn set<S: Simd>(&mut self, point: u32, place: Vectors<S>) {
        let [x, y] = &mut self.0[point as usize];
        place.x.store_array(&mut x.0);
        place.y.store_array(&mut y.0);
    }
}

/// One body, read into all lanes and written from the first.
impl Places for [DVec2] {
    #[inline(always)]
    fn get<S: Simd>(&self, simd: S, point: u32) -> Vectors<S> {
        let place = self[point as usize];
        Vectors { x: Lanes::splat(simd, place.x), y: Lanes::splat(simd, place.y) }
    }

    #[inline(always)]
    fn set<S: Simd>(&mut self, point: u32, place: Vectors<S>) {
        self[point as usize] = DVec2::new(place.x[0], place.y[0]);
    }
}

/// Where each square block of `rows` begins. The last may overlap the one before.
#[inline(always)]
fn blocks(rows: usize) -> impl Iterator<Item = usize> {
    (0..rows.div_ceil(LANES)).map(move |block| (block * LANES).min(rows - LANES))
}

/// Three perfect shuffles swap the rows and columns of eight by eight.
#[inline(always)]
fn transpose<S: Simd>(block: [Lanes<S>; LANES]) -> [Lanes<S>; LANES] {
    shuffle(shuffle(shuffle(block)))
}

#[inline(always)]
fn shuffle<S: Simd>([a, b, c, d, e, f, g, h]: [Lanes<S>; LANES]) -> [Lanes<S>; LANES] {
    let (ae, bf, cg, dh) = (a.interleave(e), b.interleave(f), c.interleave(g), d.interleave(h));
    [ae.0, ae.1, bf.0, bf.1, cg.0, cg.1, dh.0, dh.1]
}
