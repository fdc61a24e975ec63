//! Frames, bodies and points as rigid things that an impulse can move.

use glam::DVec2;
use hecs::Entity;
use pbd2d_components::{
    Points, RestMesh,
    constraints::ShapeGroups,
    frame_pose,
    geometry::{Pose, angle_between, direction},
    goals::{Carrier, Fit},
};
use pbd2d_core::{Step, World};

/// What one [`Carrier`] is to the solver.
pub struct Proxy {
    carrier: Carrier,
    entity: Option<Entity>,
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
}

impl Proxy {
    /// Applies an impulse at the pivot and an angular one, each times the substep.
    #[inline]
    pub fn push(&mut self, impulse: DVec2, angular: f64) {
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
                _ => Some(Fit::of(mesh.positions(), points.masses(), places).pose),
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
        let is_rigid = |entity| world.ecs().satisfies::<&ShapeGroups>(entity);
        let found = self.with_points(world, |points, mesh| match self.carrier {
            Carrier::Point(_, point) => {
                let at = points.positions()[point as usize];
                (Pose::new(at, 0.0), at, [points.inverse_masses()[point as usize], 0.0])
            }
            _ => respond(points, mesh, || self.entity.is_some_and(is_rigid)),
        });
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
        self.with_points(world, |points, _| {
            let points = points.arrays_mut();
            if let Carrier::Point(_, point) = self.carrier {
                points.positions[point as usize] += self.shift;
                return;
            }
            let (pivot, turn) = (self.pivot - self.shift, direction(self.spin) - DVec2::X);
            for (position, inverse_mass) in points.positions.iter_mut().zip(points.inverse_masses) {
                if *inverse_mass > 0.0 {
                    *position += self.shift + turn.rotate(*position - pivot);
                }
            }
        });
    }
}

/// A body's pose, its pivot, and its inverse mass and inertia.
///
/// A body with one hard lock turns about it. One with more does not move as a whole, unless it is
/// soft and mostly free. Its free points then move as if all were, and the locks hold the rest back.
fn respond(
    points: &mut Points,
    mesh: &RestMesh,
    is_rigid: impl Fn() -> bool,
) -> (Pose, DVec2, [f64; 2]) {
    let points = points.arrays_mut();
    let fit = Fit::of(mesh.positions(), points.masses, points.positions.iter().copied());
    let invert = |value: f64| if value.is_normal() { 1.0 / value } else { 0.0 };
    let locked = || points.pinned.iter().map(|point| points.masses[*point as usize]).sum::<f64>();
    match points.pinned {
        [pin] => {
            let pivot = points.positions[*pin as usize];
            let inertia = fit.inertia + fit.mass * pivot.distance_squared(fit.center);
            (fit.pose, pivot, [0.0, invert(inertia)])
        }
        [_, ..] if is_rigid() || 2.0 * locked() > fit.mass => (fit.pose, fit.center, [0.0; 2]),
        _ => (fit.pose, fit.center, [fit.mass, fit.inertia].map(invert)),
    }
}

/// One proxy for each carrier that a goal names, sorted by carrier.
#[derive(Default)]
pub struct Proxies(pub Vec<Proxy>);

impl Proxies {
    pub fn enrol(&mut self, world: &World, carriers: impl Iterator<Item = Carrier>) {
        self.0.clear();
        self.0.extend(carriers.map(|carrier| Proxy {
            carrier,
            entity: carrier.body().and_then(|body| world.entity(body)),
            in_use: false,
            start: Pose::IDENTITY,
            pose: Pose::IDENTITY,
            pivot: DVec2::ZERO,
            inverse_mass: 0.0,
            inverse_inertia: 0.0,
            shift: DVec2::ZERO,
            spin: 0.0,
            turned: 0.0,
        }));
        self.0.sort_unstable_by_key(|proxy| proxy.carrier);
        self.0.dedup_by_key(|proxy| proxy.carrier);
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
        self.0.iter().filter(|proxy| proxy.in_use).for_each(|proxy| proxy.write(world));
    }
}
