//! Separating axes. The distance between two convex forms, or the least depth if they overlap, is the largest
//! separation along the normal of a face or the line between two corners.

use glam::DVec2;
use pbd2d_components::geometry::{Corner, Pose};

/// One axis is preferred to an earlier one if it is better by this share of a step, so that the choice does not flicker.
const TIE: f64 = 1e-3;

/// Where the best axis leads through a seam, one that is up to this many times as deep stands in for it.
const DETOUR: f64 = 4.0;

/// Two axes count as different ways past a corner if the cosine between them is below this.
const DIFFERENT: f64 = 0.94;

/// A convex form where it stands.
#[derive(Clone, Copy)]
pub struct Form<'a> {
    pub corners: &'a [Corner],
    pub radius: f64,
    pub pose: Pose,
    /// The sine by which a corner's flank may lead into what touches it.
    pub leeway: f64,
}

#[derive(Clone, Copy)]
pub struct Tolerances {
    /// Forms this near have a manifold.
    pub skin: f64,
    /// Corners that overlap by less than half of this pass each other.
    pub step: f64,
}

/// What is known of two forms from the last substep.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum History {
    Apart,
    Touching,
    /// The first belongs in front of the second's open face, however deep it is.
    Held,
}

#[derive(Clone, Copy)]
pub struct Axis {
    /// Between the two surfaces.
    pub distance: f64,
    /// From the second to the first, in the world.
    pub normal: DVec2,
    /// The form whose face it is the normal of, if any.
    pub face: Option<usize>,
    /// For each form, the corner at which that face begins, or else the nearest.
    pub corners: [usize; 2],
    /// Whether it leads out of both of the shapes that the forms are parts of.
    pub is_open: bool,
}

/// The best axis, and the one that the forms may be pushed apart along, if there is one.
#[derive(Clone, Copy)]
pub struct Choice {
    pub best: Axis,
    pub usable: Option<Axis>,
}

impl Form<'_> {
    #[inline(always)]
    pub fn is_half_plane(&self) -> bool {
        matches!(self.corners, [only] if only.normal != DVec2::ZERO)
    }

    /// The corner that is furthest along a direction in its own coordinates, and how far.
    #[inline(always)]
    fn support(&self, along: DVec2) -> (usize, f64) {
        let mut best = (0, f64::NEG_INFINITY);
        for (index, corner) in self.corners.iter().enumerate() {
            let reach = along.dot(corner.at);
            best = if reach > best.1 { (index, reach) } else { best };
        }
        best
    }

    /// Whether a corner can be touched from this direction.
    #[inline(always)]
    fn is_open(&self, corner: usize, outward: DVec2) -> bool {
        let [first, second] = self.corners[corner].flanks;
        outward.dot(first).max(outward.dot(second)) <= self.leeway
    }
}

#[inline(always)]
fn for_each_axis(forms: &[Form<'_>; 2], mut visit: impl FnMut(Axis)) {
    let radii = forms[0].radius + forms[1].radius;
    for (owner, sign) in [(1, 1.0), (0, -1.0)] {
        let (own, other) = (&forms[owner], &forms[1 - owner]);
        let (offset, heading) = (
            own.pose.turn_back(other.pose.at - own.pose.at),
            own.pose.turn_back(other.pose.heading),
        );
        for (index, face) in
            own.corners.iter().enumerate().filter(|(_, face)| face.normal != DVec2::ZERO)
        {
            let towards = -Pose { at: offset, heading }.turn_back(face.normal);
            let (nearest, reach) = other.support(towards);
            visit(Axis {
                distance: face.normal.dot(offset - face.at) - reach - radii,
                normal: own.pose.turn(face.normal) * sign,
                face: Some(owner),
                corners: if owner == 0 { [index, nearest] } else { [nearest, index] },
                is_open: !face.is_seam && (own.is_half_plane() || other.is_open(nearest, towards)),
            });
        }
        if own.is_half_plane() {
            return;
        }
    }
    if radii > 0.0 || forms.iter().all(|form| form.corners.len() < 3) {
        visit(between_corners(forms));
    }
}

fn between_corners([first, second]: &[Form<'_>; 2]) -> Axis {
    let inner = Pose {
        at: second.pose.turn_back(first.pose.at - second.pose.at),
        heading: second.pose.turn_back(first.pose.heading),
    };
    let (mut corners, mut gap) = ([0; 2], DVec2::INFINITY);
    for (own, place) in first.corners.iter().map(|corner| inner.apply(corner.at)).enumerate() {
        for (other, corner) in second.corners.iter().enumerate() {
            if place.distance_squared(corner.at) < gap.length_squared() {
                (corners, gap) = ([own, other], place - corner.at);
            }
        }
    }
    let outward = gap.normalize_or(DVec2::Y);
    let inward = -inner.turn_back(outward);
    let reaches =
        first.support(inward).1 + first.radius + second.support(outward).1 + second.radius;
    let is_open = first.is_open(corners[0], inward) && second.is_open(corners[1], outward);
    Axis {
        distance: outward.dot(inner.at) - reaches,
        normal: second.pose.turn(outward),
        face: None,
        corners,
        is_open,
    }
}

#[inline]
pub fn choose(
    forms: &[Form<'_>; 2],
    Tolerances { skin, step }: Tolerances,
    history: History,
) -> Choice {
    let none = Axis {
        distance: f64::NEG_INFINITY,
        normal: DVec2::Y,
        face: None,
        corners: [0; 2],
        is_open: false,
    };
    let (mut best, mut open) = (none, none);
    for_each_axis(forms, |axis| {
        if axis.distance > best.distance + step * TIE {
            best = axis;
        }
        if axis.is_open && axis.distance > open.distance + step * TIE {
            open = axis;
        }
    });
    let stands_in = best.distance < skin && open.distance >= DETOUR * best.distance.min(0.0) - skin;
    let is_usable = open.is_open && (best.is_open || stands_in || history == History::Held);
    Choice { best, usable: is_usable.then_some(if best.is_open { best } else { open }) }
}

/// Whether two sharp corners meet so slightly that there is another way past them. It cannot be told yet which
/// of the two ways they will need, and the wrong one would trip a body on a seam.
pub fn is_undecided(
    forms: &[Form<'_>; 2],
    chosen: &Axis,
    Tolerances { skin, step }: Tolerances,
) -> bool {
    let mut is_undecided = false;
    if forms[0].radius + forms[1].radius < skin {
        for_each_axis(forms, |axis| {
            is_undecided |= axis.is_open
                && axis.distance > -step / 2.0
                && axis.normal.dot(chosen.normal) < DIFFERENT;
        });
    }
    is_undecided
}
