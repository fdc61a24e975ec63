//! Finds moves that have led through a bare edge.

use glam::DVec2;
use pbd2d_components::contacts::{BodyPair, ContactPoint, Progress};

use super::body::Body;
use super::range_of;
use super::seeds::{plant, seed};

use crate::contacts::batches::Batches;

/// Halvings of the substep in search of the moment of crossing.
const BISECTIONS: u32 = 12;
/// How far past its ends an edge counts, as a share of its length, to allow for that search.
const END_SLACK: f64 = 0.01;

/// What is done about a point that has passed through an edge.
#[derive(Clone, Copy, PartialEq)]
pub enum Remedy {
    /// It and the edge keep only the move that they have in common.
    Share,
    /// They go back to where they began the substep.
    Halt,
    /// It gets a contact that will lead it back.
    Note,
}

/// Deals with each point of the pair that has passed through a bare edge. Returns whether anything was moved.
pub(super) fn guard(
    pair: &mut BodyPair,
    bodies: &[Body<'_>; 2],
    remedy: Remedy,
    steady: &mut Batches,
) -> bool {
    // Putting single points back would pull rigid bars out of length.
    let remedy = if bodies.iter().any(|body| body.is_delegated) { Remedy::Note } else { remedy };
    let mut has_moved = false;
    for (index, side) in pair.cache.candidates.iter().enumerate() {
        let (own, other, is_flipped) = (&bodies[index], &bodies[1 - index], index == 1);
        for &candidate @ [point, segment] in &side.segments[1] {
            let Some(side) = crossing(own, other, candidate) else { continue };
            let back = seed(true, is_flipped, candidate, side);
            // One that was on the wrong side has just been brought back.
            let is_meant =
                |held: &ContactPoint| held.side == -side || held.progress == Progress::Dropped;
            let held = &pair.manifold.contacts
                [range_of(&pair.manifold.contacts, true, is_flipped, Some(point))];
            if held.iter().any(|held| held.is_same(&back) && is_meant(held)) {
                continue;
            }
            if remedy != Remedy::Note {
                let [from, to] = other.boundary.segments[segment as usize].ends;
                let three = [(own, point), (other, from), (other, to)];
                let shared = if remedy == Remedy::Share { shared_move(three) } else { DVec2::ZERO };
                three
                    .into_iter()
                    .for_each(|(body, point)| has_moved |= put_back(body, point, shared));
            } else {
                steady.unload(&mut pair.manifold, true);
                plant(&mut pair.manifold, back, |held| held.is_same(&back));
            }
        }
    }
    has_moved
}

/// The side that the point came from, if it has passed through the segment.
#[inline(always)]
fn crossing(own: &Body<'_>, other: &Body<'_>, [point, segment]: [u32; 2]) -> Option<i8> {
    let [from, to] = other.boundary.segments[segment as usize].ends;
    let start = [own.before(point), other.before(from), other.before(to)];
    let end = [own.now(point), other.now(from), other.now(to)];
    (rise(start) * rise(end) < 0.0 && passes_between_ends(start, end))
        .then(|| rise(start).signum() as i8)
}

/// Positive if the point is to the right of the edge.
#[inline(always)]
fn rise([point, from, to]: [DVec2; 3]) -> f64 {
    (point - from).perp_dot(to - from)
}

fn passes_between_ends(mut early: [DVec2; 3], mut late: [DVec2; 3]) -> bool {
    for _ in 0..BISECTIONS {
        let middle = std::array::from_fn(|corner| early[corner].midpoint(late[corner]));
        *(if rise(middle) * rise(early) > 0.0 { &mut early } else { &mut late }) = middle;
    }
    let [point, from, to] = early;
    (-END_SLACK..=1.0 + END_SLACK)
        .contains(&((point - from).dot(to - from) / from.distance_squared(to)))
}

/// The move that keeps the momentum of these points, or else that of one which is locked.
fn shared_move(points: [(&Body<'_>, u32); 3]) -> DVec2 {
    let (mut mass, mut sum) = (0.0, DVec2::ZERO);
    for (body, point) in points {
        let (w, moved) =
            (body.inverse_masses[point as usize], body.now(point) - body.before(point));
        if w == 0.0 {
            return moved;
        }
        (mass, sum) = (mass + 1.0 / w, sum + moved / w);
    }
    sum / mass
}

/// Leaves a point with no move but the `shared` one. Returns whether that moved it.
fn put_back(body: &Body<'_>, point: u32, shared: DVec2) -> bool {
    let place = body.before(point) + shared;
    body.inverse_masses[point as usize] > 0.0
        && body.positions[point as usize].replace(place) != place
}
