//! The particles in the order of their slots, as arrays for SIMD, for the length of a round.

use fearless_simd::{Simd, f32x8, i32x8, prelude::*};
use glam::{DVec2, Vec2};
use pbd2d_components::body::NONE;

use super::order::{LANES, Order};
use super::pace::Stiffness;
use super::pool::Pool;

/// What sets one body's particles apart from another's.
#[derive(Default)]
pub struct Traits {
    /// The widest spacing over its own.
    pub fineness: Vec<f32>,
    /// 1 for a fluid, and 0 for a grain, which has no pressure of its own.
    pub fluidity: Vec<f32>,
    /// What it has more than every fluid has, times its density over the least, in m²/s.
    pub viscosity: Vec<f32>,
    /// Over the least density and its spacing, in m²/s².
    pub tension: Vec<f32>,
    /// A bit for its layers, and one for each that it meets.
    pub kind: Vec<i32>,
    pub meets: Vec<i32>,
}

#[derive(Default)]
pub struct Lanes {
    /// In the whole units of the order. They wrap round.
    pub x: Vec<i32>,
    pub y: Vec<i32>,
    pub velocity: [Vec<f32>; 2],
    gravity: [Vec<f32>; 2],
    pub inverse_mass: Vec<f32>,
    pub area: Vec<f32>,
    pub eased: Vec<f32>,
    /// The compression that gives it pressure. As a pass begins, what walls add to its density.
    pub strain: Vec<f32>,
    /// How hard it draws its neighbours in, as it lies on a surface with tension.
    pub pull: Vec<f32>,
    /// The velocity that the other particles give it in this pass.
    pub gain: [Vec<f32>; 2],
    /// Empty if there is nothing but water of one spacing.
    pub traits: Traits,
    kinds: Vec<[i32; 2]>,
}

fn reset<T: Clone + Default>(values: &mut Vec<T>, count: usize) -> &mut [T] {
    values.clear();
    values.resize(count, T::default());
    values
}

impl Lanes {
    pub fn is_plain(&self) -> bool {
        self.traits.kind.is_empty()
    }

    pub fn read(&mut self, pool: &Pool, order: &Order, stiffness: &Stiffness) {
        let count = order.particles.len();
        let [x, y] = [&mut self.x, &mut self.y].map(|values| reset(values, count));
        let Self { velocity: [vx, vy], gravity: [gx, gy], gain: [ax, ay], inverse_mass, area, eased, .. } = self;
        let arrays = [vx, vy, gx, gy, inverse_mass, area, eased, ax, ay, &mut self.strain, &mut self.pull];
        let [vx, vy, gx, gy, inverse_mass, area, eased, ..] = arrays.map(|values| reset(values, count));
        for slot in order.rows.iter().flat_map(|row| row.slots.clone()) {
            let own = &pool.particles[order.particles[slot] as usize];
            [x[slot], y[slot]] = order.whole(own.place).map(|value| value as i32);
            [vx[slot], vy[slot]] = own.velocity.as_vec2().into();
            (inverse_mass[slot], area[slot], eased[slot]) = (own.inverse_mass, own.area, own.eased);
            if own.inverse_mass > 0.0 {
                [gx[slot], gy[slot]] = pool.clouds[own.cloud as usize].gravity.as_vec2().into();
            }
        }
        self.read_traits(pool, order, stiffness);
    }

    fn read_traits(&mut self, pool: &Pool, order: &Order, stiffness: &Stiffness) {
        let clouds = &pool.clouds;
        let is_plain = clouds.iter().all(|cloud| {
            let is_water = cloud.is_fluid && cloud.tension == 0.0 && cloud.viscosity <= stiffness.viscosity;
            let is_alike = cloud.spacing == pool.widest && cloud.filter == clouds[0].filter;
            is_water && is_alike && (clouds.len() == 1 || cloud.meets(cloud.filter))
        });
        let count = if is_plain { 0 } else { order.particles.len() };
        let Traits { fineness, fluidity, viscosity, tension, kind, meets } = &mut self.traits;
        let [fineness, fluidity, viscosity, tension] =
            [fineness, fluidity, viscosity, tension].map(|values| reset(values, count));
        let [kind, meets] = [kind, meets].map(|values| reset(values, count));

        // Bodies with one filter are of one kind. Kinds past the last bit share it.
        self.kinds.clear();
        let mut made = 0;
        for (index, cloud) in clouds.iter().enumerate().filter(|_| !is_plain) {
            let like = clouds[..index].iter().position(|other| other.filter == cloud.filter && cloud.meets(other.filter));
            let bit = like.map_or(1 << made.min(31), |like| self.kinds[like][0]);
            made += u32::from(like.is_none());
            let mut met = bit;
            for (_, other) in clouds.iter().zip(&mut self.kinds).filter(|(other, _)| cloud.meets(other.filter)) {
                (met, other[1]) = (met | other[0], other[1] | bit);
            }
            self.kinds.push([bit, met]);
        }
        for (slot, particle) in order.particles[..count].iter().enumerate().filter(|(_, own)| **own != NONE) {
            let index = pool.particles[*particle as usize].cloud as usize;
            let cloud = &clouds[index];
            [kind[slot], meets[slot]] = self.kinds[index];
            (fineness[slot], fluidity[slot]) = ((pool.widest / cloud.spacing) as f32, u8::from(cloud.is_fluid).into());
            let extra = stiffness.viscosity_of(cloud) - stiffness.viscosity;
            viscosity[slot] = (extra * cloud.density / pool.lightest) as f32;
            tension[slot] = (cloud.tension / (pool.lightest * cloud.spacing)) as f32;
        }
    }

    /// Only the changes are taken, so that the pool keeps its digits.
    pub fn write(&self, pool: &mut Pool, order: &Order) {
        let unit = 1.0 / order.scale;
        for slot in order.rows.iter().flat_map(|row| row.slots.clone()) {
            let own = &mut pool.particles[order.particles[slot] as usize];
            let [x, y] = order.whole(own.place).map(|value| value as i32);
            let moved = [self.x[slot].wrapping_sub(x), self.y[slot].wrapping_sub(y)];
            own.place += DVec2::from(moved.map(f64::from)) * unit;
            own.velocity += self.velocity_of(slot).as_dvec2() - own.velocity.as_vec2().as_dvec2();
            own.eased = self.eased[slot];
        }
    }

    #[inline(always)]
    pub fn velocity_of(&self, slot: usize) -> Vec2 {
        Vec2::new(self.velocity[0][slot], self.velocity[1][slot])
    }

    /// From the second to the first, in whole units.
    #[inline(always)]
    pub fn offset(&self, first: usize, second: usize) -> Vec2 {
        let [x, y] = [&self.x, &self.y].map(|values| values[first].wrapping_sub(values[second]));
        Vec2::new(x as f32, y as f32)
    }

    /// Adds what the others and gravity give each in `dt` seconds.
    #[inline(always)]
    pub fn accelerate(&mut self, dt: f32) {
        for ((velocity, gain), gravity) in self.velocity.iter_mut().zip(&mut self.gain).zip(&self.gravity) {
            for ((velocity, gain), gravity) in velocity.iter_mut().zip(gain).zip(gravity) {
                *velocity += std::mem::take(gain) + gravity * dt;
            }
        }
    }

    /// Moves each by its velocity times `stride`.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S, stride: f32) {
        const FURTHEST: f32 = (1 << 28) as f32;
        for (places, velocities) in [&mut self.x, &mut self.y].into_iter().zip(&self.velocity) {
            for (places, velocities) in places.as_chunks_mut::<LANES>().0.iter_mut().zip(velocities.as_chunks().0) {
                let moved = (f32x8::load_array(simd, *velocities) * stride).max(-FURTHEST).min(FURTHEST);
                (i32x8::load_array(simd, *places) + moved.to_int::<i32x8<S>>()).store_array(places);
            }
        }
    }
}
