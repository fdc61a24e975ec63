//! Rows as the world knows them, by body and point.

use glam::DVec2;
use pbd2d_components::direct::{ContactKey, Grip};
use pbd2d_core::Id;

use super::Law;
use crate::shared::contact::{Blend, Margins};

/// Overlap that may be left to stand, and the least distance that matters at all, as shares of the skin.
const SLOP: f64 = 2.5e-3;
const LEAST: f64 = 2.5e-6;

/// The least distance that matters to a contact.
pub fn least_distance(margins: &Margins) -> f64 {
    margins.skin * LEAST
}

/// A [`Row`](super::Row) that has not been given to an island yet.
#[derive(Clone, Copy)]
pub struct Coupling {
    /// Each is a body, a point and its weight.
    pub terms: [Option<(Id, u32, f64)>; 3],
    /// The aim when the substep begins, and when it ends.
    pub aims: [DVec2; 2],
    pub law: Law,
    pub grip: Grip,
}

impl Coupling {
    /// The bodies whose points it holds.
    pub fn bodies(&self) -> impl Iterator<Item = Id> {
        self.terms.into_iter().flatten().map(|term| term.0)
    }
}

/// A point that touches, or nearly touches, a segment or a ground.
#[derive(Clone, Copy)]
pub struct Encounter {
    pub key: ContactKey,
    pub coupling: Coupling,
    /// Where they touch.
    pub place: DVec2,
    /// How much further in the point is than the substep found it.
    sinking: f64,
}

/// How two things stand at a contact.
pub struct Approach {
    pub normal: DVec2,
    /// Between their surfaces, when the substep began and now.
    pub gaps: [f64; 2],
    /// How fast they were closing before the solve.
    pub speed: f64,
    pub blend: Blend,
    /// How much old overlap may be pushed out as a motion, if it is the kind that carries a load.
    pub relief: Option<f64>,
}

impl Encounter {
    /// The contact of these `terms`, whose sum meets the `aims` where the surfaces touch.
    pub fn new(
        key: ContactKey,
        terms: [Option<(Id, u32, f64)>; 3],
        aims: [DVec2; 2],
        place: DVec2,
        approach: &Approach,
        margins: &Margins,
    ) -> Self {
        let Approach { normal, gaps: [before, now], speed, blend, relief } = *approach;
        let slop = margins.skin * SLOP;
        let recovery = if relief.is_none() && before < -slop { margins.recovery } else { 0.0 };
        let rebound = blend.rebound(speed, margins).filter(|_| before < speed * margins.dt);
        let law = Law::Contact {
            normal,
            friction: blend.friction,
            relief: relief.unwrap_or(if recovery > 0.0 { 0.0 } else { slop }),
            recovery,
            rebound: rebound.map(|speed| speed * margins.dt),
        };
        let coupling = Coupling { terms, aims, law, grip: Grip::default() };
        Self { key, coupling, place, sinking: before.min(0.0) - now }
    }

    /// Whether it calls for a solve. One that a solve has seen to is given more leeway, as it yields a
    /// little and its edge has turned since.
    pub fn is_violated(&self, was_solved: bool, margins: &Margins) -> bool {
        self.sinking > margins.skin * SLOP * if was_solved { 25.0 } else { 0.1 }
    }
}
