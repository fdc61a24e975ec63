//! The `pbd2d` command line and viewer, for any registry.
//!
//! Hand [`main`] a registry with your own systems and components, and your program can run, profile,
//! check and view scenes that name them. [`App`] also adds scenes to the list.
//!
//! ```no_run
//! use pbd2d::prelude::*;
//!
//! fn main() -> std::process::ExitCode {
//!     let ball = Blueprint::new().with(Body::new(Circle::default()));
//!     pbd2d_demos::App::new(pbd2d::registry())
//!         .with_scene("ball", Scene::new().with_entity("ball", ball))
//!         .with_default_scene("ball")
//!         .run()
//! }
//! ```

// What only the command line uses is left over in a browser.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

mod assignment;
mod catalog;
#[cfg(not(target_family = "wasm"))]
mod cli;
mod draw;
mod editor;
mod energy;
mod export;
mod failure;
#[cfg(not(target_family = "wasm"))]
mod import;
mod modes;
mod overrides;
mod showcase;
mod terminal;
mod troubles;
mod viewer;

use std::{ffi::OsString, process::ExitCode};

use pbd2d::{Registry, Scene};

use catalog::Catalog;
pub use catalog::{built_in_names, built_in_scene};

/// Does what the process's arguments ask, with the built-in scenes. Short for
/// `App::new(registry).run()`.
pub fn main(registry: Registry) -> ExitCode {
    App::new(registry).run()
}

/// The command line and viewer, with the scenes that they offer by name.
#[must_use = "it does nothing until it is run"]
pub struct App {
    catalog: Catalog,
}

impl App {
    /// Offers the built-in scenes, and reads every file with `registry`.
    pub fn new(registry: Registry) -> Self {
        Self { catalog: Catalog::new(registry) }
    }

    /// Offers `scene` as `name`, ahead of the built-in scenes. It replaces any scene of that name.
    pub fn with_scene(mut self, name: &str, scene: Scene) -> Self {
        self.catalog.add(name, scene);
        self
    }

    /// Chooses the scene that is shown when the user names none.
    pub fn with_default_scene(mut self, name: &str) -> Self {
        self.catalog.default = Some(name.to_owned());
        self
    }

    /// Does what the process's arguments ask. The status is 0 for success, 2 for bad input and 1 for
    /// any other failure. Call it from the main thread, as some systems open windows only there.
    #[cfg(not(target_family = "wasm"))]
    pub fn run(self) -> ExitCode {
        self.run_with(std::env::args_os().skip(1))
    }

    /// The same for these `arguments`, such as `["sweep", "chain", "--vary", "settings.substeps=4,8"]`.
    #[cfg(not(target_family = "wasm"))]
    pub fn run_with(self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
        cli::run(self.catalog, arguments.into_iter().map(Into::into).collect())
            .map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
    }

    /// Does what the page asks, as a browser has no arguments.
    #[cfg(target_family = "wasm")]
    pub fn run(self) -> ExitCode {
        viewer::web::serve(self.catalog);
        ExitCode::SUCCESS
    }
}
