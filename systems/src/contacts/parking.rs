//! Obstacles that stand still with no body near are put to sleep, and every system passes over them. So a level costs what
//! its bodies can reach, however large it is.
//!
//! Which ones sleep is state. The tree that finds them again is a cache.

use glam::DVec2;
use hecs::Satisfies;
use pbd2d_components::body::{Dynamics, Kinematic, Motion, Points, RestMesh, RigidBody, lineage};
use pbd2d_components::contacts::Surface;
use pbd2d_components::geometry::extent;
use pbd2d_components::settings::Physics;
use pbd2d_core::{Asleep, Id, Step, World};

use crate::maths::box_tree::{BoxTree, Corners, meet, pad};

/// So few obstacles cost less than looking after them would.
const FEW: usize = 32;
/// Obstacles are awake within this many metres of where a body can get in a frame. They are woken from twice as far, so
/// that this is seldom needed, and left awake up to three times as far.
const MARGIN: f64 = 1.0;
/// Frames from one look for obstacles to put to sleep to the next.
const INTERVAL: u64 = 30;

#[derive(Default)]
pub(super) struct Parked {
    /// It may still list some that have been woken from outside.
    tree: BoxTree<()>,
    /// How many slept when that was last looked at.
    count: usize,
    /// Whether any ever had a restitution, or bare edges. One may be woken in mid-frame, and then need those systems.
    pub may_bounce: bool,
    pub may_be_bare: bool,
    found: Vec<Id>,
    bodies: BoxTree<()>,
}

fn is_parked(world: &World, id: Id) -> bool {
    world.entity(id).is_some_and(|entity| world.ecs().satisfies::<(&Kinematic, &Asleep)>(entity))
}

fn count_parked(world: &World) -> usize {
    world.ecs().query::<()>().with::<(&Kinematic, &Asleep)>().iter().len()
}

fn box_of(obstacle: &Kinematic, surface: &Surface) -> Corners {
    pad(extent(obstacle.positions().iter().copied()), surface.radius())
}

/// The furthest that a body's speed takes it in a frame, twice over.
fn travel(points: &Points, dt: f64) -> f64 {
    let most = |values: &[DVec2]| {
        values.iter().fold(DVec2::ZERO, |most, value| most.max(value.abs())).max_element()
    };
    2.0 * dt * (most(points.velocities()) + most(points.pushes()) * dt)
}

fn reach(points: &Points, surface: &Surface, dt: f64) -> Corners {
    pad(extent(points.positions().iter().copied()), surface.radius() + travel(points, dt))
}

/// Enters an obstacle that a snapshot has brought back asleep.
pub(super) fn derive(world: &mut World, id: Id) {
    if is_parked(world, id) {
        world.with_resource(|world, parked: &mut Parked| parked.enter(world, id));
    }
}

pub(super) fn update(world: &mut World, step: &Step) {
    let is_due = step.substep() == 0 && step.frame().is_multiple_of(INTERVAL);
    let is_due = is_due
        && world.ecs().query::<()>().with::<&Kinematic>().without::<&Asleep>().iter().len() > FEW;
    if !is_due && world.resource::<Parked>().is_none() {
        return;
    }
    let margin = MARGIN * Physics::of(world).length_scale;
    world.with_resource(|world, parked: &mut Parked| {
        // Those that were woken from outside count as well.
        let mut is_changed = step.substep() == 0 && count_parked(world) != parked.count;
        is_changed |= is_due && parked.put_to_sleep(world, step, 3.0 * margin);
        parked.tree.settle();
        if is_changed | parked.wake(world, step, margin) {
            parked.count = count_parked(world);
            world.revise();
        }
    });
}

impl Parked {
    fn enter(&mut self, world: &World, id: Id) {
        let Some(entity) = world.entity(id) else { return };
        if let Ok((obstacle, surface, mesh, dynamics)) =
            world.ecs().query_one::<(&Kinematic, &Surface, &RestMesh, &Dynamics)>(entity).get()
        {
            self.tree.put(id, |()| (box_of(obstacle, surface), 0.0));
            self.may_bounce |= dynamics.material.restitution > 0.0;
            self.may_be_bare |=
                mesh.boundary().segments.len() > mesh.boundary().solid_count as usize;
        }
    }

    /// Returns whether there were any.
    fn put_to_sleep(&mut self, world: &mut World, step: &Step, margin: f64) -> bool {
        self.bodies
            .retain(|id| world.get::<Surface>(id).is_some() && world.get::<Points>(id).is_some());
        for (id, points, surface) in world.ecs_mut().query_mut::<(&Id, &Points, &Surface)>() {
            self.bodies.put(*id, |()| (pad(reach(points, surface, step.frame_dt()), margin), 0.0));
        }
        self.bodies.settle();
        let now = step.start_time();
        for (&id, obstacle, surface, mesh) in &mut world
            .ecs()
            .query::<(&Id, &mut Kinematic, &Surface, &RestMesh)>()
            .without::<&Asleep>()
        {
            let own = box_of(obstacle, surface);
            let is_carried = || {
                lineage(world, id)
                    .any(|id| world.get::<Motion>(id).is_some_and(|motion| !motion.is_over(now)))
            };
            if obstacle.motion.is_over(now)
                && self.bodies.search(|other| meet(own, other)).next().is_none()
                && !is_carried()
            {
                obstacle.stop_at(mesh, obstacle.pose(world, id, now));
                self.found.push(id);
            }
        }
        let is_any = !self.found.is_empty();
        while let Some(id) = self.found.pop() {
            self.enter(world, id);
            world.put_to_sleep(id);
        }
        is_any
    }

    /// Returns whether there were any. Within a frame, only a soft body that has become fast can need more.
    fn wake(&mut self, world: &mut World, step: &Step, margin: f64) -> bool {
        if self.tree.len() == 0 {
            return false;
        }
        let (is_first, dt) = (step.substep() == 0, step.frame_dt());
        let mut bodies =
            world.ecs().query::<(&Points, &Surface, Satisfies<&RigidBody>)>().without::<&Asleep>();
        for (points, surface, is_rigid) in &mut bodies {
            if is_first || !is_rigid && travel(points, dt) > margin {
                let near = pad(reach(points, surface, dt), margin);
                if self.tree.search(|other| meet(near, other)).any(|(id, ())| is_parked(world, *id))
                {
                    self.found.extend(
                        self.tree.search(|other| meet(pad(near, margin), other)).map(|(id, ())| id),
                    );
                }
            }
        }
        drop(bodies);
        let is_any = !self.found.is_empty();
        for id in self.found.drain(..) {
            self.tree.remove(id);
            // After a rewind, an id may be that of something else.
            is_parked(world, id).then(|| world.wake(id));
        }
        is_any
    }
}
