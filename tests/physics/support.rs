//! Seeded inputs, and pieces of scenes.

use pbd2d::prelude::*;

use crate::common::*;

/// The default substep, in seconds.
pub const SUBSTEP: f64 = 1.0 / 480.0;

/// SplitMix64, so that a failure is the same on every run.
pub struct Random(pub u64);

impl Random {
    pub fn between(&mut self, least: f64, most: f64) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        least + (most - least) * ((bits ^ (bits >> 31)) >> 11) as f64 / (1_u64 << 53) as f64
    }

    pub fn vector(&mut self, reach: f64) -> DVec2 {
        DVec2::new(self.between(-reach, reach), self.between(-reach, reach))
    }

    pub fn vectors(&mut self, count: usize, reach: f64) -> Vec<DVec2> {
        (0..count).map(|_| self.vector(reach)).collect()
    }

    pub fn masses(&mut self, count: usize) -> Vec<f64> {
        (0..count).map(|_| self.between(0.1, 5.0)).collect()
    }

    /// The numbers below `count`, in any order.
    pub fn permutation(&mut self, count: usize) -> Vec<usize> {
        let mut order = Vec::from_iter(0..count);
        for last in 1..count {
            order.swap(last, self.between(0.0, (last + 1) as f64) as usize);
        }
        order
    }
}

/// Vectors as a RON list.
pub fn list(vectors: &[DVec2]) -> String {
    format!("{:?}", Vec::from_iter(vectors.iter().map(|vector| (vector.x, vector.y))))
}

/// A scene without gravity.
pub fn weightless(entities: &str) -> Simulation {
    start(&format!("settings: (gravity: (0, 0)), entities: {{ {entities} }}"))
}

/// A scene whose frame is one substep of 1/60 s, in which only `systems` run.
pub fn only(systems: &str, entities: &str) -> Simulation {
    start(&format!(
        "settings: (substeps: 1), schedule: Schedule(substep: [{systems}]), entities: {{ {entities} }}"
    ))
}

pub fn position(simulation: &Simulation, name: &str, point: usize) -> DVec2 {
    points(simulation, name).positions()[point]
}

pub fn mesh(simulation: &Simulation, name: &str) -> RestMesh {
    RestMesh::clone(&simulation.world().get(id(simulation, name)).expect("it is a body"))
}

pub fn pointer(simulation: &mut Simulation) -> &mut Pointer {
    simulation.world_mut().resource_or_default()
}

/// `vector` turned counter-clockwise.
pub fn turned(vector: impl Into<DVec2>, degrees: f64) -> DVec2 {
    DVec2::from_angle(degrees.to_radians()).rotate(vector.into())
}

/// The largest change in length of any edge, as a share of its rest length.
pub fn peak_strain(simulation: &Simulation, name: &str) -> f64 {
    let (mesh, points) = (mesh(simulation, name), points(simulation, name));
    let length =
        |places: &[DVec2], [a, b]: [u32; 2]| places[a as usize].distance(places[b as usize]);
    let strain =
        |edge: &[u32; 2]| length(points.positions(), *edge) / length(mesh.positions(), *edge);
    mesh.edges().iter().map(|edge| (strain(edge) - 1.0).abs()).fold(0.0, f64::max)
}

#[track_caller]
pub fn assert_all_at(found: &[DVec2], expected: &[DVec2], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    for (point, (found, expected)) in found.iter().zip(expected).enumerate() {
        let distance = found.distance(*expected);
        assert!(distance <= tolerance, "point {point}: found {found}, expected {expected}");
    }
}
