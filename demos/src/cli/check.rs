//! `pbd2d check`.

use std::path::Path;

use pbd2d::{Document, Simulation};

use super::headless::count_points;
use crate::{catalog::Catalog, failure::Outcome, terminal};

pub fn check(file: &Path, catalog: &Catalog) -> Outcome {
    let verdict = match catalog.document(file)? {
        // Much of what can be wrong with a scene shows only when it is built.
        Document::Scene(scene) => {
            let simulation = Simulation::new(&scene, catalog.registry())?;
            terminal::warn(&simulation.warnings());
            let (entities, points) = (simulation.world().ids().len(), count_points(&simulation));
            format!("a valid scene (entities: {entities}, points: {points})")
        }
        Document::Schedule(schedule) => {
            terminal::warn(&schedule.warnings());
            format!("a valid schedule (systems: {})", schedule.names().count())
        }
        _ => "valid".to_owned(),
    };
    terminal::print(format_args!("{}: {verdict}", terminal::plain(file.display())))
}
