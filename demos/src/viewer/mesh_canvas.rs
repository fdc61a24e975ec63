//! Drawing into the window, as triangles. Multisampling smooths their edges.

use std::f32::consts::TAU;

use macroquad::{
    math,
    models::{Mesh, Vertex, draw_mesh},
    window::clear_background,
};
use pbd2d::{
    Color,
    glam::{DVec2, Vec2},
};

use crate::draw::{Canvas, Solid};

/// The most in one draw call. macroquad silently drops what does not fit.
pub const BATCH_VERTICES: usize = 20_000;
pub const BATCH_INDICES: usize = 100_000;
/// Detail below this many pixels is left out, which keeps thousands of small bodies cheap.
const FINEST: f32 = 0.5;

pub struct MeshCanvas {
    batch: Mesh,
    /// The pixel of the window at the picture's upper left.
    origin: Vec2,
}

impl MeshCanvas {
    pub fn new() -> Self {
        let batch = Mesh { vertices: Vec::new(), indices: Vec::new(), texture: None };
        Self { batch, origin: Vec2::ZERO }
    }

    /// Shows what `paint` draws, with its upper left at `origin`.
    pub fn draw(&mut self, origin: DVec2, paint: impl FnOnce(&mut dyn Canvas)) {
        self.origin = origin.as_vec2();
        paint(self);
        self.flush();
    }

    /// Adds a piece that is no larger than a batch.
    fn add(
        &mut self,
        vertices: impl ExactSizeIterator<Item = Vec2>,
        triangles: impl ExactSizeIterator<Item = [u32; 3]>,
        color: Color,
    ) {
        if !fits(
            self.batch.vertices.len() + vertices.len(),
            self.batch.indices.len() / 3 + triangles.len(),
        ) {
            self.flush();
        }
        let (first, origin) = (self.batch.vertices.len() as u16, self.origin);
        self.batch.indices.extend(triangles.flatten().map(|index| first + index as u16));
        self.batch.vertices.extend(vertices.map(|vertex| Vertex {
            position: math::vec3(origin.x + vertex.x, origin.y + vertex.y, 0.0),
            uv: math::Vec2::ZERO,
            color: color.rgba(),
            normal: math::Vec4::ZERO,
        }));
    }

    fn fan(&mut self, corners: impl ExactSizeIterator<Item = Vec2>, color: Color) {
        let triangles = (2..corners.len() as u32).map(|corner| [0, corner - 1, corner]);
        self.add(corners, triangles, color);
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
        clear_background(color.rgba().into());
    }

    fn solid(&mut self, solid: &Solid<'_>, color: Color) {
        if fits(solid.vertices.len(), solid.triangles.len()) {
            return self.add(
                solid.vertices.iter().copied(),
                solid.triangles.iter().copied(),
                color,
            );
        }
        for corners in solid.triangles {
            self.fan(corners.iter().map(|index| solid.vertices[*index as usize]), color);
        }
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
