//! Fast and small against thin.

use pbd2d::prelude::*;

use super::support::*;
use crate::common::*;

/// Fires a 5 cm disc and a 5 cm box along x at 200 m/s, from 20 places each. `has_passed` is asked after each frame.
fn assert_stops(target: &str, has_passed: impl Fn(&Simulation, DVec2) -> bool) {
    for shape in ["Circle(radius: 0.025)", "Rectangle(size: (0.05, 0.05), points: (2, 2))"] {
        for offset in (0..20).map(f64::from) {
            let fields = format!(
                "at: ({}, {}), angle: {}, velocity: (200, 0)",
                -2.0 - 0.0213 * offset,
                0.0171 * offset - 0.16,
                7.0 * offset
            );
            let mut simulation = afloat(
                "",
                &format!(r#""shot": [{}], "target": [{target}]"#, rigid(shape, &fields)),
            );
            for frame in 0..6 {
                run(&mut simulation, 1);
                let shot = center(&simulation, "shot");
                assert!(
                    !has_passed(&simulation, shot),
                    "{shape}, offset {offset}, frame {frame}: at {shot}"
                );
            }
            assert!(
                pose(&simulation, "shot").velocity.x < 199.0,
                "{shape} has missed at offset {offset}"
            );
        }
    }
}

/// Whether a loop winds round a place.
fn encloses(corners: &[DVec2], at: DVec2) -> bool {
    let sides = corners.iter().zip(corners.iter().cycle().skip(1));
    let crosses = |(a, b): &(&DVec2, &DVec2)| {
        (a.y > at.y) != (b.y > at.y) && at.x < a.x + (at.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    sides.filter(crosses).count() % 2 == 1
}

#[test]
fn a_shot_does_not_pass_a_thin_wall() {
    assert_stops("Obstacle(shape: Rectangle(size: (0.02, 400)))", |_, shot| shot.x > 0.0);
}

#[test]
fn a_shot_does_not_pass_a_free_plank() {
    assert_stops(&block((0.02, 2.0), ""), |simulation, shot| {
        // To get behind it without going through, a shot has to leave by an end.
        let plank = pose(simulation, "target");
        let local = turned(shot - plank.center, -plank.angle);
        local.x > 0.0
            && pose(simulation, "shot").velocity.x > plank.velocity.x
            && plank.angle.abs() < 45.0
    });
}

#[test]
fn a_shot_does_not_pass_a_taut_rope() {
    let rope = "Body(shape: Line(from: (0, -1), to: (0, 1), points: 21)), EdgeLength(), Lock(points: [0, 20]), Collider()";
    assert_stops(rope, |simulation, shot| {
        let mut front = points(simulation, "target").positions().to_vec();
        front.extend([(0.0, 99.0), (-99.0, 99.0), (-99.0, -99.0), (0.0, -99.0)].map(DVec2::from));
        !encloses(&front, shot)
    });
}

#[test]
fn a_shot_does_not_pass_a_jelly() {
    let jelly = jelly("");
    assert_stops(&jelly[1..jelly.len() - 1], |simulation, shot| {
        let body = points(simulation, "target");
        let rim = (0..8)
            .chain((8..80).step_by(9))
            .chain((73..=80).rev())
            .chain((9..=72).rev().step_by(9));
        encloses(&Vec::from_iter(rim.map(|point| body.positions()[point])), shot)
            || shot.x > body.center().x + 0.5
    });
}

#[test]
fn a_struck_box_and_a_whirling_bar_do_not_pass_a_wall() {
    let wall = r#""wall": [Obstacle(shape: Rectangle(size: (0.02, 400)), at: (0.3, 0))]"#;
    let struck = format!(
        r#""x": [{}], "hammer": [{}]"#,
        block((0.05, 0.05), ""),
        block((0.2, 0.2), "at: (-1, 0), velocity: (200, 0)")
    );
    for entities in
        [struck, format!(r#""x": [{}]"#, block((0.02, 0.5), "velocity: (5, 0), spin: 20000"))]
    {
        let mut simulation = afloat("", &format!("{wall}, {entities}"));
        let furthest = largest(series(&mut simulation, 60, |own| center(own, "x").x));
        assert!(furthest < 0.3, "{furthest} in {entities}");
    }
}
