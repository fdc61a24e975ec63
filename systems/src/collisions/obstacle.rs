//! Bodies against obstacles, with the same swept contacts as between two bodies.
//!
//! An obstacle cannot yield, so this comes after the contacts between bodies: whatever those have
//! pushed into an obstacle is out again by the end of the substep.
//!
//! Reads and writes `Contacts`, writes `Points`, in the substep and after `TreeIntersections`.

use pbd2d_components::{Kinematic, collision::BodyPair};
use pbd2d_core::{Role, Step, System, World, params};

use crate::shared::contact::{self, Target};

params! {
    /// Keeps the points and edges of every collider out of the obstacles.
    pub struct ObstacleCollision {}
}

impl System for ObstacleCollision {
    const ROLE: Role = super::ROLE
        .serves(&["Collider", "Obstacle"])
        .needs(&["TreeIntersections", "ExternalEdgeTree", "TriangleTree"])
        .after(&["StepStart", "TreeIntersections"]);

    fn is_idle(&self, world: &World) -> bool {
        !world.has::<&Kinematic>()
    }

    fn run(&self, world: &mut World, step: &Step) {
        let wanted = |pair: &BodyPair| pair.has_obstacle && pair.has_candidates();
        contact::for_each_pair(world, step, contact::ROUNDS, wanted, |meeting| {
            meeting.recover(step);
            meeting.collide(Target::Solid);
            meeting.untangle(step);
            meeting.collide(Target::Bare);
        });
    }
}
