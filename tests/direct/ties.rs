//! Locks, connectors, the mouse and forces on a chain that is far lighter than its load.

use pbd2d::prelude::*;

use super::support::*;
use crate::common::*;

const WEIGHT: f64 = 11.0 * GRAVITY;
const HUNG: &str = "EdgeLength(), Direct(), Lock(points: [0])";

#[test]
fn a_soft_lock_stretches_by_the_whole_weight() {
    for compliance in [0.0, 1e-3] {
        let lock = format!(
            "EdgeLength(), Direct(), Lock(points: [0], kind: Soft, compliance: {compliance:?})"
        );
        let mut simulation = scene_with("damping: 10", "", &hanging_chain(&lock));
        run(&mut simulation, 180);
        assert_at(place(&simulation, "chain", 0), (0.0, -compliance * WEIGHT), 1e-6);
    }
}

#[test]
fn a_moving_lock_hoists_the_load() {
    let mut simulation = scene(8, &hanging_chain(&format!("Frame(velocity: (0, 2)), {HUNG}")));
    assert_within(
        "the hoisted chain's strain",
        record(&mut simulation, 60, |_| ()).strain,
        ..=1e-5,
    );
    assert_at(place(&simulation, "chain", 100), (0.0, -8.0), 1e-5);
    assert_near(forces(&simulation, "chain")[0], WEIGHT - 0.01 * GRAVITY, 0.01);

    let chain = id(&simulation, "chain");
    simulation.world_mut().unlock(chain, None).unwrap();
    run(&mut simulation, 60);
    // To BDF2 a force that ends between two substeps fades over the second, and so lasts half of it.
    let fall = GRAVITY * (1.0 - 0.5 / 480.0);
    assert_at(points(&simulation, "chain").velocity(), (0.0, 2.0 - fall), 1e-3);
}

#[test]
fn a_connector_hangs_a_body_of_either_kind_on_the_chain() {
    for (kind, compliance) in
        [("ShapeMatching()", 0.0), ("EdgeLength(), Direct()", 0.0), ("ShapeMatching()", 1e-4)]
    {
        let load = format!(
            r#""load": [Body(shape: Rectangle(points: (3, 3)), at: (0, -10.5), masses: {:?}), {kind}],
               "hook": [Connector(a: "load", b: "chain", pairs: [(7, 100)], compliance: {compliance:?})]"#,
            [100; 9]
        );
        let mut simulation = scene_with("damping: 5", "", &(hanging_chain(HUNG) + &load));
        assert_within(
            "the loaded chain's strain",
            record(&mut simulation, 300, |_| ()).strain,
            ..=1e-5,
        );
        assert_near(forces(&simulation, "chain")[99], 910.0 * GRAVITY, 1.0);
        let gap = place(&simulation, "chain", 100) - place(&simulation, "load", 7);
        assert_at(gap, (0.0, compliance * 900.0 * GRAVITY), 1e-4);
    }
}

#[test]
fn two_joined_halves_swing_as_the_whole_chain_does() {
    let half = |name: &str, from: u32, masses: Vec<f64>| {
        format!(
            r#""{name}": [Body(shape: Line(from: ({from}, 0), to: ({}, 0), points: 51), masses: {masses:?}),"#,
            from + 5
        )
    };
    let entities = [
        half("upper", 0, [vec![0.01; 50], vec![0.005]].concat()),
        format!("{HUNG}],"),
        half("lower", 5, [vec![0.005], vec![0.01; 49], vec![10.0]].concat()),
        r#"EdgeLength(), Direct(), Connector(a: "upper", b: "lower", pairs: [(50, 0)])]"#
            .to_owned(),
    ];
    let mut simulation = scene(4, &entities.concat());
    run(&mut simulation, 180);
    assert_at(place(&simulation, "lower", 50), (-9.651, -2.492), 0.03);
}

#[test]
fn a_one_way_connector_puts_no_load_on_its_leader() {
    for kind in ["", "Direct()"] {
        let follower = format!(
            r#""follower": [Body(shape: Line(from: (0, -10), to: (0, -11), points: 2), masses: [50, 50]), EdgeLength(), {kind}],
               "hook": [Connector(a: "follower", b: "chain", pairs: [(0, 100)], share: 1)]"#
        );
        let mut simulation = scene(8, &(hanging_chain(HUNG) + &follower));
        run(&mut simulation, 60);
        assert_near(forces(&simulation, "chain")[99], 10.0 * GRAVITY, 0.01);
        assert_at(place(&simulation, "follower", 0), (0.0, -10.0), 1e-3);
    }
}

#[test]
fn the_mouse_lifts_the_load_by_a_light_link() {
    let drag = "actions: [Drag(duration: 3, from: (0, 0), via: [(0, 2)], to: (0, 2))],";
    let mut simulation = scene_with("", drag, &hanging_chain("EdgeLength(), Direct()"));
    assert_within(
        "the dragged chain's strain",
        record(&mut simulation, 170, |_| ()).strain,
        ..=1e-5,
    );
    assert_at(place(&simulation, "chain", 100), (0.0, -8.0), 1e-3);
}

#[test]
fn the_mouse_pulls_no_harder_than_its_strength() {
    let drag = "mouse: (strength: 30), actions: [Drag(duration: 3, from: (0, -10), via: [(0, -15)], to: (0, -15))],";
    let mut simulation = scene_with("", drag, &hanging_chain(HUNG));
    assert_within(
        "the pulled chain's strain",
        record(&mut simulation, 120, |_| ()).strain,
        ..=1e-5,
    );
    assert_near(forces(&simulation, "chain")[0] / (WEIGHT + 11.0 * 30.0), 1.0, 0.01);
}

#[test]
fn forces_and_impulses_change_the_momentum_as_they_should() {
    let mut simulation = scene_with(
        "gravity: (0, 0)",
        "",
        r#""box": [Body(shape: Rectangle()), EdgeLength(), Direct()]"#,
    );
    let body = id(&simulation, "box");
    run(&mut simulation, 5);
    simulation.world_mut().get_mut::<Points>(body).unwrap().apply_impulse(DVec2::new(3.0, 0.0));
    run(&mut simulation, 1);
    assert_at(points(&simulation, "box").velocity(), (3.0, 0.0), 1e-6);
    for _ in 0..60 {
        simulation.world_mut().get_mut::<Points>(body).unwrap().apply_force(DVec2::new(0.0, 2.0));
        run(&mut simulation, 1);
    }
    run(&mut simulation, 5);
    assert_at(points(&simulation, "box").velocity(), (3.0, 2.0), 1e-4);
}

#[test]
fn other_constraints_act_on_the_bars_as_forces() {
    let tip = |bending: &str| {
        let rod = format!(
            r#""rod": [Body(shape: Line()), EdgeLength(), Direct(), Lock(points: [0, 1]), {bending}]"#
        );
        let mut simulation = scene_with("damping: 5", "", &rod);
        assert_within("the rod's strain", record(&mut simulation, 240, |_| ()).strain, ..=1e-5);
        place(&simulation, "rod", 9).y
    };
    assert_near(tip(""), -8.0 / 9.0, 1e-2);
    assert_within("the tip of a stiff rod", tip("StencilBending()"), -0.15..0.0);
}
