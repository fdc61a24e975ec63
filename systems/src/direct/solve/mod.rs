//! The direct solver: Newton's method with geometric stiffness (Tournier et al. 2015) on all of
//! a body at once. For each point and each bar,
//!
//! ```text
//! m·(p − x̃)/β = Σ forces        length − rest = α·force
//! ```
//!
//! Soft locks, connectors, the mouse and contacts are further forces in the same solve, and the points
//! of ordinary bodies that they reach take part as guests. So do rigid bodies, through the `Handover`.
//! The first call in a substep solves. A later
//! one looks for contacts that the solution has run into, and solves again only if there are any.
//!
//! Reads the constraints, surveys contacts, writes `Points`, `Bars` and `ContactLoads`,
//! in the substep and after `TreeIntersections`.

mod attachments;
mod contacts;
mod group;
mod shape;
mod span;
mod wholes;

use hecs::Entity;
use pbd2d_components::body::{Points, RigidBody};
use pbd2d_components::contacts::Surface;
use pbd2d_components::direct::{Bars, Truss};
use pbd2d_components::rigid::Handover;
use pbd2d_components::settings::Physics;
use pbd2d_core::{Asleep, Id, Role, Stage, Step, System, World, check, params};

use super::implicit::{Conditions, Coupling, least_distance};
use crate::contacts::Margins;
use crate::maths::{chunks::for_each_chunk, simd};
use attachments::Question;
use contacts::{ContactRows, spend_recovery};
use group::Group;
use span::Member;

params! {
    /// Solves `Direct` bodies together with all that holds or touches them.
    pub struct Direct {
        /// How often a call may solve, if a solution runs into new contacts.
        rounds: u32 = 4 => check::between(1, 64),
    }
}

/// What lasts through one substep, and room that lasts longer.
#[derive(Default)]
struct Solver {
    /// That of the world when the substep began.
    revision: u64,
    /// By id.
    members: Vec<Member>,
    /// What has been left on the members, and then the rows that have been handed over.
    attachments: Vec<Coupling>,
    questions: Vec<Question>,
    contacts: ContactRows,
    /// The other bodies that attachments and contacts reach, by id.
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
            "RigidSolver",
        ])
        .before(&["DirectEnd", "StepEnd", "RigidEnd"])
        .keeps_finite();

    fn is_idle(&self, world: &World) -> bool {
        !world.has::<&Bars>()
            && world.ecs().query::<&RigidBody>().iter().all(|rigid| !rigid.is_delegated)
    }

    fn run(&self, world: &mut World, step: &Step) {
        let margins = Margins::new(&Physics::of(world), step);
        let can_touch = world.has::<(&Bars, &Surface)>();
        world.with_resource(|world, solver: &mut Solver| {
            world.with_resource(|world, handover: &mut Handover| {
                if handover.moment != Some((step.frame(), step.substep())) {
                    handover.wholes.clear();
                    handover.rows.clear();
                }
                if step.pass() == 0 {
                    solver.begin(world, handover, step, &margins);
                }
                // A system in between may have removed what the first call found.
                if solver.members.is_empty() || solver.revision != world.revision() {
                    return;
                }
                for _ in 0..self.rounds {
                    if can_touch && solver.members.iter().any(Member::has_time) {
                        solver.contacts.search(world, step, &margins, &mut solver.members);
                    }
                    if !solver.members.iter().any(|member| member.is_due && member.has_time()) {
                        break;
                    }
                    solver.form_groups();
                    solver.solve((world, handover), step, &margins);
                    solver.contacts.record(world, &margins);
                    solver.answer(world, handover);
                }
                if can_touch {
                    solver.contacts.leave_loads(world);
                }
            });
        });
    }
}

impl Solver {
    fn begin(&mut self, world: &mut World, handover: &Handover, step: &Step, margins: &Margins) {
        self.revision = world.revision();
        self.members.clear();
        let bodies = world.ecs_mut().query_mut::<(&Id, Entity, &Points, &mut Bars)>();
        for (&id, entity, points, bars) in bodies.without::<&Asleep>() {
            let bars = Truss::of(bars);
            if bars.history.is_empty() {
                bars.restart(points.velocities());
            }
            // One that has just been woken has had no gravity, and is at rest unless a lock has moved.
            let is_due = bars.is_predicted || points.positions() != points.previous();
            self.members.push(Member { id, entity: Some(entity), is_due, effort: 0 });
        }
        let rigid = handover.wholes.iter().filter(|whole| whole.is_delegated);
        self.members.extend(rigid.map(|whole| Member {
            id: whole.id,
            entity: None,
            is_due: true,
            effort: 0,
        }));
        self.members.sort_unstable_by_key(|member| member.id);
        self.groups.resize_with(self.groups.len().max(self.members.len()), Group::default);
        for group in &mut self.groups {
            group.forget_guests();
            group.is_stale |= step.substep() == 0;
        }
        attachments::collect(world, &self.members, &mut self.attachments, &mut self.questions);
        self.attachments.extend(
            handover.rows.iter().map(|row| wholes::coupling(world, handover, row, margins)),
        );
        self.contacts.clear();
    }

    fn answer(&self, world: &World, handover: &mut Handover) {
        attachments::answer(world, &self.attachments, &self.questions);
        for (row, coupling) in handover.rows.iter_mut().rev().zip(self.attachments.iter().rev()) {
            row.load = (coupling.load.push, coupling.load.drag).into();
        }
    }

    /// Deals the members and couplings that are due out to groups.
    fn form_groups(&mut self) {
        let Self { members, attachments, contacts, guests, parents, groups, .. } = self;
        let couplings = || attachments.iter().chain(contacts.couplings());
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

    fn solve(
        &mut self,
        (world, handover): (&mut World, &mut Handover),
        step: &Step,
        margins: &Margins,
    ) {
        let Self { members, attachments, contacts, parents, groups, .. } = self;
        for (index, member) in members.iter_mut().enumerate() {
            member.is_due = false;
            if groups[parents[index]].is_due {
                groups[index].release_guests(world);
            }
        }
        let coupling = |index: usize| {
            attachments.get(index).unwrap_or_else(|| contacts.coupling(index - attachments.len()))
        };
        for group in groups.iter_mut().filter(|group| group.is_due) {
            group.read((world, handover), coupling, margins.dt);
        }
        let conditions = Conditions {
            h: margins.dt,
            least: least_distance(margins),
            stroke: margins.recovery,
            level: simd::level_of(world),
        };
        for_each_chunk([groups], 1, step, |_, [groups]| {
            let due = groups.iter_mut().filter(|group| group.is_due);
            due.for_each(|group| group.solve(conditions));
        });
        for (member, root) in members.iter_mut().zip(&*parents) {
            if groups[*root].is_due {
                member.effort = member.effort.saturating_add(groups[*root].effort());
            }
        }
        for group in groups.iter_mut().filter(|group| group.is_due) {
            group.write((world, handover), margins.dt);
            for (index, load) in group.loads() {
                match attachments.get_mut(index) {
                    Some(coupling) => {
                        coupling.load = load;
                        spend_recovery(coupling);
                    }
                    None => contacts.note(index - attachments.len(), load),
                }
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
