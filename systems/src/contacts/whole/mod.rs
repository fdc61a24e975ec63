//! Contacts that move a body as a whole.
//!
//! `ContactSolver` moves only the points that touch. A stiff body would then be dented until those few points
//! bore its whole load, and the dent would spring back as a bounce. This pass comes first and moves such a body
//! as a rigid thing, until all that is left of each contact is a small depth, its give, for the points to take.
//!
//! Soft solids are moved in the same way, but only by what goes beyond 15% of their thickness. In one
//! substep their far side would otherwise overtake the side that has been stopped.
//!
//! Reads and writes `Contacts` and `GroundContacts`, writes `Points`, between the collision systems and the solver.

mod meeting;
mod members;
mod pass;
mod rows;

use pbd2d_components::body::{Firmness, Points, RestMesh};
use pbd2d_components::contacts::Bounds;
use pbd2d_components::settings::Physics;
use pbd2d_core::{Id, Role, Step, System, World, params};

use super::pending::{Kinds, Pending};
use super::{Margins, added, rules, solver};
use members::Aim;
use pass::Pass;

/// How often a call comes back to bodies that it has moved out of reach of their known contacts.
const ROUNDS: u32 = 3;

params! {
    /// Lets stiff bodies meet their contacts as wholes, and keeps thin ones from being crushed by a blow.
    pub struct StiffContacts {
        /// The most sweeps over the contacts. More carry a load better through a stack.
        sweeps: u32 = 8 => pbd2d_core::check::between(1, 1000),
    }
}

/// The bodies that the last round moved far, those that this one has, and those of all rounds.
#[derive(Default)]
struct Moved([Vec<Id>; 3]);

impl System for StiffContacts {
    const ROLE: Role = super::FINDER.keeps_finite();

    fn is_idle(&self, world: &World) -> bool {
        let is_limp = |(points, mesh): (&Points, &RestMesh)| {
            mesh.boundary().thickness == 0.0 && !matches!(points.firmness(), Firmness::Matched(_))
        };
        world.ecs().query::<(&Points, &RestMesh)>().with::<&Bounds>().iter().all(is_limp)
    }

    fn run(&self, world: &mut World, step: &Step) {
        added::admit(world, step);
        let (margins, pending) =
            (Margins::new(&Physics::of(world), step), Pending::of(world, step));
        let (found, waiting) = (pending.found, pending.waiting);
        pending.whole_sweeps = pending.whole_sweeps.max(self.sweeps);
        if waiting == Kinds::default() {
            return;
        }
        world.with_resource(|world, Moved([last, next, all])| {
            all.clear();
            for round in 0..ROUNDS {
                rules::apply(world, &margins);
                next.clear();
                let scope = (round > 0).then_some(&last[..]);
                for aim in [Aim::Cushion, Aim::Stop] {
                    Pass { aim, found, waiting, margins, sweeps: self.sweeps, scope }
                        .run(world, next);
                }
                if next.is_empty() {
                    break;
                }
                next.sort_unstable();
                next.dedup();
                solver::find_anew(world, step, found, next);
                all.extend(&*next);
                std::mem::swap(last, next);
            }
            // The solver will not come back to the contacts that it has seen before this call.
            let solved = found.without(waiting).among(Kinds::PAIRS);
            if !all.is_empty() && solved != Kinds::default() {
                all.sort_unstable();
                all.dedup();
                solver::solve(world, step, solved, Some(all));
            }
        });
    }
}

/// Gives the bodies that were stopped as wholes the velocities with which their contacts rebound.
pub(super) fn bounce(world: &mut World, step: &Step) {
    let (margins, pending) = (Margins::new(&Physics::of(world), step), Pending::of(world, step));
    if pending.whole_sweeps > 0 {
        let (found, waiting, sweeps) = (pending.found, pending.waiting, pending.whole_sweeps);
        Pass { aim: Aim::Bounce, found, waiting, margins, sweeps, scope: None }
            .run(world, &mut Vec::new());
    }
}
