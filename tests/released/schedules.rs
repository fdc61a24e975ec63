//! The names of released systems keep their meaning, and a stored schedule keeps running its scene.

use pbd2d::prelude::*;

use super::stored_schedule;
use crate::common::*;

/// The released systems of the standard schedule.
const STANDARD: &str = "\
    Attractor BarBreaking BondBreaking BondParting Bounds CapsuleCollision ContactEvents \
    CrossingGuard DeformationDamping Direct DirectEnd DirectStart EdgeLength EdgeMeshSync \
    Elastic ExternalEdgeTree Force GoalReport GoalSolver GoalStart KeyControl MouseInteraction \
    ObstacleCollision ObstacleMotion Plastic PointConnector PointLineCollision PointTree \
    PointTriFieldCollision PositionHard PositionSoft Pressure RegeneratePositions Restitution \
    RigidAssembly ShapeMatching SheetBending Sleep StencilBending StepEnd StepStart Tear Tether \
    TreeIntersections TriMeshSync TriangleArea TriangleTree Wake Wind";

/// The released systems that run only where a schedule lists them.
const OPTIONAL: &str = "EdgeMatrix EdgeRelaxation MeshSmoothing";

fn read(text: &str) -> Schedule {
    Schedule::from_ron("schedule.ron", text, &pbd2d::registry())
        .unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn a_schedule_can_list_every_released_system() {
    for name in STANDARD.split(' ').chain(OPTIONAL.split(' ')) {
        for entry in [name.to_owned(), format!("{name}()")] {
            assert!(read(&format!("Schedule(substep: [{entry}])")).contains(name), "{name}");
        }
    }
}

#[test]
fn the_standard_schedule_can_be_amended_at_every_released_system() {
    for name in STANDARD.split(' ') {
        let amended = |how: &str| read(&format!("Standard({how}: {{{name:?}: [EdgeMatrix()]}})"));
        let has_pair = |schedule: Schedule, pair: [&str; 2]| {
            Vec::from_iter(schedule.names()).windows(2).any(|found| found == pair)
        };
        assert!(has_pair(amended("before"), ["EdgeMatrix", name]), "before {name}");
        assert!(has_pair(amended("after"), [name, "EdgeMatrix"]), "after {name}");
        let count = |schedule: Schedule| schedule.names().filter(|found| *found == name).count();
        assert_eq!(count(amended("replace")) + 1, count(amended("after")), "replace {name}");
        assert!(!read(&format!("Standard(without: [{name:?}])")).contains(name), "without {name}");
    }
}

#[test]
fn an_action_can_switch_every_released_system() {
    for name in STANDARD.split(' ') {
        let mut simulation = start(&format!(
            "actions: [
                Switch(time: 0.05, system: {name:?}, on: false),
                Switch(time: 0.15, system: {name:?}, on: true),
            ]"
        ));
        for expected in [true, false, true] {
            assert_eq!(simulation.is_on(name), expected, "{name}");
            run(&mut simulation, 6);
        }
    }
}

/// Starts the scene with these fields under the stored schedule, which must serve all of it.
fn start_stored(fields: &str) -> Simulation {
    let registry = pbd2d::registry();
    let scene = Scene::from_ron("test.ron", &format!("Scene({fields})"), &registry).unwrap();
    let simulation = Simulation::new(&scene.with_schedule(stored_schedule()), &registry).unwrap();
    assert!(simulation.warnings().is_empty(), "{:?}", simulation.warnings());
    simulation
}

const BLOCK: &str = r#"templates: {
    "block": [Body(shape: Rectangle(size: (0.4, 0.4), points: (3, 3))), ShapeMatching(), Collider()],
}"#;

#[test]
fn under_the_stored_schedule_bodies_land_stack_sleep_and_wake() {
    let mut simulation = start_stored(&format!(
        r#"{BLOCK}, entities: {{
            "floor": [Ground()],
            "low": [Template(name: "block"), Body(at: (0, 0.3))],
            "high": [Template(name: "block"), Body(at: (0, 0.9))],
            "table": [Obstacle(shape: Rectangle(size: (1, 0.2)), at: (3, 0.9))],
            "parcel": [Template(name: "block"), Body(at: (3, 1.5))],
        }}"#
    ));
    run(&mut simulation, 240);
    for (name, place) in [("low", (0.0, 0.2)), ("high", (0.0, 0.6)), ("parcel", (3.0, 1.2))] {
        assert_at(center(&simulation, name), place, 0.02);
        assert!(is_asleep(&simulation, name), "{name}");
    }

    let body = Body::new(Rectangle::default().size((0.3, 0.3))).at((3.0, 1.8));
    let lid = Blueprint::new().with(body).with(ShapeMatching::default()).with(Collider::default());
    simulation.world_mut().spawn("lid", &lid).unwrap();
    run(&mut simulation, 20);
    assert!(!is_asleep(&simulation, "parcel"));
    run(&mut simulation, 60);
    assert_at(center(&simulation, "lid"), (3.0, 1.55), 0.02);
}

#[test]
fn under_the_stored_schedule_friction_and_restitution_hold() {
    let mut simulation = start_stored(&format!(
        r#"{BLOCK},
        materials: {{"rough": (friction: 0.5), "lively": (restitution: 0.5)}},
        entities: {{
            "road": [Obstacle(shape: Rectangle(size: (6, 1)), at: (0, -0.5), material: "rough")],
            "sled": [Template(name: "block"), Body(at: (0, 0.2), velocity: (3, 0), material: "rough")],
            "drum": [Obstacle(shape: Rectangle(size: (2, 1)), at: (9, -0.5), material: "lively")],
            "stick": [
                Body(shape: Line(from: (8.8, 2), to: (9.2, 2), points: 2), material: "lively"),
                EdgeLength(), Collider(),
            ],
        }}"#
    ));
    // The stick lands after 0.64 s, and rises to e² of the 2 m that it fell.
    run(&mut simulation, 45);
    let heights = (0..30).map(|_| {
        run(&mut simulation, 1);
        center(&simulation, "stick").y
    });
    assert_near(heights.fold(0.0, f64::max), 0.5, 0.05);
    // The sled stops after v² / 2μg.
    assert_near(center(&simulation, "sled").x, 9.0 / GRAVITY, 0.05);
}

#[test]
fn under_the_stored_schedule_a_rope_catches_a_rope_and_a_bullet_stays_outside_a_wall() {
    let mut simulation = start_stored(&format!(
        r#"{BLOCK}, entities: {{
            "line": [
                Body(shape: Line(from: (-1, 0), to: (1, 0), points: 11)), EdgeLength(),
                Collider(radius: 0.02), Lock(points: [0, 10]),
            ],
            "stick": [
                Body(shape: Line(from: (-0.3, 0.3), to: (0.3, 0.3), points: 4)), EdgeLength(),
                Collider(radius: 0.02),
            ],
            "wall": [
                Body(shape: Line(from: (9, -50), to: (9, 5), points: 2)), Collider(),
                Lock(points: [0, 1]),
            ],
            "bullet": [Template(name: "block"), Body(at: (5, 0), velocity: (300, 0))],
        }}"#
    ));
    run(&mut simulation, 60);
    assert_near(center(&simulation, "stick").y - place(&simulation, "line", 5).y, 0.04, 0.02);
    assert!(points(&simulation, "bullet").positions().iter().all(|point| point.x < 9.01));
}

#[test]
fn under_the_stored_schedule_springs_bars_hinges_and_bonds_bear_their_loads() {
    let mut simulation = start_stored(&format!(
        r#"{BLOCK}, settings: (damping: 4, sleep: false), entities: {{
            "spring": [
                Body(shape: Line(from: (0, 0), to: (0, -1), points: 2), masses: [1, 2]),
                EdgeLength(compliance: 0.01), Lock(points: [0]),
            ],
            "chain": [
                Body(shape: Line(from: (2, 0), to: (2, -1), points: 4), masses: [0.01, 0.01, 0.01, 1000]),
                EdgeLength(), Direct(), Lock(points: [0]),
            ],
            "sign": [Template(name: "block"), Body(at: (4.5, 0))],
            "pivot": [Hinge(body: "sign", at: (4, 0))],
            "nut": [
                Template(name: "block"), Body(at: (6, 0)), Lock(points: [6, 8]),
                HostPoint(id: "bore", kind: "M6", at: (0, -0.2)),
            ],
            "bolt": [
                Template(name: "block"), Body(at: (6, -0.4)),
                GuestPoint(kind: "M6", at: (0, 0.2), host: "nut/bore"),
            ],
        }}"#
    ));
    run(&mut simulation, 300);
    // A spring stretches by its compliance times its load.
    assert_at(place(&simulation, "spring", 1), (0.0, -1.0 - 0.01 * 2.0 * GRAVITY), 0.005);
    assert_at(place(&simulation, "chain", 3), (2.0, -1.0), 1e-4);
    assert_at(center(&simulation, "sign"), (4.0, -0.5), 0.01);
    assert_at(center(&simulation, "bolt"), (6.0, -0.4), 0.01);
}

#[test]
fn the_first_standard_schedule_runs_a_scene_whose_parts_have_become_rigid() {
    let entities = r#"entities: {
        "floor": [Ground()],
        "box": [Body(shape: Rectangle(), at: (0, 2), angle: 10), Rigid(), Collider()],
        "flap": [Body(shape: Rectangle(), at: (3, 2)), Rigid(), Hinge(at: (2.5, 2), limits: (-30, 0))],
    }"#;
    let mut simulation = start(entities);
    simulation.set_schedule(stored_schedule()).unwrap();
    assert!(simulation.warnings().is_empty());
    run(&mut simulation, 300);
    assert_near(center(&simulation, "box").y, 0.5, 1e-3);
    assert_at(center(&simulation, "flap"), DVec2::new(2.5, 2.0) + turned((0.5, 0.0), -30.0), 1e-3);
}
