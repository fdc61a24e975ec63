//! A user's program gets the whole command line for its own systems and scenes.
//!
//! This file is both that program and its test: it starts copies of itself.

mod cli_support;

use std::{env, process::ExitCode};

use cli_support::{Folder, Printed};
use pbd2d::prelude::*;

const AS_PROGRAM: &str = "PBD2D_TEST_AS_PROGRAM";

params! {
    /// Carries every body to the right.
    pub struct Current {
        /// In m/s.
        speed: f64 = 3.0,
    }
}

impl System for Current {
    fn run(&self, world: &mut World, step: &Step) {
        for points in world.ecs_mut().query_mut::<&mut Points>() {
            points.translate(DVec2::X * self.speed * step.dt());
        }
    }
}

fn program() -> ExitCode {
    let mut registry = pbd2d::registry();
    registry.add_system::<Current, _>();
    let river = Scene::new()
        .with_title("River", "A raft\u{1b}[2J drifts.")
        .with_frames(20)
        .with_schedule(Schedule::new().with(Stage::Substep, Current::default()))
        .with_entity("raft", Blueprint::new().with(Body::new(Rectangle::default())));
    pbd2d_demos::App::new(registry)
        .with_scene("pile", Scene::new())
        .with_scene("river", river)
        .with_default_scene("river")
        .run()
}

fn main() -> ExitCode {
    if env::var_os(AS_PROGRAM).is_some() {
        return program();
    }
    let folder = Folder::for_program(env::current_exe().unwrap());
    let run = |arguments, status| {
        Printed::expect(status, folder.command(arguments).env(AS_PROGRAM, "1").output().unwrap())
    };

    // Its scenes are listed as plain text, the default first, and replace those of the same name.
    let list = run("list", 0).stdout;
    assert!(list.starts_with("river ") && list.contains(r"A raft\u{1b}[2J drifts."), "{list}");
    assert_eq!(list.lines().filter(|line| line.starts_with("pile")).count(), 1);
    assert!(run("run pile", 0).stdout.contains(" 0 points"));
    assert!(run("run rivre", 2).stderr.contains("did you mean \"river\"?"));

    // Its system is described, can be named in a file, and runs.
    assert!(run("systems", 0).stdout.contains("Current\n    Carries every body to the right."));
    folder.write("fast.ron", "Schedule(substep: [Current(speed: 6)])");
    run("run river --schedule fast.ron --every 20 --trace t", 0);
    let trace = folder.json_lines("t");
    let x = |line: usize| trace[line]["bodies"][0]["positions"][0][0].as_f64().unwrap();
    assert!((x(1) - x(0) - 2.0).abs() < 1e-9);

    assert!(run("profile river", 0).stdout.contains("Current"));
    if cfg!(target_os = "linux") {
        assert!(run("", 0).stderr.contains("\"river\""));
    }
    println!("a user's program has the whole command line: ok");
    ExitCode::SUCCESS
}
