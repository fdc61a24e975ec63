//! Rigid bodies, alone and with soft ones.

use pbd2d::{prelude::*, state::RigidPose};

use crate::{
    cli_support::Folder,
    demo::{Demo, assert_figure},
    measure::largest,
};

fn pose(demo: &Demo, name: &str) -> RigidPose {
    let world = demo.simulation.world();
    RigidBody::pose(world, world.find(name).unwrap()).expect("it is rigid")
}

#[test]
fn the_pyramid_stands_until_it_is_hit_and_then_falls() {
    let mut demo = Demo::start("siege");
    let top = |demo: &Demo| pose(demo, "row 12#1").center;
    let start = top(&demo);
    let [moved] = demo.peaks(1.5, |demo| [top(demo).distance(start)]);
    assert_figure("the move of the top box", moved, ..0.005);
    let [sunk] = demo.peaks(demo.end(), |demo| {
        [largest(demo.bodies().iter().flat_map(|body| body.places()).map(|at| -at.y))]
    });
    assert_figure("the deepest corner in the field", sunk, ..0.02);
    assert_figure("the fall of the top box", start.y - top(&demo).y, 1.0..);
}

#[test]
fn the_dominoes_fall_in_their_order() {
    let mut demo = Demo::start("dominoes");
    let names = Vec::from_iter(
        (1..=20).map(|n| format!("domino#{n}")).chain((1..=6).map(|n| format!("giant {n}"))),
    );
    let mut fallen = 0;
    demo.watch_until(demo.end(), |demo| {
        let leans = Vec::from_iter(names.iter().map(|name| pose(demo, name).angle < -20.0));
        assert!(leans.is_sorted_by(|a, b| a >= b), "{leans:?}");
        fallen = leans.iter().filter(|leans| **leans).count();
    });
    assert_eq!(fallen, names.len());
}

#[test]
fn the_linkage_walks_upright_and_holds_together() {
    let mut demo = Demo::start("linkage");
    let start = pose(&demo, "walker/frame").center;
    let [tilt, gap] = demo.peaks(demo.end(), |demo| {
        let world = demo.simulation.world();
        let errors =
            world.goal_ids().into_iter().map(|id| world.goal(&id).unwrap().reading().error);
        [pose(demo, "walker/frame").angle.abs(), largest(errors)]
    });
    assert_figure("the tilt of its frame", tilt, ..15.0);
    assert_figure("the widest hinge over the crank's length", gap / 0.3, ..0.01);
    assert_figure(
        "the way that it has walked",
        pose(&demo, "walker/frame").center.x - start.x,
        4.0..10.0,
    );
}

#[test]
fn the_truck_bends_the_bridge_and_brings_its_load_across() {
    let mut demo = Demo::start("truck");
    let sag = |demo: &Demo| [-demo.body("bridge").at(53).y];
    let ([unloaded], [loaded]) = (demo.peaks(1.5, sag), demo.peaks(8.5, sag));
    assert_figure("the further sag under the truck", loaded - unloaded, 0.03..0.5);
    let truck = pose(&demo, "truck/body").center;
    assert_figure("the place of the truck", truck.x, 4.5..7.0);
    for load in ["truck/crate#1", "truck/crate#2", "truck/jelly"] {
        assert_figure(load, demo.body(load).points.center().distance(truck), ..1.5);
    }
}

#[test]
fn the_drum_keeps_its_bodies_in_and_its_jellies_whole() {
    let mut demo = Demo::start("drum");
    let [reach, squeeze] = demo.peaks(demo.end(), |demo| {
        let bodies = demo.bodies();
        [
            largest(bodies.iter().flat_map(|body| body.places()).map(DVec2::length)),
            largest(bodies.iter().map(|body| body.area_error())),
        ]
    });
    assert_figure("the furthest point", reach, ..3.005);
    assert_figure("the worst change of area", squeeze, ..0.2);
}

#[test]
fn a_trace_has_the_pose_of_a_rigid_body_and_of_no_other() {
    let folder = Folder::new();
    folder.write(
        "scene.ron",
        r#"Scene(settings: (gravity: (0, 0)), entities: {
            "slab": [Body(shape: Rectangle(size: (2, 1)), at: (1, 2), velocity: (3, 0), spin: 60), Rigid()],
            "rope": [Body(shape: Line()), EdgeLength()],
        })"#,
    );
    folder.json("run scene.ron --frames 30 --trace trace.jsonl");
    let text = String::from_utf8(folder.read("trace.jsonl")).unwrap();
    let last: serde_json::Value = serde_json::from_str(text.lines().last().unwrap()).unwrap();
    let pose = &last["bodies"][0]["pose"];
    let found = [
        &pose["center"][0],
        &pose["center"][1],
        &pose["angle"],
        &pose["velocity"][0],
        &pose["spin"],
        &pose["inertia"],
    ];
    for (found, expected) in found.into_iter().zip([2.5, 2.0, 30.0, 3.0, 60.0, 10.0 / 12.0]) {
        assert!((found.as_f64().unwrap() - expected).abs() < 1e-9, "{pose}");
    }
    assert!(last["bodies"][1].get("pose").is_none());
}

#[test]
fn the_swing_of_the_cradle_passes_to_and_fro_and_the_balls_between_stay_still() {
    let mut demo = Demo::start("newtons-cradle");
    let names = ["first", "middle#1", "middle#2", "middle#3", "last"];
    let rises =
        |demo: &Demo| names.map(|name| demo.body(&format!("{name}/ball")).points.center().y + 2.0);
    // Equal masses in an elastic blow exchange their velocities, so each swing is as high as the first.
    let drop = 2.0 * (1.0 - 40_f64.to_radians().cos());
    // A swing of 40° takes 3.1% longer than a small one.
    let period = std::f64::consts::TAU * (2.0_f64 / 9.81).sqrt() * 1.031;
    for (swing, ball) in [(1.0, 4), (2.0, 0), (3.0, 4), (4.0, 0), (5.0, 4), (6.0, 0)] {
        demo.run_until((swing / 2.0 - 0.2) * period);
        let mut peaks = demo.peaks((swing / 2.0 + 0.2) * period, rises);
        assert_figure("the rise over the drop", std::mem::take(&mut peaks[ball]) / drop, 0.9..1.01);
        assert_figure("that of any other ball", largest(peaks) / drop, ..0.01);
    }
}
