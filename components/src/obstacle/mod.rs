//! Solids that move by themselves, if at all, and that nothing pushes back.
//!
//! An obstacle has a mesh and a surface as a body does, so the same swept, edge-accurate contacts
//! serve both. Its points are in [`Kinematic`] rather than `Points`, which keeps it out of every
//! system that treats bodies.

mod contour;
mod parry;
mod shape;

use glam::DVec2;
use hecs::Or;
use pbd2d_core::{
    Build, Component, Error, Id, Phase, Registry, Result, State, Workload, World, check, params,
};
use serde::{Deserialize, Serialize};

pub use shape::ObstacleShape;

use crate::{
    Dynamics, Frame, Key, Material, Motion, Points, PointsMut, RestMesh,
    collision::{Filter, Surface, check_layers},
    frame::{check_keys, is_carried},
    frame_pose,
    geometry::Pose,
};

pub(crate) fn register(registry: &mut Registry) {
    registry.add_component::<Obstacle>().add_state::<Kinematic>();
}

params! {
    /// A solid that stands still, moves at a velocity, follows keys or is moved from code.
    pub struct Obstacle {
        /// Its form, around its origin.
        shape: ObstacleShape,
        /// Where its origin is, in metres.
        at: DVec2 = (0.0, 0.0),
        /// In degrees, counter-clockwise.
        angle: f64 = 0.0,
        /// In m/s.
        velocity: DVec2 = (0.0, 0.0),
        /// In degrees a second, about its origin.
        spin: f64 = 0.0,
        /// Shifts and turns that it passes through in straight lines, on top of the above.
        keys: Vec<Key> = [] => check_keys,
        /// Whether the keys start over after the last.
        looped: bool = false,
        /// A name from the scene's `materials`.
        material: Option<String> = None,
        /// How fast its surface runs round it, clockwise, in m/s.
        belt: f64 = 0.0,
        /// Makes a circle, rectangle or polygon the inside of a container, with walls this thick, in metres.
        hollow: Option<f64> = None => check::optional(check::positive),
        /// Whether it only reports what touches it, and stops nothing.
        sensor: bool = false,
        /// The layers, from 0 to 31, that it is on.
        layers: Vec<u32> = [0] => check_layers,
        /// The layers that it collides with. Left out, all of them.
        mask: Option<Vec<u32>> = None => check::optional(|layers: &Vec<u32>| check_layers(layers)),
    }
}

impl Obstacle {
    /// An obstacle of this shape, with every other field at its default.
    pub fn new(shape: ObstacleShape) -> Self {
        Self::default().shape(shape)
    }
}

impl Component for Obstacle {
    // After the bodies, so that one on the same entity is noticed whatever the order.
    const PHASE: Phase = Phase::Links;

    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        if entity.get::<Points>().is_some() {
            return Err(Error::input("an entity cannot be both a Body and an Obstacle"));
        }
        let mesh = entity.shared(|_| self.shape.mesh(self.hollow))?;
        let material = Material::named(self.material.as_deref(), entity)?;
        let Self { at, angle, velocity, spin, looped, .. } = *self;
        let course = Frame::default().at(at).angle(angle).velocity(velocity).spin(spin);
        let motion = Motion::new(course.keys(self.keys.clone()).looped(looped), entity.world());

        let count = mesh.positions().len();
        let mut kinematic = Kinematic {
            motion,
            positions: Vec::new(),
            previous: Vec::new(),
            velocities: vec![DVec2::ZERO; count],
            zeros: vec![0.0; count],
            moving: true,
        };
        let pose = kinematic.pose(entity.world(), entity.id(), entity.world().time());
        kinematic.positions.extend(mesh.positions().iter().map(|rest| pose.apply(*rest)));
        kinematic.previous.clone_from(&kinematic.positions);

        let filter = Filter::new(&self.layers, self.mask.as_deref());
        let surface = Surface::new(self.shape.radius(self.hollow), filter, self.sensor);
        entity.insert(Dynamics { material, acceleration: DVec2::ZERO, damping: 0.0 });
        Surface { belt: self.belt, ..surface }.attach(entity);
        if kinematic.motion.moves() || is_carried(entity.world(), entity.id()) {
            entity.needs("a moving Obstacle");
        }
        entity.insert(kinematic);
        entity.insert(mesh);
        entity.insert(Workload(count as u32));
        Ok(())
    }

    fn point_count(&self) -> u64 {
        self.shape.point_count(self.hollow.is_some())
    }
}

/// A built [`Obstacle`]: the corners of its mesh as they stand in the world.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Kinematic {
    pub(crate) motion: Motion,
    positions: Vec<DVec2>,
    previous: Vec<DVec2>,
    velocities: Vec<DVec2>,
    /// Stands in for masses and their inverses.
    zeros: Vec<f64>,
    moving: bool,
}

impl Kinematic {
    /// Where its corners are, in metres.
    #[inline]
    pub fn positions(&self) -> &[DVec2] {
        &self.positions
    }

    /// Whether it moved in the last substep, or is new.
    #[doc(hidden)]
    #[inline]
    pub fn is_moving(&self) -> bool {
        self.moving
    }

    /// Its pose at `time`. `id` is the entity that it belongs to.
    #[doc(hidden)]
    pub fn pose(&self, world: &World, id: Id, time: f64) -> Pose {
        frame_pose(world, id, time).nest(self.motion.pose(time))
    }

    /// Moves it from one pose to another in the substep that begins at `time` and lasts `dt`.
    #[doc(hidden)]
    pub fn travel(&mut self, mesh: &RestMesh, [from, to]: [Pose; 2], time: f64, dt: f64) {
        let was_moving =
            std::mem::replace(&mut self.moving, from != to || self.motion.began_at(time));
        if !self.moving && !was_moving {
            return;
        }
        for (point, rest) in mesh.positions().iter().enumerate() {
            (self.previous[point], self.positions[point]) = (from.apply(*rest), to.apply(*rest));
            self.velocities[point] = (self.positions[point] - self.previous[point]) / dt;
        }
    }

    /// Its corners as the points of a body that nothing can move.
    #[doc(hidden)]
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

/// Queries the points of a body or the corners of an obstacle.
pub(crate) type Places<'a> = Or<&'a Points, &'a Kinematic>;

pub(crate) fn positions(places: Places<'_>) -> &[DVec2] {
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
