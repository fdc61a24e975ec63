//! The plug-in examples, driven through the command line that they get from this crate.
//!
//! `cargo test` does not always build examples, so this test has no harness and runs itself as each.

#[path = "../examples/strain_limit.rs"]
mod strain_limit;
#[path = "../examples/wind.rs"]
mod wind;

use std::{
    env, fs,
    path::Path,
    process::{Command, ExitCode},
};

use pbd2d::{Snapshot, glam::DVec2};
use serde_json::Value;

/// Names the example that a child process is to be.
const EXAMPLE: &str = "PBD2D_TEST_EXAMPLE";

struct Example<'a> {
    /// Also the name of its scene.
    name: &'a str,
    system: &'a str,
    component: &'a str,
    folder: &'a Path,
}

impl Example<'_> {
    fn output(&self, arguments: &str) -> String {
        let mut command = Command::new(env::current_exe().unwrap());
        command.env(EXAMPLE, self.name).current_dir(self.folder).args(arguments.split(' '));
        let output = command.output().unwrap();
        assert!(output.status.success(), "{arguments}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn json(&self, command: &str, options: &str) -> Value {
        serde_json::from_str(&self.output(&format!("{command} {} --json {options}", self.name)))
            .unwrap()
    }

    fn is_listed_with(&self, field: &str) {
        let listing = self.output("systems");
        assert!([self.system, self.component, field].iter().all(|word| listing.contains(word)));
    }

    fn is_profiled(&self) {
        let profile = self.json("profile", "--frames 5 --substeps 3");
        let systems = profile["systems"].as_array().unwrap();
        let own = systems.iter().find(|system| system["name"] == self.system).unwrap();
        assert_eq!((&own["stage"], &own["calls"]), (&"substep".into(), &15.into()));
    }

    fn is_swept(&self) {
        let runs = self
            .json("sweep", &format!("--frames 5 --substeps 3 --vary passes.{}=1,4", self.system));
        let calls = |run: &Value| {
            run["systems"]
                .as_array()
                .unwrap()
                .iter()
                .find(|system| system["name"] == self.system)
                .unwrap()["calls"]
                .clone()
        };
        assert_eq!([calls(&runs[0]), calls(&runs[1])], [15, 60]);
    }

    fn is_saved(&self) {
        self.json("run", "--frames 10 --save half");
        let resumed = self.json("run", "--frames 10 --resume half");
        assert_eq!(resumed["hash"], self.json("run", "--frames 20")["hash"]);
        let without_it = Snapshot::load(self.folder.join("half"), &pbd2d::registry()).unwrap_err();
        assert!(without_it.to_string().contains(self.component), "{without_it}");
    }

    /// Pictures and the viewer share their drawing. Before any step, only marks can differ.
    fn is_drawn(&self) {
        fs::write(self.folder.join("standard.ron"), "Standard()").unwrap();
        self.json("run", "--frames 0 --png with.png");
        self.json("run", "--frames 0 --png without.png --schedule standard.ron");
        let read = |name| fs::read(self.folder.join(name)).unwrap();
        assert!(read("with.png") != read("without.png"));
    }

    /// From the first point of the body to its last, once it has come to rest.
    fn span_at_rest(&self, body: &str) -> DVec2 {
        self.json("run", "--frames 1800 --every 1800 --trace trace");
        let trace = fs::read_to_string(self.folder.join("trace")).unwrap();
        let last: Value = serde_json::from_str(trace.lines().last().unwrap()).unwrap();
        let body = last["bodies"].as_array().unwrap().iter().find(|it| it["name"] == body).unwrap();
        let positions: Vec<DVec2> = serde_json::from_value(body["positions"].clone()).unwrap();
        positions[positions.len() - 1] - positions[0]
    }
}

fn main() -> pbd2d::Result<ExitCode> {
    match env::var(EXAMPLE).as_deref() {
        Ok("wind") => return wind::main(),
        Ok(_) => return strain_limit::main(),
        Err(_) => {}
    }
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let wind = Example { name: "wind", system: "Breeze", component: "Sail", folder };
    let limit =
        Example { name: "strain_limit", system: "StrainLimit", component: "StrainLimit", folder };
    for (example, field) in [(&wind, "drag"), (&limit, "strain")] {
        example.is_listed_with(field);
        example.is_profiled();
        example.is_swept();
        example.is_saved();
        example.is_drawn();
    }

    // A rope hangs along the sum of gravity and drag × wind.
    let lean = wind.span_at_rest("light").angle_to(DVec2::new(3.0 * 6.0, -9.81));
    assert!(lean.abs() < 0.01, "{lean}");
    assert_eq!(wind.span_at_rest("plain").x, 0.0);
    // Five springs of 0.05 m/N carry 0.9, 0.7, 0.5, 0.3 and 0.1 kg, and the last alone would
    // stretch by 49 mm, which is past the 40 mm allowed.
    let [free, limited] = ["free", "limited"].map(|cord| limit.span_at_rest(cord).length());
    assert!((free - (1.0 + 0.05 * 2.5 * 9.81)).abs() < 0.01, "{free}");
    assert!((limited - 1.2).abs() < 0.005, "{limited}");
    println!("both plug-ins are listed, profiled, saved, drawn and physically right");
    Ok(ExitCode::SUCCESS)
}
