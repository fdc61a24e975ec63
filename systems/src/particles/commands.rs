//! What a program can ask of particles, and do to them, between frames.

use glam::DVec2;
use pbd2d_components::body::{Dynamics, Loose, Points};
use pbd2d_components::particles::Particles;
use pbd2d_core::{Error, Id, Result, World, check};

use super::surface::{Drop, FluidMesh};

/// Adding particles to a [`World`], and what a renderer needs to draw them. `Reshape::remove_points` takes them away.
pub trait Pour: pbd2d_core::Sealed {
    /// Adds particles to a fluid or to grains, each as a place in metres and a velocity in m/s. They come after those that it
    /// has. More than its `limit` are refused.
    fn pour(&mut self, into: Id, particles: &[(DVec2, DVec2)]) -> Result<()>;

    /// The bodies that have a `Fluid`, by id.
    fn fluids(&self) -> Vec<Id>;

    /// The area that some fluids cover together, as it was `ago` seconds back. That is 0 for the present, and up to a frame to
    /// draw between frames.
    fn fluid_mesh(&self, fluids: &[Id], ago: f64) -> Result<FluidMesh>;

    /// The radius of each point of a body that has `Grains`, in metres.
    fn grain_radii(&self, grains: Id) -> Result<Vec<f64>>;
}

impl Pour for World {
    fn pour(&mut self, into: Id, particles: &[(DVec2, DVec2)]) -> Result<()> {
        let (Some(own), Some(dynamics)) = (self.get::<Particles>(into), self.get::<Dynamics>(into))
        else {
            return Err(self.lacks(into, "Fluid or Grains"));
        };
        let (count, limit) = (own.born.len() + particles.len(), own.matter.limit());
        if count > limit && !particles.is_empty() {
            return Err(Error::input(format!(
                "this makes {count} particles, more than its limit of {limit}"
            )));
        }
        let (mut grown, density) = (Particles::clone(&own), dynamics.material.density);
        let made = particles
            .iter()
            .map(|(place, velocity)| grown.make(*place, *velocity, density, self.time()));
        let points = Vec::from_iter(made);
        drop((own, dynamics));
        Loose::add(self, into, &points).map_err(|error| error.in_field("particles"))?;
        self.insert(into, (grown,));
        Ok(())
    }

    fn fluids(&self) -> Vec<Id> {
        let mut bodies = self.ecs().query::<(&Id, &Particles)>();
        let mut fluids = Vec::from_iter(
            bodies.iter().filter(|(_, own)| own.matter.is_fluid()).map(|(id, _)| *id),
        );
        fluids.sort_unstable();
        fluids
    }

    fn fluid_mesh(&self, fluids: &[Id], ago: f64) -> Result<FluidMesh> {
        check::field("ago", &ago, check::non_negative)?;
        let mut drops = Vec::new();
        for &id in fluids {
            let own = self.get::<Particles>(id).filter(|own| own.matter.is_fluid());
            let spacing = own.ok_or_else(|| self.lacks(id, "Fluid"))?.spacing;
            if let Some(points) = self.get::<Points>(id) {
                let each = points.positions().iter().zip(points.velocities());
                drops.extend(
                    each.map(|(place, velocity)| Drop { place: *place - *velocity * ago, spacing }),
                );
            }
        }
        Ok(FluidMesh::around(&drops))
    }

    fn grain_radii(&self, grains: Id) -> Result<Vec<f64>> {
        let own = self.get::<Particles>(grains).filter(|own| !own.matter.is_fluid());
        let own = own.ok_or_else(|| self.lacks(grains, "Grains"))?;
        Ok(own.grains.iter().map(|grain| f64::from(grain.size) * own.spacing / 2.0).collect())
    }
}
