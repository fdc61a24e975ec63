//! Solves the contacts and the joints of rigid bodies, and moves those.
//!
//! Each row starts from its impulse of the last substep, so a load that lasts is found once and then only kept. One pass
//! pushes errors out, the bodies move, and a second pass takes back the speed that the first gave them for that.
//!
//! Reads `RigidJoints` and `Delegated`, writes `RigidContacts` and the `Points` of rigid bodies and of what they touch,
//! in the substep and after `RigidCollision`.

use fearless_simd::Level;
use glam::DVec2;
use pbd2d_components::body::RigidBody;
use pbd2d_components::rigid::RigidContacts;
use pbd2d_components::settings::Physics;
use pbd2d_core::{Mark, Role, Sketch, Stage, Step, System, Work, World, check, params};

use super::doubts::Scope;
use super::nodes::{Span, Twist};
use super::pairs::Setting;
use super::sharing::for_each_share;
use super::soft::{Round, attach};
use super::sweeps::{self, Cell, Softness};
use super::workspace::{Progress, Workspace};
use crate::body::Errors;
use crate::contacts::{Margins, Ruling};
use crate::ink::INKS;
use crate::maths::simd;

/// The share of its error that a contact removes in a substep. See [`Softness`].
const CONTACTS: f64 = 0.12;

/// The share of the give which a contact with scenery has. It is solved last, so it can be firmer.
const FIXED_GIVE: f64 = 0.4;
/// The share and the give of a joint.
const JOINTS: (f64, f64) = (0.2, 0.02);
/// How many times as fast a joint may be shut as a contact opened. A soft body that is bonded to it keeps that speed.
const JOINT_HASTE: f64 = 5.0;

/// Joints get this many sweeps for each that contacts get, as they are few and form long chains.
const JOINT_SWEEPS: u32 = 4;

/// So do the rows with soft bodies, which start from nothing, before the others and after them.
const SOFT_SWEEPS: [u32; 2] = [3, 2];

/// How often a call comes back to bodies that it has put on another course.
const ROUNDS: u32 = 4;

params! {
    /// Solves the contacts and the joints of rigid bodies, and moves them.
    pub struct RigidSolver {
        /// Sweeps in a substep, usually from 1 to 4. More help where a heavy body lies on light ones.
        sweeps: u32 = 1 => check::between(1, 1000),
        /// The share of its impulse that a contact lets through. Less makes a heap sink less, and below 0.06 a tall one may shiver.
        give: f64 = 0.08 => check::within(0.001, 1.0),
    }
}

impl System for RigidSolver {
    const ROLE: Role = Role::new()
        .stages(&[Stage::Substep])
        .serves(&["Rigid"])
        .needs(&["RigidStart", "RigidEnd"])
        .after(&[
            "RigidStart",
            "PositionHard",
            "PositionSoft",
            "MouseInteraction",
            "PointConnector",
        ])
        .before(&["RigidEnd", "StepEnd"])
        .implied()
        .keeps_finite();

    fn is_idle(&self, world: &World) -> bool {
        !world.has::<&RigidBody>()
    }

    fn run(&self, world: &mut World, step: &Step) {
        // The bodies can move only once, so the last call makes the sweeps of all.
        if step.pass() + 1 < step.passes() {
            return;
        }
        Workspace::with(world, step, false, |world, workspace, contacts, margins| {
            if workspace.progress < Progress::Moved {
                let soften = |(share, give): (f64, f64), fastest| Softness {
                    rate: share / margins.dt,
                    give,
                    fastest,
                };
                let softness = [
                    soften((CONTACTS, self.give), margins.recovery / margins.dt),
                    soften(JOINTS, JOINT_HASTE * margins.recovery / margins.dt),
                ];
                let pass = Pass {
                    level: simd::level_of(world),
                    step,
                    margins,
                    softness,
                    sweeps: self.sweeps.saturating_mul(step.passes()),
                };
                pass.run(world, workspace, contacts);
            }
        });
    }

    /// The impulse of each contact. The mean one is a third as long as its arm.
    fn reveal(&self, world: &World, _: Option<u32>, sketch: &mut Sketch) {
        let Some(contacts) = world.resource::<RigidContacts>() else { return };
        let pairs = || contacts.pairs.iter().chain(&contacts.soft);
        let loaded = || {
            pairs().flat_map(|pair| {
                pair.points
                    .iter()
                    .filter(|point| point.impulse > 0.0)
                    .map(move |point| (pair, point))
            })
        };
        let mean = loaded().map(|(_, point)| point.impulse).sum::<f64>() / loaded().count() as f64;
        for (pair, point) in loaded() {
            let length = point.impulse / mean * point.place.distance(pair.marks[0].at) / 3.0;
            let place = pair.place_of(point);
            sketch.add(Mark::Line(place, place + pair.normal * length), INKS[0]);
        }
    }

    fn work(&self, world: &World) -> Option<Work> {
        let count = |contacts: &RigidContacts| {
            contacts.pairs.iter().chain(&contacts.soft).map(|pair| pair.touching().len()).sum()
        };
        let count = world.resource::<RigidContacts>().map_or(0, |contacts| count(&contacts));
        (!self.is_idle(world)).then(|| Work::new(count, "contacts"))
    }

    /// How deep the contacts were when they were last found, in metres.
    fn error(&self, world: &World) -> Option<f64> {
        let (contacts, mut errors) = (world.resource::<RigidContacts>()?, Errors::default());
        let solid = contacts.pairs.iter().chain(&contacts.soft).filter(|pair| !pair.is_sensor);
        solid
            .flat_map(|pair| pair.touching())
            .for_each(|point| errors.add((-point.separation).max(0.0)));
        errors.root_mean_square()
    }
}

#[derive(Clone, Copy)]
struct Pass<'a> {
    level: Level,
    step: &'a Step,
    margins: &'a Margins,
    /// Of contacts, and of joints.
    softness: [Softness; 2],
    sweeps: u32,
}

impl Pass<'_> {
    fn run(&self, world: &mut World, workspace: &mut Workspace, contacts: &mut RigidContacts) {
        let Self { step, margins, level, .. } = *self;
        let is_searched = workspace.progress == Progress::Searched;
        workspace.catch_up(world, contacts, step, margins);
        self.prepare(world, workspace, contacts);
        self.warm_start_and_solve(workspace);
        for _ in 0..if is_searched { ROUNDS } else { 0 } {
            if !self.follow_up(world, workspace, contacts) {
                break;
            }
        }

        let Workspace { bodies, touching, rows, joints, handing, .. } = workspace;
        let (times, scale) = ([margins.dt, step.frame_dt()], Physics::of(world).length_scale);
        rows.settle(world, (&mut bodies.members, &bodies.nodes), contacts, margins, true);
        for joint in touching.cells.list.iter_mut().flat_map(|cell| &mut cell.joints) {
            joint.follow(
                joint.ahead(&bodies.nodes.list, &bodies.nodes.velocities, margins.dt),
                margins.dt,
                scale,
            );
        }
        handing.give(world, (bodies, touching, joints, rows), contacts, (step, margins));
        workspace.advance(step);

        let Workspace { bodies, touching, bounces, courses, .. } = workspace;
        touching.cells.walk(
            &mut bodies.nodes.velocities,
            step,
            |_, _| {},
            |cell, mut span| {
                self.solve_joints(cell, &mut span, Softness::NONE, None);
                cell.joints.iter_mut().for_each(|joint| joint.record(times));
                cell.by_color().for_each(|batches| {
                    sweeps::relax(level, batches, span.0, &courses[span.1 as usize..], margins.dt)
                });
            },
        );
        if !touching.bouncy.is_empty() {
            bounces.apply(
                (&bodies.members, &mut bodies.nodes),
                touching,
                &contacts.pairs,
                margins,
                level,
            );
        }
        workspace.show_moved(world, false, step);
    }

    fn prepare(
        &self,
        world: &World,
        Workspace { bodies, touching, joints, bounces, rows, courses, handing, .. }: &mut Workspace,
        contacts: &mut RigidContacts,
    ) {
        let h = self.margins.dt;
        joints.update(world, (&bodies.members, &mut bodies.nodes), &mut touching.cells, self.step);
        attach(world, bodies, rows, h);
        rows.invite(world, &contacts.left, self.margins);
        if !rows.is_empty() {
            rows.bracing.measure(touching, &bodies.nodes, &contacts.pairs, self.margins);
        }
        bounces.note(
            Setting { members: &bodies.members, nodes: &bodies.nodes, margins: self.margins },
            touching,
            &contacts.pairs,
        );
        handing.aid(bodies, contacts, h);
        let (velocities, size) = (&bodies.nodes.velocities, bodies.nodes.share_size());
        courses.resize(velocities.len(), Twist::default());
        let shares = courses.chunks_mut(size).zip(velocities.chunks(size));
        for_each_share(shares, self.step, &|(courses, velocities)| {
            courses.copy_from_slice(velocities)
        });

        // A contact that adheres pulls with all its force, and pushes back as much of that as is not needed.
        for place in 0..touching.sticky.len() {
            let (index, adhesion) = touching.sticky[place];
            let (pair, ends) = (
                &mut contacts.pairs[index as usize],
                touching.broad_phase.links[index as usize].nodes,
            );
            for (point, force) in adhesion.into_iter().enumerate() {
                touching.credit((index, pair), point, DVec2::X * (-force * h));
                for (end, sign) in [(0, -1.0), (1, 1.0)] {
                    let (node, velocity) = bodies.nodes.get_mut(ends[end]);
                    node.push(
                        velocity,
                        pair.normal * (sign * force * h),
                        pair.points[point].place - pair.marks[end].at,
                        0.0,
                    );
                }
            }
        }
        touching.sticky.clear();
    }

    fn warm_start_and_solve(
        &self,
        Workspace { bodies, touching, rows, courses, .. }: &mut Workspace,
    ) {
        let (nodes, cells) = (&mut bodies.nodes, &mut touching.cells);
        // With nothing to come between the two, a block is solved while it is still in the cache.
        let is_alone = rows.is_empty();
        let warm_start = |cell: &mut Cell, mut span: Span<'_>| {
            for joint in &mut cell.joints {
                joint.prepare(&nodes.list, courses, self.margins.dt);
                joint.warm_start(&mut span);
            }
            cell.by_color().for_each(|batches| sweeps::warm_start(self.level, batches, span.0));
        };
        cells.walk(&mut nodes.velocities, self.step, warm_start, |cell, span| {
            if is_alone {
                self.solve(cell, span, None);
            }
        });
        for _ in u32::from(is_alone)..self.sweeps {
            (0..SOFT_SWEEPS[0]).for_each(|_| rows.solve(nodes, None));
            cells.walk(
                &mut nodes.velocities,
                self.step,
                |_, _| {},
                |cell, span| self.solve(cell, span, None),
            );
        }
        (0..SOFT_SWEEPS[1]).for_each(|_| rows.solve(nodes, None));
    }

    /// Finds and solves the contacts of the nodes that have left the courses for which those were found. Returns whether
    /// there were any.
    fn follow_up(
        &self,
        world: &mut World,
        workspace: &mut Workspace,
        contacts: &mut RigidContacts,
    ) -> bool {
        let (Self { step, margins, .. }, Workspace { bodies, touching, courses, soft, rows, .. }) =
            (*self, &mut *workspace);
        let nodes = &mut bodies.nodes;
        if !touching.doubts.mark_deflected(nodes, courses, (step, margins)) {
            return false;
        }
        rows.settle(world, (&mut bodies.members, nodes), contacts, margins, false);
        let (setting, mut ruling) =
            (Setting { members: &bodies.members, nodes, margins }, Ruling::of(world, step));
        touching.search(world, setting, contacts, (step, Scope::Deflected), ruling.as_mut());
        let round = Round::Deflected(&touching.doubts.marks);
        soft.find(
            world,
            (setting, &touching.broad_phase),
            (&mut contacts.soft, rows),
            round,
            ruling.as_mut(),
        );
        rows.invite(world, &contacts.left, margins);
        ruling.into_iter().for_each(|ruling| ruling.finish(world));
        workspace.wake(world, contacts, (step, margins), false);

        let Workspace { bodies, touching, rows, .. } = workspace;
        let marks = Some(&touching.doubts.marks[..]);
        touching.cells.walk(
            &mut bodies.nodes.velocities,
            step,
            |_, _| {},
            |cell, span| self.solve(cell, span, marks),
        );
        (0..SOFT_SWEEPS[0]).for_each(|_| rows.solve(&mut bodies.nodes, marks));
        true
    }

    fn solve(&self, cell: &mut Cell, mut span: Span<'_>, only: Option<&[bool]>) {
        self.solve_joints(cell, &mut span, self.softness[1], only);
        for (is_fixed, batches) in cell.by_kind() {
            let give = self.softness[0].give * if is_fixed { FIXED_GIVE } else { 1.0 };
            sweeps::solve(
                self.level,
                batches,
                span.0,
                Softness { give, ..self.softness[0] },
                self.margins.dt,
                only.map(|marks| &marks[span.1 as usize..]),
            );
        }
    }

    /// Sweeps go back and forth, which carries a load along a chain both ways.
    fn solve_joints(
        &self,
        cell: &mut Cell,
        span: &mut Span<'_>,
        softness: Softness,
        only: Option<&[bool]>,
    ) {
        let count = cell.joints.len();
        for sweep in 0..JOINT_SWEEPS {
            for turn in 0..count {
                let joint = &mut cell.joints[if sweep % 2 == 0 { turn } else { count - 1 - turn }];
                if only.is_none_or(|marks| joint.nodes.iter().any(|node| marks[*node as usize])) {
                    joint.solve(span, softness, self.margins.dt);
                }
            }
        }
    }
}
