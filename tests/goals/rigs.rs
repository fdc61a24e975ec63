//! Named joints, joint paths and postures.

use pbd2d::Named;

use super::support::*;

/// Two unit bones along x, with further goals.
fn arm(build: &str, gravity: f64, goals: &str) -> Simulation {
    start(&format!(
        r#"settings: (gravity: (0, {gravity}), damping: 3), entities: {{"arm": [
            Group(entities: {{"upper": [{}, {build}], "fore": [{}, {build}]}}),
            Hinge(id: "shoulder", body: "upper", at: (0, 0)),
            Hinge(id: "elbow", body: "fore", parent: "upper", at: (1, 0)),
            Tip(id: "hand", body: "fore", at: (2, 0)),
            {goals}
        ]}}"#,
        bar(0.5, 0.0),
        bar(1.5, 0.0)
    ))
}

fn bones(simulation: &Simulation) -> [DVec2; 2] {
    ["arm/upper", "arm/fore"].map(|bone| place(simulation, bone, 9) - place(simulation, bone, 5))
}

fn elbow(simulation: &Simulation) -> f64 {
    let [upper, fore] = bones(simulation);
    upper.angle_to(fore).to_degrees()
}

fn hand(simulation: &Simulation) -> DVec2 {
    place(simulation, "arm/fore", 9)
}

#[test]
fn two_unit_bones_reach_one_one_with_a_right_angle() {
    for (build, weight) in [(BUILDS[0], 1.0), (BUILDS[0], 0.1), (BUILDS[1], 0.1)] {
        let goal = format!(r#"Joint(joint: "hand", region: (), offset: (1, 1), weight: {weight})"#);
        let mut simulation = arm(build, 0.0, &goal);
        run(&mut simulation, 120);
        assert_near(elbow(&simulation).abs(), 90.0, 0.01);
        assert_at(hand(&simulation), (1.0, 1.0), 1e-4);
        assert!(reading(&simulation, "arm/joint").met);
    }
}

#[test]
fn out_of_reach_they_are_straight_and_report_the_rest() {
    for weight in [1.0, 0.1] {
        for target in [DVec2::new(3.0, 0.0), DVec2::new(1.8, 2.4)] {
            let offset = (target.x, target.y);
            let goal = format!(r#"Region(joint: "hand", offset: {offset:?}, weight: {weight})"#);
            let mut simulation = arm(BUILDS[0], -GRAVITY, &goal);
            run(&mut simulation, 120);
            for _ in 0..10 {
                run(&mut simulation, 1);
                assert_near(elbow(&simulation), 0.0, 0.5);
                assert_at(hand(&simulation), target * 2.0 / 3.0, 5e-3);
                let found = reading(&simulation, "arm/region");
                assert_near(found.error, 1.0, 1e-4);
                assert!(!found.met && reading(&simulation, "arm/elbow").met);
            }
        }
    }
}

#[test]
fn a_joint_follows_a_path() {
    let goal = r#"Path(joint: "hand", through: [(2, 0), (1, 1), (0, 1)], speed: 1)"#;
    let mut simulation = arm(BUILDS[0], -GRAVITY, goal);
    run(&mut simulation, 120);
    assert_at(hand(&simulation), (1.0 - (2.0 - 2_f64.sqrt()), 1.0), 1e-4);
    assert_at(place(&simulation, "arm/upper", 5), (0.0, 0.0), 1e-5);
}

#[test]
fn a_joint_takes_a_region_and_a_motor_at_once() {
    let goal = r#"Joint(joint: "elbow", region: (), offset: (0.6, 0.8), velocity: (angular: 30), weight: 0.5)"#;
    let mut simulation = arm(BUILDS[0], 0.0, goal);
    run(&mut simulation, 120);
    assert_at(place(&simulation, "arm/fore", 5), (0.6, 0.8), 1e-3);
    assert!((20.0..30.0).contains(&spin(&simulation, "arm/fore")));
}

#[test]
fn a_posture_holds_the_joints_that_it_names_and_leaves_the_rest_limp() {
    let angles = |angles: &str| {
        let mut simulation = arm(BUILDS[0], -GRAVITY, &format!("Posture(angles: {{{angles}}})"));
        run(&mut simulation, 420);
        assert!(reading(&simulation, "arm/posture").met);
        DVec2::from(bones(&simulation).map(|bone| bone.to_angle().to_degrees()))
    };
    assert_at(angles(r#""shoulder": 30, "elbow": 45"#), (30.0, 75.0), 0.05);
    assert_at(angles(r#""shoulder": 30"#), (30.0, -90.0), 0.05);
    assert_at(angles(""), (-90.0, -90.0), 0.05);
}

#[test]
fn a_posture_gives_way_when_its_torque_is_too_small() {
    // Level, the arm needs 0.2 kg · g · 1 m at the shoulder. Half of that holds it at 60°.
    let goal =
        format!(r#"Posture(angles: {{"shoulder": 0, "elbow": 0}}, torque: {})"#, 0.1 * GRAVITY);
    let mut simulation = arm(BUILDS[0], -GRAVITY, &goal);
    run(&mut simulation, 420);
    let found = reading(&simulation, "arm/posture");
    assert_near(found.angle_error, 60.0, 0.1);
    assert_near(found.torque, 0.1 * GRAVITY, 1e-6);
    assert_near(elbow(&simulation), 0.0, 0.05);
}

#[test]
fn a_posture_may_hold_joint_constraints() {
    let goal = r#"Posture(angles: {"elbow": 90}, joints: [(joint: "hand", region: (y: (0, inf)))], weight: 0.5)"#;
    let mut simulation = arm(BUILDS[0], 1.0, goal);
    run(&mut simulation, 180);
    assert_at(hand(&simulation), (0.0, 2_f64.sqrt()), 0.01);
}

#[test]
fn a_new_posture_glides_from_where_the_limbs_are() {
    let mut simulation = arm(BUILDS[0], 0.0, r#"Posture(angles: {"shoulder": 0})"#);
    let angles = Named::default().with("shoulder", 40.0).with("elbow", -80.0);
    set(&mut simulation, SetGoal::new("arm/posture").angles(angles).over(1.0));
    run(&mut simulation, 30);
    assert_near(angle(&simulation, "arm/upper"), 20.0, 0.05);
    assert_near(elbow(&simulation), -40.0, 0.05);

    set(&mut simulation, SetGoal::new("arm/posture").angles(Named::default()));
    run(&mut simulation, 120);
    assert!(elbow(&simulation) > -79.0, "it coasts to a stop short of the old target");
}
