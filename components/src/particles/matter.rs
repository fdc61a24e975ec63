//! What a body of particles is made of, and what is kept for each particle.

use std::f64::consts::PI;

use glam::DVec2;
use hecs::Or;
use pbd2d_core::{
    Build, Component, Error, Id, Phase, Remap, Result, Scaling, State, Value, World, check, limits,
    params,
};
use serde::{Deserialize, Serialize};

use super::cells;
use crate::body::{BuildBody, Dynamics, Loose, LoosePoint, Points, RigidBody, SelfIntegrating};
use crate::constraints::ShapeGroups;
use crate::contacts::{Collider, Surface};
use crate::settings::Physics;

/// The spacing of a body that gives none, in metres.
const SPACING: f64 = 0.02;
/// Up to how many particles a body grows if it sets no `limit`.
const LIMIT: u32 = 100_000;
/// The width of the smallest grain, as a share of the largest.
const SMALLEST: f64 = 0.7;
/// What holds a body's points together, and so cannot stand beside particles.
const SOLID: [&str; 5] = ["Rigid", "Direct", "ShapeMatching", "Elastic", "Pressure"];

/// In [`Particles::eased`], a particle that is excused all the compression which it is next found to have.
pub const FRESH: f32 = 1e6;

params! {
    /// Fills the body's shape with particles of a liquid, which become its points.
    pub struct Fluid {
        /// From one particle to the next, in metres. Left out, 0.02.
        spacing: Option<f64> = None => check::optional(check::positive),
        /// Kinematic viscosity, in m²/s. About 0.04 runs like honey.
        viscosity: f64 = 0.0 => check::non_negative,
        /// The pull along its surface, in N.
        tension: f64 = 0.0 => check::non_negative,
        /// The seconds after which a particle vanishes. Left out, it stays.
        lifetime: Option<f64> = None => check::optional(check::positive),
        /// The most particles that it may have. Left out, it may start with any number, and is poured into up to 100,000.
        limit: Option<u32> = None => check::optional(check::between(1, limits::POINTS as u32)),
    }
}

params! {
    /// Fills the body's shape with grains of sand, which become its points. Their friction is its material's.
    pub struct Grains {
        /// The width of the largest grain, in metres. Left out, 0.02.
        spacing: Option<f64> = None => check::optional(check::positive),
        /// The force with which two grains that touch hold on to each other, in N.
        cohesion: f64 = 0.0 => check::non_negative,
        /// Picks the sizes of the grains.
        seed: u32 = 0,
        /// The seconds after which a grain vanishes. Left out, it stays.
        lifetime: Option<f64> = None => check::optional(check::positive),
        /// The most grains that it may have. Left out, it may start with any number, and is poured into up to 100,000.
        limit: Option<u32> = None => check::optional(check::between(1, limits::POINTS as u32)),
    }
}

/// One of the two.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Matter {
    Fluid(Fluid),
    Grains(Grains),
}

impl Matter {
    fn common(&self) -> (Option<f64>, Option<f64>, Option<u32>) {
        let (Self::Fluid(Fluid { spacing, lifetime, limit, .. })
        | Self::Grains(Grains { spacing, lifetime, limit, .. })) = self;
        (*spacing, *lifetime, *limit)
    }

    /// In seconds.
    pub fn lifetime(&self) -> Option<f64> {
        self.common().1
    }

    /// The number of particles past which none is added.
    pub fn limit(&self) -> usize {
        self.common().2.unwrap_or(LIMIT) as usize
    }

    /// Whether it is a fluid.
    pub fn is_fluid(&self) -> bool {
        matches!(self, Self::Fluid(_))
    }
}

/// What a grain has besides its point.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Grain {
    /// Its width, as a share of the spacing.
    pub size: f32,
    /// The share of that width by which it has given way to its neighbours. A new one has all.
    pub shrunk: f32,
    /// A random number by which other grains know it.
    pub tag: u32,
    /// The tags of grains that it grips, each with how far the two have sheared since they last slipped, in metres.
    pub grips: [(u32, f32); 6],
}

/// A built [`Fluid`] or [`Grains`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Particles {
    /// Its settings.
    pub matter: Matter,
    /// In metres.
    pub spacing: f64,
    /// When each particle was made, in seconds.
    pub born: Vec<f64>,
    /// For each, the compression that gives it no pressure.
    pub eased: Vec<f32>,
    /// Empty for a fluid.
    pub grains: Vec<Grain>,
    /// How many it has ever had.
    made: u64,
}

impl Particles {
    /// Enters a particle that is made at `time`, and returns its point. A grain is shifted within its cell, so that none
    /// stands right on another.
    pub fn make(&mut self, place: DVec2, velocity: DVec2, density: f64, time: f64) -> LoosePoint {
        self.born.push(time);
        self.eased.push(FRESH);
        self.made = self.made.wrapping_add(1);
        let (mut place, mut area) = (place, self.spacing * self.spacing);
        if let Matter::Grains(Grains { seed, .. }) = self.matter {
            let mut random = fastrand::Rng::with_seed(self.made ^ u64::from(seed) << 32);
            let size = SMALLEST + (1.0 - SMALLEST) * random.f64();
            place.x += (random.f64() - 0.5) * (1.0 - size) * self.spacing;
            area *= size * size * PI / 4.0;
            self.grains.push(Grain {
                size: size as f32,
                shrunk: 1.0,
                tag: random.u32(..),
                grips: Default::default(),
            });
        }
        LoosePoint { place, velocity, mass: density * area }
    }
}

fn build(matter: Matter, entity: &mut Build<'_>) -> Result<()> {
    let other = if matter.is_fluid() { "Grains" } else { "Fluid" };
    if let Some(name) = SOLID.into_iter().chain([other]).find(|name| entity.lists(name)) {
        return Err(Error::input(format!("a body of particles cannot also be {name}")));
    }
    let (given, _, limit) = matter.common();
    if let Some(built) = entity.get_mut::<Particles>() {
        let is_same = given.is_none_or(|given| given == built.spacing);
        if !is_same || built.matter.is_fluid() != matter.is_fluid() {
            return Err(Error::input("its particles are made; give it a Body too, to start anew"));
        }
        built.matter = matter;
        return Ok(());
    }

    let (mesh, world) = (entity.mesh()?, entity.world());
    if !entity.lists("Body") {
        return Err(Error::input(
            "its points would be replaced; give it a Body too, to start anew",
        ));
    }
    if mesh.triangles().is_empty() {
        return Err(Error::input("its Body has no area to fill; a rope or a ring has none"));
    }
    let spacing = given.unwrap_or(SPACING * Physics::of(world).length_scale);
    let others: usize = world.ecs().query::<&Particles>().iter().map(|own| own.born.len()).sum();
    let room = limits::POINTS.saturating_sub(others as u64).min(limit.map_or(u64::MAX, u64::from));
    let (born, eased, grains) = Default::default();
    let made = entity.id().to_bits().rotate_left(40);
    let is_staggered = !matter.is_fluid();
    let mut particles = Particles { matter, spacing, born, eased, grains, made };
    let points: Vec<_> = {
        let (Some(solid), Some(dynamics)) = (entity.get::<Points>(), entity.get::<Dynamics>())
        else {
            return Err(Error::input("it needs a Body on the same entity"));
        };
        let (pose, center) = (solid.fit(mesh.positions()).pose(), solid.center());
        let (velocity, spin) = (solid.velocity(), solid.spin().to_radians());
        let make = |cell| {
            let place = pose.apply(cell);
            let own = velocity + (place - center).perp() * spin;
            particles.make(place, own, dynamics.material.density, world.time())
        };
        cells::covered(&mesh, spacing, is_staggered, room)?.into_iter().map(make).collect()
    };
    Loose { radius: spacing / 2.0 }.fill(entity, &points)?;
    entity.insert(particles);
    if entity.get::<Surface>().is_some() { Ok(()) } else { Collider::default().build(entity) }
}

/// Its points stay, as a body without edges that collides with nothing.
fn unbuild(world: &mut World, id: Id, is_fluid: bool) -> Result<bool> {
    let has = world.get::<Particles>(id).is_some_and(|own| own.matter.is_fluid() == is_fluid);
    if has {
        _ = (world.take::<Particles>(id), world.take::<Loose>(id), world.take::<Surface>(id));
    }
    Ok(has)
}

impl Component for Fluid {
    // Its name comes after `Body`, and so it is built after that.
    const PHASE: Phase = Phase::Geometry;

    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        build(Matter::Fluid(self.clone()), entity)
    }

    fn unbuild(world: &mut World, id: Id) -> Result<bool> {
        unbuild(world, id, true)
    }
}

impl Component for Grains {
    const PHASE: Phase = Fluid::PHASE;

    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        build(Matter::Grains(self.clone()), entity)
    }

    fn unbuild(world: &mut World, id: Id) -> Result<bool> {
        unbuild(world, id, false)
    }
}

impl State for Particles {
    const NAME: &'static str = "pbd2d.Particles";

    fn verify(&self, world: &World, owner: Option<Id>) -> Result<()> {
        match &self.matter {
            Matter::Fluid(fluid) => fluid.check()?,
            Matter::Grains(grains) => grains.check()?,
        }
        check::field("spacing", &self.spacing, check::positive)?;
        let entity = owner.and_then(|id| world.ecs().entity(world.entity(id)?).ok());
        if entity.is_some_and(|own| {
            own.satisfies::<Or<&RigidBody, Or<&SelfIntegrating, &ShapeGroups>>>()
        }) {
            return Err(Error::input("a body of particles cannot also hold a shape"));
        }
        let count = owner.and_then(|id| Some(world.get::<Points>(id)?.positions().len()));
        let count = count.unwrap_or(0);
        let lengths = [self.born.len(), self.eased.len(), self.grains.len()];
        let wanted = [count, count, if self.matter.is_fluid() { 0 } else { count }];
        check::require(lengths == wanted, "it must have a value for each point", &lengths)
    }

    fn remap(&self, piece: &Remap) -> Result<Option<Self>> {
        fn kept<T: Copy>(values: &[T], piece: &Remap) -> Vec<T> {
            piece.sources().filter_map(|point| values.get(point as usize).copied()).collect()
        }
        let (born, eased) = (kept(&self.born, piece), kept(&self.eased, piece));
        let (matter, grains) = (self.matter.clone(), kept(&self.grains, piece));
        Ok(Some(Self { matter, born, eased, grains, ..*self }))
    }

    fn rescale(&mut self, by: Scaling) -> Result<()> {
        self.spacing *= by.length;
        Ok(())
    }
}
