//! The three reference modes, and the smoothing of what is drawn.

use pbd2d::prelude::*;

use super::support::*;
use crate::common::*;

const ELASTIC: &str = include_str!("../../demos/schedules/elastic.ron");
const MATRIX: &str = include_str!("../../demos/schedules/matrix.ron");
const MATRIX_ELASTIC: &str = include_str!("../../demos/schedules/matrix-elastic.ron");

/// A unit bob at (1, −1), after one step of 1 s under a gravity of 1.
fn bob(schedule: &str, mode: &str) -> Simulation {
    let body = format!(
        r#""bob": [Body(shape: Line(to: (1, -1), points: 2), masses: [1, 1]), EdgeLength(), Lock(points: [0]), {mode}]"#
    );
    let mut simulation = scene_with(
        "rate: 1, substeps: 1, gravity: (0, -1)",
        &format!("schedule: {schedule},"),
        &body,
    );
    assert!(simulation.warnings().is_empty());
    run(&mut simulation, 1);
    simulation
}

#[test]
fn each_mode_takes_the_step_that_was_worked_out_by_hand() {
    for (schedule, mode, expected) in [
        (ELASTIC, "SolverMode(matrix: false)", (0.643941, -1.287883)),
        (MATRIX, "SolverMode(relaxation: false)", (0.5, -1.5)),
        (MATRIX_ELASTIC, "SolverMode()", (0.448863, -1.346589)),
    ] {
        assert_at(place(&bob(schedule, ""), "bob", 1), expected, 1e-6);
        assert_at(place(&bob(MATRIX_ELASTIC, mode), "bob", 1), expected, 1e-6);
    }
}

#[test]
fn smoothing_holds_back_the_picture_and_not_the_motion() {
    let simulation = bob(&MATRIX.replace("time: 0.05", "time: 3"), "");
    assert_at(place(&simulation, "bob", 1), (0.5, -1.5), 1e-6);
    let mesh = simulation.world().get::<RenderMesh>(id(&simulation, "bob")).unwrap();
    assert_at(mesh.vertices()[1].as_dvec2(), (0.875, -1.125), 1e-6);
}
