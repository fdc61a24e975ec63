//! Hard locks:
//!
//! ```text
//! w = 0        p = target
//! ```
//!
//! The point keeps its mass, and gets its inverse mass back after a substep in which this system
//! did not hold it. Reads `Locks` and writes `Points`, early in the substep.

use pbd2d_components::body::Points;
use pbd2d_components::joints::Locks;
use pbd2d_core::{Bodies, BodySystem, Mark, Role, Sketch, Step, World, params};

use crate::ink::LOCK_COLOR;

params! {
    /// Puts each hard-locked point at its target, and keeps every other system from moving it.
    pub struct PositionHard {}
}

impl BodySystem for PositionHard {
    type Parts = (&'static mut Points, &'static mut Locks);

    const ROLE: Role = Role::solver().serves(&["Lock(kind: Hard)"]).keeps_finite();

    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
        for (points, locks) in bodies {
            locks.pin(points);

            for anchor in &mut locks.hard {
                anchor.advance(step);
                points.place_pinned(anchor.point, anchor.target);
            }
        }
    }

    fn draw(&self, world: &World, sketch: &mut Sketch) {
        for anchor in world.ecs().query::<&Locks>().iter().flat_map(|locks| &locks.hard) {
            sketch.add(Mark::Dot(anchor.target), LOCK_COLOR);
        }
    }
}
