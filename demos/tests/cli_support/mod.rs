//! Running the real binary in a folder of its own.

#![allow(dead_code, reason = "each test file uses its own share")]

use std::{
    fs,
    path::PathBuf,
    process::{Command, Output},
};

use serde_json::Value;
use tempfile::TempDir;

/// Two bodies, 29 points and 30 frames, with a contact, a lock and a timed action.
pub const SMALL: &str = r#"Scene(
    version: 1,
    frames: 30,
    entities: {
        "floor": [Ground()],
        "jelly": [
            Body(shape: Rectangle(size: (1, 1), points: (5, 5)), at: (0, 0.7), angle: 10),
            EdgeLength(compliance: 1e-3), TriangleArea(), Collider(),
        ],
        "a rope": [
            Body(shape: Line(from: (2, 2), to: (3, 2), points: 4)), EdgeLength(), Lock(points: [0]),
        ],
    },
    actions: [Kick(time: 0.4, body: "jelly", velocity: (1, 2))],
)"#;

/// Taking a whole frame's motion for that of a substep multiplies the speed until it overflows.
pub const DIVERGING: &str = r#"Scene(
    version: 1,
    settings: (substeps: 1000),
    schedule: Schedule(frame_start: [StepStart()], substep: [StepEnd()]),
    entities: { "runaway": [Body(shape: Rectangle(), velocity: (1, 0))] },
)"#;

/// A temporary working directory, which holds [`SMALL`] as `small.ron`.
pub struct Folder {
    directory: TempDir,
    program: PathBuf,
}

impl Folder {
    pub fn new() -> Self {
        Self::for_program(env!("CARGO_BIN_EXE_pbd2d").into())
    }

    pub fn for_program(program: PathBuf) -> Self {
        let folder = Self { directory: TempDir::new().unwrap(), program };
        folder.write("small.ron", SMALL);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn json_lines(&self, name: &str) -> Vec<Value> {
        let text = String::from_utf8(self.read(name)).unwrap();
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Every file, hidden ones too, in order.
    pub fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.directory.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The program with `arguments` split at spaces, and with no display.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(&self.program);
        command.args(arguments.split_whitespace()).current_dir(self.directory.path());
        command.env_remove("DISPLAY");
        command
    }

    /// Runs the program, which must succeed.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> Printed {
        Printed::expect(0, self.command(arguments).output().unwrap())
    }

    /// Runs the program with `--json`.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json")).stdout).unwrap()
    }

    /// Runs the program, which must end with `status` and say `cause` on stderr, and nothing else.
    #[track_caller]
    pub fn fail(&self, arguments: &str, status: i32, cause: &str) -> Printed {
        let printed = Printed::expect(status, self.command(arguments).output().unwrap());
        assert!(printed.stderr.contains(cause), "no {cause:?} in: {}", printed.stderr);
        assert_eq!(printed.stdout, "");
        printed
    }
}

pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

impl Printed {
    #[track_caller]
    pub fn expect(status: i32, output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{stderr}");
        assert!(!stderr.contains("panicked"), "{stderr}");
        Self { stdout, stderr }
    }
}

/// The names in a JSON object, in alphabetical order.
pub fn keys(object: &Value) -> Vec<&str> {
    let mut keys: Vec<_> = object.as_object().unwrap().keys().map(String::as_str).collect();
    keys.sort_unstable();
    keys
}

/// The frame numbers of a trace.
pub fn frames(trace: &[Value]) -> Vec<u64> {
    trace.iter().map(|line| line["frame"].as_u64().unwrap()).collect()
}
