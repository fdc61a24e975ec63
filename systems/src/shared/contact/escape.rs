//! Bodies that are found inside each other, as when a scene starts that way.
//!
//! Sending each point out through its own nearest edge can leave two bodies hooked for good, so a
//! pair that overlaps deeply gets one direction. Both are shifted along it as wholes, together with
//! their starting positions, which adds no velocity and keeps the momentum.

use std::cell::Cell;

use glam::DVec2;
use pbd2d_components::{
    collision::{Contact, Escape, NONE, Touch},
    geometry::{double_area, segment_distance, triangle_contains},
};

use super::{Body, Meeting};

/// How much the line between the two centres counts beside the points' own ways out, which cancel
/// when one body lies in the middle of the other.
const CENTER_WEIGHT: f64 = 0.5;
/// How much of the last frame's direction is kept, so that it does not flip to and fro.
const PERSISTENCE: f64 = 0.8;

/// The way out for one point.
struct Exit {
    segment: u32,
    depth: f64,
    normal: DVec2,
}

/// Looks for points that lie in a triangle of the other body without having been seen to enter.
/// Shallow ones become contacts, and a deep one sets the pair's way of escape.
pub fn find_overlap(meeting: &mut Meeting<'_>) {
    let Meeting { pair, bodies, margins, .. } = meeting;
    let (mut sum, mut total, mut deepest) = (DVec2::ZERO, 0.0, 0.0_f64);
    for (index, side) in pair.sides.iter_mut().enumerate() {
        let (own, other) = (&bodies[index], &bodies[1 - index]);
        for candidates in side.triangle_candidates.chunk_by(|a, b| a[0] == b[0]) {
            let point = candidates[0][0];
            let Err(place) = side.solid.binary_search_by_key(&point, |contact| contact.point)
            else {
                continue;
            };
            let Some(exit) =
                candidates.iter().find_map(|[_, triangle]| exit(own, point, other, *triangle))
            else {
                continue;
            };
            if pair.is_sensor {
                let mut inside = Touch::default();
                inside.add(own.before(point), exit.normal, 1.0);
                pair.touch.absorb(&inside, if index == 0 { 1.0 } else { -1.0 }, margins.now.0);
                continue;
            }
            sum += exit.normal * if index == 0 { exit.depth } else { -exit.depth };
            total += exit.depth;
            deepest = deepest.max(exit.depth);
            if exit.depth <= margins.shallow && own.can_face(point, exit.normal) {
                let Exit { segment, normal, .. } = exit;
                side.solid.insert(
                    place,
                    Contact { point, segment, side: 1, inherited: true, along: 0.0, normal },
                );
            }
        }
    }
    pair.escape = (deepest > margins.shallow).then(|| {
        let apart = (center(&bodies[0], bodies[0].previous)
            - center(&bodies[1], bodies[1].previous))
        .normalize_or_zero();
        let fresh = (sum / total + apart * CENTER_WEIGHT).normalize_or(DVec2::X);
        let direction = pair
            .escape
            .map_or(fresh, |old| fresh.lerp(old.direction, PERSISTENCE).normalize_or(fresh));
        Escape { direction, depth: deepest }
    });
}

/// The way out of `other` for a point that began the substep in this triangle of it.
fn exit(own: &Body<'_>, point: u32, other: &Body<'_>, triangle: u32) -> Option<Exit> {
    let corners = other.mesh.triangles()[triangle as usize].map(|corner| other.before(corner));
    let place = own.before(point);
    if !triangle_contains(corners, place) || other.boundary.solid_count == 0 {
        return None;
    }
    let direct =
        nearest_edge(other, other.mesh.tri_field().way_out(triangle, corners, place), place);
    let flanks = own.boundary.flanks[point as usize];
    if flanks.contains(&NONE) || own.can_face(point, direct.normal) {
        return Some(direct);
    }
    // The corner of a box that is aligned with another lies on that one's outline however deep the
    // two overlap. A place a little inside the corner tells.
    let [before, after] = flanks.map(|flank| own.before(flank));
    let is_convex = double_area([before, place, after]) > 0.0;
    let probed = is_convex
        .then(|| nearest_edge(other, direct.segment, place + (before + after - place * 2.0) / 4.0));
    Some(probed.filter(|probed| probed.depth > direct.depth).unwrap_or(direct))
}

/// Follows the outline from the edge `hint` for as long as that comes nearer to `place`.
fn nearest_edge(body: &Body<'_>, hint: u32, place: DVec2) -> Exit {
    let segments = &body.boundary.segments;
    let ends = |index: u32| segments[index as usize].ends.map(|end| body.before(end));
    let (mut segment, mut distance) = (hint, segment_distance(ends(hint), place));
    loop {
        let neighbours =
            segments[segment as usize].neighbours.into_iter().filter(|index| *index != NONE);
        let nearest = neighbours
            .map(|index| (index, segment_distance(ends(index), place)))
            .min_by(|a, b| a.1.total_cmp(&b.1));
        match nearest {
            Some(nearer) if nearer.1 < distance => (segment, distance) = nearer,
            _ => break,
        }
    }
    let [from, to] = ends(segment);
    let normal = -(to - from).perp().normalize_or_zero();
    Exit { segment, normal, depth: if normal.dot(place - from) < 0.0 { distance } else { 0.0 } }
}

/// The centre of mass of a body, or the middle of an obstacle's corners.
fn center(body: &Body<'_>, places: &[Cell<DVec2>]) -> DVec2 {
    let weights = body.masses.iter().map(|mass| if *mass > 0.0 { *mass } else { 1.0 });
    let moment: DVec2 =
        places.iter().zip(weights.clone()).map(|(place, weight)| place.get() * weight).sum();
    moment / weights.sum::<f64>()
}

/// Moves a pair that overlaps deeply one substep along its way of escape. `substeps` is how many
/// the frame has.
pub fn move_apart(meeting: &Meeting<'_>, substeps: u32) {
    let Some(Escape { direction, depth }) = meeting.pair.escape else { return };
    let bodies = &meeting.bodies;
    // A body with locked points cannot move as a whole, so it yields only if the other cannot either.
    let weights = bodies.map(|body| {
        let is_free = body.inverse_masses.iter().any(|w| *w > 0.0);
        let yields = is_free && (!body.is_anchored || bodies.iter().all(|body| body.is_anchored));
        if yields { 1.0 / body.masses.iter().sum::<f64>() } else { 0.0 }
    });
    if weights == [0.0; 2] {
        return;
    }
    let [first, second] =
        bodies.map(|body| center(&body, body.positions) - center(&body, body.previous));
    let closing = (second - first).dot(direction).max(0.0);
    let parting = meeting.margins.recovery.min(depth / f64::from(substeps));

    for (body, weight) in bodies.iter().zip([weights[0], -weights[1]]) {
        let share = direction * (weight / (weights[0] + weights[1]));
        for point in (0..body.positions.len()).filter(|point| body.inverse_masses[*point] > 0.0) {
            body.positions[point].update(|position| position + share * (closing + parting));
            body.previous[point].update(|position| position + share * parting);
        }
    }
}
