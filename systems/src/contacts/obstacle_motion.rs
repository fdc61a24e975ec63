//! Obstacles on their courses:
//!
//! ```text
//! q = pose(t)·rest        p = pose(t + h)·rest
//! ```
//!
//! Reads `Motion`, writes `Kinematic` and `RenderMesh`, in the substep and before the bounds.

use pbd2d_components::body::{Kinematic, Motion, RestMesh, lineage};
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
        let now = step.start_time();
        let is_under_way = |motion: &Motion| !motion.is_over(now) || motion.began_at(now);
        let may_be_carried = world.ecs().query::<&Motion>().iter().any(is_under_way);
        for (id, kinematic, mesh, render) in &mut obstacles {
            let is_carried = || {
                lineage(world, *id)
                    .any(|id| world.get::<Motion>(id).is_some_and(|own| is_under_way(&own)))
            };
            if kinematic.is_moving()
                || is_under_way(&kinematic.motion)
                || may_be_carried && is_carried()
            {
                let poses = [now, step.end_time()].map(|time| kinematic.pose(world, *id, time));
                kinematic.travel(mesh, poses, now, step.dt());
            }
            if step.substeps_left() == 1 && step.pass() == 0 {
                render.sync(kinematic.positions());
            }
        }
    }
}
