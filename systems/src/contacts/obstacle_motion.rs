//! Obstacles on their courses:
//!
//! ```text
//! q = pose(t)·rest        p = pose(t + h)·rest
//! ```
//!
//! Reads `Motion`, writes `Kinematic` and `RenderMesh`, in the substep and before the bounds.

use pbd2d_components::body::{Kinematic, RestMesh};
use pbd2d_components::render::RenderMesh;
use pbd2d_core::{Asleep, Id, Role, Stage, Step, System, World, params};

params! {
    /// Moves each obstacle along its course. Those that stand still far from any body sleep.
    pub struct ObstacleMotion {}
}

impl System for ObstacleMotion {
    const ROLE: Role = Role::new()
        .stages(&[Stage::Substep])
        .serves(&["a moving Obstacle"])
        .before(&["ObstacleCollision"])
        .keeps_finite();

    fn is_idle(&self, world: &World) -> bool {
        !world.has::<&Kinematic>()
    }

    fn run(&self, world: &mut World, step: &Step) {
        super::parking::update(world, step);
        let mut obstacles = world
            .ecs()
            .query::<(&Id, &mut Kinematic, &RestMesh, &mut RenderMesh)>()
            .without::<&Asleep>();
        for (id, kinematic, mesh, render) in &mut obstacles {
            let poses =
                [step.start_time(), step.end_time()].map(|time| kinematic.pose(world, *id, time));
            kinematic.travel(mesh, poses, step.start_time(), step.dt());
            if step.substeps_left() == 1 && step.pass() == 0 {
                render.sync(kinematic.positions());
            }
        }
    }
}
