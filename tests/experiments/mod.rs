//! Changing a scene by path, measuring a run, and solving it in other ways.

mod calls;
mod measures;
mod set;
mod solvers;
mod warnings;

use pbd2d::prelude::*;

/// A scene of the manual's walk-through.
fn lab(name: &str) -> Scene {
    Scene::load(
        format!("{}/examples/lab/{name}.ron", env!("CARGO_MANIFEST_DIR")),
        &pbd2d::registry(),
    )
    .unwrap()
}

fn read(fields: &str) -> Scene {
    Scene::from_ron("test.ron", &format!("Scene({fields})"), &pbd2d::registry()).unwrap()
}

/// Starts a scene with changes, each `PATH=VALUE`, and watches its residuals.
fn changed(mut scene: Scene, changes: &[&str]) -> Simulation {
    let registry = pbd2d::registry();
    for (path, value) in changes.iter().map(|change| change.split_once('=').unwrap()) {
        scene.set(path, value, &registry).unwrap();
    }
    let mut simulation = Simulation::new(&scene, &registry).unwrap();
    simulation.watch_residuals(true);
    simulation
}

#[track_caller]
fn figure(all: &[(&str, f64)], system: &str) -> f64 {
    all.iter().find(|own| own.0 == system).unwrap_or_else(|| panic!("no {system} in {all:?}")).1
}
