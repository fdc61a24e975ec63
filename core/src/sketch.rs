//! What systems draw, in a form that any renderer can show.

use glam::DVec2;

use crate::Color;

/// One thing to draw over the bodies. Places are in world units; the renderer picks the size of
/// dots and the width of strokes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Mark {
    /// A small filled disc at a place.
    Dot(DVec2),
    /// A stroke between two places.
    Line(DVec2, DVec2),
    /// A stroke between two places with round ends, and its width in world units.
    Bar(DVec2, DVec2, f64),
    /// The outline of a circle with this centre and radius.
    Circle(DVec2, f64),
    /// A filled triangle.
    Triangle([DVec2; 3]),
}

/// The marks that systems make in [`Simulation::draw`](crate::Simulation::draw).
#[derive(Clone, Debug, Default)]
pub struct Sketch {
    marks: Vec<(Mark, Color)>,
}

impl Sketch {
    /// Adds a mark on top of the earlier ones.
    pub fn add(&mut self, mark: Mark, color: Color) {
        self.marks.push((mark, color));
    }

    /// The marks, from back to front.
    pub fn marks(&self) -> &[(Mark, Color)] {
        &self.marks
    }

    pub(crate) fn clear(&mut self) {
        self.marks.clear();
    }
}
