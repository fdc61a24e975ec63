//! `Scene::set`.

use pbd2d::{prelude::*, state_hash};

use super::{changed, read};
use crate::common::*;

const SCENE: &str = r#"
    settings: (damping: 0.5),
    materials: {"oak.v2": (density: 2, friction: 0.1)},
    templates: {"soft": [Body(shape: Rectangle(size: (2, 1)), material: "oak.v2"), EdgeLength(compliance: 0.01), Collider()]},
    entities: {
        "floor": [Ground(at: (0, -0.6))],
        "a.b": [Template(name: "soft"), Body(angle: 20)],
        "g": [Group(entities: {"rope": [Body(shape: Line(), at: (3, 0)), EdgeLength(), Lock(points: [0]), Copies(count: (2, 1), pitch: (2, 0))]})],
    },"#;

fn hash(mut simulation: Simulation) -> u64 {
    run(&mut simulation, 30);
    state_hash(simulation.world())
}

#[test]
fn a_set_value_gives_the_run_of_a_file_that_says_so() {
    let plain = hash(start(SCENE));
    for (change, old, new) in [
        ("settings.gravity=(1, -3)", "damping: 0.5", "damping: 0.5, gravity: (1, -3)"),
        ("settings.substeps=3", "damping: 0.5", "damping: 0.5, substeps: 3"),
        ("materials.oak.v2.density=7", "density: 2", "density: 7"),
        ("entities.a.b.EdgeLength.compliance=0.1", "compliance: 0.01", "compliance: 0.1"),
        ("entities.a.b.Body.shape.points=(3, 2)", "size: (2, 1)", "size: (2, 1), points: (3, 2)"),
        ("entities.g/rope.Lock.points=[1]", "points: [0]", "points: [1]"),
        ("entities.g/rope.Copies.count=(3, 1)", "count: (2, 1)", "count: (3, 1)"),
        (
            "schedule=Standard(without: [\"KeepSpin\"])",
            "materials",
            "schedule: Standard(without: [\"KeepSpin\"]), materials",
        ),
        (
            "systems.EdgeLength.ropes=false",
            "materials",
            "schedule: Standard(replace: {\"EdgeLength\": [EdgeLength(both_ways: true, approximate: true)]}), materials",
        ),
        (
            "passes.constraints=3",
            "materials",
            "schedule: Standard(replace: {\"constraints\": [Repeat(times: 3, systems: [Section(name: \"constraints\")])]}), materials",
        ),
    ] {
        let written = hash(start(&SCENE.replace(old, new)));
        assert_eq!(hash(changed(read(SCENE), &[change])), written, "{change}");
        assert_ne!(written, plain, "{change}");
    }
}

#[test]
fn passes_replace_the_count_of_a_repeat_that_holds_nothing_else() {
    let schedule = "schedule: Schedule(substep: [Repeat(times: 4, systems: [EdgeLength()]), Repeat(times: 2, systems: [Elastic(), Pressure()])])";
    let mut simulation = changed(
        read(schedule),
        &["passes.EdgeLength=9", "passes.EdgeLength=5", "passes.Elastic=3", "settings.substeps=1"],
    );
    simulation.start_profile();
    run(&mut simulation, 1);
    let calls =
        simulation.profile().unwrap().systems().iter().map(|time| (time.name(), time.calls()));
    assert_eq!(Vec::from_iter(calls), [("EdgeLength", 5), ("Elastic", 6), ("Pressure", 2)]);
}

#[test]
fn a_scene_that_was_put_together_in_rust_is_set_alike() {
    let build = |density: f64, height: f64| {
        let body = Body::new(Circle::default().radius(0.3)).at((0.0, height)).material("m");
        Scene::new()
            .with(
                Materials::default().with("m", Material::default().density(density).friction(0.9)),
            )
            .with_entity(
                "ball",
                Blueprint::new()
                    .with(body)
                    .with(EdgeLength::default().compliance(0.1))
                    .with(Lock::default().points([1])),
            )
    };
    let set = changed(build(1.0, 0.0), &["materials.m.density=4", "entities.ball.Body.at=(0, 2)"]);
    assert_eq!(hash(set), hash(changed(build(4.0, 2.0), &[])));
}

#[test]
fn a_wrong_path_or_value_names_the_nearest_and_changes_nothing() {
    let (registry, mut scene) = (pbd2d::registry(), read(SCENE));
    for (path, value, cause) in [
        ("setings.substeps", "3", r#"did you mean "settings"?"#),
        ("settings.substep", "3", r#"did you mean "substeps"?"#),
        ("settings.substeps", "0", "must be at least 1"),
        ("settings.substeps", "", "expected a value"),
        ("settings.substeps", "3, rate: 1", "no names or keys"),
        ("settings.gravity", "0, 1", "round brackets"),
        ("materials.oak.density", "3", r#"did you mean "oak.v2"?"#),
        ("materials.oak.v2.densty", "3", r#"did you mean "density"?"#),
        ("entities.g/rop.Lock.points", "[0]", r#"did you mean "g/rope"?"#),
        ("entities.a.b.EdgeLenght.compliance", "1", r#"did you mean "EdgeLength"?"#),
        ("entities.a.b.EdgeLength.compliance", "NaN", "finite"),
        ("entities.a.b.Body.shape.pints", "(2, 2)", r#"did you mean "points"?"#),
        ("entities.a.b.Body.angle.x", "1", "has no field"),
        ("systems.EdgeLength.method", "Jacoby", r#"did you mean "Jacobi"?"#),
        ("systems.EdgeLength.relaxation", "2", "between 0 and 2"),
        ("passes.Edge", "2", r#"did you mean "EdgeLength"?"#),
        ("passes.constraints", "10000", "the limit"),
    ] {
        let error = scene.set(path, value, &registry).unwrap_err().to_string();
        assert!(error.starts_with(&format!("set {path}")) && error.contains(cause), "{error}");
    }
    assert_eq!(hash(changed(scene, &[])), hash(start(SCENE)));
}
