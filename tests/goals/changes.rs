//! Changing goals from code and from timed actions, and finding them in copies.

use super::support::*;

#[test]
fn a_timed_change_glides_and_a_later_one_leaves_it_alone() {
    let mut simulation = start(&format!(
        r#"entities: {{"b": [{}, Region(angle: (0, 0))]}},
           actions: [
               SetGoal(time: 0.5, goal: "b/region", offset: (4, 0), over: 2),
               SetGoal(time: 1, goal: "b/region", angle: (50, 50), over: 1),
               SetGoal(time: 3, goal: "b/region", weight: 0),
           ]"#,
        square("")
    ));
    run(&mut simulation, 90);
    assert_at(center(&simulation, "b"), (2.0, 0.0), 1e-9);
    assert_near(angle(&simulation, "b"), 25.0, 1e-6);
    run(&mut simulation, 90);
    assert_at(center(&simulation, "b"), (4.0, 0.0), 1e-9);
    run(&mut simulation, 60);
    assert_at(points(&simulation, "b").velocity(), (0.0, -GRAVITY), 1e-6);
}

#[test]
fn a_target_that_code_moves_each_frame_carries_its_subject_smoothly() {
    let mut simulation = falling(&format!(r#""p": [{}, Region()]"#, dot((0.0, 0.0))));
    for frame in 1..10 {
        set(&mut simulation, SetGoal::new("p/region").offset((f64::from(frame) / 20.0, 0.0)));
        run(&mut simulation, 1);
        assert_at(points(&simulation, "p").velocity(), (3.0, 0.0), 1e-9);
    }
}

#[test]
fn a_refused_change_changes_nothing() {
    let mut simulation = falling(&format!(r#""p": [{}, Region()]"#, dot((0.0, 0.0))));
    let before = simulation.snapshot().to_bytes().unwrap();
    let change = || SetGoal::new("p/region").weight(0.0);
    for (change, words) in [
        (change().speed(1.0), "has no `speed`"),
        (change().slide(true), "has no `slide`"),
        (change().x(Interval::new(2.0, 1.0)), "must not be above"),
        (change().angle(Interval::only(0.0)), "a single point has no angle"),
        (change().turn(f64::NAN), "must be a finite number"),
        (change().goal("p/regoin"), r#"did you mean "p/region"?"#),
    ] {
        let error = simulation.world_mut().set_goal(&change).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    assert_eq!(simulation.snapshot().to_bytes().unwrap(), before);
}

#[test]
fn each_copy_of_a_template_has_its_own_goals_in_its_own_frame() {
    let mut simulation = start(&format!(
        r#"templates: {{"mill": [
               Group(entities: {{"sails": [{}]}}),
               Hinge(id: "axle", body: "sails", at: (0, 0)), Motor(joint: "axle", speed: 10),
               Region(joint: "axle", weight: 0), Region(joint: "axle", weight: 0),
           ]}},
           entities: {{
               "row": [Template(name: "mill"), Frame(at: (0, 5)), Copies(count: (2, 1), pitch: (3, 0))],
               "fast": [Template(name: "mill"), Motor(speed: 70)],
           }},
           actions: [SetGoal(goal: "row#2/motor", speed: -20)]"#,
        square("")
    ));
    run(&mut simulation, 60);
    for (mill, at, degrees) in
        [("row#1", (0.0, 5.0), 10.0), ("row#2", (3.0, 5.0), -20.0), ("fast", (0.0, 0.0), 70.0)]
    {
        assert_at(center(&simulation, &format!("{mill}/sails")), at, 1e-9);
        assert_near(angle(&simulation, &format!("{mill}/sails")), degrees, 1e-6);
        assert!(reading(&simulation, &format!("{mill}/region#2")).met);
    }
    assert_eq!(
        simulation.world().goal_ids()[..4],
        ["row#1/axle", "row#1/motor", "row#1/region", "row#1/region#2"]
    );
}

#[test]
fn code_can_pin_a_body_where_it_is_and_free_it_again() {
    let mut simulation = falling(&format!(r#""b": [{}]"#, square("")));
    run(&mut simulation, 20);
    let at = center(&simulation, "b");
    let pin = Blueprint::new().with(Hinge::default().body("b").limits((-5.0, 5.0)));
    let pin = simulation.world_mut().spawn("pin", &pin).unwrap();
    run(&mut simulation, 120);
    assert_at(center(&simulation, "b"), at, 1e-9);
    assert!(is_asleep(&simulation, "b"));
    simulation.world_mut().remove(pin);
    run(&mut simulation, 60);
    assert_at(points(&simulation, "b").velocity(), (0.0, -GRAVITY), 1e-6);
}
