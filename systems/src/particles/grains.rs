//! The contacts between grains, as springs with Coulomb's friction (Cundall and Strack 1979). Grains do not turn.
//!
//! ```text
//! fₙ = max(k·overlap − γ·vₙ, 0)        s += vₜ·h        fₜ = −kₜ·s − γₜ·vₜ,  at most μ·fₙ
//! ```
//!
//! The shear s outlasts the frame, which is why a heap does not creep.

use fearless_simd::{Level, Simd, dispatch, prelude::*};
use glam::Vec2;

use super::kernels::Group;
use super::lanes::Lanes;
use super::order::{LANES, Order};
use super::pace::{Compression, Stiffness};
use super::pool::Pool;

/// Springs and dampers along the normal and the tangent, in the lighter grain's mass and the longest pass. More would let a
/// tight packing shake itself apart.
const SPRINGS: [f32; 2] = [0.12, 0.09];
const DAMPERS: [f32; 2] = [0.17, 0.05];
/// Grains are listed as pairs within so many of their spacings, and cohere across a gap of this share of their widths.
const LISTED: f32 = 1.25;
const STICKY: f32 = 0.05;
/// The compression of a fluid that an overlap counts as, for each share of a width.
const OVERLAP_AS_COMPRESSION: f32 = 0.4;

struct Pair {
    slots: [u32; 2],
    /// The grain that remembers the shear, and the tag of the other.
    keeper: u32,
    partner: u32,
    shear: f32,
    /// Their distance as they touch, in metres.
    width: f32,
    mass: f32,
    friction: f32,
    cohesion: f32,
}

#[derive(Default)]
pub struct GrainPairs(Vec<Pair>);

impl GrainPairs {
    pub fn find(&mut self, pool: &Pool, order: &Order, lanes: &Lanes, level: Level) {
        self.0.clear();
        if !pool.grains.is_empty() {
            dispatch!(level, simd => self.search(simd, pool, order, lanes));
        }
    }

    #[inline(always)]
    fn search<S: Simd>(&mut self, simd: S, pool: &Pool, order: &Order, lanes: &Lanes) {
        for (slot, [_, own, above]) in (0..).step_by(LANES).zip(&order.diagonals) {
            let group = Group::<S, false>::new(simd, lanes, order, slot);
            for windows in [own.start.max(slot as u32 + 1)..own.end, above.clone()] {
                for other in windows.start as usize..windows.end as usize {
                    let mut near = group.pairs(other).q.simd_lt(LISTED / 2.0).to_bitmask();
                    while near != 0 {
                        let lane = near.trailing_zeros() as usize;
                        self.0.extend(pair(pool, order, lanes, [slot + lane, other + lane]));
                        near &= near - 1;
                    }
                }
            }
        }
    }

    /// Adds what the contacts give in one pass to `gain`.
    pub fn push(&mut self, lanes: &mut Lanes, order: &Order, stiffness: &Stiffness) -> Compression {
        let (unit, dt, rate) = ((1.0 / order.scale) as f32, stiffness.dt as f32, (1.0 / stiffness.tick) as f32);
        let (springs, dampers) = (SPRINGS.map(|own| own * rate * rate), DAMPERS.map(|own| own * rate));
        let mut compression = Compression::default();
        for pair in &mut self.0 {
            let [first, second] = pair.slots.map(|slot| slot as usize);
            let offset = lanes.offset(first, second) * unit;
            let distance = offset.length();
            let overlap = pair.width - distance;
            if overlap < if pair.cohesion > 0.0 { -STICKY * pair.width } else { 0.0 } {
                pair.shear = 0.0;
                continue;
            }
            let normal = if distance > 0.0 { offset / distance } else { Vec2::Y };
            let slip = lanes.velocity_of(first) - lanes.velocity_of(second);
            let (parting, sliding) = (slip.dot(normal), normal.perp_dot(slip));
            let pressed = (springs[0] * overlap - dampers[0] * parting).max(0.0);
            pair.shear += sliding * dt;
            let (wanted, most) = (springs[1] * pair.shear + dampers[1] * sliding, pair.friction * pressed);
            let held = wanted.max(-most).min(most);
            if held != wanted {
                pair.shear = held / springs[1];
            }
            let force = Vec2::new(pressed * pair.mass - pair.cohesion, -held * pair.mass);
            let impulse = normal.rotate(force) * dt;
            for (gain, impulse) in lanes.gain.iter_mut().zip(impulse.to_array()) {
                gain[first] += impulse * lanes.inverse_mass[first];
                gain[second] -= impulse * lanes.inverse_mass[second];
            }
            compression.add(overlap.max(0.0) / pair.width * OVERLAP_AS_COMPRESSION);
        }
        compression
    }

    /// Hands the shears back to the grains.
    pub fn remember(&self, pool: &mut Pool) {
        pool.grains.iter_mut().for_each(|grain| grain.grips = Default::default());
        for pair in self.0.iter().filter(|pair| pair.shear != 0.0) {
            if let Some(free) = pool.grains[pair.keeper as usize].grips.iter_mut().find(|grip| grip.1 == 0.0) {
                *free = (pair.partner, pair.shear);
            }
        }
    }
}

#[inline]
fn pair(pool: &Pool, order: &Order, lanes: &Lanes, slots: [usize; 2]) -> Option<Pair> {
    let particles = slots.map(|slot| order.particles[slot]);
    let grains = [pool.grain_of(particles[0])?, pool.grain_of(particles[1])?];
    let [keeper, partner] = if pool.grains[grains[0]].tag < pool.grains[grains[1]].tag { grains } else { [grains[1], grains[0]] };
    let partner = pool.grains[partner].tag;
    let [first, second] = particles.map(|own| pool.cloud_of(own));
    let inverse_mass = lanes.inverse_mass[slots[0]].max(lanes.inverse_mass[slots[1]]);
    (inverse_mass > 0.0).then(|| Pair {
        slots: slots.map(|slot| slot as u32),
        keeper: keeper as u32,
        partner,
        shear: pool.grains[keeper].grips.iter().find(|grip| grip.0 == partner).map_or(0.0, |grip| grip.1),
        width: (pool.radius_of(particles[0]) + pool.radius_of(particles[1])) as f32,
        mass: 1.0 / inverse_mass,
        friction: first.material.friction_with(&second.material) as f32,
        cohesion: first.cohesion.min(second.cohesion) as f32,
    })
}
