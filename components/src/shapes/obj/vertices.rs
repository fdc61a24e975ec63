//! Which vertices of a file become points: none that is unused, and one for several that are welded.

use std::collections::HashMap;

use glam::DVec3;

use super::{Remark, parse::Listing};

/// Adding zero turns −0 into 0.
fn key(place: DVec3) -> [u64; 3] {
    (place + 0.0).to_array().map(f64::to_bits)
}

impl Listing {
    /// Such vertices would have no mass.
    pub(super) fn drop_unused(&mut self) -> Option<Remark> {
        let mut used = vec![false; self.vertices.len()];
        self.statements().flat_map(|one| &one.vertices).for_each(|at| used[*at as usize] = true);
        let line = self.vertices[used.iter().position(|used| !used)?].1;

        let (mut numbers, mut kept) = (Vec::new(), Vec::new());
        for (vertex, used) in self.vertices.iter().zip(&used) {
            numbers.push(kept.len() as u32);
            kept.extend(used.then_some(*vertex));
        }
        self.renumber(&numbers);
        let which = match used.len() - kept.len() {
            1 => "this vertex is".to_owned(),
            count => format!("{count} vertices from here on are"),
        };
        self.vertices = kept;
        Some(Remark::at(
            line,
            format!("{which} in no face or line and left out, so later points have lower numbers"),
        ))
    }

    pub(super) fn weld(&mut self) {
        self.renumber(&self.first_in_each_place());
        self.lines.iter_mut().for_each(|line| line.vertices.dedup());
        self.lines.retain(|line| line.vertices.len() > 1);
        self.drop_unused();
    }

    /// Makes one corner of those in one place within each face, as of a triangle that is written as a quad.
    pub(super) fn join_corners(&mut self) {
        for face in &mut self.faces {
            let mut firsts = HashMap::new();
            for corner in &mut face.vertices {
                *corner = *firsts.entry(key(self.vertices[*corner as usize].0)).or_insert(*corner);
            }
            face.vertices.dedup();
            if face.vertices.len() > 1 && face.vertices.first() == face.vertices.last() {
                face.vertices.pop();
            }
        }
    }

    /// Tells of vertices that lie in the place of an earlier one.
    pub(super) fn first_seam(&self) -> Option<Remark> {
        let mut twins = (0..).zip(self.first_in_each_place()).filter(|(own, first)| own != first);
        let (own, first) = twins.next()?;
        let [own, first] = [own, first].map(|vertex| self.vertices[vertex as usize].1);
        let others = match twins.count() {
            0 => String::new(),
            count => format!(", and {count} more are such twins"),
        };
        Some(Remark::at(
            own,
            format!(
                "this vertex lies on that of line {first}{others}, so the mesh comes apart there; `weld: true` joins them"
            ),
        ))
    }

    fn first_in_each_place(&self) -> Vec<u32> {
        let mut firsts = HashMap::new();
        (0..)
            .zip(&self.vertices)
            .map(|(number, (place, _))| *firsts.entry(key(*place)).or_insert(number))
            .collect()
    }

    fn renumber(&mut self, numbers: &[u32]) {
        let statements = self.faces.iter_mut().chain(&mut self.lines).chain(&mut self.points);
        statements.flat_map(|one| &mut one.vertices).for_each(|at| *at = numbers[*at as usize]);
    }
}
