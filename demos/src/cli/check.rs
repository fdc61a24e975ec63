//! `pbd2d check`.

use std::path::Path;

use pbd2d::{Document, Scene, Simulation};

use super::headless::count_points;
use crate::{
    assignment::Assignment, catalog::Catalog, failure::Outcome, overrides::Overrides, terminal,
};

pub fn check(file: &Path, set: Vec<Assignment>, catalog: &Catalog) -> Outcome {
    let (overrides, registry) = (Overrides { set, ..Overrides::default() }, catalog.registry());
    let start = |scene| Simulation::new(&overrides.apply(scene, registry)?, registry);
    let verdict = match catalog.document(file)? {
        // Much of what can be wrong with a scene shows only when it is built.
        Document::Scene(scene) => {
            let simulation = start(*scene)?;
            terminal::warn(&simulation.warnings());
            let (entities, points) = (simulation.world().ids().len(), count_points(&simulation));
            format!("a valid scene (entities: {entities}, points: {points})")
        }
        Document::Schedule(mut schedule) => {
            if !overrides.set.is_empty() {
                schedule = start(Scene::new().with_schedule(schedule))?.schedule().clone();
            }
            terminal::warn(&schedule.warnings());
            format!("a valid schedule (systems: {})", schedule.names().count())
        }
        _ => "valid".to_owned(),
    };
    terminal::print(format_args!("{}: {verdict}", terminal::plain(file.display())))
}
