//! `Rigid` with `Direct`, and rigid bodies on `Direct` ones.

use pbd2d::{Snapshot, contacts, events::Unsolved, prelude::*, state_hash};

use crate::{common::*, rigid::support::*};

#[test]
fn a_box_bears_a_hundred_thousand_times_its_weight() {
    for ratio in [1e3, 1e5] {
        let entities = format!(
            r#"{FLOOR}, "low": [{}, Direct()], "high": [{}, Direct()]"#,
            block((1.0, 1.0), "at: (0, 0.5)"),
            block((1.0, 1.0), r#"at: (0.2, 1.55), material: "lead""#)
        );
        let mut simulation = awake(&format!(r#""lead": (density: {ratio})"#), &entities);
        let sunk = largest(series(&mut simulation, 120, |own| 1.5 - center(own, "high").y));
        let speed = largest(series(&mut simulation, 120, |own| {
            largest(all::<Points>(own).iter().map(top_speed))
        }));
        println!("under {ratio} times its weight it sinks {sunk} m, and moves at {speed} m/s");
        assert!(sunk < 5e-4 && speed < 1e-4);
        let [floor, low] = ["floor", "low"].map(|name| id(&simulation, name));
        let support: DVec2 = contacts::of(simulation.world(), floor)
            .iter()
            .map(|contact| contact.impulse_on(low))
            .sum();
        assert_share(support.y * 60.0, (ratio + 1.0) * GRAVITY, 1e-3);
    }
}

fn chain() -> Simulation {
    let link = |index: u32| {
        let (x, parent) = (
            0.2 * f64::from(index),
            index.checked_sub(1).map_or(String::new(), |own| format!(r#"parent: "{own}""#)),
        );
        let body = match index {
            50 => block((0.2, 0.2), r#"at: (10.1, 0), material: "load""#),
            _ => block((0.2, 0.04), &format!("at: ({}, 0)", x + 0.1)),
        };
        format!(r#""{index}": [{body}, Direct(), Hinge(at: ({x}, 0), {parent})],"#)
    };
    awake(r#""load": (density: 200)"#, &String::from_iter((0..=50).map(link)))
}

#[test]
fn fifty_links_swing_a_thousand_times_the_mass_of_one_without_opening() {
    let mut simulation = chain();
    let found = series(&mut simulation, 600, |own| {
        assert!(own.world().events::<Unsolved>().is_empty());
        let end = |index: u32, x| on(own, &index.to_string(), (x, 0.0));
        let gaps = (0..50).map(|index| end(index, 0.1).distance(end(index + 1, -0.1)));
        [largest(gaps).max(end(0, -0.1).length()), energy(own), -center(own, "50").x]
    });
    let [gap, energy, reach] = [0, 1, 2].map(|index| largest(found.iter().map(|own| own[index])));
    println!("the widest hinge is {gap} m, and it swings to {reach} m");
    assert!(gap < 1e-4 && energy <= 0.0 && reach > 9.9);
}

#[test]
fn friction_bounces_limits_and_motors_follow_their_closed_forms() {
    let mut simulation = awake(
        r#""lively": (restitution: 0.5)"#,
        &format!(
            r#"{FLOOR}, "disc": [{}, Direct()], "ball": [{}, Direct()], "slab": [{}, Direct()],
            "flap": [{}, Direct(), Hinge(at: (-10, 5), limits: (-30, 0))],
            "fan": [{}, Direct(), Hinge(), Motor(speed: 720, torque: 0.5)],
            "lift": [{}, Direct(), Slider(axis: (0, 1)), Spring(a: "lift", to: (-30, 9), damping: 20)]"#,
            disc(0.3, "at: (0, 0.3), velocity: (6, 0)"),
            disc(0.25, r#"at: (-2, 2.25), material: "lively""#),
            block((1.0, 0.2), "at: (30, 0.1), velocity: (10, 0)"),
            block((1.0, 0.1), "at: (-9.5, 5)"),
            block((1.0, 1.0), "at: (-20, 5)"),
            block((1.0, 1.0), "at: (-30, 5)"),
        ),
    );
    let heights = series(&mut simulation, 60, |own| center(own, "ball").y - 0.25);
    assert_share(largest(heights[45..].iter().copied()), 0.5, 0.02);
    assert_share(pose(&simulation, "disc").velocity.x, 4.0, 0.01);
    assert_share(pose(&simulation, "slab").velocity.x, 10.0 - 0.5 * GRAVITY, 0.01);
    assert_near(pose(&simulation, "flap").angle, -30.0, 0.01);
    assert_share(pose(&simulation, "fan").spin.to_radians(), 3.0, 0.01);
    assert_at(simulation.world().goal("fan/hinge").unwrap().reading().force, (0.0, GRAVITY), 1e-3);
    assert_at(center(&simulation, "lift"), (-30.0, 5.0 - 0.01 * GRAVITY), 1e-3);
}

/// A stack of plain rigid boxes, each of this density, on a `Direct` block of density 1.
fn stack_on(support: &str, density: f64) -> Simulation {
    let boxes = format!(
        "{}, Copies(count: (1, 3), pitch: (0.02, 0.5))",
        block((0.5, 0.5), r#"at: (0.1, 1.251), material: "m""#)
    );
    awake(
        &format!(r#""m": (density: {density})"#),
        &format!(
            r#"{FLOOR}, "box": [{boxes}], "base": [Body(shape: Rectangle(), at: (0, 0.5)), {support}, Direct(), Collider()]"#
        ),
    )
}

#[test]
fn a_direct_body_carries_a_stack_of_plain_rigid_ones() {
    for support in ["EdgeLength()", "Elastic(young: 1e9)", "Rigid()"] {
        for density in [1.0, 1000.0] {
            let mut simulation = stack_on(support, density);
            let moved = furthest_move(&mut simulation, 600);
            assert!(
                moved < 3e-3 && top_speed(&points(&simulation, "box#3")) < 1e-3,
                "{moved} m on {support} at {density}"
            );
        }
    }
}

#[test]
fn threads_and_restores_change_no_bit() {
    let solid = || {
        start(
            r#"entities: {"x": [Body(shape: Rectangle(points: (70, 70)), spin: 30), Elastic(young: 100), Direct(), Lock(points: [0])]}"#,
        )
    };
    for (begin, frames) in [
        (&chain as &dyn Fn() -> Simulation, 40),
        (&|| stack_on("EdgeLength()", 100.0), 20),
        (&solid, 1),
    ] {
        let (mut plain, mut other) = (begin(), begin());
        plain.set_threads(1).unwrap();
        other.set_threads(2).unwrap();
        run(&mut plain, frames);
        other
            .restore(
                &Snapshot::from_bytes(&plain.snapshot().to_bytes().unwrap(), &pbd2d::registry())
                    .unwrap(),
            )
            .unwrap();
        [&mut plain, &mut other].into_iter().for_each(|simulation| run(simulation, frames));
        assert_eq!(state_hash(plain.world()), state_hash(other.world()));
    }
}

#[test]
fn one_that_its_locks_hold_fast_still_carries_plain_bodies() {
    let entities = format!(
        r#""shelf": [{}, Direct(), Lock(points: [0, 1])], "box": [{}], "hung": [{}, Hinge(parent: "shelf", at: (0, -0.5))]"#,
        block((1.0, 1.0), ""),
        block((1.0, 1.0), "at: (0, 1)"),
        block((1.0, 1.0), "at: (0, -2)")
    );
    assert!(furthest_move(&mut awake("", &entities), 60) < 1e-3);
}

#[test]
fn a_perfect_bounce_gains_no_height_at_any_substep() {
    for substeps in [1, 8] {
        let ball = disc(0.25, r#"at: (0, 2.5), material: "m""#);
        let mut simulation = start(&format!(
            r#"settings: (substeps: {substeps}), materials: {{"m": (restitution: 1)}}, entities: {{ {FLOOR}, "x": [{ball}, Direct()] }}"#
        ));
        let heights = series(&mut simulation, 2400, |own| center(own, "x").y);
        assert!(
            largest(heights.iter().copied()) <= 2.5 + 1e-6
                && largest(heights[2300..].iter().copied()) > 2.0,
            "{substeps}"
        );
    }
}
