//! Snapshots, threads, sleep, removal and units.

use pbd2d::{Mark, Sketch, Snapshot, prelude::*, state_hash};

use super::support::*;
use crate::common::*;

/// Copies of a chain with a ball on it that lands on a truss, which breaks.
fn yard(copies: u32) -> Simulation {
    start(&format!(
        r#"materials: {{"heavy": (density: 50)}},
        actions: [Drag(time: 0.1, duration: 0.5, from: (4, 0), to: (4, 0.5))],
        entities: {{"floor": [Ground(at: (0, -1.5))], "yard": [Copies(count: ({copies}, 1), pitch: (8, 0)), Group(entities: {{
            "truss": [Body(shape: {}), EdgeLength(), Direct(max_compression: 2000), Collider(), Lock(points: [0]),
                Lock(points: [8], kind: Soft, compliance: 1e-4)],
            "chain": [Body(shape: Line(from: (0.5, 1), to: (2, 1), points: 30)), EdgeLength(), Direct(), Collider()],
            "ball": [Body(shape: Circle(radius: 0.3), at: (2.3, 1), angle: 180, material: "heavy"), ShapeMatching(), Collider()],
            "hook": [Connector(a: "chain", b: "ball", radius: 0.01)],
        }})]}}"#,
        truss(4)
    ))
}

fn hash_after(simulation: &mut Simulation, frames: u64) -> u64 {
    run(simulation, frames);
    state_hash(simulation.world())
}

#[test]
fn a_saved_run_goes_on_with_the_same_bits() {
    let (folder, mut simulation) = (tempfile::tempdir().unwrap(), yard(1));
    let path = folder.path().join("yard.snapshot");
    for _ in 0..8 {
        simulation.snapshot().save(&path).unwrap();
        let (mut resumed, snapshot) = (yard(1), simulation.snapshot());
        resumed.restore(&Snapshot::load(&path, &pbd2d::registry()).unwrap()).unwrap();
        let expected = hash_after(&mut simulation, 11);
        assert_eq!(hash_after(&mut resumed, 11), expected);
        simulation.restore(&snapshot).unwrap();
        assert_eq!(hash_after(&mut simulation, 11), expected);
    }
}

#[test]
fn the_number_of_threads_makes_no_difference() {
    let [one, three] = [1, 3].map(|threads| {
        let mut simulation = yard(60);
        simulation.set_threads(threads).unwrap();
        hash_after(&mut simulation, 30)
    });
    assert_eq!(one, three);
}

#[test]
fn any_body_can_be_removed_while_it_is_coupled() {
    for name in ["yard#1/truss", "yard#1/chain", "yard#1/ball", "floor"] {
        let mut simulation = yard(1);
        run(&mut simulation, 40);
        let removed = id(&simulation, name);
        assert!(simulation.world_mut().remove(removed));
        run(&mut simulation, 20);
        assert!(strain(&simulation) <= 1e-5, "{name}");
    }
}

#[test]
fn a_loaded_truss_sleeps_keeps_its_forces_and_wakes_to_catch_more() {
    let block = |name: &str, at: &str| {
        format!(
            r#""{name}": [Body(shape: Rectangle(points: (3, 3)), at: {at}), ShapeMatching(), Collider()],"#
        )
    };
    let mut simulation = start(&format!(
        r#"entities: {{"truss": [Body(shape: {}), EdgeLength(), Direct(), Collider(), Lock(points: [0, 8])], {} {}}}"#,
        truss(4),
        block("early", "(1, 0.51)"),
        block("late", "(2.5, 80)")
    ));
    let is_asleep = |simulation: &Simulation| is_asleep(simulation, "truss");
    run(&mut simulation, 200);
    assert!(is_asleep(&simulation));
    assert!(forces(&simulation, "truss").iter().any(|force| force.abs() > GRAVITY));
    let mut has_woken = false;
    let Record { strain, .. } =
        record(&mut simulation, 45, |simulation| has_woken |= !is_asleep(simulation));
    assert!(has_woken && strain <= 1e-5);
    assert!(points(&simulation, "late").center().y > 0.0);
}

#[test]
fn a_scene_in_pixels_moves_as_it_does_in_metres() {
    let [metres, pixels] = [1.0, 100.0].map(|unit: f64| {
        let body = chain((0.0, 5.0 * unit), (10.0 * unit, 5.0 * unit), "");
        let entities = format!(
            r#"{FLOOR} "chain": [{body}, EdgeLength(), Direct(), Collider(), Lock(points: [0])]"#
        );
        let mut simulation = scene_with(&format!("length_scale: {unit:?}"), "", &entities);
        run(&mut simulation, 75);
        place(&simulation, "chain", 100) / unit
    });
    assert_at(pixels, metres, 1e-3);
    assert_near(metres.y, 0.01, 1e-4);
}

#[test]
fn bars_are_drawn_blue_when_pulled_and_red_when_pushed() {
    let rod = r#""rod": [Body(shape: Line(to: (0, 2), points: 3), masses: [1, 1, 1]),
        EdgeLength(), Direct(color_load: 5), Lock(points: [1])]"#;
    let (mut simulation, mut sketch) = (scene(8, rod), Sketch::default());
    run(&mut simulation, 2);
    simulation.draw(&mut sketch);
    let bars = sketch.marks().iter().filter(|(mark, _)| matches!(mark, Mark::Bar(..)));
    let is_blue = Vec::from_iter(bars.map(|(_, color)| color.rgba()[2] > color.rgba()[0]));
    assert_eq!(is_blue, [true, false]);
}
