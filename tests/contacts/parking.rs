//! Still obstacles sleep while no body is near, and that changes nothing.

use pbd2d::{
    prelude::*,
    state::{Asleep, Kinematic},
    state_hash,
};

use crate::common::*;

const KINDS: [&str; 2] = ["Rigid()", "EdgeLength(compliance: 1e-4), TriangleArea()"];

fn level(body: &str, kind: &str) -> Simulation {
    start(&format!(
        r#"materials: {{"ice": (friction: 0, combine: Min), "rubber": (restitution: 0.8)}}, entities: {{
            "body": [Body(shape: Circle(radius: 0.3), material: "ice", {body}), {kind}, Collider()],
            "level": [Frame(), Group(entities: {{
                "tile": [Obstacle(shape: Rectangle(size: (1, 1)), at: (-4.5, -0.5)), Copies(count: (200, 1), pitch: (1, 0))],
                "wall": [Obstacle(shape: Rectangle(size: (0.1, 9)), at: (60, 4.5), material: "rubber")],
            }})],
        }}"#
    ))
}

/// Without `ObstacleMotion` nothing sleeps.
fn wide_awake(body: &str, kind: &str) -> Simulation {
    let mut simulation = level(body, kind);
    simulation.switch("ObstacleMotion", false).unwrap();
    simulation
}

fn awake(simulation: &Simulation) -> usize {
    simulation.world().ecs().query::<&Kinematic>().without::<&Asleep>().iter().len()
}

#[test]
fn a_body_slides_along_a_level_of_which_little_is_awake_and_a_replay_gives_the_same_bits() {
    for kind in KINDS {
        let mut simulation = level("at: (0, 0.3), velocity: (10, 0)", kind);
        run(&mut simulation, 100);
        let saved = pbd2d::Snapshot::from_bytes(
            &simulation.snapshot().to_bytes().unwrap(),
            &pbd2d::registry(),
        )
        .unwrap();
        run(&mut simulation, 200);
        let mut plain = wide_awake("at: (0, 0.3), velocity: (10, 0)", kind);
        run(&mut plain, 300);
        assert_at(center(&plain, "body"), (50.0, 0.3), 2.0);
        assert_at(center(&simulation, "body"), center(&plain, "body"), 0.01);
        assert!(awake(&simulation) < 50, "{}", awake(&simulation));
        let hash = state_hash(simulation.world());
        for mut other in [level("", kind), simulation] {
            other.restore(&saved).unwrap();
            run(&mut other, 200);
            assert_eq!(state_hash(other.world()), hash);
        }
    }
}

#[test]
fn a_bullet_bounces_off_a_wall_that_slept_as_the_frame_began() {
    for kind in KINDS {
        let mut both = [level, wide_awake].map(|start| start("at: (55, 3)", kind));
        both.iter_mut().for_each(|simulation| run(simulation, 2));
        assert!(is_asleep(&both[0], "level/wall") && !is_asleep(&both[1], "level/wall"));
        let [velocity, expected] = both.map(|mut simulation| {
            let body = id(&simulation, "body");
            let pushed = simulation.world_mut().get_mut::<Points>(body).unwrap();
            pushed.apply_impulse(DVec2::X * 400.0 * pushed.mass());
            run(&mut simulation, 2);
            points(&simulation, "body").velocity()
        });
        assert!(expected.x < -1.0, "{kind}: {expected}");
        assert_at(velocity, expected, 1e-6);
    }
}

#[test]
fn sleeping_obstacles_follow_their_frame_and_catch_a_teleported_body() {
    for kind in KINDS {
        let mut simulation = level("at: (0, 0.3)", kind);
        run(&mut simulation, 40);
        let (body, level) = (id(&simulation, "body"), id(&simulation, "level"));
        simulation.world_mut().move_to(level, DVec2::NEG_Y, 0.0).unwrap();
        run(&mut simulation, 70);
        assert!(awake(&simulation) < 50);
        assert_near(
            simulation
                .world()
                .cast_ray((150.0, 1.0).into(), (150.0, -3.0).into(), |_| true)
                .unwrap()
                .distance,
            2.0,
            1e-9,
        );
        simulation.world_mut().teleport(body, (150.0, -0.69), 0.0).unwrap();
        run(&mut simulation, 90);
        assert_near(center(&simulation, "body").y, -0.7, 0.02);
    }
}
