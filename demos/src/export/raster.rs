//! Drawing into memory with tiny-skia, which needs no display.

use std::collections::HashMap;

use pbd2d::{
    Color, Simulation, Texture,
    glam::{IVec2, Vec2},
};
use tiny_skia::{
    FillRule, FilterQuality, LineCap, LineJoin, Paint, PathBuilder, Pattern, Pixmap, SpreadMode,
    Stroke, Transform,
};

use super::{Size, warp};
use crate::draw::{
    Canvas, Framing, Painter, Solid, View,
    mipmaps::{Mipmaps, level_for},
};

/// Pictures of one size and view.
pub struct Raster {
    sheet: Sheet,
    view: View,
    painter: Painter,
}

struct Sheet {
    pixmap: Pixmap,
    /// By the ids of their textures.
    images: HashMap<u64, Mipmaps>,
}

impl Raster {
    pub fn new(size: Size, framing: &Framing) -> Self {
        let pixmap = Pixmap::new(size.width.into(), size.height.into());
        let pixmap = pixmap.expect("a size is neither empty nor huge");
        Self {
            sheet: Sheet { pixmap, images: HashMap::new() },
            view: framing.view(size.as_dvec2()),
            painter: Painter::default(),
        }
    }

    /// An opaque picture of the present frame.
    pub fn draw(&mut self, simulation: &Simulation) -> &Pixmap {
        self.painter.observe(simulation);
        self.painter.paint(simulation, 1.0, true, &self.view, &mut self.sheet);
        &self.sheet.pixmap
    }
}

impl Canvas for Sheet {
    fn clear(&mut self, color: Color) {
        self.pixmap.fill(convert(color));
    }

    fn solid(&mut self, solid: &Solid<'_>, color: Color) {
        fill(&mut self.pixmap, silhouette(solid), &paint(color));
    }

    fn textured(&mut self, solid: &Solid<'_>, uvs: &[Vec2], texture: &Texture) {
        let mipmaps = self.images.entry(texture.id()).or_insert_with(|| Mipmaps::new(texture));
        let image = mipmaps.level(level_for(solid, uvs, texture, warp::DENSITY));
        let size = IVec2::new(self.pixmap.width() as i32, self.pixmap.height() as i32);
        let Some((patch, corner)) = warp::warp(solid, uvs, image, size) else { return };
        let place = Transform::from_translate(corner.x as f32, corner.y as f32);
        let shader =
            Pattern::new(patch.as_ref(), SpreadMode::Pad, FilterQuality::Nearest, 1.0, place);
        fill(&mut self.pixmap, silhouette(solid), &Paint { shader, ..Paint::default() });
    }

    fn convex(&mut self, corners: &[Vec2], color: Color) {
        let mut path = PathBuilder::new();
        trace(&mut path, corners.iter().copied());
        fill(&mut self.pixmap, path, &paint(color));
    }

    fn stroke(&mut self, points: &[Vec2], width: f32, color: Color) {
        let mut path = PathBuilder::new();
        trace(&mut path, points.iter().copied());
        let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
        let stroke = Stroke { width, line_cap, line_join, ..Stroke::default() };
        if let Some(path) = path.finish() {
            self.pixmap.stroke_path(&path, &paint(color), &stroke, Transform::identity(), None);
        }
    }

    fn disc(&mut self, center: Vec2, radius: f32, color: Color) {
        let mut path = PathBuilder::new();
        path.push_circle(center.x, center.y, radius);
        fill(&mut self.pixmap, path, &paint(color));
    }
}

/// The whole solid as one path, as triangles filled one by one would show their seams.
fn silhouette(solid: &Solid<'_>) -> PathBuilder {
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
    path
}

fn trace(path: &mut PathBuilder, points: impl IntoIterator<Item = Vec2>) {
    let mut points = points.into_iter();
    if let Some(first) = points.next() {
        path.move_to(first.x, first.y);
    }
    points.for_each(|point| path.line_to(point.x, point.y));
}

fn fill(pixmap: &mut Pixmap, path: PathBuilder, paint: &Paint<'_>) {
    if let Some(path) = path.finish() {
        pixmap.fill_path(&path, paint, FillRule::Winding, Transform::identity(), None);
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
