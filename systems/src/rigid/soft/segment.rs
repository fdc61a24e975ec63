//! A segment of a soft body, on its way through a substep.

use glam::DVec2;
use pbd2d_components::body::{Boundary, NONE, Points};
use pbd2d_components::geometry::{Corner, Pose, nearest_on_segment};

use crate::rigid::narrow_phase::{Course, Form, Manifold, Steady};

/// The leeway of an outline that gives. See [`Form::leeway`].
const LEEWAY: f64 = 0.5;

/// Where a point began, and how far it goes.
type Path = (DVec2, DVec2);

pub struct Segment {
    pub points: [u32; 2],
    ends: [Path; 2],
    beyond: [Option<Path>; 2],
    pub is_one_sided: bool,
    radius: f64,
}

impl Segment {
    pub fn new(points: &Points, boundary: &Boundary, index: u32, radius: f64) -> Self {
        let path = |point: u32| {
            (
                points.previous()[point as usize],
                points.positions()[point as usize] - points.previous()[point as usize],
            )
        };
        let own = &boundary.segments[index as usize];
        let beyond = [0, 1].map(|end| {
            Some(own.neighbours[end])
                .filter(|next| *next != NONE)
                .map(|next| path(boundary.segments[next as usize].ends[end]))
        });
        Self {
            points: own.ends,
            ends: own.ends.map(path),
            beyond,
            is_one_sided: own.is_solid(),
            radius,
        }
    }

    /// Its ends after this share of the substep.
    #[inline]
    pub fn at(&self, share: f64) -> [DVec2; 2] {
        self.ends.map(|(start, way)| start + way * share)
    }

    /// How far the place at `along` goes.
    pub fn way(&self, along: f64) -> DVec2 {
        self.ends[0].1.lerp(self.ends[1].1, along)
    }

    /// The unit normal on its right as the substep begins.
    pub fn outward(&self) -> DVec2 {
        (self.ends[0].0 - self.ends[1].0).perp().normalize_or_zero()
    }

    /// Lets a bare edge be touched only from the side that `normal` points to, unless that leads past an end.
    pub fn face(&mut self, normal: DVec2) {
        let side = self.outward().dot(normal);
        if !self.is_one_sided && side.abs() > 0.5 {
            self.is_one_sided = true;
            if side < 0.0 {
                self.points.reverse();
                self.ends.reverse();
                self.beyond.reverse();
            }
        }
    }
}

impl Course for Segment {
    #[inline]
    fn with_form<R>(&self, share: f64, work: impl FnOnce(Form<'_>) -> R) -> R {
        let (ends, beyond) =
            (self.at(share), self.beyond.map(|path| path.map(|(start, way)| start + way * share)));
        let corners = Corner::of_segment(ends, beyond, self.is_one_sided);
        let corners = &corners[..if ends[0] == ends[1] { 1 } else { 2 }];
        work(Form { corners, radius: self.radius, pose: Pose::IDENTITY, leeway: LEEWAY })
    }

    fn travel(&self) -> (DVec2, f64) {
        (self.way(0.5), (self.ends[0].1 - self.ends[1].1).abs().element_sum() / 2.0)
    }

    fn advance(&self, along: DVec2) -> f64 {
        self.ends[0].1.dot(along).max(self.ends[1].1.dot(along))
    }
}

/// A part and a segment at the moment of their manifold.
pub struct Meeting<'a> {
    part: &'a Steady<'a>,
    segment: &'a Segment,
    manifold: &'a Manifold,
    /// The pose of the part's node.
    pub mark: Pose,
}

impl<'a> Meeting<'a> {
    pub fn new(part: &'a Steady<'a>, segment: &'a Segment, manifold: &'a Manifold) -> Self {
        Self { part, segment, manifold, mark: part.pose_at(manifold.share) }
    }

    /// How far a place on the part gains on the segment in the substep, and where along the segment it is.
    pub fn gain(&self, place: DVec2) -> (DVec2, f64) {
        let along = nearest_on_segment(self.segment.at(self.manifold.share), place);
        (self.part.velocity.at(place - self.mark.at) * self.part.h - self.segment.way(along), along)
    }

    /// What the separation at a place was as the substep began.
    pub fn at_start(&self, normal: DVec2, (place, separation): (DVec2, f64)) -> f64 {
        separation - normal.dot(self.gain(place).0) * self.manifold.share
    }

    /// How deep the two were then.
    pub fn depth(&self) -> f64 {
        self.manifold
            .touches
            .iter()
            .map(|touch| -self.at_start(self.manifold.normal, *touch))
            .fold(0.0, f64::max)
    }
}
