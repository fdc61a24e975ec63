//! The plots of time, energy and error, and writing them to files.

use std::collections::BTreeMap;

use egui::{Align, Layout, RichText, Ui};
use pbd2d::Result;

use super::{
    plot::{Kind, Plot, Series},
    style::{series, tone},
};
use crate::{
    export::{Cell, csv_row},
    viewer::{
        meter::{FRAMES_KEPT, Meter, Sample},
        recording,
        session::Session,
    },
};

/// How many systems have a colour of their own in the plot of time.
const COSTLIEST: usize = 4;
/// In pixels. A narrow window has fewer plots, and lets the user choose them.
const LEAST_WIDTH: f32 = 370.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Measure {
    Time,
    Energy,
    Error,
}

impl Measure {
    const ALL: [Self; 3] = [Self::Time, Self::Energy, Self::Error];

    fn title(self) -> &'static str {
        match self {
            Self::Time => "Time, ms a frame",
            Self::Energy => "Energy, J",
            Self::Error => "Error left",
        }
    }

    /// The run on the left of two is dashed.
    fn plot(self, meter: &Meter, session: &Session) -> Plot {
        let rival = session.rival.as_ref().and_then(|rival| rival.player.meter.as_ref());
        let all = |source| match self {
            Self::Time => times(meter),
            Self::Energy => energies(Track(meter, source)),
            Self::Error => errors(
                Track(meter, source),
                meter.samples.iter().chain(rival.iter().flat_map(|it| &it.samples)),
            ),
        };
        let mut left =
            rival.filter(|_| self != Self::Time).map(all).unwrap_or_default().into_iter();
        let mut series = Vec::new();
        for own in all(meter) {
            let other = left.next().filter(|it| self == Self::Error || it.name == "Sum");
            series.push(own);
            series.extend(other.map(|it| Series {
                name: format!("{}, left", it.name),
                is_dashed: true,
                ..it
            }));
        }
        Plot {
            kind: [Kind::Stacked, Kind::Linear, Kind::Logarithmic][self as usize],
            times: meter.samples.iter().map(|sample| sample.time).collect(),
            span: f64::from(FRAMES_KEPT) / session.world().timing().rate,
            series,
        }
    }
}

pub struct Profiler {
    /// From left to right.
    measures: [Measure; 3],
}

impl Default for Profiler {
    fn default() -> Self {
        Self { measures: Measure::ALL }
    }
}

impl Profiler {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let count = ((ui.available_width() / LEAST_WIDTH) as usize).clamp(1, 3);
        ui.spacing_mut().item_spacing = egui::vec2(18.0, 2.0);
        ui.columns(count, |columns| {
            for (ui, measure) in columns.iter_mut().zip(&mut self.measures) {
                let Some(meter) = &session.player.meter else { return };
                let (shown, plot) = (*measure, measure.plot(meter, session));
                ui.spacing_mut().item_spacing.x = 2.0;
                (ui.spacing_mut().interact_size.y, ui.spacing_mut().button_padding.y) = (18.0, 1.0);
                ui.horizontal(|ui| {
                    for offered in Measure::ALL {
                        if offered == shown {
                            ui.label(RichText::new(shown.title()).small().color(tone(1.0)));
                        } else if count < 3 {
                            ui.selectable_value(
                                measure,
                                offered,
                                RichText::new(format!("{offered:?}")).small().color(tone(0.55)),
                            );
                        }
                    }
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        ui.menu_button(RichText::new("Export").small(), |ui| {
                            if ui.button("As CSV").clicked() {
                                session.announce_file(export_table(&plot));
                                ui.close_menu();
                            }
                            #[cfg(not(target_family = "wasm"))]
                            for ending in ["png", "svg"] {
                                if ui.button(format!("As {}", ending.to_uppercase())).clicked() {
                                    let name = crate::viewer::desktop::unused_name(ending);
                                    let written =
                                        export_picture(&plot, shown.title(), name.as_ref());
                                    session.announce_file(written.map(|()| name));
                                    ui.close_menu();
                                }
                            }
                        });
                    });
                });
                plot.show(ui);
            }
        });
    }
}

fn export_table(plot: &Plot) -> Result<String> {
    let names = ["time"].into_iter().chain(plot.series.iter().map(|series| &*series.name));
    let mut bytes = csv_row(names.map(|name| Cell::Text(name.to_owned())));
    for (index, time) in plot.times.iter().enumerate() {
        let values =
            [*time].into_iter().chain(plot.series.iter().map(|series| series.values[index]));
        bytes.extend(csv_row(
            values.map(|value| Cell::Number(Some(value).filter(|it| !it.is_nan()))),
        ));
    }
    recording::save("csv", &bytes)
}

/// As PNG or SVG. The library that draws it has no fonts of its own in a browser.
#[cfg(not(target_family = "wasm"))]
fn export_picture(plot: &Plot, title: &str, path: &std::path::Path) -> Result<()> {
    use crate::export::plot::{Division, Panel, PlotFile};

    let line = |series: &Series| {
        (
            series.name.clone(),
            plot.times.iter().zip(&series.values).map(|(time, value)| [*time, *value]).collect(),
        )
    };
    let division = if plot.kind == Kind::Logarithmic { Division::Wide } else { Division::Even };
    let (x, y) = (("Time, s".to_owned(), Division::Even), (title.to_owned(), division));
    let panel = Panel { x, y, lines: plot.series.iter().map(line).collect() };
    PlotFile::create(path)?.write(vec![panel])
}

/// The meter whose times a plot has, and the one that its values are from.
#[derive(Clone, Copy)]
struct Track<'a>(&'a Meter, &'a Meter);

impl Track<'_> {
    fn follow(self, name: &str, color: usize, value: impl Fn(&Sample) -> f64) -> Series {
        let Self(Meter { samples: own, .. }, Meter { samples: source, .. }) = self;
        let at = |time| source.get(source.partition_point(|it| it.time <= time).checked_sub(1)?);
        let values =
            Vec::from_iter(own.iter().map(|sample| at(sample.time).map_or(f64::NAN, &value)));
        let latest = values.last().copied().unwrap_or(f64::NAN);
        Series { name: name.to_owned(), color: series(color), is_dashed: false, values, latest }
    }
}

fn energies(track: Track<'_>) -> Vec<Series> {
    vec![
        track.follow("Sum", 2, |sample| sample.energy.total()),
        track.follow("Kinetic", 0, |sample| sample.energy.kinetic),
        track.follow("Gravitational", 3, |sample| sample.energy.gravitational),
        track.follow("Elastic", 1, |sample| sample.energy.elastic),
    ]
}

fn times(meter: &Meter) -> Vec<Series> {
    let (track, mut by_name) = (Track(meter, meter), BTreeMap::<_, f64>::new());
    for ((name, _), time) in meter.recent_times() {
        *by_name.entry(name).or_default() += time;
    }
    let mut recent = Vec::from_iter(by_name);
    recent.sort_by(|a, b| b.1.total_cmp(&a.1));
    let rest: f64 = recent.drain(COSTLIEST.min(recent.len())..).map(|(_, time)| time).sum();
    // By name, so that two of nearly equal cost do not keep trading colours.
    recent.sort_by_key(|(name, _)| *name);
    let own = recent.iter().enumerate().map(|(index, &(name, latest))| Series {
        latest,
        ..track.follow(name, index, |sample| time_of(sample, |own| own == name))
    });
    let others = track.follow("Others", 0, |sample| {
        time_of(sample, |name| recent.iter().all(|(own, _)| *own != name))
    });
    own.chain([Series { color: tone(0.35), latest: rest, ..others }]).collect()
}

fn time_of(sample: &Sample, counts: impl Fn(&str) -> bool) -> f64 {
    sample.times.iter().filter(|((name, _), _)| counts(name)).map(|(_, time)| time).sum()
}

/// One for each system that has left an error in any of `samples`.
fn errors<'a>(track: Track<'_>, samples: impl Iterator<Item = &'a Sample>) -> Vec<Series> {
    let mut weights = BTreeMap::<_, f64>::new();
    for (name, error) in samples.flat_map(|sample| &sample.errors).filter(|(_, error)| *error > 0.0)
    {
        *weights.entry(*name).or_default() += error;
    }
    let mut names = Vec::from_iter(weights.keys().copied().enumerate());
    // The legend is short, so the largest errors go first.
    names.sort_by(|a, b| weights[b.1].total_cmp(&weights[a.1]));
    let error = |sample: &Sample, name| {
        sample.errors.iter().find(|(own, _)| *own == name).map_or(f64::NAN, |it| it.1)
    };
    names
        .into_iter()
        .map(|(index, name)| track.follow(name, index, |sample| error(sample, name)))
        .collect()
}

#[cfg(test)]
mod tests {
    use pbd2d::Stride;

    use super::*;
    use crate::{catalog::Catalog, overrides::Overrides, viewer::Disk};

    #[test]
    fn plots_are_written_as_pictures_even_before_the_first_frame() {
        let (catalog, folder) = (Catalog::new(pbd2d::registry()), tempfile::tempdir().unwrap());
        let mut session =
            Session::new(catalog, "ribbons".into(), Overrides::default(), Box::new(Disk)).unwrap();
        let export = |session: &Session, measure: Measure, name: &str| {
            let plot = measure.plot(session.player.meter.as_ref().unwrap(), session);
            export_picture(&plot, measure.title(), &folder.path().join(name)).unwrap();
            std::fs::read(folder.path().join(name)).unwrap()
        };
        session.toggle_profiler();
        assert!(export(&session, Measure::Error, "empty.svg").starts_with(b"<svg"));
        (0..4).for_each(|_| session.step(Stride::Frame));
        for (measure, line) in Measure::ALL.into_iter().zip(["Others", "Kinetic", "EdgeLength"]) {
            let svg = String::from_utf8(export(&session, measure, "plot.svg")).unwrap();
            assert!(
                [measure.title(), line, "<polyline"].iter().all(|it| svg.contains(it)),
                "{svg}"
            );
        }
        assert!(export(&session, Measure::Energy, "plot.png").starts_with(b"\x89PNG"));
    }
}
