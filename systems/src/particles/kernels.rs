//! The forces between the particles of fluids: smoothed particle hydrodynamics, with Wendland's kernel over two spacings.
//!
//! ```text
//! φᵢ = Σ w(q)/w₀      w = (1 − q)⁴(1 + 4q)      eᵢ = max(φᵢ − 1, 0) − mᵢ      aᵢ = −c²·Σ (eᵢ + eⱼ)·∇w/w₀
//! ```
//!
//! φ counts particles and not mass, so fluids of different density meet without a gap (Solenthaler and Pajarola 2008). The
//! eased part m creeps after a share of the compression, as in a standard linear solid, which damps sound and no flow.
//! Viscosity is that of Morris et al. 1997. Tension is the gradient of an energy that particles have for the neighbours they lack.

use fearless_simd::{Level, Simd, dispatch, f32x8, i32x8, mask32x8, prelude::*};
use glam::Vec2;
use pbd2d_components::particles::FRESH;
use pbd2d_core::Step;

use super::lanes::Lanes;
use super::order::{LANES, Order, REACH_BITS, WINDOW};
use super::pace::{Stiffness, tune};
use super::pool::Pool;
use crate::maths::chunks::for_each_chunk;

/// Σ w on a square grid of one spacing, with the particle itself.
pub const FULL: f32 = 1.862_698_4;
/// The share of a lasting compression that is eased, the passes which that takes, and its greatest rate in 1/s.
pub const EASED: f32 = 0.2;
pub const EASING_PASSES: f64 = 25.0;
pub const EASING_RATE: f64 = 1.5;
/// Where particles thin out or come together, the eased part follows by so many passes. That makes a falling jet narrow
/// rather than fray, and drops merge rather than bounce, and it pulls on nothing that is at rest.
const HOLDING: f64 = 2.0;
/// More compression than this gives no more pressure.
const MOST_STRAIN: f32 = 0.3;
/// Σ (1 − q)³q⁴/4 and Σ (1 − q)³q², over the neighbours of a particle. They turn viscosities into the factors of pairs.
const RADIAL_MOMENT: f64 = 0.0125;
const SECOND_MOMENT: f64 = 0.177;
/// Σ (1 − q⁴)² below which a particle counts as on a surface, and the tension that its square then gives, in spacings.
const SURROUNDED: f32 = 4.05;
const SURFACE_ENERGY: f32 = 1.2;
/// Under pressure, particles lock as a lattice does, and oil would stay under water. So unlike neighbours are also pushed past
/// each other along gravity, by a share of their pressure.
const SETTLING: f32 = 0.1;
/// The groups of eight that a thread takes at least.
const CHUNK: usize = 128;

const UNIT: f32 = 1.0 / (1 << REACH_BITS) as f32;

/// One pass over the particles of fluids. It reads what walls add to densities from `strain`, and leaves `gain`.
pub fn push(lanes: &mut Lanes, pool: &Pool, order: &Order, (stiffness, pass): (&Stiffness, u32), (level, step): (Level, &Step)) {
    let is_plain = lanes.is_plain();
    let easing = Easing {
        creep: (stiffness.dt / (EASING_PASSES * stiffness.tick)) as f32,
        most_creep: (EASING_RATE * stiffness.dt) as f32,
sur: tune("SUR",6.44) as f32,
        full: FULL*(1.0-tune("BIAS",0.006) as f32),
        lag: (1.0 / (1.0 + stiffness.dt / (tune("HOLD",HOLDING) * stiffness.tick))) as f32,
        relief: if pass == 0 { stiffness.relief } else { 0.0 },
    };
    let [mut strain, mut eased, mut pull] = [&mut lanes.strain, &mut lanes.eased, &mut lanes.pull].map(std::mem::take);
    let outputs = [&mut strain, &mut eased, &mut pull].map(|values| values.as_chunks_mut().0);
    for_each_chunk(outputs, CHUNK, step, |first, outputs| {
        if is_plain {
            dispatch!(level, simd => weigh::<_, true>(simd, lanes, order, easing, first, outputs));
        } else {
            dispatch!(level, simd => weigh::<_, false>(simd, lanes, order, easing, first, outputs));
        }
    });
    (lanes.strain, lanes.eased, lanes.pull) = (strain, eased, pull);

    let (reach, unit) = (2.0 * pool.widest, f64::from(UNIT));
    // So little viscosity is stable over a whole round, and one pass applies it for all.
    let calmed = if pass == 0 { f64::from(stiffness.passes) } else { 0.0 };
    let factors = Factors {
        settling: pool.down.as_vec2() * (tune("SETTLING",SETTLING.into()) as f32 / UNIT),
        pressure: (stiffness.sound * stiffness.sound * 20.0 / f64::from(FULL) * unit / reach) as f32,
        calm: (calmed * stiffness.viscosity / (RADIAL_MOMENT * pool.widest * pool.widest) * unit * unit) as f32,
        viscosity: (4.0 / (SECOND_MOMENT * reach * reach)) as f32,
        tension: (8.0 * unit / reach) as f32 / tune("SURFACE", SURFACE_ENERGY.into()) as f32,
        mass: (pool.lightest * pool.widest * pool.widest * stiffness.dt) as f32,
    };
    let mut gain = std::mem::take(&mut lanes.gain);
    for_each_chunk(gain.each_mut().map(|values| values.as_chunks_mut().0), CHUNK, step, |first, outputs| {
        match (is_plain, pass) {
            (true, 0) => dispatch!(level, simd => press::<_, true, true>(simd, lanes, order, factors, first, outputs)),
            (true, _) => dispatch!(level, simd => press::<_, true, false>(simd, lanes, order, factors, first, outputs)),
            _ => dispatch!(level, simd => press::<_, false, true>(simd, lanes, order, factors, first, outputs)),
        }
    });
    lanes.gain = gain;
}

/// How the eased compression changes in a pass.
#[derive(Clone, Copy)]
struct Easing {
    creep: f32,
    most_creep: f32,
    relief: f32,
    lag: f32,full:f32,sur:f32,
}

#[derive(Clone, Copy)]
struct Factors {
    /// Along gravity.
    settling: Vec2,
    pressure: f32,
    calm: f32,
    viscosity: f32,
    tension: f32,
    /// That of a cell of the widest spacing and the least density, times the pass.
    mass: f32,
}

#[inline(always)]
fn floats<S: Simd>(simd: S, values: &[f32], slot: usize) -> f32x8<S> {
    f32x8::from_slice(simd, &values[slot..slot + LANES])
}

#[inline(always)]
fn whole<S: Simd>(simd: S, values: &[i32], slot: usize) -> i32x8<S> {
    i32x8::from_slice(simd, &values[slot..slot + LANES])
}

/// Eight particles, and what finds their neighbours.
pub struct Group<'a, S: Simd, const PLAIN: bool> {
    simd: S,
    lanes: &'a Lanes,
    /// The x, the y and the column of every slot, cut to one length so that one check serves for all.
    arrays: [&'a [i32]; 3],
    x: i32x8<S>,
    y: i32x8<S>,
    /// Shifted so that one signed comparison tests both ends of the window.
    window: i32x8<S>,
    fineness: f32x8<S>,
    meets: i32x8<S>,
}

/// The eight pairs of a diagonal.
pub struct Pairs<S: Simd> {
    /// From the other, in whole units.
    x: f32x8<S>,
    y: f32x8<S>,
    /// Their distance as a share of their reach. It is 1 or more for those that are no neighbours.
    pub q: f32x8<S>,
    /// The square of the widest reach over theirs.
    pub sharpness: f32x8<S>,
}

impl<'a, S: Simd, const PLAIN: bool> Group<'a, S, PLAIN> {
    #[inline(always)]
    pub fn new(simd: S, lanes: &'a Lanes, order: &'a Order, slot: usize) -> Self {
        let count = order.columns.len();
        let arrays @ [x, y, columns] = [&lanes.x[..count], &lanes.y[..count], &order.columns[..count]];
        Self {
            simd,
            lanes,
            arrays,
            x: whole(simd, x, slot),
            y: whole(simd, y, slot),
            window: whole(simd, columns, slot) - WINDOW + i32::MIN,
            fineness: if PLAIN { f32x8::splat(simd, 1.0) } else { floats(simd, &lanes.traits.fineness, slot) },
            meets: if PLAIN { i32x8::splat(simd, 0) } else { whole(simd, &lanes.traits.meets, slot) },
        }
    }

    #[inline(always)]
    pub fn pairs(&self, other: usize) -> Pairs<S> {
        let (simd, [x, y, columns], traits) = (self.simd, self.arrays, &self.lanes.traits);
        let x: f32x8<S> = (self.x - whole(simd, x, other)).to_float();
        let y: f32x8<S> = (self.y - whole(simd, y, other)).to_float();
        let mut is_near: mask32x8<S> = (whole(simd, columns, other) - self.window).simd_lt(i32::MIN + 2 * WINDOW + 1);
        let (one, mut q) = (f32x8::splat(simd, 1.0), (x * x + y * y).sqrt() * UNIT);
        let mut sharpness = one;
        if !PLAIN {
            let fineness = (self.fineness + floats(simd, &traits.fineness, other)) * 0.5;
            (q, sharpness) = (q * fineness, fineness * fineness);
            is_near &= (self.meets & whole(simd, &traits.kind, other)).simd_ne(0);
        }
        Pairs { x, y, q: is_near.select(q.min(one), one), sharpness }
    }
}

/// Excuses particles the density that new ones add to theirs, so that pouring into a pool throws nothing about.
#[inline(always)]
pub fn make_room<S: Simd>(simd: S, lanes: &mut Lanes, order: &Order) {
    let mut eased = std::mem::take(&mut lanes.eased);
    for (slot, diagonals) in (0..).step_by(LANES).zip(&order.diagonals) {
        let is_new = floats(simd, &eased, slot).simd_ge(FRESH);
        if is_new.any_true() {
            let group = Group::<S, true>::new(simd, lanes, order, slot);
            for other in diagonals.iter().cloned().flatten().map(|other| other as usize) {
                let (added, old) = (wendland(group.pairs(other).q) * (1.0 / FULL), floats(simd, &eased, other));
                is_new.select(old + added, old).store_slice(&mut eased[other..other + LANES]);
            }
        }
    }
    lanes.eased = eased;
}

#[inline(always)]
fn wendland<S: Simd>(q: f32x8<S>) -> f32x8<S> {
    let rest = f32x8::splat(q.simd, 1.0) - q;
    (rest * rest) * (rest * rest) * (q * 4.0 + 1.0)
}

#[inline(always)]
fn weigh<S: Simd, const PLAIN: bool>(
    simd: S,
    lanes: &Lanes,
    order: &Order,
    Easing { creep, most_creep, relief, lag, full, sur }: Easing,
    first: usize,
    [strains, easeds, pulls]: [&mut [[f32; LANES]]; 3],
) {
    let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
    for (index, ((strain, eased), pull)) in (first..).zip(strains.iter_mut().zip(easeds).zip(pulls)) {
        let slot = index * LANES;
        let (group, mut sum, mut cover) = (Group::<S, PLAIN>::new(simd, lanes, order, slot), zero, zero);
        for windows in &order.diagonals[index] {
            for other in windows.start as usize..windows.end as usize {
                let Pairs { q, sharpness, .. } = group.pairs(other);
                let weight = wendland(q);
                if PLAIN {
                    sum += weight;
                } else {
                    let (share, flat) = (floats(simd, &lanes.area, other) * sharpness, one - (q * q) * (q * q));
                    (sum, cover) = (sum + weight * share, cover + flat * flat * share);
                }
            }
        }
        let mut surplus = sum * (1.0 / full) + f32x8::load_array(simd, *strain) - 1.0;
        if !PLAIN {
            surplus *= floats(simd, &lanes.traits.fluidity, slot);
            let lack = (f32x8::splat(simd, sur) - cover).max(zero);
            (lack * floats(simd, &lanes.traits.tension, slot)).store_array(pull);
        }
        let (excess, shortfall, old) = (surplus.max(zero), surplus.min(zero), f32x8::load_array(simd, *eased));
        let above = old.max(zero) + (excess - old.max(zero)).max(zero) * relief;
        let above = (above + ((excess * EASED - above) * creep).max(-most_creep).min(most_creep)).min(excess);
        let below = old.simd_ge(FRESH).select(shortfall, shortfall + (old.min(zero) - shortfall) * lag);
        (above + below).store_array(eased);
        (surplus - above - below).min(MOST_STRAIN).store_array(strain);
    }
}

#[inline(always)]
fn press<S: Simd, const PLAIN: bool, const CALMS: bool>(
    simd: S,
    lanes: &Lanes,
    order: &Order,
    factors: Factors,
    first: usize,
    [gains_x, gains_y]: [&mut [[f32; LANES]]; 2],
) {
    let (zero, one, count) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0), order.columns.len());
    let (strains, vx, vy) = (&lanes.strain[..count], &lanes.velocity[0][..count], &lanes.velocity[1][..count]);
    for (index, (gain_x, gain_y)) in (first..).zip(gains_x.iter_mut().zip(gains_y)) {
        let slot = index * LANES;
        let (group, mut sum_x, mut sum_y) = (Group::<S, PLAIN>::new(simd, lanes, order, slot), zero, zero);
        let (strain, own_x, own_y) = (floats(simd, strains, slot), floats(simd, vx, slot), floats(simd, vy, slot));
        let own = |values| if PLAIN { zero } else { floats(simd, values, slot) };
        let (pull, viscosity, heaviness) = (own(&lanes.pull), own(&lanes.traits.viscosity), own(&lanes.traits.heaviness));
        for windows in &order.diagonals[index] {
            for other in windows.start as usize..windows.end as usize {
                let Pairs { x, y, q, sharpness } = group.pairs(other);
                let (slip_x, slip_y) = (own_x - floats(simd, vx, other), own_y - floats(simd, vy, other));
                let cube = (one - q) * (one - q) * (one - q);
                let pressure = (strain + floats(simd, strains, other)) * factors.pressure;
                let parting = (slip_x * x + slip_y * y) * factors.calm;
                if PLAIN {
                    let force = cube * if CALMS { pressure - parting } else { pressure };
                    (sum_x, sum_y) = (sum_x + force * x, sum_y + force * y);
                } else {
                    let share = floats(simd, &lanes.area, other) * sharpness * sharpness;
                    let pull = (pull + floats(simd, &lanes.pull, other)) * (q * q) * (one - (q * q) * (q * q)) * factors.tension;
                    let force = cube * (pressure - parting * sharpness) - pull;
                    let drag = cube * viscosity.min(floats(simd, &lanes.traits.viscosity, other)) * factors.viscosity;
                    let contrast = (heaviness - floats(simd, &lanes.traits.heaviness, other)).max(-1.0).min(1.0);
                    let sinking = contrast * cube * pressure;
                    sum_x += (force * x - drag * slip_x + sinking * factors.settling.x) * share;
                    sum_y += (force * y - drag * slip_y + sinking * factors.settling.y) * share;
                }
            }
        }
        let response = floats(simd, &lanes.inverse_mass, slot) * floats(simd, &lanes.area, slot) * factors.mass;
        (sum_x * response).store_array(gain_x);
        (sum_y * response).store_array(gain_y);
    }
}
