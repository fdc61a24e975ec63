//! The outline of all that a thing's shapes cover.

use i_overlay::{core::fill_rule::FillRule, float::simplify::SimplifyShape};
use pbd2d::{Color, glam::DVec2, shapes::Polygon};

use super::solids::Patch;

/// Corners are rounded to this share of the thing's size, taken down to a power of ten.
const GRAIN: f64 = 1e-4;
/// Patches grow by this share of the grain, so that rounding leaves no crack between two that touch.
const GROWTH: f64 = 0.05;

type Loop = Vec<[f64; 2]>;

/// One polygon for each separate piece. There is none if the patches cover nothing.
pub fn union(patches: &[Patch]) -> Vec<Polygon> {
    let corners = || patches.iter().flat_map(|patch| &patch.corners).copied();
    let low = corners().fold(DVec2::INFINITY, DVec2::min);
    let size = (corners().fold(DVec2::NEG_INFINITY, DVec2::max) - low).max_element();
    if size < 1e-5 {
        return Vec::new();
    }
    let grain = GRAIN * 10_f64.powf(size.log10().floor());
    let grown = patches.iter().map(|patch| {
        let steps = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)].map(DVec2::from);
        let around = |corner: &DVec2| steps.map(|step| *corner + step * GROWTH * grain);
        hull(patch.corners.iter().flat_map(around).collect()).into_iter().map(Into::into).collect()
    });
    let merged = grown.collect::<Vec<Loop>>().simplify_shape(FillRule::NonZero);

    // Once more, to part the pieces that meet only at a corner.
    let tidied = merged.iter().flatten().filter_map(|corners| tidy(corners, grain));
    let tidied: Vec<Loop> = tidied.map(|tidy| tidy.into_iter().map(Into::into).collect()).collect();
    if tidied.is_empty() {
        return Vec::new();
    }
    let polygon = |loops: &Vec<Loop>| {
        let holes: Vec<_> = loops[1..].iter().filter_map(|hole| tidy(hole, grain)).collect();
        Some(Polygon::default().outline(tidy(&loops[0], grain)?).holes(holes))
    };
    tidied.simplify_shape(FillRule::NonZero).iter().filter_map(polygon).collect()
}

/// Rounds a loop's corners, and drops those that hardly bend it. `None` if nothing is left.
fn tidy(corners: &Loop, grain: f64) -> Option<Vec<DVec2>> {
    let mut kept: Vec<_> =
        corners.iter().map(|corner| (DVec2::from(*corner) / grain).round() * grain).collect();
    let (mut index, mut sound) = (0, 0);
    while kept.len() >= 3 && sound < kept.len() {
        let [before, corner, after] = [0, 1, 2].map(|step| kept[(index + step) % kept.len()]);
        if (corner - before).perp_dot(after - before).abs() <= grain * before.distance(after) {
            kept.remove((index + 1) % kept.len());
            (index, sound) = (index.min(kept.len() - 1), 0);
        } else {
            (index, sound) = ((index + 1) % kept.len(), sound + 1);
        }
    }
    (kept.len() >= 3).then_some(kept)
}

/// The convex hull, counter-clockwise. parry2d's is in f32, which is too coarse for the growth.
pub fn hull(mut points: Vec<DVec2>) -> Vec<DVec2> {
    points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let half = |points: &mut dyn Iterator<Item = &DVec2>| {
        let mut chain: Vec<DVec2> = Vec::new();
        for &point in points {
            while let [.., a, b] = chain[..]
                && (b - a).perp_dot(point - a) <= 0.0
            {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        chain
    };
    [half(&mut points.iter()), half(&mut points.iter().rev())].concat()
}

/// The colours of the patches, with the one that covers most first.
pub fn colors(patches: &[Patch]) -> Vec<Option<Color>> {
    let mut covered: Vec<(Option<Color>, f64)> = Vec::new();
    for patch in patches {
        let rim = hull(patch.corners.clone());
        let area = rim.windows(2).map(|side| (side[0] - rim[0]).perp_dot(side[1] - rim[0])).sum();
        match covered.iter_mut().find(|(color, _)| *color == patch.color) {
            Some((_, total)) => *total += area,
            None => covered.push((patch.color, area)),
        }
    }
    covered.sort_by(|a, b| b.1.total_cmp(&a.1));
    covered.into_iter().map(|(color, _)| color).collect()
}
