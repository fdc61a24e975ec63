//! `pbd2d run` and `pbd2d profile`.

mod cli_experiments;
mod cli_support;

use cli_support::{Folder, Printed, SMALL, keys};
use pbd2d::{Scene, Simulation, state_hash};
use serde_json::Value;

fn profiled<'a>(report: &'a Value, name: &str) -> &'a Value {
    report["systems"].as_array().unwrap().iter().find(|system| system["name"] == name).unwrap()
}

#[test]
fn the_summary_has_the_hash_that_the_library_gives() {
    let registry = pbd2d::registry();
    let scene = Scene::from_ron("small", SMALL, &registry).unwrap();
    let mut simulation = Simulation::new(&scene, &registry).unwrap();
    (0..30).for_each(|_| simulation.step().unwrap());
    let hash = format!("{:016x}", state_hash(simulation.world()));

    let folder = Folder::new();
    let summary = folder.json("run small.ron");
    assert_eq!(keys(&summary), ["frames", "hash", "ms_per_frame", "points"]);
    assert_eq!(summary["points"], 29);
    assert_eq!(summary["hash"], hash);
    assert!(summary["ms_per_frame"].as_f64().unwrap() > 0.0);
    assert!(folder.run("run small.ron").stdout.contains(&hash));
}

#[test]
fn frames_come_from_the_flag_or_the_scene_or_are_600() {
    let folder = Folder::new();
    folder.write("empty.ron", "Scene(version: 1)");
    assert_eq!(folder.json("run small.ron --frames 7")["frames"], 7);
    assert_eq!(folder.json("run small.ron")["frames"], 30);
    assert_eq!(folder.json("run empty.ron")["frames"], 600);
    assert_eq!(folder.json("run small.ron --frames 0")["ms_per_frame"], 0.0);
}

#[test]
fn the_hash_is_the_same_at_1_2_and_8_threads() {
    // The pile has enough points to be shared among threads, and contacts by this frame.
    let hash = |threads| {
        Folder::new().json(&format!("run pile --frames 30 --threads {threads}"))["hash"].take()
    };
    let alone = hash(1);
    assert_eq!([hash(2), hash(8)], [alone.clone(), alone]);
}

#[test]
fn watching_a_run_does_not_change_it() {
    let folder = Folder::new();
    let hash = folder.json("run small.ron")["hash"].take();
    assert_eq!(folder.json("run small.ron --trace t --png p --gif g --save s")["hash"], hash);
    assert_eq!(folder.json("profile small.ron")["hash"], hash);
    assert_eq!(folder.files(), ["g", "p", "s", "small.ron", "t"]);
}

#[test]
fn substeps_override_the_scene() {
    let folder = Folder::new();
    folder.write("three.ron", SMALL.replace("frames: 30,", "frames: 30, settings: (substeps: 3),"));
    let hash = folder.json("run small.ron --substeps 3")["hash"].take();
    assert_eq!(folder.json("run three.ron")["hash"], hash);
    assert_ne!(folder.json("run small.ron")["hash"], hash);
}

#[test]
fn a_given_schedule_runs_as_listed_and_its_gaps_are_warnings() {
    let folder = Folder::new();
    let schedule = "Schedule(substep: [StepStart(), EdgeLength(), EdgeLength(), StepEnd()])";
    folder.write("mine.ron", schedule);
    let printed = folder.run("profile small.ron --schedule mine.ron --substeps 2 --json");
    let report: Value = serde_json::from_str(&printed.stdout).unwrap();
    assert_eq!(report["systems"].as_array().unwrap().len(), 3);
    assert_eq!(profiled(&report, "EdgeLength")["calls"], 30 * 2 * 2);
    assert!(printed.stderr.starts_with("warning: "), "{}", printed.stderr);
    assert!(printed.stderr.contains("TriangleArea"), "{}", printed.stderr);
}

#[test]
fn a_long_run_draws_no_progress_bar_into_a_pipe() {
    assert_eq!(Folder::new().run("run pile --frames 100").stderr, "");
}

#[test]
fn a_path_may_hold_spaces_and_a_built_in_name_wins_over_a_file() {
    let folder = Folder::new();
    folder.write("my scene", SMALL);
    let printed = Printed::expect(0, folder.command("run").arg("my scene").output().unwrap());
    assert!(printed.stdout.contains("29 points"));

    folder.write("pile", SMALL);
    assert_eq!(folder.json("run pile --frames 0")["points"], 10_000);
    assert_eq!(folder.json("run ./pile --frames 0")["points"], 29);
}

#[test]
fn the_profile_as_json_counts_every_call() {
    let report = Folder::new().json("profile small.ron --frames 10 --threads 1");
    assert_eq!(
        keys(&report),
        ["energy", "errors", "frames", "hash", "ms_per_frame", "points", "systems"]
    );
    let (start, sync) = (profiled(&report, "StepStart"), profiled(&report, "TriMeshSync"));
    assert_eq!(keys(start), ["calls", "median_ms", "name", "stage", "total_ms"]);
    assert_eq!((&start["stage"], &start["calls"]), (&"substep".into(), &80.into()));
    assert_eq!((&sync["stage"], &sync["calls"]), (&"frame_end".into(), &10.into()));

    let systems = report["systems"].as_array().unwrap().iter();
    let total: f64 = systems.map(|system| system["total_ms"].as_f64().unwrap()).sum();
    assert!(total > 0.0 && total <= 10.0 * report["ms_per_frame"].as_f64().unwrap());
}

#[test]
fn the_profile_table_has_shares_that_add_up() {
    let table = Folder::new().run("profile small.ron").stdout;
    let header = table.lines().next().unwrap();
    for column in ["system", "stage", "calls", "total", "mean", "p99", "share"] {
        assert!(header.contains(column), "{header}");
    }
    let rows = table.lines().skip(1).take_while(|row| !row.starts_with("all "));
    let share =
        |row: &str| row.split(' ').find_map(|cell| cell.strip_suffix('%')?.parse::<f64>().ok());
    let total: f64 = rows.map(|row| share(row).unwrap()).sum();
    assert!((total - 100.0).abs() < 2.0, "{table}");
    assert!(!Folder::new().run("profile small.ron --frames 0").stdout.contains("NaN"));
}

#[test]
fn the_profile_reports_energy_and_compares_two_schedules() {
    // 3 kg hang on a hard lock, by a rod of 1 m.
    let scene = r#"Scene(settings: (gravity: (0, -10)), frames: 30, entities: {"rod": [
        Body(shape: Mesh(points: [(0, 2), (0, 1)], edges: [(0, 1)]), masses: [1, 3]),
        EdgeLength(), Lock(points: [0]),
    ]})"#;
    let folder = Folder::new();
    folder.write("rod.ron", scene);
    folder.write("slack.ron", r#"Standard(without: ["EdgeLength"])"#);
    let report = folder.json("profile rod.ron --against slack.ron");
    let near =
        |value: &Value, expected: f64| (value.as_f64().unwrap() / expected - 1.0).abs() < 0.01;
    let slack = &report["against"];
    assert!(near(&report["energy"]["start"]["gravitational"], 50.0));
    assert!(near(&report["energy"]["end"]["gravitational"], 50.0));
    // Without its rod, the weight falls for half a second: to 5 m/s, and by 1.25 m.
    assert!(near(&slack["energy"]["end"]["kinetic"], 37.5), "{slack}");
    let error = |report: &Value| {
        let mut errors = report["errors"].as_array().unwrap().iter();
        errors.find(|error| error["name"] == "EdgeLength").unwrap()["last"].clone()
    };
    assert!(error(&report).as_f64().unwrap() < 1e-9);
    assert!(near(&error(slack), 1.25), "{slack}");
    assert_eq!(slack["hash"], folder.json("run rod.ron --schedule slack.ron")["hash"]);

    let table = folder.run("profile rod.ron --against slack.ron").stdout;
    assert!(table.contains("ms a frame") && table.contains("mean error of EdgeLength"), "{table}");
    folder.fail("profile rod.ron --against missing.ron", 2, "missing.ron");
}

#[test]
fn the_chrome_trace_has_an_event_for_each_call_in_order() {
    let folder = Folder::new();
    let report = folder.json("profile small.ron --frames 3 --chrome-trace calls.json");
    let systems = report["systems"].as_array().unwrap().iter();
    let calls: u64 = systems.map(|system| system["calls"].as_u64().unwrap()).sum();

    let trace: Value = serde_json::from_slice(&folder.read("calls.json")).unwrap();
    let events = trace["traceEvents"].as_array().unwrap();
    assert_eq!(events.len() as u64, calls);
    assert_eq!(keys(&events[0]), ["cat", "dur", "name", "ph", "pid", "tid", "ts"]);
    assert!(events.iter().all(|event| event["ph"] == "X"));
    assert!(events.is_sorted_by_key(|event| event["ts"].as_f64()));
}

#[test]
fn a_large_scene_gives_the_same_bits_where_no_thread_can_be_started() {
    let folder = Folder::new();
    // No machine grants a stack of this size.
    let without_threads = |arguments: &str| {
        folder.command(arguments).env("RUST_MIN_STACK", (1_u64 << 60).to_string()).output().unwrap()
    };
    let alone = Printed::expect(0, without_threads("run pile --frames 2"));
    let hash = folder.json("run pile --frames 2 --threads 2")["hash"].take();
    assert!(alone.stdout.contains(hash.as_str().unwrap()), "{}", alone.stdout);
    let refused = Printed::expect(1, without_threads("run pile --frames 2 --threads 2"));
    assert!(refused.stderr.contains("cannot start 2 threads"), "{}", refused.stderr);
}
