//! A warning about stiffness comes when a body is far from what it should be, and says by how much.

use pbd2d::prelude::*;

use super::{changed, read};
use crate::common::*;

fn said(simulation: &Simulation) -> String {
    Vec::from_iter(simulation.warnings().iter().map(ToString::to_string)).join("\n")
}

/// A cantilever of 2 × 0.2 m, which by Timoshenko sags 11.9 mm. Returns its share of that, and its warnings.
fn beam(points: (usize, usize), substeps: u32, passes: u32) -> (f64, String) {
    let scene = format!(
        r#"settings: (substeps: {substeps}, sleep: false, damping: 3.5, gravity: (0, -0.1962)), entities: {{"b": [
            Body(shape: Rectangle(size: (2, 0.2), points: {points:?}), at: (1, 0)), Elastic(young: 10000), Lock(inside: [((-0.01, -1), (0.01, 1))]),
        ]}}"#
    );
    let mut simulation = changed(read(&scene), &[&format!("passes.Elastic={passes}")]);
    run(&mut simulation, 200);
    ((-0.1 - place(&simulation, "b", points.0 - 1).y) / 0.0119, said(&simulation))
}

#[test]
fn a_beam_two_points_thick_is_said_to_sag_what_it_does() {
    let (share, warnings) = beam((11, 2), 100, 1);
    assert_near(share, 0.29, 0.01);
    assert!(warnings.contains("sags about 29% of"), "{warnings}");
}

#[test]
fn passes_count_towards_the_stiffness_of_a_solid() {
    let ((one, warned), (sixteen, unwarned)) = (beam((41, 5), 32, 1), beam((41, 5), 32, 16));
    assert!(one > 1.5 * sixteen && warned.contains("it will be softer"), "{one} {warned}");
    assert!((0.8..1.0).contains(&sixteen) && unwarned.is_empty(), "{sixteen} {unwarned}");
}

#[test]
fn a_rod_that_bends_too_easily_is_told_by_how_much_and_what_it_needs() {
    let rod = r#"settings: (sleep: false, damping: 4, gravity: (0, -0.05)), entities: {"r": [
        Body(shape: Line(to: (1, 0), points: 21)), EdgeLength(), StencilBending(compliance: 0.01), Lock(points: [0, 1]),
    ]}"#;
    // Each joint turns by the moment of the rod beyond it, which lowers the tip by that times their distance.
    let sag: f64 =
        (1..20).map(|beyond| 0.01 * 0.05 * (f64::from(beyond) / 20.0).powi(3) / 2.0).sum();
    let mut simulation = start(rod);
    run(&mut simulation, 400);
    assert_near(-place(&simulation, "r", 20).y / sag, 8.0, 0.8);
    assert!(
        said(&simulation).contains("about 8 times as soft as this; it needs 68,"),
        "{}",
        said(&simulation)
    );

    simulation.set_substeps(68).unwrap();
    run(&mut simulation, 400);
    assert_near(-place(&simulation, "r", 20).y / sag, 1.0, 0.1);
    assert_eq!(said(&simulation), "");
}
