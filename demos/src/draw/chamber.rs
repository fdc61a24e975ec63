//! What an inflated ring holds.

use pbd2d::{Color, glam::Vec2, parry2d::shape::TriMesh};

use super::{Solid, Studio};

/// Fills the area within `corners`, which run counter-clockwise to the eye.
pub fn paint(studio: &mut Studio<'_>, mut corners: Vec<Vec2>, color: Color) {
    let count = corners.len() as u32;
    let middle = corners.iter().sum::<Vec2>() / count as f32;
    let fan = Vec::from_iter((0..count).map(|corner| [count, corner, (corner + 1) % count]));
    let is_seen = |[_, from, to]: &[u32; 3]| {
        (corners[*from as usize] - middle).perp_dot(corners[*to as usize] - middle) <= 0.0
    };
    // Clipping ears is slow, and fails on an outline that crosses itself.
    let clipped = || TriMesh::from_polygon(corners.iter().map(|at| at.with_y(-at.y)).collect());
    let clipped = if fan.iter().all(is_seen) { None } else { clipped() };
    let triangles = clipped.as_ref().map_or(&fan[..], TriMesh::indices);

    corners.push(middle);
    let outline = Vec::from_iter((0..count).chain([0]));
    studio.canvas.solid(&Solid { vertices: &corners, triangles, outlines: &[&outline] }, color);
}
