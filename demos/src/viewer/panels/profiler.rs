//! The plots of time, energy and error.

use std::collections::{BTreeMap, BTreeSet};

use egui::Ui;

use super::{
    plot::{Kind, Series, figure, plot},
    style::{series, tone},
};
use crate::viewer::meter::{Meter, Sample};

/// How many systems have a colour of their own in the plot of time.
const COSTLIEST: usize = 4;

pub fn show(ui: &mut Ui, meter: &Meter) {
    ui.spacing_mut().item_spacing.x = 18.0;
    ui.columns_const(|[time, energy, error]| {
        plot(time, "Time, ms a frame", Kind::Stacked, times(meter));
        let energies = vec![
            follow(meter, "Kinetic", 0, |sample| sample.energy.kinetic),
            follow(meter, "Gravitational", 3, |sample| sample.energy.gravitational),
            follow(meter, "Elastic", 1, |sample| sample.energy.elastic),
            follow(meter, "Sum", 2, |sample| sample.energy.total()),
        ];
        plot(energy, "Energy", Kind::Linear, energies);
        plot(error, "Error left", Kind::Logarithmic, errors(meter));
    });
}

fn follow(
    meter: &Meter,
    name: &'static str,
    color: usize,
    value: impl Fn(&Sample) -> f64,
) -> Series {
    let values: Vec<_> = meter.samples.iter().map(value).collect();
    let last = values.last().copied().filter(|last| !last.is_nan());
    Series { name, color: series(color), figure: last.map(figure).unwrap_or_default(), values }
}

fn times(meter: &Meter) -> Vec<Series> {
    let mut by_name = BTreeMap::<_, f64>::new();
    for ((name, _), time) in meter.recent_times() {
        *by_name.entry(name).or_default() += time;
    }
    let mut recent = Vec::from_iter(by_name);
    recent.sort_by(|a, b| b.1.total_cmp(&a.1));
    let rest: f64 = recent.drain(COSTLIEST.min(recent.len())..).map(|(_, time)| time).sum();
    // By name, so that two of nearly equal cost do not keep trading colours.
    recent.sort_by_key(|(name, _)| *name);
    let own = recent.iter().enumerate().map(|(index, &(name, time))| Series {
        figure: format!("{time:.3}"),
        ..follow(meter, name, index, |sample| time_of(sample, |own| own == name))
    });
    let others = follow(meter, "Others", 0, |sample| {
        time_of(sample, |name| recent.iter().all(|(own, _)| *own != name))
    });
    own.chain([Series { color: tone(0.35), figure: format!("{:.3}", rest.abs()), ..others }])
        .collect()
}

fn time_of(sample: &Sample, counts: impl Fn(&str) -> bool) -> f64 {
    sample.times.iter().filter(|((name, _), _)| counts(name)).map(|(_, time)| time).sum()
}

fn errors(meter: &Meter) -> Vec<Series> {
    let all = meter.samples.iter().flat_map(|sample| &sample.errors);
    let names = BTreeSet::from_iter(all.map(|(name, _)| *name)).into_iter().enumerate();
    let error = |sample: &Sample, name| {
        sample.errors.iter().find(|(own, _)| *own == name).map_or(f64::NAN, |(_, error)| *error)
    };
    let all = names.map(|(index, name)| follow(meter, name, index, |sample| error(sample, name)));
    // The legend is short, so the largest errors go first.
    let weight = |it: &Series| it.values.iter().filter(|value| **value > 0.0).sum::<f64>();
    let mut all: Vec<_> = all.filter(|it| weight(it) > 0.0).collect();
    all.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
    all
}
