//! Each constraint's SIMD kernel against a plain scalar version, on seeded random bodies.
//!
//! The references know only the constraint C, and take its gradient by differences. Constraints
//! share no point, so their order does not matter.

use std::f64::consts::{PI, TAU};

use pbd2d::prelude::*;

use crate::common::*;

/// Counts that leave a batch partly filled, that fill some exactly, and that span several partitions.
const COUNTS: [usize; 10] = [1, 2, 3, 4, 7, 8, 9, 16, 37, 2300];
const H: f64 = 1.0 / 60.0;

/// A length, an area or an angle. The constraint is its difference from the rest value.
struct Kind<const N: usize> {
    name: &'static str,
    measure: fn([DVec2; N]) -> f64,
    difference: fn(f64, f64) -> f64,
    /// The fields of a `Mesh` with one constraint on each group of points.
    elements: fn(&[[usize; N]]) -> String,
}

const EDGE_LENGTH: Kind<2> = Kind {
    name: "EdgeLength",
    measure: |[a, b]| a.distance(b),
    difference: |now, rest| now - rest,
    elements: |groups| format!("edges: {:?}", Vec::from_iter(groups.iter().map(|&[a, b]| (a, b)))),
};

const TRIANGLE_AREA: Kind<3> = Kind {
    name: "TriangleArea",
    measure: |[a, b, c]| (b - a).perp_dot(c - a),
    difference: |now, rest| now - rest,
    elements: |groups| {
        format!("triangles: {:?}", Vec::from_iter(groups.iter().map(|&[a, b, c]| (a, b, c))))
    },
};

const STENCIL_BENDING: Kind<3> = Kind {
    name: "StencilBending",
    measure: |[a, b, c]| (b - a).perp_dot(c - b).atan2((b - a).dot(c - b)),
    difference: |now, rest| (now - rest + PI).rem_euclid(TAU) - PI,
    elements: |groups| {
        let edges = groups.iter().flat_map(|&[a, b, c]| [(a, b), (b, c)]);
        format!("edges: {:?}", Vec::from_iter(edges))
    },
};

#[derive(Clone, Copy)]
struct Solver {
    stiffness: f64,
    compliance: f64,
    passes: u32,
}

impl<const N: usize> Kind<N> {
    fn gradient(&self, p: [DVec2; N], corner: usize) -> DVec2 {
        const STEP: f64 = 1e-5;
        let nudged = |by: DVec2| {
            let mut p = p;
            p[corner] += by * STEP;
            (self.measure)(p)
        };
        let slope = |axis: DVec2| (self.difference)(nudged(axis), nudged(-axis)) / (2.0 * STEP);
        DVec2::new(slope(DVec2::X), slope(DVec2::Y))
    }

    fn reference(&self, mut p: [DVec2; N], w: [f64; N], rest: f64, solver: Solver) -> [DVec2; N] {
        let (a, mut lambda) = (solver.compliance / (H * H), 0.0);
        for _ in 0..solver.passes {
            let gradients: [_; N] = std::array::from_fn(|corner| self.gradient(p, corner));
            let weight: f64 = (0..N).map(|i| w[i] * gradients[i].length_squared()).sum();
            if weight > 0.0 {
                let error = (self.difference)((self.measure)(p), rest);
                let change = -solver.stiffness * (error + a * lambda) / (weight + a);
                lambda += change;
                (0..N).for_each(|i| p[i] += w[i] * gradients[i] * change);
            }
        }
        p
    }

    /// `pose` makes the rest pose of one constraint, and `disturbance` is how far points leave it.
    fn compare(&self, pose: impl Fn(&mut Random) -> [DVec2; N], disturbance: f64) {
        let solvers = [(1.0, 0.0, 1), (0.3, 0.0, 1), (0.8, 1e-3, 1), (0.6, 2e-4, 3)];
        for (count, (stiffness, compliance, passes)) in
            COUNTS.into_iter().flat_map(|count| solvers.map(|solver| (count, solver)))
        {
            let mut random = Random(count as u64);
            let order = random.permutation(N * count);
            let groups = order.as_chunks::<N>().0;
            let mut rest = vec![DVec2::ZERO; N * count];
            for group in groups {
                let (at, degrees) = (random.vector(5.0), random.between(0.0, 360.0));
                for (point, place) in group.iter().zip(pose(&mut random)) {
                    rest[*point] = at + turned(place, degrees);
                }
            }
            let start = Vec::from_iter(rest.iter().map(|at| *at + random.vector(disturbance)));
            let masses = random.masses(N * count);
            let locked = |point: &usize| point % 7 == 1;

            let mut expected = start.clone();
            for group in groups {
                let w = group.map(|point| if locked(&point) { 0.0 } else { 1.0 / masses[point] });
                let rest = (self.measure)(group.map(|point| rest[point]));
                let solver = Solver { stiffness, compliance, passes };
                let solved = self.reference(group.map(|point| start[point]), w, rest, solver);
                group.iter().zip(solved).for_each(|(point, place)| expected[*point] = place);
            }

            let (name, elements) = (self.name, (self.elements)(groups));
            let simulation = only(
                &format!("Repeat(times: {passes}, systems: [{name}()])"),
                &format!(
                    r#""body": [
                        Body(shape: Mesh(points: {}, {elements}), positions: {}, masses: {masses:?}),
                        {name}(stiffness: {stiffness}, compliance: {compliance}), Lock(points: {:?}),
                    ]"#,
                    list(&rest),
                    list(&start),
                    Vec::from_iter((0..N * count).filter(locked)),
                ),
            );
            at_every_level(simulation, |points| assert_all_at(points.positions(), &expected, 1e-8));
        }
    }
}

#[test]
fn edge_length_matches_its_scalar_reference() {
    EDGE_LENGTH.compare(|random| [DVec2::ZERO, DVec2::X * random.between(1.0, 2.0)], 0.3);
}

#[test]
fn triangle_area_matches_its_scalar_reference_in_either_winding_and_when_inverted() {
    // The triangles are so low that the disturbance turns many of them inside out.
    let pose = |random: &mut Random| {
        let height = random.between(0.05, 0.4).copysign(random.between(-1.0, 1.0));
        [DVec2::ZERO, DVec2::X * 3.0, DVec2::new(random.between(1.2, 1.8), height)]
    };
    TRIANGLE_AREA.compare(pose, 0.2);
}

#[test]
fn stencil_bending_matches_its_scalar_reference_at_every_rest_angle() {
    // The disturbance stays below the turn that one pass may make.
    let pose = |random: &mut Random| {
        let onward = turned((random.between(1.0, 2.0), 0.0), random.between(-180.0, 180.0));
        [DVec2::NEG_X * random.between(1.0, 2.0), DVec2::ZERO, onward]
    };
    STENCIL_BENDING.compare(pose, 0.07);
}

#[test]
fn a_rope_at_rest_is_left_alone_and_so_are_the_lone_points_after_it_in_the_next_partition() {
    let places = Vec::from_iter((0..2200).map(|point| DVec2::X * f64::from(point)));
    let edges = Vec::from_iter((0..1000).map(|point| (point, point + 1)));
    let body = format!(
        "Body(shape: Mesh(points: {}, edges: {edges:?}), masses: {:?})",
        list(&places),
        [1; 2200]
    );
    let mut simulation = weightless(&format!(r#""rope": [{body}, EdgeLength(compliance: 1e-3)]"#));
    run(&mut simulation, 1);
    assert_all_at(points(&simulation, "rope").positions(), &places, 1e-12);
}
