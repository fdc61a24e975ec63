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
const EASING_PASSES: f64 = 25.0;
const EASING_RATE: f64 = 1.5;
/// More compression than this gives no more pressure.
const MOST_STRAIN: f32 = 0.3;
/// Σ (1 − q)³q⁴/4 and Σ (1 − q)³q², over the neighbours of a particle. They turn viscosities into the factors of pairs.
const RADIAL_MOMENT: f64 = 0.0125;
const SECOND_MOMENT: f64 = 0.177;
/// Σ (1 − q²)² below which a particle counts as on a surface, and the tension that its square then gives, in spacings.
const SURROUNDED: f32 = 4.05;
const SURFACE_ENERGY: f32 = 0.4;
/// The groups of eight that a thread takes at least.
const CHUNK: usize = 128;

const UNIT: f32 = 1.0 / (1 << REACH_BITS) as f32;

/// One pass over the particles of fluids. It reads what walls add to densities from `strain`, and leaves `gain`.
pub fn push(lanes: &mut Lanes, pool: &Pool, order: &Order, stiffness: &Stiffness, (level, step): (Level, &Step)) {
    let is_plain = lanes.is_plain();
    let easing = [stiffness.dt / (EASING_PASSES * stiffness.tick), EASING_RATE * stiffness.dt].map(|own| own as f32);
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
    let factors = Factors {
        pressure: (stiffness.sound * stiffness.sound * 20.0 / f64::from(FULL) * unit / reach) as f32,
        calm: (stiffness.viscosity / (RADIAL_MOMENT * pool.widest * pool.widest) * unit * unit) as f32,
        viscosity: (4.0 / (SECOND_MOMENT * reach * reach)) as f32,
        tension: (4.0 * unit / reach) as f32 / tune("SURFACE", SURFACE_ENERGY.into()) as f32,
        mass: (pool.lightest * pool.widest * pool.widest * stiffness.dt) as f32,
    };
    let mut gain = std::mem::take(&mut lanes.gain);
    for_each_chunk(gain.each_mut().map(|values| values.as_chunks_mut().0), CHUNK, step, |first, outputs| {
        if is_plain {
            dispatch!(level, simd => press::<_, true>(simd, lanes, order, factors, first, outputs));
        } else {
            dispatch!(level, simd => press::<_, false>(simd, lanes, order, factors, first, outputs));
        }
    });
    lanes.gain = gain;
}

#[derive(Clone, Copy)]
struct Factors {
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

#[inline(always)]
fn weigh<S: Simd, const PLAIN: bool>(
    simd: S,
    lanes: &Lanes,
    order: &Order,
    [creep, most_creep]: [f32; 2],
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
                let square = (one - q) * (one - q);
                let weight = square * square * (q * 4.0 + 1.0);
                if PLAIN {
                    sum += weight;
                } else {
                    let (share, flat) = (floats(simd, &lanes.area, other) * sharpness, one - q * q);
                    (sum, cover) = (sum + weight * share, cover + flat * flat * share);
                }
            }
        }
        let mut excess = (sum * (1.0 / FULL) + f32x8::load_array(simd, *strain) - 1.0).max(zero);
        if !PLAIN {
            excess *= floats(simd, &lanes.traits.fluidity, slot);
            let lack = (f32x8::splat(simd, SURROUNDED) - cover).max(zero);
            (lack * floats(simd, &lanes.traits.tension, slot)).store_array(pull);
        }
        let old = f32x8::load_array(simd, *eased);
        let new = (old + ((excess * EASED - old) * creep).max(-most_creep).min(most_creep)).min(excess);
        new.store_array(eased);
        (excess - new).min(MOST_STRAIN).store_array(strain);
    }
}

#[inline(always)]
fn press<S: Simd, const PLAIN: bool>(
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
        let (pull, viscosity) = match PLAIN {
            true => (zero, zero),
            false => (floats(simd, &lanes.pull, slot), floats(simd, &lanes.traits.viscosity, slot)),
        };
        for windows in &order.diagonals[index] {
            for other in windows.start as usize..windows.end as usize {
                let Pairs { x, y, q, sharpness } = group.pairs(other);
                let (slip_x, slip_y) = (own_x - floats(simd, vx, other), own_y - floats(simd, vy, other));
                let cube = (one - q) * (one - q) * (one - q);
                let pressure = (strain + floats(simd, strains, other)) * factors.pressure;
                let parting = (slip_x * x + slip_y * y) * factors.calm;
                if PLAIN {
                    let force = cube * (pressure - parting);
                    (sum_x, sum_y) = (sum_x + force * x, sum_y + force * y);
                } else {
                    let share = floats(simd, &lanes.area, other) * sharpness * sharpness;
                    let pull = (pull + floats(simd, &lanes.pull, other)) * (one - q * q) * factors.tension;
                    let force = cube * (pressure - parting * sharpness) - pull;
                    let drag = cube * viscosity.min(floats(simd, &lanes.traits.viscosity, other)) * factors.viscosity;
                    sum_x += (force * x - drag * slip_x) * share;
                    sum_y += (force * y - drag * slip_y) * share;
                }
            }
        }
        let response = floats(simd, &lanes.inverse_mass, slot) * floats(simd, &lanes.area, slot) * factors.mass;
        (sum_x * response).store_array(gain_x);
        (sum_y * response).store_array(gain_y);
    }
}
