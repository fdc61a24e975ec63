//! Damping means the same at any rate.

use super::*;

#[test]
fn the_terminal_speed_is_the_pull_over_the_damping() {
    let pulls = [
        ("acceleration: (6, 0)", ""),
        ("", "Force(points: [0, 1], force: (6, 0))"),
        ("acceleration: (6, 0)", "Direct()"),
        ("", "Force(points: [0, 1], force: (6, 0)), Direct()"),
    ];
    for (field, component) in pulls {
        for (rate, substeps) in [(30, 1), (60, 8), (240, 16)] {
            for damping in [20.0, 480.0, 1000.0, 1e5] {
                let mut simulation = start(&format!(
                    r#"settings: (rate: {rate}, substeps: {substeps}, gravity: (0, 0), damping: {damping}, sleep: false),
                    entities: {{ "x": [Body(shape: Line(points: 2), masses: [1, 1], {field}), EdgeLength(), {component}] }}"#
                ));
                run(&mut simulation, rate);
                let before = center(&simulation, "x");
                run(&mut simulation, rate);
                let share = (center(&simulation, "x") - before).x / (6.0 / damping);
                assert!(
                    (share - 1.0).abs() < 1e-3,
                    "{share} with {field}{component} at {rate} × {substeps}, damping {damping}"
                );
            }
        }
    }
}

#[test]
fn a_spring_sags_as_far_under_any_damping() {
    for damping in [100, 1000] {
        let mut simulation = start(&format!(
            r#"settings: (damping: {damping}, sleep: false), entities: {{ "x": [
                Body(shape: Line(to: (0, -1), points: 2), masses: [1, 1]), EdgeLength(compliance: 1e-4), Lock(points: [0]),
            ] }}"#
        ));
        run(&mut simulation, 120);
        assert_near(place(&simulation, "x", 1).y, -1.0 - 1e-4 * GRAVITY, 1e-6);
    }
}

#[test]
fn wind_carries_a_damped_body_at_the_speed_where_the_two_balance() {
    for solver in ["", "Direct()"] {
        for damping in [5.0, 470.0] {
            let mut simulation = start(&format!(
                r#"settings: (gravity: (0, 0), damping: {damping}), entities: {{ "x": [
                    Body(shape: Line(to: (0, 1), points: 2), masses: [0.001, 0.001]), EdgeLength(),
                    Wind(velocity: (5, 0), drag: 1000), {solver}
                ] }}"#
            ));
            run(&mut simulation, 30);
            // Each point has half a metre of the line.
            let drag = 1000.0 * 0.5 / 0.001;
            assert_at(
                points(&simulation, "x").velocity(),
                (5.0 * drag / (drag + damping), 0.0),
                1e-3,
            );
        }
    }
}

#[test]
fn neither_goals_nor_more_passes_change_what_damping_does() {
    for (component, speed) in [
        ("Velocity(linear: (1, 0))", 1.0),
        ("Velocity(linear: (1, 0)), Direct()", 1.0),
        ("", 0.002),
    ] {
        let passes = if component.is_empty() { 3 } else { 1 };
        let mut simulation = start(&format!(
            r#"settings: (gravity: (10, 0), damping: 5000, sleep: false),
            schedule: Standard(replace: {{"joints": [Repeat(times: {passes}, systems: [Section(name: "joints")])]}}),
            entities: {{ "x": [Body(shape: Line(points: 2)), EdgeLength(), {component}] }}"#
        ));
        run(&mut simulation, 30);
        assert_near(points(&simulation, "x").velocity().x / speed, 1.0, 1e-3);
    }
}
