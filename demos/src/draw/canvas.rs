//! What a renderer must be able to draw.

use pbd2d::{Color, Texture, glam::Vec2};

/// A surface to draw on, from back to front.
///
/// Places are in pixels from the upper left. They are finite, but may lie well off the surface.
pub trait Canvas {
    /// Covers everything with an opaque colour.
    fn clear(&mut self, color: Color);
    /// Fills a shape that may be concave, folded or holed.
    fn solid(&mut self, solid: &Solid<'_>, color: Color);
    /// Fills a shape with an image, whose coordinates at its vertices are `uvs`.
    fn textured(&mut self, solid: &Solid<'_>, uvs: &[Vec2], texture: &Texture);
    /// Fills a convex polygon.
    fn convex(&mut self, corners: &[Vec2], color: Color);
    /// Draws a line through `points`, with round joins and ends.
    fn stroke(&mut self, points: &[Vec2], width: f32, color: Color);
    /// Fills a circle.
    fn disc(&mut self, center: Vec2, radius: f32, color: Color);
}

/// One area, described both ways so that each renderer can fill it as suits it.
pub struct Solid<'a> {
    pub vertices: &'a [Vec2],
    /// Indices of vertices, counter-clockwise to the eye unless inverted.
    pub triangles: &'a [[u32; 3]],
    /// The loops around the triangles and their holes. Each ends with its first vertex again.
    pub outlines: &'a [&'a [u32]],
}
