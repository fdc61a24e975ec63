//! A grid over the bodies of a large world, in which a small probe finds its neighbours in a time that does not grow with
//! the world. A descent through the tree waits for memory at each level.

use glam::{DVec2, UVec2, Vec2};

use crate::maths::box_tree::{Corners, meet};

/// With fewer entries, the tree fits the cache.
const FEWEST: usize = 500;
/// Entries for each cell.
const DENSITY: f64 = 1.0;
/// A probe that reaches into more cells goes through the tree.
const MOST_CELLS: u32 = 16;
/// It is given up if its entries lie in more cells than this each, on average.
const MOST_SPREAD: usize = 8;

#[derive(Clone, Copy, Default)]
struct Item {
    bounds: [Vec2; 2],
    entry: u32,
}

#[derive(Default)]
pub(super) struct Grid {
    origin: DVec2,
    cells_per_metre: f64,
    /// Columns and rows, or zero if it is not in use.
    size: UVec2,
    /// For each cell, row by row, where its items end.
    ends: Vec<u32>,
    items: Vec<Item>,
}

impl Grid {
    pub fn clear(&mut self) {
        self.size = UVec2::ZERO;
    }

    /// Each entry has a number and a box.
    pub fn fill(&mut self, count: usize, entries: impl Iterator<Item = (u32, [Vec2; 2])> + Clone) {
        self.clear();
        if count < FEWEST {
            return;
        }
        let grow = |(min, max): (Vec2, Vec2), (_, own): (u32, [Vec2; 2])| {
            (min.min(own[0]), max.max(own[1]))
        };
        let (min, max) = entries.clone().fold((Vec2::INFINITY, Vec2::NEG_INFINITY), grow);
        let (extent, cells) = ((max - min).as_dvec2(), count as f64 / DENSITY);
        (self.origin, self.cells_per_metre) = (
            min.as_dvec2(),
            (cells / extent.element_product()).sqrt().min(cells / extent.max_element()),
        );
        if !self.cells_per_metre.is_normal() {
            return;
        }
        self.size = (extent * self.cells_per_metre).as_uvec2() + 1;
        let (mut ends, mut spread) = (std::mem::take(&mut self.ends), 0);
        ends.clear();
        ends.resize(self.size.element_product() as usize + 1, 0);
        for cell in entries.clone().flat_map(|(_, own)| self.cells(own)).take(MOST_SPREAD * count) {
            (ends[cell + 1], spread) = (ends[cell + 1] + 1, spread + 1);
        }
        // Where most lie in a few cells, as when one has flown far off, the tree does better.
        let crowding = ends.iter().map(|own| u64::from(*own).pow(2)).sum::<u64>() as usize;
        if spread == MOST_SPREAD * count || crowding > MOST_SPREAD * spread {
            return self.clear();
        }
        (1..ends.len()).for_each(|cell| ends[cell] += ends[cell - 1]);
        let mut items = std::mem::take(&mut self.items);
        items.resize(spread, Item::default());
        for (entry, bounds) in entries {
            for cell in self.cells(bounds) {
                items[ends[cell] as usize] = Item { bounds, entry };
                ends[cell] += 1;
            }
        }
        (self.ends, self.items) = (ends, items);
    }

    #[inline(always)]
    fn cell_of(&self, place: DVec2) -> UVec2 {
        ((place - self.origin) * self.cells_per_metre).as_uvec2().min(self.size - 1)
    }

    fn cells(&self, bounds: [Vec2; 2]) -> impl Iterator<Item = usize> + use<> {
        let ([low, high], width) =
            (bounds.map(|corner| self.cell_of(corner.as_dvec2())), self.size.x);
        (low.y..=high.y).flat_map(move |row| {
            (low.x..=high.x).map(move |column| (row * width + column) as usize)
        })
    }

    /// Visits each entry whose box meets `bounds` and is near, once. Returns false if the tree must be asked instead.
    #[inline(always)]
    pub fn search(
        &self,
        bounds: Corners,
        is_near: impl Fn(Corners) -> bool,
        mut visit: impl FnMut(u32),
    ) -> bool {
        if self.size == UVec2::ZERO {
            return false;
        }
        let (low, high) = (self.cell_of(bounds.0), self.cell_of(bounds.1));
        if (high.saturating_sub(low) + 1).as_u64vec2().element_product() > MOST_CELLS.into() {
            return false;
        }
        for (row, column) in
            (low.y..=high.y).flat_map(|row| (low.x..=high.x).map(move |column| (row, column)))
        {
            let cell = (row * self.size.x + column) as usize;
            let first = cell.checked_sub(1).map_or(0, |before| self.ends[before]);
            for Item { bounds: [min, max], entry } in
                &self.items[first as usize..self.ends[cell] as usize]
            {
                let own = (min.as_dvec2(), max.as_dvec2());
                // It counts in the first cell that the two share.
                if meet(own, bounds)
                    && is_near(own)
                    && self.cell_of(own.0).max(low) == UVec2::new(column, row)
                {
                    visit(*entry);
                }
            }
        }
        true
    }
}
