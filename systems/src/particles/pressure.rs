//! The forces between the particles of fluids.
//!
//! ```text
//! aᵢ = −c²·Σ (eᵢ + eⱼ)·∇w/w₀
//! ```
//!
//! Viscosity is that of Morris et al. 1997. Tension is the gradient of an energy that particles have for the neighbours they lack.

use fearless_simd::{Level, Simd, dispatch, f32x8, prelude::*};
use glam::Vec2;
use pbd2d_core::Step;

use super::density::FULL;
use super::lanes::Lanes;
use super::order::Order;
use super::pace::Stiffness;
use super::pool::Pool;
use super::sweep::{Band, Group, Kernel, Pairs, UNIT, floats, sweep};

/// Σ (1 − q)³q⁴/4 and Σ (1 − q)³q², over the neighbours of a particle. They turn viscosities into the factors of pairs.
const RADIAL_MOMENT: f64 = 0.0125;
const SECOND_MOMENT: f64 = 0.177;
/// The energy of a spacing of surface, in half the squares of what particles lack. It is fitted to the period of a wobbling drop.
const SURFACE_ENERGY: f64 = 1.2;
/// Under pressure, particles lock as a lattice does, and oil would stay under water. So unlike neighbours are also pushed past
/// each other along gravity, by a share of their pressure.
const SETTLING: f32 = 0.1;

/// Changes the velocities by one pass.
pub fn push(
    lanes: &mut Lanes,
    pool: &Pool,
    order: &Order,
    (stiffness, pass): (&Stiffness, u32),
    means: (Level, &Step),
) {
    let (reach, unit, cell) = (2.0 * pool.widest, f64::from(UNIT), pool.widest * pool.widest);
    let pressure = stiffness.sound * stiffness.sound * 20.0 / f64::from(FULL) * unit / reach;
    // So little viscosity is stable over a whole round, and one pass applies it for all.
    let calmed = if pass == 0 { f64::from(stiffness.passes) } else { 0.0 };
    let factors = Factors {
        calm: (calmed * stiffness.viscosity / (RADIAL_MOMENT * cell) * unit * unit / pressure)
            as f32,
        viscosity: (1.0 / (SECOND_MOMENT * cell * pressure)) as f32,
        tension: (8.0 * unit / (reach * SURFACE_ENERGY * pressure)) as f32,
        settling: pool.down.as_vec2() * (SETTLING / UNIT),
    };
    lanes.with_sums(|lanes, sums| match (lanes.is_plain(), pass) {
        (true, 0) => sweep(&Forces::<true, true>(lanes, order, factors), order, sums, means),
        (true, _) => sweep(&Forces::<true, false>(lanes, order, factors), order, sums, means),
        (false, _) => sweep(&Forces::<false, true>(lanes, order, factors), order, sums, means),
    });
    let impulse = pressure * pool.lightest * cell * stiffness.dt;
    dispatch!(means.0, _ => lanes.take_impulses(impulse as f32));
}

/// Each is over that of pressure.
#[derive(Clone, Copy)]
struct Factors {
    calm: f32,
    viscosity: f32,
    tension: f32,
    settling: Vec2,
}

struct Forces<'a, const PLAIN: bool, const CALMS: bool>(&'a Lanes, &'a Order, Factors);

impl<const PLAIN: bool, const CALMS: bool> Kernel for Forces<'_, PLAIN, CALMS> {
    const SUMS: usize = 2;

    #[inline(always)]
    fn visit<S: Simd>(&self, simd: S, slot: usize, band: &mut Band<'_>) {
        let Self(lanes @ Lanes { traits, velocity: [vx, vy], .. }, order, factors) = *self;
        let (group, one, count) = (
            Group::<S, PLAIN>::new(simd, lanes, order, slot),
            f32x8::splat(simd, 1.0),
            lanes.x.len(),
        );
        let (strains, vx, vy) = (&lanes.strain[..count], &vx[..count], &vy[..count]);
        let (strain, own_x, own_y) =
            (floats(simd, strains, slot), floats(simd, vx, slot), floats(simd, vy, slot));
        band.add(
            simd,
            slot,
            #[inline(always)]
            |other| {
                let Pairs { x, y, q, sharpness } = group.pairs(other);
                let (slip_x, slip_y) =
                    (own_x - floats(simd, vx, other), own_y - floats(simd, vy, other));
                let (cube, pressure) =
                    ((one - q) * (one - q) * (one - q), strain + floats(simd, strains, other));
                let parting = (slip_x * x + slip_y * y) * factors.calm;
                if PLAIN {
                    let force = cube * if CALMS { pressure - parting } else { pressure };
                    return [[force * x, force * y], [-(force * x), -(force * y)]];
                }
                let pull = floats(simd, &lanes.pull, slot) + floats(simd, &lanes.pull, other);
                let force = cube * (pressure - parting * sharpness)
                    - pull * (q * q) * (one - (q * q) * (q * q)) * factors.tension;
                let drag = floats(simd, &traits.viscosity, slot).min(floats(
                    simd,
                    &traits.viscosity,
                    other,
                )) * cube
                    * factors.viscosity;
                let contrast =
                    floats(simd, &traits.heaviness, slot) - floats(simd, &traits.heaviness, other);
                let sinking = contrast.max(-1.0).min(1.0) * cube * pressure;
                let share = floats(simd, &lanes.area, slot)
                    * floats(simd, &lanes.area, other)
                    * sharpness
                    * sharpness;
                let x = (force * x - drag * slip_x + sinking * factors.settling.x) * share;
                let y = (force * y - drag * slip_y + sinking * factors.settling.y) * share;
                [[x, y], [-x, -y]]
            },
        );
    }
}
