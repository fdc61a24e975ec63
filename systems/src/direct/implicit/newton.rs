//! One implicit step, by Newton's method. With the inertia M/β, the goal x̃ and the forces f of the elements
//! and rows, each iteration solves
//!
//! ```text
//! (M/β + K + JᵀkJ)·Δp = (M/β)·(x̃ − p) − JᵀkC
//! ```
//!
//! K holds the geometric stiffness of Tournier et al. 2015. The multipliers are eliminated, which
//! leaves it positive definite and with the pattern of the mesh, whichever contacts push. Where squeezed solids make it
//! indefinite, their geometric stiffness is cut down to what is convex.

use fearless_simd::Level;
use glam::DVec2;

use super::bar::Verdict;
use super::node::Inertia;
use super::{Elements, IMMOVABLE, Node, Row};
use crate::maths::sparse::Equations;

/// The further iterations that are allowed for bars and contacts to take hold and let go.
const MOST_SWITCHES: u32 = 100;
/// Among more rows than points, some would switch for ever. So after this many, those that hold go on doing so, and after
/// the second number what still switches is left to the next substep.
const CROWDED_SWITCHES: [u32; 2] = [12, 20];

/// The points, bars and rows of one step.
#[derive(Default)]
pub(super) struct Newton {
    /// The first guess, and then the solution.
    pub positions: Vec<DVec2>,
    pub inertias: Vec<Inertia>,
    pub equations: Equations,
    is_convex: bool,
    /// How many there have been since the plan.
    pub iterations: u32,
    /// Whether the last solve that failed did so among contacts that contradict each other.
    pub was_crowded: bool,
}

/// What stays the same through the solves of a substep.
#[derive(Clone, Copy)]
pub struct Conditions {
    /// The length of the substep, and the least distance that matters.
    pub h: f64,
    pub least: f64,
    /// How far old overlap may move the points in it.
    pub stroke: f64,
    pub level: Level,
}

impl Default for Conditions {
    fn default() -> Self {
        Self { h: 0.0, least: 0.0, stroke: 0.0, level: Level::baseline() }
    }
}

impl Newton {
    /// Returns false if there is too much to solve.
    pub fn plan(&mut self, count: usize, elements: &Elements, rows: &[Row]) -> bool {
        self.iterations = 0;
        self.positions.resize(count, DVec2::ZERO);
        self.inertias.resize(count, Inertia::default());
        let coupled =
            || rows.iter().flat_map(Row::pairs).map(|[first, second]| [first.0, second.0]);
        self.equations
            .set_pattern(count + elements.chambers.len(), || elements.pairs(count).chain(coupled()))
    }

    /// Returns whether it converged within so many `iterations`. See [`Elements::begin`] for `keeps_shape`.
    pub fn solve(
        &mut self,
        (nodes, elements, rows): (&[Node], &mut Elements, &mut [Row]),
        iterations: u32,
        keeps_shape: bool,
        conditions: Conditions,
    ) -> bool {
        let (mut lightest, mut heaviest) = (f64::INFINITY, 0.0);
        for Inertia { stiffness, .. } in &self.inertias {
            lightest = if *stiffness < lightest { *stiffness } else { lightest };
            heaviest =
                if *stiffness > heaviest && *stiffness < IMMOVABLE { *stiffness } else { heaviest };
        }
        elements.begin(nodes, &self.positions, keeps_shape);
        for row in &mut *rows {
            row.begin(
                &self.positions,
                [row.mobility(|node| 1.0 / self.inertias[node].stiffness), heaviest],
                conditions.least,
            );
        }
        self.is_convex = elements.are_convex();
        let (mut inexact, mut switched) = (0, 0);
        let [settling, most] =
            if rows.len() > self.positions.len() { CROWDED_SWITCHES } else { [u32::MAX; 2] };
        while inexact < iterations && switched < MOST_SWITCHES {
            match self.iterate(elements, rows, lightest, conditions) {
                [Verdict::Switched, _] | [_, Verdict::Switched] if switched < most => switched += 1,
                [Verdict::Converged, _] => return self.positions.iter().sum::<DVec2>().is_finite(),
                _ => inexact += 1,
            }
            if switched == settling {
                rows.iter_mut().for_each(Row::settle);
            }
        }
        self.was_crowded = switched >= settling;
        false
    }

    /// Returns what it found of the elements, and of the rows.
    fn iterate(
        &mut self,
        elements: &mut Elements,
        rows: &mut [Row],
        lightest: f64,
        conditions: Conditions,
    ) -> [Verdict; 2] {
        self.iterations += 1;
        let (positions, equations) = (&mut self.positions[..], &mut self.equations);
        let nodes = self.inertias.iter().zip(&*positions).map(|(inertia, position)| {
            (inertia.stiffness, (inertia.goal - *position) * inertia.stiffness)
        });
        equations.clear(nodes.chain(std::iter::repeat((0.0, DVec2::ZERO))), conditions.least);
        let mut pair = elements.assemble(positions, self.is_convex, equations);
        for row in &*rows {
            row.assemble(pair, positions, equations);
            pair += row.pairs().len();
        }
        let (shifts, negatives) = equations.solve(conditions.level);
        if negatives > elements.chambers.len() && !std::mem::replace(&mut self.is_convex, true) {
            return [Verdict::Switched; 2];
        }
        // The friction of a heavy load can fling a light point anywhere, so such shifts are dropped.
        if rows.iter_mut().fold(false, |any, row| row.catch(positions, shifts) | any) {
            return [Verdict::Switched; 2];
        }
        positions.iter_mut().zip(shifts).for_each(|(position, shift)| *position += *shift);
        let verdict = elements.update(positions, shifts, lightest);
        [
            verdict,
            rows.iter_mut().map(|row| row.update(positions)).fold(Verdict::Converged, Verdict::max),
        ]
    }
}
