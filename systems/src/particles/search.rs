//! Finds the edges and corners of walls that are near each particle.
//!
//! A particle finds each place at which its distance from an outline is least, and with the opposite sign each corner at which
//! that is greatest. Any function of the distance, summed so, changes smoothly however the outline is divided.

use glam::DVec2;
use pbd2d_components::body::{NONE, Segment};
use pbd2d_components::geometry::{nearest_on_segment, pick};

use super::guard::{Fence, beside};
use super::order::Order;
use super::pool::Pool;
use super::walls::{Wall, Walls};

/// Walls are looked for within so many of the widest spacings, and the way that a round can bring them.
const REACH: f64 = 1.25;
/// No particle ends a round nearer to a wall than this share of its spacing.
const LEAST: f64 = 0.1;
/// A one-way obstacle is solid where its normal has at least this much of its own +y.
const UPWARD: f64 = 0.3;

#[derive(Clone, Copy)]
pub struct Find {
    pub slot: u32,
    pub wall: u32,
    /// Points of the wall, and the share of the way between them.
    pub ends: [u32; 2],
    pub along: f64,
    /// Out of the wall.
    pub normal: DVec2,
    /// From its outline. It is negative within a solid, and infinite where that is too deep to have been measured.
    pub distance: f64,
    /// −1 for a corner that is furthest.
    pub sign: f64,
}

#[derive(Default)]
pub struct Search {
    /// By slot, and the nearest first.
    pub finds: Vec<Find>,
    pub fences: Vec<Fence>,
    /// Where an outline crosses the middle of a row, and which way.
    crossings: Vec<(usize, f64, i32)>,
}

/// One wall, for a round of `dt` seconds.
struct Scan<'a> {
    pool: &'a Pool,
    order: &'a Order,
    index: u32,
    wall: &'a Wall,
    corners: &'a [DVec2],
    dt: f64,
}

impl Search {
    pub fn run(&mut self, pool: &Pool, order: &Order, walls: &Walls, dt: f64) {
        self.finds.clear();
        self.fences.clear();
        for (index, wall) in (0..).zip(&walls.list) {
            let scan = Scan {
                pool,
                order,
                index,
                wall,
                corners: &walls.corners[wall.corners.clone()],
                dt,
            };
            self.crossings.clear();
            wall.mesh.boundary().segments.iter().for_each(|segment| self.follow(&scan, segment));
            if wall.up.is_none() {
                self.find_buried(&scan);
            }
        }
        self.finds.sort_unstable_by(|a, b| {
            let by_distance = || a.distance.abs().total_cmp(&b.distance.abs());
            a.slot
                .cmp(&b.slot)
                .then_with(by_distance)
                .then_with(|| (a.wall, a.ends).cmp(&(b.wall, b.ends)))
        });
    }

    fn follow(&mut self, scan: &Scan<'_>, segment: &Segment) {
        let Scan { pool, order, wall, dt, .. } = *scan;
        let [from, to] = pick(scan.corners, segment.ends);
        let near = wall.radius + REACH * pool.widest + wall.top_speed * dt;
        let (reach, min, max) = (near + pool.top_speed * dt, from.min(to), from.max(to));
        if max.x + reach < pool.bounds.0.x && !segment.is_solid() || max.y + reach < pool.bounds.0.y
        {
            return;
        }
        let x_at =
            |y: f64| from.x + (to.x - from.x) * ((y - from.y) / (to.y - from.y)).clamp(0.0, 1.0);
        for index in order.rows_between(min.y - reach, max.y + reach) {
            let row = &order.rows[index];
            let (y, half) = (order.middle(row), reach + pool.widest);
            if segment.is_solid() && (from.y <= y) != (to.y <= y) {
                self.crossings.push((index, x_at(y), if to.y < from.y { 1 } else { -1 }));
            }
            let [a, b] =
                if from.y == to.y { [from.x, to.x] } else { [x_at(y - half), x_at(y + half)] };
            for slot in order.slots_between(row, a.min(b) - reach, a.max(b) + reach) {
                let own = &pool.particles[order.particles[slot] as usize];
                let nearest = from.lerp(to, nearest_on_segment([from, to], own.place));
                let reach = near + own.velocity.abs().element_sum() * dt;
                if nearest.distance_squared(own.place) <= reach * reach
                    && pool.clouds[own.cloud as usize].meets(Some(wall.filter))
                {
                    self.examine(scan, segment, slot);
                }
            }
        }
    }

    fn examine(&mut self, scan: &Scan<'_>, segment: &Segment, slot: usize) {
        let Scan { pool, wall, corners, .. } = *scan;
        let (particle, is_solid) = (scan.order.particles[slot], segment.is_solid());
        let (place, ends @ [first, second]) =
            (pool.particles[particle as usize].place, segment.ends);
        let is_open = |normal: DVec2| wall.up.is_some_and(|up| normal.dot(up) < UPWARD);
        let mut add = |ends, along, normal, distance: f64, sign| {
            if !is_open(normal) && (distance >= 0.0 || wall.up.is_none()) {
                self.finds.push(Find {
                    slot: slot as u32,
                    wall: scan.index,
                    ends,
                    along,
                    normal,
                    distance,
                    sign,
                });
            }
        };
        let mut add_corner = |corner: u32, side: f64, sign: f64| {
            let offset = place - corners[corner as usize];
            add(
                [corner; 2],
                0.0,
                offset.normalize_or(DVec2::Y) * side,
                offset.length() * side,
                sign,
            );
        };
        let Some((along, height, normal)) = beside(pick(corners, ends), place) else {
            return add_corner(first, 1.0, 1.0);
        };

        let segments = &wall.mesh.boundary().segments;
        let before = segments.get(segment.neighbours[0] as usize);
        let faces_both =
            |other: f64| if is_solid { height.min(other) } else { height * other } >= 0.0;
        match before.and_then(|before| beside(pick(corners, before.ends), place)) {
            Some((earlier, other, _)) if along <= 0.0 && earlier >= 1.0 => {
                add_corner(first, if is_solid && height + other < 0.0 { -1.0 } else { 1.0 }, 1.0);
            }
            Some((earlier, other, _)) if along > 0.0 && earlier < 1.0 && faces_both(other) => {
                add_corner(first, 1.0, -1.0);
            }
            None if along <= 0.0 => add_corner(first, 1.0, 1.0),
            _ => {}
        }
        if along >= 1.0 && segment.neighbours[1] == NONE {
            add_corner(second, 1.0, 1.0);
        }
        let side = if is_solid || height >= 0.0 { 1.0 } else { -1.0 };
        if along > 0.0 && along < 1.0 {
            add(ends, along, normal * side, height * side, 1.0);
        }

        let (height, first_corner) = (height * side, wall.corners.start as u32);
        if height >= 0.0 && !wall.is_sensor && !is_open(normal * side) {
            let (ends, along) =
                if side > 0.0 { (ends, along) } else { ([second, first], 1.0 - along) };
            let least = height.min(LEAST * pool.cloud_of(particle).spacing);
            self.fences.push(Fence {
                particle,
                ends: ends.map(|end| end + first_corner),
                along,
                height,
                least,
            });
        }
    }

    /// Finds the particles in rows whose middles lie within the wall. Those that this misjudges have found an edge.
    fn find_buried(&mut self, Scan { pool, order, wall, index, .. }: &Scan<'_>) {
        self.crossings
            .sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)));
        let mut winding = 0;
        for [(row, left, turn), (next, right, _)] in self.crossings.array_windows() {
            winding = if row == next { winding + turn } else { 0 };
            let slots = if winding > 0 {
                order.slots_between(&order.rows[*row], *left, *right)
            } else {
                0..0
            };
            let met =
                slots.filter(|slot| pool.cloud_of(order.particles[*slot]).meets(Some(wall.filter)));
            self.finds.extend(met.map(|slot| Find {
                slot: slot as u32,
                wall: *index,
                ends: [0; 2],
                along: 0.0,
                normal: DVec2::Y,
                distance: f64::NEG_INFINITY,
                sign: 1.0,
            }));
        }
    }
}

impl Find {
    /// The same with its depth measured, for a particle at `place`.
    pub fn measured(self, wall: &Wall, corners: &[DVec2], place: DVec2) -> Self {
        let ways = wall.mesh.external_edges().map(|ends| {
            let edge @ [from, to] = pick(&corners[wall.corners.clone()], ends);
            let along = nearest_on_segment(edge, place);
            (ends, along, from.lerp(to, along) - place)
        });
        let nearest = ways.min_by(|a, b| a.2.length_squared().total_cmp(&b.2.length_squared()));
        nearest.map_or(self, |(ends, along, way)| Self {
            ends,
            along,
            normal: way.normalize_or(DVec2::Y),
            distance: -way.length(),
            ..self
        })
    }
}
