//! The order in which points are eliminated, which is by approximate minimum degree, and what that fills in.

/// The most blocks that a factor may have, which take 0.7 GB. A square mesh of 500 × 500 points stays within it.
const MOST_BLOCKS: usize = 20_000_000;

/// A symmetric pattern: for each point, the others that it is coupled with, in order and once.
#[derive(Default, PartialEq)]
pub struct Graph {
    starts: Vec<i32>,
    others: Vec<i32>,
}

impl Graph {
    pub fn connect(&mut self, count: usize, pairs: &[[u32; 2]]) {
        let Self { starts, others } = self;
        starts.clear();
        starts.resize(count + 1, 0);
        pairs.as_flattened().iter().for_each(|point| starts[*point as usize] += 1);
        (0..count).for_each(|point| starts[point + 1] += starts[point]);
        others.resize(2 * pairs.len(), 0);
        for [own, other] in pairs.iter().flat_map(|&[a, b]| [[a, b], [b, a]]) {
            starts[own as usize] -= 1;
            others[starts[own as usize] as usize] = other as i32;
        }
        let mut kept = 0;
        for point in 0..count {
            let span = starts[point] as usize..starts[point + 1] as usize;
            others[span.clone()].sort_unstable();
            starts[point] = kept as i32;
            for place in span {
                if kept == starts[point] as usize || others[kept - 1] != others[place] {
                    others[kept] = others[place];
                    kept += 1;
                }
            }
        }
        starts[count] = kept as i32;
        others.truncate(kept);
    }

    fn around(&self, point: usize) -> &[i32] {
        &self.others[self.starts[point] as usize..self.starts[point + 1] as usize]
    }

    /// Takes the points of ropes and trees first, from all their ends by turns, and then the others in their `order`. That fills in
    /// nothing, and the processor can work on one end while it waits for a division at another.
    fn peel(&self, order: &[i32]) -> Vec<i32> {
        let mut degrees = Vec::from_iter((0..order.len()).map(|point| self.around(point).len()));
        let mut peeled =
            Vec::from_iter(order.iter().copied().filter(|point| degrees[*point as usize] <= 1));
        let mut next = 0;
        while let Some(&point) = peeled.get(next) {
            for &other in self.around(point as usize) {
                if degrees[other as usize] > 1 {
                    degrees[other as usize] -= 1;
                    peeled.extend((degrees[other as usize] == 1).then_some(other));
                }
            }
            next += 1;
        }
        peeled.extend(order.iter().filter(|point| degrees[**point as usize] > 1));
        peeled
    }
}

/// An order of elimination, and the blocks of L that it leads to. A point's place in that order is its rank.
#[derive(Default)]
pub struct Elimination {
    /// The rank of each point. Empty if there is too much to solve.
    pub ranks: Vec<u32>,
    /// Where the column of each rank begins in `rows`, and where the last ends.
    pub starts: Vec<u32>,
    /// The ranks in each column, in order.
    pub rows: Vec<u32>,
    /// How many solves with a factor take as long as making it.
    pub solves_per_factor: u32,
}

impl Elimination {
    pub fn plan(&mut self, graph: &Graph) {
        let count = graph.starts.len() - 1;
        let ordered =
            amd::order(count as i32, &graph.starts, &graph.others, &amd::Control::default());
        [&mut self.ranks, &mut self.starts, &mut self.rows].into_iter().for_each(Vec::clear);
        let Some((order, _, info)) = ordered.ok().filter(|found| found.2.lnz <= MOST_BLOCKS) else {
            return;
        };
        let order = graph.peel(&order);
        self.ranks.resize(count, 0);
        (0..).zip(&order).for_each(|(rank, point)| self.ranks[*point as usize] = rank);
        self.rows.reserve(info.lnz);
        self.fill(graph, &order);
        let work: u64 = (0..count).map(|rank| (self.column(rank).len() as u64).pow(2)).sum();
        self.solves_per_factor = (work / (12 * (self.rows.len() + count).max(1) as u64)) as u32;
    }

    /// A column has the later neighbours of its point, and all that is left of the columns whose first row it is.
    fn fill(&mut self, graph: &Graph, order: &[i32]) {
        const NONE: u32 = u32::MAX;
        let Self { ranks, starts, rows, .. } = self;
        let [mut first_child, mut next_child, mut seen_in] =
            [(); 3].map(|()| vec![NONE; order.len()]);
        starts.push(0);
        for (rank, point) in (0..).zip(order) {
            let (start, mut child) = (rows.len(), first_child[rank as usize]);
            let mut add = |rows: &mut Vec<u32>, row: u32| {
                if row > rank && std::mem::replace(&mut seen_in[row as usize], rank) != rank {
                    rows.push(row);
                }
            };
            while child != NONE {
                for place in starts[child as usize]..starts[child as usize + 1] {
                    let row = rows[place as usize];
                    add(rows, row);
                }
                child = next_child[child as usize];
            }
            graph
                .around(*point as usize)
                .iter()
                .for_each(|other| add(rows, ranks[*other as usize]));
            rows[start..].sort_unstable();
            starts.push(rows.len() as u32);
            if let Some(parent) = rows.get(start) {
                next_child[rank as usize] =
                    std::mem::replace(&mut first_child[*parent as usize], rank);
            }
        }
    }

    /// Where a column lies in `rows`.
    #[inline(always)]
    pub fn column(&self, rank: usize) -> std::ops::Range<usize> {
        self.starts[rank] as usize..self.starts[rank + 1] as usize
    }

    /// The place of the block between two ranks.
    pub fn place(&self, [a, b]: [u32; 2]) -> u32 {
        let column = self.column(a.min(b) as usize);
        (column.start + self.rows[column].partition_point(|row| *row < a.max(b))) as u32
    }
}
