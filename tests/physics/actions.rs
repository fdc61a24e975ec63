//! What a scene does to itself at set times.

use pbd2d::prelude::*;

use super::support::*;
use crate::common::*;

/// A short rod about the origin, which a press there takes whole.
fn rod(settings: &str, components: &str, actions: &str) -> Simulation {
    start(&format!(
        r#"settings: ({settings}), actions: [{actions}],
        entities: {{ "rod": [Body(shape: Line(from: (-0.1, 0), to: (0.1, 0), points: 2)), {components}] }}"#
    ))
}

#[test]
fn a_kick_acts_once_at_its_time_at_any_rate() {
    for rate in [30, 60, 240] {
        let kick = r#"Kick(time: 0.1, duration: 0.5, body: "rod", velocity: (2, 0))"#;
        let mut simulation = rod(&format!("gravity: (0, 0), rate: {rate}"), "", kick);
        run(&mut simulation, rate);
        assert_at(points(&simulation, "rod").center(), (1.8, 0.0), 1e-9);
    }
}

#[test]
fn an_unlocked_body_falls_from_that_time_on() {
    let mut simulation = rod("", "Lock(points: [0, 1])", r#"Unlock(time: 0.5, body: "rod")"#);
    run(&mut simulation, 90);
    assert_at(points(&simulation, "rod").velocity(), (0.0, -GRAVITY), 1e-9);
}

#[test]
fn a_switched_system_stops_and_starts_again() {
    let switches = r#"Switch(time: 0.5, system: "PositionHard", on: false),
        Switch(time: 1, system: "PositionHard", on: true)"#;
    let mut simulation = rod("", "Lock(points: [0, 1])", switches);
    run(&mut simulation, 60);
    assert_near(points(&simulation, "rod").center().y, -GRAVITY / 8.0, 0.02);
    run(&mut simulation, 1);
    assert_at(points(&simulation, "rod").center(), (0.0, 0.0), 1e-12);
}

#[test]
fn actions_on_a_removed_body_do_nothing() {
    let actions = r#"Remove(time: 0.5, entity: "rod"), Kick(time: 0.6, body: "rod", velocity: (1, 0)),
        Unlock(time: 0.7, body: "rod"), Drag(from: (0, 0), to: (1, 1), duration: 1)"#;
    let mut simulation = rod("", "", actions);
    run(&mut simulation, 30);
    assert!(simulation.world().find("rod").is_ok());
    run(&mut simulation, 60);
    assert!(simulation.world().find("rod").is_err());
}

#[test]
fn a_drag_visits_its_stops_turns_what_it_holds_and_lets_go() {
    let drag = "Drag(time: 0.5, duration: 4, from: (0, 0), via: [(1, 0), (1, 0), (1, 2)], to: (1, 2), turn: 90)";
    let mut simulation = rod("gravity: (0, 0)", "EdgeLength()", drag);
    run(&mut simulation, 30);
    assert!(!pointer(&mut simulation).is_down());
    run(&mut simulation, 90);
    assert_at(points(&simulation, "rod").center(), (1.0, 0.0), 1e-3);
    run(&mut simulation, 151);
    assert_all_at(
        points(&simulation, "rod").positions(),
        &[DVec2::new(1.0, 1.9), DVec2::new(1.0, 2.1)],
        1e-4,
    );
    assert!(!pointer(&mut simulation).is_down());
}

#[test]
fn a_short_drag_throws_a_body_from_where_it_ends() {
    let mut simulation =
        rod("gravity: (0, 0)", "", "Drag(duration: 0.25, from: (0, 0), to: (0, 0.5))");
    let mut held_until = DVec2::ZERO;
    for _ in 0..30 {
        let before = points(&simulation, "rod").center();
        run(&mut simulation, 1);
        if !simulation.world().events::<pbd2d::events::Released>().is_empty() {
            held_until = before;
        }
    }
    assert_at(held_until, (0.0, 0.5), 1e-3);
    assert_at(points(&simulation, "rod").velocity(), (0.0, 2.0), 1e-3);
}

#[test]
fn one_drag_can_take_over_where_another_ends() {
    let drags = "Drag(duration: 1, from: (0, 0), to: (1, 0)),
        Drag(time: 1, duration: 1, from: (1, 0), via: [(1, 1)], to: (1, 1))";
    let mut simulation = rod("gravity: (0, 0)", "", drags);
    run(&mut simulation, 150);
    assert_at(points(&simulation, "rod").center(), (1.0, 1.0), 0.02);
}
