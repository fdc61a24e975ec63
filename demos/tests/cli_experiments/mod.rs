//! `--set`, `--series`, `--plot` and `pbd2d sweep`.

use std::{
    collections::HashMap,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use serde_json::{Value, json};

use crate::cli_support::{DIVERGING, Folder, Printed};

const CHAIN: &str = include_str!("../../../examples/lab/chain.ron");

fn rows(folder: &Folder, name: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_reader(&folder.read(name)[..]).deserialize().map(Result::unwrap).collect()
}

fn number(row: &HashMap<String, String>, column: &str) -> f64 {
    row[column].parse().unwrap()
}

#[test]
fn one_sweep_shows_that_small_steps_beat_passes() {
    let folder = Folder::new();
    folder.write("chain.ron", CHAIN);
    let sweep =
        "sweep chain.ron --zip --vary settings.substeps=1,10,100 --vary passes.EdgeLength=100,10,1";
    let runs = folder.json(&format!("{sweep} --csv runs.csv --plot runs.svg"));
    let strain = |run: usize| runs[run]["errors"][0]["mean"].as_f64().unwrap();
    assert!(strain(0) > 50.0 * strain(2));
    assert_eq!(runs[1]["set"], json!({"settings.substeps": 10, "passes.EdgeLength": 10}));
    assert_eq!(
        runs[1]["hash"],
        folder.json("profile chain.ron --substeps 10 --set passes.EdgeLength=10")["hash"]
    );

    let rows = rows(&folder, "runs.csv");
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| number(row, "EdgeLength.error"))),
        [0, 1, 2].map(strain)
    );
    let plot = String::from_utf8(folder.read("runs.svg")).unwrap();
    assert!(
        ["settings.substeps", "error (strain, or m)", "EdgeLength"]
            .iter()
            .all(|word| plot.contains(word))
    );
    assert!(
        !folder.run(sweep).stdout.contains("ms_per_frame")
            && folder.run(&format!("{sweep} --timed")).stdout.contains("ms_per_frame")
    );
}

#[test]
fn a_series_has_a_row_a_frame_with_what_is_tracked() {
    let folder = Folder::new();
    folder.write(
        "fall.ron",
        r#"Scene(entities: {
        "ball": [Body(shape: Line(points: 2), masses: [1, 1], velocity: (3, 0))],
        "sign": [Body(shape: Rectangle(), at: (5, 0)), Rigid(), Hinge(at: (5, 0.5))],
    }, settings: (sleep: false), actions: [Remove(time: 0.9, entity: "ball")])"#,
    );
    for command in ["run", "profile"] {
        folder.run(&format!("{command} fall.ron --frames 60 --series s.csv --plot s.png --track ball --track ball:1 --track sign/hinge"));
        let rows = rows(&folder, "s.csv");
        assert_eq!((rows.len(), &*rows[0]["frame"], &*rows[60]["ball.x"]), (61, "0", ""));
        for (column, expected) in [
            ("time", 0.5),
            ("momentum_x", 6.0),
            ("ball:1.x", 2.5),
            ("ball.vy", -4.905),
            ("kinetic", 9.0 + 4.905 * 4.905),
            ("gravitational", -4.905 * 4.905),
            ("elastic", 0.0),
            ("sign/hinge.fy", 9.81),
        ] {
            let found = number(&rows[30], column);
            assert!((found - expected).abs() <= 0.005 * f64::abs(expected), "{column}: {found}");
        }
        assert!(folder.read("s.png").starts_with(b"\x89PNG"));
    }
    folder.fail("run fall.ron --series s.csv --track bal", 2, r#"did you mean "ball"?"#);
    folder.fail("run fall.ron --series s.csv --track ball:2", 2, "the points 0 to 1");
    folder.fail("run fall.ron --plot s.pdf", 2, "must end in .png or .svg");
    folder.write("empty.ron", "Scene()");
    folder.run("run empty.ron --frames 0 --plot empty.png");
}

#[test]
fn odd_names_stay_text_in_csv_plots_and_commands() {
    let (folder, name) = (Folder::new(), "=a,\"b'\n$(touch hit)<&>");
    folder.write(
        "odd.ron",
        format!("Scene(frames: 2, entities: {{{name:?}: [Body(shape: Line())]}})"),
    );
    let run = |line: &str, more: [&str; 2]| {
        Printed::expect(0, folder.command(line).args(more).output().unwrap()).stdout
    };
    run("run odd.ron --series s.csv --plot s.svg", ["--track", name]);
    assert!(rows(&folder, "s.csv")[0].contains_key(&format!("'{name}.x")));
    roxmltree::Document::parse(&String::from_utf8(folder.read("s.svg")).unwrap()).unwrap();

    let vary = format!("entities.{name}.Body.at=(0, 1),(0, 2),(0, 3)");
    run("sweep odd.ron --csv all.csv", ["--vary", &vary]);
    let commands = run("sweep odd.ron --csv part.csv --commands", ["--vary", &vary]);
    assert_eq!(commands.lines().count(), 3);
    for line in commands.lines() {
        Printed::expect(
            0,
            Command::new("sh").args(["-c", line]).current_dir(folder.path("")).output().unwrap(),
        );
    }
    let parts = [1, 2, 3].map(|run| rows(&folder, &format!("part-000{run}.csv"))).concat();
    assert_eq!(parts, rows(&folder, "all.csv"));
    assert_eq!(parts[2][&format!("entities.{name}.Body.at")], "(0, 3)");
    assert!(!folder.path("hit").exists());
}

#[test]
fn a_sweep_refuses_slips_at_once_and_outlives_a_run_that_diverges() {
    let folder = Folder::new();
    let hundred = Vec::from_iter((1..=100).map(|value| value.to_string())).join(",");
    let million = ["substeps", "rate", "damping"]
        .map(|field| format!("--vary settings.{field}={hundred}"))
        .join(" ");
    folder.fail(
        &format!("sweep small.ron {million}"),
        2,
        "1000000 runs, more than the limit of 100000",
    );
    folder.fail(
        "sweep small.ron --vary settings.substeps=1,2,x --csv a.csv",
        2,
        "set settings.substeps",
    );
    folder.fail(
        "sweep small.ron --zip --vary settings.substeps=1,2 --vary settings.rate=1",
        2,
        "as many values",
    );
    for command in ["run", "profile", "view", "check"] {
        folder.fail(
            &format!("{command} small.ron --set entities.jely.Body.angle=3"),
            2,
            r#"did you mean "jelly"?"#,
        );
    }
    assert_eq!(folder.files(), ["small.ron"]);

    folder.write("wild.ron", DIVERGING);
    let printed = folder.run("sweep wild.ron --vary settings.substeps=1000,1 --csv a.csv --json");
    let (runs, rows): (Value, _) =
        (serde_json::from_str(&printed.stdout).unwrap(), rows(&folder, "a.csv"));
    assert!(
        printed.stderr.contains("run 1: frame")
            && runs[0]["error"].is_string()
            && runs[1]["hash"].is_string()
    );
    assert!(rows[0]["failure"].contains("stopped being finite") && rows[1]["failure"].is_empty());
}

#[test]
fn an_interrupted_sweep_keeps_the_rows_that_it_has() {
    for (signal, status) in [("-INT", Some(1)), ("-KILL", None)] {
        let folder = Folder::new();
        let mut command = folder.command("sweep small.ron --frames 3000 --set settings.sleep=false --vary settings.substeps=1,5000 --csv a.csv");
        let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        for _ in (0..3000)
            .take_while(|_| !folder.path("a.csv").exists() || rows(&folder, "a.csv").is_empty())
        {
            thread::sleep(Duration::from_millis(20));
        }
        Command::new("sh").args(["-c", &format!("kill {signal} {}", child.id())]).status().unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), rows(&folder, "a.csv").len()), (status, 1));
        assert_eq!(
            String::from_utf8(output.stdout).unwrap().lines().count(),
            if status.is_some() { 2 } else { 0 }
        );
    }
}

#[test]
fn a_profile_folds_sorts_filters_and_follows_passes() {
    let folder = Folder::new();
    let systems = |flags: &str| {
        let table = folder.run(&format!("profile small.ron {flags}")).stdout;
        Vec::from_iter(
            table
                .lines()
                .skip(1)
                .take_while(|line| !line.is_empty())
                .map(|line| line.split(' ').next().unwrap().to_owned()),
        )
    };
    assert!(!systems("").contains(&"Wind".into()) && systems("--all").contains(&"Wind".into()));
    assert_eq!(systems("--filter step --sort name")[..2], ["StepEnd", "StepStart"]);
    assert_eq!(systems("--system EdgeLength --repeats 3"), ["EdgeLength", "all"]);
    assert!(folder.run("profile small.ron").stdout.contains("59 constraints"));

    let report = folder.json("profile small.ron --set passes.TriangleArea=5 --convergence 20:2 --system StepEnd --repeats 3");
    let areas = report["convergence"]
        .as_array()
        .unwrap()
        .iter()
        .find(|own| own["name"] == "TriangleArea")
        .unwrap();
    assert_eq!(
        (areas["residuals"].as_array().unwrap().len(), &report["alone"][0]["calls"]),
        (5, &json!(24))
    );
    assert!(
        report["errors"][0]["residual"].is_f64()
            && report["energy"]["end"]["elastic"].as_f64().unwrap() > 0.0
    );
    folder.fail("profile small.ron --convergence 31", 2, "the run has 30 frames of 8 substeps");
    folder.fail("profile small.ron --system StepEn", 2, "did you mean");
}
