//! The runs of a sweep, and the scene of each.

use pbd2d::{Error, Registry, Result, Scene, Simulation};

use crate::{
    assignment::Assignment,
    cli::{accuracy::measured_systems, arguments::SweepArguments},
};

const MOST_RUNS: usize = 100_000;

/// A path, with its values as RON.
pub struct Axis {
    pub path: String,
    pub values: Vec<String>,
}

pub struct Plan {
    pub axes: Vec<Axis>,
    pub count: usize,
    is_zipped: bool,
    /// What `--set` gives every run.
    fixed: Vec<Assignment>,
}

impl Plan {
    pub fn new(SweepArguments { vary, zip, run, measure, .. }: &SweepArguments) -> Result<Self> {
        let axes = Vec::from_iter(
            vary.iter().map(|own| Axis { path: own.path.clone(), values: own.values() }),
        );
        for (index, Axis { path, values }) in axes.iter().enumerate() {
            let first = &axes[0];
            if axes[..index].iter().any(|other| other.path == *path) {
                return Err(Error::input(format!("{path} is varied twice")));
            } else if *zip && values.len() != first.values.len() {
                return Err(Error::input(format!(
                    "--zip needs as many values for each path, but {} has {} and {path} has {}",
                    first.path,
                    first.values.len(),
                    values.len()
                )));
            }
        }
        let count: f64 = axes
            .iter()
            .take(if *zip { 1 } else { usize::MAX })
            .map(|axis| axis.values.len() as f64)
            .product();
        if count > MOST_RUNS as f64 {
            return Err(Error::input(format!(
                "this makes {count} runs, more than the limit of {MOST_RUNS}"
            )));
        }
        if let Some(run) = run.filter(|run| !(1..=count as usize).contains(run)) {
            return Err(Error::input(format!("--run {run}: the sweep has the runs 1 to {count}")));
        }
        Ok(Self {
            axes,
            count: count as usize,
            is_zipped: *zip,
            fixed: measure.headless.tuning.set.clone(),
        })
    }

    /// The place of each value of a run among those of its path. The last path changes fastest.
    pub fn choice(&self, run: usize) -> Vec<usize> {
        let mut stride = self.count;
        let place = |axis: &Axis| {
            stride /= axis.values.len();
            if self.is_zipped { run } else { run / stride % axis.values.len() }
        };
        self.axes.iter().map(place).collect()
    }

    /// Each path, with its value in a run.
    pub fn values(&self, run: usize) -> impl Iterator<Item = (&str, &str)> {
        self.axes
            .iter()
            .zip(self.choice(run))
            .map(|(axis, place)| (&*axis.path, &*axis.values[place]))
    }

    pub fn scene(&self, run: usize, base: &Scene, registry: &Registry) -> Result<Scene> {
        let mut scene = base.clone();
        // A new schedule would undo what has been set in the old one.
        let (whole, parts): (Vec<_>, Vec<_>) = self
            .fixed
            .iter()
            .map(|own| (&*own.path, &*own.value))
            .chain(self.values(run))
            .partition(|(path, _)| *path == "schedule");
        whole
            .into_iter()
            .chain(parts)
            .try_for_each(|(path, value)| scene.set(path, value, registry))?;
        Ok(scene)
    }

    /// Tries every value once, so that a slip in any is found before the first run. Returns the systems that have errors.
    pub fn check(&self, base: &Scene, registry: &Registry) -> Result<Vec<&'static str>> {
        let (mut systems, mut stride) = (Vec::new(), self.count);
        for (index, axis) in self.axes.iter().enumerate() {
            stride = if self.is_zipped { 1 } else { stride / axis.values.len() };
            let changes_systems = |place| place + index == 0 || axis.path == "schedule";
            for place in 0..axis.values.len() {
                let scene = self.scene(place * stride, base, registry)?;
                // What does not build is marked in its row.
                if changes_systems(place)
                    && let Ok(simulation) = Simulation::new(&scene, registry)
                {
                    let new = Vec::from_iter(
                        measured_systems(&simulation)
                            .into_iter()
                            .filter(|name| !systems.contains(name)),
                    );
                    systems.extend(new);
                }
            }
        }
        Ok(systems)
    }

    /// The paths whose values tell lines apart, in a plot whose x axis is the first.
    pub fn across(&self) -> std::ops::Range<usize> {
        if self.is_zipped { 0..0 } else { 1..self.axes.len() }
    }
}
