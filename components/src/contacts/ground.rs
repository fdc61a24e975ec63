//! Solid half-planes.

use glam::DVec2;
use pbd2d_core::{Build, Component, Id, Remap, Result, State, World, check, params};
use serde::{Deserialize, Serialize};

use super::{Filter, check_layers};
use crate::body::{Frame, Motion, frame_pose};
use crate::geometry::Pose;
use crate::settings::Material;

params! {
    /// A solid half-plane that may slide and turn.
    pub struct Ground {
        /// A place on its surface, in metres.
        at: DVec2 = (0.0, 0.0),
        /// Points away from the solid. It need not have length 1.
        normal: DVec2 = (0.0, 1.0) => check_normal,
        /// A name from the scene's `materials`.
        material: Option<String> = None,
        /// In m/s. Along the surface, it makes a conveyor.
        velocity: DVec2 = (0.0, 0.0),
        /// In degrees a second, about `pivot`.
        spin: f64 = 0.0,
        /// What it turns about, in metres. Left out, `at`.
        pivot: Option<DVec2> = None,
        /// The layers, from 0 to 31, that it is on.
        layers: Vec<u32> = [0] => check_layers,
        /// The layers that it collides with. Left out, all of them.
        mask: Option<Vec<u32>> = None => check::optional(|layers: &Vec<u32>| check_layers(layers)),
    }
}

fn check_normal(normal: &DVec2) -> Result<()> {
    check::require(normal.length_squared().is_normal(), "must not be zero", &(normal.x, normal.y))
}

impl Component for Ground {
    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        let pivot = self.pivot.unwrap_or(self.at);
        let course = Frame::default().at(pivot).velocity(self.velocity).spin(self.spin);
        let material = Material::named(self.material.as_deref(), entity)?;
        material.ask_for_bounces(entity);
        entity.insert(HalfPlane {
            filter: Filter::new(&self.layers, self.mask.as_deref()),
            at: self.at - pivot,
            normal: self.normal / self.normal.length(),
            material,
            motion: Motion::new(course, entity.world()),
        });
        Ok(())
    }

    fn unbuild(world: &mut World, id: Id) -> Result<bool> {
        Ok(world.take::<HalfPlane>(id).is_some())
    }
}

/// A built [`Ground`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HalfPlane {
    /// Relative to the pivot.
    at: DVec2,
    normal: DVec2,
    /// What it is made of.
    pub material: Material,
    /// Its course.
    pub motion: Motion,
    /// What it collides with.
    pub filter: Filter,
}

impl HalfPlane {
    /// A place on the surface and the unit normal now. `id` is the entity that it belongs to.
    pub fn surface(&self, world: &World, id: Id) -> (DVec2, DVec2) {
        let pose = self.pose(world, id, world.time());
        (pose.at, pose.heading)
    }

    /// The frame at `time` that is fixed in the solid, with its origin on the surface and its x axis
    /// along the normal.
    pub fn pose(&self, world: &World, id: Id, time: f64) -> Pose {
        let own = self.motion.pose(time).nest(Pose { at: self.at, heading: self.normal });
        frame_pose(world, id, time).nest(own)
    }

    /// What it is made of.
    pub fn material(&self) -> &Material {
        &self.material
    }
}

impl State for HalfPlane {
    const NAME: &'static str = "HalfPlane";

    fn remap(&self, piece: &Remap) -> Result<Option<Self>> {
        Ok(piece.is_heir().then(|| self.clone()))
    }
}
