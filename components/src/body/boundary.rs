//! The parts of a mesh that other bodies can touch.

use glam::DVec2;

use crate::geometry::{chains, pick};
use crate::shapes::Elements;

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
    is_solid: bool,
}

impl Segment {
    /// Whether it is an external edge, and so has only one side.
    #[inline]
    pub fn is_solid(&self) -> bool {
        self.is_solid
    }
}

/// A mesh's segments, and how they join.
#[derive(Debug)]
#[non_exhaustive]
pub struct Boundary {
    /// The external edges, then the bare edges, then the lone points.
    pub segments: Vec<Segment>,
    /// How many of the segments are external edges.
    pub solid_count: u32,
    /// For each point, the one before and the one after it on the outline or along a rope, or [`NONE`].
    pub flanks: Vec<[u32; 2]>,
    /// For each point, whether it lies on a segment.
    pub exposed: Vec<bool>,
    /// The mean length of its edges at rest, or 0 if it has none.
    pub mean_length: f64,
    /// Twice its area over the length of its outline at rest: the width of a plank, or the radius of a disc.
    /// It is 0 unless the body is one solid, without a rope, an island or a neck of no width.
    pub thickness: f64,
}

impl Boundary {
    pub(super) fn of(mesh: &Elements, external: &[[u32; 2]], bare: &[[u32; 2]]) -> Self {
        let count = mesh.points.len();
        let mut segments = Vec::new();
        let mut flanks = vec![[NONE; 2]; count];

        let mut adjacent = vec![[NONE; 2]; count];
        for (index, [from, to]) in (0..).zip(external.iter().copied()) {
            (adjacent[to as usize][0], adjacent[from as usize][1]) = (index, index);
            (flanks[to as usize][0], flanks[from as usize][1]) = (from, to);
        }
        segments.extend(external.iter().copied().map(|[from, to]| {
            let neighbours = [adjacent[from as usize][0], adjacent[to as usize][1]];
            Segment { ends: [from, to], neighbours, is_solid: true }
        }));
        let solid_count = segments.len() as u32;

        let mut degrees = vec![0_u32; count];
        mesh.edges.iter().flatten().for_each(|end| degrees[*end as usize] += 1);
        for run in chains::undirected(bare, count) {
            let (first, last) = (segments.len() as u32, (segments.len() + run.len()) as u32 - 2);
            let is_closed = run.first() == run.last();
            let closing =
                (is_closed && run.len() > 3).then(|| [run[run.len() - 2], run[0], run[1]]);
            let last_pair = &run[run.len() - 2..];
            let tips = [[NONE, run[0], run[1]], [last_pair[0], last_pair[1], NONE]]
                .into_iter()
                .filter(|[_, tip, _]| degrees[*tip as usize] == 1);
            for [before, point, after] in run.array_windows().copied().chain(closing).chain(tips) {
                if flanks[point as usize] == [NONE; 2] {
                    flanks[point as usize] = [before, after];
                }
            }
            let beyond = if is_closed { [last, first] } else { [NONE; 2] };
            segments.extend((first..).zip(run.windows(2)).map(|(index, ends)| {
                let before = if index == first { beyond[0] } else { index - 1 };
                let after = if index == last { beyond[1] } else { index + 1 };
                Segment { ends: [ends[0], ends[1]], neighbours: [before, after], is_solid: false }
            }));
        }

        let lengths = segments.iter().map(|segment| pick(&mesh.points, segment.ends));
        let mean_length =
            lengths.map(|[from, to]| from.distance(to)).sum::<f64>() / segments.len().max(1) as f64;
        segments.extend(
            (0..count as u32).filter(|point| degrees[*point as usize] == 0).map(|point| Segment {
                ends: [point; 2],
                neighbours: [NONE; 2],
                is_solid: false,
            }),
        );
        let mut exposed = vec![false; count];
        segments
            .iter()
            .flat_map(|segment| segment.ends)
            .for_each(|end| exposed[end as usize] = true);
        let is_all_solid = segments.len() == solid_count as usize;
        let thickness = if is_all_solid { thickness(&mesh.points, &segments) } else { 0.0 };
        Self { segments, solid_count, flanks, exposed, mean_length, thickness }
    }
}

fn thickness(points: &[DVec2], outline: &[Segment]) -> f64 {
    let mut is_passed = vec![false; points.len()];
    let (mut double_area, mut length, mut outer_loops) = (0.0, 0.0, 0);
    for (first, Segment { ends: [start, _], .. }) in (0..).zip(outline) {
        if is_passed[*start as usize] {
            continue;
        }
        let (mut index, mut within) = (first, 0.0);
        loop {
            let Some(Segment { ends, neighbours, .. }) = outline.get(index as usize) else {
                return 0.0;
            };
            if std::mem::replace(&mut is_passed[ends[0] as usize], true) {
                return 0.0;
            }
            let [from, to] = pick(points, *ends).map(|end| end - points[*start as usize]);
            (index, within, length) =
                (neighbours[1], within + from.perp_dot(to), length + from.distance(to));
            if index == first {
                break;
            }
        }
        (double_area, outer_loops) = (double_area + within, outer_loops + u32::from(within > 0.0));
    }
    let has_neck = is_passed.iter().filter(|passed| **passed).count() < outline.len();
    if outer_loops == 1 && !has_neck { double_area / length } else { 0.0 }
}
