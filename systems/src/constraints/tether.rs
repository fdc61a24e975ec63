//! Long-range attachments, after Kim et al. 2012. A point further than ℓ from a locked point a goes to
//!
//! ```text
//! p = a + ℓ·(p − a)/|p − a|
//! ```
//!
//! That carries the weight of a whole cloth to its locks in one pass. Reads `Tethers` and writes
//! `Points`, in the substep and after the hard locks.

use pbd2d_components::{
    Points, RestMesh,
    constraints::{Leash, Tethers},
};
use pbd2d_core::{Bodies, BodySystem, Mark, Role, Sketch, Step, World, params};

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

    fn run(&self, bodies: Bodies<'_, Self::Parts>, _: &Step) {
        for (points, tethers, mesh) in bodies {
            let points = points.arrays_mut();
            for &Leash { point, anchor, length } in tethers.leashes(mesh, points.pinned) {
                let anchor = points.positions[anchor as usize];
                let offset = points.positions[point as usize] - anchor;
                if offset.length_squared() > length * length {
                    points.positions[point as usize] = anchor + offset * (length / offset.length());
                }
            }
        }
    }

    fn reveal(&self, world: &World, _: Option<u32>, sketch: &mut Sketch) {
        for (points, tethers, mesh) in
            &mut world.ecs().query::<(&mut Points, &mut Tethers, &RestMesh)>()
        {
            let points = points.arrays_mut();
            for leash in tethers.leashes(mesh, points.pinned) {
                let [from, to] =
                    [leash.anchor, leash.point].map(|end| points.positions[end as usize]);
                if from.distance(to) >= TAUT * leash.length {
                    sketch.add(Mark::Line(from, to), INKS[5]);
                }
            }
        }
    }
}
