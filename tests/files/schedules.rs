//! A schedule runs exactly what it lists, however it was written, and each call can be timed.

use std::{cell::Cell, time::Duration};

use pbd2d::{prelude::*, state_hash};

use crate::{common::*, refusal};

#[derive(Default)]
struct Log(String);

params! {
    /// Writes to the log.
    struct Say {
        word: String = "",
    }
}

impl System for Say {
    fn run(&self, world: &mut World, _: &Step) {
        world.resource_or_default::<Log>().0 += &self.word;
    }
}

fn registry() -> Registry {
    let mut registry = pbd2d::registry();
    registry.add_system::<Say, _>();
    registry
}

fn read(text: &str) -> Schedule {
    Schedule::from_ron("schedule.ron", text, &registry()).unwrap()
}

fn with_two_substeps(schedule: Schedule) -> Simulation {
    let scene = Scene::new().with(Timing::default().substeps(2)).with_schedule(schedule);
    Simulation::new(&scene, &registry()).unwrap()
}

fn log_of_a_frame(schedule: Schedule) -> String {
    let mut simulation = with_two_substeps(schedule);
    run(&mut simulation, 1);
    std::mem::take(&mut simulation.world_mut().resource_or_default::<Log>().0)
}

fn warnings(fields: &str) -> Vec<String> {
    start(fields).warnings().iter().map(ToString::to_string).collect()
}

const NESTED: &str = r#"Schedule(
    frame_end: [Say(word: ">")],
    substep: [
        Say(word: "a"),
        Repeat(times: 2, systems: [Say(word: "b"), Repeat(times: 3, systems: [Say(word: "\"")])]),
        Say(word: "a"),
    ],
    frame_start: [Say(word: "<"), Say],
)"#;
const NESTED_LOG: &str = r#"<ab"""b"""aab"""b"""a>"#;

const ROPE: &str = r#"entities: {
    "floor": [Ground(at: (0, -0.5))],
    "rope": [Body(shape: Line()), EdgeLength(), Collider(), Lock(points: [0])],
}"#;

#[test]
fn systems_run_in_order_and_as_often_as_they_are_listed() {
    assert_eq!(log_of_a_frame(read(NESTED)), NESTED_LOG);
}

#[test]
fn a_printed_schedule_reads_back_the_same() {
    assert_eq!(log_of_a_frame(read(&read(NESTED).to_string())), NESTED_LOG);
    let standard = registry().standard_schedule().to_string();
    assert_eq!(read(&standard).to_string(), standard);
}

#[test]
fn a_schedule_from_rust_equals_the_same_in_ron() {
    let say = |word: &str| Say::default().word(word);
    let inner = Schedule::new().with(Stage::Substep, say("\""));
    let schedule = Schedule::new()
        .with(Stage::FrameEnd, say(">"))
        .with(Stage::Substep, say("a"))
        .with_repeat(2, Schedule::new().with(Stage::Substep, say("b")).with_repeat(3, inner))
        .with(Stage::Substep, say("a"))
        .with(Stage::FrameStart, say("<"))
        .with(Stage::FrameStart, Say::default());
    assert_eq!(schedule.to_string(), read(NESTED).to_string());
    assert_eq!(log_of_a_frame(schedule), NESTED_LOG);
}

#[test]
fn a_shuffle_from_rust_equals_the_same_in_ron() {
    let members = Schedule::new().with(Stage::Substep, Say::default().word("a"));
    let text = r#"Schedule(substep: [Shuffle(seed: 7, systems: [Say(word: "a")])])"#;
    assert_eq!(Schedule::new().with_shuffle(7, members).to_string(), read(text).to_string());
}

#[test]
fn a_scene_from_rust_has_the_bits_of_the_same_in_ron() {
    let mut from_text = start(
        r#"settings: (rate: 50, substeps: 5, gravity: (1, -8)),
        materials: {"ice": (friction: 0.1, density: 3)},
        entities: {
            "floor": [Ground(at: (0, -1), material: "ice")],
            "pair": [Copies(count: (2, 1), pitch: (4, 0)), Frame(angle: 10), Group(entities: {
                "knot": [Connector(a: "rope", b: "box", pairs: [(9, 0)])],
                "box": [Collider, EdgeLength(compliance: 1e-3), Body(shape: Rectangle(), at: (1.5, 0.5))],
                "rope": [Lock(points: [0]), EdgeLength, Body(shape: Line(), material: "ice")],
            })],
        },
        actions: [Kick(time: 0.2, body: "pair#2/box", velocity: (0, 3))]"#,
    );
    let block = Blueprint::new()
        .with(Body::new(Rectangle::default()).at((1.5, 0.5)))
        .with(EdgeLength::default().compliance(1e-3))
        .with(Collider::default());
    let rope = Blueprint::new()
        .with(Body::new(Line::default()).material("ice"))
        .with(EdgeLength::default())
        .with(Lock::default().points([0]));
    let knot = Connector::default().a("rope").b("box").pairs([[9, 0]]);
    let pair = Blueprint::new()
        .with(Frame::default().angle(10.0))
        .with_copies(Copies::default().count([2, 1]).pitch((4.0, 0.0)))
        .with_member("knot", Blueprint::new().with(knot))
        .with_member("box", block)
        .with_member("rope", rope);
    let floor = Blueprint::new().with(Ground::default().at((0.0, -1.0)).material("ice"));
    let kick = pbd2d::actions::Kick::default().body("pair#2/box").velocity((0.0, 3.0));
    let scene = Scene::new()
        .with(Timing::default().rate(50.0).substeps(5))
        .with(Physics::default().gravity((1.0, -8.0)))
        .with(Materials::default().with("ice", Material::default().friction(0.1).density(3.0)))
        .with_entity("floor", floor)
        .with_entity("pair", pair)
        .with_action(0.2, 0.0, kick);
    let mut from_rust = Simulation::new(&scene, &registry()).unwrap();

    run(&mut from_text, 60);
    run(&mut from_rust, 60);
    assert_eq!(state_hash(from_rust.world()), state_hash(from_text.world()));
}

#[test]
fn the_standard_schedule_can_be_amended() {
    let amended = read(
        r#"Standard(
            before: {"StepStart": [Say(word: "a"), Say(word: "b")]},
            after: {"StepEnd": [Say(word: "c")], "TriMeshSync": [Say(word: "d")]},
            without: ["EdgeLength", "StepStart"],
        )"#,
    );
    let mut kept: Vec<_> = registry().standard_schedule().names().collect();
    kept.retain(|name| !["EdgeLength", "StepStart"].contains(name));
    assert_eq!(Vec::from_iter(amended.names().filter(|name| *name != "Say")), kept);
    assert_eq!(log_of_a_frame(amended), "abcabcd");
}

#[test]
fn an_unknown_system_is_refused_with_the_nearest() {
    let near = r#"did you mean "StepStart"?"#;
    refusal::fields("schedule: Schedule(substep: [▸StepStrat()])", near);
    refusal::fields("schedule: Schedule(substep: [Repeat(times: 2, systems: [▸stepstart])])", near);
    refusal::fields(r#"schedule: Standard(before: {▸"StepStrat": []})"#, near);
    refusal::fields(r#"schedule: Standard(without: [▸"StepStrat"])"#, near);
    refusal::fields("schedule: Schedule(▸substeps: [])", r#"did you mean "substep"?"#);
}

#[test]
fn the_standard_schedule_gives_no_warning() {
    assert_eq!(warnings(ROPE), [""; 0]);
}

#[test]
fn an_unserved_component_is_a_warning_and_has_no_effect() {
    let fields = format!("schedule: Standard(without: [\"PositionHard\"]),\n{ROPE}");
    let expected = "test.ron:4:61: entity \"rope\", Lock: \
                    no system in the schedule serves Lock(kind: Hard); add PositionHard";
    assert_eq!(warnings(&fields), [expected]);
    let mut simulation = start(&fields);
    run(&mut simulation, 60);
    assert!(points(&simulation, "rope").positions()[0].y < -0.45);
}

#[test]
fn an_order_that_makes_no_sense_is_a_warning() {
    for (schedule, expected) in [
        ("substep: [EdgeLength, StepStart, StepEnd]", "EdgeLength: should come after StepStart"),
        ("substep: [StepStart, StepEnd, EdgeLength]", "EdgeLength: should come before StepEnd"),
        ("substep: [StepStart]", "StepStart: needs StepEnd, which is not in the schedule"),
        ("frame_end: [EdgeLength]", "EdgeLength: belongs in substep, not in frame_end"),
    ] {
        let found = warnings(&format!("schedule: Schedule({schedule})"));
        assert!(matches!(&found[..], [only] if only.ends_with(expected)), "{found:?}");
        assert!(found[0].starts_with("test.ron:1:"));
    }
}

#[test]
fn the_profile_counts_every_call_by_stage() {
    let mut simulation = with_two_substeps(read(NESTED));
    run(&mut simulation, 1);
    simulation.start_profile();
    run(&mut simulation, 3);
    let profile = simulation.stop_profile().unwrap();

    let calls: Vec<_> = profile.systems().iter().map(|time| (time.stage(), time.calls())).collect();
    assert_eq!(calls, [(Stage::FrameStart, 6), (Stage::Substep, 60), (Stage::FrameEnd, 3)]);
    let spans = profile.spans();
    assert_eq!(spans.len(), 69);
    assert!(spans.windows(2).all(|pair| pair[0].start + pair[0].duration <= pair[1].start));
    assert_eq!(profile.total(), spans.iter().map(|span| span.duration).sum());
}

#[test]
fn the_profile_goes_by_the_clock_that_it_is_given() {
    thread_local!(static READINGS: Cell<u64> = const { Cell::new(0) });
    fn tick() -> Duration {
        Duration::from_millis(READINGS.replace(READINGS.get() + 1))
    }
    let backwards = || Duration::from_secs(1000) - tick();
    for (clock, each) in [(tick as fn() -> _, 1), (Duration::default, 0), (backwards, 0)] {
        let mut simulation = with_two_substeps(read(NESTED));
        simulation.start_profile_with(clock);
        run(&mut simulation, 1);
        let profile = simulation.profile().unwrap();
        assert_eq!(profile.spans().len(), 23);
        assert_eq!(profile.total(), Duration::from_millis(23 * each));
    }
}

#[test]
fn the_profile_lists_idle_systems_and_changes_no_bit() {
    let [mut plain, mut timed] = [start(ROPE), start(ROPE)];
    timed.start_profile();
    run(&mut plain, 60);
    run(&mut timed, 60);
    assert_eq!(timed.snapshot().to_bytes().unwrap(), plain.snapshot().to_bytes().unwrap());
    let timed_names = timed.profile().unwrap().systems().iter().map(|time| time.name());
    let sorted = std::collections::BTreeSet::from_iter;
    assert_eq!(sorted(Vec::from_iter(timed_names)), sorted(plain.schedule().names().collect()));
}

const SECTIONED: &str = r#"Schedule(substep: [
    Section(name: "first", systems: [Say(word: "a"), Section(name: "inner", systems: [Say(word: "b")])]),
    Repeat(times: 2, systems: [Section(name: "zweite \"Hälfte\"", systems: [Say(word: "c")])]),
    Section(name: "empty", systems: []),
])"#;

#[test]
fn sections_change_nothing_that_runs_or_is_listed() {
    let plain = read(
        r#"Schedule(substep: [Say(word: "a"), Say(word: "b"), Repeat(times: 2, systems: [Say(word: "c")])])"#,
    );
    let sectioned = read(SECTIONED);
    assert_eq!(sectioned.to_string(), plain.to_string());
    assert_eq!(sectioned.entries(Stage::Substep), plain.entries(Stage::Substep));
    assert_eq!(Vec::from_iter(sectioned.names()), ["Say"; 3]);
    assert!(!sectioned.contains("first"));

    let shuffled = |seed, systems: &Schedule| Schedule::new().with_shuffle(seed, systems.clone());
    for seed in 0..8 {
        assert_eq!(
            log_of_a_frame(shuffled(seed, &sectioned)),
            log_of_a_frame(shuffled(seed, &plain))
        );
    }
    assert_eq!(log_of_a_frame(sectioned), "abccabcc");
}

#[test]
fn an_outline_reads_back_with_its_sections() {
    let changed = read(r#"Standard(after: {"Wind": [Say]}, without: ["Tear"])"#);
    for schedule in [read("Standard()"), changed, read(SECTIONED)] {
        let back = read(&schedule.outline(&registry()));
        assert_eq!(back.to_string(), schedule.to_string());
        assert_eq!(Vec::from_iter(back.sections()), Vec::from_iter(schedule.sections()));
    }
}

#[test]
fn the_standard_schedule_is_all_sections_and_fits_a_screen() {
    let registry = registry();
    let standard = registry.standard_schedule();
    let add = |all: Schedule, name| all.with_section(name, standard.section(name).unwrap());
    let outline = standard.sections().fold(Schedule::new(), add).outline(&registry);
    assert_eq!(outline, standard.outline(&registry));
    assert!(outline.lines().count() < 25 && outline.lines().all(|line| line.len() < 90));
    assert!(include_str!("../../docs/schedules.md").contains(&outline), "{outline}");
}

#[test]
fn a_section_is_an_anchor() {
    let mut amended = read(
        r#"Standard(
            before: {"forces": [Say(word: "a")]},
            after: {"constraints": [Say(word: "c")], "Tether": [Say(word: "lost")]},
            without: ["breaking"],
            replace: {"constraints": [Say(word: "b"), Repeat(times: 2, systems: [Section(name: "joints")])]},
        )"#,
    );
    assert!(!amended.contains("Tear") && !amended.contains("Tether"));
    assert_eq!(amended.names().filter(|name| *name == "GoalSolver").count(), 2);
    amended.remove("joints").unwrap();
    assert!(!amended.contains("GoalSolver"));
    amended.insert_before("upkeep", Say::default().word("d")).unwrap();
    amended.insert_after("upkeep", Say::default().word("e")).unwrap();
    assert!(amended.names().collect::<Vec<_>>().ends_with(&[
        "Say",
        "ParticleFlow",
        "Overload",
        "Sleep",
        "Say"
    ]));
    assert_eq!(log_of_a_frame(amended), "abcabcde");
}

#[test]
fn a_wrong_section_is_refused() {
    for (section, cause) in [
        (r#"Section(name: ▸"contact")"#, r#"unknown section "contact"; did you mean "contacts"?"#),
        (r#"Section(name: ▸"Upkeep")"#, r#"did you mean "upkeep"?"#),
        (r#"Section(name: ▸"Mine", systems: [])"#, "begin with a capital"),
        (r#"Section(name: ▸"", systems: [])"#, "must not be empty"),
        (r#"Section(name: ▸forces)"#, "double quotes"),
        (r#"Section(name: "mine", ▸sytems: [])"#, r#"did you mean "systems"?"#),
        (r#"Section(name: "mine", systems: [▸Wnid])"#, r#"did you mean "Wind"?"#),
        (r#"▸Section(systems: [])"#, "`name` is missing"),
        (r#"▸Sectoin(name: "forces")"#, r#"did you mean "Section"?"#),
        (r#"▸Repeat(times: 3334, systems: [Section(name: "prediction")])"#, "found 10002"),
    ] {
        refusal::fields(&format!("schedule: Schedule(substep: [{section}])"), cause);
    }
    refusal::fields(r#"schedule: Standard(without: [▸"broadphase"])"#, r#"mean "broad phase"?"#);

    let schedule = Schedule::new().with_section("Mine", read(NESTED));
    let refused = Simulation::new(&Scene::new().with_schedule(schedule), &registry()).unwrap_err();
    assert!(refused.to_string().contains("begin with a capital"), "{refused}");
}

#[test]
fn a_system_of_a_plug_in_may_be_called_section() {
    params! {
        /// Does nothing.
        struct Section {}
    }
    impl System for Section {
        fn run(&self, _: &mut World, _: &Step) {}
    }
    let mut registry = registry();
    registry.add_system::<Section, _>();
    let schedule = Schedule::from_ron("test", "Schedule(substep: [Section()])", &registry);
    assert!(schedule.unwrap().contains("Section"));
}
