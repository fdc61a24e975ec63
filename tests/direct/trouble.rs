//! Structures that are singular, impossible or wrongly described.

use pbd2d::{events::Unsolved, prelude::*};

use super::support::*;
use crate::common::*;

#[test]
fn a_linkage_passes_through_its_collinear_pose() {
    let text = include_str!("../../demos/scenes/model-swing.ron")
        .replace("EdgeLength()", "EdgeLength(), Direct()");
    let (mut simulation, mut lowest) = (try_start(&text).unwrap(), 0.0_f64);
    let Record { strain, gain, .. } = record(&mut simulation, 600, |simulation| {
        lowest = lowest.min(place(simulation, "model", 1).y)
    });
    assert!(strain <= 1e-6 && gain <= 0.0 && lowest < -7.0, "{strain}, {gain}, {lowest}");
}

#[test]
fn rigid_bars_that_start_at_the_wrong_length_are_mended_without_a_jerk() {
    for scale in [0.0, 0.5, 2.0] {
        let places = Vec::from_iter((0..=100).map(|i| (0.1 * scale * f64::from(i), 0.0)));
        let body = chain((0.0, 0.0), (10.0, 0.0), &format!("positions: {places:?}"));
        let entities = format!(r#""chain": [{body}, EdgeLength(), Direct(), Lock(points: [0])]"#);
        let mut simulation = scene_with("gravity: (0, 0)", "", &entities);
        assert_within("the energy of mending", record(&mut simulation, 10, |_| ()).gain, ..1e-3);
        assert!(strain(&simulation) <= 1e-5);
    }
}

#[test]
fn an_edge_of_no_length_is_a_hinge() {
    let mesh = "Mesh(points: [(0, 0), (1, 0), (1, 0), (2, 0)], edges: [(0, 1), (1, 2), (2, 3)])";
    let body = format!(
        r#""arm": [Body(shape: {mesh}, masses: [1, 1, 1, 1]), EdgeLength(), Direct(), Lock(points: [0])]"#
    );
    let mut simulation = scene(8, &body);
    record(&mut simulation, 50, |simulation| {
        assert_at(place(simulation, "arm", 1), place(simulation, "arm", 2), 1e-9)
    });
    assert!(place(&simulation, "arm", 3).y < -1.0);
}

/// Small frames whose locks tear them out of shape, of which a few defeat the solver.
#[test]
fn a_solve_that_fails_is_reported_and_leaves_the_body_sane() {
    let (mut random, mut failures) = (fastrand::Rng::with_seed(6), 0);
    for _ in 0..300 {
        let count = random.usize(3..8);
        let places = Vec::from_iter((0..count).map(|_| (random.f64(), random.f64() + 0.1)));
        let pairs = (0..count).flat_map(|i| (0..i).map(move |j| (i, j)));
        let edges = Vec::from_iter(pairs.filter(|(i, j)| j + 1 == *i || random.f64() < 0.4));
        let masses = Vec::from_iter((0..count).map(|_| 10.0_f64.powi(random.i32(-2..=2))));
        let entities = format!(
            r#"{FLOOR} "frame": [Body(shape: Mesh(points: {places:?}, edges: {edges:?}), masses: {masses:?}),
                EdgeLength(), Direct(), Collider(), Lock(points: [0]), Lock(points: [{}], target: {:?})]"#,
            count - 1,
            (random.i32(-2..=2), random.i32(0..=2))
        );
        let mut simulation = scene(1, &entities);
        for _ in 0..20 {
            run(&mut simulation, 1);
            let events = simulation.world().events::<Unsolved>();
            assert!(
                events.len() <= 1
                    && events.iter().all(|event| event.body == id(&simulation, "frame"))
            );
            failures += events.len();
            assert!(
                points(&simulation, "frame").positions().iter().all(|at| at.length() < 10.0),
                "{entities}"
            );
            assert!(forces(&simulation, "frame").iter().all(|force| force.is_finite()));
        }
    }
    assert_within("the failed solves in 6,000", failures as f64, 1.0..300.0);
}

fn rope(components: &str) -> pbd2d::Result<Simulation> {
    try_start(&format!(
        "Scene(entities: {{\n\"rope\": [Body(shape: Line()), {components}],\n\"other\": [Body(shape: Line())]}})"
    ))
}

#[test]
fn wrong_settings_are_refused_by_name() {
    for (components, cause) in [
        ("Direct()", "needs an EdgeLength"),
        ("EdgeLength(), Direct(max_tension: 0)", "max_tension"),
        ("EdgeLength(), Direct(max_compression: -5)", "max_compression"),
        ("EdgeLength(), Direct(tolerance: 0)", "tolerance"),
    ] {
        let error = rope(components).expect_err(components).to_string();
        assert!(error.contains(cause) && error.contains("test.ron:2"), "{error}");
    }
}

#[test]
fn what_would_be_ignored_is_warned_of() {
    for (components, cause) in [
        ("EdgeLength(stiffness: 0.5)", Some("`stiffness`")),
        ("EdgeLength(compression_stiffness: 0.5)", Some("`compression_stiffness`")),
        ("EdgeLength(), Tear(strain: 0.1)", Some("Tear")),
        ("EdgeLength(), Plastic()", Some("Plastic")),
        ("EdgeLength(), Tether(), Lock(points: [0])", Some("Tether")),
        (
            r#"EdgeLength(), Connector(a: "rope", b: "other", pairs: [(0, 0)], share: 0.2)"#,
            Some("`share`"),
        ),
        (
            "EdgeLength(compliance: 1e-3, compression_stiffness: 0), Tear(strain: 0.1), Plastic()",
            None,
        ),
    ] {
        let warnings = rope(&format!("Direct(), {components}")).unwrap().warnings();
        let warnings = Vec::from_iter(warnings.iter().map(ToString::to_string));
        assert_eq!(warnings.len(), usize::from(cause.is_some()), "{components}: {warnings:?}");
        assert!(cause.is_none_or(|cause| warnings[0].contains(cause)), "{warnings:?}");
    }
}
