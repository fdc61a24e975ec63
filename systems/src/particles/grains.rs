//! The contacts between grains, as springs with Coulomb's friction (Cundall and Strack 1979). Grains do not turn.
//!
//! ```text
//! fₙ = max(k·overlap − γ·vₙ, 0)        s += vₜ·h        fₜ = −kₜ·s − γₜ·vₜ,  at most μ·fₙ
//! ```
//!
//! The shear s outlasts the frame, which is why a heap does not creep. A grain shrinks by a share of its deepest overlap, as
//! the compression of a fluid is eased, and so a heap does not ring.

use fearless_simd::{Level, Simd, dispatch, prelude::*};
use glam::Vec2;

use pbd2d_components::particles::Grain;

use super::lanes::Lanes;
use super::order::{LANES, Order};
use super::pace::{Compression, EASED, Stiffness};
use super::pool::Pool;
use super::sweep::Group;

/// Springs and dampers along the normal and the tangent, in the lighter grain's mass and the longest pass. More would let a
/// tight packing shake itself apart.
const SPRINGS: [f32; 2] = [0.12, 0.09];
const DAMPERS: [f32; 2] = [0.17, 0.05];
/// Grains are listed as pairs within so many of their spacings, and cohere across a gap of this share of their widths.
const LISTED: f32 = 1.25;
const STICKY: f32 = 0.05;
/// The share of their friction that grains have on each other. They cannot roll, so with all of it a heap would be steeper
/// than the material's angle of friction.
const ROLLING: f32 = 0.7;
/// The share of its width that a grain regains in a second. More would throw a heap up.
const REGROWTH: f64 = 0.1;
/// The compression of a fluid that an overlap counts as, for each share of a width.
const OVERLAP_AS_COMPRESSION: f32 = 0.4;

struct Pair {
    slots: [u32; 2],
    /// The first remembers the shear.
    grains: [u32; 2],
    shear: f32,
    /// Their distance as they touch, in metres.
    width: f32,
    mass: f32,
    friction: f32,
    cohesion: f32,
}

#[derive(Default)]
pub struct GrainPairs {
    list: Vec<Pair>,
    /// For each grain, its deepest overlap as a share of a width.
    deepest: Vec<f32>,
}

impl GrainPairs {
    pub fn find(
        &mut self,
        pool: &mut Pool,
        order: &Order,
        lanes: &Lanes,
        stiffness: &Stiffness,
        level: Level,
    ) {
        self.list.clear();
        if !pool.grains.is_empty() {
            dispatch!(level, simd => self.search(simd, pool, order, lanes));
            self.shrink(pool, order, lanes, stiffness);
        }
    }

    fn shrink(&mut self, pool: &mut Pool, order: &Order, lanes: &Lanes, stiffness: &Stiffness) {
        self.deepest.clear();
        self.deepest.resize(pool.grains.len(), 0.0);
        for Pair { slots: [first, second], grains, width, .. } in &self.list {
            let overlap = 1.0
                - lanes.offset(*first as usize, *second as usize).length()
                    / (width * order.scale as f32);
            grains.iter().for_each(|grain| {
                self.deepest[*grain as usize] = self.deepest[*grain as usize].max(overlap)
            });
        }
        let round = stiffness.dt * f64::from(stiffness.passes);
        let [creep, most_creep] = stiffness.creep(round);
        for (Grain { shrunk, .. }, deepest) in pool.grains.iter_mut().zip(&self.deepest) {
            let old = shrunk.min(*deepest);
            let old = old + (deepest - old) * stiffness.relief;
            *shrunk = old
                + ((deepest * EASED - old) * creep).max(-(REGROWTH * round) as f32).min(most_creep);
        }
        for Pair { grains: [first, second], width, .. } in &mut self.list {
            *width *= 1.0
                - pool.grains[*first as usize]
                    .shrunk
                    .midpoint(pool.grains[*second as usize].shrunk);
        }
    }

    #[inline(always)]
    fn search<S: Simd>(&mut self, simd: S, pool: &Pool, order: &Order, lanes: &Lanes) {
        for (slot, diagonals) in (0..).step_by(LANES).zip(&order.diagonals) {
            let group = Group::<S, false>::new(simd, lanes, order, slot);
            for windows in diagonals {
                for other in windows.start as usize..windows.end as usize {
                    let mut near = group.pairs(other).q.simd_lt(LISTED / 2.0).to_bitmask();
                    while near != 0 {
                        let lane = near.trailing_zeros() as usize;
                        self.list.extend(pair(pool, order, lanes, [slot + lane, other + lane]));
                        near &= near - 1;
                    }
                }
            }
        }
    }

    /// Changes the velocities by one pass.
    pub fn push(&mut self, lanes: &mut Lanes, order: &Order, stiffness: &Stiffness) -> Compression {
        let (unit, dt, rate) =
            ((1.0 / order.scale) as f32, stiffness.dt as f32, (1.0 / stiffness.tick) as f32);
        let (springs, dampers) =
            (SPRINGS.map(|own| own * rate * rate), DAMPERS.map(|own| own * rate));
        let mut compression = Compression::default();
        if self.list.is_empty() {
            return compression;
        }
        lanes.sums.iter_mut().flatten().for_each(|sum| sum.fill(0.0));
        for pair in &mut self.list {
            let (first, second) = (pair.slots[0] as usize, pair.slots[1] as usize);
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
            let (wanted, most) =
                (springs[1] * pair.shear + dampers[1] * sliding, pair.friction * pressed);
            let held = wanted.max(-most).min(most);
            if held != wanted {
                pair.shear = held / springs[1];
            }
            let force = Vec2::new(pressed * pair.mass - pair.cohesion, -held * pair.mass);
            let impulse = normal.rotate(force) * dt;
            for (sum, impulse) in lanes.sums[0].iter_mut().zip(impulse.to_array()) {
                sum[first] += impulse;
                sum[second] -= impulse;
            }
            compression.add(overlap.max(0.0) / pair.width * OVERLAP_AS_COMPRESSION);
        }
        lanes.take_impulses(1.0);
        compression
    }

    /// Hands the shears back to the grains.
    pub fn remember(&self, pool: &mut Pool) {
        pool.grains.iter_mut().for_each(|grain| grain.grips = Default::default());
        for pair in self.list.iter().filter(|pair| pair.shear != 0.0) {
            let partner = pool.grains[pair.grains[1] as usize].tag;
            if let Some(free) =
                pool.grains[pair.grains[0] as usize].grips.iter_mut().find(|grip| grip.1 == 0.0)
            {
                *free = (partner, pair.shear);
            }
        }
    }
}

#[inline]
fn pair(pool: &Pool, order: &Order, lanes: &Lanes, slots: [usize; 2]) -> Option<Pair> {
    let particles = [order.particles[slots[0]], order.particles[slots[1]]];
    let grains = [pool.grain_of(particles[0])?, pool.grain_of(particles[1])?];
    let [keeper, partner] = if pool.grains[grains[0]].tag < pool.grains[grains[1]].tag {
        grains
    } else {
        [grains[1], grains[0]]
    };
    let tag = pool.grains[partner].tag;
    let (first, second) = (pool.cloud_of(particles[0]), pool.cloud_of(particles[1]));
    let inverse_mass = lanes.inverse_mass[slots[0]].max(lanes.inverse_mass[slots[1]]);
    (inverse_mass > 0.0).then(|| Pair {
        slots: [slots[0] as u32, slots[1] as u32],
        grains: [keeper as u32, partner as u32],
        shear: pool.grains[keeper]
            .grips
            .iter()
            .find(|grip| grip.0 == tag)
            .map_or(0.0, |grip| grip.1),
        width: (pool.radius_of(particles[0]) + pool.radius_of(particles[1])) as f32,
        mass: 1.0 / inverse_mass,
        friction: first.material.friction_with(&second.material) as f32 * ROLLING,
        cohesion: first.cohesion.min(second.cohesion) as f32,
    })
}
