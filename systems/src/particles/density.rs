//! How compressed each particle of a fluid is: smoothed particle hydrodynamics, with Wendland's kernel over two spacings.
//!
//! ```text
//! φᵢ = Σ w(q)/w₀        w = (1 − q)⁴(1 + 4q)        eᵢ = φᵢ − 1 − mᵢ
//! ```
//!
//! φ counts particles and not mass, so fluids of different density meet without a gap (Solenthaler and Pajarola 2008). The
//! eased part m creeps after a share of a compression, as in a standard linear solid, which damps sound and no flow. It follows
//! all of a shortfall, a little late. So a falling jet narrows and drops merge, while nothing pulls on a surface at rest.

use fearless_simd::{Level, Simd, dispatch, f32x8, prelude::*};
use pbd2d_components::particles::FRESH;
use pbd2d_core::Step;

use super::lanes::Lanes;
use super::order::{LANES, Order};
use super::pace::{EASED, Stiffness};
use super::sweep::{Band, Group, Kernel, Pairs, floats, sweep};

/// Σ w on a square grid of one spacing, with the particle itself, less 0.6%. That leaves room for the compression under a load.
pub const FULL: f32 = 1.862_698_4 * 0.994;
/// The longest passes by which a shortfall is followed.
const LAG: f64 = 2.0;
/// How many times more quickly an eased compression of 1 may be given back than a small one.
const RELEASE: f32 = 8.0;
/// More compression than this gives no more pressure.
const MOST_STRAIN: f32 = 0.3;
/// Σ (1 − q⁴)² over its neighbours, below which a particle counts as on a surface.
const SURROUNDED: f32 = 5.44;

#[inline(always)]
fn wendland<S: Simd>(q: f32x8<S>) -> f32x8<S> {
    let rest = f32x8::splat(q.simd, 1.0) - q;
    (rest * rest) * (rest * rest) * (q * 4.0 + 1.0)
}

/// Sums w, and unless it is `PLAIN` also how well a particle is surrounded.
struct Weights<'a, const PLAIN: bool>(&'a Lanes, &'a Order);

impl<const PLAIN: bool> Kernel for Weights<'_, PLAIN> {
    const SUMS: usize = if PLAIN { 1 } else { 2 };

    #[inline(always)]
    fn visit<S: Simd>(&self, simd: S, slot: usize, band: &mut Band<'_>) {
        let (group, areas) = (Group::<S, PLAIN>::new(simd, self.0, self.1, slot), &self.0.area);
        if PLAIN {
            return band.add(
                simd,
                slot,
                #[inline(always)]
                |other| [[wendland(group.pairs(other).q)]; 2],
            );
        }
        let area = floats(simd, areas, slot);
        band.add(
            simd,
            slot,
            #[inline(always)]
            |other| {
                let Pairs { q, sharpness, .. } = group.pairs(other);
                let flat = f32x8::splat(simd, 1.0) - (q * q) * (q * q);
                let (weight, cover, theirs) =
                    (wendland(q) * sharpness, flat * flat * sharpness, floats(simd, areas, other));
                [[weight * theirs, cover * theirs], [weight * area, cover * area]]
            },
        );
    }
}

/// Sums w over the neighbours that are new.
struct Newcomers<'a>(&'a Lanes, &'a Order);

impl Kernel for Newcomers<'_> {
    const SUMS: usize = 1;

    #[inline(always)]
    fn visit<S: Simd>(&self, simd: S, slot: usize, band: &mut Band<'_>) {
        let (group, zero) =
            (Group::<S, true>::new(simd, self.0, self.1, slot), f32x8::splat(simd, 0.0));
        let is_new = floats(simd, &self.0.eased, slot).simd_ge(FRESH);
        band.add(
            simd,
            slot,
            #[inline(always)]
            |other| {
                let weight = wendland(group.pairs(other).q);
                [
                    [floats(simd, &self.0.eased, other).simd_ge(FRESH).select(weight, zero)],
                    [is_new.select(weight, zero)],
                ]
            },
        );
    }
}

/// Excuses particles the density that new ones add to theirs, so that pouring into a pool throws nothing about.
pub fn make_room(lanes: &mut Lanes, order: &Order, means: (Level, &Step)) {
    if lanes.eased.iter().fold(false, |is_any, eased| is_any | (*eased >= FRESH)) {
        lanes.with_sums(|lanes, sums| sweep(&Newcomers(lanes, order), order, sums, means));
        let [[own, _], [below, _]] = &lanes.sums;
        lanes
            .eased
            .iter_mut()
            .zip(own.iter().zip(below))
            .for_each(|(eased, (own, below))| *eased += (own + below) / FULL);
    }
}

/// Sets each `strain`, in which it finds what walls add to the density, and each `pull`.
pub fn weigh(
    lanes: &mut Lanes,
    order: &Order,
    stiffness: &Stiffness,
    relief: f32,
    means: (Level, &Step),
) {
    lanes.with_sums(|lanes, sums| match lanes.is_plain() {
        true => sweep(&Weights::<true>(lanes, order), order, sums, means),
        false => sweep(&Weights::<false>(lanes, order), order, sums, means),
    });
    dispatch!(means.0, simd => ease(simd, lanes, stiffness, relief));
}

#[inline(always)]
fn ease<S: Simd>(simd: S, lanes: &mut Lanes, stiffness: &Stiffness, relief: f32) {
    let ([creep, most_creep], is_plain) = (stiffness.creep(stiffness.dt), lanes.is_plain());
    let (zero, lag) =
        (f32x8::splat(simd, 0.0), (1.0 / (1.0 + stiffness.dt / (LAG * stiffness.tick))) as f32);
    let Lanes { sums: [own, below], strain, eased, pull, traits, .. } = lanes;
    let each = strain.as_chunks_mut().0.iter_mut().zip(eased.as_chunks_mut().0);
    for (group, (strain, eased)) in each.enumerate() {
        let slot = group * LANES;
        let sum = floats(simd, &own[0], slot) + floats(simd, &below[0], slot) + 1.0;
        let mut surplus = sum * (1.0 / FULL) + f32x8::load_array(simd, *strain) - 1.0;
        if !is_plain {
            surplus *= floats(simd, &traits.fluidity, slot);
            let lack = f32x8::splat(simd, SURROUNDED)
                - floats(simd, &own[1], slot)
                - floats(simd, &below[1], slot);
            (lack.max(zero) * floats(simd, &traits.tension, slot))
                .store_slice(&mut pull[slot..slot + LANES]);
        }
        let (excess, shortfall, old) =
            (surplus.max(zero), surplus.min(zero), f32x8::load_array(simd, *eased));
        let over = old.max(zero) + (excess - old.max(zero)).max(zero) * relief;
        let over = (over
            + ((excess * EASED - over) * creep)
                .max(-(over * RELEASE + 1.0) * most_creep)
                .min(most_creep))
        .min(excess);
        let under =
            old.simd_ge(FRESH).select(shortfall, shortfall + (old.min(zero) - shortfall) * lag);
        (over + under).store_array(eased);
        (surplus - over - under).min(MOST_STRAIN).store_array(strain);
    }
}
