//! Graph colouring: constraints packed into batches whose members share no point.
//!
//! A large body is first divided into partitions of consecutive points. Partitions share no point either, so
//! threads can take one each, and a partition stays in the cache through all its colours. Constraints
//! that span two partitions form the seams, which are solved last. The layout depends on the constraints
//! alone, never on the machine.

use std::{array, iter};

use super::ropes::{Rope, ropes};
use crate::body::PARTITION_POINTS;

/// Constraints in a batch. With 256-bit vectors that is two of them, and one's square root and
/// division hide the other's.
pub const LANES: usize = 8;

/// Constraints on `N` points each that can be solved at once.
///
/// Spare lanes repeat the last constraint. They compute and store the same values, so no masks are
/// needed, as long as a kernel loads all lanes before it stores any.
#[derive(Clone, Copy, Debug)]
pub struct Batch<const N: usize, R> {
    /// For each corner, its point in each lane, counted from the start of the partition.
    pub points: [[u32; LANES]; N],
    /// The rest value of each lane.
    pub rest: [R; LANES],
    /// Batches of one colour share no point either.
    pub colour: u32,
    /// Whether each corner is two points further from lane to lane, and a point follows the last of them. It is only set
    /// in a partition where that holds of most batches.
    pub is_strip: bool,
}

/// The batches of one body, in the order in which they are solved.
#[derive(Clone, Debug)]
pub struct Batches<const N: usize, R> {
    /// Those of each partition in turn, then those of the seams.
    pub batches: Vec<Batch<N, R>>,
    /// For each batch, the index of the constraint in each lane.
    pub members: Vec<[u32; LANES]>,
    /// For each batch, how many of its lanes are not spare.
    pub filled: Vec<u8>,
    /// How many batches each partition has.
    pub partition_lengths: Vec<usize>,
    /// Whether any two constraints share a point, so that their order matters.
    pub share_points: bool,

    /// If the constraints are edges: the ropes among them.
    pub ropes: Vec<Rope>,
}

impl<const N: usize, R: Copy> Batches<N, R> {
    /// Each batch, with its points counted from the start of the body.
    pub fn placed(&self) -> impl Iterator<Item = Batch<N, R>> {
        let partitions = self.partition_lengths.iter().zip((0..).step_by(PARTITION_POINTS));
        let firsts = partitions
            .flat_map(|(length, first)| iter::repeat_n(first, *length))
            .chain(iter::repeat(0));
        self.batches.iter().zip(firsts).map(|(batch, first): (_, u32)| Batch {
            points: batch.points.map(|lanes| lanes.map(|point| point + first)),
            ..*batch
        })
    }

    pub(super) fn new(points: &[[u32; N]], rest: &[R]) -> Self {
        let count = points.iter().flatten().max().map_or(0, |last| *last as usize + 1);
        let partition_count = count.div_ceil(PARTITION_POINTS);
        let mut groups = vec![Vec::new(); partition_count + 1];
        for (index, corners) in points.iter().enumerate() {
            let partitions = corners.map(|point| point as usize / PARTITION_POINTS);
            let within_one = partitions.iter().all(|partition| *partition == partitions[0]);
            groups[if within_one { partitions[0] } else { partition_count }].push(index);
        }

        let (mut batches, mut all_members, mut partition_lengths) =
            (Vec::new(), Vec::new(), Vec::new());
        let mut filled = Vec::new();
        for (group, members) in groups.iter().enumerate() {
            let (first, size) = if group < partition_count {
                (group * PARTITION_POINTS, PARTITION_POINTS.min(count - group * PARTITION_POINTS))
            } else {
                (0, count)
            };
            let local = |index: usize| points[index].map(|point| point - first as u32);
            let mut palette = Palette::new(if members.is_empty() { 0 } else { size });
            let mut coloured: Vec<_> =
                members.iter().map(|index| (palette.pick(local(*index)), *index)).collect();
            coloured.sort_unstable();
            coloured.chunk_by_mut(|a, b| a.0 == b.0).for_each(|all| put_strips_first(all, points));

            let before = batches.len();
            for lanes in
                coloured.chunk_by(|a, b| a.0 == b.0).flat_map(|colour| colour.chunks(LANES))
            {
                let index = |lane: usize| lanes[lane.min(lanes.len() - 1)].1;
                filled.push(lanes.len() as u8);
                all_members.push(array::from_fn(|lane| index(lane) as u32));
                let points: [[u32; LANES]; N] =
                    array::from_fn(|corner| array::from_fn(|lane| local(index(lane))[corner]));
                let is_strip = points.iter().all(|lanes| {
                    lanes.is_sorted_by(|a, b| a + 2 == *b) && lanes[LANES - 1] as usize + 1 < size
                });
                let rest = array::from_fn(|lane| rest[index(lane)]);
                batches.push(Batch { points, rest, colour: lanes[0].0, is_strip });
            }
            let own = &mut batches[before..];
            if group == partition_count
                || 2 * own.iter().filter(|batch| batch.is_strip).count() < own.len()
            {
                own.iter_mut().for_each(|batch| batch.is_strip = false);
            }
            partition_lengths.push(own.len());
        }
        partition_lengths.pop();
        let mut seen = vec![false; count];
        let mut corners = points.iter().flatten();
        let share_points = corners.any(|point| std::mem::replace(&mut seen[*point as usize], true));
        Self {
            batches,
            members: all_members,
            filled,
            partition_lengths,
            share_points,
            ropes: ropes(points, count),
        }
    }
}

/// Orders a colour so that its first batches are strips, which are loaded without looking up each point. Most of a lattice falls
/// into strips, and the order within a colour changes nothing.
fn put_strips_first<const N: usize>(colour: &mut [(u32, usize)], points: &[[u32; N]]) {
    if colour.len() < LANES {
        return;
    }
    colour.sort_by_cached_key(|(_, index)| {
        let corners = points[*index];
        (corners.map(|point| point.wrapping_sub(corners[0])), corners[0] % 2, corners[0])
    });
    let (mut strips, mut others) = (Vec::new(), Vec::new());
    for run in colour.chunk_by(|a, b| points[a.1].map(|point| point + 2) == points[b.1]) {
        let (whole, rest) = run.as_chunks::<LANES>();
        strips.extend_from_slice(whole.as_flattened());
        others.extend_from_slice(rest);
    }
    others.sort_unstable();
    colour.copy_from_slice(&[strips, others].concat());
}

/// Greedy colouring in linear time.
struct Palette {
    /// For each point, which of the first 64 colours it has.
    taken: Vec<u64>,
    /// For each point, the colour from which on it has none of the later ones.
    free_from: Vec<u32>,
}

impl Palette {
    fn new(points: usize) -> Self {
        Self { taken: vec![0; points], free_from: vec![u64::BITS; points] }
    }

    fn pick<const N: usize>(&mut self, corners: [u32; N]) -> u32 {
        let corners = corners.map(|point| point as usize);
        let colour =
            corners.iter().fold(0, |taken, point| taken | self.taken[*point]).trailing_ones();
        if colour < u64::BITS {
            corners.iter().for_each(|point| self.taken[*point] |= 1 << colour);
            return colour;
        }
        let colour = corners.iter().fold(0, |colour, point| self.free_from[*point].max(colour));
        corners.iter().for_each(|point| self.free_from[*point] = colour + 1);
        colour
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The constraints of each batch, by the index that is stored as their rest value.
    fn members(points: &[[u32; 2]]) -> Vec<Vec<usize>> {
        let batches = Batches::new(points, &Vec::from_iter(0..points.len())).batches;
        let distinct = |batch: &Batch<2, usize>| {
            batch.rest.chunk_by(|a, b| a == b).map(|run| run[0]).collect()
        };
        batches.iter().map(distinct).collect()
    }

    #[test]
    fn every_constraint_is_solved_once_and_apart_from_its_neighbours() {
        let chain = (0..5000).map(|point| [point, point + 1]);
        let hub = (2..200).map(|spoke| [0, spoke * 20]);
        let points: Vec<_> = chain.chain(hub).collect();
        let batches = members(&points);

        let mut solved = batches.concat();
        solved.sort_unstable();
        assert_eq!(solved, Vec::from_iter(0..points.len()));
        for batch in batches {
            let touched: std::collections::HashSet<_> =
                batch.iter().flat_map(|index| points[*index]).collect();
            assert_eq!(touched.len(), 2 * batch.len());
        }
    }

    #[test]
    fn the_rungs_and_rails_of_a_ladder_fall_into_strips() {
        let edges = (0..64).flat_map(|at| [[at, at + 1], [at + 65, at + 66], [at, at + 65]]);
        let points = Vec::from_iter(edges);
        let batches = Batches::new(&points, &vec![(); points.len()]).batches;
        // Each of the six runs may leave a part of a batch over.
        let strips = batches.iter().filter(|batch| batch.is_strip).count();
        assert!(strips >= points.len() / LANES - 6, "{strips}");
    }

    #[test]
    fn a_chain_fills_its_lanes() {
        let chain: Vec<_> = (0..48).map(|point| [point, point + 1]).collect();
        assert_eq!(members(&chain).len(), 48 / LANES);
    }
}
