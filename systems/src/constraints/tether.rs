//! Long-range attachments, after Kim et al. 2012. A point further than ℓ from a locked point a goes to
//!
//! ```text
//! p = a + ℓ·(p − a)/|p − a|
//! ```
//!
//! That carries the weight of a whole cloth to its locks in one pass. Reads `Tethers` and writes
//! `Points`, in the substep and after the hard locks.

use glam::DVec2;
use pbd2d_components::body::{PARTITION_POINTS, Points, RestMesh};
use pbd2d_components::constraints::{Reach, Tethers, reaches_of};
use pbd2d_core::{Bodies, BodySystem, Mark, Role, Sketch, Step, World, params};

use crate::ink::INKS;
use crate::maths::chunks::for_each_chunk;

/// A reach is revealed from this share of its length on.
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
            let points = points.arrays_for_own_forces();
            let (reaches, anchors) = reaches_of(tethers, mesh, &points);
            for_each_chunk([points.positions], PARTITION_POINTS, step, |first, [places]| {
                let [from, to] = [first, first + places.len()]
                    .map(|end| reaches.partition_point(|reach| (reach.point as usize) < end));
                pull(places, first, &reaches[from..to], anchors);
            });
        }
    }

    fn reveal(&self, world: &World, _: Option<u32>, sketch: &mut Sketch) {
        for (points, tethers, mesh) in
            &mut world.ecs().query::<(&mut Points, &mut Tethers, &RestMesh)>()
        {
            let points = points.arrays_mut();
            let (reaches, anchors) = reaches_of(tethers, mesh, &points);
            for reach in reaches {
                let (from, to) =
                    (anchors[reach.anchor as usize], points.positions[reach.point as usize]);
                if from.distance(to) >= TAUT * reach.length {
                    sketch.add(Mark::Line(from, to), INKS[5]);
                }
            }
        }
    }
}

/// Applies the reaches of the points from `first` on, which are at `places`.
fn pull(places: &mut [DVec2], first: usize, reaches: &[Reach], anchors: &[DVec2]) {
    for &Reach { point, anchor, length } in reaches {
        let (place, anchor) = (&mut places[point as usize - first], anchors[anchor as usize]);
        let offset = *place - anchor;
        if offset.length_squared() > length * length {
            *place = anchor + offset * (length / offset.length());
        }
    }
}
