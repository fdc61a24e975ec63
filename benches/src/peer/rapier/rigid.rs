//! rapier2d's rigid squares.

use rapier2d::prelude::{
    ColliderBuilder, PhysicsWorld, Real, RigidBodyBuilder, RigidBodyHandle, Vector,
};

use super::to_rapier;
use crate::scenes::Body;

pub struct Square {
    handle: RigidBodyHandle,
    half_side: Real,
}

impl Square {
    /// `body` is a lattice of 2 × 2 points.
    pub fn insert(world: &mut PhysicsWorld, body: &Body, friction: f64) -> Self {
        let (low, high) = (body.positions[0], body.positions[3]);
        let (half_side, mass) = ((high.x - low.x) as Real / 2.0, body.masses.iter().sum::<f64>());
        let (handle, _) = world.insert(
            RigidBodyBuilder::dynamic().translation(to_rapier(low.midpoint(high))).can_sleep(false),
            ColliderBuilder::cuboid(half_side, half_side)
                .mass(mass as Real)
                .friction(friction as Real),
        );
        Self { handle, half_side }
    }

    pub fn corners(&self, world: &PhysicsWorld) -> [Vector; 4] {
        let pose = world.bodies[self.handle].position();
        [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)]
            .map(|(x, y)| pose.transform_point(Vector::new(x, y) * self.half_side))
    }

    pub fn velocities(&self, world: &PhysicsWorld) -> [Vector; 4] {
        self.corners(world).map(|corner| world.bodies[self.handle].velocity_at_point(corner))
    }
}
