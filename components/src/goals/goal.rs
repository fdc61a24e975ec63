//! Goals as the world holds them.

use std::sync::Arc;

use glam::{DVec2, DVec3};
use pbd2d_core::{Id, Named, Remap, Result, State, Value, World, check, params};
use serde::{Deserialize, Serialize};

use super::{Carrier, Glide, Route, Site, Zone};
use crate::joints::{JointKind, Joints, Row};

params! {
    /// The velocity or the acceleration that a motor aims at, in the goal's frame.
    pub struct Rate {
        /// In m/s or m/s². Left out, the subject's place is free.
        linear: Option<DVec2> = None,
        /// In degrees a second, or a second squared. Left out, its angle is free.
        angular: Option<f64> = None,
        /// Whether `linear` acts only along the x axis, and leaves motion along y free.
        only_x: bool = false,
    }
}

impl Rate {
    pub(super) fn check_for(&self, can_turn: bool) -> Result<()> {
        if let Some(angular) = self.angular {
            check::require(can_turn, "a single point has no angle to drive", &angular)
                .map_err(|error| error.in_field("angular"))?;
        }
        let across = self.linear.filter(|_| self.only_x).map_or(0.0, |linear| linear.y);
        check::require(across == 0.0, "must be 0 with `only_x`", &across)
            .map_err(|error| error.at_index(1).in_field("linear"))
    }

    fn is_zero(&self) -> bool {
        self.linear.unwrap_or_default() == DVec2::ZERO && self.angular.unwrap_or_default() == 0.0
    }
}

/// What a [`Term`] asks of its subject.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Aim {
    Region(Zone),
    Velocity(Rate),
    Acceleration(Rate),
    Path(Route),
    Row(Row),
}

/// How a goal fared in the last frame. Before the first, it is all zero and not met.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reading {
    /// How far the subject is from what is asked, in metres. For a motor, in m/s or m/s².
    pub error: f64,
    /// The same for its angle, in degrees. For a motor, in degrees a second or a second squared.
    pub angle_error: f64,
    /// The mean force on the subject, in N along the world's axes.
    pub force: DVec2,
    /// The mean torque on the subject, in N·m, counter-clockwise, without that of the force.
    pub torque: f64,
    /// Whether both errors are within the goal's tolerance.
    pub met: bool,
}

/// One demand on one subject. Most goals have a single one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Term {
    /// What is moved.
    pub subject: Site,
    /// The frame in which the aim is given.
    pub parent: Site,
    /// What is asked.
    pub aim: Aim,
    /// Multiplies the goal's weight.
    pub weight: f64,
    /// The most force, in N.
    pub force: f64,
    /// The most torque, in N·m.
    pub torque: f64,
    /// Whether subject and parent still collide.
    pub collide: bool,
    /// The joint whose angle it is, in a posture.
    pub joint: Option<String>,
    /// In the goal's frame, the impulse that has brought the subject towards its region from
    /// outside, and that may be taken back so that it does not fly on.
    pub credit: DVec3,
    /// How far from its region the last substep had to leave the subject, in metres.
    pub shortfall: f64,
    /// How far the sweeps have left a motor's subject ahead, along x and y and in radians. It is made
    /// up in the next substep, or a brake would creep.
    pub slip: DVec3,
    /// Its part of the goal's reading.
    pub reading: Reading,
}

impl Term {
    /// A term at full weight and of any strength, whose bodies still collide.
    pub(super) fn new(subject: Site, parent: Site, aim: Aim) -> Self {
        Self {
            subject,
            parent,
            aim,
            weight: 1.0,
            force: f64::INFINITY,
            torque: f64::INFINITY,
            collide: true,
            joint: None,
            credit: DVec3::ZERO,
            shortfall: 0.0,
            slip: DVec3::ZERO,
            reading: Reading::default(),
        }
    }

    /// What it is attached to, the subject first.
    pub fn carriers(&self) -> impl Iterator<Item = Carrier> + Clone {
        let stops = if let Aim::Path(route) = &self.aim { &route.stops[..] } else { &[] };
        let own = stops.iter().filter_map(|stop| stop.carrier);
        [self.subject.carrier, self.parent.carrier].into_iter().chain(own)
    }

    /// Calls `visit` with each of its carriers and the place on it, until that gives `None`.
    pub(super) fn visit_sites(
        &mut self,
        visit: impl Fn(&mut Carrier, DVec2) -> Option<()>,
    ) -> Option<()> {
        visit(&mut self.subject.carrier, self.subject.place)?;
        visit(&mut self.parent.carrier, self.parent.place)?;
        let Aim::Path(route) = &mut self.aim else { return Some(()) };
        let mut stops = Arc::make_mut(&mut route.stops).iter_mut();
        stops
            .try_for_each(|stop| stop.carrier.as_mut().map_or(Some(()), |on| visit(on, stop.place)))
    }

    /// Keeps its places on `body` where they are on its shape, as that is made `factor` times as large.
    pub(super) fn rescale(&mut self, body: Id, factor: f64) {
        let sites = [&mut self.subject, &mut self.parent].into_iter();
        sites
            .filter(|site| site.carrier == Carrier::Body(body))
            .for_each(|site| site.place *= factor);
    }

    /// Refuses an aim that does not suit the subject.
    pub fn check_aim(&self, world: &World) -> Result<()> {
        let can_turn = self.subject.carrier.can_turn(world);
        match &self.aim {
            Aim::Region(zone) => zone.check_for(can_turn),
            Aim::Velocity(rate) | Aim::Acceleration(rate) => rate.check_for(can_turn),
            Aim::Path(_) | Aim::Row(_) => Ok(()),
        }
    }

    fn verify(&self, world: &World) -> Result<()> {
        self.carriers().try_for_each(|carrier| carrier.verify(world))?;
        match &self.aim {
            Aim::Region(zone) => zone.check(),
            Aim::Velocity(rate) | Aim::Acceleration(rate) => rate.check(),
            Aim::Path(route) => route.verify(),
            Aim::Row(row) => row.check(),
        }
    }
}

/// What sets a goal apart, beyond its terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Nature {
    Plain,
    Hinge,
    Slider,
    Tip,
    Posture {
        rig: Id,
    },
    Wheel,
    /// A spring, a rope, a gear, or a weld that is not fused.
    Link,
    /// A weld that makes one rigid body of two.
    Fused,
}

/// The part of a goal that never changes, and that snapshots share.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Label {
    pub id: String,
    pub properties: Named<String>,
    /// The component that it was built from. Older snapshots lack it.
    #[serde(default)]
    pub kind: String,
}

/// A goal of a running world. Find one with `Steer::goal`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Goal(pub(super) GoalState);

/// What a [`Goal`] holds. The settings are those that every kind has.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct GoalState {
    pub(super) label: Arc<Label>,
    pub nature: Nature,
    pub weight: f64,
    pub tolerance: [f64; 2],
    /// The most torque at a joint that a posture takes on.
    pub torque: f64,
    /// The force and the torque at which it breaks.
    #[serde(default)]
    pub strength: [Option<f64>; 2],
    pub glides: Vec<Glide>,
    pub terms: Vec<Term>,
}

impl Goal {
    /// Its name within its entity.
    pub fn id(&self) -> &str {
        &self.0.label.id
    }

    /// The notes that the scene gave it.
    pub fn properties(&self) -> &Named<String> {
        &self.0.label.properties
    }

    /// The share of the error that it removes in 1/60 s.
    pub fn weight(&self) -> f64 {
        self.0.weight
    }

    /// How it fared in the last frame. Of a goal with several parts, each figure is the largest.
    pub fn reading(&self) -> Reading {
        let parts = self.0.terms.iter().map(|term| term.reading);
        parts.fold(Reading { met: true, ..Reading::default() }, |all, part| Reading {
            error: all.error.max(part.error),
            angle_error: all.angle_error.max(part.angle_error),
            force: if part.force.length() > all.force.length() { part.force } else { all.force },
            torque: if part.torque.abs() > all.torque.abs() { part.torque } else { all.torque },
            met: all.met && part.met,
        })
    }

    /// Where a path has got to, counted in waypoints: 1.5 is midway between waypoints 1 and 2.
    pub fn progress(&self) -> Option<f64> {
        self.route().map(|route| f64::from(route.cursor.leg) + route.cursor.share)
    }

    /// Whether it is a path that has been driven once to its end.
    pub fn is_finished(&self) -> bool {
        self.route().is_some_and(Route::is_finished)
    }

    fn route(&self) -> Option<&Route> {
        if let Aim::Path(route) = &self.0.terms.first()?.aim { Some(route) } else { None }
    }

    /// The linear and the angular error up to which it is met.
    pub fn tolerance(&self) -> [f64; 2] {
        self.0.tolerance
    }
}

impl GoalState {
    /// Its name within its entity.
    pub fn id(&self) -> &str {
        &self.label.id
    }

    /// Whether it holds a machine together, and so wins over other goals.
    pub fn is_binding(&self) -> bool {
        self.is_in_rig() || matches!(self.nature, Nature::Link | Nature::Fused)
    }

    /// Whether its two sites lie together, so that other goals can name it as a joint.
    pub fn is_in_rig(&self) -> bool {
        matches!(self.nature, Nature::Hinge | Nature::Slider | Nature::Wheel)
    }

    /// Whether it goes on asking for motion, so that its bodies must not sleep.
    pub fn is_driving(&self) -> bool {
        let drives = |term: &Term| match &term.aim {
            Aim::Region(_) | Aim::Row(_) => false,
            Aim::Velocity(rate) | Aim::Acceleration(rate) => self.weight > 0.0 && !rate.is_zero(),
            Aim::Path(route) => route.speed.is_some_and(|s| s != 0.0) && !route.is_finished(),
        };
        !self.glides.is_empty() || self.terms.iter().any(drives)
    }

    /// The entity whose joints it bends, if it is a posture.
    pub fn rig(&self) -> Option<Id> {
        if let Nature::Posture { rig } = self.nature { Some(rig) } else { None }
    }
}

/// The goals that one entity lists.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Goals(pub Vec<Goal>);

impl Goals {
    /// What each holds.
    pub fn iter(&self) -> impl Iterator<Item = &GoalState> {
        self.0.iter().map(|goal| &goal.0)
    }

    /// What each holds, to change.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut GoalState> {
        self.0.iter_mut().map(|goal| &mut goal.0)
    }

    /// What the one at this place holds, to change.
    pub fn get_mut(&mut self, index: usize) -> Option<&mut GoalState> {
        self.0.get_mut(index).map(|goal| &mut goal.0)
    }

    /// Drops those for which `keeps` does not hold.
    pub fn retain(&mut self, keeps: impl Fn(&GoalState) -> bool) {
        self.0.retain(|goal| keeps(&goal.0));
    }

    /// The terms of all of them.
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        self.iter().flat_map(|goal| &goal.terms)
    }
}

impl Joints for Goals {
    fn joints(&self, add: &mut dyn FnMut([Id; 2], JointKind)) {
        for goal in self.iter() {
            for term in goal.terms.iter().filter(|term| goal.weight * term.weight > 0.0) {
                let kind = match goal.nature {
                    Nature::Fused => JointKind::Welded,
                    _ if term.collide => JointKind::Colliding,
                    _ => JointKind::Joined,
                };
                let subject = term.subject.carrier.entity();
                term.carriers()
                    .filter_map(Carrier::body)
                    .for_each(|parent| add([subject, parent], kind));
            }
        }
    }
}

impl State for Goals {
    const NAME: &'static str = "Goals";

    fn remap(&self, piece: &Remap) -> Result<Option<Self>> {
        Ok(piece.is_heir().then(|| self.clone()))
    }

    fn verify(&self, world: &World, _: Option<Id>) -> Result<()> {
        self.iter().try_for_each(|goal| check::fraction(&goal.weight))?;
        self.terms().try_for_each(|term| term.verify(world))
    }
}
