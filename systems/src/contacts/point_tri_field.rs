//! Points against solids.
//!
//! A point that crosses an external edge is pushed back out through that edge. As a frame begins,
//! points are also tested against triangles, less often while the two bodies lie still. One that is
//! inside without having been seen to enter is sent towards the edge that the body's `TriField` names.
//!
//! Reads `Points`, writes `Contacts`, in the substep and after `TreeIntersections`.

use pbd2d_components::contacts::Bounds;
use pbd2d_components::render::Solid;
use pbd2d_core::{Role, Sketch, Step, System, Work, World, params};

use super::End;
use super::narrow_phase::{Search, find_pairs};
use super::pending::{Kinds, Pending};

params! {
    /// Finds the contacts that keep the points of every collider out of the triangles of the others.
    pub struct PointTriFieldCollision {}
}

impl System for PointTriFieldCollision {
    const ROLE: Role = super::ROLE
        .needs(&["TreeIntersections", "ExternalEdgeTree", "TriangleTree"])
        .after(&["StepStart", "TreeIntersections"]);

    fn is_idle(&self, world: &World) -> bool {
        !world.has::<(&Bounds, &Solid)>()
    }

    fn run(&self, world: &mut World, step: &Step) {
        find_pairs(world, step, Kinds::SOLIDS, Search::Awake);
        Pending::of(world, step).add(Kinds::SOLIDS);
    }

    fn reveal(&self, world: &World, _: Option<u32>, sketch: &mut Sketch) {
        super::overlays::ways_out(world, sketch);
    }

    fn error(&self, world: &World) -> Option<f64> {
        super::overlays::depth(world, |contact, end| {
            !contact.is_bare && !matches!(end, End::Fixed(_))
        })
    }

    fn work(&self, world: &World) -> Option<Work> {
        super::overlays::count(world, |contact, end| {
            !contact.is_bare && !matches!(end, End::Fixed(_))
        })
    }
}
