//! Drawing into the window, as triangles. Multisampling smooths their edges.

use std::f32::consts::TAU;

use egui::Rect;
use macroquad::{
    math,
    miniquad::window::dpi_scale,
    models::{Mesh, Vertex, draw_mesh},
    texture::Texture2D,
    window::clear_background,
};
use pbd2d::{Color, Texture, glam::Vec2};

use super::{gui::clip_to, uploads::Uploads};
use crate::draw::{Canvas, Solid, mipmaps::level_for};

/// The most in one draw call. macroquad silently drops what does not fit.
pub const BATCH_VERTICES: usize = 20_000;
pub const BATCH_INDICES: usize = 100_000;
/// Detail below this many pixels is left out, which keeps thousands of small bodies cheap.
const FINEST: f32 = 0.5;
/// The most texels along a pixel. More would shimmer, and half as many would blur.
const DENSITY: f32 = 1.6;
const UNTINTED: Color = Color::hex(0xffffff);

pub struct MeshCanvas {
    batch: Mesh,
    /// The pixel of the window at the picture's upper left.
    origin: Vec2,
    is_cleared: bool,
    uploads: Uploads,
}

impl MeshCanvas {
    pub fn new() -> Self {
        let batch = Mesh { vertices: Vec::new(), indices: Vec::new(), texture: None };
        Self { batch, origin: Vec2::ZERO, is_cleared: false, uploads: Uploads::default() }
    }

    /// Shows what `paint` draws in each of some parts of the window, given by its index. They share a background.
    pub fn draw(&mut self, parts: &[Rect], mut paint: impl FnMut(usize, &mut dyn Canvas)) {
        self.is_cleared = false;
        for (index, part) in parts.iter().enumerate().filter(|(_, part)| clip_to(**part)) {
            self.origin = Vec2::new(part.min.x, part.min.y);
            paint(index, self);
            self.flush();
        }
        self.uploads.age();
    }

    /// Adds a piece that is no larger than a batch. Each vertex is a place and its UV.
    fn add(
        &mut self,
        vertices: impl ExactSizeIterator<Item = (Vec2, Vec2)>,
        triangles: impl ExactSizeIterator<Item = [u32; 3]>,
        color: Color,
        texture: Option<&Texture2D>,
    ) {
        let has_room = fits(
            self.batch.vertices.len() + vertices.len(),
            self.batch.indices.len() / 3 + triangles.len(),
        );
        if !has_room || self.batch.texture.as_ref() != texture {
            self.flush();
            self.batch.texture = texture.cloned();
        }
        let (first, origin) = (self.batch.vertices.len() as u16, self.origin);
        self.batch.indices.extend(triangles.flatten().map(|index| first + index as u16));
        self.batch.vertices.extend(vertices.map(|(vertex, uv)| Vertex {
            position: math::vec3(origin.x + vertex.x, origin.y + vertex.y, 0.0),
            uv: math::vec2(uv.x, uv.y),
            color: color.rgba(),
            normal: math::Vec4::ZERO,
        }));
    }

    fn fan(&mut self, corners: impl ExactSizeIterator<Item = Vec2>, color: Color) {
        let triangles = (2..corners.len() as u32).map(|corner| [0, corner - 1, corner]);
        self.add(corners.map(|corner| (corner, Vec2::ZERO)), triangles, color, None);
    }

    /// Adds a solid of any size.
    fn fill(&mut self, solid: &Solid<'_>, uvs: &[Vec2], color: Color, texture: Option<&Texture2D>) {
        let vertex = |at: usize| (solid.vertices[at], uvs.get(at).copied().unwrap_or_default());
        if fits(solid.vertices.len(), solid.triangles.len()) {
            let vertices = (0..solid.vertices.len()).map(vertex);
            return self.add(vertices, solid.triangles.iter().copied(), color, texture);
        }
        for corners in solid.triangles {
            let vertices = corners.iter().map(|at| vertex(*at as usize));
            self.add(vertices, std::iter::once([0, 1, 2]), color, texture);
        }
    }

    fn flush(&mut self) {
        draw_mesh(&self.batch);
        self.batch.vertices.clear();
        self.batch.indices.clear();
    }
}

fn fits(vertices: usize, triangles: usize) -> bool {
    vertices <= BATCH_VERTICES && 3 * triangles <= BATCH_INDICES
}

impl Canvas for MeshCanvas {
    fn clear(&mut self, color: Color) {
        if !std::mem::replace(&mut self.is_cleared, true) {
            clear_background(color.rgba().into());
        }
    }

    fn solid(&mut self, solid: &Solid<'_>, color: Color) {
        self.fill(solid, &[], color, None);
    }

    fn textured(&mut self, solid: &Solid<'_>, uvs: &[Vec2], texture: &Texture) {
        let level = level_for(solid, uvs, texture, DENSITY * dpi_scale());
        let uploaded = self.uploads.level(texture, level);
        self.fill(solid, uvs, UNTINTED, Some(&uploaded));
    }

    fn convex(&mut self, corners: &[Vec2], color: Color) {
        self.fan(corners.iter().copied(), color);
    }

    fn stroke(&mut self, points: &[Vec2], width: f32, color: Color) {
        let Some((&start, rest)) = points.split_first() else { return };
        let radius = width / 2.0;
        // Half a line's width to the left of the leg that ended at `from`.
        let (mut from, mut earlier_side) = (start, Vec2::ZERO);
        for &to in rest {
            if from.distance(to) < FINEST {
                continue;
            }
            let side = (to - from).normalize().perp() * radius;
            if side.distance(earlier_side) > FINEST {
                self.disc(from, radius, color);
            } else {
                // A slight bend leaves a crack that is thin, but shows.
                self.convex(
                    &[from + earlier_side, from + side, from - earlier_side, from - side],
                    color,
                );
            }
            self.convex(&[from + side, to + side, to - side, from - side], color);
            (from, earlier_side) = (to, side);
        }
        self.disc(from, radius, color);
    }

    fn disc(&mut self, center: Vec2, radius: f32, color: Color) {
        // So many sides stray a tenth of a pixel from the circle.
        let sides = (7.0 * radius.sqrt()).clamp(5.0, 256.0) as u16;
        let turn = Vec2::from_angle(TAU / f32::from(sides));
        let mut spoke = Vec2::X * radius;
        let corner = |_| {
            spoke = turn.rotate(spoke);
            center + spoke
        };
        self.fan((0..sides).map(corner), color);
    }
}
