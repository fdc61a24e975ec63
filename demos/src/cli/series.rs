//! `--series` and `--plot`: what can be measured of a run, a row a frame.

use std::io::Write;

use pbd2d::{OutputFile, Result, Simulation, glam::DVec2, state::Points};

use super::{accuracy::measured_systems, arguments::HeadlessArguments, track::Track};
use crate::{
    energy::Energy,
    export::{
        Cell, csv_row,
        plot::{Division, Panel},
    },
};

/// Smaller errors are plotted as none.
const ROUNDING: f64 = 1e-9;
/// A plot of a longer run takes every second row, and so on.
const MOST_PLOTTED: usize = 4000;
pub const ERROR: &str = "error (strain, or m)";
pub const RESIDUAL: &str = "residual (strain, or m)";

#[derive(Default)]
pub struct Series {
    file: Option<OutputFile>,
    systems: Vec<&'static str>,
    tracks: Vec<Track>,
    /// The name of each column, and the axis on which it is plotted.
    columns: Vec<(String, Option<&'static str>)>,
    /// The rows for a plot, and the frames from one to the next.
    plotted: Option<(Vec<Vec<Option<f64>>>, u64)>,
}

impl Series {
    /// Opens its file, and does nothing unless the arguments ask for one or for a plot.
    pub fn start(arguments: &HeadlessArguments, simulation: &mut Simulation) -> Result<Self> {
        if arguments.series.is_none() && arguments.plot.is_none() {
            return Ok(Self::default());
        }
        simulation.watch_residuals(true);
        let tracks = arguments.track.iter().map(|name| Track::find(name, simulation.world()));
        let (tracks, systems) = (tracks.collect::<Result<Vec<_>>>()?, measured_systems(simulation));
        let momentum = Some("momentum, kg·m/s");
        let fixed = [("frame", None), ("time", None)]
            .into_iter()
            .chain(Energy::NAMES.map(|name| (name, Some("energy, J"))))
            .chain([
                ("momentum_x", momentum),
                ("momentum_y", momentum),
                ("angular_momentum", None),
            ]);
        let mut columns = Vec::from_iter(fixed.map(|(name, axis)| (name.to_owned(), axis)));
        for system in &systems {
            columns.extend([
                (format!("{system}.error"), Some(ERROR)),
                (format!("{system}.residual"), Some(RESIDUAL)),
            ]);
        }
        for (name, track) in arguments.track.iter().zip(&tracks) {
            columns.extend(
                track
                    .columns()
                    .iter()
                    .map(|(column, axis)| (format!("{name}.{column}"), Some(*axis))),
            );
        }
        let file = arguments.series.as_ref().map(OutputFile::create).transpose()?;
        let mut series = Self {
            file,
            systems,
            tracks,
            columns,
            plotted: arguments.plot.as_ref().map(|_| (Vec::new(), 1)),
        };
        series.write(&csv_row(series.columns.iter().map(|column| Cell::Text(column.0.clone()))))?;
        Ok(series)
    }

    /// Call it before the first step and after every step.
    pub fn observe(&mut self, simulation: &Simulation) -> Result<()> {
        if self.columns.is_empty() {
            return Ok(());
        }
        let row = self.row(simulation);
        self.write(&csv_row(row.iter().copied().map(Cell::Number)))?;
        if let Some((rows, stride)) = self
            .plotted
            .as_mut()
            .filter(|(_, stride)| simulation.world().frame().is_multiple_of(*stride))
        {
            rows.push(row);
            if rows.len() > MOST_PLOTTED {
                (*rows, *stride) = (rows.drain(..).step_by(2).collect(), *stride * 2);
            }
        }
        Ok(())
    }

    fn row(&self, simulation: &Simulation) -> Vec<Option<f64>> {
        let (world, mut momentum, mut angular) = (simulation.world(), DVec2::ZERO, 0.0);
        for points in world.ids().filter_map(|id| world.get::<Points>(id)) {
            let own = points.velocity() * points.mass();
            momentum += own;
            angular +=
                points.center().perp_dot(own) + points.inertia() * points.spin().to_radians();
        }
        let fixed = [
            &[world.frame() as f64, world.time()][..],
            &Energy::of(world).values(),
            &[momentum.x, momentum.y, angular],
        ];
        let mut row = Vec::from_iter(fixed.concat().into_iter().map(Some));
        let measures = [simulation.errors(), simulation.residuals()];
        for system in &self.systems {
            row.extend(
                measures.iter().map(|all| all.iter().find(|own| own.0 == *system).map(|own| own.1)),
            );
        }
        for track in &self.tracks {
            let values = track.values(world);
            row.extend(
                (0..track.columns().len())
                    .map(|column| values.as_ref().map(|values| values[column])),
            );
        }
        row
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file
            .iter_mut()
            .try_for_each(|file| file.write_all(bytes).map_err(|cause| file.failure(&cause)))
    }

    /// Closes its file, and returns a panel for each quantity that is not nothing throughout.
    pub fn finish(self) -> Result<Vec<Panel>> {
        self.file.map_or(Ok(()), OutputFile::commit)?;
        let (mut panels, rows) = (Vec::<Panel>::new(), self.plotted.unwrap_or_default().0);
        for (index, (name, axis)) in self.columns.into_iter().enumerate() {
            let is_error = [Some(ERROR), Some(RESIDUAL)].contains(&axis);
            // Where no constraint is at work, nothing is in error.
            let shown = |value: Option<f64>| match is_error {
                true => value.filter(|error| *error > ROUNDING).or(Some(0.0)),
                false => value,
            };
            let line =
                Vec::from_iter(rows.iter().filter_map(|row| Some([row[1]?, shown(row[index])?])));
            let Some(axis) =
                axis.filter(|_| index == 2 || line.iter().any(|point| point[1] != 0.0))
            else {
                continue;
            };
            match panels.iter_mut().find(|panel| panel.y.0 == axis) {
                Some(panel) => panel.lines.push((name, line)),
                None => panels.push(Panel {
                    x: ("time, s".to_owned(), Division::Even),
                    y: (axis.to_owned(), if is_error { Division::Wide } else { Division::Even }),
                    lines: vec![(name, line)],
                }),
            }
        }
        Ok(panels)
    }
}
