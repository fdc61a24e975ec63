//! Small pieces of plane geometry. Trigonometry goes through libm, so that it has the same bits on
//! every platform.

use glam::{DMat2, DVec2, Vec4, Vec4Swizzles};
use parry2d::bounding_volume::Aabb;

/// The unit vector at `angle` radians from +x.
pub fn direction(angle: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(angle);
    DVec2::new(cos, sin)
}

/// The angle that turns `from` towards `to`, in radians from −π to π.
pub fn angle_between(from: DVec2, to: DVec2) -> f64 {
    libm::atan2(from.perp_dot(to), from.dot(to))
}

/// The distance between the ends of an edge.
#[inline]
pub fn length([from, to]: [DVec2; 2]) -> f64 {
    from.distance(to)
}

/// Twice the area of a triangle, positive if its corners run counter-clockwise.
#[inline]
pub fn double_area([a, b, c]: [DVec2; 3]) -> f64 {
    (b - a).perp_dot(c - a)
}

/// The sides of a triangle from its first corner to the other two, as columns.
#[inline]
pub fn sides([a, b, c]: [DVec2; 3]) -> DMat2 {
    DMat2::from_cols(b - a, c - a)
}

/// Twice the area within a closed run of points, positive if it is counter-clockwise. The run does not
/// repeat its first point.
pub fn double_area_within(positions: &[DVec2], outline: &[u32]) -> f64 {
    let corner = |point: &u32| positions[*point as usize];
    let Some(first) = outline.first().map(corner) else { return 0.0 };
    outline.array_windows().map(|[from, to]| double_area([first, corner(from), corner(to)])).sum()
}

/// Whether `point` is in or on a triangle of either winding. A flat triangle contains nothing.
#[inline]
pub fn triangle_contains([a, b, c]: [DVec2; 3], point: DVec2) -> bool {
    // A point on a shared edge must be in one of the two triangles, whatever the rounding.
    const SLACK: f64 = 1e-9;
    let whole = double_area([a, b, c]);
    let inside = |from: DVec2, to: DVec2| {
        (to - from).perp_dot(point - from) * whole >= -SLACK * whole * whole
    };
    // Without branches, which would be guessed wrongly too often.
    (whole != 0.0) & inside(a, b) & inside(b, c) & inside(c, a)
}

/// How far along the segment from `a` to `b` its spot nearest to `point` lies, from 0 to 1.
#[inline]
pub fn nearest_on_segment([a, b]: [DVec2; 2], point: DVec2) -> f64 {
    let length_squared = a.distance_squared(b);
    if length_squared > 0.0 {
        ((point - a).dot(b - a) / length_squared).clamp(0.0, 1.0)
    } else {
        0.0
    }
}

/// The distance from `point` to the segment between two ends.
#[inline]
pub fn segment_distance(ends: [DVec2; 2], point: DVec2) -> f64 {
    ends[0].lerp(ends[1], nearest_on_segment(ends, point)).distance(point)
}

/// The share of `path` after which a point from `start` first lies within `radius` of the origin.
pub fn time_to_circle(start: DVec2, path: DVec2, radius: f64) -> Option<f64> {
    let clearance = start.length_squared() - radius * radius;
    if clearance <= 0.0 {
        return Some(0.0);
    }
    let closing = -start.dot(path);
    let discriminant = closing * closing - path.length_squared() * clearance;
    let time =
        (closing > 0.0 && discriminant >= 0.0).then(|| clearance / (closing + discriminant.sqrt()));
    time.filter(|time| *time <= 1.0)
}

/// How often some closed runs of edges go round `place`, counter-clockwise.
pub fn winding(edges: impl IntoIterator<Item = [DVec2; 2]>, place: DVec2) -> i32 {
    let turn = |[from, to]: [DVec2; 2]| match (
        (to - from).perp_dot(place - from),
        from.y <= place.y,
        to.y <= place.y,
    ) {
        (side, true, false) => i32::from(side > 0.0),
        (side, false, true) => -i32::from(side < 0.0),
        _ => 0,
    };
    edges.into_iter().map(turn).sum()
}

/// The lowest and the highest corner of the box around `points`.
pub fn extent(points: impl IntoIterator<Item = DVec2>) -> (DVec2, DVec2) {
    let empty = (DVec2::INFINITY, DVec2::NEG_INFINITY);
    points.into_iter().fold(empty, |(min, max), point| (min.min(point), max.max(point)))
}

/// The values at some indices.
#[inline]
pub fn pick<T: Copy, const N: usize>(values: &[T], indices: [u32; N]) -> [T; N] {
    std::array::from_fn(|corner| values[indices[corner] as usize])
}

/// Boxes are kept within this, so that their areas stay finite in `f32`.
const FARTHEST: f32 = 1e18;

/// The `f32` box around two corners, rounded outwards.
#[inline]
pub fn enclose(min: DVec2, max: DVec2) -> Aabb {
    round_outwards(Vec4::from((-min.as_vec2(), max.as_vec2())))
}

/// The box that reaches a little further than so far towards −x, −y, x and y.
#[inline]
pub(crate) fn round_outwards(reach: Vec4) -> Aabb {
    let rounded = reach + reach.abs() * f32::EPSILON;
    // Written with comparisons so that NaN becomes a limit too, and never enters a tree.
    let limit = Vec4::splat(FARTHEST);
    let rounded = Vec4::select(rounded.cmpgt(-limit), rounded, -limit);
    let rounded = Vec4::select(rounded.cmplt(limit), rounded, limit);
    Aabb::new(-rounded.xy(), rounded.zw())
}

/// Whether each segment has its ends on opposite sides of the other, by more than `depth`.
#[inline]
pub fn cross(first: [DVec2; 2], second: [DVec2; 2], depth: f64) -> bool {
    let straddles = |[from, to]: [DVec2; 2], ends: [DVec2; 2]| {
        let [a, b] = ends.map(|end| (to - from).perp_dot(end - from));
        let least = depth * from.distance(to);
        a.min(b) < -least && a.max(b) > least
    };
    straddles(first, second) && straddles(second, first)
}
