//! Teleports and blasts.

use pbd2d::{actions::Blast, events::ContactBegan, prelude::*};

use crate::common::*;

#[test]
fn a_teleport_hits_nothing_draws_no_streak_and_takes_a_whole_group_along() {
    let scene = |frame: &str| {
        weightless(&format!(
            r#""wall": [Obstacle(shape: Rectangle(size: (1, 99)), at: (10, 0))],
            "sleeper": [Body(shape: Circle(), at: (7, 0)), Rigid(), Collider()],
            "rig": [{frame} Group(entities: {{
                "paddle": [Obstacle(shape: Rectangle(size: (1, 0.2)), at: (0, -2), velocity: (0.1, 0))],
                "rope": [Body(shape: Line(), velocity: (0, 1)), EdgeLength(), Collider(), Lock(points: [0])],
                "wheel": [Body(shape: Circle(), at: (0, 3), velocity: (1, 0)), Rigid(), Collider(), Hinge(at: (0, 4))],
                "truss": [Body(shape: Rectangle(points: (2, 2)), at: (-3, 0), velocity: (0, 1)), EdgeLength(), Direct(), Collider()],
            }})]"#
        ))
    };
    for frame in ["", "Frame(at: (1, 1), angle: 10),"] {
        let [mut stayed, mut moved] = [scene(frame), scene(frame)];
        run(&mut stayed, 10);
        run(&mut moved, 10);
        let vertices =
            |simulation: &Simulation, blend| {
                let meshes = simulation
                    .world()
                    .members(id(simulation, "rig"))
                    .into_iter()
                    .map(|id| simulation.world().get::<RenderMesh>(id).unwrap());
                Vec::from_iter(meshes.flat_map(|mesh| {
                    Vec::from_iter(mesh.interpolated(blend).map(|at| at.as_dvec2()))
                }))
            };
        let (rig, before) = (id(&moved, "rig"), vertices(&stayed, 1.0)[0]);
        moved.world_mut().teleport(rig, (30.0, 5.0), 90.0).unwrap();
        let after = vertices(&moved, 1.0)[0];
        assert!(after.x > 20.0 && vertices(&moved, 0.0) == vertices(&moved, 1.0));
        for _ in 0..30 {
            run(&mut stayed, 1);
            run(&mut moved, 1);
            assert_eq!(moved.world().events::<ContactBegan>(), []);
        }
        let expected = Vec::from_iter(
            vertices(&stayed, 1.0).into_iter().map(|place| after + turned(place - before, 90.0)),
        );
        assert_all_at(&vertices(&moved, 1.0), &expected, 1e-3);
    }
}

#[test]
fn what_lay_on_a_teleported_obstacle_falls_and_what_it_lands_in_is_moved_out() {
    for kind in ["Rigid()", "ShapeMatching()"] {
        let mut simulation = start(&format!(
            r#"entities: {{"floor": [Ground()], "shelf": [Obstacle(shape: Rectangle(size: (2, 0.4)), at: (0, 1.8))],
                "high": [Body(shape: Rectangle(), at: (0, 2.5)), {kind}, Collider()], "low": [Body(shape: Rectangle(), at: (5, 0.5)), {kind}, Collider()]}},
            actions: [Teleport(time: 3, entity: "shelf", to: (5, 0))]"#
        ));
        run(&mut simulation, 179);
        assert!(is_asleep(&simulation, "high") && is_asleep(&simulation, "low"));
        run(&mut simulation, 120);
        assert_at(center(&simulation, "high"), (0.0, 0.5), 0.02);
        assert_at(center(&simulation, "low"), (5.0, 0.7), 0.02);
    }
}

#[test]
fn a_blast_pushes_by_the_width_that_it_sees() {
    let plank = |name: &str, at: &str, size: &str, kind: &str| {
        format!(
            r#""{name}": [Body(shape: Rectangle(size: {size}), at: {at}), {kind}, Collider()],"#
        )
    };
    let mut simulation = weightless(&[
        plank("broad", "(10.05, 0)", "(0.1, 1)", "Rigid()"),
        plank("hidden", "(12, 0)", "(0.1, 1)", "Rigid()"),
        plank("soft", "(-10.05, 0)", "(0.1, 1)", "EdgeLength()"),
        plank("speck", "(0, 10.5)", "(0.001, 1)", "Rigid()"),
        plank("half", "(0.5, -10.05)", "(2, 0.1)", "Rigid()"),
        plank("far", "(15, 15)", "(1, 1)", "Rigid()"),
        r#""shield": [Obstacle(shape: Rectangle(size: (2, 0.01)), at: (1.25, -5))], "zone": [Obstacle(shape: Circle(radius: 1), at: (3, 0), sensor: true)]"#.into(),
    ]
    .concat());
    let given = simulation.world_mut().blast(&Blast::default().radius(20.0).impulse(6.0)).unwrap();
    assert_eq!(given.len(), 4);
    // Half way out it has half its strength.
    for (name, expected) in [
        ("broad", (3.0, 0.0)),
        ("hidden", (0.0, 0.0)),
        ("soft", (-3.0, 0.0)),
        ("speck", (0.0, 0.003)),
        ("half", (0.0, -3.0)),
        ("far", (0.0, 0.0)),
    ] {
        let points = points(&simulation, name);
        assert_at(
            points.velocity() * points.mass(),
            expected,
            0.01 * DVec2::from(expected).length(),
        );
    }
    assert!(spin(&simulation, "half") > 0.0);
    assert!(simulation.world_mut().blast(&Blast::default().radius(0.0)).is_err());
}
