//! Opens the substep of rigid bodies:
//!
//! ```text
//! v += (g − γv)·h        ω −= γω·h
//! ```
//!
//! As a frame begins it reads each pose from the body's points. Reads `Dynamics` and `Physics`, and writes the `Points`
//! that other systems work on where the velocities would take them, after the forces.

use pbd2d_components::body::{Points, RestMesh, RigidBody};
use pbd2d_components::joints::Delegated;
use pbd2d_core::{Mark, Role, Sketch, Stage, Step, System, World, params};

use super::view::Among;
use super::workspace::{Progress, Workspace};
use crate::ink::INKS;

params! {
    /// Applies gravity, forces and damping to rigid bodies.
    pub struct RigidStart {
        /// Whether the points of every rigid body follow its pose in each substep, for a system of your own that only
        /// reads them. Otherwise those follow that some system has asked to change.
        all_points: bool = false,
    }
}

impl System for RigidStart {
    const ROLE: Role = Role::new()
        .stages(&[Stage::Substep])
        .needs(&["RigidSolver", "RigidEnd"])
        .before(&["PositionHard", "PositionSoft", "MouseInteraction", "PointConnector"])
        .implied()
        .keeps_finite();

    fn is_idle(&self, world: &World) -> bool {
        !world.has::<&RigidBody>()
    }

    fn run(&self, world: &mut World, step: &Step) {
        if step.pass() > 0 {
            return;
        }
        Workspace::with(world, step, true, |world, workspace, contacts, margins| {
            let (is_fresh, h) = (workspace.is_fresh(step), margins.dt);
            workspace.wake(world, contacts, (step, margins), false);
            if is_fresh {
                world
                    .ecs_mut()
                    .query_mut::<&mut Delegated>()
                    .with::<&RigidBody>()
                    .into_iter()
                    .for_each(|own| own.attachments.clear());
            }
            // What forces did in the first substep has been read with the poses. The second shows who they act on.
            let is_all = self.all_points || crate::contacts::is_extended(world, step);
            if is_all || step.substep() == 1 {
                workspace.bodies.find_live(world, is_all);
            }
            workspace.bodies.absorb(world, h, false);
            workspace.bodies.accelerate(step, |_| true);
            let among = if is_fresh { Among::Watched } else { Among::Live };
            workspace.bodies.show(world, (among, step), |_, node, velocity| {
                [node.pose, velocity.carry(node.pose, h)]
            });
            workspace.rows.clear();
            workspace.progress = Progress::Started;
        });
    }

    /// The convex parts of each body, and its centre of mass.
    fn reveal(&self, world: &World, _: Option<u32>, sketch: &mut Sketch) {
        for (rigid, points, mesh) in &mut world.ecs().query::<(&RigidBody, &Points, &RestMesh)>() {
            let pose = points.fit(mesh.positions()).pose();
            for part in rigid.parts(mesh).iter() {
                for (from, to) in part.corners.iter().zip(part.corners.iter().cycle().skip(1)) {
                    sketch.add(
                        Mark::Line(pose.apply(from.at), pose.apply(to.at)),
                        INKS[if from.is_seam { 3 } else { 1 }],
                    );
                    if part.radius > 0.0 {
                        sketch.add(Mark::Circle(pose.apply(from.at), part.radius), INKS[1]);
                    }
                }
            }
            sketch.add(Mark::Dot(points.center()), INKS[0]);
        }
    }
}
