//! Frames, bodies and points as rigid things that an impulse can move.
//!
//! A body's pose is that of the rest shape that fits it best, at whatever size. To turn that pose, each point
//! is moved as its place in that shape is, which is the least move that does so. A crumpled body thus turns
//! its frame at almost no cost, and is not swung round whenever the frame jumps.

use std::collections::BTreeMap;

use glam::DVec2;
use hecs::Entity;
use pbd2d_components::body::{Points, PointsMut, RestMesh, RigidBody, frame_pose};
use pbd2d_components::constraints::ShapeGroups;
use pbd2d_components::geometry::{Fit, Pose, angle_between, direction};
use pbd2d_components::goals::Carrier;
use pbd2d_components::joints::JointGraph;
use pbd2d_core::{Step, World};

/// The least size that a fit counts for, so that a body which has lost all shape still has an inertia.
const LEAST_SCALE: f64 = 1e-3;
/// A body has crumpled once its fit is below this size.
const CRUMPLED: f64 = 0.5;

/// What one [`Carrier`] is to the solver.
pub struct Proxy {
    carrier: Carrier,
    entity: Option<Entity>,
    /// Whether it is a rigid body, or a point of one.
    pub is_rigid: bool,
    /// The bodies that move with it: its own, or all those of its assembly.
    parts: Vec<Entity>,
    /// The index of the next proxy of the same assembly, round in a ring.
    next: usize,
    /// Whether a term needs it in this substep.
    in_use: bool,
    /// Its pose when the substep began.
    pub start: Pose,
    /// Its pose as the solver has it.
    pub pose: Pose,
    /// The place about which it turns.
    pub pivot: DVec2,
    pub inverse_mass: f64,
    pub inverse_inertia: f64,
    /// How far it has been moved since it was read, in metres.
    shift: DVec2,
    /// How far it has been turned since it was read, in radians.
    pub spin: f64,
    /// The same since the substep began.
    turned: f64,
    /// The fit of a body on its own, as it was read.
    fit: Option<Fit>,
    is_crumpled: bool,
}

impl Proxy {
    #[inline]
    fn push(&mut self, impulse: DVec2, angular: f64) {
        let (shift, spin) = (impulse * self.inverse_mass, angular * self.inverse_inertia);
        if spin != 0.0 {
            let turn = Pose { at: self.pivot, heading: direction(spin) };
            self.pose = turn.nest(Pose { at: self.pose.at - self.pivot, ..self.pose });
            self.spin += spin;
        }
        self.pose.at += shift;
        self.pivot += shift;
        self.shift += shift;
    }

    /// Whether its frame may jump by any angle from one moment to the next.
    #[inline]
    pub fn is_crumpled(&self) -> bool {
        self.is_crumpled
    }

    /// How far it has turned since the substep began, in radians.
    #[inline]
    pub fn turned(&self) -> f64 {
        self.turned + self.spin
    }

    /// Its pose at `time`, with its points taken `back` seconds along their velocities.
    fn locate(&self, world: &World, time: f64, back: f64) -> Pose {
        let found = self.with_points(world, |points, mesh| {
            let moving = points.positions().iter().zip(points.velocities());
            let mut places = moving.map(|(place, velocity)| *place - *velocity * back);
            match self.carrier {
                Carrier::Point(_, point) => places.nth(point as usize).map(|at| Pose::new(at, 0.0)),
                _ => {
                    let all = points.masses().iter().zip(mesh.positions()).zip(places);
                    Some(Fit::from_iter(all.map(|((mass, rest), at)| (*mass, *rest, at))).pose())
                }
            }
        });
        found.flatten().unwrap_or_else(|| frame_pose(world, self.carrier.entity(), time - back))
    }

    fn with_points<R>(
        &self,
        world: &World,
        work: impl FnOnce(&mut Points, &RestMesh) -> R,
    ) -> Option<R> {
        let mut query = world.ecs().query_one::<(&mut Points, &RestMesh)>(self.entity?);
        query.get().ok().map(|(points, mesh)| work(points, mesh))
    }

    fn read(&mut self, world: &World, time: f64) {
        let found = match self.carrier {
            Carrier::Point(_, point) => self.with_points(world, |points, _| {
                let at = points.positions()[point as usize];
                (Pose::new(at, 0.0), at, [points.inverse_masses()[point as usize], 0.0])
            }),
            _ => self.respond(world),
        };
        let frame = || (frame_pose(world, self.carrier.entity(), time), DVec2::ZERO, [0.0; 2]);
        (self.pose, self.pivot, [self.inverse_mass, self.inverse_inertia]) =
            found.unwrap_or_else(frame);
        self.turned = angle_between(self.start.heading, self.pose.heading);
        (self.shift, self.spin) = (DVec2::ZERO, 0.0);
    }

    fn write(&self, world: &World) {
        if self.shift == DVec2::ZERO && self.spin == 0.0 {
            return;
        }
        if let Carrier::Point(_, point) = self.carrier {
            self.with_points(world, |points, _| {
                points.arrays_mut().positions[point as usize] += self.shift
            });
            return;
        }
        let (pivot, turn) = (self.pivot - self.shift, direction(self.spin) - DVec2::X);
        let similar = self.fit.map(|fit| (fit.centers(), fit.pose().heading * fit.scale()));
        for part in &self.parts {
            let mut query = world.ecs().query_one::<(&mut Points, &RestMesh)>(*part);
            let Ok((points, mesh)) = query.get() else { continue };
            let PointsMut { positions, inverse_masses, .. } = points.arrays_mut();
            for ((position, w), rest) in
                positions.iter_mut().zip(inverse_masses).zip(mesh.positions())
            {
                let fitted = similar.map_or(*position, |([rest_center, center], similarity)| {
                    center + similarity.rotate(*rest - rest_center)
                });
                if *w > 0.0 {
                    *position += self.shift + turn.rotate(fitted - pivot);
                }
            }
        }
    }

    /// A body's pose, and the pivot and the inverse mass and inertia of all its parts.
    ///
    /// With one hard lock they turn about it. With more they do not move as a whole, unless the body is
    /// soft and mostly free. Its free points then move as if all were, and the locks hold the rest back.
    fn respond(&mut self, world: &World) -> Option<(Pose, DVec2, [f64; 2])> {
        let own = self.with_points(world, |points, mesh| points.fit(mesh.positions()))?;
        let (pose, mut whole) = (own.pose(), own);
        let (mut pins, mut pin, mut locked) = (0, DVec2::ZERO, 0.0);
        // By how much the points of rigid parts overstate their inertia.
        let mut excess = 0.0;
        for &part in &self.parts {
            let mut points = world.ecs().get::<&mut Points>(part).ok()?;
            if points.is_rigid() {
                excess += points.fit(points.positions()).rest_inertia() - points.inertia();
            }
            let points = points.arrays_mut();
            if Some(part) != self.entity {
                let others = points.masses.iter().zip(&*points.positions);
                others.for_each(|(mass, place)| whole.add(*mass, DVec2::ZERO, *place));
            }
            for point in points.pinned.iter().map(|point| *point as usize) {
                (pins, pin, locked) =
                    (pins + 1, points.positions[point], locked + points.masses[point]);
            }
        }
        let (mass, [_, center]) = (whole.mass(), whole.centers());
        let invert = |value: f64| if value.is_normal() { 1.0 / value } else { 0.0 };
        let is_rigid = || {
            self.is_rigid
                || self.parts.len() > 1
                || world.ecs().satisfies::<&ShapeGroups>(self.parts[0])
        };
        self.fit = (self.parts.len() == 1).then_some(own);
        self.is_crumpled = self.fit.is_some_and(|fit| fit.scale() < CRUMPLED) && pins != 1;
        let inertia = match self.fit {
            Some(fit) => fit.rest_inertia() * fit.scale().max(LEAST_SCALE).powi(2),
            None => whole.inertia_about(center),
        } - excess;
        Some(match pins {
            1 => (pose, pin, [0.0, invert(inertia + mass * center.distance_squared(pin))]),
            2.. if is_rigid() || 2.0 * locked > mass => (pose, center, [0.0; 2]),
            _ => (pose, center, [mass, inertia].map(invert)),
        })
    }
}

/// One proxy for each carrier that a goal names, sorted by carrier.
#[derive(Default)]
pub struct Proxies(pub Vec<Proxy>);

impl Proxies {
    pub fn refresh(&mut self, world: &World, carriers: impl Iterator<Item = Carrier>) {
        self.0.clear();
        self.0.extend(carriers.map(|carrier| Proxy {
            carrier,
            entity: carrier.body().and_then(|body| world.entity(body)),
            is_rigid: carrier.body().is_some_and(|body| world.get::<RigidBody>(body).is_some()),
            parts: Vec::new(),
            next: 0,
            in_use: false,
            start: Pose::IDENTITY,
            pose: Pose::IDENTITY,
            pivot: DVec2::ZERO,
            inverse_mass: 0.0,
            inverse_inertia: 0.0,
            shift: DVec2::ZERO,
            spin: 0.0,
            turned: 0.0,
            fit: None,
            is_crumpled: false,
        }));
        self.0.sort_unstable_by_key(|proxy| proxy.carrier);
        self.0.dedup_by_key(|proxy| proxy.carrier);

        let (graph, mut firsts) = (JointGraph::of(world), BTreeMap::new());
        for index in 0..self.0.len() {
            let proxy = &mut self.0[index];
            (proxy.parts, proxy.next) = (proxy.entity.into_iter().collect(), index);
            let Carrier::Body(body) = proxy.carrier else { continue };
            let members = graph.assembly(&body);
            proxy.parts = members.iter().filter_map(|member| world.entity(*member)).collect();
            let first = *firsts.entry(members[0]).or_insert(index);
            self.0[index].next = std::mem::replace(&mut self.0[first].next, index);
        }
    }

    /// The proxies of the same assembly, beginning with this one.
    fn ring(&self, first: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(first), move |index| {
            Some(self.0[*index].next).filter(|next| *next != first)
        })
    }

    /// The first proxy of the same assembly.
    pub fn leader(&self, index: usize) -> usize {
        self.ring(index).min().unwrap_or(index)
    }

    /// Applies an impulse at the pivot and an angular one, each times the substep, to a proxy and to
    /// those that are bonded to it.
    #[inline]
    pub fn push(&mut self, first: usize, impulse: DVec2, angular: f64) {
        let mut index = first;
        loop {
            self.0[index].push(impulse, angular);
            index = self.0[index].next;
            if index == first {
                return;
            }
        }
    }

    #[inline]
    pub fn index(&self, carrier: Carrier) -> usize {
        self.0.partition_point(|proxy| proxy.carrier < carrier).min(self.0.len() - 1)
    }

    #[inline]
    pub fn get(&self, carrier: Carrier) -> &Proxy {
        &self.0[self.index(carrier)]
    }

    /// Begins a substep, with none in use.
    pub fn clear(&mut self) {
        self.0.iter_mut().for_each(|proxy| proxy.in_use = false);
    }

    /// Puts one to use, and notes where it starts.
    pub fn start(&mut self, world: &World, carrier: Carrier, step: &Step) {
        let index = self.index(carrier);
        let proxy = &mut self.0[index];
        if !std::mem::replace(&mut proxy.in_use, true) {
            proxy.start = proxy.locate(world, step.start_time(), 0.0);
        }
    }

    /// Where one was a substep before its start, to judge by its velocity.
    pub fn before(&self, world: &World, carrier: Carrier, step: &Step) -> Pose {
        self.get(carrier).locate(world, step.start_time(), step.dt())
    }

    /// Takes the poses of those in use from the points, and from the frames at `time`.
    pub fn read(&mut self, world: &World, time: f64) {
        self.0.iter_mut().filter(|proxy| proxy.in_use).for_each(|proxy| proxy.read(world, time));
    }

    /// Moves the points as their proxies have been moved.
    pub fn write(&self, world: &World) {
        for (index, proxy) in self.0.iter().enumerate().filter(|(_, proxy)| proxy.in_use) {
            if self.ring(index).all(|other| other >= index || !self.0[other].in_use) {
                proxy.write(world);
            }
        }
    }
}
