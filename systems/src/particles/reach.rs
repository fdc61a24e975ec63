//! How far a jet gets from its mouth before it meets anything.

use glam::DVec2;
use pbd2d_components::body::{InPlay, Loose, Places, RestMesh, positions};
use pbd2d_components::contacts::{Filter, HalfPlane, Surface};
use pbd2d_components::geometry::{extent, pick};
use pbd2d_core::{Id, World};

use super::walls::overlap;

/// A mouth may be mounted on an edge, which then lies within this share of the way.
const MOUNTED: f64 = 1e-6;

/// The surfaces near a mouth.
#[derive(Default)]
pub struct Reach {
    /// Each with whether it is solid on its left, and so open to what comes from there.
    edges: Vec<([DVec2; 2], bool)>,
    /// Each with a place and its normal.
    grounds: Vec<(DVec2, DVec2)>,
}

impl Reach {
    /// Those within a box that particles on these layers collide with.
    pub fn within(world: &World, bounds: (DVec2, DVec2), filter: Filter) -> Self {
        let mut reach = Self::default();
        let colliders = world.ecs().query::<(Places, &RestMesh, &Surface)>();
        for (places, mesh, surface) in &mut colliders.with::<InPlay>().without::<&Loose>() {
            let places = positions(places);
            if !surface.is_sensor()
                && filter.meets(surface.filter)
                && overlap(bounds, extent(places.iter().copied()), 0.0)
            {
                let segments = mesh.boundary().segments.iter();
                reach.edges.extend(segments.map(|own| (pick(places, own.ends), own.is_solid())));
            }
        }
        let mut grounds = world.ecs().query::<(&Id, &HalfPlane)>();
        let met = grounds.iter().filter(|(_, ground)| filter.meets(ground.filter));
        reach.grounds.extend(met.map(|(id, ground)| ground.surface(world, *id)));
        reach
    }

    /// The share of `path` that is free from `start` on.
    pub fn free_share(&self, start: DVec2, path: DVec2) -> f64 {
        let to_edges = self.edges.iter().filter_map(|&([from, to], is_solid)| {
            let (edge, offset) = (to - from, from - start);
            let across = path.perp_dot(edge);
            let is_met = (0.0..=1.0).contains(&(offset.perp_dot(path) / across));
            (is_met && (!is_solid || across < 0.0)).then(|| offset.perp_dot(edge) / across)
        });
        let facing = self.grounds.iter().filter(|(_, normal)| normal.dot(path) < 0.0);
        let to_grounds = facing.map(|(at, normal)| normal.dot(*at - start) / normal.dot(path));
        to_edges.chain(to_grounds).filter(|share| *share > MOUNTED).fold(1.0, f64::min)
    }
}
