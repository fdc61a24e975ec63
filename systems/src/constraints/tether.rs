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

use super::solver::{Method, check_relaxation};
use crate::ink::INKS;
use crate::maths::chunks::for_each_chunk;

/// A reach is revealed from this share of its length on.
const TAUT: f64 = 0.999;

params! {
    /// Pulls back each point that is further from a hard lock than it is along the mesh at rest.
    pub struct Tether {
        /// How the constraints of a pass see each other's corrections.
        method: Method = Method::GaussSeidel,
        /// Multiplies each correction. From about 1.5 to 1.9, many passes converge sooner.
        relaxation: f64 = 1.0 => check_relaxation,
    }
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
                self.pull(places, first, &reaches[from..to], anchors);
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

impl Tether {
    /// Applies the reaches of the points from `first` on, which are at `places`.
    fn pull(&self, places: &mut [DVec2], first: usize, reaches: &[Reach], anchors: &[DVec2]) {
        let goal = |place: DVec2, &Reach { anchor, length, .. }: &Reach| {
            let (anchor, offset) = (anchors[anchor as usize], place - anchors[anchor as usize]);
            (offset.length_squared() > length * length)
                .then(|| anchor + offset * (length / offset.length()))
        };
        if *self == Self::default() {
            for reach in reaches {
                let place = &mut places[reach.point as usize - first];
                goal(*place, reach).into_iter().for_each(|goal| *place = goal);
            }
            return;
        }
        for together in reaches.chunk_by(|a, b| a.point == b.point && self.method == Method::Jacobi)
        {
            let place = &mut places[together[0].point as usize - first];
            let shift: DVec2 =
                together.iter().filter_map(|reach| Some(goal(*place, reach)? - *place)).sum();
            *place += shift * (self.relaxation / together.len() as f64);
        }
    }
}
