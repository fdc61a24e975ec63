//! Sparse symmetric systems with two unknowns for each point.
//!
//! They need no pivoting, so the order of elimination follows from the pattern alone and is kept for as long as that is.
//! Chains and trusses fill in next to nothing, and take linear time.

mod factor;
mod ordering;
mod reuse;

use fearless_simd::Level;
use glam::{DMat2, DVec2};

use factor::Factor;
use ordering::{Elimination, Graph};
use reuse::Kept;

/// A factor is used again for later matrices if making it takes as long as this many solves.
const WORTH_REUSING: u32 = 6;

/// A symmetric 2 × 2 block.
#[derive(Clone, Copy, Debug, Default)]
pub struct Block {
    xx: f64,
    xy: f64,
    yy: f64,
}

impl Block {
    /// The same in every direction.
    #[inline(always)]
    pub fn even(value: f64) -> Self {
        Self { xx: value, xy: 0.0, yy: value }
    }

    /// `along` in the direction of the unit vector `axis`, and `across` at right angles to it.
    #[inline(always)]
    pub fn aligned(axis: DVec2, along: f64, across: f64) -> Self {
        let excess = axis * (along - across);
        Self {
            xx: across + excess.x * axis.x,
            xy: excess.x * axis.y,
            yy: across + excess.y * axis.y,
        }
    }

    /// From the lower half of a matrix.
    #[inline(always)]
    pub fn of(matrix: DMat2) -> Self {
        Self { xx: matrix.x_axis.x, xy: matrix.x_axis.y, yy: matrix.y_axis.y }
    }

    #[inline(always)]
    pub fn matrix(self) -> DMat2 {
        DMat2::from_cols_array(&[self.xx, self.xy, self.xy, self.yy])
    }

    #[inline(always)]
    fn add(&mut self, other: Self, factor: f64) {
        self.xx += other.xx * factor;
        self.xy += other.xy * factor;
        self.yy += other.yy * factor;
    }
}

/// A·x = b. Set the pattern, `clear`, add the entries, and `solve`.
#[derive(Default)]
pub struct Equations {
    /// The pairs of points that are coupled, and for each the place of its block and whether that is transposed.
    pattern: Vec<[u32; 2]>,
    places: Vec<(u32, bool)>,
    /// The pattern that was planned for, and room for the next.
    graphs: [Graph; 2],
    plan: Elimination,
    factor: Factor,
    /// The matrix, if its factor is worth using again. Otherwise it is assembled in the place of that.
    kept: Option<Kept>,
    /// How many pivots of the factor are negative, while it may be used again.
    negatives: Option<usize>,
    /// By rank: the diagonal, b and then x, and the error that each row may be left with.
    diagonal: Vec<Block>,
    values: Vec<DVec2>,
    allowed: Vec<f64>,
    solution: Vec<DVec2>,
}

impl Equations {
    /// Says which pairs of `count` points are coupled. A pair may be listed twice. Returns false if
    /// they are too many to be solved.
    pub fn set_pattern<I: Iterator<Item = [u32; 2]>>(
        &mut self,
        count: usize,
        pairs: impl Fn() -> I,
    ) -> bool {
        if count != self.diagonal.len() || !pairs().eq(self.pattern.iter().copied()) {
            self.pattern.clear();
            self.pattern.extend(pairs());
            self.graphs[1].connect(count, &self.pattern);
            if self.graphs[0] != self.graphs[1] {
                self.graphs.swap(0, 1);
                self.plan.plan(&self.graphs[0]);
                self.factor.below.resize(self.plan.rows.len(), DMat2::ZERO);
                self.negatives = None;
            }
            self.diagonal.resize(count, Block::default());
            self.values.resize(count, DVec2::ZERO);
            self.allowed.resize(count, 0.0);
            if self.plan.ranks.len() == count {
                self.find_places();
            }
        }
        self.plan.ranks.len() == count
    }

    fn find_places(&mut self) {
        let Self { pattern, places, plan, kept, .. } = self;
        let ranks = pattern.iter().map(|pair| pair.map(|point| plan.ranks[point as usize]));
        places.clear();
        if plan.solves_per_factor < WORTH_REUSING {
            *kept = None;
            return places.extend(ranks.map(|ranks| (plan.place(ranks), ranks[0] < ranks[1])));
        }
        let kept = kept.get_or_insert_default();
        places.extend((0..).zip(ranks.clone().map(|[first, second]| first < second)));
        kept.ranks.clear();
        kept.ranks.extend(ranks.map(|[a, b]| [a.max(b), a.min(b)]));
        kept.blocks.resize(pattern.len(), DMat2::ZERO);
    }

    /// Has the next solve make a factor of its own, so that its result depends on no earlier one.
    pub fn forget_factor(&mut self) {
        self.negatives = None;
    }

    #[inline(always)]
    fn blocks(&mut self) -> &mut [DMat2] {
        self.kept.as_mut().map_or(&mut self.factor.below, |kept| &mut kept.blocks)
    }

    /// Starts anew from a diagonal matrix, given with b for each point. A solve may miss x by about `least`.
    #[inline]
    pub fn clear(&mut self, points: impl Iterator<Item = (f64, DVec2)>, least: f64) {
        for (rank, (diagonal, load)) in
            self.plan.ranks.iter().map(|rank| *rank as usize).zip(points)
        {
            (self.diagonal[rank], self.values[rank], self.allowed[rank]) =
                (Block::even(diagonal), load, diagonal.abs() * least);
        }
        self.blocks().fill(DMat2::ZERO);
    }

    /// Adds `block` to A and `load` to b, at one point.
    #[inline(always)]
    pub fn add_at(&mut self, point: u32, block: Block, load: DVec2) {
        let rank = self.plan.ranks[point as usize] as usize;
        self.diagonal[rank].add(block, 1.0);
        self.values[rank] += load;
    }

    /// Adds `block` to A in the row of the first point of a pair and the column of its second.
    #[inline(always)]
    pub fn add_between(&mut self, pair: usize, block: DMat2) {
        let (place, is_transposed) = self.places[pair];
        self.blocks()[place as usize] += if is_transposed { block.transpose() } else { block };
    }

    /// Adds a spring between the points of one pair, which loads the first with `load` and the second
    /// with the opposite.
    #[inline(always)]
    pub fn add_spring(
        &mut self,
        pair: usize,
        [first, second]: [u32; 2],
        block: Block,
        load: DVec2,
    ) {
        self.add_at(first, block, load);
        self.add_at(second, block, -load);
        let place = self.places[pair].0 as usize;
        self.blocks()[place] -= block.matrix();
    }

    /// Finds x, and how many eigenvalues of A are negative. This uses up the entries.
    pub fn solve(&mut self, level: Level) -> (&[DVec2], usize) {
        let Self { plan, factor, kept, negatives, diagonal, values, allowed, solution, .. } = self;
        let precondition = |values: &mut [DVec2]| {
            factor.forward(plan, values);
            factor.backward(plan, values);
        };
        let mut earlier = kept.as_mut().filter(|_| *negatives == Some(0));
        if !earlier.as_mut().is_some_and(|kept| {
            kept.iterate(diagonal, values, allowed, plan.solves_per_factor * 2 / 3, precondition)
        }) {
            if let Some(kept) = kept {
                factor.below.fill(DMat2::ZERO);
                kept.ranks
                    .iter()
                    .zip(&kept.blocks)
                    .for_each(|(ranks, block)| factor.below[plan.place(*ranks) as usize] += *block);
            }
            *negatives = Some(factor.make(plan, diagonal, values, level));
            factor.backward(plan, values);
        }
        solution.clear();
        solution.extend(plan.ranks.iter().map(|rank| values[*rank as usize]));
        (solution, negatives.unwrap_or(0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Loads random springs so that known shifts are the solution, and returns the error and the solution.
    fn solve_springs(
        equations: &mut Equations,
        count: u32,
        pairs: &[[u32; 2]],
        stiffness: f64,
        level: Level,
    ) -> (f64, Vec<DVec2>) {
        let mut random = fastrand::Rng::with_seed(count.into());
        let mut vector = || DVec2::new(random.f64() - 0.5, random.f64() - 0.5);
        let shifts = Vec::from_iter((0..count).map(|_| vector()));
        assert!(equations.set_pattern(count as usize, || pairs.iter().copied()));
        equations.clear(shifts.iter().map(|shift| (2.0, *shift * 2.0)), 1e-10);
        for (pair, ends) in pairs.iter().enumerate() {
            // Each end has a direction of its own, so that the block between them is not symmetric.
            let ([a, b], ends) = ([vector(), vector()], ends.map(|end| end as usize));
            let (outer, force) = (
                |u: DVec2, v: DVec2| DMat2::from_cols(u * v.x, u * v.y) * stiffness,
                stiffness * (a.dot(shifts[ends[0]]) + b.dot(shifts[ends[1]])),
            );
            equations.add_at(ends[0] as u32, Block::of(outer(a, a)), a * force);
            equations.add_at(ends[1] as u32, Block::of(outer(b, b)), b * force);
            equations.add_between(pair, outer(a, b));
        }
        let (found, negatives) = equations.solve(level);
        assert_eq!(negatives, 0);
        (
            found
                .iter()
                .zip(&shifts)
                .map(|(found, shift)| found.distance(*shift))
                .fold(0.0, f64::max),
            found.to_vec(),
        )
    }

    fn mesh(side: u32) -> Vec<[u32; 2]> {
        let around = |point: u32| [1, side, side + 1].map(|step| [point, point + step]);
        Vec::from_iter(
            (0..side * (side - 1)).filter(|point| point % side + 1 < side).flat_map(around),
        )
    }

    #[test]
    fn it_finds_the_shifts_that_made_the_loads_on_random_springs() {
        let (mut random, mut equations) = (fastrand::Rng::with_seed(6), Equations::default());
        for _ in 0..200 {
            let count = random.u32(2..60);
            let mut pairs =
                Vec::from_iter((0..random.u32(..300)).map(|_| [0; 2].map(|_| random.u32(..count))));
            pairs.retain(|[first, second]| first != second);
            assert!(solve_springs(&mut equations, count, &pairs, 1e4, Level::new()).0 < 1e-9);
        }
    }

    #[test]
    fn a_mesh_is_solved_to_the_same_bits_at_every_level() {
        let solve = |level| solve_springs(&mut Equations::default(), 1600, &mesh(40), 1e4, level);
        let (widest, plain) = (solve(Level::new()), solve(Level::baseline()));
        assert!(widest.0 < 1e-9 && widest.1 == plain.1);
    }

    #[test]
    fn an_earlier_factor_serves_a_like_matrix_and_gives_way_to_another() {
        let (mut equations, pairs) = (Equations::default(), mesh(150));
        let mut solve = |stiffness| {
            assert!(
                solve_springs(&mut equations, 22_500, &pairs, stiffness, Level::new()).0 < 1e-8
            );
            equations.factor.below[0]
        };
        let [first, like, other] = [100.0, 100.001, 1e4].map(&mut solve);
        assert!(first == like && first != other);
    }

    #[test]
    fn a_truss_fills_in_nothing_however_its_points_are_numbered() {
        let mut names = Vec::from_iter(0..5000);
        pbd2d_core::shuffle(&mut fastrand::Rng::with_seed(6), &mut names);
        let pairs = [1, 2].map(|reach| names.iter().zip(&names[reach..]).map(|(a, b)| [*a, *b]));
        let pairs = Vec::from_iter(pairs.into_iter().flatten());
        let mut equations = Equations::default();
        assert!(equations.set_pattern(names.len(), || pairs.iter().copied()));
        assert_eq!(equations.factor.below.len(), pairs.len());
    }
}
