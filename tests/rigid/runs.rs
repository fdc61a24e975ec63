//! Equal bits, rollback and allocation.

use pbd2d::{Snapshot, prelude::*, state::Asleep, state::SimdLevel, state_hash};

use super::support::*;
use crate::common::*;

fn drum() -> Simulation {
    let scatter = |body: String, count, y: f64| {
        format!("Frame(at: (-2.85, {y})), {body}, Copies(count: (20, {count}), pitch: (0.3, 0.3))")
    };
    awake(
        "",
        &format!(
            r#""drum": [Obstacle(shape: Circle(radius: 4), hollow: 0.1, spin: 40)],
            "box": [{}], "ball": [{}], "pill": [{}],
            "jelly": [
                Body(shape: Rectangle(size: (0.35, 0.35), points: (3, 3)), at: (-1.8, 1)),
                EdgeLength(compliance: 1e-3), TriangleArea(), Collider(), Copies(count: (10, 5), pitch: (0.4, 0.4)),
            ]"#,
            scatter(block((0.25, 0.2), ""), 4, -2.2),
            scatter(disc(0.12, ""), 3, -1.0),
            scatter(rigid("Capsule(from: (-0.07, 0), to: (0.07, 0), radius: 0.06)", ""), 3, -0.1),
        ),
    )
}

fn through_a_file(simulation: &Simulation) -> Snapshot {
    Snapshot::from_bytes(&simulation.snapshot().to_bytes().unwrap(), &pbd2d::registry()).unwrap()
}

#[test]
fn nothing_escapes_a_drum_and_threads_and_restores_change_no_bit() {
    let (mut plain, mut other) = (drum(), drum());
    plain.set_threads(1).unwrap();
    other.set_threads(2).unwrap();
    for second in 0..60 {
        run(&mut plain, 60);
        run(&mut other, 60);
        assert_eq!(state_hash(plain.world()), state_hash(other.world()), "second {second}");
        let furthest =
            largest(all::<Points>(&plain).iter().flat_map(Points::positions).map(|at| at.length()));
        assert!(furthest < 4.01, "{furthest} m in second {second}");
        if second % 10 == 3 {
            other = drum();
            other.set_threads(2).unwrap();
            other.restore(&through_a_file(&plain)).unwrap();
        }
    }
}

/// Several blocks of bodies, with joints, bounces and a cut.
fn yard() -> Simulation {
    start(&format!(
        r#"materials: {{"lively": (restitution: 0.5, rolling_resistance: 0.02)}},
        entities: {{
            "floor": [Ground(velocity: (0.3, 0))],
            "box": [{}, Copies(count: (300, 7), pitch: (0.31, 0.32), stagger: 0.1)],
            "ball": [{}, Copies(count: (100, 1), pitch: (0.9, 0))],
            "flail": [Copies(count: (60, 1), pitch: (1.5, 0)), Group(entities: {{
                "arm": [{}, Hinge(at: (0, 3)), Motor(speed: -200, torque: 5)],
                "head": [{}, Spring(a: "head", b: "arm", compliance: 0.001, break_force: 8)],
            }})],
        }},
        actions: [Cut(time: 0.3, from: (0, 1), to: (5, 1.3)), Remove(time: 0.4, entity: "box#9")]"#,
        block((0.3, 0.3), "at: (0, 0.2)"),
        disc(0.1, r#"at: (0, 2.5), velocity: (1, -5), material: "lively""#),
        block((0.6, 0.1), "at: (0.3, 3)"),
        disc(0.15, "at: (0.9, 3)"),
    ))
}

#[test]
fn the_bits_depend_neither_on_threads_nor_on_lanes_nor_on_the_order_of_hecs_nor_on_restores() {
    struct Marker;
    let hash_after = |prepare: &dyn Fn(&mut Simulation)| {
        let mut simulation = yard();
        prepare(&mut simulation);
        let left = 40 - simulation.world().frame();
        run(&mut simulation, left);
        state_hash(simulation.world())
    };
    let expected = hash_after(&|own| own.set_threads(1).unwrap());
    assert_eq!(hash_after(&|own| own.set_threads(3).unwrap()), expected);
    for level in SimdLevel::available() {
        assert_eq!(
            hash_after(&|own| own.world_mut().insert_resource(level)),
            expected,
            "{level:?}"
        );
    }
    let shuffle = |own: &mut Simulation| {
        let ids = Vec::from_iter(own.world().ids().step_by(3));
        ids.into_iter().rev().for_each(|id| _ = own.world_mut().insert(id, (Marker,)));
    };
    assert_eq!(hash_after(&shuffle), expected);
    let restore_often = |own: &mut Simulation| {
        for _ in 0..10 {
            run(own, 3);
            let saved = through_a_file(own);
            run(own, 2);
            own.restore(&saved).unwrap();
        }
    };
    assert_eq!(hash_after(&restore_often), expected);
}

/// Plain boxes in two blocks, among all that can change which pairs have lanes. The plank has more contacts than there are colours.
fn depot() -> Simulation {
    start(&format!(
        r#"settings: (substeps: 4),
        entities: {{
            {FLOOR},
            "box": [{}, Copies(count: (260, 4), pitch: (0.31, 0.33), stagger: 0.1)],
            "plank": [{}],
            "die": [{}, Copies(count: (45, 1), pitch: (0.11, 0))],
            "tower": [{}, Copies(count: (1, 3), pitch: (0, 0.5))],
            "ball": [{}],
            "belt": [Obstacle(shape: Rectangle(size: (2, 0.2)), at: (30, 3), belt: 1)],
            "parcel": [{}, Copies(count: (3, 2), pitch: (0.31, 0.31))],
        }},
        actions: [
            Teleport(time: 0.5, entity: "box#300", to: (9, 2), turn: 20),
            Remove(time: 0.9, entity: "box#9"),
            Teleport(time: 2, entity: "ball", to: (-20.1, 2)),
        ]"#,
        block((0.3, 0.3), "at: (0, 0.2)"),
        block((5.2, 0.3), "at: (-6, 0.15)"),
        block((0.1, 0.1), "at: (-8.4, 0.36)"),
        block((0.5, 0.5), "at: (-20, 0.25)"),
        disc(0.2, "at: (3, 3), velocity: (4, -6)"),
        block((0.3, 0.3), "at: (29.5, 3.26)"),
    ))
}

#[test]
fn lanes_that_last_give_the_bits_of_lanes_that_are_loaded_anew_in_every_frame() {
    let (mut lasting, mut restored, mut has_slept) = (depot(), depot(), false);
    for frame in 0..170 {
        for simulation in [&mut lasting, &mut restored] {
            simulation.set_substeps(if frame < 40 { 4 } else { 5 }).unwrap();
            run(simulation, 1);
        }
        assert_eq!(state_hash(lasting.world()), state_hash(restored.world()), "frame {frame}");
        restored.restore(&restored.snapshot()).unwrap();
        has_slept |= lasting.world().has::<&Asleep>();
    }
    assert!(has_slept);
    let [lasting, restored] = [lasting, restored].map(|own| own.snapshot().to_bytes().unwrap());
    assert!(lasting == restored);
}

#[test]
fn a_steady_frame_allocates_nothing() {
    let mut simulation = awake(
        "",
        &format!(
            r#"{FLOOR}, "box": [{}, Copies(count: (4, 3), pitch: (1.1, 1))], "jelly": {},
            "bar": [{}, Hinge(at: (9, 5)), Motor(speed: 90)]"#,
            block((1.0, 1.0), "at: (0, 0.5)"),
            jelly("at: (0, 3.5)"),
            block((1.0, 0.1), "at: (9.5, 5)")
        ),
    );
    simulation.set_threads(1).unwrap();
    run(&mut simulation, 300);
    assert_eq!(allocation_counter::measure(|| run(&mut simulation, 70)).count_total, 0);
}
