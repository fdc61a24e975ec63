//! A run without a window: setting it up, stepping it and summing it up.

use std::{
    fmt,
    path::Path,
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use pbd2d::{Convergence, Result, Scene, Simulation, state::Points, state_hash};
use serde::Serialize;

use super::arguments::{HeadlessArguments, Moment};
use crate::{
    assignment::Assignment,
    catalog::Catalog,
    failure::{Failure, Outcome},
    terminal,
    troubles::Troubles,
};

/// A run that ends sooner than this shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(500);

pub struct Headless {
    pub scene: Scene,
    pub simulation: Simulation,
    pub frames: u64,
    /// Where its warnings go instead of to the terminal, if it is one run of many.
    pub notes: Option<Vec<String>>,
    /// The substep whose passes are to be followed, and what they have left.
    pub convergence: (Option<Moment>, Vec<Convergence>),
}

impl Headless {
    /// Builds the scene as the arguments say, and prints its warnings.
    pub fn start(
        arguments: &HeadlessArguments,
        resume: Option<&Path>,
        catalog: &Catalog,
    ) -> Result<Self> {
        let overrides = arguments.tuning.load(catalog.registry())?;
        let (scene, simulation) = overrides.start(&arguments.scene, resume, catalog)?;
        terminal::warn(&simulation.warnings());
        let is_state = |own: &&Assignment| {
            !["systems", "passes", "schedule"].iter().any(|part| own.path.starts_with(part))
        };
        if let Some(own) = overrides.set.iter().find(is_state).filter(|_| resume.is_some()) {
            terminal::remark(
                "warning",
                format_args!("{}: what the snapshot holds replaces this", own.path),
            );
        }
        Ok(Self::new(scene, simulation, arguments))
    }

    pub fn new(scene: Scene, simulation: Simulation, arguments: &HeadlessArguments) -> Self {
        let frames = arguments.frames.unwrap_or(scene.frames());
        Self { frames, scene, simulation, notes: None, convergence: (None, Vec::new()) }
    }

    /// Steps to the end. `observe` sees the state before the first step and after every step.
    pub fn finish(
        &mut self,
        mut observe: impl FnMut(&Simulation) -> Result<()>,
    ) -> Result<Summary> {
        let (started, mut stepping) = (Instant::now(), Duration::ZERO);
        let (mut bar, mut troubles) = (None::<ProgressBar>, Troubles::default());
        let known = Vec::from_iter(self.simulation.warnings().iter().map(ToString::to_string));
        observe(&self.simulation)?;
        for done in 1..=self.frames {
            let before = Instant::now();
            match self.convergence.0.filter(|moment| moment.frame == done) {
                Some(moment) => {
                    self.convergence.1 = self.simulation.step_watching(moment.substep - 1)?
                }
                None => self.simulation.step()?,
            }
            stepping += before.elapsed();
            for trouble in troubles.new_in(self.simulation.world()) {
                let warn = || terminal::remark("warning", &trouble);
                match (&mut self.notes, &bar) {
                    (Some(notes), _) => notes.push(trouble),
                    (_, Some(bar)) => bar.suspend(warn),
                    _ => warn(),
                }
            }
            observe(&self.simulation)?;
            if started.elapsed() > PATIENCE && self.notes.is_none() {
                bar.get_or_insert_with(|| progress_bar("frame", done, self.frames))
                    .set_position(done);
            }
        }
        let later = self.simulation.warnings().into_iter().map(|warning| warning.to_string());
        for warning in later.filter(|warning| !known.contains(warning)) {
            match &mut self.notes {
                Some(notes) => notes.push(warning),
                None => terminal::remark("warning", &warning),
            }
        }
        Ok(Summary {
            frames: self.frames,
            points: count_points(&self.simulation),
            ms_per_frame: milliseconds(stepping) / self.frames.max(1) as f64,
            hash: format!("{:016x}", state_hash(self.simulation.world())),
        })
    }
}

/// It draws on stderr, and only if that is a terminal.
pub fn progress_bar(noun: &'static str, done: u64, all: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} {prefix} {pos} of {len}, {eta} left");
    let bar =
        ProgressBar::new(all).with_prefix(noun).with_style(style.expect("the template is valid"));
    let bar = bar.with_position(done).with_finish(ProgressFinish::AndClear);
    bar.reset_eta();
    bar
}

/// What a run prints. The fields are those of `--json`.
#[derive(Serialize)]
pub struct Summary {
    pub frames: u64,
    pub points: usize,
    pub ms_per_frame: f64,
    pub hash: String,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { frames, points, ms_per_frame, hash } = self;
        write!(f, "{frames} frames, {points} points, {ms_per_frame:.3} ms a frame, hash {hash}")
    }
}

pub fn print_json(report: &impl Serialize) -> Outcome {
    let text = serde_json::to_string(report).map_err(|cause| Failure::Machine(cause.to_string()));
    terminal::print(text?)
}

pub fn count_points(simulation: &Simulation) -> usize {
    simulation.world().ecs().query::<&Points>().iter().map(|points| points.positions().len()).sum()
}

pub fn milliseconds(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1e3
}
