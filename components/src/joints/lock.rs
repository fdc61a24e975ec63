//! Points held at targets.

use glam::DVec2;
use pbd2d_core::{
    Build, Component, Error, Id, Phase, Remap, Result, State, Step, Value, World, check, params,
};
use serde::{Deserialize, Serialize};

use crate::body::{BuildBody, Motion, Points, frame_pose, is_carried, lineage, verify_indices};
use crate::geometry::Pose;

/// How firmly a [`Lock`] holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum LockKind {
    /// The point is exactly at its target, and nothing else moves it.
    #[default]
    Hard,
    /// The point hangs on a spring.
    Soft,
}

impl Value for LockKind {}

params! {
    /// Holds points of the body at targets. A body may have several locks.
    pub struct Lock {
        /// The points to hold.
        points: Vec<u32> = [],
        /// Boxes, each `(min, max)`, whose points are held too.
        inside: Vec<(DVec2, DVec2)> = [] => check::each(check_box),
        /// `Hard` or `Soft`.
        kind: LockKind = LockKind::Hard,
        /// Where a lock of one point holds it. Left out, each point is held where it stands.
        target: Option<DVec2> = None,
        /// The share of the way to its target that a soft lock goes in one pass.
        stiffness: f64 = 1.0 => check::fraction,
        /// Stretch per force of a soft lock, in m/N.
        compliance: f64 = 0.0 => check::non_negative,
        /// The entity whose `Frame` the targets follow. Left out, the nearest one around the body.
        frame: Option<String> = None,
    }
}

fn check_box(corners: &(DVec2, DVec2)) -> Result<()> {
    let ordered = corners.0.cmple(corners.1).all();
    check::require(ordered, "a box is (min, max)", &(corners.0.to_array(), corners.1.to_array()))
}

impl Lock {
    /// The points to hold, in order and each once, with where they stand.
    fn select(&self, points: &Points, placement: Pose) -> Result<Vec<(u32, DVec2)>> {
        if self.points.is_empty() && self.inside.is_empty() {
            return Err(Error::input("a lock needs `points` or `inside`"));
        }
        check::each(|point| points.check_index(*point))(&self.points)
            .map_err(|error| error.in_field("points"))?;
        let boxed = |place: DVec2| {
            // A point on the side of a box is inside it, whatever the rounding of its position.
            let (local, slack) = (placement.undo(place), 1e-12 * (1.0 + place.abs().max_element()));
            self.inside.iter().any(|(min, max)| {
                (local + slack).cmpge(*min).all() && (local - slack).cmple(*max).all()
            })
        };
        let mut chosen = self.points.clone();
        if !self.inside.is_empty() {
            chosen.extend(
                (0..).zip(points.positions()).filter(|(_, at)| boxed(**at)).map(|(point, _)| point),
            );
        }
        chosen.sort_unstable();
        chosen.dedup();
        if self.target.is_some() && chosen.len() != 1 {
            let cause =
                format!("a target is for a lock of one point, and this has {}", chosen.len());
            return Err(Error::input(cause).in_field("target"));
        }
        Ok(chosen.into_iter().map(|point| (point, points.positions()[point as usize])).collect())
    }

    fn followed_frame(&self, entity: &Build<'_>) -> Result<Option<Id>> {
        let world = entity.world();
        let nearest = |id| lineage(world, id).find(|id| world.get::<Motion>(*id).is_some());
        let Some(name) = &self.frame else { return Ok(nearest(entity.id())) };
        let named = entity.find(name).and_then(|id| {
            nearest(id).ok_or_else(|| Error::input(format!("the entity {name:?} has no Frame")))
        });
        named.map(Some).map_err(|error| error.in_field("frame"))
    }
}

impl Component for Lock {
    const PHASE: Phase = Phase::Links;
    const REPEATABLE: bool = true;

    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        entity.mesh()?;
        let (world, id) = (entity.world(), entity.id());
        let is_hard = self.kind == LockKind::Hard;
        let placement = frame_pose(world, id, world.time());
        let chosen = world
            .get::<Points>(id)
            .map_or(Ok(Vec::new()), |points| self.select(&points, placement))?;
        let frame = self.followed_frame(entity)?;
        let frame_moves = frame.is_some_and(|frame| is_carried(world, frame));
        let followed = frame.map(|frame| (frame, frame_pose(world, frame, world.time())));

        let mut locks = entity.get_mut::<Locks>().map(std::mem::take).unwrap_or_default();
        let anchors = if is_hard { &mut locks.hard } else { &mut locks.soft };
        anchors.extend(chosen.iter().map(|&(point, stands)| {
            let target = self.target.map_or(stands, |target| placement.apply(target));
            let frame = followed.map(|(frame, pose)| (frame, pose.undo(target)));
            Anchor {
                frame,
                stiffness: self.stiffness,
                compliance: self.compliance,
                ..Anchor::at(point, target)
            }
        }));
        if let Some(points) = entity.get_mut::<Points>().filter(|_| is_hard) {
            points.pin_more(chosen.iter().map(|(point, _)| *point));
        }
        entity.insert(locks);

        entity.needs(if is_hard { "Lock(kind: Hard)" } else { "Lock(kind: Soft)" });
        if frame_moves {
            entity.needs("a Lock in a moving Frame");
        }
        if chosen.is_empty() {
            entity.warn(Error::input("no point lies in these boxes").in_field("inside"));
        }
        if is_hard && (self.stiffness, self.compliance) != (1.0, 0.0) {
            entity
                .warn(Error::input("stiffness and compliance have no effect without `kind: Soft`"));
        }
        Ok(())
    }

    fn unbuild(world: &mut World, id: Id) -> Result<bool> {
        let had = world.take::<Locks>(id).is_some_and(|locks| locks.all().next().is_some());
        world.get_mut::<Points>(id).into_iter().for_each(|points| Locks::default().pin(points));
        Ok(had)
    }
}

/// One held point.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Anchor {
    /// The point.
    pub point: u32,
    /// Where it is held now.
    pub target: DVec2,
    /// Where the target is to be by the end of the frame, if code has moved it.
    pub goal: Option<DVec2>,
    /// The frame that the target follows, and the target's place in it.
    pub frame: Option<(Id, DVec2)>,
    /// As in [`Lock`].
    pub stiffness: f64,
    /// As in [`Lock`].
    pub compliance: f64,
    /// The XPBD multiplier of this substep.
    #[serde(skip)]
    pub multiplier: DVec2,
}

impl Anchor {
    /// A hard hold on a point.
    pub fn at(point: u32, target: DVec2) -> Self {
        let multiplier = DVec2::ZERO;
        Self { point, target, goal: None, frame: None, stiffness: 1.0, compliance: 0.0, multiplier }
    }

    /// The anchor for a place `share` of the way from this one's point to the other's.
    fn between(&self, other: &Self, share: f64) -> Self {
        let frames = self.frame.zip(other.frame).filter(|(own, other)| own.0 == other.0);
        let goals = [self, other].map(|anchor| anchor.goal.unwrap_or(anchor.target));
        Self {
            target: self.target.lerp(other.target, share),
            goal: self.goal.or(other.goal).map(|_| goals[0].lerp(goals[1], share)),
            frame: frames.map(|((frame, own), (_, other))| (frame, own.lerp(other, share))),
            ..self.clone()
        }
    }

    /// Moves the target this substep's share of the way to its goal.
    #[inline]
    pub fn advance(&mut self, step: &Step) {
        let Some(goal) = self.goal.filter(|_| step.pass() == 0) else { return };
        self.target = self.target.lerp(goal, 1.0 / f64::from(step.substeps_left()));
        if step.substeps_left() == 1 {
            self.goal = None;
        }
    }
}

/// The locks of one body.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Locks {
    /// Served by `PositionHard`.
    pub hard: Vec<Anchor>,
    /// Served by `PositionSoft`.
    pub soft: Vec<Anchor>,
}

impl Locks {
    /// The hard and the soft ones.
    pub fn all(&self) -> impl Iterator<Item = &Anchor> {
        self.hard.iter().chain(&self.soft)
    }

    /// The hard and the soft ones.
    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Anchor> {
        self.hard.iter_mut().chain(&mut self.soft)
    }

    /// Makes the hard-locked points, and only those, immovable.
    #[inline]
    pub fn pin(&self, points: &mut Points) {
        points.pin(self.hard.iter().map(|anchor| anchor.point));
    }
}

impl State for Locks {
    const NAME: &'static str = "Locks";

    fn remap(&self, piece: &Remap) -> Result<Option<Self>> {
        let carry = |anchors: &[Anchor]| -> Vec<Anchor> {
            let held = anchors.iter().map(|anchor| (anchor.point, anchor.clone()));
            let carried = piece.carry(held, Anchor::between).into_iter();
            carried.map(|(point, anchor)| Anchor { point, ..anchor }).collect()
        };
        let locks = Self { hard: carry(&self.hard), soft: carry(&self.soft) };
        Ok(Some(locks).filter(|locks| locks.all().next().is_some()))
    }

    fn verify(&self, world: &World, owner: Option<Id>) -> Result<()> {
        verify_indices(world, owner, self.all().map(|anchor| anchor.point))
    }
}

/// Targets whose frame is removed stay where they are.
pub(super) fn forget_frame(world: &mut World, holder: Id, removed: Id) {
    for anchor in world.get_mut::<Locks>(holder).into_iter().flat_map(Locks::all_mut) {
        anchor.frame.take_if(|(frame, _)| *frame == removed);
    }
}
