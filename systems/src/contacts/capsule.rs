//! Edges with a radius: their nearest spots are kept r₁ + r₂ apart, and a point that crosses one
//! goes back to the side that it came from.
//!
//! It serves bare edges and lone points, and also the external edges of solids that have a radius,
//! unless `PointTriFieldCollision` has just found those.
//!
//! Reads `Points`, writes `Contacts`, in the substep and after `TreeIntersections`.

use pbd2d_components::contacts::{Bounds, Contacts};
use pbd2d_core::{Role, Sketch, Step, System, Work, World, params};

use super::narrow_phase::{Search, find_pairs};
use super::pending::{Kinds, Pending};

params! {
    /// Finds the contacts that keep ropes, rings and other edges with a radius from passing through anything.
    pub struct CapsuleCollision {}
}

impl System for CapsuleCollision {
    const ROLE: Role = super::ROLE
        .needs(&["TreeIntersections", "ExternalEdgeTree"])
        .after(&["StepStart", "TreeIntersections"]);

    fn is_idle(&self, world: &World) -> bool {
        !world.has::<&Bounds>()
    }

    fn run(&self, world: &mut World, step: &Step) {
        let has_bare = world.resource_or_default::<Contacts>().has_bare;
        let kinds = match (Pending::of(world, step).waiting.has(Kinds::SOLIDS), has_bare) {
            (true, false) => return,
            (true, true) => Kinds::BARE,
            (false, _) => Kinds::BARE.with(Kinds::ROUND_SOLIDS),
        };
        find_pairs(world, step, kinds, Search::Awake);
        Pending::of(world, step).add(kinds);
    }

    fn reveal(&self, world: &World, _: Option<u32>, sketch: &mut Sketch) {
        super::overlays::capsules(world, sketch);
    }

    fn error(&self, world: &World) -> Option<f64> {
        super::overlays::depth(world, |contact, _| contact.is_bare)
    }

    fn work(&self, world: &World) -> Option<Work> {
        super::overlays::count(world, |contact, _| contact.is_bare)
    }
}
