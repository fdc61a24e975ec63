//! A = L·D·Lᵀ in blocks of 2 × 2, column by column and without pivoting.
//!
//! Neighbouring columns with the same rows form a panel. What a panel takes from the later columns is one dense product,
//! which is where a mesh spends its time. Each entry of that is summed in one order, so all instruction sets agree.

use std::ops::Range;

use fearless_simd::{Level, Simd, prelude::*};
use glam::{DMat2, DVec2};

use super::Block;
use super::ordering::Elimination;
use crate::maths::simd::{LANES, Lanes, align_stack, dispatch};

/// The most columns in a panel, and the least blocks for which the dense product pays.
const WIDEST: usize = 16;
const LEAST_DENSE: usize = 16;
/// The rows of blocks in one set of lanes.
const TILE: usize = LANES / 2;

/// A factorised block of the diagonal: the entry of L, and the inverses of those of D.
#[derive(Clone, Copy, Default)]
struct Pivot {
    shear: f64,
    inverses: DVec2,
}

#[derive(Default)]
pub struct Factor {
    /// The blocks below the diagonal: first those of A, and then those of L·D.
    pub below: Vec<DMat2>,
    pivots: Vec<Pivot>,
    /// The rows of a panel in tiles, each with all its columns.
    packed: Vec<[f64; LANES]>,
    /// For the two rows whose columns are being updated, their entries of L.
    scaled: Vec<[f64; 4]>,
}

impl Factor {
    /// Uses up the `diagonal`, and takes `values` through L and D on the way. Returns how many of D are not positive.
    pub fn make(
        &mut self,
        plan: &Elimination,
        diagonal: &mut [Block],
        values: &mut [DVec2],
        level: Level,
    ) -> usize {
        self.pivots.resize(diagonal.len(), Pivot::default());
        let (mut first, mut negatives) = (0, 0);
        while first < diagonal.len() {
            let height = plan.column(first).len();
            let is_nested = |rank: usize| {
                let column = plan.column(rank);
                column.len() + (rank - first) == height
                    && plan.rows[column.start - column.len() - 1] == rank as u32
            };
            let widest = if height < TILE { 1 } else { WIDEST.min(height + 1) };
            let width = 1 + (first + 1..first + widest).take_while(|rank| is_nested(*rank)).count();
            let (panel, is_dense) =
                (first..first + width, width > 1 && width * (height + 1 - width) >= LEAST_DENSE);
            for rank in panel.clone() {
                let reach = if is_dense { panel.end - 1 - rank } else { usize::MAX };
                negatives += self.eliminate(plan, rank, reach, diagonal, values);
            }
            if is_dense {
                dispatch!(level, simd => {
                    align_stack();
                    self.update_beyond(simd, plan, panel.clone(), diagonal)
                });
            }
            first = panel.end;
        }
        negatives
    }

    /// Factorises one column, and takes it from those of its first `reach` rows.
    #[inline(always)]
    fn eliminate(
        &mut self,
        plan: &Elimination,
        rank: usize,
        reach: usize,
        diagonal: &mut [Block],
        values: &mut [DVec2],
    ) -> usize {
        let (rows, below, column) = (&plan.rows[..], &mut self.below[..], plan.column(rank));
        // The block is factorised too. Its inverse would lose the mass beside a rigid bar to rounding.
        let Block { xx, xy, yy } = diagonal[rank];
        let inverses = DVec2::new(1.0, xx) / DVec2::new(xx, xx * yy - xy * xy);
        let shear = xy * inverses.x;
        self.pivots[rank] = Pivot { shear, inverses };
        let load = DVec2::new(values[rank].x, values[rank].y - shear * values[rank].x) * inverses;
        values[rank] = load;
        // From the last row up, so that each meets only rows that have been sheared already.
        for entry in column.clone().rev() {
            let (row, DMat2 { x_axis: first, y_axis: second }) =
                (rows[entry] as usize, below[entry]);
            let second = second - first * shear;
            below[entry].y_axis = second;
            values[row] -= first * load.x + second * load.y;
            if entry - column.start >= reach {
                continue;
            }
            let scaled = [first * inverses.x, second * inverses.y];
            let (upper, block) = (first * scaled[0].x + second * scaled[1].x, &mut diagonal[row]);
            (block.xx, block.xy) = (block.xx - upper.x, block.xy - upper.y);
            block.yy -= first.y * scaled[0].y + second.y * scaled[1].y;
            // The later rows of this column are among those of the column of `row`, in order.
            let mut place = plan.starts[row] as usize;
            for later in entry + 1..column.end {
                while rows[place] != rows[later] {
                    place += 1;
                }
                let DMat2 { x_axis: first, y_axis: second } = below[later];
                below[place].x_axis -= first * scaled[0].x + second * scaled[1].x;
                below[place].y_axis -= first * scaled[0].y + second * scaled[1].y;
            }
        }
        usize::from(inverses.x <= 0.0) + usize::from(inverses.y <= 0.0)
    }

    /// Takes a panel from the columns of the rows beyond it, two at a time.
    #[inline(always)]
    fn update_beyond<S: Simd>(
        &mut self,
        simd: S,
        plan: &Elimination,
        panel: Range<usize>,
        diagonal: &mut [Block],
    ) {
        let Self { below, pivots, packed, scaled } = self;
        let (rows, depth) = (&plan.rows[plan.column(panel.end - 1)], 2 * panel.len());
        packed.clear();
        packed.resize(rows.len().div_ceil(TILE) * depth, [0.0; LANES]);
        for (offset, rank) in panel.clone().enumerate() {
            let end = plan.column(rank).end;
            for (row, block) in below[end - rows.len()..end].iter().enumerate() {
                let (tile, lane) =
                    (&mut packed[row / TILE * depth + 2 * offset..][..2], 2 * (row % TILE));
                tile[0][lane..lane + 2].copy_from_slice(&block.x_axis.to_array());
                tile[1][lane..lane + 2].copy_from_slice(&block.y_axis.to_array());
            }
        }
        for first in (0..rows.len()).step_by(2) {
            let (own, lane) = (&packed[first / TILE * depth..][..depth], 2 * (first % TILE));
            scaled.clear();
            scaled.extend(own.iter().enumerate().map(|(column, lanes)| {
                let inverse = pivots[panel.start + column / 2].inverses[column % 2];
                [
                    lanes[lane] * inverse,
                    lanes[lane + 1] * inverse,
                    lanes[lane + 2] * inverse,
                    lanes[lane + 3] * inverse,
                ]
            }));
            let mut places = [first, (first + 1).min(rows.len() - 1)]
                .map(|target| plan.starts[rows[target] as usize] as usize);
            for (tile, columns) in packed.chunks_exact(depth).enumerate().skip(first / TILE) {
                let sums = product(simd, columns, scaled);
                for (which, place) in places.iter_mut().enumerate() {
                    let (target, [left, right]) =
                        (first + which, [&sums[2 * which], &sums[2 * which + 1]]);
                    for row in (tile * TILE).max(target)..((tile + 1) * TILE).min(rows.len()) {
                        let lane = 2 * (row % TILE);
                        let taken = DMat2::from_cols_array(&[
                            left[lane],
                            left[lane + 1],
                            right[lane],
                            right[lane + 1],
                        ]);
                        if row == target {
                            diagonal[rows[row] as usize].add(Block::of(taken), -1.0);
                            continue;
                        }
                        while plan.rows[*place] != rows[row] {
                            *place += 1;
                        }
                        below[*place] -= taken;
                        *place += 1;
                    }
                }
            }
        }
    }

    /// Takes `values` through L and D.
    pub fn forward(&self, plan: &Elimination, values: &mut [DVec2]) {
        for (rank, pivot) in self.pivots.iter().enumerate() {
            let load = DVec2::new(values[rank].x, values[rank].y - pivot.shear * values[rank].x)
                * pivot.inverses;
            values[rank] = load;
            for (block, row) in
                self.below[plan.column(rank)].iter().zip(&plan.rows[plan.column(rank)])
            {
                values[*row as usize] -= *block * load;
            }
        }
    }

    /// Takes them back through Lᵀ.
    #[inline]
    pub fn backward(&self, plan: &Elimination, values: &mut [DVec2]) {
        for (rank, pivot) in self.pivots.iter().enumerate().rev() {
            let mut known = DVec2::ZERO;
            for (block, row) in
                self.below[plan.column(rank)].iter().zip(&plan.rows[plan.column(rank)])
            {
                known += DVec2::new(
                    block.x_axis.dot(values[*row as usize]),
                    block.y_axis.dot(values[*row as usize]),
                );
            }
            let x = values[rank] - known * pivot.inverses;
            values[rank] = DVec2::new(x.x - pivot.shear * x.y, x.y);
        }
    }
}

/// A tile times four columns.
#[inline(always)]
fn product<S: Simd>(simd: S, tile: &[[f64; LANES]], columns: &[[f64; 4]]) -> [[f64; LANES]; 4] {
    let [mut a, mut b, mut c, mut d] = [Lanes::splat(simd, 0.0); 4];
    for (lanes, factors) in tile.iter().zip(columns) {
        let lanes = Lanes::load_array_ref(simd, lanes);
        (a, b, c, d) = (
            a + lanes * factors[0],
            b + lanes * factors[1],
            c + lanes * factors[2],
            d + lanes * factors[3],
        );
    }
    [a.to_array(), b.to_array(), c.to_array(), d.to_array()]
}
