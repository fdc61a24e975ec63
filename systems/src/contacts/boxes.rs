//! Boxes around a body's points, four points at a time. Contacts ask for these in every substep.

use fearless_simd::{Level, Simd, f32x8, f32x16, f64x4, prelude::*};
use glam::{DVec2, Vec2};
use pbd2d_components::body::Points;

use crate::maths::simd::{Lanes, dispatch};

/// The lowest and the highest corner of a box.
pub type Corners = (DVec2, DVec2);

const FOUR: usize = 4;

/// The box around some places.
#[inline]
pub fn extent(level: Level, places: &[DVec2]) -> Corners {
    dispatch!(level, simd => {
        let mut around = Hull::new(simd);
        for first in groups(places.len()) {
            around.add(load(simd, places, first));
        }
        around.corners()
    })
}

/// The box around the moves from some places to as many others.
#[inline]
pub fn moves(level: Level, from: &[DVec2], to: &[DVec2]) -> Corners {
    dispatch!(level, simd => {
        let mut around = Hull::new(simd);
        for first in groups(to.len()) {
            around.add(load(simd, to, first) - load(simd, from, first));
        }
        around.corners()
    })
}

/// The box around a body's velocities, and the furthest along an axis that any point now is from
/// where its velocity took it in the last `dt` seconds.
#[inline]
pub fn motion(level: Level, points: &Points, dt: f64) -> (Corners, f64) {
    let (p, q, v) = (points.positions(), points.previous(), points.velocities());
    dispatch!(level, simd => {
        let (mut velocities, mut shifts) = (Hull::new(simd), Lanes::splat(simd, 0.0));
        for first in groups(p.len()) {
            let velocity = load(simd, v, first);
            velocities.add(velocity);
            shifts = shifts.max((load(simd, p, first) - load(simd, q, first) - velocity * dt).abs());
        }
        (velocities.corners(), shifts.reduce_max())
    })
}

/// Whether each place is within its range, given as the lowest and the highest corner. With `ahead`,
/// the places are first moved on by those velocities for so many seconds.
#[inline]
pub fn hold(
    level: Level,
    ranges: &[[Vec2; 2]],
    places: &[DVec2],
    ahead: Option<(&[DVec2], f64)>,
) -> bool {
    dispatch!(level, simd => {
        let mut all = true;
        for first in groups(places.len()) {
            let mut wide = load(simd, places, first);
            if let Some((velocities, time)) = ahead {
                wide += load(simd, velocities, first) * time;
            }
            let (early, late) = wide.split();
            let narrow = early.narrow(late);
            let corners = f32x16::load_array(simd, bytemuck::cast(group(ranges, first)));
            // Read as one f64 each, the corners are dealt into the lowest and the highest.
            let (early, late) = corners.bitcast::<Lanes<_>>().split();
            let (low, high): (f64x4<_>, f64x4<_>) = early.deinterleave(late);
            all &= (narrow.simd_ge(low.bitcast::<f32x8<_>>()) & narrow.simd_le(high.bitcast::<f32x8<_>>())).all_true();
        }
        all
    })
}

/// Where each group of four begins. The last may overlap the one before.
#[inline(always)]
fn groups(count: usize) -> impl Iterator<Item = usize> {
    (0..count.div_ceil(FOUR)).map(move |group| (group * FOUR).min(count.saturating_sub(FOUR)))
}

/// Four values from `first` on. Where there are fewer, some are repeated.
#[inline(always)]
fn group<T: Copy>(values: &[T], first: usize) -> [T; FOUR] {
    match values[first..].first_chunk() {
        Some(four) => *four,
        None => [values[0], values[values.len() / 2], values[values.len() - 1], values[0]],
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, places: &[DVec2], first: usize) -> Lanes<S> {
    match places[first..].first_chunk::<FOUR>() {
        Some(four) => Lanes::load_array_ref(simd, bytemuck::cast_ref(four)),
        None => Lanes::load_array(simd, bytemuck::cast(group(places, first))),
    }
}

/// Four boxes that grow.
struct Hull<S: Simd>(Lanes<S>, Lanes<S>);

impl<S: Simd> Hull<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self(Lanes::splat(simd, f64::INFINITY), Lanes::splat(simd, f64::NEG_INFINITY))
    }

    #[inline(always)]
    fn add(&mut self, places: Lanes<S>) {
        *self = Self(self.0.min(places), self.1.max(places));
    }

    #[inline(always)]
    fn corners(&self) -> Corners {
        let (low, high) = (self.0.split(), self.1.split());
        let (low, high) = (low.0.min(low.1).split(), high.0.max(high.1).split());
        (low.0.min(low.1).to_array().into(), high.0.max(high.1).to_array().into())
    }
}

#[cfg(test)]
mod tests {
    use pbd2d_components::geometry;

    use super::*;

    #[test]
    fn every_point_counts_however_many_there_are() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in 1..14 {
            let places = Vec::from_iter((0..count).map(|_| DVec2::new(random.f64(), random.f64())));
            assert_eq!(extent(Level::new(), &places), geometry::extent(places.iter().copied()));

            let ranges =
                Vec::from_iter(places.iter().map(|at| [-0.1, 0.1].map(|by| at.as_vec2() + by)));
            assert!(hold(Level::new(), &ranges, &places, None));
            for (point, way) in
                (0..count).flat_map(|point| [DVec2::X, DVec2::NEG_Y].map(|way| (point, way)))
            {
                let mut velocities = vec![DVec2::ZERO; count];
                velocities[point] = way;
                assert!(hold(Level::new(), &ranges, &places, Some((&velocities, 0.09))));
                assert!(!hold(Level::new(), &ranges, &places, Some((&velocities, 0.11))));
            }
        }
    }
}
