//! Running, standing and jumping.

use pbd2d::{
    prelude::*,
    state::{Dynamics, Kinematic},
};

use crate::common::*;

const HEROES: [&str; 4] = [
    "shape: Circle(radius: 0.4)), EdgeLength(compliance: 0.01), TriangleArea(compliance: 1e-4), DeformationDamping()",
    "shape: Rectangle(size: (0.6, 0.8))), EdgeLength(compliance: 2e-3), TriangleArea(), DeformationDamping()",
    "shape: Rectangle(size: (0.6, 0.8), points: (2, 2))), Rigid()",
    "shape: Capsule(from: (0, -0.15), to: (0, 0.15), radius: 0.25)), Rigid()",
];

const FLOORS: [&str; 6] = [
    "Ground()",
    "Ground(normal: (-0.5, 0.866))",
    "Obstacle(shape: Polygon(outline: [(-9, 5.196), (-9, -20), (30, -20), (30, -17.32)]))",
    "Obstacle(shape: Rectangle(size: (0.5, 0.5)), at: (-3, -0.25)), Copies(count: (60, 1), pitch: (0.5, 0))",
    "Obstacle(shape: Rectangle(size: (40, 0.5)), at: (0, -0.25), velocity: (1.5, 0.3), spin: 4)",
    "Obstacle(shape: Rectangle(size: (40, 0.5)), at: (0, -0.25), belt: -2)",
];

fn on(floor: &str, hero: &str, walker: &str) -> (Simulation, Id) {
    let mut simulation = start(&format!(
        r#"entities: {{"hero": [Body(at: (0, 0.6), {hero}, Collider(), Walker({walker})], "floor": [{floor}]}}"#
    ));
    run(&mut simulation, 90);
    let hero = id(&simulation, "hero");
    (simulation, hero)
}

/// Where the hero's feet are on the floor's surface, which may itself move.
fn feet(simulation: &Simulation, floor: &str) -> DVec2 {
    let (world, place) = (simulation.world(), center(simulation, "hero"));
    let deck = world
        .id_of("floor")
        .and_then(|id| Some(world.get::<Kinematic>(id)?.pose(world, id, world.time())));
    let belt = if floor.contains("belt") { DVec2::X * 2.0 * world.time() } else { DVec2::ZERO };
    deck.map_or(place, |pose| pose.undo(place - DVec2::Y * 0.4)) + belt
}

#[test]
fn a_walker_stands_keeps_its_speed_and_stops_on_slopes_seams_and_platforms() {
    for (floor, hero) in FLOORS.into_iter().flat_map(|floor| HEROES.map(|hero| (floor, hero))) {
        let (mut simulation, id) = on(floor, hero, "speed: 3");
        let mut travel = |pace: f64, settling: u64, frames: u64| {
            simulation.world_mut().walk(id, pace).unwrap();
            run(&mut simulation, settling);
            let from = feet(&simulation, floor);
            run(&mut simulation, frames);
            // A jelly also bobs.
            let (moved, slope) = (
                feet(&simulation, floor) - from,
                if floor.contains("normal") {
                    30.0
                } else if floor.contains("Polygon") {
                    -30.0
                } else {
                    0.0
                },
            );
            moved.dot(turned(DVec2::X, slope)).abs()
        };
        // A round foot rolls over a deck that turns under it, by its radius times the angle.
        let rolled = if floor.contains("spin") { 0.4 * 4_f64.to_radians() } else { 0.0 };
        let slid = travel(0.0, 0, 60);
        assert!(slid < 0.003 + rolled, "{hero} slides {slid} on {floor}");
        for stretch in 0..4 {
            let speed = travel(1.0, if stretch == 0 { 20 } else { 0 }, 30) * 2.0;
            assert!((speed / 3.0 - 1.0).abs() < 0.05, "{hero} runs at {speed} on {floor}");
        }
        let slid = travel(0.0, 30, 60);
        assert!(slid < 0.003 + rolled, "{hero} slides on by {slid} on {floor}");
    }
}

#[test]
fn a_walker_jumps_to_its_height_once_from_any_floor() {
    for (floor, hero) in FLOORS.into_iter().flat_map(|floor| HEROES.map(|hero| (floor, hero))) {
        for (height, pace) in [(0.5, 0.0), (2.0, 1.0)] {
            let (mut simulation, id) = on(floor, hero, &format!("speed: 2, jump: {height}"));
            simulation.world_mut().walk(id, pace).unwrap();
            run(&mut simulation, 30);
            let (from, rise) = (
                center(&simulation, "hero").y,
                simulation.world().footing(id, 50.0).unwrap().map_or(0.0, |own| own.velocity.y),
            );
            let heights = (1..45).map(|frame| {
                // The later ones come in the air.
                if frame < 8 {
                    simulation.world_mut().jump(id).unwrap();
                }
                run(&mut simulation, 1);
                center(&simulation, "hero").y - from - rise * f64::from(frame) / 60.0
            });
            let highest = heights.fold(0.0, f64::max);
            assert!(
                (highest / height - 1.0).abs() < 0.05,
                "{hero} jumps {highest} for {height} on {floor}"
            );
        }
    }
}

#[test]
fn a_jump_still_counts_just_after_a_ledge_and_no_later() {
    for (late, jumps) in [(4, true), (10, false)] {
        let (mut simulation, id) =
            on("Obstacle(shape: Rectangle(size: (2, 1)), at: (0, -0.5))", HEROES[2], "grace: 0.1");
        simulation.world_mut().walk(id, 1.0).unwrap();
        while simulation.world().footing(id, 50.0).unwrap().is_some() {
            run(&mut simulation, 1);
        }
        run(&mut simulation, late);
        simulation.world_mut().jump(id).unwrap();
        run(&mut simulation, 2);
        assert_eq!(points(&simulation, "hero").velocity().y > 0.0, jumps);
    }
}

#[test]
fn a_walker_cannot_climb_what_is_too_steep_and_steers_in_the_air() {
    for hero in HEROES {
        let (mut simulation, id) = on(
            "Obstacle(shape: Polygon(outline: [(-3, 0), (-3, -1), (9, -1), (9, 12.12), (2, 0)]))",
            hero,
            "",
        );
        simulation.world_mut().walk(id, 1.0).unwrap();
        run(&mut simulation, 240);
        assert!(center(&simulation, "hero").y < 0.9, "{hero}: {}", center(&simulation, "hero"));

        let (mut simulation, id) =
            on("Ground(at: (0, -99))", hero, "acceleration: 10, air_control: 0.3");
        simulation.world_mut().walk(id, -1.0).unwrap();
        run(&mut simulation, 30);
        assert_near(points(&simulation, "hero").velocity().x, -1.5, 0.01);
    }
}

#[test]
fn keys_steer_a_walker_that_sleeps_meanwhile_and_gets_its_friction_back() {
    let mut simulation = start(&format!(
        r#"entities: {{"hero": [Body(at: (0, 0.4), {}, Collider(), Walker(speed: 2)], "floor": [Ground()]}},
        actions: [BindWalker(body: "hero", left: "A"), Press(time: 3, duration: 1, key: "A"), Press(time: 5, key: "Up")]"#,
        HEROES[2]
    ));
    run(&mut simulation, 170);
    assert!(is_asleep(&simulation, "hero"));
    run(&mut simulation, 157);
    assert_at(center(&simulation, "hero"), (-2.0, 1.4), 0.07);
    let (hero, floor) = (id(&simulation, "hero"), id(&simulation, "floor"));
    let world = simulation.world_mut();
    assert!(
        world.walk(hero, 2.0).is_err()
            && world.walk(floor, 1.0).is_err()
            && world.jump(floor).is_err()
    );
    world.unset::<Walker>(hero).unwrap();
    assert_eq!(world.get::<Dynamics>(hero).unwrap().material, Material::default());
}
