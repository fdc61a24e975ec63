//! What `profile` measures besides time: energy, the error that each system leaves, and its work.

use std::collections::BTreeMap;

use pbd2d::Simulation;
use serde::Serialize;

use crate::{energy::Energy, terminal};

/// The fields are those of `--json`.
#[derive(Default, Serialize)]
pub struct Accuracy {
    pub energy: Energies,
    pub errors: Vec<SystemError>,
    /// For each system, the mean count of what it works on, and what that is.
    #[serde(skip)]
    pub work: BTreeMap<&'static str, (Mean, &'static str)>,
}

#[derive(Default, Serialize)]
pub struct Energies {
    start: Option<Energy>,
    pub end: Energy,
}

/// One system's error at the ends of the frames in which it had one.
#[derive(Default, Serialize)]
pub struct SystemError {
    pub name: &'static str,
    pub mean: Mean,
    pub max: f64,
    pub last: f64,
    pub residual: Mean,
}

/// A running mean, which is null until it has had a value.
#[derive(Clone, Copy, Default, Serialize)]
#[serde(transparent)]
pub struct Mean {
    pub value: Option<f64>,
    #[serde(skip)]
    count: f64,
}

impl Mean {
    fn add(&mut self, value: f64) {
        self.count += 1.0;
        let mean = self.value.get_or_insert(0.0);
        *mean += (value - *mean) / self.count;
    }
}

/// The systems that can be expected to have an error, in the order of the schedule. Those of contacts have none at first.
pub fn measured_systems(simulation: &Simulation) -> Vec<&'static str> {
    let working = simulation.work().into_iter().filter(|(_, work)| work.noun != "pairs");
    let mut names = Vec::from_iter(
        simulation.errors().into_iter().map(|own| own.0).chain(working.map(|own| own.0)),
    );
    names.sort_by_key(|name| simulation.schedule().names().position(|listed| listed == *name));
    names.dedup();
    names
}

/// A figure with four digits, or a dash.
pub fn figure(value: Option<f64>) -> String {
    value.map_or("-".to_owned(), |value| format!("{:.3e}", value + 0.0))
}

impl Accuracy {
    /// Call it before the first step and after every step.
    pub fn observe(&mut self, simulation: &Simulation) {
        self.energy.end = Energy::of(simulation.world());
        if self.energy.start.is_none() {
            self.energy.start = Some(self.energy.end);
            return;
        }
        let residuals = simulation.residuals();
        for (name, error) in simulation.errors() {
            let index = self.errors.iter().position(|it| it.name == name).unwrap_or_else(|| {
                self.errors.push(SystemError { name, ..SystemError::default() });
                self.errors.len() - 1
            });
            let own = &mut self.errors[index];
            own.mean.add(error);
            (own.max, own.last) = (own.max.max(error), error);
            residuals.iter().filter(|it| it.0 == name).for_each(|it| own.residual.add(it.1));
        }
        for (name, work) in simulation.work() {
            self.work.entry(name).or_insert((Mean::default(), work.noun)).0.add(work.count as f64);
        }
    }

    pub fn error_of(&self, system: &str) -> Option<&SystemError> {
        self.errors.iter().find(|own| own.name == system)
    }

    /// The total energy at the end, less that at the start.
    pub fn energy_change(&self) -> f64 {
        self.energy.end.total() - self.energy.start.unwrap_or_default().total()
    }

    pub fn tables(&self) -> String {
        let row = |name: &str, values: [Option<f64>; 4]| {
            Vec::from_iter([name.to_owned()].into_iter().chain(values.map(figure)))
        };
        let header = |names: [&str; 5]| names.map(str::to_owned).to_vec();
        let energies = [
            header(["energy", "kinetic", "gravitational", "elastic", "sum"]),
            row("start", self.energy.start.unwrap_or_default().values().map(Some)),
            row("end", self.energy.end.values().map(Some)),
        ];
        let mut tables = terminal::table(&energies, 1);
        if !self.errors.is_empty() {
            let mut rows = vec![header(["error of", "mean", "max", "last", "residual"])];
            rows.extend(self.errors.iter().map(|it| {
                row(it.name, [it.mean.value, Some(it.max), Some(it.last), it.residual.value])
            }));
            tables = format!("{}\n\n{tables}", terminal::table(&rows, 1));
        }
        tables
    }
}
