//! Wrong goals are refused at their position.

use super::support::*;
use crate::refusal::{entity, fields};

#[track_caller]
fn on_body(goals: &str, words: &str) {
    entity(&format!("Body(shape: Rectangle()), {goals}"), words);
}

#[test]
fn intervals_must_be_in_order_and_hold_numbers() {
    on_body("Region(x: ▸(2, 1))", "Region.x: its min must not be above its max, found (2.0, 1.0)");
    on_body("Hinge(limits: ▸(10, -10))", "must not be above");
    on_body("Region(y: (▸NaN, 1))", "must be a number or -inf, found NaN");
    on_body("Region(y: (▸inf, inf))", "must be a number or -inf, found inf");
    on_body("Region(angle: (0, ▸1e300))", "within the limit");
    on_body("Path(waypoints: [(), (x: (0, ▸NaN))])", "must be a number or inf");
    on_body("Velocity(linear: (▸NaN, 0))", "must be a finite number");
    on_body("Region(weight: ▸1.5)", "must be from 0 to 1");
    on_body("Motor(torque: ▸-1)", "must not be negative");
}

#[test]
fn an_ellipse_cannot_be_half_infinite() {
    let words = "must be finite at both ends or at neither";
    on_body("Region(shape: Ellipse, x: ▸(0, inf))", words);
    on_body("Path(waypoints: [(), (shape: Ellipse, y: ▸(-inf, 0))])", words);
    on_body(r#"Hinge(), Joint(joint: "hinge", region: (shape: Ellipse, y: ▸(-inf, 0)))"#, words);
}

#[test]
fn a_single_point_has_no_angle() {
    let words = "a single point has no angle";
    on_body("Region(point: 0, angle: ▸(0, 10))", words);
    on_body("Velocity(point: 0, angular: ▸1)", words);
    on_body("Path(point: 0, through: [(0, 0), (1, 0)], align: ▸true)", words);
    entity(&format!("{}, Hinge(limits: ▸(0, 10))", dot((0.0, 0.0))), words);
    entity(&format!("{}, Motor(speed: ▸1)", dot((0.0, 0.0))), words);
}

#[test]
fn names_must_be_known_and_of_the_right_kind() {
    on_body(r#"Region(parent: ▸"gelee")"#, r#"unknown entity "gelee"; did you mean "gelée"?"#);
    on_body(r#"Path(waypoints: [(), (parent: ▸"nobody")])"#, "unknown entity");
    on_body(r#"Hinge(parent: ▸"gelée")"#, "cannot be its own parent");
    on_body("Region(point: ▸25)", "out of range");
    entity("▸Hinge()", "name a body, or give this entity a Body");
    fields(
        r#"entities: {"g": [Ground()], "b": [Body(shape: Ring()), Hinge(parent: ▸"g")]}"#,
        "neither a Body nor a Frame",
    );

    let (elbow, near) = (r#"Hinge(id: "elbow")"#, r#"unknown joint "elbo"; did you mean "elbow"?"#);
    on_body(&format!(r#"{elbow}, Motor(joint: ▸"elbo")"#), near);
    on_body(&format!(r#"{elbow}, Region(joint: ▸"gelée/elbo")"#), near);
    on_body(&format!(r#"{elbow}, Posture(angles: {{"elbo": ▸5}})"#), near);
    on_body(&format!(r#"{elbow}, Posture(joints: [(joint: ▸"elbo", region: ())])"#), near);
    on_body(r#"Slider(), Posture(angles: {"slider": ▸5})"#, "is no hinge");
}

#[test]
fn ids_must_not_repeat() {
    on_body(r#"Hinge(id: "a"), Region(id: ▸"a")"#, r#"the id "a" is repeated"#);
    on_body(r#"Region(id: ▸"a/b")"#, "must not be empty or hold a /");
}

#[test]
fn a_goal_must_say_enough_and_not_contradict_itself() {
    on_body("▸Velocity()", "needs `linear`, `angular` or both");
    on_body("Velocity(linear: (1, ▸2), only_x: true)", "must be 0 with `only_x`");
    on_body("▸Path()", "either `through` or `waypoints`");
    on_body("Path(through: ▸[(0, 0)])", "at least two");
    on_body("Region(point: 1, anchor: ▸(0, 0))", "cannot be given with `point`");
    on_body("Slider(axis: ▸(0, 0))", "must not be zero");
    on_body("Motor(force: ▸3)", "limited by `torque`");
    on_body(r#"Hinge(), ▸Joint(joint: "hinge")"#, "needs a `region`");
}

#[test]
fn actions_are_checked_before_the_first_frame() {
    let action = |action: &str, words| {
        let entities = r#"entities: {"w": [Body(shape: Ring()), Motor()]}"#;
        fields(&format!("{entities}, actions: [{action}]"), words);
    };
    action(r#"SetGoal(goal: ▸"w/motr")"#, r#"did you mean "w/motor"?"#);
    action(r#"SetGoal(goal: "w/motor", x: ▸(0, 1))"#, "has no `x`");
    action(r#"Bind(keys: {"A": [(goal: ▸"motor")]})"#, "unknown goal");
    action(r#"Bind(keys: {"a": ▸[]})"#, "expected a capital letter");
    action(r#"Press(key: ▸"Lft")"#, "unknown key");
}

#[test]
fn a_limit_on_one_side_of_an_angle_is_doubted() {
    let simulation = falling(r#""b": [Body(shape: Ring()), Hinge(limits: (0, inf))]"#);
    assert!(simulation.warnings()[0].to_string().contains("it limits nothing"));
}
