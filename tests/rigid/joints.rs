//! Hinges, sliders, motors and limits.

use std::f64::consts::TAU;

use pbd2d::prelude::*;

use super::support::*;
use crate::common::*;

#[test]
fn a_bar_swings_about_its_end_with_the_period_of_its_inertia() {
    for holder in ["Hinge(at: (0, 0))", "Lock(points: [0])"] {
        let bar = format!("Body(shape: Line(to: (0, -1), points: 2), angle: 3), Rigid(), {holder}");
        let mut simulation = awake("", &format!(r#""bar": [{bar}]"#));
        let angles = series(&mut simulation, 1200, |own| pose(own, "bar").angle);
        assert_share(period(&angles) / 60.0, TAU * (2.0 / (3.0 * GRAVITY)).sqrt(), 0.005);
        assert_share(largest(angles[1000..].iter().copied()), 3.0, 0.02);
    }
}

#[test]
fn thirty_links_swing_twenty_times_the_mass_of_one_without_opening() {
    let link = |index: u32| {
        let (x, parent) = (
            0.5 * f64::from(index),
            index.checked_sub(1).map_or(String::new(), |own| format!(r#"parent: "{own}""#)),
        );
        let body = match index {
            30 => block((0.5, 0.5), r#"at: (15.25, 0), material: "load""#),
            _ => block((0.5, 0.1), &format!("at: ({}, 0)", x + 0.25)),
        };
        format!(r#""{index}": [{body}, Hinge(at: ({x}, 0), {parent})],"#)
    };
    let mut simulation = awake(r#""load": (density: 4)"#, &String::from_iter((0..=30).map(link)));
    let widest = |own: &Simulation| {
        let end = |index: u32, x| on(own, &index.to_string(), (x, 0.0));
        let gaps = (0..30).map(|index| end(index, 0.25).distance(end(index + 1, -0.25)));
        (largest(gaps).max(end(0, -0.25).length()), energy(own))
    };
    let found = series(&mut simulation, 1200, widest);
    let (gap, energy) =
        (largest(found.iter().map(|own| own.0)), largest(found.iter().map(|own| own.1)));
    assert!(gap < 0.02 * 0.5 && energy < 0.5, "a gap of {gap} m, with {energy} J gained");
}

#[test]
fn a_four_bar_linkage_follows_its_kinematics_for_a_hundred_turns() {
    // The crank of 1 m turns about the origin, and the rocker of 3 m about (4, 0). The coupler is √18 m long.
    let bar = |from: (f64, f64), to: (f64, f64)| {
        format!("Body(shape: Line(from: {from:?}, to: {to:?}, points: 2)), Rigid()")
    };
    let entities = format!(
        r#""crank": [{}, Hinge(at: (0, 0)), Motor(speed: 360)],
        "coupler": [{}, Hinge(at: (1, 0), parent: "crank"), Hinge(at: (4, 3), parent: "rocker")],
        "rocker": [{}, Hinge(at: (4, 0))]"#,
        bar((0.0, 0.0), (1.0, 0.0)),
        bar((1.0, 0.0), (4.0, 3.0)),
        bar((4.0, 0.0), (4.0, 3.0))
    );
    let mut simulation = awake("", &entities);
    let angles =
        series(&mut simulation, 6000, |own| ["crank", "rocker"].map(|name| pose(own, name).angle));
    for (frame, [crank, rocker]) in (1..).zip(angles) {
        assert_near(
            turned((1.0, 0.0), crank - 6.0 * f64::from(frame)).to_angle().to_degrees(),
            0.0,
            0.5,
        );
        let span = turned((1.0, 0.0), crank) - DVec2::new(4.0, 0.0);
        let at_pivot = ((9.0 + span.length_squared() - 18.0) / (6.0 * span.length())).acos();
        assert_near(rocker, (DVec2::Y.angle_to(span) - at_pivot).to_degrees(), 0.5);
    }
}

#[test]
fn limits_stop_a_hinge_and_a_slider() {
    let mut simulation = awake(
        "",
        &format!(
            r#""flap": [{}, Hinge(at: (0, 0), limits: (-30, 10))], "lift": [{}, Slider(axis: (1, 1), limits: (-1, 1))]"#,
            block((1.0, 0.1), "at: (0.5, 0)"),
            block((0.5, 0.5), "at: (5, 0), spin: 90")
        ),
    );
    run(&mut simulation, 30);
    assert_share(pose(&simulation, "lift").velocity.length(), 0.5 * GRAVITY * 0.5_f64.sqrt(), 1e-3);
    run(&mut simulation, 120);
    assert_near(pose(&simulation, "flap").angle, -30.0, 0.01);
    assert_at(center(&simulation, "lift"), DVec2::new(5.0, 0.0) - 0.5_f64.sqrt(), 1e-4);
    assert_near(pose(&simulation, "lift").angle, 0.0, 1e-3);
}

#[test]
fn a_motor_gives_no_more_than_its_torque_and_a_brake_does_not_creep() {
    let mut simulation = awake(
        "",
        &format!(r#""x": [{}, Hinge(), Motor(speed: 720, torque: 0.5)]"#, block((1.0, 1.0), "")),
    );
    run(&mut simulation, 60);
    assert_share(pose(&simulation, "x").spin.to_radians(), 0.5 * 6.0, 1e-3);
    assert_at(simulation.world().goal("x/hinge").unwrap().reading().force, (0.0, GRAVITY), 1e-3);
    run(&mut simulation, 300);
    assert_share(pose(&simulation, "x").spin, 720.0, 1e-6);

    let mut simulation = awake(
        "",
        &format!(
            r#""x": [{}, Hinge(at: (0, 0)), Motor(torque: 10)]"#,
            block((2.0, 0.5), "at: (1, 0)")
        ),
    );
    assert!(furthest_move(&mut simulation, 3600) < 1e-3);
    assert_share(simulation.world().goal("x/motor").unwrap().reading().torque, GRAVITY, 1e-3);
}

#[test]
fn a_wheel_sags_by_its_load_and_its_motor_drives_the_cart() {
    let wheel = |x: f64| {
        let body = disc(0.3, &format!("at: ({x}, 0.3)"));
        format!(
            r#"{body}, Wheel(parent: "cart", compliance: 0.01), Motor(parent: "cart", speed: -360, torque: 1)"#
        )
    };
    let entities = format!(
        r#"{FLOOR}, "cart": [{}], "front": [{}], "rear": [{}]"#,
        block((2.0, 0.5), "at: (0, 0.7)"),
        wheel(0.8),
        wheel(-0.8)
    );
    let mut simulation = awake("", &entities);
    run(&mut simulation, 300);
    assert_near(center(&simulation, "cart").y, 0.7 - 0.01 * GRAVITY / 2.0, 5e-4);
    assert_share(pose(&simulation, "cart").velocity.x, TAU * 0.3, 0.005);
}
