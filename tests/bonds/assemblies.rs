//! An assembly moves as one rigid thing, whatever acts on one of its parts.

use std::f64::consts::TAU;

use pbd2d::{prelude::*, state::Asleep};

use super::support::*;
use crate::common::*;

const FLOOR: &str = r#""floor": [Ground()]"#;

#[test]
fn one_kilogram_at_three_metres_a_second_and_two_at_rest_go_on_at_one() {
    for initially in [r#"host: "heavy""#, ""] {
        let mut simulation = start(&format!(
            r#"{WEIGHTLESS}, entities: {{
                "light": [Body(shape: Rectangle(), at: (-1.2, 0), velocity: (3, 0)), GuestPoint(kind: "k", at: (0.5, 0), {initially})],
                "heavy": [Body(shape: Rectangle(size: (2, 1)), at: (0.5, 0)), HostPoint(kind: "k", at: (-1, 0))],
            }}"#
        ));
        assert_eq!(fasten(&mut simulation, "light").is_ok(), initially.is_empty());
        run(&mut simulation, 30);
        for name in ["light", "heavy"] {
            let points = points(&simulation, name);
            points.velocities().iter().for_each(|velocity| assert_at(*velocity, (1.0, 0.0), 1e-9));
        }
    }
}

#[test]
fn a_blow_to_one_part_keeps_momentum_and_angular_momentum() {
    let mut simulation = row(WEIGHTLESS, 4, "Body(velocity: (1, 2))", "", "");
    let spin = |simulation: &Simulation| total(simulation, |mass, p, v| mass * p.perp_dot(v));
    run(&mut simulation, 60);
    assert_at(total(&simulation, |mass, _, velocity| velocity * mass), (1.0, 2.0), 1e-9);
    // The blow's line went through the origin. About the centre of mass it gave 1.5 kg·m²/s.
    assert_near(spin(&simulation), 0.0, 0.01);
    assert_near(center(&simulation, "0").distance(center(&simulation, "3")), 1.5, 1e-9);
}

#[test]
fn hung_from_a_pin_it_swings_with_the_period_of_a_compound_pendulum() {
    let hook = r#""hook": [
        Body(shape: Line(to: (0, 1), points: 2)), Lock(points: [0, 1]),
        Connector(a: "hook", b: "0", pairs: [(0, 4)]),
    ]"#;
    for (lock, others) in [("Lock(points: [4])", ""), ("", hook)] {
        let first = format!("Body(angle: -87), {lock}");
        let mut simulation = row("settings: (substeps: 16)", 4, &first, "", others);
        let (mut inertia, mut moment) = (0.0, DVec2::ZERO);
        for brick in ["0", "1", "2", "3"].map(|name| points(&simulation, name)) {
            for (mass, place) in brick.masses().iter().zip(brick.positions()) {
                (inertia, moment) =
                    (inertia + mass * place.length_squared(), moment + *place * *mass);
            }
        }
        let period = TAU * (inertia / (GRAVITY * moment.length())).sqrt();

        let (mut crossings, mut before) = (Vec::new(), center(&simulation, "3").x);
        for _ in 0..600 {
            run(&mut simulation, 1);
            let x = center(&simulation, "3").x;
            if before > 0.0 && x <= 0.0 {
                crossings.push(simulation.world().time() - x / (x - before) / 60.0);
            }
            before = x;
        }
        let measured = (crossings[3] - crossings[0]) / 3.0;
        println!("period {measured:.5} s, in theory {period:.5} s");
        assert_near(measured / period, 1.0, 1e-3);
    }
}

#[test]
fn a_row_of_twenty_soft_bricks_held_at_one_end_does_not_sag() {
    let mut simulation = row("settings: (sleep: false)", 20, "Lock(points: [0, 6])", "", "");
    run(&mut simulation, 300);
    assert_at(center(&simulation, "19"), (9.5, 0.0), 1e-9);
}

#[test]
fn it_follows_locks_that_move_and_falls_when_they_let_go() {
    let fields = r#"actions: [Unlock(time: 1, body: "0")]"#;
    let first = "Frame(keys: [(time: 0.5, shift: (1, 0), turn: 90)]), Lock(points: [0, 6])";
    let mut simulation = row(fields, 5, first, "", "");
    run(&mut simulation, 60);
    assert_at(center(&simulation, "4"), (1.0, 2.0), 1e-9);
    run(&mut simulation, 60);
    assert_near(center(&simulation, "4").y, 2.0 - GRAVITY / 2.0, 0.03);
}

#[test]
fn an_overhang_stands_or_tips_by_the_centre_of_mass_of_the_whole() {
    for (edge, stands) in [(1.2, true), (0.8, false)] {
        let table = format!(
            r#""table": [Obstacle(shape: Rectangle(size: (4, 1)), at: ({}, -0.625))]"#,
            edge - 2.0
        );
        let mut simulation = row("frames: 1", 5, "", "", &table);
        run(&mut simulation, 90);
        assert_eq!(center(&simulation, "4").y > -0.01, stands);
    }
}

#[test]
fn the_mouse_lifts_a_long_row_by_one_brick() {
    let drag = "actions: [Drag(duration: 4, from: (5, 0.125), via: [(5, 2), (5, 2)], to: (5, 2))]";
    let mut simulation = row(drag, 21, "Body(at: (0, 0.125))", "", FLOOR);
    run(&mut simulation, 230);
    assert_at(total(&simulation, |mass, place, _| place * mass) / 21.0, (5.0, 2.0), 0.1);
}

#[test]
fn it_sleeps_and_wakes_as_one() {
    let mut simulation = row("frames: 1", 4, "Body(at: (0, 0.3), angle: 90)", "", FLOOR);
    let sleepers =
        |simulation: &Simulation| simulation.world().ecs().query::<&Asleep>().iter().count();
    let settle = |simulation: &mut Simulation| {
        for _ in 0..300 {
            run(simulation, 1);
            assert!([0, 4].contains(&sleepers(simulation)));
        }
        assert_eq!(sleepers(simulation), 4);
    };
    settle(&mut simulation);
    let (top, before) = (id(&simulation, "3"), center(&simulation, "0").y);
    simulation.world_mut().get_mut::<Points>(top).unwrap().apply_impulse(DVec2::new(0.0, 8.0));
    run(&mut simulation, 12);
    assert_near(center(&simulation, "0").y - before, 2.0 * 0.2 - GRAVITY * 0.02, 0.01);
    settle(&mut simulation);
    assert_eq!(loosen(&mut simulation, "3"), Ok(0));
    assert_eq!(sleepers(&simulation), 0);
}

params! {
    /// Moves the whole of the brick "0" so that its centre is at the origin.
    struct Axle {}
}

impl System for Axle {
    fn run(&self, world: &mut World, _: &Step) {
        let points = world.get_mut::<Points>(world.find("0").unwrap()).unwrap();
        let center = points.center();
        points.arrays_mut().positions.iter_mut().for_each(|position| *position -= center);
    }
}

#[test]
fn a_system_that_moves_one_part_by_mass_carries_the_whole() {
    let mut simulation = row("settings: (damping: 3)", 4, "", "", "");
    simulation.edit_schedule(|schedule| schedule.insert_after("PointConnector", Axle {})).unwrap();
    run(&mut simulation, 480);
    assert_at(center(&simulation, "3"), (0.0, -1.5), 1e-3);
}

#[test]
fn a_squashed_jelly_does_not_spring_as_it_is_fastened() {
    let mut simulation = start(
        r#"entities: {
            "floor": [Ground()],
            "jelly": [
                Body(shape: Rectangle(), at: (0, 0.5), damping: 5), EdgeLength(compliance: 0.03), Collider(),
                HostPoint(kind: "k", at: (0, 0.5)),
            ],
            "hat": [
                Body(shape: Rectangle(), at: (0, 2), acceleration: (0, 9.81)),
                GuestPoint(kind: "k", at: (0, -0.5)),
            ],
        }"#,
    );
    run(&mut simulation, 240);
    assert!(center(&simulation, "jelly").y < 0.48);
    assert_eq!(fasten(&mut simulation, "hat"), Ok(1));
    for _ in 0..30 {
        run(&mut simulation, 1);
        assert_near(center(&simulation, "jelly").y, 0.5, 0.005);
    }
}

#[test]
fn a_motor_turns_a_long_assembly_at_once_and_a_brake_holds_it() {
    for speed in [90.0, 0.0] {
        let machine = format!(
            r#""mill": [Hinge(body: "0", at: (0, 0)), Motor(joint: "hinge", speed: {speed})],"#
        );
        let mut simulation = row("settings: ()", 12, "", "", &machine);
        run(&mut simulation, 60);
        let expected = DVec2::from_angle(f64::to_radians(speed)) * 5.5;
        assert_at(points(&simulation, "11").center(), expected, 1e-3);
    }
}
