//! Exit statuses, messages, and what a failure leaves behind.

mod cli_support;

use std::io;

use cli_support::{DIVERGING, Folder, Printed, SMALL};

/// So many that a test ends only if the run never starts.
const ENDLESS: &str = "--frames 18446744073709551615";

#[test]
fn wrong_arguments_have_status_2() {
    let folder = Folder::new();
    for (arguments, cause) in [
        ("walk", "walk"),
        ("run", "<SCENE>"),
        ("run small.ron --fast", "--fast"),
        ("run small.ron --frames many", "many"),
        ("run small.ron --frames=-1", "-1"),
        ("run small.ron --threads 0", "threads"),
        ("run small.ron --threads 99999999", "threads"),
        ("profile small.ron --substeps 0", "substeps"),
        ("view small.ron --substeps 0", "substeps"),
        ("run small.ron --every 2", "--trace"),
        ("run small.ron --trace t --every 0", "--every"),
        ("run small.ron --png p --size 800", "800x600"),
        ("run small.ron --png p --size 0x600", "800x600"),
        ("run small.ron --png p --size 60000x60000", "4096"),
        ("run small.ron --png out --gif ./out", "two outputs"),
        ("run small.ron --schedule missing.ron", "missing.ron"),
        ("run missing.ron", "missing.ron"),
        ("check .", "error: "),
    ] {
        folder.fail(arguments, 2, cause);
    }
    assert_eq!(folder.files(), ["small.ron"]);
}

#[test]
fn a_bad_scene_is_refused_with_its_place_by_every_command() {
    let folder = Folder::new();
    folder.write("bad.ron", SMALL.replace("[Ground()]", "[Gruond()]"));
    for command in ["run", "profile", "check", "view"] {
        let printed = folder.fail(&format!("{command} bad.ron"), 2, "error: bad.ron:5:19: ");
        assert!(printed.stderr.contains("did you mean \"Ground\"?"));
        folder.fail(&format!("{command} swram"), 2, "did you mean \"swarm\"?");
    }
}

#[test]
fn a_diverging_run_has_status_1_and_leaves_files_as_they_were() {
    let folder = Folder::new();
    folder.write("wild.ron", DIVERGING);
    folder.write("t", "an earlier trace");
    let cause = "\"runaway\" stopped being finite";
    folder.fail("run wild.ron --json --trace t --png p --gif g --save s", 1, cause);
    folder.fail("profile wild.ron --chrome-trace c", 1, cause);
    assert_eq!(folder.files(), ["small.ron", "t", "wild.ron"]);
    assert_eq!(folder.read("t"), b"an earlier trace");
}

#[test]
fn an_unwritable_path_fails_before_the_run() {
    let folder = Folder::new();
    let outputs = ["run --trace", "run --png", "run --gif", "run --save", "profile --chrome-trace"];
    for output in outputs {
        for path in ["missing/out", "small.ron/out", "."] {
            let arguments = format!("{output} {path} small.ron {ENDLESS}");
            folder.fail(&arguments, 1, &format!("cannot write {path}: "));
        }
    }
    folder.fail("run small.ron --trace fine --save missing/out", 1, "cannot write");
    folder.fail("view small.ron --trace missing/out", 1, "cannot write");
    assert_eq!(folder.files(), ["small.ron"]);
}

fn closed_pipe() -> io::PipeWriter {
    let mut writer = io::pipe().unwrap().1;
    // A process that another test is just starting can hold the other end for a moment.
    while io::Write::write(&mut writer, b"?").is_ok() {}
    writer
}

#[test]
fn a_closed_stdout_is_a_clean_error() {
    let folder = Folder::new();
    let runs = ["run small.ron", "run small.ron --json", "profile small.ron", "check small.ron"];
    for arguments in runs.into_iter().chain(["list", "systems", "schedule", "--help"]) {
        let output = folder.command(arguments).stdout(closed_pipe()).output().unwrap();
        let stderr = Printed::expect(1, output).stderr;
        assert!(stderr.starts_with("error: cannot write to standard output"), "{stderr}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_trace_into_a_pipe_ends_when_its_reader_does() {
    use std::{io::BufRead, process::Stdio};

    let folder = Folder::new();
    let mut command = folder.command(&format!("run small.ron --trace /dev/stdout {ENDLESS}"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let first = io::BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(first.starts_with("{\"frame\":0,"));
    let stderr = Printed::expect(1, child.wait_with_output().unwrap()).stderr;
    assert!(stderr.starts_with("error: cannot write /dev/stdout"), "{stderr}");
}

#[test]
fn a_closed_stderr_changes_no_status() {
    let folder = Folder::new();
    folder.write("doubtful.ron", "Schedule(frame_end: [StepEnd()])");
    for (arguments, status) in [("check doubtful.ron", 0), ("run missing.ron", 2), ("walk", 2)] {
        let output = folder.command(arguments).stderr(closed_pipe()).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{arguments}");
    }
}

#[test]
fn no_control_character_of_a_scene_reaches_the_terminal() {
    const NAME: &str = r"x\u{1b}[2J\u{9b}\r\n\u{7}\u{202e}";
    let folder = Folder::new();
    folder.write("wild.ron", DIVERGING.replace("runaway", NAME));
    let include = format!(r#"Scene(version: 1, include: [File("{NAME}")])"#);
    folder.write("include.ron", include);
    folder.write("raw.ron", "Scene(version: 1, \u{1b}[2J: 1)");
    for (file, status) in [("wild.ron", 1), ("include.ron", 2), ("raw.ron", 2)] {
        let stderr = folder.fail(&format!("run {file}"), status, "error: ").stderr;
        for line in stderr.split_terminator('\n') {
            assert!(line.starts_with("error: ") || line.starts_with("warning: "), "{line:?}");
            assert!(!line.contains(|c: char| c.is_control() || c == '\u{202e}'), "{line:?}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn view_needs_a_display() {
    let folder = Folder::new();
    folder.fail("view small.ron --trace t", 1, "no display");
    let output = folder.command("view small.ron").env("DISPLAY", "nonsense").output().unwrap();
    assert!(Printed::expect(1, output).stderr.contains("the display \"nonsense\""));
    assert_eq!(folder.files(), ["small.ron"]);
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_display_the_bare_command_draws_and_profiles_the_default_demo() {
    let folder = Folder::new();
    let Printed { stdout, stderr } = folder.run("");
    let list = folder.run("list").stdout;
    assert!(stderr.contains("no display") && stderr.contains(list.split(' ').next().unwrap()));
    assert!(
        stdout.contains("p99") && stdout.contains("EdgeLength") && stdout.contains("pbd2d.gif")
    );
    assert!(folder.read("pbd2d.gif").starts_with(b"GIF89a"));
}
