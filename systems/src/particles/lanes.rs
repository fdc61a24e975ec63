//! The particles in the order of their slots, as arrays for SIMD, for the length of a round.

use fearless_simd::{Simd, f32x8, i32x8, prelude::*};
use glam::{DVec2, IVec2, Vec2};
use pbd2d_components::body::NONE;

use super::order::{LANES, Order, REACH_BITS, Row};
use super::pace::Stiffness;
use super::pool::{Particle, Pool, empty_for};

/// For each slot, up to two sums from its own row, and the same from the row below.
pub type Sums = [[Vec<f32>; 2]; 2];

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
    /// From 0 for the lightest fluid. A difference of 1 makes two settle as quickly as any do.
    pub heaviness: Vec<f32>,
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
    pub sums: Sums,
    /// Empty if there is nothing but water of one spacing and density.
    pub traits: Traits,
    kinds: Vec<[i32; 2]>,
}

fn reset<T: Clone + Default>(values: &mut Vec<T>, count: usize) -> &mut [T] {
    empty_for(values, count);
    values.resize(count, T::default());
    values
}

/// So many groups of eight, with whatever they held.
fn groups<T: Clone + Default>(values: &mut Vec<T>, count: usize) -> &mut [[T; LANES]] {
    if values.capacity() < count * LANES {
        empty_for(values, count * LANES);
    }
    values.resize(count * LANES, T::default());
    &mut values.as_chunks_mut().0[..count]
}

impl Lanes {
    pub fn is_plain(&self) -> bool {
        self.traits.kind.is_empty()
    }

    pub fn read(&mut self, pool: &Pool, order: &Order, stiffness: &Stiffness) {
        let (slots, count) =
            (order.particles.as_chunks::<LANES>().0, order.particles.len() / LANES);
        let Self { x, y, velocity: [vx, vy], gravity: [gx, gy], inverse_mass, area, eased, .. } =
            self;
        let (x, y, vx, vy) =
            (groups(x, count), groups(y, count), groups(vx, count), groups(vy, count));
        let (gx, gy, inverse_mass) =
            (groups(gx, count), groups(gy, count), groups(inverse_mass, count));
        let (area, eased) = (groups(area, count), groups(eased, count));
        for (at, slots) in slots.iter().enumerate() {
            for (lane, particle) in slots.iter().enumerate() {
                let own = pool.particles.get(*particle as usize).unwrap_or(&Particle::NONE);
                [x[at][lane], y[at][lane]] = order.whole(own.place).as_ivec2().into();
                [vx[at][lane], vy[at][lane]] = own.velocity.as_vec2().into();
                (inverse_mass[at][lane], area[at][lane], eased[at][lane]) =
                    (own.inverse_mass, own.area, own.eased);
                let is_free = own.inverse_mass > 0.0;
                let gravity =
                    if is_free { pool.clouds[own.cloud as usize].gravity } else { DVec2::ZERO };
                [gx[at][lane], gy[at][lane]] = gravity.as_vec2().into();
            }
        }
        // Empty slots lie far above their row, and far from each other.
        let (x, y) = (x.as_flattened_mut(), y.as_flattened_mut());
        for (index, Row { slots, .. }) in order.rows.iter().enumerate() {
            for slot in
                (order.start_of(index)..slots.start).chain(slots.end..order.start_of(index + 1))
            {
                (x[slot], y[slot]) =
                    ((slot as i32) << (REACH_BITS + 1), y[slots.start].wrapping_add(1 << 30));
            }
        }
        for values in self.sums.iter_mut().flatten().chain([&mut self.strain]) {
            groups(values, count);
        }
        self.read_traits(pool, order, stiffness);
    }

    fn read_traits(&mut self, pool: &Pool, order: &Order, stiffness: &Stiffness) {
        let clouds = &pool.clouds;
        let is_plain = clouds.iter().all(|cloud| {
            let is_water =
                cloud.is_fluid && cloud.tension == 0.0 && cloud.viscosity <= stiffness.viscosity;
            let is_alike = cloud.spacing == pool.widest && cloud.filter == clouds[0].filter;
            is_water
                && is_alike
                && cloud.density < pool.lightest * 1.001
                && (clouds.len() == 1 || cloud.meets(cloud.filter))
        });
        // Across a wider pool, places that wrap round could seem near.
        let is_plain =
            is_plain && (pool.bounds.1.x - pool.bounds.0.x) * order.scale < f64::from(i32::MAX);
        let count = if is_plain { 0 } else { order.particles.len() };
        reset(&mut self.pull, count);
        let Traits { fineness, fluidity, viscosity, tension, heaviness, kind, meets } =
            &mut self.traits;
        let [fineness, fluidity, viscosity, tension, heaviness] =
            [fineness, fluidity, viscosity, tension, heaviness].map(|values| reset(values, count));
        let [kind, meets] = [kind, meets].map(|values| reset(values, count));

        // Bodies with one filter are of one kind. Kinds past the last bit share it.
        self.kinds.clear();
        let mut made = 0;
        for (index, cloud) in clouds.iter().enumerate().filter(|_| !is_plain) {
            let like = clouds[..index]
                .iter()
                .position(|other| other.filter == cloud.filter && cloud.meets(other.filter));
            let bit = like.map_or(1 << made.min(31), |like| self.kinds[like][0]);
            made += u32::from(like.is_none());
            let mut met = bit;
            for (_, other) in
                clouds.iter().zip(&mut self.kinds).filter(|(other, _)| cloud.meets(other.filter))
            {
                (met, other[1]) = (met | other[0], other[1] | bit);
            }
            self.kinds.push([bit, met]);
        }
        for (slot, particle) in
            order.particles[..count].iter().enumerate().filter(|(_, own)| **own != NONE)
        {
            let index = pool.particles[*particle as usize].cloud as usize;
            let cloud = &clouds[index];
            [kind[slot], meets[slot]] = self.kinds[index];
            (fineness[slot], fluidity[slot]) =
                ((pool.widest / cloud.spacing) as f32, u8::from(cloud.is_fluid).into());
            let extra = stiffness.viscosity_of(cloud) - stiffness.viscosity;
            viscosity[slot] = (extra * cloud.density / pool.lightest) as f32;
            heaviness[slot] = (10.0 * (1.0 - pool.lightest / cloud.density)) as f32;
            tension[slot] = (cloud.tension / (pool.lightest * cloud.spacing)) as f32;
        }
    }

    /// Only the changes are taken, so that the pool keeps its digits.
    pub fn write(&self, pool: &mut Pool, order: &Order) {
        let unit = 1.0 / order.scale;
        let count = order.particles.len();
        let (x, y, eased) = (&self.x[..count], &self.y[..count], &self.eased[..count]);
        let (vx, vy) = (&self.velocity[0][..count], &self.velocity[1][..count]);
        for (slot, particle) in order.particles.iter().enumerate() {
            let Some(own) = pool.particles.get_mut(*particle as usize) else { continue };
            let moved =
                IVec2::new(x[slot], y[slot]).wrapping_sub(order.whole(own.place).as_ivec2());
            own.place += moved.as_dvec2() * unit;
            own.velocity +=
                Vec2::new(vx[slot], vy[slot]).as_dvec2() - own.velocity.as_vec2().as_dvec2();
            own.eased = eased[slot];
        }
    }

    #[inline(always)]
    pub fn velocity_of(&self, slot: usize) -> Vec2 {
        Vec2::new(self.velocity[0][slot], self.velocity[1][slot])
    }

    /// From the second to the first, in whole units.
    #[inline(always)]
    pub fn offset(&self, first: usize, second: usize) -> Vec2 {
        let place = |slot: usize| IVec2::new(self.x[slot], self.y[slot]);
        place(first).wrapping_sub(place(second)).as_vec2()
    }

    /// Lends out the sums, so that a kernel can read all else.
    pub fn with_sums(&mut self, work: impl FnOnce(&Self, &mut Sums)) {
        let mut sums = std::mem::take(&mut self.sums);
        work(self, &mut sums);
        self.sums = sums;
    }

    /// Takes the sums, times `scale`, as impulses in N·s.
    #[inline(always)]
    pub fn take_impulses(&mut self, scale: f32) {
        let [own, below] = &self.sums;
        for (velocities, (own, below)) in self.velocity.iter_mut().zip(own.iter().zip(below)) {
            for ((velocity, inverse_mass), (own, below)) in
                velocities.iter_mut().zip(&self.inverse_mass).zip(own.iter().zip(below))
            {
                *velocity += (own + below) * (scale * inverse_mass);
            }
        }
    }

    /// Adds what gravity gives each in `dt` seconds.
    #[inline(always)]
    pub fn fall(&mut self, dt: f32) {
        for (velocities, gravity) in self.velocity.iter_mut().zip(&self.gravity) {
            velocities
                .iter_mut()
                .zip(gravity)
                .for_each(|(velocity, gravity)| *velocity += gravity * dt);
        }
    }

    /// Moves each by its velocity times `stride`.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S, stride: f32) {
        const FURTHEST: f32 = (1 << 28) as f32;
        for (places, velocities) in [&mut self.x, &mut self.y].into_iter().zip(&self.velocity) {
            for (places, velocities) in
                places.as_chunks_mut::<LANES>().0.iter_mut().zip(velocities.as_chunks().0)
            {
                let moved =
                    (f32x8::load_array(simd, *velocities) * stride).max(-FURTHEST).min(FURTHEST);
                (i32x8::load_array(simd, *places) + moved.to_int::<i32x8<S>>()).store_array(places);
            }
        }
    }
}
