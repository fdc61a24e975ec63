//! A small plot of the last few seconds, with its legend.

use egui::{Align2, Color32, Mesh, Pos2, Rect, Sense, Shape, Stroke, Ui, vec2};

use super::style::{DEEP, SMALL, tone};
use crate::viewer::meter::MOST_SAMPLES;

const LEGEND_ROWS: usize = 5;
const LINE: f32 = 15.0;
/// The most powers of ten on a logarithmic axis.
const DECADES: f64 = 8.0;

pub struct Series {
    pub name: &'static str,
    pub color: Color32,
    /// One for each sample, oldest first.
    pub values: Vec<f64>,
    /// What the legend says of it.
    pub figure: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Areas, each on top of the one before.
    Stacked,
    Linear,
    Logarithmic,
}

/// Fills `ui`. The legend has room for the first few series.
pub fn plot(ui: &mut Ui, title: &str, kind: Kind, mut series: Vec<Series>) {
    let (response, painter) =
        ui.allocate_painter(ui.available_size().max(vec2(1.0, 1.0)), Sense::hover());
    let all = response.rect;
    let title = painter.text(all.min, Align2::LEFT_TOP, title, SMALL, tone(0.92));
    let rows = LEGEND_ROWS.min((all.height() / LINE / 2.2) as usize);
    let (chart, legend) = all
        .with_min_y(all.min.y + LINE + 4.0)
        .split_top_bottom_at_y(all.max.y - LINE * rows as f32 - 4.0);
    painter.rect_filled(chart, 4, DEEP);
    for (row, it) in series.iter().take(rows).enumerate() {
        let y = legend.min.y + 4.0 + LINE * (row as f32 + 0.5);
        painter.circle_filled(Pos2::new(legend.min.x + 4.0, y), 3.5, it.color);
        let end = Pos2::new(legend.max.x, y);
        let figure = painter.text(end, Align2::RIGHT_CENTER, &it.figure, SMALL, tone(0.62));
        let room = painter.with_clip_rect(legend.with_max_x(figure.min.x - 4.0));
        room.text(
            Pos2::new(legend.min.x + 13.0, y),
            Align2::LEFT_CENTER,
            it.name,
            SMALL,
            tone(0.85),
        );
    }

    let Some((low, high)) = scale(kind, &mut series) else { return };
    let inner: Rect = chart.shrink(3.0);
    let place = |index: usize, value: f64| {
        let height = ((value - low) / (high - low)).clamp(0.0, 1.0) as f32;
        inner.lerp_inside(vec2(index as f32 / (MOST_SAMPLES - 1) as f32, 1.0 - height))
    };
    for it in series.iter().rev() {
        let values = it.values.iter().enumerate().filter(|(_, value)| value.is_finite());
        let line: Vec<_> = values.map(|(index, value)| place(index, *value)).collect();
        painter.add(match kind {
            Kind::Stacked => area(&line, inner.max.y, it.color),
            _ => Shape::line(line, Stroke::new(1.4, it.color)),
        });
    }
    let range = match kind {
        Kind::Logarithmic => format!("1e{low} to 1e{high}"),
        _ => format!("{} to {}", figure(low), figure(high)),
    };
    let range = painter.layout_no_wrap(range, SMALL, tone(0.5));
    // In a narrow plot it gives way to the title, and goes inside.
    let left = all.max.x - range.size().x;
    let top = if left > title.max.x + 6.0 { all.min.y } else { chart.min.y };
    painter.galley(Pos2::new(left, top), range, tone(0.5));
}

/// Turns the values into heights, and returns the ends of the axis.
fn scale(kind: Kind, series: &mut [Series]) -> Option<(f64, f64)> {
    let mut below = [0.0; MOST_SAMPLES];
    for it in series.iter_mut() {
        for (value, below) in it.values.iter_mut().zip(&mut below) {
            *below += *value;
            *value = match kind {
                Kind::Stacked => *below,
                Kind::Linear => *value,
                Kind::Logarithmic => value.log10(),
            };
        }
    }
    let heights = || series.iter().flat_map(|it| &it.values).copied().filter(|it| it.is_finite());
    let (low, high) = (heights().reduce(f64::min)?, heights().reduce(f64::max)?);
    let (low, high) = match kind {
        Kind::Logarithmic => (low.floor().max(high.ceil() - DECADES), high.ceil() + 0.0),
        Kind::Linear => (low.min(0.0), high),
        Kind::Stacked => {
            // One stall would flatten all the rest.
            let totals = &mut below[..series.first()?.values.len()];
            totals.sort_by(f64::total_cmp);
            (0.0, high.min(2.0 * totals[totals.len() * 3 / 4]))
        }
    };
    Some((low, if high > low { high } else { low + 1.0 }))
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
        0.01..100.0 => format!("{value:.2}"),
        100.0..1e5 => format!("{value:.0}"),
        _ => format!("{value:.1e}"),
    }
}
