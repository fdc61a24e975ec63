//! Keeps each particle on its side of the edges near it, whatever else has moved them.

use glam::DVec2;
use pbd2d_components::geometry::pick;

use super::pool::Particle;

/// A crossing counts up to this share of an edge beyond its ends, so that none slips between two.
const OVERHANG: f64 = 0.01;

/// An edge near a particle as a round begins.
pub struct Fence {
    pub particle: u32,
    /// Corners, with the particle on the right of the way from the first to the second.
    pub ends: [u32; 2],
    /// Where the particle is along it, from 0 to 1, and how far from its line.
    pub along: f64,
    pub height: f64,
    /// The nearest that it may come.
    pub least: f64,
}

/// Where a place is along an edge, how far it is to the right of it, and the unit direction of that.
#[inline]
pub fn beside([from, to]: [DVec2; 2], place: DVec2) -> Option<(f64, f64, DVec2)> {
    let (edge, offset) = (to - from, place - from);
    let inverse = Some(edge.length_recip()).filter(|inverse| inverse.is_finite())?;
    let normal = -edge.perp() * inverse;
    Some((offset.dot(edge) * inverse * inverse, offset.dot(normal), normal))
}

/// Puts back the particles that have come too near their fences, or gone through. Returns whether there were any.
pub fn hold(fences: &[Fence], corners: &[DVec2], particles: &mut [Particle]) -> bool {
    let mut is_any = false;
    for fence in fences {
        let own = &mut particles[fence.particle as usize];
        if let Some(shift) = fence.hold(corners, own.place).filter(|_| own.inverse_mass > 0.0) {
            (own.place, is_any) = (own.place + shift, true);
        }
    }
    is_any
}

impl Fence {
    /// The move that puts the particle back, if it has come too near or gone through.
    #[inline]
    fn hold(&self, corners: &[DVec2], place: DVec2) -> Option<DVec2> {
        let (along, height, normal) = beside(pick(corners, self.ends), place)?;
        let is_held = if height < 0.0 {
            let crossed = self.along + (along - self.along) * self.height / (self.height - height);
            (-OVERHANG..=1.0 + OVERHANG).contains(&crossed)
        } else {
            height < self.least && (0.0..=1.0).contains(&along)
        };
        is_held.then(|| normal * (self.least - height))
    }
}
