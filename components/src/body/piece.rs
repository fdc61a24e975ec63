//! One piece of a body that has been cut, torn or has lost a part.

use std::sync::Arc;

use pbd2d_core::{Remap, Result, Scaling, State};

use super::RestMesh;

/// What a [`State::remap`] can know of a piece of a body, beyond where its points come from.
pub struct Piece {
    /// The mesh that the body had.
    pub whole: RestMesh,
    /// The mesh of the piece, in the same frame.
    pub mesh: RestMesh,
    /// The mass of each of its points.
    pub masses: Arc<[f64]>,
    /// For each of its edges, the old edge that it is or is a part of. `None` lies across a triangle.
    pub edge_sources: Vec<Option<u32>>,
    /// For each of its triangles, the old triangle that it is or is a part of.
    pub triangle_sources: Vec<u32>,
}

impl Piece {
    /// That of a piece of a body. It panics for a [`Remap`] that was made without one.
    pub fn of(piece: &Remap) -> &Self {
        piece.detail().expect("the pieces of a body are made with this")
    }
}

impl State for RestMesh {
    const NAME: &'static str = "RestMesh";

    fn remap(&self, piece: &Remap) -> Result<Option<Self>> {
        Ok(Some(Piece::of(piece).mesh.clone()))
    }

    fn rescale(&mut self, by: Scaling) -> Result<()> {
        if by.length != 1.0 {
            *self = self.with_positions(self.positions().iter().map(|rest| *rest * by.length))?;
        }
        Ok(())
    }
}
