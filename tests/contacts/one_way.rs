//! Obstacles that are solid from above only.

use pbd2d::prelude::*;

use crate::common::*;

const LEDGE: &str =
    r#""ledge": [Obstacle(shape: Rectangle(size: (4, 0.2)), at: (0, -0.1), one_way: true)]"#;
const JELLY: &str = "EdgeLength(compliance: 1e-3), TriangleArea(), Collider()";
const RIGID: &str = "Rigid(), Collider()";

fn lowest(simulation: &Simulation, name: &str) -> f64 {
    points(simulation, name).positions().iter().fold(f64::MAX, |lowest, place| lowest.min(place.y))
}

#[test]
fn what_lies_on_one_stays_there_under_twenty_times_its_mass() {
    for (shape, kind) in [
        ("shape: Circle(radius: 0.3), at: (0, 0.3)", RIGID),
        ("shape: Rectangle(size: (0.6, 0.6)), at: (0, 0.3)", JELLY),
        ("shape: Line(from: (-1, 0.01), to: (1, 0.01))", "EdgeLength(), Collider()"),
    ] {
        let mut simulation = start(&format!(
            r#"entities: {{{LEDGE}, "under": [Body({shape}), {kind}],
            "load": [Body(shape: Rectangle(size: (1, 0.3), points: (2, 2)), at: (0, 1.5)), {RIGID}, Slider(axis: (0, 1))]}}"#
        ));
        let (load, mass) = (id(&simulation, "load"), points(&simulation, "under").mass());
        simulation.world_mut().set_mass(load, 20.0 * mass).unwrap();
        run(&mut simulation, 600);
        assert!(
            lowest(&simulation, "under") > -0.01 && lowest(&simulation, "load") > -0.01,
            "{shape}: {}",
            lowest(&simulation, "under")
        );
    }
}

#[test]
fn a_box_from_below_or_from_an_end_flies_freely_until_it_comes_down_on_top() {
    let mut landings = 0;
    for kind in [RIGID, JELLY] {
        for (from, degrees) in [(0.0, -1.0), (-2.8, -0.1), (2.8, -0.1)]
            .into_iter()
            .flat_map(|from| (0..36).map(move |step| (from, f64::from(step) * 10.0)))
        {
            let velocity = turned((6.0, 0.0), degrees);
            let thrown = format!(
                r#""box": [Body(shape: Rectangle(size: (0.4, 0.4), points: (3, 3)), at: {from:?}, velocity: ({}, {})), {kind}]"#,
                velocity.x, velocity.y
            );
            let [mut free, mut real] = [thrown.clone(), format!("{thrown}, {LEDGE}")]
                .map(|entities| start(&format!("entities: {{{entities}}}")));
            for _ in 0..90 {
                let before = center(&free, "box");
                run(&mut free, 1);
                run(&mut real, 1);
                let after = center(&free, "box");
                let landing = before.lerp(after, (before.y - 0.2) / (before.y - after.y));
                if before.y >= 0.2 && after.y < 0.2 && landing.x.abs() < 2.2 {
                    assert!(
                        landing.x.abs() > 1.9
                            || center(&real, "box").y > 0.19
                            || points(&real, "box").velocity().y
                                > points(&free, "box").velocity().y + 0.3,
                        "{kind} from {from:?} at {degrees}° falls through"
                    );
                    landings += 1;
                    break;
                }
                assert!(
                    center(&real, "box").distance(after) < 1e-6,
                    "{kind} from {from:?} at {degrees}° is stopped at {after}"
                );
            }
        }
    }
    assert!(landings > 20, "{landings}");
}

#[test]
fn a_jelly_that_gets_only_part_of_the_way_falls_back() {
    for rise in [0.5, 0.8, 1.1, 1.4_f64] {
        let speed = (2.0 * 9.81 * rise).sqrt();
        let mut simulation = start(&format!(
            r#"entities: {{{LEDGE}, "jelly": [Body(shape: Rectangle(), at: (0, -1), velocity: (0, {speed})), {JELLY}]}}"#
        ));
        run(&mut simulation, 90);
        assert_near(
            center(&simulation, "jelly").y,
            -1.0 + speed * 1.5 - 9.81 * 1.5 * 1.5 / 2.0,
            0.02,
        );
    }
}

#[test]
fn one_that_sinks_through_a_sleeper_lifts_it_only_from_below() {
    for (kind, (depth, height)) in
        [RIGID, JELLY].into_iter().flat_map(|kind| [(kind, (1.7, 0.5)), (kind, (2.3, 2.5))])
    {
        let mut simulation = start(&format!(
            r#"entities: {{"floor": [Ground()], "box": [Body(shape: Rectangle(), at: (0, 0.5)), {kind}, DeformationDamping()],
            "ledge": [Obstacle(shape: Rectangle(size: (4, 0.2)), at: (0, 1.9), one_way: true, keys: [(time: 3), (time: 5, shift: (0, -{depth})), (time: 7)])]}}"#
        ));
        run(&mut simulation, 180);
        let resting = center(&simulation, "box");
        assert!(is_asleep(&simulation, "box"));
        run(&mut simulation, 100);
        assert_at(center(&simulation, "box"), resting, 1e-6);
        run(&mut simulation, 260);
        assert_near(center(&simulation, "box").y, height, 0.01);
    }
}

#[test]
fn a_rope_may_hang_over_one_and_a_turned_one_is_solid_from_its_own_top() {
    let mut simulation = start(&format!(
        r#"entities: {{{LEDGE}, "rope": [Body(shape: Line(from: (-2.8, 0.1), to: (2.8, 0.1), points: 40)), EdgeLength(), Collider()]}}"#
    ));
    run(&mut simulation, 300);
    assert!(place(&simulation, "rope", 20).y > 0.0 && place(&simulation, "rope", 0).y < -0.5);

    for (from, passes) in [(-2.0, false), (2.0, true)] {
        let mut simulation = weightless(&format!(
            r#""gate": [Obstacle(shape: Capsule(from: (-1, 0), to: (1, 0), radius: 0.1), angle: 90, one_way: true)],
            "ball": [Body(shape: Circle(radius: 0.2), at: ({from}, 0), velocity: ({}, 0)), {RIGID}]"#,
            -from * 20.0
        ));
        run(&mut simulation, 20);
        assert_eq!(center(&simulation, "ball").x * from < 0.0, passes);
    }
}
