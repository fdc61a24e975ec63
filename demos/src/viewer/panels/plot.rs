//! A small plot of the last few seconds, with ticks, a legend, and the values under the cursor.

use egui::{
    Align2, Color32, FontId, Mesh, Painter, Pos2, Rangef, Rect, Sense, Shape, Stroke, Ui, pos2,
    vec2,
};

use super::style::{self, DEEP, SMALL, tone};
use crate::editor::number;

/// In pixels.
const LINE: f32 = 15.0;
const AXIS_WIDTH: f32 = 38.0;
const LEGEND_WIDTH: f32 = 170.0;
const TICK_FONT: FontId = FontId::proportional(11.0);
/// The most powers of ten on a logarithmic axis.
const DECADES: f64 = 8.0;

pub struct Series {
    pub name: String,
    pub color: Color32,
    pub is_dashed: bool,
    /// One for each of the plot's times.
    pub values: Vec<f64>,
    /// What the legend says of it, unless the cursor is on the plot.
    pub latest: f64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Areas, each on top of the one before.
    Stacked,
    Linear,
    Logarithmic,
}

pub struct Plot {
    pub kind: Kind,
    /// In seconds, oldest first.
    pub times: Vec<f64>,
    /// The seconds that its width stands for.
    pub span: f64,
    pub series: Vec<Series>,
}

impl Plot {
    /// Fills `ui`. The legend is beside the chart, and has room for the first few series.
    pub fn show(&self, ui: &mut Ui) {
        let (response, painter) =
            ui.allocate_painter(ui.available_size().max(vec2(1.0, 1.0)), Sense::hover());
        let all = response.rect;
        let (left, legend) =
            all.split_left_right_at_x(all.max.x - LEGEND_WIDTH.min(0.42 * all.width()));
        let chart =
            Rect::from_min_max(left.min + vec2(AXIS_WIDTH, 4.0), left.max - vec2(8.0, LINE));
        if !chart.is_positive() {
            return;
        }
        painter.rect_filled(chart, 3, DEEP);
        let (start, heights) = (self.times.first().copied().unwrap_or(0.0), self.heights());
        let x = |time: f64| chart.min.x + chart.width() * ((time - start) / self.span) as f32;
        for time in ticks(start, start + self.span, chart.width() / 45.0, 0.0) {
            painter.vline(x(time), chart.y_range(), (1.0, tone(0.04)));
            painter.text(
                pos2(x(time), chart.max.y + 2.0),
                Align2::CENTER_TOP,
                format!("{} s", number(time)),
                TICK_FONT,
                tone(0.6),
            );
        }
        if let Some((low, high)) = self.range(&heights) {
            let y = |height: f64| {
                chart.max.y
                    - chart.height() * ((height - low) / (high - low)).clamp(0.0, 1.0) as f32
            };
            let is_logarithmic = self.kind == Kind::Logarithmic;
            for height in ticks(low, high, chart.height() / 18.0, f64::from(is_logarithmic)) {
                let label =
                    if is_logarithmic { format!("1e{}", number(height)) } else { tick(height) };
                painter.hline(chart.x_range(), y(height), (1.0, tone(0.06)));
                painter.text(
                    pos2(chart.min.x - 4.0, y(height)),
                    Align2::RIGHT_CENTER,
                    label,
                    TICK_FONT,
                    tone(0.6),
                );
            }
            for (series, heights) in self.series.iter().zip(&heights).rev() {
                let known = self.times.iter().zip(heights).filter(|(_, height)| height.is_finite());
                let line = Vec::from_iter(known.map(|(time, height)| pos2(x(*time), y(*height))));
                let (stroke, within) =
                    (Stroke::new(1.4, series.color), painter.with_clip_rect(chart.expand(1.0)));
                match self.kind {
                    Kind::Stacked => within.extend([area(&line, chart.max.y, series.color)]),
                    _ if series.is_dashed => {
                        within.extend(Shape::dashed_line(&line, stroke, 3.0, 3.0))
                    }
                    _ => within.extend([Shape::line(line, stroke)]),
                }
            }
        }

        let pointer = response.hover_pos().filter(|at| chart.contains(*at));
        let off = |index: &usize| pointer.map_or(0.0, |at| (x(self.times[*index]) - at.x).abs());
        let hovered = pointer.and((0..self.times.len()).min_by(|a, b| off(a).total_cmp(&off(b))));
        if let Some(time) = hovered.map(|index| self.times[index]) {
            painter.vline(x(time), chart.y_range(), (1.0, tone(0.8)));
            let (corner, gap) = if x(time) < chart.center().x {
                (Align2::LEFT_TOP, 4.0)
            } else {
                (Align2::RIGHT_TOP, -4.0)
            };
            painter.text(
                pos2(x(time) + gap, chart.min.y + 1.0),
                corner,
                format!("{time:.2} s"),
                TICK_FONT,
                tone(1.0),
            );
        }
        self.legend(ui, &painter, legend, hovered);
    }

    fn legend(&self, ui: &Ui, painter: &Painter, room: Rect, hovered: Option<usize>) {
        for (row, series) in self.series.iter().take((room.height() / LINE) as usize).enumerate() {
            let top = room.min.y + LINE * row as f32;
            let row = Rect::from_x_y_ranges(room.x_range(), Rangef::new(top, top + LINE));
            let dot = row.left_center() + vec2(4.0, 0.0);
            let fill = if series.is_dashed { Color32::TRANSPARENT } else { series.color };
            painter.circle(dot, 3.0, fill, (1.0, series.color));
            let value = hovered.map_or(series.latest, |index| series.values[index]);
            let (text, color) = (
                if value.is_nan() { String::new() } else { figure(value) },
                if hovered.is_some() { 1.0 } else { 0.62 },
            );
            let figure =
                painter.text(row.right_center(), Align2::RIGHT_CENTER, text, SMALL, tone(color));
            let name = row.with_min_x(row.min.x + 12.0).with_max_x(figure.min.x - 3.0);
            style::write_fitted(ui, name, &series.name, SMALL, tone(0.85));
        }
    }

    /// For each series, where its values lie on the axis.
    fn heights(&self) -> Vec<Vec<f64>> {
        let mut below = vec![0.0; self.times.len()];
        let heights = |series: &Series| {
            let each = series.values.iter().zip(&mut below).map(|(value, below)| {
                *below += value;
                match self.kind {
                    Kind::Stacked => *below,
                    Kind::Linear => *value,
                    Kind::Logarithmic => value.log10(),
                }
            });
            each.collect()
        };
        self.series.iter().map(heights).collect()
    }

    /// The ends of the axis.
    fn range(&self, heights: &[Vec<f64>]) -> Option<(f64, f64)> {
        let all = || heights.iter().flatten().copied().filter(|it| it.is_finite());
        let (low, high) = (all().reduce(f64::min)?, all().reduce(f64::max)?);
        let (low, high) = match self.kind {
            Kind::Logarithmic => (low.floor().max(high.ceil() - DECADES), high.ceil() + 0.0),
            Kind::Linear => (low.min(0.0), high.max(0.0) * 1.05),
            Kind::Stacked => {
                // One stall would flatten all the rest.
                let mut totals = heights.last()?.clone();
                totals.sort_by(f64::total_cmp);
                (0.0, high.min(2.0 * totals[totals.len() * 3 / 4]))
            }
        };
        Some((low, if high > low { high } else { low + 1.0 }))
    }
}

/// Round numbers between two ends: no more than about `most`, and at least `least` apart.
fn ticks(low: f64, high: f64, most: f32, least: f64) -> impl Iterator<Item = f64> {
    let rough = ((high - low) / f64::from(most.max(2.0))).max(least);
    let power = 10_f64.powf(rough.log10().floor());
    let step = [1.0, 2.0, 5.0]
        .map(|it| it * power)
        .into_iter()
        .find(|it| *it >= rough)
        .unwrap_or(10.0 * power);
    let all = (0..=most.max(2.0) as u32)
        .map(move |index| ((low / step).ceil() + f64::from(index)) * step);
    all.take_while(move |value| *value <= high + step * 1e-9)
}

fn tick(value: f64) -> String {
    if value.abs() < 1e5 { number(value) } else { format!("{value:.1e}") }
}

fn area(line: &[Pos2], bottom: f32, color: Color32) -> Shape {
    let mut mesh = Mesh::default();
    for (point, index) in line.iter().zip((0..).step_by(2)) {
        mesh.colored_vertex(*point, color);
        mesh.colored_vertex(Pos2::new(point.x, bottom), color);
        if index > 0 {
            mesh.add_triangle(index - 2, index - 1, index);
            mesh.add_triangle(index - 1, index, index + 1);
        }
    }
    Shape::mesh(mesh)
}

/// A number in a few characters, whatever its size.
pub fn figure(value: f64) -> String {
    match value.abs() {
        0.0 => "0".to_owned(),
        0.01..1.0 => format!("{value:.3}"),
        1.0..100.0 => format!("{value:.2}"),
        100.0..1e5 => format!("{value:.0}"),
        _ => format!("{value:.1e}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_few_for_any_range() {
        let labels = |low, high, most| Vec::from_iter(ticks(low, high, most, 0.0).map(tick));
        assert_eq!(labels(-0.13, 0.31, 5.0), ["-0.1", "0", "0.1", "0.2", "0.3"]);
        assert_eq!(labels(0.0, 4.2e7, 3.0), ["0", "2.0e7", "4.0e7"]);
        assert_eq!(Vec::from_iter(ticks(-3.0, -1.0, 9.0, 1.0)), [-3.0, -2.0, -1.0]);
        for (low, high) in [(0.0, 0.0), (1e300, 1e300), (-1e308, 1e308), (0.0, f64::NAN)] {
            assert!(labels(low, high, 4.0).len() <= 5);
        }
    }
}
