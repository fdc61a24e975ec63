//! Restitution.

use super::support::*;
use crate::common::*;

/// The heights of the centre, less `rest`, at the top of each flight.
fn tops(body: &str, restitution: f64, rest: f64, frames: u64) -> (Vec<f64>, f64) {
    let mut simulation = awake(
        &format!(r#""m": (restitution: {restitution})"#),
        &format!(r#"{FLOOR}, "x": [{body}]"#),
    );
    let poses = series(&mut simulation, frames, |own| pose(own, "x"));
    let turns =
        poses.windows(2).filter(|pair| pair[0].velocity.y > 0.0 && pair[1].velocity.y <= 0.0);
    let tops =
        turns.map(|pair| pair[0].center.y - rest + pair[0].velocity.y.powi(2) / (2.0 * GRAVITY));
    (tops.collect(), largest(poses.iter().map(|own| own.spin.abs())))
}

#[test]
fn a_ball_and_a_box_that_lands_flat_rise_to_e_squared_of_their_height_without_spin() {
    let fields = r#"at: (0, 2.25), material: "m""#;
    for body in [disc(0.25, fields), block((1.0, 0.5), fields)] {
        for restitution in [0.3, 0.5, 0.8, 1.0] {
            let (tops, spin) = tops(&body, restitution, 0.25, 120);
            assert_share(tops[0], 2.0 * restitution * restitution, 0.02);
            assert!(spin < 0.01, "{spin} °/s at {restitution}");
        }
    }
}

#[test]
fn a_perfect_bounce_gains_nothing_in_a_hundred() {
    let fields = r#"at: (0, 1.25), material: "m""#;
    for body in [disc(0.25, fields), block((1.0, 0.5), fields)] {
        let (tops, _) = tops(&body, 1.0, 0.25, 5600);
        assert!(tops.len() >= 100, "{tops:?}");
        // A bounce costs at most the fall of one substep.
        assert!(
            tops.windows(2)
                .all(|pair| pair[0] - pair[1] < 1.05 * (2.0 * GRAVITY * pair[0]).sqrt() * SUBSTEP),
            "{tops:?}"
        );
        assert!(largest(tops.iter().copied()) <= 1.0 + 1e-6, "{tops:?}");
    }
}

#[test]
fn a_blow_runs_through_a_row_of_balls_and_leaves_with_the_last() {
    for speed in [0.5, 2.0, 20.0] {
        let mut simulation = afloat(
            r#""steel": (restitution: 1, friction: 0)"#,
            &format!(
                r#""first": [{}], "ball": [{}, Copies(count: (4, 1), pitch: (0.201, 0))]"#,
                disc(
                    0.1,
                    &format!(r#"at: (-0.201, 0), velocity: ({speed}, 0), material: "steel""#)
                ),
                disc(0.1, r#"material: "steel""#)
            ),
        );
        let before = kinetic_energy(&simulation);
        run(&mut simulation, 30);
        assert_share(pose(&simulation, "ball#4").velocity.x, speed, 0.05);
        assert!(kinetic_energy(&simulation) <= before * (1.0 + 1e-6));
    }
}

#[test]
fn overlap_is_removed_without_speed() {
    let jelly = "Body(shape: Rectangle(), at: (0.4, 0.1)), EdgeLength(compliance: 1e-3), TriangleArea(), Collider()";
    let wall = "Obstacle(shape: Rectangle(size: (1, 1)), at: (0.4, 0.1))";
    for other in [
        &*block((1.0, 1.0), "at: (0.4, 0.1), angle: 10"),
        &disc(0.5, "at: (0.4, 0.1)"),
        jelly,
        wall,
    ] {
        let mut simulation =
            afloat("", &format!(r#""x": [{}], "other": [{other}]"#, block((1.0, 1.0), "")));
        let energy = largest(series(&mut simulation, 120, kinetic_energy));
        assert!(energy < 1e-4, "{energy} J with {other}");
        assert_apart(&simulation, other);
        assert!(center(&simulation, "x").length() > 0.2, "{other}");
    }
}

#[test]
fn a_bounce_early_in_a_frame_is_reported_where_it_was() {
    let ball = disc(0.1, r#"at: (0, 0.12), velocity: (0, -20), material: "lively""#);
    let mut simulation =
        afloat(r#""lively": (restitution: 1)"#, &format!(r#"{FLOOR}, "ball": [{ball}]"#));
    run(&mut simulation, 1);
    let contacts = pbd2d::contacts::of(simulation.world(), id(&simulation, "ball"));
    assert!(center(&simulation, "ball").y > 0.35);
    // The ball goes 4 cm in a substep.
    assert_at(contacts[0].place, (0.0, 0.0), 0.05);
}
