//! `pbd2d import`: a table setup of the SMILE simulator, seen from the side, as a scene.
//!
//! The files are read, their definitions are written out, and the result is taken as things in space.
//! Only then are these flattened.

mod arithmetic;
mod document;
mod expand;
mod links;
mod mechanisms;
mod outline;
mod solids;
mod things;
mod values;
mod variables;
mod write;

use std::{collections::HashSet, fmt::Display, path::Path};

use pbd2d::{Error, Registry, Result, Scene, Simulation};

use document::Place;

/// A scene as RON, and what it lacks of the file that it came from.
pub struct Imported {
    pub scene: String,
    pub warnings: Vec<String>,
}

pub fn import(path: &Path, registry: &Registry) -> Result<Imported> {
    let mut losses = Losses::default();
    let elements = expand::expand(&document::load(path, &mut losses)?, &mut losses)?;
    let mut things = things::read(&elements, &mut losses)?;
    links::resolve(&mut things, &mut losses)?;
    let title = path.file_stem().unwrap_or_default().to_string_lossy();
    let (scene, bodies) = write::scene(&title, &things, registry, &mut losses)?;
    if bodies == 0 && !elements.is_empty() {
        let skipped =
            String::from_iter(losses.warnings.iter().take(5).map(|warning| format!("; {warning}")));
        return Err(Error::input(format!(
            "{}: nothing in it can be imported{skipped}",
            path.display()
        )));
    }

    // Whatever is printed must load, even if its numbers only add up to something out of bounds.
    Scene::from_ron("the scene", &scene, registry)
        .and_then(|scene| Simulation::new(&scene, registry))
        .map_err(|cause| {
            Error::input(format!("{}: it gives no valid scene: {cause}", path.display()))
        })?;
    Ok(Imported { scene, warnings: losses.warnings })
}

/// The warnings so far, each once.
#[derive(Default)]
struct Losses {
    warnings: Vec<String>,
    seen: HashSet<String>,
}

impl Losses {
    fn warn(&mut self, place: &Place, loss: impl Display) {
        let warning = format!("{place}: {loss}");
        if self.seen.insert(warning.clone()) {
            self.warnings.push(warning);
        }
    }
}
