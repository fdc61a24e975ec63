//! Eight manifolds side by side, of which no two share a node that can move.

use glam::DVec2;

use crate::maths::simd::LANES;

pub type Numbers = [f64; LANES];

/// Keeps two points that the nodes cannot tell apart from being a singular block.
const REGULARISER: f64 = 1e-7;

/// The impulses of a manifold in one substep: at each point, of friction, and against rolling.
pub type Impulses = [f64; 4];

/// A manifold as a lane takes it. n is the normal, t is that turned a quarter, and r is an arm.
#[derive(Clone, Copy, Default)]
pub struct Entry {
    pub nodes: [u32; 2],
    pub normal: DVec2,
    /// The inverse mass and the inverse inertia of each node.
    pub weights: [[f64; 2]; 2],
    /// r×n of each node for each point, and then r×t.
    pub levers: [[f64; 2]; 3],
    /// Infinite for a point that is not there.
    pub separations: [f64; 2],
    /// What a second that no node stands for adds to the speed of each of the four rows.
    pub drifts: [f64; 4],
    pub friction: f64,
    pub rolling: f64,
    pub impulses: Impulses,
    /// What the first three have given in the frame.
    pub totals: [f64; 3],
}

#[derive(Clone)]
#[repr(C, align(64))]
pub struct Batch {
    /// Counted from the first of its cell, which nothing moves.
    pub nodes: [[u32; LANES]; 2],
    pub normal: [Numbers; 2],
    pub weights: [[Numbers; 2]; 2],
    pub levers: [[Numbers; 2]; 3],
    pub impulses: [Numbers; 3],
    pub separations: [Numbers; 2],
    /// The inverse masses of the two points, and what couples them.
    pub response: [Numbers; 3],
    /// The masses of the two points, and of friction.
    pub masses: [Numbers; 3],
    pub friction: Numbers,
    /// What the three have given in the frame.
    pub totals: [Numbers; 3],
    /// What few manifolds have.
    pub extras: Option<Box<Extras>>,
}

#[derive(Clone, Default)]
pub struct Extras {
    pub drifts: [Numbers; 4],
    pub rolling: Numbers,
    pub rolling_mass: Numbers,
    pub rolling_impulse: Numbers,
}

/// Extras that no batch has now, which a steady frame takes instead of new ones.
pub type Spares = Vec<Box<Extras>>;

impl Batch {
    /// Its lanes work on a node that nothing moves.
    #[inline(always)]
    pub fn empty() -> Self {
        let (normal, weights, levers, impulses, separations, masses, friction, totals) =
            Default::default();
        let response = [[1.0; LANES], [1.0; LANES], [0.0; LANES]];
        let nodes = [[0; LANES]; 2];
        Self {
            nodes,
            normal,
            weights,
            levers,
            impulses,
            separations,
            response,
            masses,
            friction,
            totals,
            extras: None,
        }
    }

    /// Fills a lane. Extras are taken from the `spare` ones first.
    #[inline(always)]
    pub fn load(&mut self, lane: usize, entry: &Entry, spare: &mut Spares) {
        let &Entry {
            nodes,
            normal,
            weights: [[w_a, i_a], [w_b, i_b]],
            levers,
            separations,
            drifts,
            impulses,
            ..
        } = entry;
        let response = |[a, b]: [f64; 2], [c, d]: [f64; 2]| w_a + w_b + i_a * a * c + i_b * b * d;
        let invert = |weight: f64| if weight > 0.0 { 1.0 / weight } else { 0.0 };
        let mut is_used = [false; 2];
        for end in 0..2 {
            (self.nodes[end][lane], self.normal[end][lane]) = (nodes[end], normal[end]);
            (self.weights[end][0][lane], self.weights[end][1][lane]) = entry.weights[end].into();
            (0..3).for_each(|row| self.levers[row][end][lane] = levers[row][end]);

            let own = response(levers[end], levers[end]) * (1.0 + REGULARISER);
            is_used[end] = own > 0.0 && separations[end].is_finite();
            (self.response[end][lane], self.masses[end][lane], self.separations[end][lane]) =
                if is_used[end] { (own, 1.0 / own, separations[end]) } else { (1.0, 0.0, 0.0) };
            self.impulses[end][lane] = if is_used[end] { impulses[end] } else { 0.0 };
        }
        self.response[2][lane] =
            if is_used == [true; 2] { response(levers[0], levers[1]) } else { 0.0 };
        (self.masses[2][lane], self.impulses[2][lane]) =
            (invert(response(levers[2], levers[2])), impulses[2]);
        self.friction[lane] = entry.friction;
        (0..3).for_each(|row| self.totals[row][lane] = entry.totals[row]);

        if self.extras.is_none() && (drifts != [0.0; 4] || entry.rolling > 0.0) {
            **self.extras.insert(spare.pop().unwrap_or_default()) = Extras::default();
        }
        if let Some(extras) = &mut self.extras {
            (0..4).for_each(|row| extras.drifts[row][lane] = drifts[row]);
            (extras.rolling[lane], extras.rolling_mass[lane]) = (entry.rolling, invert(i_a + i_b));
            extras.rolling_impulse[lane] = if entry.rolling > 0.0 { impulses[3] } else { 0.0 };
        }
    }

    #[inline]
    pub fn impulses(&self, lane: usize) -> Impulses {
        let rolling = self.extras.as_ref().map_or(0.0, |extras| extras.rolling_impulse[lane]);
        [self.impulses[0][lane], self.impulses[1][lane], self.impulses[2][lane], rolling]
    }

    /// Begins a frame, with the very impulses that loading each lane from its pair would give. `times` are the length of the
    /// last substep and of the next.
    #[inline(always)]
    pub fn carry_over(&mut self, [last, next]: [f64; 2]) {
        let (rolling, rate) =
            (self.extras.iter_mut().map(|extras| &mut extras.rolling_impulse), 1.0 / last);
        for row in self.impulses.iter_mut().chain(rolling) {
            *row = row.map(|impulse| impulse * rate * next);
        }
        self.totals = Default::default();
    }
}
