//! Pushes contacts apart, with the friction of Macklin et al. 2014.
//!
//! A spot on an edge with the weights b₀ and b₁ has the inverse mass W = w₀b₀² + w₁b₁². A shift s
//! between it and a point moves the point by s·w/(w + W), and end i by −s·bᵢwᵢ/(w + W).

use std::cell::Cell;

use glam::DVec2;
use pbd2d_components::collision::Contact;

use super::{Body, Margins};

/// The shift along the tangent that cancels as much of the relative `motion` as friction can.
#[inline(always)]
pub fn slip(motion: DVec2, normal: DVec2, grip: f64) -> DVec2 {
    let tangent = normal.perp();
    tangent * -motion.dot(tangent).max(-grip).min(grip)
}

/// Resolves the contacts of the points of `own` with the segments of `other`, in order. Returns the
/// largest push.
#[inline]
pub(super) fn resolve(
    own: &Body<'_>,
    other: &Body<'_>,
    contacts: &[Contact],
    margins: Margins,
) -> f64 {
    let radius = own.radius + other.radius;
    let friction = (own.material.friction + other.material.friction) / 2.0;
    let mut largest = 0.0_f64;
    for &Contact { point, segment, inherited, along, normal, .. } in contacts {
        let [from, to] = other.boundary.segments[segment as usize].ends;
        let gap = own.now(point) - other.now(from) - (other.now(to) - other.now(from)) * along;
        let depth = radius - gap.dot(normal);
        if depth <= 0.0 {
            continue;
        }
        let w = own.inverse_masses[point as usize];
        let shares = [
            other.inverse_masses[from as usize] * (1.0 - along),
            other.inverse_masses[to as usize] * along,
        ];
        let weight = w + shares[0] * (1.0 - along) + shares[1] * along;
        if weight == 0.0 {
            continue;
        }
        let apply = |points: &[Cell<DVec2>], ends: &[Cell<DVec2>], shift: DVec2| {
            let impulse = shift * (1.0 / weight);
            points[point as usize].update(|position| position + impulse * w);
            ends[from as usize].update(|position| position - impulse * shares[0]);
            ends[to as usize].update(|position| position - impulse * shares[1]);
        };

        // Overlap from before this substep is removed only a little at a time.
        let gap_before = own.before(point)
            - other.before(from)
            - (other.before(to) - other.before(from)) * along;
        let old_depth = (radius - gap_before.dot(normal)).max(0.0);
        let push = depth - (old_depth - margins.recovery).max(0.0);
        if push <= 0.0 {
            continue;
        }
        // Overlap that no motion caused must cause none, so the start of the substep moves along.
        let unfelt = if inherited { old_depth.min(margins.recovery).min(push) } else { 0.0 };
        let grip = friction * (push - unfelt);
        apply(own.positions, other.positions, normal * push + slip(gap - gap_before, normal, grip));
        if inherited {
            apply(own.previous, other.previous, normal * unfelt);
        }
        largest = largest.max(push);
    }
    largest
}
