//! Contacts between things that shift and turn, solved by Gauss and Seidel.
//!
//! Contacts that join the same two wholes along one normal n form one row. They lie at offsets x along the tangent
//! t, and differ so little that solving them in turn would rock the body. With the gap's change Δg, the relative
//! turn Δθ and the softness α, the one or two that bear the load are found at once:
//!
//! ```text
//! λᵢ ≥ 0        n·Δg − xᵢ·Δθ + α·λᵢ ≥ depthᵢ        |λₜ| ≤ μ·Σ λᵢ
//! ```

use std::ops::Range;

use glam::{DVec2, DVec3};

/// How often a visit swaps one of the two bearing contacts for one that is deeper.
const SWAPS: usize = 3;
/// The ratios of mass from which on, and up to which, rows get more sweeps.
const RATIOS: [f64; 2] = [2.0, 256.0];
/// Through how many light bodies a heavy one is felt for that.
const HOPS: usize = 3;
/// Two contacts whose responses differ by less than this share act as one.
const SINGULAR: f64 = 1e-9;

/// A whole body, or one point of a soft one. Each vector is x, y and an angle in radians.
#[derive(Clone, Copy, Default)]
pub struct Node {
    /// The inverse of its mass, twice, and of its inertia.
    pub mobility: DVec3,
    /// How far the rows have moved it.
    pub moved: DVec3,
    /// The least inverse mass among its body and the bodies that lean on that, or on those.
    pub heaviest: f64,
}

impl Node {
    pub fn new(inverse_mass: f64, inverse_inertia: f64) -> Self {
        Self {
            mobility: DVec3::new(inverse_mass, inverse_mass, inverse_inertia),
            moved: DVec3::ZERO,
            heaviest: inverse_mass,
        }
    }
}

/// A node's part in a gap.
#[derive(Clone, Copy, Default)]
pub struct Term {
    pub node: u32,
    pub weight: f64,
    /// From its centre to the row's first contact.
    pub lever: DVec2,
}

/// One contact of a row.
#[derive(Clone, Copy)]
pub struct Touch {
    /// x
    pub offset: f64,
    /// How far the gap is to grow there.
    pub depth: f64,
    /// The most that it is made to grow, however soft the row.
    pub most: f64,
    /// Its place in its manifold.
    pub contact: u32,
}

#[derive(Clone, Default)]
pub struct Row {
    pub terms: [Term; 3],
    pub normal: DVec2,
    /// Among those of all rows.
    pub touches: Range<usize>,
    /// How far the gap has moved along the tangent.
    pub slip: f64,
    pub friction: f64,
    pub softness: f64,
    /// Its meeting.
    pub owner: u32,
    pub solution: Solution,
}

#[derive(Clone, Copy, Default)]
pub struct Solution {
    /// What a unit of impulse along n, one along t and a unit of torque each add to n·Δg, t·Δg and Δθ.
    responses: Option<[DVec3; 3]>,
    /// The two touches that push, each with its λ.
    pub bearing: [(usize, f64); 2],
    /// Σ λᵢ, λₜ and −Σ xᵢλᵢ.
    pub load: DVec3,
}

impl Row {
    #[inline(always)]
    fn terms(&self) -> &[Term] {
        &self.terms[..if self.terms[2].weight == 0.0 { 2 } else { 3 }]
    }

    /// n·Δg, t·Δg and Δθ.
    #[inline(always)]
    fn opening(&self, nodes: &[Node]) -> DVec3 {
        let (mut gap, mut turn) = (DVec2::ZERO, 0.0);
        for term in self.terms() {
            let moved = nodes[term.node as usize].moved * term.weight;
            (gap, turn) = (gap + moved.truncate() + term.lever.perp() * moved.z, turn + moved.z);
        }
        DVec3::new(self.normal.dot(gap), self.normal.perp_dot(gap), turn)
    }

    #[inline(always)]
    fn responses(&self, nodes: &[Node]) -> [DVec3; 3] {
        let mut sums = [DVec3::ZERO; 3];
        for term in self.terms() {
            let mobility = nodes[term.node as usize].mobility * (term.weight * term.weight);
            let arms =
                DVec3::new(term.lever.perp_dot(self.normal), term.lever.dot(self.normal), 1.0);
            let turning = arms * mobility.z;
            sums[0] += turning * arms.x + DVec3::X * mobility.x;
            sums[1] += turning * arms.y + DVec3::Y * mobility.x;
            sums[2] += turning;
        }
        sums
    }

    #[inline(always)]
    fn push(&self, nodes: &mut [Node], load: DVec3) {
        let force = self.normal.rotate(load.truncate());
        for term in self.terms() {
            let node = &mut nodes[term.node as usize];
            node.moved +=
                force.extend(term.lever.perp_dot(force) + load.z) * node.mobility * term.weight;
        }
    }

    /// Returns whether it moved anything. It does not by less than `settled`.
    #[inline(always)]
    fn solve(&mut self, touches: &[Touch], nodes: &mut [Node], settled: f64) -> bool {
        let touches = &touches[self.touches.clone()];
        let (opening, held) = (self.opening(nodes), self.solution.load);
        let is_clear =
            |touch: &Touch| touch.depth - opening.x + touch.offset * opening.z <= settled;
        if held == DVec3::ZERO && touches.iter().all(is_clear) {
            return false;
        }
        let responses @ [normal, tangent, turn] =
            self.solution.responses.unwrap_or_else(|| self.responses(nodes));
        let unaided = opening - normal * held.x - turn * held.z;
        let bearing = Patch {
            touches,
            unaided,
            responses: [normal.x, normal.z, turn.z],
            softness: self.softness,
        }
        .bearing(self.solution.bearing, settled);
        let [first, second] =
            bearing.map(|(touch, push)| DVec2::new(push, -touches[touch].offset * push));
        let (push, torque) = (first + second).into();

        let slip =
            self.slip + unaided.y + normal.y * push + turn.y * torque + self.softness * held.y;
        let (limit, response) = (self.friction * push, tangent.y + self.softness);
        let hold =
            if response > 0.0 { (held.y - slip / response).max(-limit).min(limit) } else { 0.0 };
        let load = DVec3::new(push, hold, torque);
        let change = load - held;
        // Each load times the move that it makes is a mass times the square of a distance.
        let moved = normal * change.x + tangent * change.y + turn * change.z;
        let has_moved = moved.dot(change) * (normal.x + tangent.y) > settled * settled;
        if has_moved {
            self.push(nodes, change);
            self.solution = Solution { responses: Some(responses), bearing, load };
        }
        has_moved
    }
}

/// A row's contacts along the normal alone, with its own pushes taken away.
struct Patch<'a> {
    touches: &'a [Touch],
    unaided: DVec3,
    /// Of n·Δg to a push and to a torque, and of Δθ to a torque.
    responses: [f64; 3],
    softness: f64,
}

impl Patch<'_> {
    #[inline(always)]
    fn depth(&self, touch: usize) -> f64 {
        self.touches[touch].depth - self.unaided.x + self.touches[touch].offset * self.unaided.z
    }

    /// How far a unit push at one touch opens another.
    #[inline(always)]
    fn coupling(&self, first: usize, second: usize) -> f64 {
        let ([push, mixed, turn], [x, y]) =
            (self.responses, [first, second].map(|touch| self.touches[touch].offset));
        push - (x + y) * mixed + x * y * turn + if first == second { self.softness } else { 0.0 }
    }

    #[inline(always)]
    fn alone(&self, touch: usize) -> [(usize, f64); 2] {
        let (Touch { depth: whole, most, .. }, depth) = (self.touches[touch], self.depth(touch));
        let (response, allowed) = (self.coupling(touch, touch), depth + (most - whole));
        let push = if allowed * response < depth * (response - self.softness) {
            allowed / (response - self.softness)
        } else {
            depth / response
        };
        [
            (touch, if depth > 0.0 && allowed > 0.0 && response > 0.0 { push } else { 0.0 }),
            (touch, 0.0),
        ]
    }

    /// The pushes that close both, if neither has to pull.
    #[inline(always)]
    fn together(&self, first: usize, second: usize) -> Option<[(usize, f64); 2]> {
        let (own, shared) = (
            [first, second].map(|touch| self.coupling(touch, touch)),
            self.coupling(first, second),
        );
        let (determinant, depths) =
            (own[0] * own[1] - shared * shared, [first, second].map(|touch| self.depth(touch)));
        let pushes =
            [own[1] * depths[0] - shared * depths[1], own[0] * depths[1] - shared * depths[0]];
        (determinant > SINGULAR * own[0] * own[1] && pushes[0] > 0.0 && pushes[1] > 0.0)
            .then(|| [(first, pushes[0] / determinant), (second, pushes[1] / determinant)])
    }

    /// The least pushes that leave no touch deeper than `settled`. The search starts from those of the last visit.
    #[inline(always)]
    fn bearing(
        &self,
        [(first, _), (second, _)]: [(usize, f64); 2],
        settled: f64,
    ) -> [(usize, f64); 2] {
        if self.touches.len() == 1 {
            return self.alone(0);
        }
        let work = |pushes: &[(usize, f64); 2]| {
            pushes[0].1 * self.depth(pushes[0].0) + pushes[1].1 * self.depth(pushes[1].0)
        };
        let mut best = self.together(first, second).unwrap_or_else(|| self.alone(first));
        for _ in 0..=SWAPS {
            let [first, second] =
                best.map(|(touch, push)| DVec2::new(push, -self.touches[touch].offset * push));
            let ((push, torque), [own, mixed, turn]) = ((first + second).into(), self.responses);
            let (raised, tilted) = (
                self.unaided.x + own * push + mixed * torque,
                self.unaided.z + mixed * push + turn * torque,
            );
            let (mut deepest, mut left) = (None, settled);
            for (index, touch) in self.touches.iter().enumerate() {
                let depth = touch.depth - raised + touch.offset * tilted;
                (deepest, left) = if depth > left { (Some(index), depth) } else { (deepest, left) };
            }
            let Some(deepest) = deepest else { break };
            let partners = best;
            best = self.alone(deepest);
            for (partner, _) in partners.into_iter().filter(|(_, push)| *push > 0.0) {
                best = self
                    .together(partner, deepest)
                    .filter(|both| work(both) > work(&best))
                    .unwrap_or(best);
            }
        }
        best
    }
}

/// Sweeps the rows until none has more than `settled` left to do, or `sweeps` times. A light body hands on only its
/// own share of a heavy load in each sweep, so its rows get that many more, for which `lagging` is room.
///
/// Rows that have settled stay as they are, so one heap does not depend on how long another takes.
pub fn solve(
    rows: &mut [Row],
    touches: &[Touch],
    nodes: &mut [Node],
    lagging: &mut Vec<(usize, u32)>,
    settled: f64,
    sweeps: u32,
) {
    for _ in 0..sweeps {
        let visit = |moved, row: &mut Row| row.solve(touches, nodes, settled) | moved;
        if !rows.iter_mut().fold(false, visit) {
            return;
        }
    }
    find_lagging(rows, nodes, sweeps, lagging);
    for sweep in sweeps.. {
        lagging.retain(|(_, own_sweeps)| sweep < *own_sweeps);
        if !lagging
            .iter()
            .fold(false, |moved, (row, _)| rows[*row].solve(touches, nodes, settled) | moved)
        {
            return;
        }
    }
}

/// Lists the rows that need more than `sweeps`, each with how many.
fn find_lagging(rows: &[Row], nodes: &mut [Node], sweeps: u32, lagging: &mut Vec<(usize, u32)>) {
    for _ in 0..HOPS {
        let mut has_spread = false;
        for row in rows.iter().filter(|row| row.solution.load.x > 0.0) {
            let [own, other] = [row.terms[0].node as usize, row.terms[1].node as usize];
            let (first, second) = (nodes[own].heaviest, nodes[other].heaviest);
            if first != second && first > 0.0 && second > 0.0 {
                (nodes[own].heaviest, nodes[other].heaviest, has_spread) =
                    (first.min(second), first.min(second), true);
            }
        }
        if !has_spread {
            break;
        }
    }
    lagging.clear();
    for (index, row) in rows.iter().enumerate() {
        // A lone point of a soft body is not what holds the load up.
        let wholes = row
            .terms()
            .iter()
            .map(|term| &nodes[term.node as usize])
            .filter(|node| node.mobility.z * node.heaviest > 0.0);
        let ratio = wholes.fold(0.0, |most, node| (node.mobility.x / node.heaviest).max(most));
        if ratio > RATIOS[0] {
            lagging.push((index, (f64::from(sweeps) * ratio.min(RATIOS[1]) / RATIOS[0]) as u32));
        }
    }
}
