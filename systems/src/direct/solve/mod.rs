//! The direct solver: Newton's method with geometric stiffness (Tournier et al. 2015) on every bar of
//! a body at once. For each point and each bar,
//!
//! ```text
//! m·(p − x̃)/β = Σ forces        length − rest = α·force
//! ```
//!
//! Soft locks, connectors, the mouse and contacts are further forces in the same solve, and the points
//! of ordinary bodies that they reach take part as guests. The first call in a substep solves. A later
//! one looks for contacts that the solution has run into, and solves again only if there are any.
//!
//! Reads the `EdgeLength` constraints, `Contacts` and `HalfPlane`, writes `Points`, `Bars` and `Grips`,
//! in the substep and after `TreeIntersections`.

mod contacts;
mod group;
mod part;
mod ties;

use hecs::Entity;
use pbd2d_components::{
    Physics, Points,
    collision::Surface,
    constraints::{Constraints, EdgeLength},
    direct::Bars,
};
use pbd2d_core::{Asleep, Id, Role, Stage, Step, System, World, params};
use rayon::prelude::*;

use crate::shared::{
    contact::Margins,
    direct::{Coupling, least_distance},
};
use contacts::Encounters;
use group::Group;

/// How often the last call of a substep solves again for contacts that the solution has run into.
const MOST_ROUNDS: u32 = 4;

params! {
    /// Solves the bars of `Direct` bodies together with all that holds or touches them.
    pub struct Direct {}
}

/// A `Direct` body that is awake.
#[derive(Clone, Copy)]
struct Member {
    id: Id,
    entity: Entity,
    /// Whether it has yet to be solved with all that is known.
    is_due: bool,
}

/// What lasts through one substep, and room that lasts longer.
#[derive(Default)]
struct Solver {
    /// That of the world when the substep began.
    revision: u64,
    /// By id.
    members: Vec<Member>,
    ties: Vec<Coupling>,
    encounters: Encounters,
    /// The other bodies that ties and contacts reach, by id.
    guests: Vec<Id>,
    /// For each member and then each guest, one that it is coupled with and that comes no later.
    parents: Vec<usize>,
    /// One for each member. Those that are solved together use the group of the first.
    groups: Vec<Group>,
}

impl System for Direct {
    const ROLE: Role = Role::new()
        .stages(&[Stage::Substep])
        .serves(&["Direct"])
        .needs(&["DirectStart", "DirectEnd"])
        .after(&[
            "DirectStart",
            "PositionHard",
            "PositionSoft",
            "MouseInteraction",
            "PointConnector",
            "TreeIntersections",
        ])
        .before(&["DirectEnd", "StepEnd"])
        .keeps_finite();

    fn is_idle(&self, world: &World) -> bool {
        !world.has::<&Bars>()
    }

    fn run(&self, world: &mut World, step: &Step) {
        let margins = Margins::new(&Physics::of(world), step);
        let (can_touch, is_last) =
            (world.has::<(&Bars, &Surface)>(), step.pass() + 1 == step.passes());
        world.with_resource(|world, solver: &mut Solver| {
            if step.pass() == 0 {
                solver.begin(world);
            }
            // A system in between may have removed what the first call found.
            if solver.members.is_empty() || solver.revision != world.revision() {
                return;
            }
            for _ in 0..if is_last { MOST_ROUNDS } else { 1 } {
                if can_touch {
                    solver.encounters.search(world, step, &margins, &mut solver.members);
                }
                if !solver.members.iter().any(|member| member.is_due) {
                    break;
                }
                solver.form_groups();
                solver.solve(world, step, &margins);
            }
            if is_last && can_touch {
                solver.encounters.report(world, &margins);
            }
        });
    }
}

impl Solver {
    fn begin(&mut self, world: &mut World) {
        self.revision = world.revision();
        self.members.clear();
        let bodies = world.ecs_mut().query_mut::<(&Id, Entity, &Points, &mut Bars)>();
        for (&id, entity, points, bars) in
            bodies.with::<&Constraints<EdgeLength, 2>>().without::<&Asleep>()
        {
            if bars.history.is_empty() {
                bars.restart(points.velocities());
            }
            // One that has just been woken has had no gravity, and is at rest unless a lock has moved.
            let is_due = bars.is_predicted || points.positions() != points.previous();
            self.members.push(Member { id, entity, is_due });
        }
        self.members.sort_unstable_by_key(|member| member.id);
        self.groups.resize_with(self.groups.len().max(self.members.len()), Group::default);
        self.groups.iter_mut().for_each(Group::forget_guests);
        ties::collect(world, &self.members, &mut self.ties);
        self.encounters.clear();
    }

    /// Deals the members and couplings that are due out to groups.
    fn form_groups(&mut self) {
        let Self { members, ties, encounters, guests, parents, groups, .. } = self;
        let couplings = || ties.iter().chain(encounters.couplings());
        let member = |id: Id| members.binary_search_by_key(&id, |member| member.id);
        guests.clear();
        guests.extend(couplings().flat_map(Coupling::bodies).filter(|id| member(*id).is_err()));
        guests.sort_unstable();
        guests.dedup();
        let place = |id| {
            member(id)
                .unwrap_or_else(|_| members.len() + guests.partition_point(|guest| *guest < id))
        };

        parents.clear();
        parents.extend(0..members.len() + guests.len());
        for coupling in couplings() {
            coupling.bodies().map(place).reduce(|first, second| join(parents, [first, second]));
        }
        for index in 0..parents.len() {
            parents[index] = parents[parents[index]];
        }

        groups.iter_mut().for_each(Group::clear);
        for (member, root) in members.iter().zip(&*parents) {
            groups[*root].admit(member);
        }
        for (index, coupling) in couplings().enumerate() {
            let root = coupling.bodies().next().map(|id| parents[place(id)]);
            if let Some(root) = root.filter(|root| *root < members.len()) {
                groups[root].couplings.push(index);
            }
        }
    }

    fn solve(&mut self, world: &mut World, step: &Step, margins: &Margins) {
        let Self { members, ties, encounters, parents, groups, .. } = self;
        for (index, member) in members.iter_mut().enumerate() {
            member.is_due = false;
            if groups[parents[index]].is_due {
                groups[index].release_guests(world);
            }
        }
        let coupling = |index: usize| {
            ties.get(index).unwrap_or_else(|| encounters.coupling(index - ties.len()))
        };
        for group in groups.iter_mut().filter(|group| group.is_due) {
            group.read(world, coupling, margins.dt);
        }
        let solve = |group: &mut Group| group.solve(margins.dt, least_distance(margins));
        if step.threaded() {
            groups.par_iter_mut().filter(|group| group.is_due).for_each(solve);
        } else {
            groups.iter_mut().filter(|group| group.is_due).for_each(solve);
        }
        for group in groups.iter_mut().filter(|group| group.is_due) {
            group.write(world, margins.dt);
            for (index, grip) in group.grips() {
                index.checked_sub(ties.len()).inspect(|index| encounters.note(*index, grip));
            }
        }
    }
}

/// Unites the sets of two entries, and returns the first entry of the union.
fn join(parents: &mut [usize], entries: [usize; 2]) -> usize {
    let [first, second] = entries.map(|mut entry| {
        while parents[entry] != entry {
            parents[entry] = parents[parents[entry]];
            entry = parents[entry];
        }
        entry
    });
    parents[first.max(second)] = first.min(second);
    first.min(second)
}
