//! Impact events, and sensors that fire once.

use pbd2d::{
    events::{ContactBegan, ContactEnded, Impact},
    prelude::*,
};

use crate::common::*;

const KINDS: [&str; 4] = [
    "shape: Circle()), Rigid()",
    "shape: Rectangle()), Rigid()",
    "shape: Rectangle()), ShapeMatching()",
    "shape: Circle()), EdgeLength(compliance: 1e-2), TriangleArea(), DeformationDamping()",
];

fn events<E: Clone + Send + Sync + 'static>(simulation: &mut Simulation, frames: u32) -> Vec<E> {
    let each = (0..frames).flat_map(|_| {
        run(simulation, 1);
        simulation.world().events::<E>().to_vec()
    });
    each.collect()
}

#[test]
fn a_hit_is_one_event_of_one_speed_wherever_in_the_frame_it_falls() {
    for (kind, floor) in KINDS.into_iter().flat_map(|kind| {
        [(kind, "Ground()"), (kind, "Obstacle(shape: Rectangle(size: (9, 1)), at: (0, -0.5))")]
    }) {
        for (speed, offset) in
            [2.0, 8.0_f64].into_iter().flat_map(|speed| (0..9).map(move |offset| (speed, offset)))
        {
            // It is this long before it would pass the floor at that speed.
            let (time, bottom) = (
                (3.0 + f64::from(offset) / 9.0) / 60.0,
                if kind.contains("Circle()), Edge") {
                    0.5 * 80_f64.to_radians().sin()
                } else {
                    0.5
                },
            );
            let (height, start_speed) =
                (bottom + speed * time - 9.81 * time * time / 2.0, speed - 9.81 * time);
            let mut simulation = start(&format!(
                r#"settings: (impact_speed: 1), entities: {{"floor": [{floor}], "body": [Body(at: (0, {height}), velocity: (0, -{start_speed}), {kind}, Collider()]}}"#
            ));
            let found = events::<Impact>(&mut simulation, 10);
            let [Impact { speed: own, place, normal, mass, .. }] = found[..] else {
                panic!("{kind} at {speed}, {offset}: {found:?}")
            };
            assert!((own / speed - 1.0).abs() < 0.01, "{kind} at {speed}, {offset}: {own}");
            assert!(place.length() < 0.15 && normal.y < -0.99, "{found:?}");
            assert_near(mass, points(&simulation, "body").mass(), 1e-9);
        }
    }
}

#[test]
fn a_wall_that_is_one_with_the_floor_is_hit_and_two_bodies_give_their_reduced_mass() {
    for kind in KINDS {
        let mut simulation = start(&format!(
            r#"settings: (impact_speed: 1), materials: {{"ice": (friction: 0, combine: Min)}}, entities: {{
                "body": [Body(at: (0, 0.5), material: "ice", {kind}, Collider()],
                "room": [Obstacle(shape: Rectangle(size: (6, 4)), at: (0, 2), hollow: 0.5)],
            }}, actions: [Kick(time: 9, body: "body", velocity: (5, 0))]"#
        ));
        run(&mut simulation, 540);
        let found = events::<Impact>(&mut simulation, 40);
        assert!(
            matches!(found[..], [Impact { speed: 4.9..5.1, normal, .. }] if normal.x < -0.99),
            "{kind}: {found:?}"
        );

        let mut simulation = start(&format!(
            r#"settings: (impact_speed: 1, gravity: (0, 0)), materials: {{"lead": (density: 3)}}, entities: {{
                "a": [Body(velocity: (3, 0), {kind}, Collider()], "b": [Body(at: (2, 0), velocity: (-1, 0), material: "lead", {kind}, Collider()],
            }}"#
        ));
        let found = events::<Impact>(&mut simulation, 30);
        assert_near(found[0].speed, 4.0, 0.08);
        assert_near(found[0].mass, 0.75 * points(&simulation, "a").mass(), 1e-9);
    }
}

#[test]
fn a_post_that_topples_hits_the_floor_that_it_stands_on_and_rolling_hits_nothing() {
    let mut simulation = start(
        r#"settings: (impact_speed: 1), entities: {"floor": [Ground()],
        "post": [Body(shape: Rectangle(size: (0.1, 2)), at: (0, 1), spin: -40), Rigid(), Collider()],
        "wheel": [Body(shape: Circle(), at: (9, 0.5), velocity: (6, 0), spin: -688), Rigid(), Collider()]}"#,
    );
    let found = events::<Impact>(&mut simulation, 180);
    assert!(
        !found.is_empty() && found.iter().all(|hit| hit.entities[1] == id(&simulation, "post")),
        "{found:?}"
    );
    // Its tip would land at √(3gL) if its foot never slid.
    assert!((6.0..8.5).contains(&found[0].speed), "{found:?}");
}

#[test]
fn a_ring_or_a_box_enters_a_sensor_once_and_leaves_it_once() {
    let bodies = ["shape: Ring()), EdgeLength(), Pressure()", "shape: Ring()), Rigid()"]
        .into_iter()
        .chain(KINDS);
    for body in bodies {
        for sensor in [
            "Circle(radius: 0.1)",
            "Rectangle(size: (0.02, 3))",
            "Rectangle(size: (0.02, 0.1))",
            "Polyline(points: [(0, -2), (0, 2)])",
            "Rectangle(size: (3, 3))",
        ] {
            let begin = || {
                weightless(&format!(
                    r#""coin": [Obstacle(shape: {sensor}, sensor: true)], "body": [Body(at: (-3, 0.03), velocity: (2, 0), {body}, Collider()]"#
                ))
            };
            let counts = (
                events::<ContactBegan>(&mut begin(), 180).len(),
                events::<ContactEnded>(&mut begin(), 180).len(),
            );
            assert_eq!(counts, (1, 1), "{body} over {sensor}");
        }
    }
    let mut simulation = weightless(
        r#""coin": [Obstacle(shape: Circle(radius: 0.1), sensor: true)], "ring": [Body(shape: Ring()), Rigid(), Collider()]"#,
    );
    assert_eq!(events::<ContactBegan>(&mut simulation, 200).len(), 1);
}
