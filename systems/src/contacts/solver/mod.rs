//! Solves the contacts that the collision systems have left, in one pass of Gauss and Seidel.
//!
//! Contacts between bodies come first, and then those with what does not yield: whatever the first have
//! pushed into a wall is out again by the end.
//!
//! Reads and writes `Contacts` and `GroundContacts`, writes `Points`, after the collision systems.

mod kernel;
mod lift;
mod pass;
mod prepare;
mod side;
mod sweeps;

pub(super) use side::{opening_speed, shares};

use pbd2d_components::body::Points;
use pbd2d_components::contacts::Surface;
use pbd2d_components::settings::Physics;
use pbd2d_core::{Id, Role, Sketch, Step, System, Work, World, params};

use super::cells::Scope;
use super::narrow_phase::{Planes, Search, find_pairs};
use super::pending::{Kinds, Pending};
use super::plan::unload_all;
use super::{Margins, added, rules};
use crate::maths::simd;
use sweeps::Sweep;

/// How often a call comes back to bodies whose contacts moved them far. Such a move may have carried a
/// point through something that it was not near before.
const ROUNDS: u32 = 8;

params! {
    /// Pushes apart the contacts that collision systems have found since it last ran, with friction.
    ///
    /// Where a schedule does not list it after the collision systems, it runs there all the same.
    pub struct ContactSolver {}
}

/// The bodies that the last round moved far, and those that this one has.
#[derive(Default)]
struct Displaced([Vec<Id>; 2]);

impl System for ContactSolver {
    const ROLE: Role = Role::solver().keeps_finite();

    fn is_idle(&self, world: &World) -> bool {
        !world.has::<&Surface>()
    }

    fn run(&self, world: &mut World, step: &Step) {
        added::admit(world, step);
        let kinds = std::mem::take(&mut Pending::of(world, step).waiting);
        solve(world, step, kinds, None);
    }

    fn reveal(&self, world: &World, _: Option<u32>, sketch: &mut Sketch) {
        super::overlays::impulses(world, sketch);
    }

    fn error(&self, world: &World) -> Option<f64> {
        super::overlays::depth(world, |_, _| true)
    }

    fn work(&self, world: &World) -> Option<Work> {
        super::overlays::count(world, |_, _| true)
    }
}

/// Finds the contacts of some kinds for bodies that have been moved far. They are sorted.
pub(super) fn find_anew(world: &mut World, step: &Step, kinds: Kinds, bodies: &[Id]) {
    if kinds.has(Kinds::PAIRS) {
        find_pairs(world, step, kinds, Search::Displaced(bodies));
    }
    if kinds.has(Kinds::GROUNDS) {
        Planes::find_for(world, bodies, &Margins::new(&Physics::of(world), step));
    }
}

/// Solves the contacts of some kinds. Those of the bodies of a `scope` are found anew first.
pub(super) fn solve(world: &mut World, step: &Step, kinds: Kinds, scope: Scope<'_>) {
    let (margins, level) = (Margins::new(&Physics::of(world), step), simd::level_of(world));
    let round = |world: &mut World, scope: Scope<'_>, displaced: &mut Vec<Id>| {
        if let Some(bodies) = scope {
            find_anew(world, step, kinds, bodies);
        }
        rules::apply(world, &margins);
        displaced.clear();
        let sweep = Sweep { step, margins, level, scope };
        for kinds in [Kinds::BODIES, Kinds::OBSTACLES].map(|group| kinds.among(group)) {
            if kinds.has(Kinds::PAIRS) {
                sweep.pairs(world, kinds, displaced);
            }
        }
        if kinds.has(Kinds::ADDED) {
            sweep.added(world);
        }
        if kinds.has(Kinds::GROUNDS) {
            sweep.grounds(world);
        }
        displaced.sort_unstable();
        displaced.dedup();
        displaced.retain(|id| world.get::<Points>(*id).is_some());
        for id in &*displaced {
            world.get_mut::<Surface>(*id).into_iter().for_each(|surface| surface.displaced = true);
        }
    };
    world.with_resource(|world, Displaced([last, next])| {
        round(world, scope, next);
        for _ in 1..ROUNDS {
            if next.is_empty() {
                break;
            }
            std::mem::swap(last, next);
            round(world, Some(last), next);
        }
    });
    if step.substeps_left() == 1 {
        world.with_resource(unload_all);
    }
}
