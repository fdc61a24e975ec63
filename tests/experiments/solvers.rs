//! Jacobi's method, over-relaxation and vertex block descent.

use pbd2d::{prelude::*, state_hash};

use super::{changed, read};
use crate::common::*;

/// A sheet of 7 × 5 points whose diagonals mirror each other, hanging by its upper corners.
fn sheet(substeps: u32, constraints: &str, systems: &str) -> Simulation {
    let places = Vec::from_iter(
        (0..35).map(|point| DVec2::new(f64::from(point % 7 - 3), f64::from(point / 7 - 4)) / 4.0),
    );
    let cells = (0..28).filter(|point| point % 7 < 6).map(|low| [low, low + 1, low + 8, low + 7]);
    let triangles =
        cells.flat_map(
            |[a, b, c, d]| if a % 7 < 3 { [(a, b, c), (a, c, d)] } else { [(a, b, d), (b, c, d)] },
        );
    changed(
        read(&format!(
            r#"settings: (substeps: {substeps}, damping: 12, sleep: false),
        schedule: Schedule(substep: [StepStart(), PositionHard(), {systems}, StepEnd()]),
        entities: {{"sheet": [Body(shape: Mesh(points: {}, triangles: {:?})), {constraints}, Lock(points: [28, 34])]}}"#,
            list(&places),
            Vec::from_iter(triangles)
        )),
        &[],
    )
}

fn sag(substeps: u32, constraints: &str, passes: u32, systems: &str) -> f64 {
    let mut simulation =
        sheet(substeps, constraints, &format!("Repeat(times: {passes}, systems: [{systems}])"));
    run(&mut simulation, 120);
    -1.0 - place(&simulation, "sheet", 3).y
}

/// XPBD adds up its forces along the path of the passes, which leaves an error of the order of h².
#[test]
fn the_sag_of_an_elastic_sheet_closes_on_that_of_block_descent_with_the_square_of_the_substep() {
    let exact = sag(2, "Elastic(young: 100)", 40, "BlockDescent()");
    let gap = |substeps, passes, system| {
        (sag(substeps, "Elastic(young: 100)", passes, system) / exact - 1.0).abs()
    };
    for (passes, system) in [(60, "Elastic()"), (300, "Elastic(method: Jacobi)")] {
        assert!(gap(8, passes, system) < 1e-3, "{system}");
    }
    for system in ["Elastic()", "Elastic(relaxation: 1.4)"] {
        assert!(gap(8, 60, system) < gap(2, 60, system) / 10.0, "{system}");
    }
}

#[test]
fn with_passes_enough_all_methods_give_one_sag() {
    for (constraints, systems) in [
        ("EdgeLength(compliance: 0.01)", "EdgeLength(#)"),
        (
            "EdgeLength(compliance: 0.01, compression_compliance: 0.05), TriangleArea(compliance: 0.002)",
            "EdgeLength(#), TriangleArea(#)",
        ),
    ] {
        let reference = sag(2, constraints, 60, &systems.replace('#', ""));
        assert!(reference > 0.05, "{reference}");
        for (passes, systems) in [
            (1000, systems.replace('#', "method: Jacobi")),
            (60, systems.replace('#', "relaxation: 1.4")),
            (40, "BlockDescent()".into()),
        ] {
            let sag = sag(2, constraints, passes, &systems);
            assert!(
                (sag / reference - 1.0).abs() < 1e-3,
                "{systems} on {constraints}: {sag} against {reference}"
            );
        }
    }
}

#[test]
fn jacobi_keeps_a_symmetric_sheet_symmetric() {
    let lean = |method: &str| {
        let systems = format!(
            "Repeat(times: 3, systems: [EdgeLength(method: {method}), TriangleArea(method: {method})])"
        );
        let mut simulation =
            sheet(2, "EdgeLength(compliance: 0.01), TriangleArea(compliance: 0.002)", &systems);
        run(&mut simulation, 120);
        let places = points(&simulation, "sheet").positions().to_vec();
        let gaps = places.chunks(7).flat_map(|row| {
            (0..7).map(|column| (row[column] * DVec2::new(-1.0, 1.0)).distance(row[6 - column]))
        });
        gaps.fold(0.0, f64::max)
    };
    assert!(lean("Jacobi") < 1e-12 && lean("GaussSeidel") > 1e-5);
}

#[test]
fn over_relaxation_converges_sooner_and_jacobi_later() {
    let left = |fields: &str| {
        let mut simulation = sheet(
            2,
            "EdgeLength(compliance: 1e-4)",
            &format!("Repeat(times: 100, systems: [EdgeLength({fields})])"),
        );
        simulation.step_watching(0).unwrap()[0].residuals[99]
    };
    let [jacobi, plain, over] = ["method: Jacobi", "", "relaxation: 1.7"].map(left);
    assert!(over < plain / 2.0 && plain < jacobi / 2.0, "{jacobi} {plain} {over}");
}

#[test]
fn jacobi_keeps_the_momentum_of_a_body_of_several_partitions_and_of_overlapping_groups() {
    for (body, system) in [
        (
            "Body(shape: Rectangle(points: (70, 70)), spin: 500), EdgeLength(compliance: 0.1)",
            "EdgeLength",
        ),
        (
            "Body(shape: Line(points: 4), masses: [1, 2, 3, 4], spin: 500), ShapeMatching(groups: [[0, 1, 2], [1, 2, 3], [2, 3]])",
            "ShapeMatching",
        ),
    ] {
        let scene = read(&format!(r#"{NO_GRAVITY}, entities: {{"it": [{body}]}}"#));
        let mut simulation = changed(
            scene,
            &[&format!("systems.{system}.method=Jacobi"), &format!("passes.{system}=4")],
        );
        let before = points(&simulation, "it").velocity();
        run(&mut simulation, 5);
        assert_at(points(&simulation, "it").velocity(), before, 1e-9);
    }
}

#[test]
fn tethers_hold_by_either_method() {
    for fields in ["method: Jacobi", "relaxation: 1.3"] {
        let systems = format!("Repeat(times: 40, systems: [Tether({fields})])");
        let mut simulation = only(
            &format!("StepStart(), PositionHard(), {systems}, StepEnd()"),
            r#""it": [Body(shape: Line(to: (0, -1), points: 3)), Tether(), Lock(points: [0, 1])]"#,
        );
        run(&mut simulation, 30);
        assert_near(place(&simulation, "it", 2).y, -1.0, 1e-3);
    }
}

#[test]
fn block_descent_stands_in_the_standard_schedule_through_a_cut_and_a_restore() {
    let scene = r#"schedule: Standard(without: ["TriangleArea", "Elastic"], replace: {"EdgeLength": [Repeat(times: 8, systems: [BlockDescent()])]}),
        entities: {"floor": [Ground()], "box": [Body(shape: Rectangle(), at: (0, 1)), EdgeLength(), TriangleArea(), Collider()]},
        actions: [Cut(time: 0.6, from: (0.1, -1), to: (0.1, 3))]"#;
    let (mut whole, mut resumed) = (start(scene), start(scene));
    assert!(whole.warnings().is_empty(), "{:?}", whole.warnings());
    run(&mut whole, 30);
    resumed.restore(&whole.snapshot()).unwrap();
    for _ in 0..300 {
        run(&mut whole, 1);
        run(&mut resumed, 1);
        assert!(whole.residuals().iter().all(|(_, residual)| residual.is_finite()));
    }
    assert_eq!(state_hash(whole.world()), state_hash(resumed.world()));
    let pieces = all::<Points>(&whole);
    assert_eq!(pieces.len(), 2);
    pieces.iter().for_each(|piece| assert_near(piece.center().y, 0.5, 0.01));
}
