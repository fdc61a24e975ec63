//! Which kinds of contact the collision systems have found in this substep.

use pbd2d_components::contacts::{BodyPair, Tick};
use pbd2d_core::{Step, World};

/// A set of kinds of contact. Each collision system finds one or two.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Kinds(u8);

impl Kinds {
    /// Points against the solids of other bodies.
    pub const SOLIDS: Self = Self(1);
    /// Those of them that have a radius.
    pub const ROUND_SOLIDS: Self = Self(2);
    /// Points against the bare edges of other bodies.
    pub const BARE: Self = Self(4);
    pub const OBSTACLES: Self = Self(8);
    pub const GROUNDS: Self = Self(16);
    /// From a collision system of the user's.
    pub const ADDED: Self = Self(32);
    pub const BODIES: Self = Self(7);
    pub const PAIRS: Self = Self(15);
    /// With what does not yield.
    pub const WALLS: Self = Self(56);

    #[inline]
    pub fn has(self, any: Self) -> bool {
        self.0 & any.0 != 0
    }

    pub fn with(self, more: Self) -> Self {
        Self(self.0 | more.0)
    }

    pub fn among(self, others: Self) -> Self {
        Self(self.0 & others.0)
    }

    pub fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    /// Whether the pair is of these kinds at all.
    #[inline]
    pub fn concern(self, pair: &BodyPair) -> bool {
        match pair.cache.has_obstacle {
            true => self.has(Self::OBSTACLES),
            false => self.has(Self::BODIES),
        }
    }

    /// Whether its contacts with solids are, and whether those with bare edges are.
    #[inline]
    pub fn targets(self, pair: &BodyPair) -> [bool; 2] {
        if pair.cache.has_obstacle {
            return [self.has(Self::OBSTACLES); 2];
        }
        [
            self.has(Self::SOLIDS) || pair.cache.is_round && self.has(Self::ROUND_SOLIDS),
            self.has(Self::BARE),
        ]
    }
}

/// A resource through which the collision systems hand their work to the solver.
#[derive(Default)]
pub struct Pending {
    tick: Tick,
    /// What has been found and not yet solved.
    pub waiting: Kinds,
    /// All that has been found.
    pub found: Kinds,
    /// The most sweeps in which stiff bodies have met their contacts as wholes, or 0.
    pub whole_sweeps: u32,
}

impl Pending {
    /// That of the substep of this call.
    pub fn of<'a>(world: &'a mut World, step: &Step) -> &'a mut Self {
        let (pending, tick) =
            (world.resource_or_default::<Self>(), Tick::new(step.frame(), step.substep()));
        if pending.tick != tick {
            *pending = Self { tick, ..Self::default() };
        }
        pending
    }

    pub fn add(&mut self, kinds: Kinds) {
        (self.waiting, self.found) = (self.waiting.with(kinds), self.found.with(kinds));
    }
}
