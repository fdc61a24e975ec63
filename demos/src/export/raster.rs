//! Drawing into memory with tiny-skia, which needs no display.

use pbd2d::{Color, Simulation, glam::Vec2};
use tiny_skia::{FillRule, LineCap, LineJoin, Paint, PathBuilder, Pixmap, Stroke, Transform};

use super::Size;
use crate::draw::{Canvas, Framing, Painter, Solid, View};

/// Pictures of one size and view.
pub struct Raster {
    pixmap: Pixmap,
    view: View,
    painter: Painter,
}

impl Raster {
    pub fn new(size: Size, framing: &Framing) -> Self {
        let pixmap = Pixmap::new(size.width.into(), size.height.into());
        Self {
            pixmap: pixmap.expect("a size is neither empty nor huge"),
            view: framing.view(size.as_dvec2()),
            painter: Painter::default(),
        }
    }

    /// An opaque picture of the present frame.
    pub fn draw(&mut self, simulation: &Simulation) -> &Pixmap {
        self.painter.observe(simulation);
        self.painter.paint(simulation, 1.0, &self.view, &mut self.pixmap);
        &self.pixmap
    }
}

impl Canvas for Pixmap {
    fn clear(&mut self, color: Color) {
        self.fill(convert(color));
    }

    /// Fills the outlines at once, as triangles filled one by one would show their seams.
    fn solid(&mut self, solid: &Solid<'_>, color: Color) {
        let mut path = PathBuilder::new();
        let vertex = |index: &u32| solid.vertices[*index as usize];
        for outline in solid.outlines {
            trace(&mut path, outline.iter().map(vertex));
        }
        // Within the outlines an inverted triangle counts -1, and would cut a hole in a fold. Adding
        // it twice the other way round makes that +1. With y down, inverted means a positive area.
        for corners in solid.triangles {
            let [a, b, c] = corners.each_ref().map(vertex);
            if (b - a).perp_dot(c - a) > 0.0 {
                trace(&mut path, [a, c, b, a, c, b]);
            }
        }
        fill(self, path, color);
    }

    fn convex(&mut self, corners: &[Vec2], color: Color) {
        let mut path = PathBuilder::new();
        trace(&mut path, corners.iter().copied());
        fill(self, path, color);
    }

    fn stroke(&mut self, points: &[Vec2], width: f32, color: Color) {
        let mut path = PathBuilder::new();
        trace(&mut path, points.iter().copied());
        let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
        let stroke = Stroke { width, line_cap, line_join, ..Stroke::default() };
        if let Some(path) = path.finish() {
            self.stroke_path(&path, &paint(color), &stroke, Transform::identity(), None);
        }
    }

    fn disc(&mut self, center: Vec2, radius: f32, color: Color) {
        let mut path = PathBuilder::new();
        path.push_circle(center.x, center.y, radius);
        fill(self, path, color);
    }
}

fn trace(path: &mut PathBuilder, points: impl IntoIterator<Item = Vec2>) {
    let mut points = points.into_iter();
    if let Some(first) = points.next() {
        path.move_to(first.x, first.y);
    }
    points.for_each(|point| path.line_to(point.x, point.y));
}

fn fill(pixmap: &mut Pixmap, path: PathBuilder, color: Color) {
    if let Some(path) = path.finish() {
        pixmap.fill_path(&path, &paint(color), FillRule::Winding, Transform::identity(), None);
    }
}

fn paint(color: Color) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color(convert(color));
    paint
}

fn convert(color: Color) -> tiny_skia::Color {
    let [red, green, blue, alpha] = color.rgba();
    tiny_skia::Color::from_rgba8(red, green, blue, alpha)
}
