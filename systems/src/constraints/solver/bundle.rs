//! Bodies that are built alike, solved together with one in each SIMD lane.
//!
//! A small body has too few constraints of one colour to fill the lanes, and each batch waits for the
//! one before. A bundle fills them all, and loads a point of eight bodies as one vector. Each lane does
//! what its body would do alone, so who shares a bundle never changes a bit.

use std::cell::RefCell;

use arrayvec::ArrayVec;
use fearless_simd::{Simd, f64x2, prelude::*};
use glam::DVec2;
use pbd2d_components::body::Points;
use pbd2d_components::constraints::LANES;

use crate::maths::simd::{Lanes, Vectors, align_stack};

/// Fewer bodies than this are solved sooner one by one.
const LEAST_BODIES: usize = 3;
/// A larger body fills its own batches, and its bundle would not fit the cache.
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
    let mut bundle = ArrayVec::<Member<'a, C>, LANES>::new();
    for (points, constraints) in bodies {
        if let Some(first) = bundle.first()
            && (bundle.is_full()
                || points.positions().len() > MOST_POINTS
                || !(alike(constraints, first.1) && points.has_masses_of(first.0)))
        {
            work(&mut bundle);
            bundle.clear();
        }
        bundle.push((points, constraints));
    }
    if !bundle.is_empty() {
        work(&mut bundle);
    }
}

/// One coordinate of one point of each body.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Column([f64; LANES]);

/// A copy of the positions of a bundle, by point.
pub struct Transposed<'a>(&'a mut [[Column; 2]]);

impl Transposed<'_> {
    /// Whether a bundle is worth the copy.
    #[inline]
    pub fn pays<C>(bundle: &[Member<'_, C>]) -> bool {
        bundle.len() >= LEAST_BODIES
    }

    /// Lends `work` room for the positions of bodies with so many points.
    #[inline]
    pub fn with_room(points: usize, work: impl FnOnce(Transposed<'_>)) {
        thread_local!(static ROOM: RefCell<Vec<[Column; 2]>> = const { RefCell::new(Vec::new()) });
        ROOM.with_borrow_mut(|room| {
            room.resize(MOST_POINTS, [Column([0.0; LANES]); 2]);
            work(Transposed(&mut room[..points]));
        });
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Copies the positions in. Spare lanes repeat the last body.
    #[inline(always)]
    pub fn load<S: Simd, C>(&mut self, simd: S, bundle: &[Member<'_, C>]) {
        align_stack();
        let count = self.0.len();
        let body = |lane: usize| &bundle[lane.min(bundle.len() - 1)].0.positions()[..count];
        let (a, b, c, d) = (body(0), body(1), body(2), body(3));
        let (e, f, g, h) = (body(4), body(5), body(6), body(7));
        for (at, [x, y]) in self.0.iter_mut().enumerate() {
            for (two, bodies) in [(a, b), (c, d), (e, f), (g, h)].into_iter().enumerate() {
                let first = f64x2::load_array_ref(simd, bodies.0[at].as_ref());
                let second = f64x2::load_array_ref(simd, bodies.1[at].as_ref());
                first.zip_low(second).store_array(&mut x.0.as_chunks_mut().0[two]);
                first.zip_high(second).store_array(&mut y.0.as_chunks_mut().0[two]);
            }
        }
    }

    /// Copies the positions back.
    #[inline(always)]
    pub fn store<S: Simd, C>(&self, simd: S, bundle: &mut [Member<'_, C>]) {
        let (twos, odd) = bundle.as_chunks_mut();
        for (two, [(first, _), (second, _)]) in (0..LANES / 2).zip(&mut *twos) {
            let places = first
                .arrays_for_own_forces()
                .positions
                .iter_mut()
                .zip(second.arrays_for_own_forces().positions);
            for ((first, second), [x, y]) in places.zip(&*self.0) {
                let x = f64x2::load_array_ref(simd, &x.0.as_chunks().0[two]);
                let y = f64x2::load_array_ref(simd, &y.0.as_chunks().0[two]);
                x.zip_low(y).store_array(first.as_mut());
                x.zip_high(y).store_array(second.as_mut());
            }
        }
        if let [(last, _)] = odd {
            for (place, [x, y]) in last.arrays_for_own_forces().positions.iter_mut().zip(&*self.0) {
                *place = DVec2::new(x.0[2 * twos.len()], y.0[2 * twos.len()]);
            }
        }
    }
}

/// Positions with a body in each lane.
pub trait Positions {
    fn get<S: Simd>(&self, simd: S, point: u32) -> Vectors<S>;
    fn set<S: Simd>(&mut self, point: u32, place: Vectors<S>);
}

impl Positions for Transposed<'_> {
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
impl Positions for [DVec2] {
    #[inline(always)]
    fn get<S: Simd>(&self, simd: S, point: u32) -> Vectors<S> {
        Vectors::splat(simd, self[point as usize])
    }

    #[inline(always)]
    fn set<S: Simd>(&mut self, point: u32, place: Vectors<S>) {
        self[point as usize] = DVec2::new(place.x[0], place.y[0]);
    }
}
