//! Meshes that follow a course, and that nothing pushes back.

use glam::DVec2;
use hecs::{Or, Without};
use pbd2d_core::{Asleep, Id, Result, State, World, check};
use serde::{Deserialize, Serialize};

use super::{Motion, Points, PointsMut, RestMesh, frame_pose};
use crate::geometry::{Pose, angle_between};

/// A built `Obstacle`: the corners of its mesh as they stand in the world.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Kinematic {
    /// Its course.
    pub motion: Motion,
    positions: Vec<DVec2>,
    previous: Vec<DVec2>,
    velocities: Vec<DVec2>,
    /// Stands in for masses and their inverses.
    zeros: Vec<f64>,
    moving: bool,
    #[serde(skip)]
    turn_rate: f64,
}

impl Kinematic {
    /// The mesh of the entity `id`, where its course has it now.
    pub fn new(motion: Motion, mesh: &RestMesh, world: &World, id: Id) -> Self {
        let pose = frame_pose(world, id, world.time()).nest(motion.pose(world.time()));
        let positions = Vec::from_iter(mesh.positions().iter().map(|rest| pose.apply(*rest)));
        let (velocities, zeros) = (vec![DVec2::ZERO; positions.len()], vec![0.0; positions.len()]);
        Self {
            motion,
            previous: positions.clone(),
            positions,
            velocities,
            zeros,
            moving: true,
            turn_rate: 0.0,
        }
    }

    /// Where its corners are, in metres.
    #[inline]
    pub fn positions(&self) -> &[DVec2] {
        &self.positions
    }

    /// Where they were when the substep began.
    #[inline]
    pub fn previous(&self) -> &[DVec2] {
        &self.previous
    }

    /// How fast they move, in m/s.
    #[inline]
    pub fn velocities(&self) -> &[DVec2] {
        &self.velocities
    }

    /// How fast it turned in the last substep, in degrees a second.
    #[inline]
    pub fn spin(&self) -> f64 {
        self.turn_rate.to_degrees()
    }

    /// Whether it moved in the last substep, or is new.
    #[inline]
    pub fn is_moving(&self) -> bool {
        self.moving
    }

    /// Its pose at `time`. `id` is the entity that it belongs to.
    pub fn pose(&self, world: &World, id: Id, time: f64) -> Pose {
        frame_pose(world, id, time).nest(self.motion.pose(time))
    }

    /// Moves it from one pose to another in the substep that begins at `time` and lasts `dt`.
    pub fn travel(&mut self, mesh: &RestMesh, [from, to]: [Pose; 2], time: f64, dt: f64) {
        let was_moving =
            std::mem::replace(&mut self.moving, from != to || self.motion.began_at(time));
        if !self.moving && !was_moving {
            return;
        }
        self.turn_rate = angle_between(from.heading, to.heading) / dt;
        for (point, rest) in mesh.positions().iter().enumerate() {
            (self.previous[point], self.positions[point]) = (from.apply(*rest), to.apply(*rest));
            self.velocities[point] = (self.positions[point] - self.previous[point]) / dt;
        }
    }

    /// Puts it at a pose, where it stands still.
    pub fn stop_at(&mut self, mesh: &RestMesh, pose: Pose) {
        self.moving = true;
        self.travel(mesh, [pose; 2], f64::NAN, 1.0);
    }

    /// Its corners as the points of a body that nothing can move.
    #[inline]
    pub fn arrays_mut(&mut self) -> PointsMut<'_> {
        PointsMut {
            positions: &mut self.positions,
            previous: &mut self.previous,
            velocities: &mut self.velocities,
            masses: &self.zeros,
            inverse_masses: &self.zeros,
            pinned: &[],
        }
    }
}

/// Puts an obstacle where its course has it now, if it is elsewhere.
pub(super) fn place(world: &mut World, id: Id) {
    let Some(entity) = world.entity(id) else { return };
    if let Ok((obstacle, mesh)) = world.ecs().query_one::<(&mut Kinematic, &RestMesh)>(entity).get()
    {
        let pose = obstacle.pose(world, id, world.time());
        if !mesh
            .positions()
            .iter()
            .map(|rest| pose.apply(*rest))
            .eq(obstacle.positions.iter().copied())
        {
            obstacle.stop_at(mesh, pose);
        }
    }
}

/// Filters a query for the bodies, and the obstacles that are not asleep. One sleeps while it stands still with no body near.
pub type InPlay<'a> = Or<&'a Points, Without<&'a Kinematic, &'a Asleep>>;

/// Queries the points of a body or the corners of an obstacle.
pub type Places<'a> = Or<&'a Points, &'a Kinematic>;

/// Where those are, in metres.
pub fn positions(places: Places<'_>) -> &[DVec2] {
    match places {
        Or::Left(points) | Or::Both(points, _) => points.positions(),
        Or::Right(kinematic) => kinematic.positions(),
    }
}

impl State for Kinematic {
    const NAME: &'static str = "Kinematic";

    fn verify(&self, world: &World, owner: Option<Id>) -> Result<()> {
        let count = owner.and_then(|id| Some(world.get::<RestMesh>(id)?.positions().len()));
        let lengths =
            [self.positions.len(), self.previous.len(), self.velocities.len(), self.zeros.len()];
        check::require(
            lengths.iter().all(|length| Some(*length) == count),
            "its mesh must have as many points",
            &lengths,
        )
    }
}
