//! The particles of all awake bodies in one list, for the length of a substep.

use std::f64::consts::PI;
use std::ops::Range;

use glam::DVec2;
use pbd2d_components::body::{Dynamics, Points, PointsMut};
use pbd2d_components::contacts::{Filter, Surface};
use pbd2d_components::particles::{Fluid, Grain, Grains, Matter, Particles};
use pbd2d_components::settings::{Material, Physics};
use pbd2d_core::{Asleep, Id, World};

#[derive(Clone, Copy)]
pub struct Particle {
    pub place: DVec2,
    pub velocity: DVec2,
    pub inverse_mass: f32,
    /// As a share of the square of the widest spacing.
    pub area: f32,
    pub eased: f32,
    pub cloud: u32,
}

impl Particle {
    /// What stands in an empty slot.
    pub const NONE: Self = Self {
        place: DVec2::ZERO,
        velocity: DVec2::ZERO,
        inverse_mass: 0.0,
        area: 0.0,
        eased: 0.0,
        cloud: 0,
    };
}

/// Empties a list and makes room in it, with less to spare than its own doubling would leave.
pub fn empty_for<T>(values: &mut Vec<T>, count: usize) {
    values.clear();
    if values.capacity() < count {
        *values = Vec::new();
        values.reserve_exact(count + count / 4);
    }
}

/// One body's particles.
pub struct Cloud {
    pub id: Id,
    entity: hecs::Entity,
    pub range: Range<usize>,
    /// Where its first grain is among those of the pool.
    first_grain: usize,
    pub is_fluid: bool,
    pub spacing: f64,
    pub density: f64,
    pub viscosity: f64,
    pub tension: f64,
    pub cohesion: f64,
    pub gravity: DVec2,
    pub material: Material,
    pub filter: Option<Filter>,
}

impl Cloud {
    pub fn meets(&self, other: Option<Filter>) -> bool {
        self.filter.zip(other).is_none_or(|(own, other)| own.meets(other))
    }
}

#[derive(Default)]
pub struct Pool {
    pub clouds: Vec<Cloud>,
    pub particles: Vec<Particle>,
    pub grains: Vec<Grain>,
    /// The widest spacing, and the finest.
    pub widest: f64,
    pub finest: f64,
    /// The least density. All are as stiff as that one, so that no light particle is overpowered by a heavy one.
    pub lightest: f64,
    /// The direction of gravity, or zero.
    pub down: DVec2,
    /// The box around them all, and the most that a velocity has along either axis.
    pub bounds: (DVec2, DVec2),
    pub top_speed: f64,
}

impl Pool {
    /// Takes each particle where it began the substep. Its velocity is that of the move since, less the gravity that the
    /// passes will add bit by bit: all at once, it would leave a resting pool with a velocity.
    pub fn read(&mut self, world: &mut World, h: f64) {
        let gravity = Physics::of(world).effective_gravity();
        type Parts<'a> = (hecs::Entity, &'a Id, &'a Particles, &'a Dynamics, Option<&'a Surface>);
        let bodies = world.ecs_mut().query_mut::<Parts>().with::<&Points>().without::<&Asleep>();
        self.down = gravity.normalize_or_zero();
        self.clouds.clear();
        self.clouds.extend(bodies.into_iter().map(|(entity, id, own, dynamics, surface)| {
            let (viscosity, tension, cohesion) = match own.matter {
                Matter::Fluid(Fluid { viscosity, tension, .. }) => (viscosity, tension, 0.0),
                Matter::Grains(Grains { cohesion, .. }) => (0.0, 0.0, cohesion),
            };
            Cloud {
                id: *id,
                entity,
                range: 0..0,
                first_grain: 0,
                is_fluid: own.matter.is_fluid(),
                spacing: own.spacing,
                density: 0.0,
                viscosity,
                tension,
                cohesion,
                gravity: gravity + dynamics.acceleration,
                material: dynamics.material.clone(),
                filter: surface.map(|surface| surface.filter),
            }
        }));
        self.clouds.sort_unstable_by_key(|cloud| cloud.id);
        let spacings = || self.clouds.iter().map(|cloud| cloud.spacing);
        (self.widest, self.finest) =
            (spacings().fold(0.0, f64::max), spacings().fold(f64::MAX, f64::min));

        self.particles.clear();
        self.grains.clear();
        for (index, cloud) in (0..).zip(&mut self.clouds) {
            let parts = world.ecs_mut().query_one_mut::<(&Points, &Particles)>(cloud.entity);
            let Ok((points, own)) = parts else { continue };
            let (first, cell) =
                (self.particles.len(), (cloud.spacing / self.widest).powi(2) as f32);
            let (fall, rate) = (cloud.gravity * h, 1.0 / h);
            let moves = points.previous().iter().zip(points.positions());
            let each = moves.zip(points.inverse_masses()).zip(&own.eased);
            self.particles.extend(each.map(|(((from, to), inverse_mass), eased)| Particle {
                place: *from,
                velocity: if *inverse_mass > 0.0 {
                    (*to - *from) * rate - fall
                } else {
                    DVec2::ZERO
                },
                inverse_mass: *inverse_mass as f32,
                area: cell,
                eased: *eased,
                cloud: index,
            }));
            for (particle, grain) in self.particles[first..].iter_mut().zip(&own.grains) {
                particle.area *= grain.size * grain.size * (PI / 4.0) as f32;
            }
            (cloud.range, cloud.first_grain) = (first..self.particles.len(), self.grains.len());
            self.grains.extend(&own.grains);
            if let (Some(particle), Some(mass)) =
                (self.particles.get(first), points.masses().first())
            {
                cloud.density = mass / (f64::from(particle.area) * self.widest * self.widest);
            }
        }
        self.lightest = self.clouds.iter().map(|cloud| cloud.density).fold(f64::MAX, f64::min);
        self.measure();
    }

    pub fn measure(&mut self) {
        let (mut min, mut max, mut most) = (DVec2::INFINITY, DVec2::NEG_INFINITY, DVec2::ZERO);
        for Particle { place, velocity, .. } in &self.particles {
            (min, max, most) = (min.min(*place), max.max(*place), most.max(velocity.abs()));
        }
        (self.bounds, self.top_speed) = ((min, max), most.length());
    }

    /// Leaves each point with the move from which `StepEnd` derives its velocity.
    pub fn write(&self, world: &mut World, h: f64) {
        for cloud in &self.clouds {
            let parts =
                world.ecs_mut().query_one_mut::<(&mut Points, &mut Particles)>(cloud.entity);
            let Ok((points, own)) = parts else { continue };
            let PointsMut { positions, previous, .. } = points.arrays_mut();
            let each = positions.iter_mut().zip(previous).zip(&mut own.eased);
            for (((to, from), eased), particle) in each.zip(&self.particles[cloud.range.clone()]) {
                *eased = particle.eased;
                if particle.inverse_mass > 0.0 {
                    (*to, *from) = (particle.place, particle.place - particle.velocity * h);
                }
            }
            let count = own.grains.len();
            own.grains.copy_from_slice(&self.grains[cloud.first_grain..][..count]);
        }
    }

    #[inline]
    pub fn cloud_of(&self, particle: u32) -> &Cloud {
        &self.clouds[self.particles[particle as usize].cloud as usize]
    }

    /// Its place in `grains`, unless it is of a fluid.
    #[inline]
    pub fn grain_of(&self, particle: u32) -> Option<usize> {
        let cloud = self.cloud_of(particle);
        (!cloud.is_fluid).then(|| cloud.first_grain + particle as usize - cloud.range.start)
    }

    /// In metres. For a fluid, half its spacing.
    #[inline]
    pub fn radius_of(&self, particle: u32) -> f64 {
        let size = self.grain_of(particle).map_or(1.0, |grain| self.grains[grain].size.into());
        self.cloud_of(particle).spacing * size / 2.0
    }
}
