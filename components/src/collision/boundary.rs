//! The parts of a mesh that other bodies can touch.

use crate::{RestMesh, body::chains, geometry::pick};

/// Stands for a neighbour or slot that does not exist.
pub const NONE: u32 = u32::MAX;

/// An external edge, a bare edge or a lone point.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    /// Its ends. A solid is on the left of the way from the first to the second. A lone point has
    /// both the same.
    pub ends: [u32; 2],
    /// The segments that carry on from each end in the same direction, or [`NONE`].
    pub neighbours: [u32; 2],
    /// The third corner of an external edge's triangle, or [`NONE`].
    pub apex: u32,
}

impl Segment {
    /// Whether it is an external edge, and so has only one side.
    #[inline]
    pub fn is_solid(&self) -> bool {
        self.apex != NONE
    }
}

/// A mesh's segments, and how they join.
#[derive(Debug)]
pub struct Boundary {
    /// The external edges, then the bare edges, then the lone points.
    pub segments: Vec<Segment>,
    /// How many of the segments are external edges.
    pub solid_count: u32,
    /// For each point, the one before and the one after it on the outline, or [`NONE`].
    pub flanks: Vec<[u32; 2]>,
    /// For each point, whether it lies on a segment.
    pub exposed: Vec<bool>,
    /// The mean length of its edges at rest, or 0 if it has none.
    pub mean_length: f64,
}

impl Boundary {
    pub(crate) fn of(mesh: &RestMesh) -> Self {
        let count = mesh.positions().len();
        let mut segments = Vec::new();
        let mut flanks = vec![[NONE; 2]; count];

        let mut meeting = vec![[NONE; 2]; count];
        for (index, &[from, to, _]) in (0..).zip(mesh.external_triangles()) {
            (meeting[to as usize][0], meeting[from as usize][1]) = (index, index);
            (flanks[to as usize][0], flanks[from as usize][1]) = (from, to);
        }
        segments.extend(mesh.external_triangles().iter().map(|&[from, to, apex]| {
            let neighbours = [meeting[from as usize][0], meeting[to as usize][1]];
            Segment { ends: [from, to], neighbours, apex }
        }));
        let solid_count = segments.len() as u32;

        for run in chains::undirected(mesh.bare_edges(), count) {
            let (first, last) = (segments.len() as u32, (segments.len() + run.len()) as u32 - 2);
            let beyond = if run.first() == run.last() { [last, first] } else { [NONE; 2] };
            segments.extend((first..).zip(run.windows(2)).map(|(index, ends)| {
                let before = if index == first { beyond[0] } else { index - 1 };
                let after = if index == last { beyond[1] } else { index + 1 };
                Segment { ends: [ends[0], ends[1]], neighbours: [before, after], apex: NONE }
            }));
        }

        let lengths = segments.iter().map(|segment| pick(mesh.positions(), segment.ends));
        let mean_length =
            lengths.map(|[from, to]| from.distance(to)).sum::<f64>() / segments.len().max(1) as f64;
        segments.extend(mesh.lone_points().map(|point| Segment {
            ends: [point; 2],
            neighbours: [NONE; 2],
            apex: NONE,
        }));
        let mut exposed = vec![false; count];
        segments
            .iter()
            .flat_map(|segment| segment.ends)
            .for_each(|end| exposed[end as usize] = true);
        Self { segments, solid_count, flanks, exposed, mean_length }
    }
}
