//! A blast pushes each surface that can be seen from its centre, straight away from that:
//!
//! ```text
//! J = impulse · (1 − r/radius) · r·Δθ
//! ```
//!
//! Rays go out between the directions of all corners in reach, so nothing but a particle is too small to be met.

use std::collections::BTreeMap;
use std::f64::consts::{PI, TAU};

use glam::DVec2;
use pbd2d_components::body::{Kinematic, Loose, Places, Points, RestMesh, positions};
use pbd2d_components::contacts::Surface;
use pbd2d_components::geometry::{angle_between, direction};
use pbd2d_core::{Action, Id, Moment, Result, Simulation, Value, World, check, params};

use crate::queries::{Probe, Volume};

/// The fewest rays.
const RAYS: u32 = 256;
/// Particles within this share of the radius share a blow, as their pressure would pass it on at once.
const SPREAD: f64 = 0.25;

params! {
    /// Pushes away what faces a place, once, by the width that it shows. What is in front shields what is behind.
    pub struct Blast {
        /// Its centre, in metres. It passes out of a solid that lies there.
        at: DVec2,
        /// The distance at which it has faded to nothing, in metres.
        radius: f64 = 3.0 => check::positive,
        /// What it gives at its centre to each metre of width, in N·s/m. A negative one pulls.
        impulse: f64 = 5.0,
    }
}

impl Action for Blast {
    fn apply(&self, simulation: &mut Simulation, moment: Moment) -> Result<()> {
        if moment.is_first() { self.go_off(simulation.world_mut()).map(drop) } else { Ok(()) }
    }
}

impl Blast {
    pub(super) fn go_off(&self, world: &mut World) -> Result<Vec<(Id, DVec2)>> {
        self.check()?;
        let is_in_the_way = |id| {
            world.get::<Kinematic>(id).is_none()
                || world.get::<Surface>(id).is_none_or(|surface| !surface.is_sensor())
        };
        let mut bearings =
            Vec::from_iter((0..=RAYS).map(|ray| TAU * f64::from(ray) / f64::from(RAYS) - PI));
        world
            .entities_in(&Volume::circle(self.at, self.radius), is_in_the_way)?
            .into_iter()
            .filter(|id| world.get::<Loose>(*id).is_none())
            .for_each(|id| self.add_bearings(world, id, &mut bearings));
        bearings.sort_unstable_by(f64::total_cmp);
        bearings.dedup();
        let blow = |&[from, to]: &[f64; 2]| {
            let way = direction(from.midpoint(to));
            let hit = world.cast_ray(self.at, self.at + way * self.radius, is_in_the_way)?;
            Some((
                hit,
                way * self.impulse
                    * (1.0 - hit.distance / self.radius)
                    * hit.distance
                    * (to - from),
            ))
        };
        let mut given = BTreeMap::new();
        for (hit, impulse) in Vec::from_iter(bearings.array_windows().filter_map(blow)) {
            let is_limp = world
                .get::<RestMesh>(hit.entity)
                .is_some_and(|mesh| mesh.triangles().is_empty() && mesh.rings().next().is_none());
            let spread =
                world.get::<Loose>(hit.entity).map(|own| 2.0 * own.radius + SPREAD * self.radius);
            if world.get::<Points>(hit.entity).is_some()
                && let Some(points) = world.get_mut::<Points>(hit.entity)
            {
                match spread {
                    Some(spread) => push_patch(points, impulse, hit.place, spread),
                    None => push(points, impulse, hit.place, is_limp),
                }
                *given.entry(hit.entity).or_default() += impulse;
            }
        }
        Ok(given.into_iter().collect())
    }

    fn add_bearings(&self, world: &World, id: Id, bearings: &mut Vec<f64>) {
        let Some(entity) = world.entity(id) else { return };
        if let Ok((places, mesh, surface)) =
            world.ecs().query_one::<(Places, &RestMesh, Option<&Surface>)>(entity).get()
        {
            let radius = surface.map_or(0.0, Surface::radius);
            let corners = positions(places)
                .iter()
                .zip(&mesh.boundary().exposed)
                .filter(|(_, is_exposed)| **is_exposed);
            for offset in corners
                .map(|(place, _)| *place - self.at)
                .filter(|offset| offset.length() < self.radius + radius)
            {
                let aside = offset.perp().normalize_or_zero() * radius;
                bearings.extend(
                    [offset + aside, offset - aside].map(|way| angle_between(DVec2::X, way)),
                );
            }
        }
    }
}

/// A rope takes a blow where it lands. Anything else takes it as a whole, or its lightest points would be driven through it.
fn push(points: &mut Points, impulse: DVec2, place: DVec2, is_limp: bool) {
    if !is_limp || points.is_rigid() {
        return points.apply_impulse_at(impulse, place);
    }
    let points = points.arrays_mut();
    let distance = |point: &usize| points.positions[*point].distance_squared(place);
    if let Some(nearest) =
        (0..points.positions.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    {
        points.velocities[nearest] += impulse * points.inverse_masses[nearest];
    }
}

/// Gives the points within `spread` of a place one gain of velocity, which adds up to the impulse.
fn push_patch(points: &mut Points, impulse: DVec2, place: DVec2, spread: f64) {
    let points = points.arrays_mut();
    let is_near =
        |point: &usize| points.positions[*point].distance_squared(place) < spread * spread;
    let patch = Vec::from_iter((0..points.positions.len()).filter(is_near));
    let mass: f64 = patch.iter().map(|point| points.masses[*point]).sum();
    for point in patch.into_iter().filter(|point| points.inverse_masses[*point] > 0.0) {
        points.velocities[point] += impulse / mass;
    }
}
