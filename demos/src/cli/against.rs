//! `pbd2d profile --against`: two schedules on one scene, time against error.

use std::{collections::BTreeSet, path::Path};

use pbd2d::{Registry, Result, Schedule, Simulation, Stage};
use serde::Serialize;

use super::{
    arguments::HeadlessArguments,
    headless::{Headless, print_json},
    profile::{Json, Report},
};
use crate::{
    catalog::Catalog,
    editor::{self, Text},
    failure::Outcome,
    terminal,
};

pub fn compare(arguments: &HeadlessArguments, file: &Path, catalog: &Catalog) -> Outcome {
    let registry = catalog.registry();
    let mut other = arguments.clone();
    other.tuning.schedule = Some(file.to_owned());
    let mut first = Headless::start(arguments, None, catalog)?;
    let mut second = Headless::start(&other, None, catalog)?;
    borrow_measures(&mut first.simulation, &second.simulation, registry)?;
    borrow_measures(&mut second.simulation, &first.simulation, registry)?;
    let (first, _) = Report::measure(&mut first, &Default::default(), |_| Ok(()))?;
    let (second, _) = Report::measure(&mut second, &Default::default(), |_| Ok(()))?;

    if arguments.json {
        #[derive(Serialize)]
        struct Both<'a> {
            #[serde(flatten)]
            first: Json<'a>,
            against: Json<'a>,
        }
        return print_json(&Both { first: first.json(), against: second.json() });
    }
    let label = |path: &Path| terminal::plain(path.display());
    let own = arguments.tuning.schedule.as_deref().map_or("the scene's".to_owned(), label);
    let mut rows = vec![[String::new(), own, label(file), "ratio".to_owned()]];
    let reports = [&first, &second];
    let times = reports.map(|report| Some(report.summary.ms_per_frame));
    rows.push(row("ms a frame", times, |time| format!("{time:.3}")));
    let errors = reports.map(|report| &report.accuracy.errors);
    for name in BTreeSet::from_iter(errors.into_iter().flatten().map(|error| error.name)) {
        let means = reports.map(|report| report.accuracy.error_of(name)?.mean.value);
        rows.push(row(&format!("mean error of {name}"), means, |error| format!("{error:.3e}")));
    }
    let changes = reports.map(|report| Some(report.accuracy.energy_change()));
    rows.push(row("change of energy", changes, |change| format!("{change:.3e}")));
    terminal::print(terminal::table(&rows, 1))
}

fn row(name: &str, values: [Option<f64>; 2], write: fn(f64) -> String) -> [String; 4] {
    let ratio = values[1].zip(values[0]).map(|(second, first)| second / first);
    let ratio = ratio.filter(|ratio| ratio.is_finite()).map(|ratio| {
        if ratio.abs() < 1e4 { format!("{ratio:.2}") } else { format!("{ratio:.1e}") }
    });
    let [first, second, ratio] = [values[0].map(write), values[1].map(write), ratio]
        .map(|cell| cell.unwrap_or("-".to_owned()));
    [name.to_owned(), first, second, ratio]
}

/// Only listed systems report an error. So those that only `other` has are listed, switched off.
fn borrow_measures(own: &mut Simulation, other: &Simulation, registry: &Registry) -> Result<()> {
    for (name, _) in other.errors() {
        if !own.schedule().contains(name) {
            let mut text = Text::parse(own.schedule().to_string())?;
            text.insert(&editor::Path::to(Stage::Substep.name()), usize::MAX, name)?;
            own.set_schedule(Schedule::from_ron("schedule", text.source(), registry)?)?;
            own.switch(name, false)?;
        }
    }
    Ok(())
}
