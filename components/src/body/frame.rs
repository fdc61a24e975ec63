//! Frames of reference. Their poses are functions of time, so they need no system and are exact in
//! every substep.

use glam::DVec2;
use pbd2d_core::{Build, Component, Error, Id, Phase, Result, World, check, params};
use serde::{Deserialize, Serialize};

use crate::geometry::{Pose, angle_between};

params! {
    /// A frame of reference for the entity's other components and the members of its group.
    /// Bodies start out in it; grounds, obstacles and lock targets keep following it.
    pub struct Frame {
        /// Its origin in the enclosing frame, in metres.
        at: DVec2 = (0.0, 0.0),
        /// In degrees, counter-clockwise.
        angle: f64 = 0.0,
        /// In m/s.
        velocity: DVec2 = (0.0, 0.0),
        /// In degrees a second, about its origin.
        spin: f64 = 0.0,
        /// Shifts and turns that it passes through in straight lines, on top of the above.
        keys: Vec<Key> = [] => Key::check_order,
        /// Whether the keys start over after the last.
        looped: bool = false,
    }
}

params! {
    /// How far a frame has shifted and turned at one time.
    pub struct Key {
        /// In seconds since the entity was built.
        time: f64 = 0.0 => check::non_negative,
        /// In metres.
        shift: DVec2 = (0.0, 0.0),
        /// In degrees, counter-clockwise.
        turn: f64 = 0.0,
    }
}

impl Key {
    /// Refuses keys whose times do not rise.
    pub fn check_order(keys: &[Self]) -> Result<()> {
        match keys.windows(2).position(|pair| pair[1].time <= pair[0].time) {
            Some(index) => Err(Error::input("must be later than the key before")
                .in_field("time")
                .at_index(index + 1)),
            None => Ok(()),
        }
    }
}

impl Component for Frame {
    const PHASE: Phase = Phase::Placement;

    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        entity.insert(Motion::new(self.clone(), entity.world()));
        Ok(())
    }

    fn unbuild(world: &mut World, id: Id) -> Result<bool> {
        Ok(world.take::<Motion>(id).is_some())
    }
}

/// How a frame or a ground moves inside the frame that encloses it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Motion {
    course: Frame,
    /// The time at which the course began.
    since: f64,
}

impl Motion {
    /// A course that begins now.
    pub fn new(course: Frame, world: &World) -> Self {
        Self { course, since: world.time() }
    }

    /// Whether its pose ever changes.
    pub fn moves(&self) -> bool {
        let Frame { velocity, spin, keys, .. } = &self.course;
        *velocity != DVec2::ZERO || *spin != 0.0 || !keys.is_empty()
    }

    /// Whether it stands still from `time` on.
    pub fn is_over(&self, time: f64) -> bool {
        let Frame { velocity, spin, keys, looped, .. } = &self.course;
        *velocity == DVec2::ZERO
            && *spin == 0.0
            && keys.last().is_none_or(|last| !looped && time - self.since >= last.time)
    }

    /// Moves its whole course, past and future, `by` a pose in the enclosing frame.
    pub fn displace(&mut self, by: Pose) {
        let Frame { at, angle, velocity, keys, .. } = &mut self.course;
        (*at, *velocity) = (by.apply(*at), by.turn(*velocity));
        *angle += angle_between(DVec2::X, by.heading).to_degrees();
        keys.iter_mut().for_each(|key| key.shift = by.turn(key.shift));
    }

    /// Whether its course began at exactly this time.
    pub fn began_at(&self, time: f64) -> bool {
        self.since == time
    }

    /// Its pose at `time`, in seconds.
    pub fn pose(&self, time: f64) -> Pose {
        let (at, degrees) = self.placement(time);
        Pose::new(at, degrees)
    }

    fn placement(&self, time: f64) -> (DVec2, f64) {
        let (course, elapsed) = (&self.course, time - self.since);
        let (shift, turn) = self.keyed(elapsed);
        (course.at + course.velocity * elapsed + shift, course.angle + course.spin * elapsed + turn)
    }

    fn keyed(&self, elapsed: f64) -> (DVec2, f64) {
        let keys = &self.course.keys;
        let Some(last) = keys.last() else { return (DVec2::ZERO, 0.0) };
        let time =
            if self.course.looped && last.time > 0.0 { elapsed % last.time } else { elapsed };
        let next = keys.partition_point(|key| key.time <= time);
        let Some(to) = keys.get(next) else { return (last.shift, last.turn) };
        let start = Key::default();
        let from = next.checked_sub(1).map_or(&start, |index| &keys[index]);
        let share =
            if to.time > from.time { (time - from.time) / (to.time - from.time) } else { 1.0 };
        (from.shift.lerp(to.shift, share), from.turn + (to.turn - from.turn) * share)
    }

    /// Replaces the course by one that glides from where it is at `now` to the given placement
    /// within `duration`, and stays there.
    pub fn glide(&mut self, to: DVec2, degrees: f64, now: f64, duration: f64) {
        let (at, angle) = self.placement(now);
        // The short way round, so that 179° to −179° is not a whole turn.
        let turn = libm::remainder(degrees - angle, 360.0);
        let arrival = Key { time: duration, shift: to - at, turn };
        *self = Self { course: Frame::default().at(at).angle(angle).keys([arrival]), since: now };
    }
}

inherited_state!(Motion);

/// The entity and the groups around it, innermost first.
pub fn lineage(world: &World, id: Id) -> impl Iterator<Item = Id> {
    std::iter::successors(Some(id), |id| world.parent(*id))
}

/// Whether the entity's own frame, or any around it, moves.
pub fn is_carried(world: &World, id: Id) -> bool {
    lineage(world, id).any(|id| world.get::<Motion>(id).is_some_and(|motion| motion.moves()))
}

/// The world pose at `time` of the frame in which the components of entity `id` are given.
pub fn frame_pose(world: &World, id: Id, time: f64) -> Pose {
    lineage(world, id).fold(Pose::IDENTITY, |inner, id| {
        let own = world.get::<Motion>(id).map_or(inner, |motion| motion.pose(time).nest(inner));
        Pose { at: own.at + world.offset(id), ..own }
    })
}
