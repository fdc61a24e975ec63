//! Rolling, sliding and sticking.

use pbd2d::prelude::*;

use super::support::*;
use crate::common::*;

/// A body whose centre is `height` above a slope that falls to the right.
fn on_slope(
    degrees: f64,
    material: &str,
    height: f64,
    body: impl Fn(&str) -> String,
) -> (Simulation, DVec2) {
    let normal = turned((0.0, 1.0), -degrees);
    let fields = format!(
        r#"at: {:?}, angle: {}, material: "m""#,
        <(f64, f64)>::from(normal * height),
        -degrees
    );
    let ground = format!(r#"Ground(normal: {:?}, material: "m")"#, <(f64, f64)>::from(normal));
    (
        awake(
            &format!(r#""m": ({material})"#),
            &format!(r#""slope": [{ground}], "x": [{}]"#, body(&fields)),
        ),
        normal,
    )
}

#[test]
fn a_disc_rolls_down_a_slope_at_two_thirds_of_free_sliding_and_keeps_its_height() {
    let (mut simulation, normal) = on_slope(20.0, "", 0.2, |fields| disc(0.2, fields));
    let poses = series(&mut simulation, 600, |own| pose(own, "x"));
    for (frame, found) in (1..).zip(&poses).skip(29) {
        let expected = 2.0 / 3.0 * GRAVITY * 20_f64.to_radians().sin() * f64::from(frame) / 60.0;
        assert_share(found.velocity.length(), expected, 0.01);
        assert_share(-found.spin.to_radians() * 0.2, found.velocity.length(), 0.01);
        assert_near(found.center.dot(normal), 0.2, 5e-4);
    }
    assert!(-poses[599].spin.to_radians() > 100.0);
}

#[test]
fn a_disc_that_is_set_down_sliding_ends_rolling_at_two_thirds_of_its_speed() {
    for floor in ["Ground()", "Obstacle(shape: Rectangle(size: (99, 1)), at: (0, -0.5))"] {
        let mut simulation = awake(
            "",
            &format!(
                r#""floor": [{floor}], "x": [{}]"#,
                disc(0.3, "at: (0, 0.3), velocity: (6, 0)")
            ),
        );
        run(&mut simulation, 180);
        assert_share(pose(&simulation, "x").velocity.x, 4.0, 0.01);
        assert_share(-pose(&simulation, "x").spin.to_radians() * 0.3, 4.0, 0.01);
    }
}

#[test]
fn a_block_stays_below_the_angle_of_friction_and_slides_by_coulombs_law_above_it() {
    for friction in [0.2_f64, 0.5, 1.0] {
        let (steepest, material) = (friction.atan().to_degrees(), format!("friction: {friction}"));
        let slab =
            |degrees| on_slope(degrees, &material, 0.1, |fields| block((1.0, 0.2), fields)).0;
        let moved = furthest_move(&mut slab(0.95 * steepest), 3600);
        assert!(moved < 1e-3, "{moved} m at {friction}");

        let (mut simulation, (sin, cos)) =
            (slab(1.3 * steepest), (1.3 * friction.atan()).sin_cos());
        run(&mut simulation, 120);
        assert_share(
            pose(&simulation, "x").velocity.length(),
            2.0 * GRAVITY * (sin - friction * cos),
            0.02,
        );
    }
}

#[test]
fn seams_do_not_catch_a_box_without_friction() {
    let tiles = |kind: &str| format!(r#"{kind}, Copies(count: (20, 1), pitch: (1, 0))"#);
    let corners = list(&Vec::from_iter((0..=20).map(|x| DVec2::new(f64::from(x) - 0.5, 0.0))));
    for floor in [
        tiles(r#"Obstacle(shape: Rectangle(size: (1, 1)), at: (0, -0.5), material: "ice")"#),
        format!(r#"Obstacle(shape: Polyline(points: {corners}), material: "ice")"#),
    ] {
        for speed in [0.5, 3.0, 20.0] {
            let body = block(
                (0.5, 0.5),
                &format!(r#"at: (0, 0.25), velocity: ({speed}, 0), material: "ice""#),
            );
            let mut simulation =
                awake(r#""ice": (friction: 0)"#, &format!(r#""floor": [{floor}], "x": [{body}]"#));
            run(&mut simulation, (60.0 * 19.0 / speed) as u64);
            assert_at(pose(&simulation, "x").velocity, (speed, 0.0), 0.01 * speed);
        }
    }
}

#[test]
fn rolling_resistance_slows_a_disc_steadily_until_it_stands() {
    let body = disc(
        0.5,
        &format!(
            r#"at: (0, 0.5), velocity: (2, 0), spin: {}, material: "tyre""#,
            -4_f64.to_degrees()
        ),
    );
    let mut simulation =
        awake(r#""tyre": (rolling_resistance: 0.05)"#, &format!(r#"{FLOOR}, "x": [{body}]"#));
    run(&mut simulation, 180);
    // The torque c·r·m·g acts on the inertia 3/2·m·r² about the place of contact.
    assert_share(pose(&simulation, "x").velocity.x, 2.0 - 3.0 * 2.0 / 3.0 * 0.05 * GRAVITY, 0.01);
    run(&mut simulation, 240);
    assert_near(pose(&simulation, "x").velocity.x, 0.0, 1e-6);
}

#[test]
fn two_frictions_combine_as_the_materials_ask_for_rigid_and_for_soft_bodies() {
    for (combine, friction) in [("Mean", 0.45), ("Min", 0.1), ("Max", 0.8), ("Product", 0.08)] {
        for kind in ["Rigid()", "ShapeMatching()"] {
            let mut simulation = awake(
                &format!(
                    r#""ice": (friction: 0.1, combine: {combine}), "rubber": (friction: 0.8)"#
                ),
                &format!(
                    r#""floor": [Ground(material: "ice")],
                    "x": [Body(shape: Rectangle(size: (2, 0.2)), at: (0, 0.1), velocity: (10, 0), material: "rubber"), {kind}, Collider()]"#
                ),
            );
            run(&mut simulation, 60);
            assert_share(10.0 - points(&simulation, "x").velocity().x, friction * GRAVITY, 0.02);
        }
    }
}

#[test]
fn belts_grounds_and_lifts_carry_a_box() {
    for (floor, velocity) in [
        ("Ground(velocity: (1, 0))", (1.0, 0.0)),
        ("Obstacle(shape: Rectangle(size: (20, 1)), at: (0, -0.5), belt: 1)", (1.0, 0.0)),
        ("Obstacle(shape: Rectangle(size: (4, 1)), at: (0, -0.5), velocity: (1, 0.5))", (1.0, 0.5)),
    ] {
        let mut simulation = start(&format!(
            r#"entities: {{"floor": [{floor}], "x": [{}]}}"#,
            block((1.0, 0.5), "at: (0, 0.25)")
        ));
        run(&mut simulation, 240);
        assert_at(pose(&simulation, "x").velocity, velocity, 1e-3);
    }
}
