//! Rigid bodies against jellies, ropes and `Direct` structures.

use super::support::*;
use crate::common::*;

#[test]
fn a_box_that_hits_a_jelly_off_centre_keeps_the_momenta_and_gains_no_energy() {
    for (speed, offset) in [(1.0, 0.4), (5.0, 0.6), (20.0, 0.3)] {
        let body =
            block((0.6, 0.6), &format!("at: (-1.5, {offset}), angle: 20, velocity: ({speed}, 0)"));
        let mut simulation = afloat("", &format!(r#""box": [{body}], "jelly": {}"#, jelly("")));
        let (before, energy) = (momenta(&simulation), kinetic_energy(&simulation));
        let most = largest(series(&mut simulation, 120, kinetic_energy));
        assert!(points(&simulation, "jelly").velocity().x > 0.1 * speed);
        assert_at(momenta(&simulation).0, before.0, 1e-6 * before.0.length());
        assert_share(momenta(&simulation).1, before.1, 0.01);
        assert!(most <= energy * (1.0 + 1e-9), "{most} J from {energy}");
    }
}

#[test]
fn a_jelly_and_a_box_of_equal_mass_balance_a_see_saw() {
    // The pin is 0.3 m above the common centre of mass, so each percent of imbalance tilts it by about 1°.
    let tilt = |density: f64| {
        let entities = format!(
            r#""plank": [{}, Hinge(at: (0, 0.7))], "box": [{}], "jelly": {}"#,
            block((6.0, 0.1), "damping: 3"),
            block((1.0, 1.0), r#"at: (-2, 0.55), material: "m""#),
            jelly("at: (2, 0.55)")
        );
        let mut simulation = awake(&format!(r#""m": (density: {density})"#), &entities);
        run(&mut simulation, 1200);
        pose(&simulation, "plank").angle
    };
    assert_near(tilt(1.0), 0.0, 0.5);
    assert!(tilt(1.03) > 2.0);
}

#[test]
fn a_hammock_carries_a_ball_of_twenty_times_its_mass() {
    for (solver, fields) in ["", "Direct()"]
        .into_iter()
        .flat_map(|solver| ["at: (0, -0.6)", "at: (0.3, -0.4)"].map(|fields| (solver, fields)))
    {
        // It is 5 m long and weighs 5 kg.
        let mut simulation = awake(
            &format!(r#""heavy": (density: {})"#, 100.0 / (std::f64::consts::PI * 0.25)),
            &format!(
                r#""hammock": [
                    Body(shape: Polylines(paths: [[(-2, 0), (0, -1.5), (2, 0)]], spacing: 0.15)),
                    EdgeLength(), Lock(inside: [((-2.01, -0.01), (2.01, 0.01))]), Collider(), {solver}
                ],
                "ball": [{}]"#,
                disc(0.5, &format!(r#"{fields}, material: "heavy""#))
            ),
        );
        run(&mut simulation, 1800);
        let speed = largest(series(&mut simulation, 120, |own| top_speed(&points(own, "ball"))));
        assert_at(center(&simulation, "ball"), (0.0, -0.9), 0.1);
        assert!(speed < 0.02, "{speed} m/s with {solver:?}, {fields}");
    }
}

#[test]
fn rigid_and_soft_boxes_stack_in_either_order_and_sleep() {
    for soft in [
        "EdgeLength(compliance: 1e-3), TriangleArea()",
        "ShapeMatching()",
        "EdgeLength(), Direct()",
    ] {
        for kinds in [[soft, "Rigid()"], ["Rigid()", soft]] {
            let [low, high] = [0, 1].map(|level| {
                format!(
                    "Body(shape: Rectangle(), at: ({}, {})), {}, Collider()",
                    0.1 * level as f64,
                    0.5 + 1.001 * level as f64,
                    kinds[level]
                )
            });
            let mut simulation = start(&format!(
                r#"settings: (damping: 0.5), entities: {{ {FLOOR}, "low": [{low}], "high": [{high}] }}"#
            ));
            run(&mut simulation, 900);
            assert_at(center(&simulation, "high"), (0.1, 1.5), 0.015);
            assert_apart(&simulation, soft);
            assert!(is_asleep(&simulation, "high"), "{kinds:?}");
        }
    }
}

#[test]
fn a_rope_that_is_tied_to_a_rigid_body_bears_it_and_turns_it() {
    for solver in ["", "Direct()"] {
        let mut simulation = start(&format!(
            r#"settings: (damping: 2), entities: {{
                "rope": [Body(shape: Line(from: (0, 2), to: (0, 0), points: 9)), EdgeLength(), Lock(points: [0]), {solver}],
                "box": [{}], "knot": [Connector(a: "rope", b: "box", radius: 0.01)],
            }}"#,
            block((1.0, 1.0), "at: (0.5, -0.5)")
        ));
        run(&mut simulation, 900);
        assert_at(center(&simulation, "box"), (0.0, -0.5_f64.sqrt()), 0.01);
        assert_near(pose(&simulation, "box").angle, -45.0, 0.5);
    }
}
