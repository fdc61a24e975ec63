//! Long-range attachments, after Kim et al. 2012. A point further than ℓ from a locked point a goes to
//!
//! ```text
//! p = a + ℓ·(p − a)/|p − a|
//! ```
//!
//! That carries the weight of a whole cloth to its locks in one pass. Reads `Tethers` and writes
//! `Points`, in the substep and after the hard locks.

use glam::DVec2;
use pbd2d_components::{
    Points, RestMesh,
    constraints::{Leash, PART_POINTS, Tethers},
};
use pbd2d_core::{Bodies, BodySystem, Mark, Role, Sketch, Step, World, params};
use rayon::prelude::*;

use crate::shared::inspect::INKS;

/// A leash is revealed from this share of its length on.
const TAUT: f64 = 0.999;

params! {
    /// Pulls back each point that is further from a hard lock than it is along the mesh at rest.
    pub struct Tether {}
}

impl BodySystem for Tether {
    type Parts = (&'static mut Points, &'static mut Tethers, &'static RestMesh);

    const ROLE: Role =
        Role::solver().after(&["StepStart", "PositionHard"]).serves(&["Tether"]).keeps_finite();

    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
        for (points, tethers, mesh) in bodies {
            let points = points.arrays_mut();
            let (leashes, anchors) = tethers.leashes(mesh, &points);
            if !step.threaded() || points.positions.len() <= PART_POINTS {
                pull(points.positions, 0, leashes, anchors);
                continue;
            }
            points.positions.par_chunks_mut(PART_POINTS).enumerate().for_each(|(part, places)| {
                let [from, to] = [part, part + 1].map(|part| {
                    leashes.partition_point(|leash| (leash.point as usize) < part * PART_POINTS)
                });
                pull(places, part * PART_POINTS, &leashes[from..to], anchors);
            });
        }
    }

    fn reveal(&self, world: &World, _: Option<u32>, sketch: &mut Sketch) {
        for (points, tethers, mesh) in
            &mut world.ecs().query::<(&mut Points, &mut Tethers, &RestMesh)>()
        {
            let points = points.arrays_mut();
            let (leashes, anchors) = tethers.leashes(mesh, &points);
            for leash in leashes {
                let (from, to) =
                    (anchors[leash.anchor as usize], points.positions[leash.point as usize]);
                if from.distance(to) >= TAUT * leash.length {
                    sketch.add(Mark::Line(from, to), INKS[5]);
                }
            }
        }
    }
}

/// Applies the leashes of the points from `first` on, which are at `places`.
fn pull(places: &mut [DVec2], first: usize, leashes: &[Leash], anchors: &[DVec2]) {
    for &Leash { point, anchor, length } in leashes {
        let (place, anchor) = (&mut places[point as usize - first], anchors[anchor as usize]);
        let offset = *place - anchor;
        if offset.length_squared() > length * length {
            *place = anchor + offset * (length / offset.length());
        }
    }
}
