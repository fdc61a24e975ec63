//! What the user changes about how a scene is stepped.

use pbd2d::{Result, Scene, Schedule, Simulation};

#[derive(Default)]
pub struct Overrides {
    pub threads: Option<usize>,
    pub substeps: Option<u32>,
    pub schedule: Option<Schedule>,
}

impl Overrides {
    /// The scene with the chosen schedule and substeps. They go in before the scene is built, so that
    /// actions and warnings go by what will run.
    pub fn reschedule(&self, mut scene: Scene) -> Scene {
        if let Some(substeps) = self.substeps {
            let timing = scene.timing().substeps(substeps);
            scene = scene.with(timing);
        }
        match &self.schedule {
            Some(schedule) => scene.with_schedule(schedule.clone()),
            None => scene,
        }
    }

    /// Sets the chosen threads and substeps.
    pub fn tune(&self, simulation: &mut Simulation) -> Result<()> {
        self.threads.map_or(Ok(()), |threads| simulation.set_threads(threads))?;
        self.substeps.map_or(Ok(()), |substeps| simulation.set_substeps(substeps))
    }
}
