//! Deals rows to threads, in an order that does not depend on their number.
//!
//! A cell has the rows within one block of nodes, or those between two neighbouring runs of blocks. The cells form a
//! binary tree, and each comes after its two halves. Within a cell, contacts are coloured to fill the lanes. Which
//! lane of its colour a contact has makes no difference.

use std::ops::Range;

use glam::DVec2;
use pbd2d_core::Step;

use super::batch::{Batch, Entry, Spares};
use super::datum::Datum;
use super::joint::Joint;
use crate::maths::chunks::for_each_chunk;
use crate::maths::simd::LANES;
use crate::rigid::nodes::{Nodes, Span, Twist};

/// The colour of what no other is left for. Each of those has a batch to itself.
const LAST_COLOR: usize = u32::BITS as usize;
/// The colours of contacts with what cannot yield. That has the last word.
const FIXED_COLORS: Range<usize> = LAST_COLOR * 3 / 4..LAST_COLOR;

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
    colors: Vec<Color>,
    /// For each of its nodes, a bit for each colour that it has.
    marks: Vec<u32>,
}

#[derive(Default)]
struct Color {
    batches: Vec<Batch>,
    /// One for each lane that has been given out.
    data: Vec<Datum>,
    /// Those of them that are empty again.
    free: Vec<u32>,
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
        self.colors
            .iter_mut()
            .map(|color| &mut color.batches[..])
            .filter(|batches| !batches.is_empty())
    }

    /// The same, each with whether it is a colour of contacts with what cannot yield.
    pub fn by_kind(&mut self) -> impl Iterator<Item = (bool, &mut [Batch])> {
        let colors =
            self.colors.iter_mut().enumerate().filter(|(_, color)| !color.batches.is_empty());
        colors.map(|(index, color)| (FIXED_COLORS.contains(&index), &mut color.batches[..]))
    }

    /// Carries each lane into a new frame, with the separations that its nodes now give it.
    fn carry_over(&mut self, nodes: &Nodes, times: [f64; 2]) {
        let nodes = &nodes.list[self.first as usize..];
        for Color { batches, data, .. } in &mut self.colors {
            for (batch, data) in batches.iter_mut().zip(data.chunks(LANES)) {
                batch.carry_over(times);
                for (lane, datum) in (0..LANES).zip(data) {
                    let ends = [batch.nodes[0][lane], batch.nodes[1][lane]];
                    if ends[1] == 0 {
                        continue;
                    }
                    let normal = DVec2::new(batch.normal[0][lane], batch.normal[1][lane]);
                    let levers =
                        |point: usize| [batch.levers[point][0][lane], batch.levers[point][1][lane]];
                    let poses = [nodes[ends[0] as usize].pose, nodes[ends[1] as usize].pose];
                    let now = datum.separations(normal, [levers(0), levers(1)], poses);
                    for (point, now) in now.into_iter().enumerate() {
                        batch.separations[point][lane] =
                            if batch.masses[point][lane] > 0.0 { now } else { 0.0 };
                    }
                }
            }
        }
    }
}

impl Color {
    fn clear(&mut self, spare: &mut Spares) {
        spare.extend(self.batches.drain(..).filter_map(|batch| batch.extras));
        self.data.clear();
        self.free.clear();
    }
}

/// Whether a colour is one of those for a contact between such nodes.
#[inline(always)]
fn is_regular(color: usize, yields: [bool; 2]) -> bool {
    if yields == [true; 2] { color < FIXED_COLORS.start } else { FIXED_COLORS.contains(&color) }
}

/// Where the cell of the smallest run that holds two blocks is among all, and that run's first block and length.
#[inline(always)]
fn cell_of([a, b]: [usize; 2]) -> (usize, usize, usize) {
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
        for (index, first, count) in runs.map(cell_of) {
            let cell = &mut self.list[index];
            cell.first = (first * nodes.block_size) as u32;
            cell.marks.clear();
            cell.marks.resize(count * nodes.block_size, 0);
            cell.colors.resize_with(LAST_COLOR + 1, Default::default);
            cell.colors.iter_mut().for_each(|color| color.clear(&mut self.spare));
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
        let index = cell_of(blocks).0;
        let first = self.list[index].first;
        (index, [if a < count { a } else { first }, if b < count { b } else { first }])
    }

    /// Gives a manifold a lane of the `color` that it has, unless one of its nodes has that or it is of the wrong kind.
    #[inline]
    pub fn reclaim(&mut self, ends: [u32; 2], color: u8, nodes: &Nodes) -> Option<Lane> {
        let (cell, places, yields) = self.locate(ends, nodes);
        let taken = self.list[cell].marks[places[0]] | self.list[cell].marks[places[1]];
        let has_room = is_regular(color.into(), yields) && taken >> color & 1 == 0;
        has_room.then(|| self.take(cell, places, yields, color))
    }

    /// Gives a manifold a lane of the first colour that its nodes lack, or with what cannot yield of the last. Also returns
    /// that colour if it is one to keep: the others are what is left when there are too many.
    pub fn claim(&mut self, ends: [u32; 2], nodes: &Nodes) -> (Lane, Option<u8>) {
        let (cell, places, yields) = self.locate(ends, nodes);
        let taken = self.list[cell].marks[places[0]] | self.list[cell].marks[places[1]];
        let last = (!taken).checked_ilog2().filter(|_| yields != [true; 2]);
        let color = last.unwrap_or(taken.trailing_ones()) as u8;
        (self.take(cell, places, yields, color), is_regular(color.into(), yields).then_some(color))
    }

    /// The cell of two nodes, their places in it, and whether each yields.
    #[inline(always)]
    fn locate(&self, ends: [u32; 2], nodes: &Nodes) -> (usize, [usize; 2], [bool; 2]) {
        let (cell, [a, b]) = self.find(ends, nodes);
        let first = self.list[cell].first;
        (
            cell,
            [(a - first) as usize, (b - first) as usize],
            [nodes.get(a).0.yields(), nodes.get(b).0.yields()],
        )
    }

    #[inline(always)]
    fn take(&mut self, cell: usize, places: [usize; 2], yields: [bool; 2], color: u8) -> Lane {
        let Cell { colors, marks, .. } = &mut self.list[cell];
        (0..2).for_each(|end| {
            marks[places[end]] |= u32::from(yields[end]).unbounded_shl(color.into())
        });
        let Color { batches, data, free } = &mut colors[usize::from(color)];
        let index = free.pop().unwrap_or_else(|| {
            let index = data.len();
            if index.is_multiple_of(LANES) {
                batches.push(Batch::empty());
            }
            data.resize(
                index + if usize::from(color) == LAST_COLOR { LANES } else { 1 },
                Datum::default(),
            );
            index as u32
        });
        Lane { cell: cell as u16, color, index }
    }

    /// Puts a manifold into its lane. A node that is in no block counts as the cell's first.
    #[inline(always)]
    pub fn load(
        &mut self,
        Lane { cell, color, index }: Lane,
        mut entry: Entry,
        datum: Datum,
        nodes: &Nodes,
    ) {
        let Cell { first, colors, .. } = &mut self.list[usize::from(cell)];
        entry.nodes = entry
            .nodes
            .map(|end| if (end as usize) < nodes.in_blocks() { end - *first } else { 0 });
        let (Color { batches, data, .. }, index) =
            (&mut colors[usize::from(color)], index as usize);
        batches[index / LANES].load(index % LANES, &entry, &mut self.spare);
        data[index] = datum;
    }

    /// Empties a lane for another manifold.
    pub fn free(&mut self, Lane { cell, color, index }: Lane) {
        let Cell { colors, marks, .. } = &mut self.list[usize::from(cell)];
        let (own, lane) = (&mut colors[usize::from(color)], index as usize % LANES);
        let batch = &mut own.batches[index as usize / LANES];
        for end in &batch.nodes {
            marks[end[lane] as usize] &= !1_u32.unbounded_shl(color.into());
        }
        batch.load(lane, &Entry::default(), &mut self.spare);
        own.free.push(index);
        // Those of the last colour are solved in the order in which they came, so none may take an earlier one's place.
        let given =
            if usize::from(color) == LAST_COLOR { own.batches.len() } else { own.data.len() };
        if own.free.len() == given {
            own.clear(&mut self.spare);
        }
    }

    /// The batch of a lane, and its place in that.
    #[inline(always)]
    pub fn get(&mut self, Lane { cell, color, index }: Lane) -> (&mut Batch, usize) {
        let batches = &mut self.list[usize::from(cell)].colors[usize::from(color)].batches;
        (&mut batches[index as usize / LANES], index as usize % LANES)
    }

    /// The same, to read.
    #[inline(always)]
    pub fn read(&self, Lane { cell, color, index }: Lane) -> (&Batch, usize) {
        let batches = &self.list[usize::from(cell)].colors[usize::from(color)].batches;
        (&batches[index as usize / LANES], index as usize % LANES)
    }

    /// Whether a lane has any impulse in this substep.
    #[inline]
    pub fn has_pushed(&self, lane: Lane) -> bool {
        let (batch, lane) = self.read(lane);
        batch.impulses(lane) != [0.0; 4]
    }

    /// Carries the lanes into a new frame. `times` are the length of the last substep and of the next. The separations of
    /// lanes with scenery are left as they are: no such pair is steady, so each is loaded again.
    pub fn carry_over(&mut self, nodes: &Nodes, times: [f64; 2], step: &Step) {
        for_each_chunk([&mut self.list], 1, step, |_, [cells]| {
            cells.iter_mut().for_each(|cell| cell.carry_over(nodes, times));
        });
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
