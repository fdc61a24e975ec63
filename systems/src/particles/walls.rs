//! Whatever particles can touch, as outlines on movers that they can push.
//!
//! A soft body has a mover for each point, and a rigid one has one for all. During the passes those move freely. What they have
//! gained then goes to the body's points as a move, which its own solver answers like that of any other contact.

use std::ops::Range;
use std::sync::LazyLock;

use glam::DVec2;
use hecs::{Or, Satisfies};
use pbd2d_components::body::{
    Dynamics, InPlay, Kinematic, Loose, Places, Points, RestMesh, RigidBody, positions,
};
use pbd2d_components::contacts::{Filter, HalfPlane, OneWay, Surface};
use pbd2d_components::geometry::extent;
use pbd2d_components::settings::Material;
use pbd2d_components::shapes::Elements;
use pbd2d_core::{Asleep, Id, Step, World};

use super::pool::Pool;

/// A point of a solid counts as no lighter than this share of their mean.
const LEAST_MASS: f64 = 0.4;

/// A ground stands as a square that is far larger than the pool.
static SQUARE: LazyLock<RestMesh> = LazyLock::new(|| {
    let points = vec![DVec2::NEG_Y, DVec2::Y, DVec2::new(-2.0, 1.0), DVec2::new(-2.0, -1.0)];
    let elements =
        Elements { points, triangles: vec![[0, 1, 2], [0, 2, 3]], ..Elements::default() };
    elements.try_into().expect("it is a sound mesh")
});

#[derive(Clone, Copy, Default)]
pub struct Mover {
    pub velocity: DVec2,
    /// In radians a second.
    pub spin: f64,
    pub inverse_mass: f64,
    pub inverse_inertia: f64,
    /// Where it is, and the velocity and the spin that it began the substep with.
    pub center: DVec2,
    given: (DVec2, f64),
    /// The mass that it has borrowed from its body as a whole.
    borrowed: f64,
    /// How far it has come in this round.
    shift: DVec2,
    turn: f64,
}

impl Mover {
    fn new(center: DVec2, velocity: DVec2, inverse_mass: f64) -> Self {
        Self { center, velocity, inverse_mass, given: (velocity, 0.0), ..Self::default() }
    }
}

pub struct Wall {
    pub id: Id,
    pub mesh: RestMesh,
    /// Its part of the corners, and its first mover.
    pub corners: Range<usize>,
    pub first_mover: usize,
    pub is_rigid: bool,
    /// Whether particles can move it.
    yields: bool,
    pub is_asleep: bool,
    pub is_sensor: bool,
    pub radius: f64,
    pub belt: f64,
    /// The only side on which it is solid.
    pub up: Option<DVec2>,
    pub filter: Filter,
    pub material: Material,
    /// The inverse of the mass that one particle's width of it has.
    pub lightness: f64,
    pub top_speed: f64,
}

#[derive(Default)]
pub struct Walls {
    /// By id.
    pub list: Vec<Wall>,
    /// Where their points are as the round begins.
    pub corners: Vec<DVec2>,
    pub movers: Vec<Mover>,
    /// The rigid bodies that may be met in this frame, each with whether its points follow it.
    rigid: Vec<(Id, bool)>,
}

type Collider<'a> = (
    (&'a Id, Places<'a>, &'a RestMesh),
    (&'a Surface, &'a Dynamics),
    (Satisfies<&'a Asleep>, Satisfies<&'a OneWay>, Option<&'a RigidBody>),
);

pub fn overlap(first: (DVec2, DVec2), second: (DVec2, DVec2), margin: f64) -> bool {
    (first.0 - margin).cmple(second.1).all() && (second.0 - margin).cmple(first.1).all()
}

pub fn top_speed(velocities: &[DVec2]) -> f64 {
    velocities.iter().fold(DVec2::ZERO, |most, own| most.max(own.abs())).length()
}

impl Walls {
    /// Takes those that are near the pool, as they began the substep.
    pub fn read(&mut self, world: &World, pool: &Pool, step: &Step) {
        (_, _, _) = (self.list.clear(), self.corners.clear(), self.movers.clear());
        for collider in &mut world.ecs().query::<Collider>().with::<InPlay>().without::<&Loose>() {
            self.add_collider(world, collider, pool, step);
        }
        for (id, ground) in &mut world.ecs().query::<(&Id, &HalfPlane)>() {
            self.add_ground(world, *id, ground, pool, step);
        }
        self.list.sort_unstable_by_key(|wall| wall.id);
    }

    /// Leaves nothing of an earlier frame.
    pub fn forget(&mut self) {
        self.rigid.clear();
    }

    /// Adds the rigid bodies that the pool may meet. Their points follow them within a frame only if they are asked for as that begins.
    pub fn find_rigid(&mut self, world: &mut World, pool: &Pool, step: &Step) {
        let bodies =
            world.ecs_mut().query_mut::<(&Id, &mut Points, &Surface, Satisfies<&Asleep>)>();
        for (id, points, surface, is_asleep) in bodies.with::<&RigidBody>() {
            let travel = 2.0 * step.frame_dt() * (pool.top_speed + top_speed(points.velocities()));
            let margin = surface.radius() + 4.0 * pool.widest + travel;
            if overlap(extent(points.positions().iter().copied()), pool.bounds, margin) {
                let follows = !is_asleep && step.substep() == 0;
                _ = follows.then(|| points.arrays_mut());
                self.rigid.push((*id, follows));
            }
        }
        self.rigid.sort_unstable_by_key(|(id, follows)| (*id, !follows));
        self.rigid.dedup_by_key(|(id, _)| *id);
    }

    fn add_collider(
        &mut self,
        world: &World,
        collider: <Collider<'_> as hecs::Query>::Item<'_>,
        pool: &Pool,
        step: &Step,
    ) {
        let ((&id, places, mesh), (surface, dynamics), (is_asleep, is_one_way, rigid)) = collider;
        let known = || self.rigid.binary_search_by_key(&id, |(id, _)| *id).ok();
        let Some(is_free) = rigid.map_or(Some(!is_asleep), |_| known().map(|at| self.rigid[at].1))
        else {
            return;
        };
        let (to, h) = (positions(places), step.dt());
        let (from, velocities) = match places {
            Or::Left(points) | Or::Both(points, _) => (points.previous(), points.velocities()),
            Or::Right(obstacle) => (obstacle.previous(), obstacle.velocities()),
        };
        let is_stale = rigid.is_some_and(|rigid| rigid.is_left_alone && step.substep() == 0);
        let (from, speed) = (if is_free && !is_stale { from } else { to }, top_speed(velocities));
        let margin = surface.radius() + 2.0 * pool.widest + 2.0 * h * (pool.top_speed + speed);
        if !overlap(extent(to.iter().copied()), pool.bounds, margin) {
            return;
        }

        let (first_corner, first_mover) = (self.corners.len(), self.movers.len());
        let points = places.left().filter(|_| is_free && !surface.is_sensor());
        let lightness = match points.filter(|_| rigid.is_some()) {
            Some(points) => {
                let free = f64::from(u8::from(points.pinned().len() < 2));
                let center =
                    from.iter().zip(points.masses()).map(|(at, mass)| *at * *mass).sum::<DVec2>();
                let mut mover =
                    Mover::new(center / points.mass(), points.velocity(), free / points.mass());
                (mover.spin, mover.inverse_inertia) =
                    (points.spin().to_radians(), free / points.inertia());
                mover.given.1 = mover.spin;
                self.movers.push(mover);
                let outline = mesh.boundary().mean_length * mesh.boundary().segments.len() as f64;
                mover.inverse_mass * (outline / pool.widest).max(3.0)
            }
            None => {
                let inverse =
                    |point: usize| points.map_or(0.0, |points| points.inverse_masses()[point]);
                let mover =
                    |point| Mover::new(from[point], (to[point] - from[point]) / h, inverse(point));
                self.movers.extend((0..to.len()).map(mover));
                let movers = &mut self.movers[first_mover..];
                points
                    .filter(|_| !mesh.triangles().is_empty())
                    .inspect(|points| lend_mass(points, movers));
                let boundary = mesh.boundary();
                let sum = boundary
                    .segments
                    .iter()
                    .map(|segment| movers[segment.ends[0] as usize].inverse_mass)
                    .sum::<f64>();
                sum / boundary.segments.len().max(1) as f64
                    * (boundary.mean_length / pool.widest).max(1.0)
            }
        };
        self.corners.extend(from);
        let up = |obstacle: &Kinematic| obstacle.pose(world, id, step.start_time()).turn(DVec2::Y);
        self.list.push(Wall {
            id,
            mesh: mesh.clone(),
            corners: first_corner..self.corners.len(),
            first_mover,
            is_rigid: points.is_some() && rigid.is_some(),
            yields: points.is_some(),
            is_asleep,
            is_sensor: surface.is_sensor(),
            radius: surface.radius(),
            belt: surface.belt(),
            up: places.right().filter(|_| is_one_way).map(up),
            filter: surface.filter,
            material: dynamics.material.clone(),
            lightness,
            top_speed: speed,
        });
    }

    fn add_ground(&mut self, world: &World, id: Id, ground: &HalfPlane, pool: &Pool, step: &Step) {
        let [from, to] =
            [step.start_time(), step.end_time()].map(|time| ground.pose(world, id, time));
        let ((min, max), h) = (pool.bounds, step.dt());
        let middle = from.undo(min.midpoint(max));
        let slide = (to.apply(middle) - from.apply(middle)).length();
        let size = 2.0
            * (min.distance(max) + middle.x.abs() + 4.0 * pool.widest + pool.top_speed * h + slide);
        let (first_corner, first_mover) = (self.corners.len(), self.movers.len());
        for corner in SQUARE.positions().iter().map(|corner| *corner * size + middle.with_x(0.0)) {
            self.corners.push(from.apply(corner));
            self.movers.push(Mover::new(
                from.apply(corner),
                (to.apply(corner) - from.apply(corner)) / h,
                0.0,
            ));
        }
        self.list.push(Wall {
            id,
            mesh: SQUARE.clone(),
            corners: first_corner..self.corners.len(),
            first_mover,
            is_rigid: false,
            yields: false,
            is_asleep: false,
            is_sensor: false,
            radius: 0.0,
            belt: 0.0,
            up: None,
            filter: ground.filter,
            material: ground.material.clone(),
            lightness: 0.0,
            top_speed: self.movers[first_mover..]
                .iter()
                .map(|own| own.velocity.length())
                .fold(0.0, f64::max),
        });
    }

    pub fn advance(&mut self, dt: f64) {
        for mover in &mut self.movers {
            (mover.shift, mover.turn) =
                (mover.shift + mover.velocity * dt, mover.turn + mover.spin * dt);
        }
    }

    /// Puts the corners where the movers have taken them.
    pub fn end_round(&mut self) {
        for wall in &self.list {
            let (corners, movers) =
                (&mut self.corners[wall.corners.clone()], &self.movers[wall.first_mover..]);
            if wall.is_rigid {
                let Mover { center, shift, turn, .. } = movers[0];
                let heading = DVec2::new(1.0, turn).normalize();
                corners
                    .iter_mut()
                    .for_each(|at| *at = center + shift + heading.rotate(*at - center));
            } else {
                corners.iter_mut().zip(movers).for_each(|(at, mover)| *at += mover.shift);
            }
        }
        for mover in &mut self.movers {
            (mover.center, mover.turn) = (mover.center + std::mem::take(&mut mover.shift), 0.0);
        }
    }

    /// Moves the points of bodies by what their movers have gained, as if that had been there for the whole substep.
    pub fn write(&self, world: &mut World, h: f64) {
        for wall in self.list.iter().filter(|wall| wall.yields) {
            let movers = &self.movers[wall.first_mover..]
                [..if wall.is_rigid { 1 } else { wall.corners.len() }];
            let is_pushed = movers.iter().any(|mover| (mover.velocity, mover.spin) != mover.given);
            let Some(points) = points_of(world, wall.id).filter(|_| is_pushed) else { continue };
            let center = points.center();
            let gain = |mover: &Mover, at: DVec2| {
                mover.velocity - mover.given.0 + (at - center).perp() * (mover.spin - mover.given.1)
            };
            let (mut impulse, mut moment) = (DVec2::ZERO, 0.0);
            for (mover, at) in
                movers.iter().zip(points.positions()).filter(|(mover, _)| mover.borrowed > 0.0)
            {
                let owed = gain(mover, *at) * mover.borrowed;
                (impulse, moment) = (impulse + owed, moment + (*at - center).perp_dot(owed));
            }
            let (drift, spin) = (
                impulse / points.mass(),
                if moment == 0.0 { 0.0 } else { moment / points.inertia() },
            );
            let points = points.arrays_mut();
            let each =
                points.positions.iter_mut().zip(points.inverse_masses).zip(movers.iter().cycle());
            for ((at, _), mover) in each.filter(|((_, inverse_mass), _)| **inverse_mass > 0.0) {
                *at += (gain(mover, *at) + drift + (*at - center).perp() * spin) * h;
            }
        }
    }

    /// Puts the corners of bodies where their own solvers have left them. Returns whether there are any.
    pub fn catch_up(&mut self, world: &mut World) -> bool {
        for wall in self.list.iter().filter(|wall| wall.yields) {
            if let Some(points) = points_of(world, wall.id) {
                self.corners[wall.corners.clone()].copy_from_slice(points.positions());
            }
        }
        self.list.iter().any(|wall| wall.yields)
    }
}

/// Gives the light points of a solid some mass that moves with the whole. By itself, such a point would be flung through its body.
fn lend_mass(points: &Points, movers: &mut [Mover]) {
    let (least, mut whole) = (LEAST_MASS * points.mass() / movers.len() as f64, None);
    for (mover, at) in movers
        .iter_mut()
        .zip(points.positions())
        .filter(|(mover, _)| mover.inverse_mass * least > 1.0)
    {
        let (center, velocity, spin) = *whole.get_or_insert_with(|| {
            (points.center(), points.velocity(), points.spin().to_radians())
        });
        let borrowed = least - 1.0 / mover.inverse_mass;
        let velocity =
            mover.velocity.lerp(velocity + (*at - center).perp() * spin, borrowed / least);
        *mover = Mover { borrowed, ..Mover::new(mover.center, velocity, 1.0 / least) };
    }
}

fn points_of(world: &mut World, id: Id) -> Option<&mut Points> {
    let entity = world.entity(id)?;
    world.ecs_mut().query_one_mut::<&mut Points>(entity).ok()
}
