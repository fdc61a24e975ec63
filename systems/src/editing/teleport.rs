//! Jumping an entity and its members to another place.

use glam::DVec2;
use pbd2d_components::body::{Frame, Kinematic, Motion, Places, Points, frame_pose, positions};
use pbd2d_components::contacts::{HalfPlane, Surface};
use pbd2d_components::geometry::{Pose, extent};
use pbd2d_components::joints::{JointGraph, Locks};
use pbd2d_components::sleep::wake_islands;
use pbd2d_core::{Asleep, Id, Result, World, check};

use crate::queries::Probe;

pub(super) fn teleport(world: &mut World, entity: Id, to: DVec2, turn: f64) -> Result<()> {
    check::field("to", &to, |_| Ok(()))?;
    check::field("turn", &turn, |_| Ok(()))?;
    let members = world.members(entity);
    let from = origin(world, entity, &members).ok_or_else(|| world.lacks(entity, "place"))?;
    let by = Pose::new(to, turn).nest(Pose { at: -from, ..Pose::IDENTITY });

    let graph = JointGraph::of(world);
    let mut moved =
        Vec::from_iter([entity].iter().chain(&members).flat_map(|id| graph.assembly(id)).copied());
    moved.sort_unstable();
    moved.dedup();
    if !members.is_empty() && world.get::<Motion>(entity).is_none() {
        world.insert(entity, (Motion::new(Frame::default(), world),));
    }
    let has_frame = move_courses(world, entity, by);
    let carries = |frame: Id| has_frame && (frame == entity || members.contains(&frame));
    for &id in &moved {
        move_points(world, id, by, carries);
    }
    world.renew(entity);
    moved
        .iter()
        .filter(|id| **id != entity && !members.contains(id))
        .for_each(|id| world.renew(*id));
    moved.into_iter().for_each(|id| wake_around(world, id));
    Ok(())
}

/// The place that is brought to the target.
fn origin(world: &World, entity: Id, members: &[Id]) -> Option<DVec2> {
    let now = world.time();
    let of_body = || Some(world.get::<Points>(entity)?.center());
    let of_obstacle = || Some(world.get::<Kinematic>(entity)?.pose(world, entity, now).at);
    let of_ground = || Some(world.get::<HalfPlane>(entity)?.surface(world, entity).0);
    let of_members = || {
        let bodies = members.iter().filter_map(|id| world.get::<Points>(*id));
        let (mass, moment) = bodies.fold((0.0, DVec2::ZERO), |(mass, moment), own| {
            (mass + own.mass(), moment + own.center() * own.mass())
        });
        (mass > 0.0).then(|| moment / mass)
    };
    let of_frame = || {
        (!members.is_empty() || world.get::<Motion>(entity).is_some())
            .then(|| frame_pose(world, entity, now).at)
    };
    of_body().or_else(of_obstacle).or_else(of_ground).or_else(of_members).or_else(of_frame)
}

/// Moves the entity's frame and returns true, or else the courses of its obstacle and its ground.
fn move_courses(world: &mut World, entity: Id, by: Pose) -> bool {
    let (now, within) = (world.time(), |frame: Pose| frame.inverse().nest(by).nest(frame));
    let own = frame_pose(world, entity, now);
    if let Some(motion) = world.get_mut::<Motion>(entity) {
        motion.displace(within(own.nest(motion.pose(now).inverse())));
        return true;
    }
    world
        .get_mut::<Kinematic>(entity)
        .into_iter()
        .for_each(|obstacle| obstacle.motion.displace(within(own)));
    world
        .get_mut::<HalfPlane>(entity)
        .into_iter()
        .for_each(|ground| ground.motion.displace(within(own)));
    false
}

fn move_points(world: &mut World, id: Id, by: Pose, carries: impl Fn(Id) -> bool) {
    if let Some(points) = world.get_mut::<Points>(id).map(Points::arrays_mut) {
        points
            .positions
            .iter_mut()
            .chain(points.previous)
            .for_each(|place| *place = by.apply(*place));
        points.velocities.iter_mut().for_each(|velocity| *velocity = by.turn(*velocity));
    }
    let Some(mut locks) = world.get_mut::<Locks>(id).map(std::mem::take) else { return };
    for anchor in locks.all_mut() {
        (anchor.target, anchor.goal) =
            (by.apply(anchor.target), anchor.goal.map(|goal| by.apply(goal)));
        if let Some((frame, place)) = anchor.frame.as_mut().filter(|(frame, _)| !carries(*frame)) {
            *place = frame_pose(world, *frame, world.time()).undo(anchor.target);
        }
    }
    world.insert(id, (locks,));
}

/// Wakes what an obstacle has landed on. A body does that itself.
fn wake_around(world: &mut World, id: Id) {
    let Some(entity) = world.entity(id).filter(|_| world.get::<Kinematic>(id).is_some()) else {
        return;
    };
    let Ok(((min, max), radius)) = world
        .ecs()
        .query_one::<(Places, &Surface)>(entity)
        .get()
        .map(|(places, surface)| (extent(positions(places).iter().copied()), surface.radius()))
    else {
        return;
    };
    if world.has::<(&Points, &Asleep)>() {
        let mut near = world.entities_in_box(min - radius, max + radius);
        near.retain(|id| world.get::<Points>(*id).is_some());
        wake_islands(world, &near);
    }
}
