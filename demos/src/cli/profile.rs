//! `pbd2d profile`.

use pbd2d::{Convergence, Error, OutputFile, Profile, Result, Simulation, SystemTime};
use serde::Serialize;

use super::{
    accuracy::{Accuracy, figure},
    arguments::{Listing, MeasureArguments, Moment, ProfileArguments},
    headless::{Headless, Summary, milliseconds, print_json},
    run::refuse_shared_paths,
    series::{RESIDUAL, Series},
    times,
};
use crate::{
    catalog::Catalog,
    export::{
        plot::{Division, Panel, PlotFile},
        write_chrome_trace,
    },
    failure::Outcome,
    terminal,
};

pub fn profile(
    ProfileArguments { measure, listing, .. }: &ProfileArguments,
    catalog: &Catalog,
) -> Outcome {
    let headless = &measure.headless;
    refuse_shared_paths(&[&measure.chrome_trace, &headless.series, &headless.plot])?;
    let mut run = Headless::start(headless, None, catalog)?;
    let plot = headless.plot.as_deref().map(PlotFile::create).transpose()?;
    let (report, mut panels) = Report::measure(&mut run, measure, |_| Ok(()))?;
    if measure.convergence.is_some() {
        panels = vec![convergence_panel(
            report.convergence.iter().map(|own| (own.name.to_owned(), own)),
        )];
    }
    plot.map_or(Ok(()), |plot| plot.write(panels))?;
    if headless.json { print_json(&report.json()) } else { report.print_table(listing) }
}

/// A line for each, under a name.
pub fn convergence_panel<'a>(lines: impl Iterator<Item = (String, &'a Convergence)>) -> Panel {
    let points = |own: &Convergence| {
        (1..).zip(&own.residuals).map(|(pass, left)| [f64::from(pass), *left]).collect()
    };
    Panel {
        x: ("pass".to_owned(), Division::Even),
        y: (RESIDUAL.to_owned(), Division::Wide),
        lines: lines.map(|(name, own)| (name, points(own))).collect(),
    }
}

/// A run with the time and the error of each system.
pub struct Report {
    pub summary: Summary,
    pub accuracy: Accuracy,
    pub convergence: Vec<Convergence>,
    times: Vec<SystemTime>,
    /// Those of `--system`.
    pub alone: Vec<SystemTime>,
}

impl Report {
    /// Steps `run` to its end, timing every system, and writes its files. Also returns the plot of its series.
    pub fn measure(
        run: &mut Headless,
        arguments: &MeasureArguments,
        mut observe: impl FnMut(&Simulation) -> Result<()>,
    ) -> Result<(Self, Vec<Panel>)> {
        check(run, arguments)?;
        let chrome_trace = arguments.chrome_trace.as_ref().map(OutputFile::create).transpose()?;
        let (mut series, mut accuracy) =
            (Series::start(&arguments.headless, &mut run.simulation)?, Accuracy::default());
        run.convergence.0 = arguments.convergence;
        run.simulation.watch_residuals(true);
        run.simulation.start_profile();
        let summary = run.finish(|simulation| {
            accuracy.observe(simulation);
            series.observe(simulation)?;
            observe(simulation)
        })?;
        // An action is handed the simulation, and so could have stopped the profile.
        let stopped = || Error::input("one of the scene's actions stopped the profile");
        let profile = run.simulation.stop_profile().ok_or_else(stopped)?;
        chrome_trace.map_or(Ok(()), |file| write_trace(file, &profile))?;
        run.simulation.watch_residuals(false);
        let alone = arguments
            .system
            .as_ref()
            .map_or(Ok(Vec::new()), |name| run.simulation.time_alone(name, arguments.repeats))?;
        let (convergence, times) =
            (std::mem::take(&mut run.convergence.1), profile.systems().to_vec());
        Ok((Self { summary, accuracy, convergence, times, alone }, series.finish()?))
    }

    pub fn print_table(&self, listing: &Listing) -> Outcome {
        let mut parts = vec![match &self.alone[..] {
            [] => times::table(&self.times, &self.accuracy, listing),
            alone => {
                times::table(alone, &self.accuracy, &Listing { all: true, ..Listing::default() })
            }
        }];
        parts.extend((!self.convergence.is_empty()).then(|| self.convergence_table()));
        parts.extend([self.accuracy.tables(), self.summary.to_string()]);
        terminal::print(parts.join("\n\n"))
    }

    /// The passes 1, 2, 4 and so on, and the last.
    fn convergence_table(&self) -> String {
        let most = self.convergence.iter().map(|own| own.residuals.len()).max().unwrap_or(0);
        let row = |first: String, cell: &dyn Fn(&Convergence) -> String| {
            Vec::from_iter([first].into_iter().chain(self.convergence.iter().map(cell)))
        };
        let mut rows = vec![row("residual after pass".to_owned(), &|own| own.name.to_owned())];
        for pass in (1..=most).filter(|pass| pass.is_power_of_two() || *pass == most) {
            rows.push(row(pass.to_string(), &|own| figure(own.residuals.get(pass - 1).copied())));
        }
        terminal::table(&rows, 0)
    }

    pub fn json(&self) -> Json<'_> {
        let [systems, alone] = [&self.times, &self.alone].map(|times| {
            Vec::from_iter(times.iter().map(|time| System {
                name: time.name(),
                call: time.label(),
                stage: time.stage().name(),
                calls: time.calls(),
                total_ms: milliseconds(time.total()),
                median_ms: milliseconds(time.median()),
                work: self.accuracy.work.get(time.name()).and_then(|(mean, _)| mean.value),
            }))
        });
        let convergence =
            self.convergence.iter().map(|own| Passes { name: own.name, residuals: &own.residuals });
        Json {
            summary: &self.summary,
            systems,
            accuracy: &self.accuracy,
            convergence: convergence.collect(),
            alone,
        }
    }
}

/// Refuses what would fail only at the end of the run.
fn check(
    Headless { simulation, frames, .. }: &Headless,
    arguments: &MeasureArguments,
) -> Result<()> {
    let (schedule, substeps) = (simulation.schedule(), simulation.world().timing().most_substeps());
    if let Some(name) = arguments.system.as_ref().filter(|name| !schedule.contains(name)) {
        return Err(Error::unknown("system in the schedule", name, schedule.names()));
    }
    match arguments.convergence {
        Some(Moment { frame, substep }) if frame > *frames || substep > substeps => {
            Err(Error::input(format!(
                "--convergence {frame}:{substep}: the run has {frames} frames of {substeps} substeps"
            )))
        }
        _ => Ok(()),
    }
}

fn write_trace(file: OutputFile, profile: &Profile) -> Result<()> {
    write_chrome_trace(file, profile)?;
    let (calls, kept) =
        (profile.systems().iter().map(SystemTime::calls).sum::<u64>(), profile.spans().len());
    if calls > kept as u64 {
        terminal::remark(
            "note",
            format_args!("the Chrome trace holds the first {kept} of {calls} calls"),
        );
    }
    Ok(())
}

/// A report as `--json` prints it.
#[derive(Serialize)]
pub struct Json<'a> {
    #[serde(flatten)]
    summary: &'a Summary,
    systems: Vec<System<'a>>,
    #[serde(flatten)]
    accuracy: &'a Accuracy,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    convergence: Vec<Passes<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    alone: Vec<System<'a>>,
}

#[derive(Serialize)]
struct System<'a> {
    name: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    call: Option<&'a str>,
    stage: &'static str,
    calls: u64,
    total_ms: f64,
    median_ms: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    work: Option<f64>,
}

#[derive(Serialize)]
struct Passes<'a> {
    name: &'static str,
    residuals: &'a [f64],
}
