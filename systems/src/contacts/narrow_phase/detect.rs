//! Which points touch which segments, and from which side.
//!
//! Each point is followed through the substep as the segment sees it, so no speed is too high. One
//! that has touched stays with its segment and side until it is clear again, wherever other
//! constraints push it in the meantime.

use glam::DVec2;
use pbd2d_components::body::{NONE, Segment};
use pbd2d_components::contacts::{ContactPoint, Progress};
use pbd2d_components::geometry::{time_to_circle, triangle_contains};

use super::body::Body;
use super::local::Local;
use super::seeds::Feature;
use crate::contacts::Margins;

/// How many segments a buried point is followed along in one substep.
const LONGEST_WALK: usize = 8;
/// While two bodies are moved apart, only contacts this well aligned with the way out count.
const LEAST_ALIGNMENT: f64 = 0.3;

/// Tests the points of `own` against the segments of `other`.
pub(super) struct Detector<'a> {
    pub own: &'a Body<'a>,
    pub other: &'a Body<'a>,
    pub radius: f64,
    /// The distance up to which a point counts as a contact.
    pub reach: f64,
    pub margins: &'a Margins,
    /// The way out for `own`, while the two overlap deeply.
    pub way_out: Option<DVec2>,
    /// The side for a point that starts exactly on a bare edge. The two directions take opposite ones.
    pub tie: f64,
    /// Sorted pairs of a point and a triangle of `other` that it may be in.
    pub triangles: &'a [[u32; 2]],
    /// Whether overlap found now was put there, rather than left by other contacts.
    pub is_new: bool,
}

impl Detector<'_> {
    /// Adds to `found` those of the `held` contacts that still stand, and new ones among `candidates`.
    #[inline]
    pub fn detect(
        &self,
        mut held: &[ContactPoint],
        mut candidates: &[[u32; 2]],
        found: &mut Vec<Feature>,
    ) {
        loop {
            let point = held
                .first()
                .map_or(NONE, |contact| contact.point)
                .min(candidates.first().map_or(NONE, |pair| pair[0]));
            if point == NONE {
                break;
            }
            let first = found.len();
            let mut buried = false;
            while let [contact, rest @ ..] = held
                && contact.point == point
            {
                buried |= self.follow(contact, found, first);
                held = rest;
            }
            let kept = found.len();
            while let [[own, index], rest @ ..] = candidates
                && *own == point
            {
                candidates = rest;
                let segment = self.segment(*index);
                // The neighbours of a segment that the point has been pushed through would take it
                // for a visitor from the other side.
                let taken = |contact: &Feature| {
                    contact.segment == *index
                        || (buried && segment.neighbours.contains(&contact.segment))
                };
                if !found[first..].iter().any(taken)
                    && let Some(contact) = self.discover(point, *index, &found[first..])
                {
                    self.add(contact, found, first);
                }
            }
            if found.len() > kept.max(first + 1) {
                self.choose_side_of_tip(found, first, kept);
            }
        }
    }

    #[inline(always)]
    pub fn segment(&self, index: u32) -> &Segment {
        &self.other.boundary.segments[index as usize]
    }

    #[inline(always)]
    pub fn local_before(&self, point: u32, segment: &Segment) -> Local {
        Local::new(
            self.other.before(segment.ends[0]),
            self.other.before(segment.ends[1]),
            self.own.before(point),
        )
    }

    #[inline(always)]
    pub fn local_now(&self, point: u32, segment: &Segment) -> Local {
        Local::new(
            self.other.now(segment.ends[0]),
            self.other.now(segment.ends[1]),
            self.own.now(point),
        )
    }

    /// Whether the segment counts as a line with corners, rather than a capsule.
    #[inline(always)]
    pub fn is_sharp(&self, segment: &Segment) -> bool {
        if segment.is_solid() { self.radius < self.margins.skin } else { self.radius == 0.0 }
    }

    /// How far a sharp segment reaches past its ends, so that corners that meet exactly do not slip by.
    #[inline(always)]
    pub fn overhang(&self, segment: &Segment) -> f64 {
        if self.is_sharp(segment) { self.margins.skin / 4.0 } else { 0.0 }
    }

    #[inline(always)]
    fn add(&self, contact: Feature, found: &mut Vec<Feature>, first: usize) {
        let hinders = self.way_out.is_some_and(|way| way.dot(contact.normal) < LEAST_ALIGNMENT);
        if !hinders && found[first..].iter().all(|known| known.segment != contact.segment) {
            found.push(contact);
        }
    }

    /// Carries a contact into this substep. Returns whether the point began it on the wrong side of
    /// a bare edge.
    #[inline(always)]
    fn follow(&self, held: &ContactPoint, found: &mut Vec<Feature>, first: usize) -> bool {
        if held.side == 0 || held.progress == Progress::Dropped {
            return false;
        }
        let (point, side) = (held.point, f64::from(held.side));
        let mut index = held.feature;
        let mut before = self.local_before(point, self.segment(index));
        let buried = before.rise * side < 0.0;
        let is_solid = self.segment(index).is_solid();
        for _ in 0..LONGEST_WALK {
            let segment = self.segment(index);
            let Some(end) = before.beyond(self.overhang(segment)) else {
                self.keep(held, index, before, found, first);
                break;
            };
            let next = segment.neighbours[end];
            if !buried || next == NONE {
                break;
            }
            let there = self.local_before(point, self.segment(next));
            let is_behind_next = there.rise * side < 0.0;
            let is_hollow = (before.edge.perp_dot(there.edge) * side < 0.0) == (end == 1);
            if is_hollow && !is_solid && before.edge.dot(there.edge) < 0.0 {
                // Both sides of a hairpin can be touched from outside it, so it may just have gone round.
                break;
            }
            if is_hollow && (!is_behind_next || there.beyond(0.0) == Some(1 - end)) {
                // It is behind the corner itself, and must come out past both of its sides.
                self.keep(held, index, before, found, first);
                if is_behind_next {
                    self.keep(held, next, there, found, first);
                }
                break;
            }
            if !is_behind_next {
                // It has come out round the corner.
                break;
            }
            (index, before) = (next, there);
        }
        buried && !is_solid
    }

    /// Carries a contact on against the segment `index`, unless the point is out of its reach.
    #[inline(always)]
    fn keep(
        &self,
        held: &ContactPoint,
        index: u32,
        before: Local,
        found: &mut Vec<Feature>,
        first: usize,
    ) {
        if let Some(contact) = self.against_face(held.point, index, f64::from(held.side), before) {
            self.add(Feature { inherited: held.is_inherited, ..contact }, found, first);
        }
    }

    /// Whether the point has come within reach of a segment that it had no contact with.
    #[inline(always)]
    fn discover(&self, point: u32, index: u32, known: &[Feature]) -> Option<Feature> {
        let segment = self.segment(index);
        let reach = self.reach;
        let now = self.local_now(point, segment);
        if segment.is_solid() && now.exceeds(now.rise, reach) {
            return None;
        }
        let before = self.local_before(point, segment);
        let sideways = if self.is_sharp(segment) { self.overhang(segment) } else { reach };
        let stays_beyond =
            now.beyond(sideways).is_some_and(|end| before.beyond(sideways) == Some(end));
        let stays_clear = now.exceeds(now.rise.abs(), reach)
            && before.rise * now.rise > 0.0
            && before.exceeds(before.rise.abs(), self.radius);
        if stays_beyond || stays_clear && !segment.is_solid() {
            return None;
        }
        self.sweep(point, index, [before, now], known)
    }

    /// The side of a line without thickness that a point is on, if it touches the next segment. Where it rests on
    /// that one, it is as good as on this one's line, or even behind it.
    fn side_by_neighbour(
        &self,
        segment: &Segment,
        before: Local,
        known: &[Feature],
    ) -> Option<f64> {
        let is_next = |contact: &&Feature| {
            let end = segment.neighbours.iter().position(|next| *next == contact.segment);
            end.and_then(|end| self.turn_at(segment, end, before.edge))
                .is_some_and(|turn| turn.x > 0.0)
        };
        known
            .iter()
            .filter(|contact| contact.side != 0)
            .find(is_next)
            .map(|contact| contact.side.into())
    }

    fn sweep(
        &self,
        point: u32,
        index: u32,
        [before, now]: [Local; 2],
        known: &[Feature],
    ) -> Option<Feature> {
        let segment = self.segment(index);
        if before.length_squared == 0.0 || now.length_squared == 0.0 {
            return self.against_end(point, index, 0);
        }
        let side = match before.rise {
            _ if segment.is_solid() => 1.0,
            _ if self.is_sharp(segment)
                && let Some(side) = self.side_by_neighbour(segment, before, known) =>
            {
                side
            }
            0.0 => self.tie,
            rise => rise.signum(),
        };
        // This spares the neighbours of the segment that a point rests on all that follows.
        if !self.is_sharp(segment)
            && let Some(end) = now.beyond(0.0).filter(|end| before.beyond(0.0) == Some(*end))
            && !self.is_hollow_at(segment, end, before.edge, side)
        {
            return self.against_end(point, index, end);
        }
        let [start, end] = [before, now].map(|local| local.place() * DVec2::new(1.0, side));

        // Where along the segment the point is when it comes down to the radius, or else at the end.
        let touches = if start.y <= self.radius && end.y < start.y - self.margins.skin {
            0.0
        } else if start.y > self.radius && end.y < self.radius {
            (start.y - self.radius) / (start.y - end.y)
        } else {
            1.0
        };
        let along = start.x + (end.x - start.x) * touches;
        let length = now.length_squared.sqrt();
        let inset = along.min(1.0 - along) * length;
        let overhang = self.overhang(segment);
        let nearer_end = usize::from(along > 0.5);
        // A point that dives into a hollow corner is stopped by both of its sides.
        let is_cornered = || {
            start.y >= self.radius / 2.0 - overhang
                && end.y < self.radius
                && self.is_hollow_at(segment, nearer_end, before.edge, side)
                && self.dives_at(point, segment, nearer_end, side)
        };
        if inset < -overhang && !is_cornered() {
            return if self.is_sharp(segment) {
                None
            } else {
                self.against_end(point, index, nearer_end)
            };
        }

        if segment.is_solid() {
            if start.y < -overhang {
                // It was behind the edge already: just inside, or on the far side of a thin body.
                if start.y < -self.margins.shallow
                    || self.way_out.is_some()
                    || !self.began_inside(point)
                {
                    return None;
                }
            }
            // Near a corner, the point may be meant for the edge round that corner. A fast point is
            // given less doubt, as its body may be crumpling behind it.
            let (inset, doubt) = if start.y - end.y > self.margins.skin {
                (inset, self.margins.skin)
            } else {
                (inset.min(start.x.min(1.0 - start.x) * length), self.margins.shallow)
            };
            if inset <= doubt
                && !self.own.can_face(point, before.outward())
                && self.turn_at(segment, nearer_end, before.edge).is_none_or(is_sharp_corner)
            {
                return None;
            }
        }
        self.against_face(point, index, side, before)
            .map(|contact| Feature { inherited: self.is_new && start.y < self.radius, ..contact })
    }

    #[inline(never)]
    fn began_inside(&self, point: u32) -> bool {
        let first = self.triangles.partition_point(|pair| pair[0] < point);
        self.triangles[first..].iter().take_while(|pair| pair[0] == point).any(|[_, triangle]| {
            let corners = self.other.mesh.triangles()[*triangle as usize];
            triangle_contains(
                corners.map(|corner| self.other.before(corner)),
                self.own.before(point),
            )
        })
    }

    /// The contact with the segment as it is now, unless the point is out of reach.
    #[inline(always)]
    fn against_face(
        &self,
        point: u32,
        mut index: u32,
        side: f64,
        before: Local,
    ) -> Option<Feature> {
        let segment = self.segment(index);
        let mut now = self.local_now(point, segment);
        if segment.is_solid() && self.is_sharp(segment) {
            let near_end = [before.run, before.length_squared - before.run]
                .map(|inset| !before.exceeds(inset, self.margins.skin));
            if let Some(end) = near_end.iter().position(|near| *near)
                && let Some(shorter) = self.shorter_way_out(point, segment, end, now)
            {
                (index, now) = shorter;
            }
        }
        if now.length_squared == 0.0 || now.exceeds(now.rise * side, self.reach) {
            return None;
        }
        let inverse_length = 1.0 / now.length_squared.sqrt();
        let along = (now.run * inverse_length * inverse_length).clamp(0.0, 1.0);
        let mut normal = now.outward() * (side * inverse_length);
        // Beyond its ends, a segment's line is nearer than the segment: by far, if the radius is large.
        if !self.is_sharp(segment)
            && now.rise * side > 0.0
            && let Some(end) = now.beyond(0.0)
        {
            let offset = self.own.now(point) - self.other.now(segment.ends[end]);
            let distance = offset.length();
            if distance > self.reach {
                return None;
            }
            normal = offset / distance;
        }
        Some(Feature {
            point,
            segment: index,
            side: side as i8,
            inherited: false,
            is_swept: false,
            along,
            normal,
        })
    }

    /// The contact with the round cap at one end of a segment.
    #[inline(never)]
    fn against_end(&self, point: u32, index: u32, end: usize) -> Option<Feature> {
        let segment = self.segment(index);
        let tip = segment.ends[end];
        let (start, now) = (
            self.own.before(point) - self.other.before(tip),
            self.own.now(point) - self.other.now(tip),
        );
        let (path, radius) = (now - start, self.radius);
        let is_swept = 4.0 * path.length_squared() >= radius * radius;
        let touch = if !is_swept {
            // So short a move cannot pass the middle, and the end of it gives the smoothest rolling.
            Some(now).filter(|now| now.length_squared() < self.reach * self.reach)?
        } else {
            start + path * time_to_circle(start, path, radius)?
        };
        let outward = if touch.length_squared() > 0.0 { touch } else { DVec2::Y * self.tie };

        // The cap is only what neither this segment nor the next one covers.
        let away = |far: u32| self.other.now(far) - self.other.now(tip);
        let behind = away(segment.ends[1 - end]);
        if let Some(next) = Some(segment.neighbours[end]).filter(|next| *next != NONE) {
            let ahead = away(self.segment(next).ends[end]);
            let is_hollow = segment.is_solid() && (behind.perp_dot(ahead) > 0.0) == (end == 1);
            if is_hollow || outward.dot(ahead) > 0.0 {
                return None;
            }
        }
        let (inherited, normal) =
            (self.is_new && start.length() < radius, outward.normalize_or(DVec2::Y));
        Some(Feature {
            point,
            segment: index,
            side: 0,
            inherited,
            is_swept,
            along: end as f64,
            normal,
        })
    }
}

/// Whether a solid's outline that takes this turn has a corner of more than 30°.
fn is_sharp_corner(turn: DVec2) -> bool {
    turn.y > 0.0 && turn.x < 3.0_f64.sqrt() * turn.y
}
