//! Solids that move by themselves, if at all, and that nothing pushes back.
//!
//! An obstacle has a mesh and a surface as a body does, so the same swept, edge-accurate contacts
//! serve both. Its points are in [`Kinematic`] rather than `Points`, which keeps it out of every
//! system that treats bodies.

mod contour;
mod parry;
mod shape;

pub use shape::ObstacleShape;

use glam::DVec2;
use pbd2d_core::{Build, Component, Error, Id, Phase, Result, Workload, World, check, params};

use super::{Bounds, Filter, OneWay, Surface, check_layers};
use crate::body::{Dynamics, Frame, Key, Kinematic, Motion, Points, RestMesh, is_carried};
use crate::settings::Material;
use crate::shapes::Skin;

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
        keys: Vec<Key> = [] => Key::check_order,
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
        /// Whether it is solid only for what comes from its own +y side, as a ledge to jump up through.
        one_way: bool = false,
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
        if self.one_way && (self.sensor || self.hollow.is_some()) {
            return Err(Error::input("a sensor or a hollow obstacle has no one solid side")
                .in_field("one_way"));
        }
        let mesh = entity.shared(|_| self.shape.mesh(self.hollow))?;
        let material = Material::named(self.material.as_deref(), entity)?;
        let Self { at, angle, velocity, spin, looped, .. } = *self;
        let course = Frame::default().at(at).angle(angle).velocity(velocity).spin(spin);
        let motion = Motion::new(course.keys(self.keys.clone()).looped(looped), entity.world());

        let count = mesh.positions().len();
        let kinematic = Kinematic::new(motion, &mesh, entity.world(), entity.id());

        let filter = Filter::new(&self.layers, self.mask.as_deref());
        let surface = Surface::new(self.shape.radius(self.hollow), filter, self.sensor);
        entity.insert(Dynamics { material, acceleration: DVec2::ZERO, damping: 0.0 });
        Surface { belt: self.belt, ..surface }.attach(entity);
        if kinematic.motion.moves() || is_carried(entity.world(), entity.id()) {
            entity.needs("a moving Obstacle");
        }
        _ = (entity.take::<OneWay>(), entity.take::<Skin>());
        if self.one_way {
            let radius = self.shape.radius(None);
            let tops = entity.shared(|_| Ok(OneWay::tops_of(&mesh, radius)))?;
            entity.insert(OneWay { obstacle: entity.id(), tops, passing: Vec::new() });
            entity.needs("a one-way Obstacle");
        }
        entity.insert(kinematic);
        entity.insert(mesh);
        entity.insert(Workload(count as u32));
        Ok(())
    }

    fn point_count(&self) -> u64 {
        self.shape.point_count(self.hollow.is_some())
    }

    fn unbuild(world: &mut World, id: Id) -> Result<bool> {
        let Some(_) = world.take::<Kinematic>(id) else { return Ok(false) };
        _ = (
            world.take::<Surface>(id),
            world.take::<Bounds>(id),
            world.take::<OneWay>(id),
            world.take::<Skin>(id),
        );
        _ = (world.take::<RestMesh>(id), world.take::<Workload>(id), world.take::<Dynamics>(id));
        Ok(true)
    }
}
