//! Finds the contacts of one pair of colliders.

use pbd2d_components::contacts::{BodyPair, ContactPoint};

use super::body::Body;
use super::detect::Detector;
use super::seeds::Feature;
use crate::contacts::contact::mix;
use crate::contacts::{Margins, lasting};

/// The gap between two solids without a radius, as a share of the skin.
const GAP: f64 = 0.25;
/// Between round bodies, contacts are known this share of the radii ahead if that is more than the skin.
const MARGIN_PER_RADIUS: f64 = 0.125;

/// Room for the contacts being found.
#[derive(Default)]
pub struct Buffers {
    features: Vec<Feature>,
    found: Vec<ContactPoint>,
}

/// How far beyond touching a pair's contacts are found, given the sum of its radii.
#[inline]
pub fn margin(pair: &BodyPair, radius: f64, margins: &Margins) -> f64 {
    let is_kept = !pair.cache.has_obstacle && !pair.cache.is_sensor;
    if is_kept { margins.skin.max(radius * MARGIN_PER_RADIUS) } else { margins.skin }
}

/// Finds the contacts of each body's points with the other's bare edges, or else with its solids.
pub fn find_contacts(
    pair: &mut BodyPair,
    bodies: &[Body<'_>; 2],
    is_bare: bool,
    margins: &Margins,
    Buffers { features, found }: &mut Buffers,
) {
    // Two solids that can both yield get a hair's gap, so that what one contact undoes of another does
    // not leave their outlines crossed.
    let needs_gap = bodies.iter().all(|body| body.boundary.solid_count > 0)
        && !pair.cache.has_obstacle
        && !pair.cache.is_sensor;
    let radii = bodies[0].radius + bodies[1].radius;
    let radius = radii.max(if needs_gap { margins.skin * GAP } else { 0.0 });
    let reach = radius + margin(pair, radii, margins);
    let is_new = pair.since == margins.frame && margins.begins_frame || pair.overlap.is_some();
    let [friction, restitution] = mix(bodies[0].material, bodies[1].material);
    let safe_push = if is_bare { (radius + margins.skin) / 2.0 } else { radius + margins.shallow };
    let blank =
        ContactPoint { is_bare, radius, friction, restitution, safe_push, ..Default::default() };
    // Two belts that both run clockwise pass each other where they touch. The rim of a round obstacle that turns
    // is such a belt too, as its corners do not show how it goes round them. A point has no spin of its own, so it
    // is carried at the speed that the turn has where it is.
    let belts = bodies[0].belt + bodies[1].belt - (bodies[0].spin + bodies[1].spin) * radius;

    let held = &pair.manifold.contacts;
    let first = held.iter().take_while(|held| is_bare && !held.is_bare).count();
    let mut last = first;
    found.clear();
    for (index, candidates) in pair.cache.candidates.iter().enumerate() {
        let (own, other, is_flipped) = (&bodies[index], &bodies[1 - index], index == 1);
        let count = held[last..]
            .iter()
            .take_while(|held| (held.is_bare, held.is_flipped) == (is_bare, is_flipped))
            .count();
        let tie = if is_flipped { -1.0 } else { 1.0 };
        let way_out = pair.overlap.as_ref().map(|overlap| overlap.direction * tie);
        let triangles = &candidates.triangles;
        let detector =
            Detector { own, other, radius, reach, margins, way_out, tie, triangles, is_new };
        features.clear();
        detector.detect(
            &held[last..][..count],
            &candidates.segments[usize::from(is_bare)],
            features,
        );
        last += count;
        found.extend(features.iter().map(
            |&Feature { point, segment: feature, side, inherited, is_swept, along, normal }| {
                let segment = &other.boundary.segments[feature as usize];
                let tracking = match side {
                    _ if is_swept => ContactPoint::FIXED,
                    0 => ContactPoint::CAP,
                    _ if detector.is_sharp(segment) => ContactPoint::LINE * f64::from(side),
                    _ => ContactPoint::CAPSULE * f64::from(side),
                };
                let (ends, is_inherited, surface_velocity) =
                    (segment.ends, inherited, normal.perp() * -belts);
                ContactPoint {
                    point,
                    ends,
                    feature,
                    side,
                    along,
                    normal,
                    tracking,
                    is_flipped,
                    is_inherited,
                    surface_velocity,
                    ..blank
                }
            },
        ));
    }
    pair.manifold.is_lifting |= found.iter().any(|contact| contact.is_inherited);
    lasting::replace(&mut pair.manifold, first..last, found);
}
