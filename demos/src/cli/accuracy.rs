//! What `profile` measures besides time: energy, and the error that each constraint system leaves.

use pbd2d::Simulation;
use serde::Serialize;

use crate::{energy::Energy, terminal};

/// The fields are those of `--json`.
#[derive(Default, Serialize)]
pub struct Accuracy {
    energy: Energies,
    pub errors: Vec<Residual>,
}

#[derive(Default, Serialize)]
struct Energies {
    start: Option<Energy>,
    end: Energy,
}

/// One system's error at the ends of the frames in which it had one.
#[derive(Default, Serialize)]
pub struct Residual {
    pub name: &'static str,
    pub mean: f64,
    max: f64,
    last: f64,
    #[serde(skip)]
    frames: f64,
}

impl Accuracy {
    /// Call it before the first step and after every step.
    pub fn observe(&mut self, simulation: &Simulation) {
        self.energy.end = Energy::of(simulation.world());
        if self.energy.start.is_none() {
            self.energy.start = Some(self.energy.end);
            return;
        }
        for (name, error) in simulation.errors() {
            let index = self.errors.iter().position(|it| it.name == name).unwrap_or_else(|| {
                self.errors.push(Residual { name, ..Residual::default() });
                self.errors.len() - 1
            });
            let residual = &mut self.errors[index];
            residual.frames += 1.0;
            residual.mean += (error - residual.mean) / residual.frames;
            (residual.max, residual.last) = (residual.max.max(error), error);
        }
    }

    /// The total energy at the end, less that at the start.
    pub fn energy_change(&self) -> f64 {
        self.energy.end.total() - self.energy.start.unwrap_or_default().total()
    }

    pub fn tables(&self) -> String {
        let row = |name: &str, values: [f64; 3]| {
            let [a, b, c] = values.map(|value| format!("{value:.3e}"));
            [name.to_owned(), a, b, c]
        };
        let energy = |name, it: Energy| row(name, [it.kinetic, it.gravitational, it.total()]);
        let energies = [
            ["energy", "kinetic", "gravitational", "sum"].map(str::to_owned),
            energy("start", self.energy.start.unwrap_or_default()),
            energy("end", self.energy.end),
        ];
        let mut tables = terminal::table(&energies, 1);
        if !self.errors.is_empty() {
            let mut rows = vec![["error of", "mean", "max", "last"].map(str::to_owned)];
            rows.extend(self.errors.iter().map(|it| row(it.name, [it.mean, it.max, it.last])));
            tables = format!("{}\n\n{tables}", terminal::table(&rows, 1));
        }
        tables
    }
}
