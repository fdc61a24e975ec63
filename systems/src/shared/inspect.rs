//! What systems have in common when they measure their error and reveal their workings.

use glam::DVec2;
use parry2d::bounding_volume::Aabb;
use pbd2d_components::{
    Points,
    constraints::{Constraints, Rest},
    geometry::pick,
};
use pbd2d_core::{Color, Id, Mark, Sketch, World};

/// Colours that tell levels, or kinds of mark, apart.
pub const INKS: [Color; 6] = [
    Color::hex(0x2b2d42),
    Color::hex(0x1d70c9),
    Color::hex(0x0b8f6f),
    Color::hex(0xc98a00),
    Color::hex(0xd62839),
    Color::hex(0x8e44ad),
];

/// As on drawings of trusses: blue for a pull of 1, and red for a push of −1.
pub fn heat(share: f64) -> Color {
    let [calm, full] = [Color::hex(0xb4b1b5), if share > 0.0 { INKS[1] } else { INKS[4] }];
    let [calm, full] = [calm, full].map(|color| color.rgba().map(f64::from));
    let share = share.abs().min(1.0);
    Color::from_rgba(std::array::from_fn(|at| (calm[at] + (full[at] - calm[at]) * share) as u8))
}

pub fn add_box(sketch: &mut Sketch, aabb: &Aabb, color: Color) {
    let (min, max) = (aabb.mins.as_dvec2(), aabb.maxs.as_dvec2());
    let corners = [min, min.with_x(max.x), max, min.with_y(max.y), min];
    corners.array_windows().for_each(|[from, to]| sketch.add(Mark::Line(*from, *to), color));
}

/// A running root mean square.
#[derive(Default)]
pub struct Errors {
    squares: f64,
    count: usize,
}

impl Errors {
    pub fn add(&mut self, error: f64) {
        self.squares += error * error;
        self.count += 1;
    }

    /// Of what `measure` adds for each body that has a `T`. Bodies are taken by id, so that the sum
    /// has the same bits in every run.
    pub fn of_bodies<T: hecs::Component>(
        world: &World,
        mut measure: impl FnMut(&mut Self, &Points, &T),
    ) -> Option<f64> {
        let mut query = world.ecs().query::<(&Id, &Points, &T)>();
        let mut bodies = Vec::from_iter(&mut query);
        bodies.sort_unstable_by_key(|(id, ..)| **id);
        let mut errors = Self::default();
        bodies.into_iter().for_each(|(_, points, own)| measure(&mut errors, points, own));
        errors.root_mean_square()
    }

    /// Of what `measure` makes of each constraint of a kind.
    pub fn of_constraints<Kind: hecs::Component, const N: usize, R: Rest>(
        world: &World,
        measure: impl Fn([DVec2; N], R) -> f64,
    ) -> Option<f64> {
        Self::of_bodies(world, |errors, points, set: &Constraints<Kind, N, R>| {
            set.iter().for_each(|(corners, rest)| {
                errors.add(measure(pick(points.positions(), corners), rest))
            });
        })
    }

    pub fn root_mean_square(&self) -> Option<f64> {
        (self.count > 0).then(|| (self.squares / self.count as f64).sqrt())
    }
}

/// How far a length or an area is off, as a share of what it should be.
pub fn strain(now: f64, rest: f64) -> f64 {
    if rest == 0.0 { 0.0 } else { now / rest - 1.0 }
}
