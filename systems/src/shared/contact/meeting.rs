//! What a system can do with one pair of colliders.

use pbd2d_components::collision::{BodyPair, Contact};

use super::{Body, Margins, detect::Detector, resolve};

/// Which segments of the other body the points are tested against.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Solid,
    Bare,
}

/// A pair of colliders, ready to be worked on.
pub struct Meeting<'a> {
    pub(super) pair: &'a mut BodyPair,
    pub(super) bodies: [Body<'a>; 2],
    pub(super) margins: &'a Margins,
    /// Room for the contacts being found.
    pub(super) buffer: &'a mut Vec<Contact>,
    /// Whether this is the first visit in this call of the system.
    pub is_first_round: bool,
    /// Whether a push was so large that it may have carried a point through something else.
    pub(super) moved_far: bool,
}

impl Meeting<'_> {
    /// How far apart the two bodies' points and edges are kept.
    pub fn radius(&self) -> f64 {
        self.bodies[0].radius + self.bodies[1].radius
    }

    /// Finds the contacts of each body's points with the other's segments, and then resolves them.
    #[inline]
    pub fn collide(&mut self, target: Target) {
        let (radius, margins) = (self.radius(), self.margins);
        let BodyPair { sides, escape, touch, is_sensor, .. } = &mut *self.pair;
        for (index, side) in sides.iter_mut().enumerate() {
            let (contacts, candidates, unseen) = match target {
                Target::Solid => (&mut side.solid, &side.solid_candidates, margins.shallow),
                Target::Bare => (&mut side.bare, &side.bare_candidates, margins.skin),
            };
            if candidates.is_empty() && contacts.is_empty() {
                continue;
            }
            let (own, other) = (&self.bodies[index], &self.bodies[1 - index]);
            let sign = if index == 0 { 1.0 } else { -1.0 };
            let escape = escape.map(|escape| escape.direction * sign);
            self.buffer.clear();
            Detector { own, other, radius, margins, escape, tie: sign }.detect(
                contacts,
                candidates,
                self.buffer,
            );
            contacts.clear();
            if self.buffer.is_empty() {
                continue;
            }
            if *is_sensor {
                touch.absorb(&resolve::sense(own, other, self.buffer), sign, margins.now.0);
                continue;
            }
            contacts.extend_from_slice(self.buffer);
            let (pushes, largest) =
                resolve::resolve(own, other, contacts, margins, &mut side.bounces);
            touch.absorb(&pushes, sign, margins.now.0);
            self.moved_far |= largest > radius + unseen;
        }
    }

    /// Makes the contacts that were noted as bounces in this substep rebound.
    pub fn rebound(&mut self) {
        for (index, side) in self.pair.sides.iter_mut().enumerate() {
            for bounce in side.bounces.of(self.margins.now).drain(..) {
                resolve::rebound(&self.bodies[index], &self.bodies[1 - index], &bounce);
            }
        }
    }
}
