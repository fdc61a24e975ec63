//! Measures what is left of each goal's error once contacts have had their say. That of a motor is
//! taken over the last substep.
//!
//! Reads `Points` and `Motion` and writes `Goals`, at the end of the frame.

use pbd2d_components::goals::{Aim, Goals, Reading, Term};
use pbd2d_components::joints::{Law, RigidJoints, Row};
use pbd2d_core::{Role, Stage, Step, System, World, params};

use super::handover::Solver;
use super::target::Target;
use super::workspace::Workspace;

params! {
    /// Records the error of each goal, and whether it is met.
    pub struct GoalReport {}
}

impl System for GoalReport {
    const ROLE: Role = Role::new().stages(&[Stage::FrameEnd]).needs(&["GoalStart"]).keeps_finite();

    fn is_idle(&self, world: &World) -> bool {
        !world.has::<&Goals>()
    }

    fn run(&self, world: &mut World, step: &Step) {
        world.with_resource(|world, workspace: &mut Workspace| {
            let prepared = workspace.prepared.take().filter(|(frame, ..)| *frame == step.frame());
            let Some((.., h)) = prepared else { return };
            workspace.proxies.read(world, step.end_time());
            for task in &workspace.tasks {
                task.with_goal(world, |goal, part| {
                    let (tolerance, term) = (goal.tolerance, &mut goal.terms[part]);
                    let unit = match term.aim {
                        Aim::Region(_) | Aim::Path(_) | Aim::Row(_) => 1.0,
                        Aim::Velocity(_) => h,
                        Aim::Acceleration(_) => h * h,
                    };
                    term.reading.force =
                        super::bounds::force(world, term, task).unwrap_or(term.reading.force);
                    let errors = Target::of(term, task, &workspace.proxies, h).errors();
                    set_errors(&mut term.reading, errors.map(|error| error / unit), tolerance);
                });
            }
            for (task, link) in &workspace.links {
                workspace.tasks[*task].with_goal(world, |goal, part| {
                    let error = link.error(&workspace.proxies).abs();
                    set_errors(
                        &mut goal.terms[part].reading,
                        if link.is_angular() { [0.0, error] } else { [error, 0.0] },
                        goal.tolerance,
                    );
                });
            }
            report_rigid(world, workspace, step);
        });
    }
}

/// The angular error is in radians.
fn set_errors(reading: &mut Reading, [linear, angular]: [f64; 2], tolerance: [f64; 2]) {
    (reading.error, reading.angle_error) = (linear, angular.to_degrees());
    reading.met = reading.error <= tolerance[0] && reading.angle_error <= tolerance[1];
}

/// Adds what the solver of rigid bodies has found for the terms that it was given.
fn report_rigid(world: &World, workspace: &Workspace, step: &Step) {
    let Some(joints) = world.resource::<RigidJoints>() else { return };
    let mut solvers = workspace.handover.solvers.iter();
    for &(holder, entity) in &workspace.holders {
        let Ok(mut goals) = world.ecs().get::<&mut Goals>(entity) else { continue };
        for (index, goal) in (0..).zip(goals.iter_mut()) {
            for ((part, term), solver) in (0..)
                .zip(&mut goal.terms)
                .zip(&mut solvers)
                .filter(|(_, solver)| **solver != Solver::Goals)
            {
                let Ok(place) =
                    joints.list.binary_search_by_key(&(holder, [index, part]), |joint| joint.key)
                else {
                    continue;
                };
                let (outcome, reading) = (joints.list[place].outcome, &mut term.reading);
                if outcome.frame == step.frame() {
                    let (force, torque) = if *solver == Solver::Both {
                        (reading.force, reading.torque)
                    } else {
                        Default::default()
                    };
                    (reading.force, reading.torque) =
                        (force + outcome.force, torque + outcome.torque);
                    set_errors(reading, outcome.errors, goal.tolerance);
                }
            }
        }
    }
}

/// What the springs of joints store.
pub(super) fn spring_energy(world: &World) -> f64 {
    let stored = |term: &Term| {
        let Aim::Row(Row { coordinate, law: Law::Spring { rest, compliance, .. } }) = term.aim
        else {
            return None;
        };
        let poses =
            [term.subject, term.parent].map(|site| site.pose(|carrier| carrier.pose(world)));
        let stretch = coordinate.value(poses, rest) - rest;
        (compliance > 0.0).then(|| stretch * stretch / (2.0 * compliance))
    };
    let of_entity = |goals: hecs::Ref<'_, Goals>| {
        goals
            .iter()
            .filter(|goal| goal.weight > 0.0)
            .flat_map(|goal| &goal.terms)
            .filter_map(stored)
            .sum::<f64>()
    };
    world.ids().filter_map(|id| world.get::<Goals>(id)).map(of_entity).sum()
}
