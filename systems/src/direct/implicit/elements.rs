//! All that holds the bodies of an island in shape.

use glam::DVec2;

use super::bar::Verdict;
use super::{Bar, Bend, Chamber, Node, Triangle};
use crate::maths::sparse::Equations;

#[derive(Default)]
pub struct Elements {
    pub bars: Vec<Bar>,
    pub triangles: Vec<Triangle>,
    pub bends: Vec<Bend>,
    pub chambers: Vec<Chamber>,
    /// The points of all chambers.
    pub outlines: Vec<u32>,
}

impl Elements {
    pub fn clear(&mut self) {
        self.bars.clear();
        self.triangles.clear();
        self.bends.clear();
        self.chambers.clear();
        self.outlines.clear();
    }

    /// Whether their matrix is positive definite in any state.
    pub(super) fn are_convex(&self) -> bool {
        self.triangles.is_empty() && self.chambers.is_empty()
    }

    /// The pairs that they couple. The unknowns of chambers follow the `count` nodes.
    pub(super) fn pairs(&self, count: usize) -> impl Iterator<Item = [u32; 2]> {
        let chambers = self.chambers.iter().zip(count as u32..);
        (self.bars.iter().map(|bar| bar.ends))
            .chain(self.triangles.iter().flat_map(Triangle::pairs))
            .chain(self.bends.iter().flat_map(Bend::pairs))
            .chain(chambers.flat_map(|(chamber, own)| {
                Chamber::pairs(&self.outlines[chamber.outline.clone()], own)
            }))
    }

    /// Begins a solve from the first guess. With `keeps_shape`, all but the bars count that as their rest.
    pub(super) fn begin(&mut self, nodes: &[Node], positions: &[DVec2], keeps_shape: bool) {
        self.bars.iter_mut().for_each(|bar| bar.begin(positions));
        self.triangles
            .iter_mut()
            .for_each(|triangle| triangle.begin(nodes, positions, keeps_shape));
        self.bends.iter_mut().for_each(|bend| bend.begin(positions, keeps_shape));
        self.chambers
            .iter_mut()
            .for_each(|own| own.begin(&self.outlines[own.outline.clone()], positions, keeps_shape));
    }

    /// Returns how many pairs they have.
    pub(super) fn assemble(
        &mut self,
        positions: &[DVec2],
        is_convex: bool,
        equations: &mut Equations,
    ) -> usize {
        let mut count = 0;
        let mut take = |pairs: usize| {
            count += pairs;
            count - pairs
        };
        self.bars.iter().for_each(|bar| bar.assemble(take(1), equations));
        self.triangles
            .iter_mut()
            .for_each(|triangle| triangle.assemble(take(3), is_convex, equations));
        self.bends.iter().for_each(|bend| bend.assemble(take(3), equations));
        for (chamber, own) in self.chambers.iter_mut().zip(positions.len() as u32..) {
            let outline = &self.outlines[chamber.outline.clone()];
            chamber.assemble(
                (outline, own),
                take(2 * outline.len()),
                positions,
                is_convex,
                equations,
            );
        }
        count
    }

    /// Follows the points, which have moved by `shifts`.
    pub(super) fn update(&mut self, positions: &[DVec2], shifts: &[DVec2], trifle: f64) -> Verdict {
        let bars = self.bars.iter_mut().map(|bar| bar.update(positions, shifts, trifle));
        let triangles =
            self.triangles.iter_mut().map(|triangle| triangle.update(positions, shifts, trifle));
        let bends = self.bends.iter_mut().map(|bend| bend.update(positions, shifts));
        let chambers = self.chambers.iter_mut().zip(positions.len() as u32..);
        let chambers = chambers.map(|(chamber, own)| {
            chamber.update((&self.outlines[chamber.outline.clone()], own), positions, shifts)
        });
        bars.chain(triangles).chain(bends).chain(chambers).fold(Verdict::Converged, Verdict::max)
    }
}
