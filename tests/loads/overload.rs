//! The warning, and `max_substeps`.

use pbd2d::{Snapshot, events::Overloaded, prelude::*, state_hash};

use crate::{common::*, rigid::support::*};

const ADAPTING: &str = "max_substeps: 128";

fn firm(size: (f64, f64), points: (u32, u32), fields: &str) -> String {
    format!(
        "Body(shape: Rectangle(size: {size:?}, points: {points:?}), {fields}), EdgeLength(), TriangleArea(), Collider()"
    )
}

fn scene(settings: &str, density: f64, entities: &str) -> Simulation {
    start(&format!(
        r#"settings: ({settings}), materials: {{"heavy": (density: {density})}}, entities: {{ {entities} }}"#
    ))
}

fn beam(settings: &str) -> Simulation {
    scene(
        settings,
        1.0,
        &format!(
            r#""beam": [{}, Lock(inside: [((-0.01, -1), (0.01, 1))])]"#,
            firm((2.0, 0.2), (41, 5), "at: (1, 0)")
        ),
    )
}

fn table(settings: &str) -> Simulation {
    let entities = format!(
        r#"{FLOOR}, "leg": [{}, Copies(count: (2, 1), pitch: (1.6, 0))], "top": [{}], "load": [{}]"#,
        firm((0.1, 1.0), (3, 21), "at: (-0.8, 0.5)"),
        firm((2.0, 0.1), (41, 3), "at: (0, 1.051)"),
        firm((0.6, 0.6), (5, 5), r#"at: (0.1, 1.402), material: "heavy""#)
    );
    scene(settings, 4.0, &entities)
}

/// A box under one that is so many times as heavy, with this compliance of their edges.
fn press(settings: &str, ratio: f64, compliance: f64) -> Simulation {
    let edges = format!("EdgeLength(compliance: {compliance})");
    let [low, high] = ["at: (0, 0.5)", r#"at: (0.02, 1.501), material: "heavy""#]
        .map(|fields| firm((1.0, 1.0), (9, 9), fields).replace("EdgeLength()", &edges));
    scene(settings, ratio, &format!(r#"{FLOOR}, "box": [{low}], "load": [{high}]"#))
}

fn warnings(simulation: &mut Simulation, frames: u64) -> Vec<String> {
    let texts = |own: &Simulation| {
        Vec::from_iter(
            own.world().events::<Overloaded>().iter().map(|event| event.describe(own.world())),
        )
    };
    series(simulation, frames, texts).concat()
}

#[test]
fn each_overloaded_body_is_named_once_within_two_seconds_with_the_cures() {
    for (mut simulation, names) in [
        (beam(""), &["beam"][..]),
        (table(""), &["top", "leg#1", "leg#2"]),
        (press("", 100.0, 1e-4), &["box"]),
        (press("", 1e4, 0.0), &["box"]),
    ] {
        let mut found = warnings(&mut simulation, 120);
        assert!(!found.is_empty(), "{names:?}");
        found.extend(warnings(&mut simulation, 300));
        let count = |name| found.iter().filter(|text| text.contains(&format!("{name:?}"))).count();
        assert!(
            names.iter().all(|name| count(name) <= 1)
                && names.iter().map(count).sum::<usize>() == found.len(),
            "{found:?}"
        );
        assert!(
            found.iter().all(|text| ["Rigid()", "Direct()", "max_substeps"]
                .iter()
                .all(|cure| text.contains(cure))),
            "{found:?}"
        );
    }
}

#[test]
fn ropes_and_rigid_bodies_are_named_too() {
    let masses = [vec![0.01; 40], vec![100.0]].concat();
    let rope = format!(
        r#""weak": [Body(shape: Line(to: (0, -2), points: 41), masses: {masses:?}), EdgeLength(), Lock(points: [0])]"#
    );
    let heavy = block((1.0, 1.0), r#"at: (0, 1.5), material: "heavy""#);
    let boxes = format!(
        r#"{FLOOR}, "weak": [{}], "load": [{heavy}, Slider(axis: (0, 1))]"#,
        block((1.0, 1.0), "at: (0, 0.5)")
    );
    let hinged = format!(
        r#""weak": [{}, Hinge(at: (0, 3))], "load": [{heavy}, Hinge(at: (0, 2), parent: "weak")]"#,
        block((0.1, 1.0), "at: (0, 2.5)")
    );
    for entities in [rope, boxes, hinged] {
        let found = warnings(&mut scene("", 2000.0, &entities), 120);
        assert!(
            matches!(&found[..], [only] if only.contains("\"weak\"") && only.contains("Direct()")),
            "{found:?} for {entities}"
        );
    }
}

#[test]
fn a_jelly_that_is_meant_to_be_soft_is_never_named() {
    for compliance in [1e-3, 1e-2, 1e-1] {
        let body = |fields| {
            format!(
                "Body(shape: Rectangle(points: (9, 9)), {fields}), EdgeLength(compliance: {compliance}), TriangleArea(), Collider()"
            )
        };
        let entities = format!(
            r#"{FLOOR}, "low": [{}], "high": [{}], "hung": [{}, Lock(points: [72])]"#,
            body("at: (0, 0.5)"),
            body("at: (0.2, 4), angle: 30"),
            body("at: (9, 5)")
        );
        assert_eq!(warnings(&mut scene("", 1.0, &entities), 600), [""; 0], "at {compliance}");
    }
}

#[test]
fn with_more_substeps_on_call_the_table_and_the_press_stand_still() {
    // With rigid edges the box meets its load as a whole, and needs no more.
    for mut simulation in [table(ADAPTING), press(ADAPTING, 100.0, 0.0), press("", 100.0, 0.0)] {
        let before = center(&simulation, "load");
        assert_eq!(warnings(&mut simulation, 300), [""; 0]);
        let settled = center(&simulation, "load");
        let found = series(&mut simulation, 1500, |own| {
            (center(own, "load").distance(settled), own.world().substeps())
        });
        let (shaken, substeps) =
            (largest(found.iter().map(|own| own.0)), found.iter().map(|own| own.1).max());
        println!(
            "it has sunk by {} m, and is shaken by {shaken} m, at up to {substeps:?} substeps",
            before.distance(settled)
        );
        assert!(before.distance(settled) < 0.05 && shaken < 0.02);
    }
}

#[test]
fn the_substeps_fall_again_once_the_load_is_gone_and_roll_back() {
    let (mut simulation, mut other) = (press(ADAPTING, 1e4, 0.0), press(ADAPTING, 1e4, 0.0));
    run(&mut simulation, 5);
    other
        .restore(
            &Snapshot::from_bytes(&simulation.snapshot().to_bytes().unwrap(), &pbd2d::registry())
                .unwrap(),
        )
        .unwrap();
    [&mut simulation, &mut other].into_iter().for_each(|own| run(own, 60));
    assert!(simulation.world().substeps() > 30);
    assert_eq!(state_hash(simulation.world()), state_hash(other.world()));
    let load = id(&simulation, "load");
    simulation.world_mut().remove(load);
    run(&mut simulation, 600);
    assert_eq!(simulation.world().substeps(), 8);
}

#[test]
fn a_lone_falling_jelly_takes_no_more_substeps_and_gives_the_same_bits() {
    let [plain, adapting] = ["", ADAPTING].map(|settings| {
        let mut simulation = scene(settings, 1.0, &format!(r#""jelly": {}"#, jelly("spin: 90")));
        assert!(
            series(&mut simulation, 120, |own| own.world().substeps() == 8)
                .into_iter()
                .all(|is_so| is_so)
        );
        state_hash(simulation.world())
    });
    assert_eq!(plain, adapting);
}

#[test]
fn overlap_that_was_put_there_is_no_overload_and_a_shelf_that_droops_from_its_locks_is() {
    for solver in ["", "Direct()"] {
        let entities = format!(
            r#""x": [{}, Copies(count: (2, 1), pitch: (0.2, 0.1)), {solver}]"#,
            block((1.0, 1.0), "")
        );
        assert_eq!(warnings(&mut scene("gravity: (0, 0)", 1.0, &entities), 120), [""; 0]);
    }
    let shelf =
        format!(r#""x": [{}, Lock(points: [0, 21, 42, 63, 84])]"#, firm((1.0, 0.2), (21, 5), ""));
    assert_eq!(warnings(&mut scene("substeps: 12", 1.0, &shelf), 300).len(), 1);
}
