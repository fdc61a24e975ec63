//! The runs of a sweep as a table, CSV, JSON and a plot.

use std::{collections::BTreeMap, path::Path};

use pbd2d::Result;
use serde::Serialize;
use serde_json::Value;

use super::plan::Plan;
use crate::{
    cli::{
        accuracy::{SystemError, figure},
        headless::milliseconds,
        profile::{Json, Report, convergence_panel},
        series::{ERROR, RESIDUAL},
    },
    energy::Energy,
    export::{
        Cell, csv_row,
        plot::{Division, Panel},
    },
    terminal,
};

type Figure = fn(&SystemError) -> Option<f64>;
type Reading = Box<dyn Fn(&Report) -> Option<f64>>;

/// What is given of each system's error, and whether the table has room for it.
const FIGURES: [(&str, Figure, bool); 4] = [
    ("error", |own| own.mean.value, true),
    ("max", |own| Some(own.max), false),
    ("last", |own| Some(own.last), false),
    ("residual", |own| own.residual.value, true),
];
const TIME: &str = "ms_per_frame";
const ALONE: &str = "alone_ms";

/// One number of each run.
struct Column {
    name: String,
    value: Reading,
    is_in_table: bool,
}

pub struct Results<'a> {
    plan: &'a Plan,
    columns: Vec<Column>,
    /// By their numbers, from 0.
    pub runs: BTreeMap<usize, Result<Report>>,
}

impl<'a> Results<'a> {
    pub fn new(plan: &'a Plan, systems: &[&'static str], is_timed: bool) -> Self {
        let mut columns = Vec::new();
        let mut add = |name: &str, is_in_table, value| {
            columns.push(Column { name: name.to_owned(), value, is_in_table })
        };
        add("frames", false, Box::new(|run: &Report| Some(run.summary.frames as f64)));
        add("points", false, Box::new(|run| Some(run.summary.points as f64)));
        add(TIME, true, Box::new(move |run| is_timed.then_some(run.summary.ms_per_frame)));
        add(ALONE, true, Box::new(|run| run.alone.first().map(|time| milliseconds(time.median()))));
        for (system, (name, value, is_in_table)) in
            systems.iter().flat_map(|system| FIGURES.map(|own| (*system, own)))
        {
            add(
                &format!("{system}.{name}"),
                is_in_table,
                Box::new(move |run| value(run.accuracy.error_of(system)?)),
            );
        }
        for (index, name) in Energy::NAMES.into_iter().enumerate() {
            add(name, false, Box::new(move |run| Some(run.accuracy.energy.end.values()[index])));
        }
        add("energy_change", true, Box::new(|run| Some(run.accuracy.energy_change())));
        Self { plan, columns, runs: BTreeMap::new() }
    }

    fn paths(&self) -> impl Iterator<Item = &str> {
        self.plan.axes.iter().map(|axis| &*axis.path)
    }

    fn reports(&self) -> impl Iterator<Item = (usize, &Report)> {
        self.runs.iter().filter_map(|(run, outcome)| Some((*run, outcome.as_ref().ok()?)))
    }

    pub fn csv_header(&self) -> Vec<u8> {
        let names = ["run"]
            .into_iter()
            .chain(self.paths())
            .chain(self.columns.iter().map(|column| &*column.name));
        csv_row(names.chain(["hash", "failure"]).map(|name| Cell::Text(name.to_owned())))
    }

    pub fn csv_row(&self, run: usize) -> Vec<u8> {
        let (outcome, mut cells) =
            (self.runs[&run].as_ref(), vec![Cell::Number(Some(run as f64 + 1.0))]);
        cells.extend(self.plan.values(run).map(|(_, value)| Cell::Text(value.to_owned())));
        cells.extend(
            self.columns.iter().map(|column| Cell::Number(outcome.ok().and_then(&column.value))),
        );
        cells.extend(
            match outcome {
                Ok(report) => [report.summary.hash.clone(), String::new()],
                Err(error) => [String::new(), error.to_string()],
            }
            .map(Cell::Text),
        );
        csv_row(cells)
    }

    pub fn table(&self) -> String {
        let has_values =
            |column: &&Column| self.reports().any(|(_, report)| (column.value)(report).is_some());
        let columns = Vec::from_iter(
            self.columns.iter().filter(|column| column.is_in_table).filter(has_values),
        );
        let names = ["run"]
            .into_iter()
            .chain(self.paths())
            .chain(columns.iter().map(|column| &*column.name));
        let mut rows = vec![Vec::from_iter(names.chain([""]).map(terminal::plain))];
        for (run, outcome) in &self.runs {
            let row = rows.push_mut(vec![(run + 1).to_string()]);
            row.extend(self.plan.values(*run).map(|(_, value)| terminal::plain(value)));
            row.extend(
                columns.iter().map(|column| figure(outcome.as_ref().ok().and_then(&column.value))),
            );
            row.push(if outcome.is_ok() { "" } else { "failed" }.to_owned());
        }
        terminal::table(&rows, 1 + self.plan.axes.len())
    }

    pub fn json(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Run<'a> {
            set: BTreeMap<&'a str, Value>,
            #[serde(flatten)]
            report: Option<Json<'a>>,
            #[serde(skip_serializing_if = "Option::is_none")]
            error: Option<String>,
        }
        let as_json = |value: &str| {
            serde_json::from_str(value)
                .unwrap_or_else(|_| value.parse::<f64>().map_or(value.into(), Value::from))
        };
        Vec::from_iter(self.runs.iter().map(|(run, outcome)| Run {
            set: self.plan.values(*run).map(|(path, value)| (path, as_json(value))).collect(),
            report: outcome.as_ref().ok().map(Report::json),
            error: outcome.as_ref().err().map(ToString::to_string),
        }))
    }

    /// What sets a run apart along some of the paths.
    fn caption(&self, run: usize, paths: std::ops::Range<usize>) -> Vec<String> {
        let values = self.plan.values(run).skip(paths.start).take(paths.len());
        let short = |(path, value): (&str, &str)| match path.split('.').collect::<Vec<_>>()[..] {
            ["passes", ..] => format!("{value} passes"),
            [_, .., field] => format!("{field} {value}"),
            _ => shortened(value),
        };
        values.map(short).collect()
    }

    pub fn convergence_plot(&self) -> Vec<Panel> {
        let lines = self.reports().flat_map(|(run, report)| {
            report.convergence.iter().map(move |own| {
                let system = (report.convergence.len() > 1).then(|| own.name.to_owned());
                (
                    Vec::from_iter(
                        system.into_iter().chain(self.caption(run, 0..self.plan.axes.len())),
                    )
                    .join(", "),
                    own,
                )
            })
        });
        vec![convergence_panel(lines)]
    }

    /// Errors, residuals and times against the first path, with a line for each combination of the others.
    pub fn plot(&self) -> Vec<Panel> {
        let first = &self.plan.axes[0];
        let numbers: Option<Vec<f64>> =
            first.values.iter().map(|value| value.parse().ok()).collect();
        let division = if numbers.is_some() {
            Division::Wide
        } else {
            Division::Names(first.values.iter().map(|value| shortened(value)).collect())
        };
        let panel = |(ending, axis): (&str, &str)| {
            let mut lines = Vec::<(String, Vec<[f64; 2]>)>::new();
            for column in self.columns.iter().filter(|column| column.name.ends_with(ending)) {
                for (run, value) in
                    self.reports().filter_map(|(run, report)| Some((run, (column.value)(report)?)))
                {
                    let (place, system) = (
                        self.plan.choice(run)[0],
                        column.name.split_once('.').map_or("all systems", |name| name.0),
                    );
                    let name = [vec![system.to_owned()], self.caption(run, self.plan.across())]
                        .concat()
                        .join(", ");
                    let point =
                        [numbers.as_ref().map_or(place as f64, |numbers| numbers[place]), value];
                    match lines.iter_mut().find(|line| line.0 == name) {
                        Some(line) => line.1.push(point),
                        None => lines.push((name, vec![point])),
                    }
                }
            }
            lines.iter_mut().for_each(|line| line.1.sort_by(|a, b| a[0].total_cmp(&b[0])));
            Panel {
                x: (first.path.clone(), division.clone()),
                y: (axis.to_owned(), Division::Wide),
                lines,
            }
        };
        let mut panels = Vec::from(
            [
                (".error", ERROR),
                (".residual", RESIDUAL),
                (TIME, "time, ms a frame"),
                (ALONE, "one call alone, ms"),
            ]
            .map(panel),
        );
        // Rigid constraints have all of their error for a residual.
        if panels[0].lines == panels[1].lines {
            panels.remove(1);
        }
        panels
    }
}

/// `File("folder/name.ron")` is called by its name, and any other value by itself.
fn shortened(value: &str) -> String {
    let path = value.strip_prefix("File(\"").and_then(|rest| rest.strip_suffix("\")"));
    path.and_then(|path| Path::new(path).file_stem()?.to_str()).unwrap_or(value).to_owned()
}
