//! The one or two places at which two forms touch along an axis.

use arrayvec::ArrayVec;
use glam::DVec2;

use super::axis::{Axis, Form};

/// Each a place in the world and the separation there, in order along the normal turned a quarter counter-clockwise.
pub type Touches = ArrayVec<(DVec2, f64), 2>;

/// The other form's edge that faces the axis's face is cut down to the width of that. Two places that are less than
/// `least_apart` count as one. With `is_nearest`, no axis is better.
#[inline]
pub fn clip(forms: &[Form<'_>; 2], axis: &Axis, is_nearest: bool, least_apart: f64) -> Touches {
    let (mut touches, radii) = (Touches::new(), forms[0].radius + forms[1].radius);
    let Some(owner) = axis.face else {
        let corner = forms[0].pose.apply(forms[0].corners[axis.corners[0]].at);
        touches
            .push((corner - axis.normal * (forms[0].radius + axis.distance / 2.0), axis.distance));
        return touches;
    };
    let (own, other, nearest) = (&forms[owner], &forms[1 - owner], axis.corners[1 - owner]);
    let after = |form: &Form<'_>, corner: usize| {
        if corner + 1 == form.corners.len() { 0 } else { corner + 1 }
    };
    let (face, end) =
        (&own.corners[axis.corners[owner]], own.corners[after(own, axis.corners[owner])].at);

    // In the face's frame, x is the height above it and y runs along it.
    let (origin, outward) =
        (own.pose.turn(face.at) + (own.pose.at - other.pose.at), own.pose.turn(face.normal));
    let local = |corner: usize| {
        let offset = other.pose.turn(other.corners[corner].at) - origin;
        DVec2::new(outward.dot(offset), outward.perp_dot(offset))
    };
    let (least, most) = if own.is_half_plane() {
        (f64::NEG_INFINITY, f64::INFINITY)
    } else {
        (0.0, face.normal.perp_dot(end - face.at))
    };
    let before = nearest.checked_sub(1).unwrap_or(other.corners.len() - 1);
    let facing = |corner: usize| -other.pose.turn(other.corners[corner].normal).dot(outward);
    let edge = if facing(before) > facing(nearest) { before } else { nearest };
    let (low, high) = (local(after(other, edge)), local(edge));
    let (low, high) = if low.y <= high.y { (low, high) } else { (high, low) };

    let at = |along: f64| {
        let place = low.lerp(high, (along - low.y) / (high.y - low.y));
        DVec2::new(place.x, along)
    };
    let ends = if high.y >= least && low.y <= most {
        [if low.y < least { at(least) } else { low }, if high.y > most { at(most) } else { high }]
    } else if is_nearest && radii > 0.0 {
        [local(nearest); 2]
    } else {
        return touches;
    };
    let touch = |end: DVec2| {
        (other.pose.at + origin + outward.rotate(end - DVec2::X * other.radius), end.x - radii)
    };
    if ends[1].y - ends[0].y < least_apart {
        touches.push(touch(if ends[0].x <= ends[1].x { ends[0] } else { ends[1] }));
    } else {
        touches.extend([touch(ends[1 - owner]), touch(ends[owner])]);
    }
    touches
}
