//! What the user changes about how a scene is stepped.

use std::path::{Path, PathBuf};

use pbd2d::{Registry, Result, Scene, Schedule, Simulation, Snapshot};

use crate::{assignment::Assignment, catalog::Catalog, editor::Draft};

#[derive(Clone, Default)]
pub struct Overrides {
    pub threads: Option<usize>,
    pub substeps: Option<u32>,
    pub schedule: Option<Schedule>,
    /// Where that came from, if it can change and be read again, as a pipe or a built-in mode cannot.
    pub schedule_file: Option<PathBuf>,
    pub set: Vec<Assignment>,
}

impl Overrides {
    /// Builds `scene`, a path or a name in the catalog, and goes to the snapshot `resume` if there is one.
    pub fn start(
        &self,
        scene: &Path,
        resume: Option<&Path>,
        catalog: &Catalog,
    ) -> Result<(Scene, Simulation)> {
        let scene = self.apply(catalog.scene(scene)?, catalog.registry())?;
        let mut simulation = Simulation::new(&scene, catalog.registry())?;
        if let Some(path) = resume {
            simulation.restore(&Snapshot::load(path, catalog.registry())?)?;
            // The snapshot brings its own number of substeps.
            self.substeps.map_or(Ok(()), |substeps| simulation.set_substeps(substeps))?;
        }
        self.threads.map_or(Ok(()), |threads| simulation.set_threads(threads))?;
        Ok((scene, simulation))
    }

    /// Those that still hold once a scene has been edited. Each gives way to an edit of the part that it replaces.
    pub fn left_after(&self, opened: &Draft, edited: &Draft) -> Self {
        let holds = |path: &str| opened.part_for(path) == edited.part_for(path);
        Self {
            substeps: self.substeps.filter(|_| holds("settings.substeps")),
            schedule: self.schedule.clone().filter(|_| holds("schedule")),
            set: self.set.iter().filter(|own| holds(&own.path)).cloned().collect(),
            ..self.clone()
        }
    }

    /// Whether they leave the run as the scene gives it.
    pub fn is_empty(&self) -> bool {
        self.substeps.is_none() && self.schedule.is_none() && self.set.is_empty()
    }

    /// What goes in before a scene is built, so that actions and warnings go by what will run.
    pub fn apply(&self, mut scene: Scene, registry: &Registry) -> Result<Scene> {
        if let Some(substeps) = self.substeps {
            let timing = scene.timing().substeps(substeps);
            scene = scene.with(timing);
        }
        if let Some(schedule) = &self.schedule {
            scene = scene.with_schedule(schedule.clone());
        }
        self.set.iter().try_for_each(|own| scene.set(&own.path, &own.value, registry))?;
        Ok(scene)
    }
}
