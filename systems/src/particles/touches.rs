//! The forces between particles and walls.
//!
//! A wall adds to the density of a fluid what its mirror image would, and takes the pressure that follows. Behind that stands a
//! hard contact, which is all that grains have, and nearly all that a wall has which is too light to bear that pressure steadily.

use glam::{DVec2, Vec2};
use pbd2d_components::particles::FRESH;

use super::lanes::Lanes;
use super::order::Order;
use super::pace::Stiffness;
use super::pool::Pool;
use super::search::{Find, Search};
use super::walls::{Mover, Walls};

/// What a wall adds to the density of a particle half a spacing away, and the spacings at which it adds nothing.
const MIRRORED: f64 = 0.130_912;
const MIRROR_REACH: f64 = 0.92;
/// Nearer than so many spacings, it goes on in a straight line.
const MIRROR_STEEPEST: f64 = 0.46;
/// The spacings from a heavy wall at which a fluid's hard contact is.
const BACKSTOP: f64 = 0.25;
/// A wall has all its effect if it is so many times as heavy as the particles on it.
const HEAVY: f64 = 2.5;
/// The share of an overlap that a pass removes, and the most speed for that, as a share of the speed of sound.
const RECOVERY: (f64, f64) = (0.1, 0.02);
/// A place within this share of a spacing of a nearer wall's plane is part of that plane.
const FLUSH: f64 = 0.05;
/// A particle that is so many spacings within a wall is buried, and has no pressure until it is out.
const BURIED: f64 = 0.1;
/// A wall is slow below this share of the speed of sound. A fast one that felt no particle could fling any number.
const SLOW: f64 = 0.1;
const SWEEPS: usize = 2;

pub struct Touch {
    slot: usize,
    pub cloud: u32,
    pub wall: u32,
    movers: [usize; 2],
    shares: [f64; 2],
    /// 0 for a particle that is buried in a slow solid, which it leaves without pushing back, and otherwise 1.
    reaction: f64,
    /// From the centre of a rigid body.
    arm: DVec2,
    normal: DVec2,
    belt: f64,
    /// From the surface to the middle of the particle, now and where it is stopped.
    gap: f64,
    stop: f64,
    /// The share of a mirror image that it stands for, one over its spacing, and how quickly that changes its density now.
    weight: f64,
    fineness: f64,
    slope: f64,
    /// The masses that an impulse meets along the normal and the tangent.
    masses: DVec2,
    friction: f64,
    /// The share of its slip that viscosity takes in a pass.
    drag: f64,
    /// What the hard contact has given in this pass, and all has given in this round, along the normal and the tangent.
    held: DVec2,
    given: DVec2,
    pub place: DVec2,
}

#[derive(Default)]
pub struct Touches {
    pub list: Vec<Touch>,
    /// Each cloud with a sensor that it is in, and a place there.
    pub sensed: Vec<(u32, u32, DVec2)>,
}

/// What a wall adds to a density at so many spacings, and how quickly that falls.
#[inline]
fn mirrored(gap: f64) -> (f64, f64) {
    const SCALE: f64 =
        MIRRORED / ((MIRROR_REACH - 0.5) * (MIRROR_REACH - 0.5) * (MIRROR_REACH - 0.5));
    let depth = (MIRROR_REACH - gap.max(MIRROR_STEEPEST)).max(0.0);
    let slope = 3.0 * SCALE * depth * depth;
    (slope * (depth / 3.0 + (MIRROR_STEEPEST - gap).max(0.0)), slope)
}

impl Touches {
    pub fn list(
        &mut self,
        search: &Search,
        (pool, order): (&Pool, &Order),
        walls: &Walls,
        lanes: &mut Lanes,
        stiffness: &Stiffness,
    ) {
        self.list.clear();
        self.sensed.clear();
        for finds in search.finds.chunk_by(|a, b| a.slot == b.slot) {
            let (first, particle) = (self.list.len(), order.particles[finds[0].slot as usize]);
            let (own, cloud) = (&pool.particles[particle as usize], pool.cloud_of(particle));
            for (index, find) in finds.iter().enumerate() {
                let wall = &walls.list[find.wall as usize];
                let nearest =
                    finds[..index].iter().find(|other| other.wall == find.wall && other.sign > 0.0);
                if nearest.is_some_and(|nearest| nearest.distance < 0.0 || find.distance < 0.0) {
                    continue;
                }
                if wall.is_sensor {
                    let is_in = find.distance < wall.radius + pool.radius_of(particle);
                    self.sensed.extend(is_in.then_some((own.cloud, find.wall, own.place)));
                    continue;
                }
                let find = if find.distance.is_finite() {
                    *find
                } else {
                    find.measured(wall, &walls.corners, own.place)
                };
                let gap = find.distance - wall.radius;
                let hides = |other: &Touch| {
                    other.wall != find.wall
                        && other.stop > 0.0
                        && other.gap > 0.0
                        && gap > 0.0
                        && gap * find.normal.dot(other.normal) > other.gap - FLUSH * cloud.spacing
                        && walls.list[other.wall as usize].lightness <= wall.lightness
                };
                if (find.sign > 0.0 || cloud.is_fluid)
                    && own.inverse_mass > 0.0
                    && !self.list[first..].iter().any(hides)
                {
                    let touch = Touch::new(&find, particle, pool, walls, stiffness);
                    if gap < -BURIED * cloud.spacing {
                        lanes.eased[touch.slot] = FRESH;
                    }
                    self.list.push(touch);
                }
            }
        }
    }

    /// Leaves in `strain` what walls add to each density.
    pub fn crowd(&mut self, lanes: &mut Lanes) {
        lanes.strain.fill(0.0);
        for touch in self.list.iter_mut().filter(|touch| touch.weight != 0.0) {
            let (added, slope) = mirrored(touch.gap * touch.fineness);
            lanes.strain[touch.slot] += (added * touch.weight) as f32;
            touch.slope = slope * touch.weight * touch.fineness;
        }
    }

    /// One pass, on the velocities that all else has left.
    pub fn push(
        &mut self,
        lanes: &mut Lanes,
        movers: &mut [Mover],
        pool: &Pool,
        stiffness: &Stiffness,
    ) {
        let Stiffness { sound, dt, .. } = *stiffness;
        let modulus = pool.lightest * sound * sound * pool.widest * pool.widest * dt;
        for touch in &mut self.list {
            touch.held = DVec2::ZERO;
            if touch.drag != 0.0 {
                let pressed = modulus
                    * f64::from(lanes.area[touch.slot] * lanes.strain[touch.slot].max(0.0))
                    * touch.slope;
                let near = (1.5 - touch.gap * touch.fineness).clamp(0.0, 1.0);
                let dragged =
                    -touch.slip(lanes, movers).y * touch.masses.y * touch.drag * near * near * near;
                touch.give(lanes, movers, DVec2::new(pressed, dragged));
            }
        }
        for _ in 0..SWEEPS {
            for touch in self.list.iter_mut().filter(|touch| touch.stop > 0.0) {
                let (depth, slip) = (touch.stop - touch.gap, touch.slip(lanes, movers));
                let least = if depth > 0.0 {
                    (RECOVERY.0 * depth / dt).min(RECOVERY.1 * sound)
                } else {
                    depth / dt
                };
                let pressed = (touch.held.x + (least - slip.x) * touch.masses.x).max(0.0);
                if pressed > 0.0 || touch.held.x > 0.0 {
                    let most = if touch.gap > 0.0 { touch.friction * pressed } else { 0.0 };
                    let held = DVec2::new(
                        pressed,
                        (touch.held.y - slip.y * touch.masses.y).max(-most).min(most),
                    );
                    touch.give(lanes, movers, held - touch.held);
                    touch.held = held;
                }
            }
        }
        self.list.iter_mut().for_each(|touch| touch.gap += touch.slip(lanes, movers).x * dt);
    }
}

impl Touch {
    fn new(find: &Find, particle: u32, pool: &Pool, walls: &Walls, stiffness: &Stiffness) -> Self {
        let (own, cloud) = (&pool.particles[particle as usize], pool.cloud_of(particle));
        let (wall, normal) = (&walls.list[find.wall as usize], find.normal);
        let (gap, place) =
            (find.distance - wall.radius, own.place - normal * (find.distance - wall.radius));
        let (movers, shares, arm) = match wall.is_rigid {
            true => {
                ([wall.first_mover; 2], [1.0, 0.0], place - walls.movers[wall.first_mover].center)
            }
            false => (
                find.ends.map(|end| wall.first_mover + end as usize),
                [1.0 - find.along, find.along],
                DVec2::ZERO,
            ),
        };
        let (first, second) = (&walls.movers[movers[0]], &walls.movers[movers[1]]);
        let linear = shares[0] * shares[0] * first.inverse_mass
            + shares[1] * shares[1] * second.inverse_mass;
        let is_slow =
            first.velocity.abs().max(second.velocity.abs()).max_element() < SLOW * stiffness.sound;
        let reaction = f64::from(find.distance >= -BURIED * cloud.spacing || !is_slow);
        let levers = DVec2::new(arm.perp_dot(normal), arm.dot(normal));
        let cell = cloud.spacing * cloud.spacing;
        let firmness = (1.0 / (HEAVY * wall.lightness * pool.lightest * cell)).min(1.0).sqrt();
        let stop = match cloud.is_fluid {
            true => (0.5 - (0.5 - BACKSTOP) * firmness) * cloud.spacing,
            false => pool.radius_of(particle),
        };
        // The fluid next to a wall is half a spacing from where it must stand still.
        let (is_wet, drag) = (
            cloud.is_fluid && gap > -BURIED * cloud.spacing,
            2.0 * stiffness.viscosity_of(cloud) * stiffness.dt / cell,
        );
        Self {
            slot: find.slot as usize,
            cloud: own.cloud,
            wall: find.wall,
            movers,
            shares,
            reaction,
            arm,
            normal,
            belt: wall.belt,
            gap,
            stop: stop * find.sign,
            weight: if cloud.is_fluid { firmness * find.sign } else { 0.0 },
            fineness: 1.0 / cloud.spacing,
            slope: 0.0,
            masses: ((levers * levers * first.inverse_inertia + linear) * reaction
                + f64::from(own.inverse_mass))
            .recip(),
            friction: if cloud.is_fluid {
                0.0
            } else {
                cloud.material.friction_with(&wall.material)
            },
            drag: if is_wet { drag * find.sign } else { 0.0 },
            held: DVec2::ZERO,
            given: DVec2::ZERO,
            place,
        }
    }

    /// What the particle has been given in this round, in N·s.
    pub fn impulse(&self) -> DVec2 {
        self.normal.rotate(self.given)
    }

    /// The particle's velocity against the wall's, along the normal and the tangent.
    #[inline(always)]
    fn slip(&self, lanes: &Lanes, movers: &[Mover]) -> DVec2 {
        let (first, second) = (&movers[self.movers[0]], &movers[self.movers[1]]);
        let wall = first.velocity * self.shares[0]
            + second.velocity * self.shares[1]
            + self.arm.perp() * first.spin;
        let slip = lanes.velocity_of(self.slot).as_dvec2() - wall;
        DVec2::new(slip.dot(self.normal), self.normal.perp_dot(slip) + self.belt)
    }

    #[inline(always)]
    fn give(&mut self, lanes: &mut Lanes, movers: &mut [Mover], along: DVec2) {
        let impulse = self.normal.rotate(along);
        let gain: Vec2 = impulse.as_vec2() * lanes.inverse_mass[self.slot];
        lanes.velocity[0][self.slot] += gain.x;
        lanes.velocity[1][self.slot] += gain.y;
        for (mover, share) in self.movers.into_iter().zip(self.shares) {
            let (mover, share) = (&mut movers[mover], share * self.reaction);
            mover.velocity -= impulse * (share * mover.inverse_mass);
            mover.spin -= self.arm.perp_dot(impulse) * share * mover.inverse_inertia;
        }
        self.given += along;
    }
}
