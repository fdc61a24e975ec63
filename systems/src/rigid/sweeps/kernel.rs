//! Eight manifolds at a time. With the separation s, each point asks for the opening speed
//!
//! ```text
//! u ≥ −s/h   while it is open,        u ≥ −rate·s − give·k·λ   once it is not,        λ ≥ 0
//! ```
//!
//! The two points of a manifold are solved as one block, as in turn they would rock the body. They lie on one line, so
//! they share one row of friction, with |λₜ| ≤ μ·(λ₁ + λ₂).

use fearless_simd::{Level, Simd, f64x4, prelude::*};
use glam::DVec2;

use super::Softness;
use super::batch::{Batch, Numbers};
use crate::maths::simd::{LANES, Lanes, Vectors, align_stack, dispatch};
use crate::rigid::nodes::Twist;

/// Applies the impulses that the lanes hold.
pub fn warm_start(level: Level, batches: &mut [Batch], velocities: &mut [Twist]) {
    dispatch!(level, simd => {
        align_stack();
        for batch in batches {
            let mut ends = Ends::gather(simd, batch, velocities);
            let [low, high, drag] = &batch.impulses;
            ends.push_normal(batch, [load(simd, low), load(simd, high)]);
            ends.push_tangent(batch, load(simd, drag));
            if let Some(extras) = &batch.extras {
                ends.twist(batch, load(simd, &extras.rolling_impulse));
            }
            ends.scatter(batch, velocities);
        }
    });
}

/// One pass. With `only`, it is for the manifolds of the nodes that are marked there.
pub fn solve(
    level: Level,
    batches: &mut [Batch],
    velocities: &mut [Twist],
    softness: Softness,
    h: f64,
    only: Option<&[bool]>,
) {
    dispatch!(level, simd => {
        align_stack();
        for batch in batches {
            let mut chosen = 0xff;
            if let Some(marks) = only {
                let is_marked = |lane: usize| marks[batch.nodes[0][lane] as usize] | marks[batch.nodes[1][lane] as usize];
                chosen = (0..LANES).fold(0, |bits, lane| bits | u64::from(is_marked(lane)) << lane);
            }
            if chosen != 0 {
                let mut ends = Ends::gather(simd, batch, velocities);
                let rows = [Target::pushing(simd, &batch.separations[0], softness, h), Target::pushing(simd, &batch.separations[1], softness, h)];
                solve_batch(&mut ends, batch, rows, softness.give, Mask::from_bitmask(simd, chosen));
                ends.scatter(batch, velocities);
            }
        }
    });
}

/// Follows the nodes, which have `moved` at these velocities, and takes back the speed with which overlap was pushed open.
pub fn relax(
    level: Level,
    batches: &mut [Batch],
    velocities: &mut [Twist],
    moved: &[Twist],
    h: f64,
) {
    dispatch!(level, simd => {
        align_stack();
        // With equal lengths, one bounds check serves both arrays.
        let moved = &moved[..velocities.len()];
        for batch in batches {
            let speeds = Ends::gather(simd, batch, moved).opening(batch);
            add(&mut batch.separations[0], speeds[0] * h);
            add(&mut batch.separations[1], speeds[1] * h);

            let mut ends = Ends::gather(simd, batch, velocities);
            let rows = [Target::holding(simd, batch, 0, h), Target::holding(simd, batch, 1, h)];
            solve_batch(&mut ends, batch, rows, 0.0, Mask::splat(simd, true));
            ends.scatter(batch, velocities);
            for row in 0..3 {
                add(&mut batch.totals[row], load(simd, &batch.impulses[row]));
            }
        }
    });
}

/// A point that is nearer than this counts as closed. At 0, rounding would tell apart the two corners of a box that lies flat.
const CLOSED: f64 = 1e-9;

type Mask<S> = fearless_simd::mask64x8<S>;

/// The speed that a point may close at, and whether it is soft.
#[derive(Clone, Copy)]
struct Target<S: Simd>(Lanes<S>, Mask<S>);

impl<S: Simd> Target<S> {
    #[inline(always)]
    fn pushing(simd: S, separations: &Numbers, softness: Softness, h: f64) -> Self {
        let separation = load(simd, separations);
        let is_closed = separation.simd_le(CLOSED);
        let push = at_least(separation * softness.rate, Lanes::splat(simd, -softness.fastest));
        Self(is_closed.select(push, separation * (1.0 / h)), is_closed)
    }

    /// A point that is open and has not acted is left to the next substep, which then knows how fast it came.
    #[inline(always)]
    fn holding(simd: S, batch: &Batch, point: usize, h: f64) -> Self {
        const ANY_SPEED: f64 = 1e30;
        let (separation, zero) = (load(simd, &batch.separations[point]), Lanes::splat(simd, 0.0));
        let is_idle = separation.simd_gt(CLOSED) & load(simd, &batch.impulses[point]).simd_le(zero);
        Self(
            is_idle.select(Lanes::splat(simd, ANY_SPEED), at_least(separation * (1.0 / h), zero)),
            Mask::splat(simd, false),
        )
    }
}

#[inline(always)]
fn solve_batch<S: Simd>(
    ends: &mut Ends<S>,
    batch: &mut Batch,
    [low, high]: [Target<S>; 2],
    give: f64,
    chosen: Mask<S>,
) {
    let simd = low.0.simd;
    let (zero, one) = (Lanes::splat(simd, 0.0), Lanes::splat(simd, 1.0));
    let (k_1, k_2, k_12) = (
        load(simd, &batch.response[0]),
        load(simd, &batch.response[1]),
        load(simd, &batch.response[2]),
    );
    let (old_1, old_2, [u_1, u_2]) =
        (load(simd, &batch.impulses[0]), load(simd, &batch.impulses[1]), ends.opening(batch));
    // What each point would lack without any impulse.
    let (b_1, b_2) =
        (k_1 * old_1 + k_12 * old_2 - u_1 - low.0, k_12 * old_1 + k_2 * old_2 - u_2 - high.0);

    let (softer, lighter) =
        (Lanes::splat(simd, 1.0 + give), Lanes::splat(simd, 1.0 / (1.0 + give)));
    let (a_1, a_2) = (k_1 * low.1.select(softer, one), k_2 * high.1.select(softer, one));
    let (m_1, m_2) = (
        load(simd, &batch.masses[0]) * low.1.select(lighter, one),
        load(simd, &batch.masses[1]) * high.1.select(lighter, one),
    );
    // If the second pushes, it does so as if both did. So one step for each from there is exact.
    let both = at_least((a_1 * b_2 - k_12 * b_1) / (a_1 * a_2 - k_12 * k_12), zero);
    let new_1 = chosen.select(at_least((b_1 - k_12 * both) * m_1, zero), old_1);
    let new_2 = chosen.select(at_least((b_2 - k_12 * new_1) * m_2, zero), old_2);
    ends.push_normal(batch, [new_1 - old_1, new_2 - old_2]);
    new_1.store_array(&mut batch.impulses[0]);
    new_2.store_array(&mut batch.impulses[1]);

    let (push, old) = (new_1 + new_2, load(simd, &batch.impulses[2]));
    let new = chosen.select(
        within(
            old - ends.sliding(batch) * load(simd, &batch.masses[2]),
            load(simd, &batch.friction) * push,
        ),
        old,
    );
    ends.push_tangent(batch, new - old);
    new.store_array(&mut batch.impulses[2]);

    if let Some(extras) = &mut batch.extras {
        let (old, rolling) = (
            load(simd, &extras.rolling_impulse),
            ends.spins[0] - ends.spins[1] + load(simd, &extras.drifts[3]),
        );
        let new = chosen.select(
            within(
                old - rolling * load(simd, &extras.rolling_mass),
                load(simd, &extras.rolling) * push,
            ),
            old,
        );
        new.store_array(&mut extras.rolling_impulse);
        ends.twist(batch, new - old);
    }
}

/// The velocities of the two nodes of each lane.
struct Ends<S: Simd> {
    linear: [Vectors<S>; 2],
    spins: [Lanes<S>; 2],
    normal: Vectors<S>,
}

impl<S: Simd> Ends<S> {
    #[inline(always)]
    fn gather(simd: S, batch: &Batch, velocities: &[Twist]) -> Self {
        let (a, b) =
            (gather(simd, velocities, &batch.nodes[0]), gather(simd, velocities, &batch.nodes[1]));
        let normal = Vectors { x: load(simd, &batch.normal[0]), y: load(simd, &batch.normal[1]) };
        Self { linear: [a.0, b.0], spins: [a.1, b.1], normal }
    }

    #[inline(always)]
    fn scatter(&self, batch: &Batch, velocities: &mut [Twist]) {
        scatter(self.linear[0], self.spins[0], velocities, &batch.nodes[0]);
        scatter(self.linear[1], self.spins[1], velocities, &batch.nodes[1]);
    }

    /// The speed of one of the three rows, given that of the origins along it.
    #[inline(always)]
    fn speed(&self, batch: &Batch, row: usize, of_origins: Lanes<S>) -> Lanes<S> {
        let (simd, [a, b]) = (of_origins.simd, &batch.levers[row]);
        let speed = of_origins + self.spins[0] * load(simd, a) - self.spins[1] * load(simd, b);
        match &batch.extras {
            Some(extras) => speed + load(simd, &extras.drifts[row]),
            None => speed,
        }
    }

    #[inline(always)]
    fn opening(&self, batch: &Batch) -> [Lanes<S>; 2] {
        let of_origins = self.normal.dot(self.linear[0] - self.linear[1]);
        [self.speed(batch, 0, of_origins), self.speed(batch, 1, of_origins)]
    }

    #[inline(always)]
    fn sliding(&self, batch: &Batch) -> Lanes<S> {
        self.speed(batch, 2, self.normal.cross(self.linear[0] - self.linear[1]))
    }

    #[inline(always)]
    fn push(&mut self, batch: &Batch, impulse: Vectors<S>, moments: [Lanes<S>; 2]) {
        let (simd, [a, b]) = (impulse.x.simd, &batch.weights);
        self.linear = [
            self.linear[0] + impulse * load(simd, &a[0]),
            self.linear[1] - impulse * load(simd, &b[0]),
        ];
        self.spins = [
            self.spins[0] + moments[0] * load(simd, &a[1]),
            self.spins[1] - moments[1] * load(simd, &b[1]),
        ];
    }

    #[inline(always)]
    fn push_normal(&mut self, batch: &Batch, [low, high]: [Lanes<S>; 2]) {
        let (simd, [first, second, _]) = (low.simd, &batch.levers);
        let moments = [
            low * load(simd, &first[0]) + high * load(simd, &second[0]),
            low * load(simd, &first[1]) + high * load(simd, &second[1]),
        ];
        self.push(batch, self.normal * (low + high), moments);
    }

    #[inline(always)]
    fn push_tangent(&mut self, batch: &Batch, drag: Lanes<S>) {
        let [a, b] = &batch.levers[2];
        self.push(
            batch,
            self.normal.perp() * drag,
            [drag * load(drag.simd, a), drag * load(drag.simd, b)],
        );
    }

    #[inline(always)]
    fn twist(&mut self, batch: &Batch, moment: Lanes<S>) {
        let (simd, [a, b]) = (moment.simd, &batch.weights);
        self.spins = [
            self.spins[0] + moment * load(simd, &a[1]),
            self.spins[1] - moment * load(simd, &b[1]),
        ];
    }
}

#[inline(always)]
fn gather<S: Simd>(
    simd: S,
    all: &[Twist],
    &[a, b, c, d, e, f, g, h]: &[u32; LANES],
) -> (Vectors<S>, Lanes<S>) {
    let early = two(simd, all, [a, b]).deinterleave(two(simd, all, [c, d]));
    let late = two(simd, all, [e, f]).deinterleave(two(simd, all, [g, h]));
    let (x, spin) = early.0.deinterleave(late.0);
    (Vectors { x, y: early.1.unzip_low(late.1) }, spin)
}

#[inline(always)]
fn two<S: Simd>(simd: S, all: &[Twist], [a, b]: [u32; 2]) -> Lanes<S> {
    let (a, b) = (&all[a as usize], &all[b as usize]);
    f64x4::load_array(simd, [a.linear.x, a.linear.y, a.angular, a.padding])
        .combine(f64x4::load_array(simd, [b.linear.x, b.linear.y, b.angular, b.padding]))
}

#[inline(always)]
fn scatter<S: Simd>(
    linear: Vectors<S>,
    spin: Lanes<S>,
    all: &mut [Twist],
    &[a, b, c, d, e, f, g, h]: &[u32; LANES],
) {
    let (evens, odds) = (linear.x.interleave(spin), linear.y.interleave(linear.y));
    let (early, late) = (evens.0.interleave(odds.0), evens.1.interleave(odds.1));
    store_two(early.0, all, [a, b]);
    store_two(early.1, all, [c, d]);
    store_two(late.0, all, [e, f]);
    store_two(late.1, all, [g, h]);
}

#[inline(always)]
fn store_two<S: Simd>(both: Lanes<S>, all: &mut [Twist], [a, b]: [u32; 2]) {
    let (low, high) = both.split();
    let ([x, y, angular, padding], [other_x, other_y, other_angular, other_padding]) =
        (low.to_array(), high.to_array());
    all[a as usize] = Twist { linear: DVec2::new(x, y), angular, padding };
    all[b as usize] = Twist {
        linear: DVec2::new(other_x, other_y),
        angular: other_angular,
        padding: other_padding,
    };
}

/// Unlike `max`, this gives the same zero at every level.
#[inline(always)]
fn at_least<S: Simd>(value: Lanes<S>, least: Lanes<S>) -> Lanes<S> {
    value.simd_gt(least).select(value, least)
}

#[inline(always)]
fn within<S: Simd>(value: Lanes<S>, limit: Lanes<S>) -> Lanes<S> {
    at_least(value.simd_lt(limit).select(value, limit), -limit)
}

#[inline(always)]
fn load<S: Simd>(simd: S, numbers: &Numbers) -> Lanes<S> {
    Lanes::load_array_ref(simd, numbers)
}

#[inline(always)]
fn add<S: Simd>(numbers: &mut Numbers, more: Lanes<S>) {
    (load(more.simd, numbers) + more).store_array(numbers);
}
