//! The commands that run nothing: `check`, `list`, `systems`, `schedule` and the help.

mod cli_support;

use std::fs;

use cli_support::{Folder, SMALL};
use pbd2d_demos::{built_in_names, built_in_scene};

#[test]
fn every_scene_file_is_built_in() {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/scenes")).unwrap();
    let files = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> =
        files.filter_map(|file| Some(file.strip_suffix(".ron")?.to_owned())).collect();
    names.sort();
    assert_eq!(built_in_names().collect::<Vec<_>>(), names);
}

#[test]
fn the_list_has_every_scene_but_the_replaced_and_ends_with_the_benchmarks() {
    let list = Folder::new().run("list").stdout;
    let mut names: Vec<_> = list.lines().map(|line| line.split(' ').next().unwrap()).collect();
    let registry = pbd2d::registry();
    let caption = |name| built_in_scene(name, &registry).unwrap().caption().to_owned();
    assert!(names.is_sorted_by_key(|name| caption(name).starts_with("Benchmark")), "{list}");
    assert!(list.contains(&caption("pile")));
    names.extend(["bridge", "cradle"]);
    names.sort_unstable();
    assert_eq!(names, built_in_names().collect::<Vec<_>>());
}

#[test]
fn the_list_gives_every_scene_a_subject_and_keeps_each_subject_together() {
    let list = Folder::new().run("list").stdout;
    let mut subjects =
        Vec::from_iter(list.lines().map(|line| {
            line.split("  ").filter(|column| !column.is_empty()).nth(1).unwrap().trim()
        }));
    subjects.dedup();
    assert!(!subjects.contains(&"Other"), "the gallery in catalog.rs lacks a scene:\n{list}");
    assert!(list.starts_with("harbour "), "{list}");
    assert_eq!((subjects[0], subjects.last()), ("Start here", Some(&"Benchmarks")));
    for (index, subject) in subjects.iter().enumerate() {
        assert!(!subjects[..index].contains(subject), "{subject} is split:\n{list}");
    }
}

#[test]
fn systems_describes_everything_that_is_registered() {
    let text = Folder::new().run("systems").stdout;
    let registry = pbd2d::registry();
    let entries = registry.systems().chain(registry.components());
    for entry in entries.chain(registry.settings()).chain(registry.actions()) {
        assert!(text.contains(&format!("\n{}\n    {}", entry.name, entry.summary)), "{entry:?}");
        for field in &entry.fields {
            let value = if field.required { "(required)" } else { &field.value };
            let start = format!("    {}: {value}", field.name);
            let is_it = |line: &str| line.starts_with(&start) && line.ends_with(&field.doc);
            assert!(text.lines().any(is_it), "{field:?}");
        }
    }
}

#[test]
fn the_printed_schedule_is_the_standard_one() {
    let folder = Folder::new();
    folder.write("standard.ron", folder.run("schedule").stdout);
    let checked = folder.run("check standard.ron");
    assert!(checked.stdout.contains("a valid schedule"));
    assert_eq!(checked.stderr, "");
    let hash = folder.json("run small.ron --schedule standard.ron")["hash"].take();
    assert_eq!(hash, folder.json("run small.ron")["hash"]);
}

#[test]
fn the_printed_sections_run_as_the_standard_schedule() {
    let folder = Folder::new();
    let (full, short) = (folder.run("schedule").stdout, folder.run("schedule --sections").stdout);
    assert!(full.contains("\n        ShapeMatching(),\n") && !full.contains("Section"), "{full}");
    assert!(short.lines().count() < 25, "{short}");
    folder.write("short.ron", short);
    assert_eq!(folder.run("check short.ron").stderr, "");
    let hash = folder.json("run small.ron --schedule short.ron")["hash"].take();
    assert_eq!(hash, folder.json("run small.ron")["hash"]);
    folder.fail("schedule elastic --sections", 2, "--sections");
}

#[test]
fn check_accepts_a_scene_by_path_or_name() {
    let folder = Folder::new();
    let verdict = folder.run("check small.ron").stdout;
    assert_eq!(verdict, "small.ron: a valid scene (entities: 3, points: 29)\n");
    assert!(folder.run("check pile").stdout.contains("points: 10000"));
}

#[test]
fn check_finds_what_shows_only_when_a_scene_is_built() {
    let folder = Folder::new();
    folder.write("bad.ron", SMALL.replace("points: [0]", "points: [4]"));
    folder.fail("check bad.ron", 2, "error: bad.ron:11:");
}

#[test]
fn check_refuses_a_wrong_schedule_and_warns_of_a_doubtful_one() {
    let folder = Folder::new();
    folder.write("wrong.ron", "Schedule(substep: [StepStrat()])");
    let printed = folder.fail("check wrong.ron", 2, "wrong.ron:1:20");
    assert!(printed.stderr.contains("\"StepStart\""));
    folder.write("doubtful.ron", "Schedule(frame_end: [StepEnd()])");
    assert!(folder.run("check doubtful.ron").stderr.starts_with("warning: doubtful.ron:1:"));
}

#[test]
fn help_and_version_go_to_stdout() {
    let folder = Folder::new();
    let help = folder.run("--help").stdout;
    for command in ["view", "run", "profile", "check", "import", "list", "systems", "schedule"] {
        assert!(help.contains(&format!("\n  {command} ")), "{help}");
        assert!(folder.run(&format!("{command} --help")).stdout.contains("Usage:"));
    }
    assert_eq!(folder.run("--version").stdout, format!("pbd2d {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn the_manual_names_every_flag() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/command-line.md");
    let manual = fs::read_to_string(path).unwrap();
    for command in ["view", "run", "profile"] {
        let help = Folder::new().run(&format!("{command} --help")).stdout;
        let flags = help.lines().filter_map(|line| line.split_whitespace().next());
        for flag in flags.filter(|word| word.starts_with("--")) {
            assert!(manual.contains(&format!("`{flag}")), "{flag}");
        }
    }
}
