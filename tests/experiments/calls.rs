//! Calls with names of their own, and timing one alone.

use pbd2d::{prelude::*, state_hash};

use super::{changed, read};
use crate::common::*;

const ROPE: &str =
    r#"entities: {"rope": [Body(shape: Line()), EdgeLength(compliance: 0.01), Lock(points: [0])]}"#;

fn scene(systems: &str) -> Scene {
    read(&format!(
        "schedule: Schedule(substep: [StepStart(), PositionHard(), {systems}, StepEnd()]), {ROPE}"
    ))
}

fn hash(mut simulation: Simulation) -> u64 {
    run(&mut simulation, 20);
    state_hash(simulation.world())
}

#[test]
fn a_name_reaches_its_call_and_no_other() {
    let both = || scene(r#"EdgeLength(name: "early"), EdgeLength(name: "late", relaxation: 1.5)"#);
    let written = |systems| hash(changed(scene(systems), &[]));
    assert_eq!(
        hash(changed(both(), &["systems.late.method=Jacobi"])),
        written("EdgeLength(), EdgeLength(relaxation: 1.5, method: Jacobi)")
    );
    assert_eq!(
        hash(changed(both(), &["passes.early=2"])),
        written("EdgeLength(), EdgeLength(), EdgeLength(relaxation: 1.5)")
    );

    let (mut switched, mut removed) = (changed(both(), &[]), changed(both(), &[]));
    switched.switch("early", false).unwrap();
    removed.edit_schedule(|schedule| schedule.remove("early")).unwrap();
    let mut restored = changed(both(), &[]);
    restored.restore(&switched.snapshot()).unwrap();
    assert_eq!(
        [switched, removed, restored].map(hash),
        [written("EdgeLength(relaxation: 1.5)"); 3]
    );
}

#[test]
fn names_are_printed_and_profiled_and_must_not_look_like_systems() {
    let schedule = Schedule::new().with(Stage::Substep, systems::EdgeLength::default()).with_named(
        Stage::Substep,
        "a \"b\"",
        systems::EdgeLength::default().ropes(true),
    );
    let (text, registry) = (schedule.to_string(), pbd2d::registry());
    let again = Schedule::from_ron("again", &text, &registry).unwrap();
    assert_eq!(again.entries(Stage::Substep), schedule.entries(Stage::Substep));

    let mut simulation = changed(read(ROPE).with_schedule(again), &[]);
    simulation.start_profile();
    run(&mut simulation, 1);
    let rows =
        simulation.profile().unwrap().systems().iter().map(|time| (time.label(), time.calls()));
    assert_eq!(Vec::from_iter(rows), [(None, 8), (Some("a \"b\""), 8)]);

    let error =
        Schedule::from_ron("bad", r#"Schedule(substep: [Elastic(name: "Late")])"#, &registry)
            .unwrap_err();
    assert!(error.to_string().contains("begin with a capital"), "{error}");
}

#[test]
fn a_warning_gives_the_line_of_the_printed_schedule() {
    let registry = pbd2d::registry();
    let printed = registry.standard_schedule().to_string();
    let warnings =
        Schedule::from_ron("mine", r#"Standard(without: ["StepEnd", "DirectEnd"])"#, &registry)
            .unwrap()
            .warnings();
    assert!(warnings.len() >= 3);
    for warning in warnings {
        let line = printed.lines().nth(warning.location().unwrap().line - 1).unwrap();
        assert!(
            warning
                .to_string()
                .contains(&format!(": {}: ", line.trim().split('(').next().unwrap())),
            "{warning} at {line}"
        );
    }
}

#[test]
fn timing_a_system_alone_leaves_the_state_as_it_was() {
    let mut simulation = start(ROPE);
    run(&mut simulation, 5);
    let times = simulation.time_alone("EdgeLength", 7).unwrap();
    assert_eq!(
        Vec::from_iter(times.iter().map(|time| (time.name(), time.calls()))),
        [("EdgeLength", 56)]
    );
    assert!(
        simulation.time_alone("EdgeLenght", 1).unwrap_err().to_string().contains("did you mean")
    );
    let mut unbroken = start(ROPE);
    run(&mut unbroken, 5);
    assert_eq!(hash(simulation), hash(unbroken));
}

#[test]
fn an_action_changes_the_substeps() {
    let mut simulation = start("actions: [Substeps(time: 0.1, count: 3)]");
    run(&mut simulation, 5);
    assert_eq!(simulation.world().substeps(), 8);
    run(&mut simulation, 2);
    assert_eq!(simulation.world().substeps(), 3);
}
