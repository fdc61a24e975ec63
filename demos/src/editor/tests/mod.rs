//! The editing model, without a window.

mod building;
mod fields;
mod files;
mod random;
mod schedule;
mod text;

use std::{fs, path::PathBuf};

use pbd2d::{Result, Simulation, World, glam::DVec2, state::Points};
use tempfile::TempDir;

use super::*;
use crate::viewer::Disk;

/// A scene as a person writes it, with a comment wherever one can stand. Each has a `§`.
const BY_HAND: &str = r##"// § above
#![enable(implicit_some)]
Scene( // § after the bracket
    title: r#"A "cart", // and no comment"#,
    settings: (substeps: 4 /* § inline */, gravity: Some((0, /* § in a pair */ -9.81))),
    schedule: Standard(
        // § in the schedule
        without: ["Sleep"],
    ),
    templates: {
        "wheel": [Body(shape: Circle(radius: 0.3)), Rigid, Collider(), Hinge(parent: "body")], // § after a template
    },
    entities: {
        /* § a block /* § nested */ */
        "floor": [Ground()] /* § before a comma */ , "peg": [Obstacle(shape: Circle(radius: 0.2), r#at: (3, 1))],

        // § above an entity
        "jelly": [
            Body(shape: Rectangle(points: (3, 3)), at: (-2, 1)),
            EdgeLength(compliance: 1e-3), TriangleArea, Collider()
        ],
        "cart": [Frame(at: (1, 0.3)), Group(entities: {
            "body": [Body(shape: Rectangle(size: (1.4, 0.2), points: (2, 2))), Rigid(), Collider()],
            "rear": [Template(name: "wheel"), Body(at: (-0.5, 0))],
        })],
        "tie": [Spring(a: "jelly", b: "cart/body", from: (-1.5, 1))] // § without a comma
    },
    actions: [Kick(time: 1, body: "jelly", velocity: (1, 0))]
) // § without a line end"##;

/// A document, and the folder that its file is in.
struct Desk {
    folder: TempDir,
    document: Document,
}

impl Desk {
    fn with(bytes: impl AsRef<[u8]>) -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("scene.ron"), bytes).unwrap();
        let document =
            Document::open(folder.path().join("scene.ron"), None, &pbd2d::registry()).unwrap();
        Self { folder, document }
    }

    fn new() -> Self {
        Self::with(Document::new(&pbd2d::registry()).unwrap().bytes())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn text(&self) -> &str {
        self.document.draft().text.source()
    }

    fn start(&self) -> Simulation {
        Simulation::new(
            &self.document.scene(self.document.draft()).unwrap(),
            &self.document.registry,
        )
        .unwrap()
    }

    fn after(&self, frames: u32) -> Simulation {
        let mut simulation = self.start();
        (0..frames).for_each(|_| simulation.step().unwrap());
        simulation
    }

    fn try_edit<T>(&mut self, change: impl FnOnce(&mut Draft, &World) -> Result<T>) -> Result<T> {
        let start = self.start();
        self.document.edit("an edit", None, |draft| change(draft, start.world()))
    }

    #[track_caller]
    fn edit<T>(&mut self, change: impl FnOnce(&mut Draft, &World) -> Result<T>) -> T {
        self.try_edit(change).unwrap()
    }

    fn save(&mut self, name: &str) -> Result<Saved> {
        self.document.save(&self.path(name), false, &Disk)
    }
}

fn at(x: f64, y: f64) -> DVec2 {
    DVec2::new(x, y)
}

fn names(all: &[&str]) -> Vec<String> {
    all.iter().map(|name| (*name).to_owned()).collect()
}

fn points(simulation: &Simulation, name: &str) -> Points {
    let world = simulation.world();
    Points::clone(&world.get::<Points>(world.find(name).unwrap()).unwrap())
}
