//! What the detector makes of the corner between two segments.

use glam::DVec2;
use pbd2d_components::body::{NONE, Segment};
use pbd2d_components::geometry::pick;

use super::detect::Detector;
use super::local::Local;
use super::seeds::Feature;

impl Detector<'_> {
    /// The left turn that the outline takes at one end of a segment that runs along `edge`, if it goes on
    /// there, as a multiple of its cosine and sine.
    #[inline(always)]
    pub(super) fn turn_at(&self, segment: &Segment, end: usize, edge: DVec2) -> Option<DVec2> {
        let next = Some(segment.neighbours[end]).filter(|next| *next != NONE)?;
        let [from, to] = self.segment(next).ends;
        let next = self.other.before(to) - self.other.before(from);
        let sine = edge.perp_dot(next);
        Some(DVec2::new(edge.dot(next), if end == 1 { sine } else { -sine }))
    }

    /// Whether it was made with a tip of less than 80° there. A corner that has been crushed to one is not
    /// meant: both of its faces are needed to bring out what has been caught in it.
    fn is_wedge_at(&self, segment: &Segment, end: usize) -> bool {
        const COTANGENT: f64 = 0.176;
        let [own, next] = [segment, self.segment(segment.neighbours[end])].map(|segment| {
            let [from, to] = pick(self.other.mesh.positions(), segment.ends);
            to - from
        });
        let sine = if end == 1 { own.perp_dot(next) } else { next.perp_dot(own) };
        sine > 0.0 && own.dot(next) < -COTANGENT * sine
    }

    /// Whether the outline turns towards `side` there.
    #[inline(always)]
    pub(super) fn is_hollow_at(
        &self,
        segment: &Segment,
        end: usize,
        edge: DVec2,
        side: f64,
    ) -> bool {
        self.turn_at(segment, end, edge).is_some_and(|turn| turn.y * side < 0.0)
    }

    /// Whether the point began in front of the segment that follows this end of `first`, and is now within
    /// the radius of it. One that is past its far end is not in their corner, however near their lines are.
    pub(super) fn dives_at(&self, point: u32, first: &Segment, end: usize, side: f64) -> bool {
        let segment = self.segment(first.neighbours[end]);
        let (before, now) = (self.local_before(point, segment), self.local_now(point, segment));
        !before.exceeds(-before.rise * side, self.overhang(segment))
            && !now.exceeds(now.rise * side, self.radius)
            && now.beyond(self.overhang(segment)) != Some(end)
    }

    /// The next edge round a convex corner, if the point is less deep behind that. Without this, a
    /// body that slides over two abutting boxes would trip on the side of the second.
    #[inline(never)]
    pub(super) fn shorter_way_out(
        &self,
        point: u32,
        segment: &Segment,
        end: usize,
        now: Local,
    ) -> Option<(u32, Local)> {
        let index = Some(segment.neighbours[end]).filter(|index| *index != NONE)?;
        let there = self.local_now(point, self.segment(index));
        let turn = now.edge.perp_dot(there.edge);
        let is_convex = if end == 1 { turn > 0.0 } else { turn < 0.0 };
        // Round the tip of a wedge, the other way out leads under it.
        let is_blunt = !self.is_wedge_at(segment, end);
        let is_shorter = is_convex && is_blunt && there.place().y > now.place().y;
        (is_shorter && self.own.can_face(point, there.outward())).then_some((index, there))
    }

    /// A point cannot be held to both faces of an acute tip, or one would pull it under the other. It keeps
    /// the face that it had, among those before `kept`, or else the one that it moves against faster.
    #[inline(never)]
    pub(super) fn choose_side_of_tip(&self, found: &mut Vec<Feature>, first: usize, kept: usize) {
        let clash = |[early, late]: &[usize; 2]| {
            let (own, other) = (self.segment(found[*early].segment), found[*late].segment);
            let end = own.neighbours.iter().position(|next| *next == other);
            own.is_solid()
                && self.is_sharp(own)
                && end.is_some_and(|end| self.is_wedge_at(own, end))
        };
        let mut pairs =
            (kept..found.len()).flat_map(|late| (first..late).map(move |early| [early, late]));
        let Some([early, late]) = pairs.find(clash) else { return };
        let dive = |Feature { point, segment, .. }: Feature| {
            self.local_before(point, self.segment(segment)).place().y
                - self.local_now(point, self.segment(segment)).place().y
        };
        found.remove(if early < kept || dive(found[early]) >= dive(found[late]) {
            late
        } else {
            early
        });
    }
}
