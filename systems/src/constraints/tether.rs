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

use crate::shared::{inspect::INKS, pieces::for_each_piece};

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
            for_each_piece([points.positions], PART_POINTS, step, |first, [places]| {
                let [from, to] = [first, first + places.len()]
                    .map(|end| leashes.partition_point(|leash| (leash.point as usize) < end));
                pull(places, first, &leashes[from..to], anchors);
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
