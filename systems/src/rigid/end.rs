//! Closes the substep of rigid bodies. What has moved their points since the solver moves them too, and at the end of the
//! frame every body's points take on its pose.
//!
//! Writes `Points`, `RigidContacts` and `RigidJoints`, after all that moves points.

use pbd2d_components::body::{Points, RigidBody};
use pbd2d_components::joints::Delegated;
use pbd2d_core::{Role, Stage, Step, System, World, params};

use super::workspace::{Progress, Workspace};

params! {
    /// Puts the points of rigid bodies where their poses have them.
    pub struct RigidEnd {}
}

impl System for RigidEnd {
    const ROLE: Role = Role::new()
        .stages(&[Stage::Substep])
        .needs(&["RigidStart"])
        .after(&["RigidStart"])
        .implied()
        .keeps_finite();

    fn is_idle(&self, world: &World) -> bool {
        !world.has::<&RigidBody>()
    }

    fn run(&self, world: &mut World, step: &Step) {
        if step.pass() + 1 < step.passes() {
            return;
        }
        Workspace::with(world, step, false, |world, workspace, contacts, margins| {
            if workspace.progress < Progress::Moved {
                workspace.catch_up(world, contacts, step, margins);
                workspace.advance(step);
            }
            let Workspace { bodies, touching, joints, rows, handing, courses, .. } =
                &mut *workspace;
            handing.take(world, (bodies, touching, joints, rows), contacts, courses, step);
            // Looking at every body is dear, so one that was left alone is only noticed as a frame begins and ends.
            if workspace.is_fresh(step) || step.substeps_left() == 1 {
                workspace.bodies.find_live(world, false);
            }
            workspace.bodies.absorb(world, margins.dt, true);
            workspace.show_moved(world, step.substeps_left() == 1, step);
            for member in &workspace.bodies.live {
                let entity = workspace.bodies.members.list[*member as usize].entity;
                if let Ok((points, delegated)) =
                    world.ecs_mut().query_one_mut::<(&mut Points, &mut Delegated)>(entity)
                {
                    points.expire_pins();
                    delegated.attachments.clear();
                }
            }
            if step.substeps_left() == 1 {
                workspace.finish(world, contacts, step);
            }
        });
    }
}
