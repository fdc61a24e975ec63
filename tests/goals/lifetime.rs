//! Sleep, removal, snapshots and threads.

use pbd2d::{Snapshot, state_hash};

use super::support::*;

/// "b" hangs from "a", which hangs from the world.
fn pair(goals: &str, actions: &str) -> Simulation {
    start(&format!(
        r#"entities: {{"a": [{}, Hinge()], "b": [{}], "rig": [Hinge(body: "b", parent: "a"), {goals}]}},
           actions: [{actions}]"#,
        square(""),
        square("at: (0, -2)")
    ))
}

fn sleepers(simulation: &Simulation) -> [bool; 2] {
    ["a", "b"].map(|name| is_asleep(simulation, name))
}

#[test]
fn a_parent_and_its_subject_sleep_and_wake_together() {
    let mut simulation = pair("", r#"Kick(time: 2, body: "b", velocity: (1, 0))"#);
    run(&mut simulation, 120);
    assert_eq!(sleepers(&simulation), [true; 2]);
    assert_at(reading(&simulation, "rig/hinge").force, (0.0, GRAVITY), 1e-3);
    run(&mut simulation, 1);
    assert_eq!(sleepers(&simulation), [false; 2]);

    // "a" is still, but "b" spins on its pin.
    let mut simulation = pair(r#"Motor(body: "b", speed: 20)"#, "");
    for _ in 0..180 {
        run(&mut simulation, 1);
        assert_eq!(sleepers(&simulation), [false; 2]);
    }
}

#[test]
fn the_slowest_drive_keeps_a_body_awake() {
    let drives = [
        "Velocity(linear: (1e-6, 0))",
        "Path(through: [(0, 0), (1, 0)], speed: 1e-6)",
        "Frame(velocity: (1e-6, 0)), Region()",
    ];
    for drive in drives {
        let mut simulation = falling(&format!(r#""p": [{}, {drive}]"#, dot((0.0, 0.0))));
        for _ in 0..180 {
            run(&mut simulation, 1);
            assert!(!is_asleep(&simulation, "p"), "{drive}");
        }
        assert_near(center(&simulation, "p").x, 3e-6, 1e-12);
    }
}

#[test]
fn a_changed_goal_or_a_moved_frame_wakes_its_subject() {
    let mut simulation = falling(&format!(
        r#""p": [{0}, Region()], "q": [{0}, Region(parent: "f")], "f": [Frame()]"#,
        dot((0.0, 0.0))
    ));
    run(&mut simulation, 120);
    assert!(is_asleep(&simulation, "p") && is_asleep(&simulation, "q"));
    set(&mut simulation, SetGoal::new("p/region").offset((1.0, 0.0)));
    let frame = id(&simulation, "f");
    simulation.world_mut().move_to(frame, DVec2::Y, 0.0).unwrap();
    run(&mut simulation, 1);
    assert_at(center(&simulation, "p"), (1.0, 0.0), 1e-9);
    assert_at(center(&simulation, "q"), (0.0, 1.0), 1e-9);
}

fn reloaded(simulation: &Simulation) -> Snapshot {
    Snapshot::from_bytes(&simulation.snapshot().to_bytes().unwrap(), &pbd2d::registry()).unwrap()
}

#[test]
fn a_goal_goes_with_its_subject_its_parent_or_its_entity() {
    let later = r#"SetGoal(time: 2.5, goal: "rig/posture", angles: {"hinge": 9}), SetGoal(time: 2.5, goal: "rig/hinge", weight: 1)"#;
    let cases = [
        ("a", vec!["rig/posture"]),
        ("b", vec!["a/hinge", "rig/posture"]),
        ("rig", vec!["a/hinge"]),
    ];
    for (removed, left) in cases {
        let actions = format!(r#"Remove(time: 2, entity: "{removed}"), {later}"#);
        let mut simulation = pair(r#"Posture(angles: {"hinge": 0})"#, &actions);
        run(&mut simulation, 120);
        assert_eq!(sleepers(&simulation), [true; 2]);
        run(&mut simulation, 60);
        assert_eq!(simulation.world().goal_ids(), left);
        if removed != "b" {
            assert_at(points(&simulation, "b").velocity(), (0.0, -GRAVITY), 1e-3);
        }
        reloaded(&simulation);
    }
}

/// Every kind of goal at work, among enough points for threads to be used.
fn works() -> Simulation {
    start(&format!(
        r#"entities: {{
            "floor": [Ground(at: (0, -1.2))],
            "machine": [
                Copies(count: (6, 1), pitch: (3, 0)),
                Group(entities: {{
                    "a": [{}, ShapeMatching(), Collider()],
                    "b": [Body(shape: Rectangle(points: (19, 19)), at: (1.3, 0)), EdgeLength(), Collider()],
                    "p": [{}, Path(through: [(0, 2), (1, 1), (2, 2)], smooth: true, parent: "a")],
                }}),
                Hinge(id: "root", body: "a", at: (0, 0), limits: (-40, 40)),
                Hinge(body: "b", parent: "a", at: (1, 0)),
                Posture(angles: {{"root": 20}}, weight: 0.01),
                Acceleration(body: "b", angular: 90, torque: 3),
                Region(body: "b", shape: Ellipse, x: (0, 1), y: (-1, 0), weight: 0.001),
            ],
        }},
        actions: [
            SetGoal(time: 0.1, goal: "machine#2/posture", angles: {{"hinge": 30}}, over: 0.4),
            SetGoal(time: 0.3, goal: "machine#3/hinge", weight: 0, over: 0.05),
            Remove(time: 0.4, entity: "machine#4/a"),
        ]"#,
        bar(0.5, 0.0),
        dot((0.0, 2.0))
    ))
}

#[test]
fn runs_repeat_on_any_number_of_threads_and_after_a_restore() {
    let end = |simulation: &mut Simulation| {
        run(simulation, 30 - simulation.world().frame());
        (state_hash(simulation.world()), reading(simulation, "machine#2/posture"))
    };
    let mut first = works();
    first.set_threads(1).unwrap();
    run(&mut first, 12);
    let saved = reloaded(&first);
    let expected = end(&mut first);

    let mut second = works();
    second.set_threads(3).unwrap();
    assert_eq!(end(&mut second), expected);
    for mut simulation in [second, works()] {
        simulation.restore(&saved).unwrap();
        assert_eq!(end(&mut simulation), expected);
    }
}
