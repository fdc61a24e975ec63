//! Plots with axes, units and a legend, as PNG or SVG.

mod scale;

use std::{io::Write, path::Path};

use pbd2d::{Color as Ink, Error, OutputFile, Result};
use plotters::{coord::Shift, prelude::*, style::register_font};
use tiny_skia::Pixmap;

pub use scale::Division;
use scale::Scale;

use crate::{
    draw::theme::{INK, TYPEFACE},
    terminal::plain,
};

/// The pixels of one panel, and of a row of its legend.
const PANEL: (u32, u32) = (720, 330);
const LEGEND_ROW: u32 = 20;
/// A PNG is drawn this many times too large and then reduced, which smooths it.
const FINENESS: u32 = 3;
const FONT: &str = "sans-serif";
/// Further lines are drawn, and not named.
const MOST_NAMED: usize = 24;
const MOST_PANELS: usize = 24;
/// A line with no more points than this has them marked.
const FEW_POINTS: usize = 24;
/// Okabe and Ito's, which colour-blind eyes tell apart.
const COLORS: [u32; 7] = [0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x2b2d42];

/// One pair of axes, each with its quantity and unit.
pub struct Panel {
    pub x: (String, Division),
    pub y: (String, Division),
    /// Each has a name.
    pub lines: Vec<(String, Vec<[f64; 2]>)>,
}

/// A plot that is yet to be drawn.
pub struct PlotFile {
    file: OutputFile,
    is_svg: bool,
}

impl PlotFile {
    pub fn create(path: &Path) -> Result<Self> {
        let has_ending =
            |wanted: &str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(wanted));
        if !has_ending("png") && !has_ending("svg") {
            return Err(Error::input(format!(
                "{}: a plot's name must end in .png or .svg",
                path.display()
            )));
        }
        Ok(Self { file: OutputFile::create(path)?, is_svg: has_ending("svg") })
    }

    /// Draws the panels that have anything to show, each below the last or in two columns.
    pub fn write(mut self, mut panels: Vec<Panel>) -> Result<()> {
        for panel in &mut panels {
            // Larger ones would overflow the span of an axis.
            panel.lines.iter_mut().for_each(|line| {
                line.1.retain(|point| point.iter().all(|value| value.abs() < 1e300))
            });
            panel.lines.retain(|line| !line.1.is_empty());
        }
        panels.retain(|panel| !panel.lines.is_empty());
        panels.truncate(MOST_PANELS);
        register_font(FONT, FontStyle::Normal, TYPEFACE).ok().expect("it is built in");
        let legend =
            panels.iter().map(|panel| legend_layout(panel).1).max().unwrap_or(0) * LEGEND_ROW;
        let columns = if panels.len() > 2 { 2 } else { 1 };
        let grid = (panels.len().div_ceil(columns).max(1), columns);
        let size = (PANEL.0 * grid.1 as u32, (PANEL.1 + legend) * grid.0 as u32);
        let bytes = if self.is_svg {
            let mut text = String::new();
            draw(SVGBackend::with_string(&mut text, size), &panels, grid, 1)
                .map_err(|cause| self.file.failure(&cause))?;
            text.into_bytes()
        } else {
            let fine = (size.0 * FINENESS, size.1 * FINENESS);
            let mut pixels = vec![0; 3 * (fine.0 * fine.1) as usize];
            draw(BitMapBackend::with_buffer(&mut pixels, fine), &panels, grid, FINENESS)
                .map_err(|cause| self.file.failure(&cause))?;
            reduce(&pixels, size).encode_png().map_err(|cause| self.file.failure(&cause))?
        };
        self.file.write_all(&bytes).map_err(|cause| self.file.failure(&cause))?;
        self.file.commit()
    }
}

/// Each pixel is the mean of those that stand for it.
fn reduce(fine: &[u8], (width, height): (u32, u32)) -> Pixmap {
    let mut pixmap = Pixmap::new(width, height).expect("a plot has a size");
    for (index, byte) in (0..).zip(pixmap.data_mut()) {
        let (x, y, channel) =
            (index / 4 % width * FINENESS, index / 4 / width * FINENESS, index % 4);
        let each = (0..FINENESS * FINENESS).map(|sample| {
            ((y + sample / FINENESS) * width * FINENESS + x + sample % FINENESS) * 3 + channel
        });
        *byte = match channel {
            3 => u8::MAX,
            _ => {
                (each.map(|at| u32::from(fine[at as usize])).sum::<u32>() / (FINENESS * FINENESS))
                    as u8
            }
        };
    }
    pixmap
}

/// The columns and the rows of a panel's legend.
fn legend_layout(panel: &Panel) -> (u32, u32) {
    let named = panel.lines.iter().take(MOST_NAMED).map(|line| line.0.chars().count() as u32);
    let columns = (PANEL.0 - 90) / (50 + 7 * named.clone().max().unwrap_or(0));
    (columns.max(1), (named.count() as u32).div_ceil(columns.max(1)))
}

fn rgb(color: Ink) -> RGBColor {
    let [red, green, blue, _] = color.rgba();
    RGBColor(red, green, blue)
}

type Drawn<Backend> =
    std::result::Result<(), DrawingAreaErrorKind<<Backend as DrawingBackend>::ErrorType>>;

/// All lengths are multiplied by `zoom`.
fn draw<Backend: DrawingBackend>(
    backend: Backend,
    panels: &[Panel],
    grid: (usize, usize),
    zoom: u32,
) -> Drawn<Backend> {
    let page = backend.into_drawing_area();
    page.fill(&WHITE)?;
    page.split_evenly(grid)
        .iter()
        .zip(panels)
        .try_for_each(|(area, panel)| draw_panel(area, panel, zoom))?;
    page.present()
}

fn draw_panel<Backend: DrawingBackend>(
    area: &DrawingArea<Backend, Shift>,
    panel: &Panel,
    zoom: u32,
) -> Drawn<Backend> {
    let (ink, (axes, legend)) = (rgb(INK), area.split_vertically(PANEL.1 * zoom));
    let text = |size: u32| (FONT, size * zoom).into_font().color(&ink);
    let values =
        |axis: usize| panel.lines.iter().flat_map(|line| &line.1).map(move |point| point[axis]);
    let (x, y) = (Scale::fit(&panel.x.1, values(0)), Scale::fit(&panel.y.1, values(1)));
    let mut chart = ChartBuilder::on(&axes)
        .margin(10 * zoom)
        .margin_right(24 * zoom)
        .x_label_area_size(46 * zoom)
        .y_label_area_size(80 * zoom)
        .build_cartesian_2d(x.clone(), y.clone())?;
    chart
        .configure_mesh()
        .x_desc(plain(&panel.x.0))
        .y_desc(plain(&panel.y.0))
        .x_label_formatter(&|place| plain(x.label(*place)))
        .y_label_formatter(&|place| y.label(*place))
        .y_labels(8)
        .max_light_lines(0)
        .set_all_tick_mark_size(4 * zoom)
        .bold_line_style(ink.mix(0.1).stroke_width(zoom))
        .axis_style(ink.stroke_width(zoom))
        .label_style(text(15))
        .axis_desc_style(text(17))
        .draw()?;

    let columns = legend_layout(panel).0;
    for (index, (name, points)) in (0..).zip(&panel.lines) {
        let color = rgb(Ink::hex(COLORS[index as usize % COLORS.len()]));
        // The colours come round again in a finer pen.
        let pen = color.stroke_width(if (index as usize) < COLORS.len() { 2 * zoom } else { zoom });
        let places = Vec::from_iter(
            points.iter().filter_map(|point| x.place(point[0]).zip(y.place(point[1]))),
        );
        chart.draw_series(places.windows(2).map(|leg| PathElement::new(leg, pen)))?;
        chart.draw_series(
            places
                .iter()
                .filter(|_| places.len() <= FEW_POINTS)
                .map(|place| Circle::new(*place, 4 * zoom, color.filled())),
        )?;
        if (index as usize) < MOST_NAMED {
            let at = |right: u32, down: u32| {
                let corner = (
                    90 + index % columns * ((PANEL.0 - 90) / columns),
                    index / columns * LEGEND_ROW,
                );
                (((corner.0 + right) * zoom) as i32, ((corner.1 + down) * zoom) as i32)
            };
            legend.draw(&PathElement::new([at(0, 7), at(22, 7)], pen))?;
            legend.draw_text(&plain(name), &text(15), at(28, 0))?;
        }
    }
    Ok(())
}
