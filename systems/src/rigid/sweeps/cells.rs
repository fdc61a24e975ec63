//! Deals rows to threads, in an order that does not depend on their number.
//!
//! A cell has the rows within one block of nodes, or those between two neighbouring runs of blocks. The cells form a
//! binary tree, and each comes after its two halves. Within a cell, contacts are coloured to fill the lanes.

use pbd2d_core::Step;

use super::batch::{Batch, Entry, Spares};
use super::joint::Joint;
use super::kernel::Span;
use crate::maths::simd::LANES;
use crate::rigid::nodes::{Nodes, Twist};

/// The colour of what no other is left for. Each of those has a batch to itself.
const LAST_COLOR: usize = u32::BITS as usize;

/// Where a manifold is solved.
#[derive(Clone, Copy)]
pub struct Lane {
    cell: u16,
    color: u8,
    index: u32,
}

#[derive(Default)]
#[repr(align(128))]
pub struct Cell {
    /// Its first node, which is a fixed one.
    pub first: u32,
    pub joints: Vec<Joint>,
    /// For each colour its batches, and the lanes that have been given out.
    colors: Vec<(Vec<Batch>, usize)>,
    /// For each of its nodes, a bit for each colour that it has.
    marks: Vec<u32>,
}

#[derive(Default)]
pub struct Cells {
    pub list: Vec<Cell>,
    block_size: usize,
    spare: Spares,
}

impl Cell {
    /// The batches of each colour, in the order in which they are solved.
    pub fn by_color(&mut self) -> impl Iterator<Item = &mut [Batch]> {
        self.colors.iter_mut().map(|color| &mut color.0[..]).filter(|batches| !batches.is_empty())
    }

    /// The same, each with whether it is a colour of contacts with what cannot yield.
    pub fn by_kind(&mut self) -> impl Iterator<Item = (bool, &mut [Batch])> {
        let colors = self.colors.iter_mut().enumerate().filter(|(_, color)| !color.0.is_empty());
        colors.map(|(index, color)| {
            ((LAST_COLOR * 3 / 4..LAST_COLOR).contains(&index), &mut color.0[..])
        })
    }
}

/// Where the cell of the smallest run that holds two blocks is among all, and that run's first block and length.
#[inline(always)]
fn place_of([a, b]: [usize; 2]) -> (usize, usize, usize) {
    let count = ((a ^ b) + 1).next_power_of_two();
    let last = a | (count - 1);
    (
        2 * last - last.count_ones() as usize + count.trailing_zeros() as usize,
        last + 1 - count,
        count,
    )
}

impl Cells {
    /// Takes all contacts out, and fits the cells to the blocks.
    pub fn clear(&mut self, nodes: &Nodes) {
        self.block_size = nodes.block_size;
        self.list.resize_with(2 * nodes.block_count - 1, Cell::default);
        let runs = (0..=nodes.block_count.ilog2()).flat_map(|level| {
            (0..nodes.block_count)
                .step_by(1 << level)
                .map(move |first| [first, first + (1 << level) - 1])
        });
        for (index, first, count) in runs.map(place_of) {
            let cell = &mut self.list[index];
            cell.first = (first * nodes.block_size) as u32;
            cell.marks.clear();
            cell.marks.resize(count * nodes.block_size, 0);
            cell.colors.resize_with(LAST_COLOR + 1, Default::default);
            for (batches, lanes) in &mut cell.colors {
                self.spare.extend(batches.drain(..).filter_map(|batch| batch.extras));
                *lanes = 0;
            }
        }
    }

    /// The cell for a row between two nodes. One that is in no block counts as the cell's first.
    #[inline(always)]
    pub fn find(&self, ends: [u32; 2], nodes: &Nodes) -> (usize, [u32; 2]) {
        let ([a, b], count, size) = (ends, nodes.in_blocks() as u32, self.block_size as u32);
        let blocks = [
            (if a < count { a } else { b } / size) as usize,
            (if b < count { b } else { a } / size) as usize,
        ];
        let index = place_of(blocks).0;
        let first = self.list[index].first;
        (index, [if a < count { a } else { first }, if b < count { b } else { first }])
    }

    /// Puts a manifold into its lane, or else into the first colour that its nodes lack. What cannot yield has the
    /// last word, so one with that gets the last.
    #[inline(always)]
    pub fn load(&mut self, lane: &mut Option<Lane>, mut entry: Entry, nodes: &Nodes) {
        let (cell, ends) = self.find(entry.nodes, nodes);
        entry.nodes = ends;
        let Cell { first, colors, marks, .. } = &mut self.list[cell];
        let Lane { color, index, .. } = if let Some(known) = *lane {
            known
        } else {
            let (places, yields) = (
                [(ends[0] - *first) as usize, (ends[1] - *first) as usize],
                [entry.weights[0] != [0.0; 2], entry.weights[1] != [0.0; 2]],
            );
            let taken = marks[places[0]] | marks[places[1]];
            let color = (!taken)
                .checked_ilog2()
                .filter(|_| yields != [true; 2])
                .unwrap_or(taken.trailing_ones());
            (0..2)
                .for_each(|end| marks[places[end]] |= u32::from(yields[end]).unbounded_shl(color));
            let (batches, lanes) = &mut colors[color as usize];
            if lanes.is_multiple_of(LANES) {
                batches.push(Batch::empty(*first));
            }
            let index = std::mem::replace(
                lanes,
                *lanes + if color as usize == LAST_COLOR { LANES } else { 1 },
            );
            *lane.insert(Lane { cell: cell as u16, color: color as u8, index: index as u32 })
        };
        colors[usize::from(color)].0[index as usize / LANES].load(
            index as usize % LANES,
            &entry,
            &mut self.spare,
        );
    }

    /// The batch of a lane, and its place in that.
    #[inline(always)]
    pub fn get(&mut self, Lane { cell, color, index }: Lane) -> (&mut Batch, usize) {
        (
            &mut self.list[usize::from(cell)].colors[usize::from(color)].0[index as usize / LANES],
            index as usize % LANES,
        )
    }

    /// Visits each cell with its nodes: with `before` ahead of its halves, and with `after` behind them.
    pub fn walk(
        &mut self,
        velocities: &mut [Twist],
        step: &Step,
        before: impl Fn(&mut Cell, Span<'_>) + Sync,
        after: impl Fn(&mut Cell, Span<'_>) + Sync,
    ) {
        let count = self.list.len().div_ceil(2) * self.block_size;
        walk(&mut self.list, &mut velocities[..count], step, &[&before, &after]);
    }
}

type Visit<'a> = &'a (dyn Fn(&mut Cell, Span<'_>) + Sync);

fn walk(cells: &mut [Cell], velocities: &mut [Twist], step: &Step, visits: &[Visit<'_>; 2]) {
    let [halves @ .., cell] = cells else { return };
    let first = cell.first;
    visits[0](cell, (velocities, first));
    if !halves.is_empty() {
        let (cells, nodes) =
            (halves.split_at_mut(halves.len() / 2), velocities.split_at_mut(velocities.len() / 2));
        step.join(|| walk(cells.0, nodes.0, step, visits), || walk(cells.1, nodes.1, step, visits));
    }
    visits[1](cell, (velocities, first));
}
