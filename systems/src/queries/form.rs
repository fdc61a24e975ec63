//! The outline of one body or obstacle, and where rays and volumes meet it.

use glam::DVec2;
use hecs::Or;
use pbd2d_components::body::{Places, RestMesh, RigidBody, positions};
use pbd2d_components::contacts::Surface;
use pbd2d_components::geometry::{
    cross, extent, nearest_on_segment, pick, segment_distance, time_to_circle, winding,
};
use pbd2d_components::shapes::Round;

use smallvec::SmallVec;

use super::Volume;
use crate::maths::box_tree::{Corners, meet, pad};

/// A long outline has a box around each run of this many segments.
const RUN: usize = 16;

pub(super) type Parts<'a> = (&'a RestMesh, Places<'a>, Option<&'a Surface>, Option<&'a RigidBody>);

/// The share of a path after which something is met, and the unit normal there.
pub(super) type Meeting = (f64, DVec2);

/// All within a radius of some segments, and what the solid ones enclose.
#[derive(Default)]
pub(super) struct Form {
    /// The solid ones come first, each with the solid on its left.
    pub segments: SmallVec<[[DVec2; 2]; 4]>,
    solid_count: usize,
    pub radius: f64,
    /// Whether its one segment is the axis of a rigid disc or capsule.
    is_round: bool,
    pub bounds: Corners,
    /// Empty if there is only one.
    runs: Vec<Corners>,
}

impl Form {
    pub fn fill(&mut self, (mesh, places, surface, rigid): Parts<'_>) {
        self.segments.clear();
        (self.radius, self.solid_count, self.is_round) =
            (surface.map_or(0.0, Surface::radius), 0, false);
        if let (Some(Round::Solid(ends, radius)), Or::Left(points)) =
            (rigid.and_then(RigidBody::round), places)
        {
            let pose = points.fit(mesh.positions()).pose();
            self.segments.push(ends.map(|end| pose.apply(end)));
            (self.radius, self.is_round) = (self.radius + radius, true);
        } else {
            self.segments.extend(
                mesh.boundary()
                    .segments
                    .iter()
                    .map(|segment| pick(positions(places), segment.ends)),
            );
            self.solid_count = mesh.boundary().solid_count as usize;
        }
        let around =
            |run: &[[DVec2; 2]]| pad(extent(run.as_flattened().iter().copied()), self.radius);
        self.runs.clear();
        self.runs.extend(
            self.segments.chunks(RUN).take_while(|_| self.segments.len() > RUN).map(around),
        );
        self.bounds = around(&self.segments);
    }

    /// The segments that may reach into a box, each with whether it is solid.
    #[inline(always)]
    fn near(&self, bounds: Corners) -> impl Iterator<Item = ([DVec2; 2], bool)> {
        let runs = self
            .segments
            .chunks(RUN)
            .enumerate()
            .filter(move |(run, _)| meet(*self.runs.get(*run).unwrap_or(&self.bounds), bounds));
        let (all, reach) = (
            runs.flat_map(|(run, segments)| (run * RUN..).zip(segments)),
            pad(bounds, self.radius),
        );
        all.filter(move |(_, [a, b])| meet((a.min(*b), a.max(*b)), reach))
            .map(|(index, ends)| (*ends, index < self.solid_count))
    }

    fn fills(&self, place: DVec2) -> bool {
        let to_the_right = self.near((place, DVec2::new(f64::MAX, place.y)));
        meet(self.bounds, (place, place))
            && winding(to_the_right.filter(|(_, is_solid)| *is_solid).map(|(ends, _)| ends), place)
                != 0
    }

    /// Where a ray first comes in from outside.
    #[inline]
    pub fn cast_ray(&self, from: DVec2, path: DVec2) -> Option<Meeting> {
        if self.is_round && segment_distance(self.segments[0], from) < self.radius {
            return None;
        }
        let mut first = None;
        self.near((from.min(from + path), from.max(from + path))).for_each(|(ends, is_solid)| {
            keep_first(&mut first, meet_side(from, path, ends, self.radius, is_solid));
            for end in ends.into_iter().filter(|_| self.radius > 0.0) {
                // A solid's cap counts only where it lies outside the solid.
                let is_outside =
                    |(_, normal): &Meeting| !is_solid || !self.fills(end + *normal * self.radius);
                keep_first(&mut first, meet_cap(from, path, end, self.radius).filter(is_outside));
            }
        });
        first
    }

    pub fn overlaps(&self, volume: &Volume) -> bool {
        let radius = self.radius + volume.radius;
        let touches = |own: [DVec2; 2], side: [DVec2; 2]| {
            let within = |ends: [DVec2; 2], other| {
                ends.iter().any(|end| segment_distance(other, *end) <= radius)
            };
            cross(own, side, 0.0) || within(own, side) || within(side, own)
        };
        let is_in_volume = |place| volume.corners.len() > 2 && winding(volume.sides(), place) != 0;
        self.fills(volume.corners[0])
            || self.near(volume.bounds()).any(|(ends, _)| {
                is_in_volume(ends[0]) || volume.sides().any(|side| touches(ends, side))
            })
    }

    /// Where a volume that is clear of it first touches it, and at which place on its surface.
    pub fn cast_volume(&self, volume: &Volume, path: DVec2) -> Option<(Meeting, DVec2)> {
        let ((min, max), radius) = (volume.bounds(), self.radius + volume.radius);
        let stroke = |from: DVec2, path: DVec2, ends: [DVec2; 2]| {
            let caps = ends.map(|end| meet_cap(from, path, end, radius).filter(|_| radius > 0.0));
            caps.into_iter().chain([meet_side(from, path, ends, radius, false)]).flatten()
        };
        let meetings =
            self.near((min.min(min + path), max.max(max + path))).flat_map(|(ends, _)| {
                let by_corners = volume.corners.iter().flat_map(move |corner| {
                    stroke(*corner, path, ends).map(move |(time, normal)| {
                        ((time, normal), *corner + path * time - normal * volume.radius)
                    })
                });
                let by_sides = volume.sides().flat_map(move |side| {
                    ends.into_iter().flat_map(move |end| {
                        stroke(end, -path, side).map(move |(time, normal)| {
                            ((time, -normal), end - normal * self.radius)
                        })
                    })
                });
                by_corners.chain(by_sides)
            });
        meetings.min_by(|a, b| a.0.0.total_cmp(&b.0.0))
    }

    /// The distance to it, which is 0 from inside, and the nearest place on it with its normal.
    pub fn nearest(&self, place: DVec2, within: f64) -> Option<(f64, DVec2, DVec2)> {
        let spots = self
            .near(pad((place, place), within))
            .map(|(ends, _)| ends[0].lerp(ends[1], nearest_on_segment(ends, place)));
        let spot =
            spots.min_by(|a, b| a.distance_squared(place).total_cmp(&b.distance_squared(place)));
        let outward = spot.map_or(DVec2::Y, |spot| (place - spot).normalize_or(DVec2::Y));
        if self.fills(place) {
            return Some((0.0, place, -outward));
        }
        let distance = (spot?.distance(place) - self.radius).max(0.0);
        (distance <= within).then(|| (distance, place - outward * distance, outward))
    }
}

#[inline(always)]
fn keep_first(first: &mut Option<Meeting>, other: Option<Meeting>) {
    if let Some(other) = other.filter(|other| first.is_none_or(|first| other.0 < first.0)) {
        *first = Some(other);
    }
}

/// The share of `path` after which a point from `start` comes down onto a plane through the origin.
#[inline(always)]
pub(super) fn time_to_plane(start: DVec2, path: DVec2, normal: DVec2) -> Option<f64> {
    let (height, descent) = (start.dot(normal), -path.dot(normal));
    (descent > 0.0 && (0.0..=descent).contains(&height)).then(|| height / descent)
}

/// Where a ray meets the flat side of a stroke. That of a solid has only one.
#[inline(always)]
fn meet_side(
    from: DVec2,
    path: DVec2,
    [a, b]: [DVec2; 2],
    radius: f64,
    is_solid: bool,
) -> Option<Meeting> {
    let is_facing = (a - b).perp().dot(path) < 0.0;
    let normal = (is_facing || !is_solid)
        .then(|| if is_facing { a - b } else { b - a }.perp().normalize_or_zero())?;
    let time = time_to_plane(from - a - normal * radius, path, normal)?;
    (0.0..=a.distance_squared(b))
        .contains(&(from + path * time - a).dot(b - a))
        .then_some((time, normal))
}

#[inline(always)]
fn meet_cap(from: DVec2, path: DVec2, center: DVec2, radius: f64) -> Option<Meeting> {
    let time = time_to_circle(from - center, path, radius).filter(|time| *time > 0.0)?;
    Some((time, (from + path * time - center) / radius))
}
