//! Prepares the goals for a substep: moves the numbers that are gliding, wakes the bodies that a goal
//! is about to move, and notes where each subject and parent starts.
//!
//! Reads `Points` and `Motion`, writes `Goals`, `RigidJoints` and `Asleep`, in the substep and before the forces.

use glam::DVec3;
use pbd2d_components::body::frame_pose;
use pbd2d_components::goals::{Aim, Carrier, Cursor, Goals, Reading, Term};
use pbd2d_components::joints::RigidJoints;
use pbd2d_components::sleep::keep_awake;
use pbd2d_core::{Asleep, Id, Role, Step, System, World, params};

use super::glide;
use super::handover::{Solver, rows_of};
use super::target::{Task, stride};
use super::workspace::Workspace;

params! {
    /// Notes where the subjects of goals begin the substep, and keeps those that are driven awake.
    pub struct GoalStart {}
}

#[derive(Default)]
struct Scratch {
    /// Bodies that must be awake.
    to_wake: Vec<Id>,
    /// Bodies that must not be taken for still.
    driven: Vec<Id>,
    /// Whether a goal has begun or ceased to act.
    has_switched: bool,
    /// For each term, whether a number of its goal has just glided.
    glided: Vec<bool>,
}

impl System for GoalStart {
    const ROLE: Role = Role::force()
        .before(&["Wind", "Attractor", "Force", "DeformationDamping", "StepStart"])
        .needs(&["GoalSolver"])
        .keeps_finite();

    fn is_idle(&self, world: &World) -> bool {
        !world.has::<&Goals>()
    }

    fn run(&self, world: &mut World, step: &Step) {
        if step.pass() > 0 {
            return;
        }
        world.with_resource(|world, workspace: &mut Workspace| {
            world.with_resource(|world, scratch: &mut Scratch| {
                workspace.plan(world);
                workspace.prepared = Some((step.frame(), step.substep(), step.dt()));
                let is_changing = step.substep() == 0 || workspace.is_gliding;
                if is_changing {
                    hand_over(world, workspace, scratch, step);
                }
                if is_changing
                    || workspace.handover.solvers.iter().any(|solver| *solver != Solver::Rigid)
                {
                    list_tasks(world, workspace, scratch, step);
                }
                scratch.to_wake.drain(..).for_each(|body| world.wake(body));
                scratch.driven.drain(..).for_each(|body| keep_awake(world, body));
                if std::mem::take(&mut scratch.has_switched) {
                    world.revise();
                }
            });
        });
    }
}

/// Moves the numbers that are gliding, and gives the solver of rigid bodies the terms that it can take.
fn hand_over(world: &mut World, workspace: &mut Workspace, scratch: &mut Scratch, step: &Step) {
    let Workspace { holders, proxies, handover, is_gliding, .. } = workspace;
    if proxies.0.iter().any(|proxy| proxy.is_rigid) {
        world.resource_or_default::<RigidJoints>();
    }
    let mut joints = world.resource_mut::<RigidJoints>();
    handover.clear(proxies);
    *is_gliding = false;
    for &(holder, entity) in &*holders {
        let Ok(mut goals) = world.ecs().get::<&mut Goals>(entity) else { continue };
        for (index, goal) in (0..).zip(goals.iter_mut()) {
            let (was_gliding, was_on) = (!goal.glides.is_empty(), goal.weight > 0.0);
            scratch.has_switched |= glide::glide(goal, step.dt());
            *is_gliding |= !goal.glides.is_empty();
            for (part, term) in (0..).zip(&goal.terms) {
                if was_gliding && (was_on || goal.weight > 0.0) {
                    scratch.driven.extend(term.carriers().filter_map(Carrier::body));
                }
                let (key, rows) = (
                    (holder, [index, part]),
                    joints.as_ref().and_then(|_| rows_of(goal, term, proxies)),
                );
                handover.add(goal, term, rows.is_some(), proxies);
                match (&mut joints, rows) {
                    (Some(joints), Some((mounts, rows))) if step.substep() == 0 || was_gliding => {
                        joints.set(step, key, mounts, rows)
                    }
                    (Some(joints), None) if was_gliding => joints.remove(key),
                    _ => {}
                }
                scratch.glided.push(was_gliding);
            }
        }
    }
    handover.share();
}

fn list_tasks(world: &World, workspace: &mut Workspace, scratch: &mut Scratch, step: &Step) {
    let Workspace { holders, proxies, tasks, rows, links, handover, .. } = workspace;
    let (mut solvers, mut glided) = (handover.solvers.iter(), scratch.glided.drain(..));
    links.clear();
    proxies.clear();
    tasks.clear();
    rows.clear();
    // The first wakes what a frame is about to move, and the last is the one that is reported on.
    let is_first_or_last = step.substep() == 0 || step.substeps_left() == 1;

    for &holder in &*holders {
        let Ok(mut goals) = world.ecs().get::<&mut Goals>(holder.1) else { continue };
        for (index, goal) in goals.iter_mut().enumerate() {
            let (is_driving, acts) = (goal.is_driving(), goal.weight > 0.0);
            for (part, term) in goal.terms.iter_mut().enumerate() {
                let (solver, has_glided) = (solvers.next(), glided.next() == Some(true));
                let is_driven =
                    is_driving || has_glided || is_first_or_last && is_carried(world, term, step);
                let bodies = || term.carriers().filter_map(Carrier::body);
                let sleepers = || bodies().filter(|body| world.get::<Asleep>(*body).is_some());
                let asleep = sleepers().count();
                if !is_driven && asleep == bodies().count() {
                    continue;
                }
                if acts && is_driven {
                    scratch.driven.extend(bodies());
                } else if acts && asleep > 0 {
                    scratch.to_wake.extend(sleepers());
                }

                if solver == Some(&Solver::Rigid) {
                    continue;
                }
                term.carriers().for_each(|carrier| proxies.start(world, carrier, step));
                let (before, start) =
                    (|on| proxies.before(world, on, step), |on| proxies.get(on).start);
                let (stride, cursor) = match &term.aim {
                    Aim::Acceleration(_) => (stride(term, [&before, &start]), Cursor::default()),
                    Aim::Path(route) => (DVec3::ZERO, route.cursor),
                    _ => Default::default(),
                };
                tasks.push(Task { holder, place: [index, part], stride, cursor });
                if step.substep() == 0 {
                    let Reading { force, torque, .. } = &mut term.reading;
                    (*force, *torque) = Default::default();
                }
            }
        }
    }
}

/// Whether a frame that the term follows moves in the course of this frame.
fn is_carried(world: &World, term: &Term, step: &Step) -> bool {
    let times = [world.time(), world.time() + step.frame_dt()];
    term.carriers().any(|carrier| {
        matches!(carrier, Carrier::Frame(id)
            if frame_pose(world, id, times[0]) != frame_pose(world, id, times[1]))
    })
}
