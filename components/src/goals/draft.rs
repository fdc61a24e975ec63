//! What the kinds of goal have in common while they are built: ids, and names of bodies and joints.

use std::sync::Arc;

use glam::DVec2;
use pbd2d_core::{Build, Error, Id, Named, Result, World, check};

use super::goal::Label;
use super::site::fit_of;
use super::{Aim, Carrier, Goal, GoalState, Goals, Interval, Nature, Site, Term};
use crate::body::{BuildBody, Motion, Points};
use crate::settings::Physics;

/// The same for angles, in degrees. It is not scaled.
const GOAL_MET_DEGREES: f64 = 1.0;

/// A goal is met up to this error, in metres, unless it has a tolerance of its own.
const GOAL_MET: f64 = 0.01;

pub(super) fn check_id(id: &String) -> Result<()> {
    let is_plain = !id.is_empty() && !id.contains(['/', '#']);
    check::require(is_plain, "an id must not be empty or hold a / or a #", id)
}

pub(super) fn check_tolerance(tolerance: &Option<[f64; 2]>) -> Result<()> {
    tolerance.map_or(Ok(()), |both| check::each(check::non_negative)(&both))
}

/// The fields that every kind has.
pub(super) struct Heading<'a> {
    pub kind: &'static str,
    pub weight: f64,
    pub id: Option<&'a str>,
    pub properties: &'a Named<String>,
    pub tolerance: Option<[f64; 2]>,
}

impl Heading<'_> {
    /// A goal with these fields, under an id that the entity does not have yet.
    pub fn goal(&self, entity: &Build<'_>, nature: Nature, terms: Vec<Term>) -> Result<GoalState> {
        let goals = entity.get::<Goals>();
        let ids = || goals.iter().flat_map(|goals| goals.iter()).map(GoalState::id);
        let id = self.id.map(str::to_owned).unwrap_or_else(|| {
            let kind = self.kind.to_lowercase();
            match ids().filter(|id| id.split('#').next() == Some(&kind)).count() {
                0 => kind,
                earlier => format!("{kind}#{}", earlier + 1),
            }
        });
        if ids().any(|other| other == id) {
            return Err(Error::input(format!("the id {id:?} is repeated")).in_field("id"));
        }
        let near = GOAL_MET * Physics::of(entity.world()).length_scale;
        Ok(GoalState {
            label: Arc::new(Label {
                id,
                properties: self.properties.clone(),
                kind: self.kind.to_owned(),
            }),
            nature,
            weight: self.weight,
            tolerance: self.tolerance.unwrap_or([near, GOAL_MET_DEGREES]),
            torque: f64::INFINITY,
            strength: [None; 2],
            glides: Vec::new(),
            terms,
        })
    }

    /// Gives the entity a goal with these fields.
    pub fn add(&self, entity: &mut Build<'_>, nature: Nature, terms: Vec<Term>) -> Result<()> {
        let goal = self.goal(entity, nature, terms)?;
        add(entity, goal);
        Ok(())
    }
}

pub(super) fn add(entity: &mut Build<'_>, goal: GoalState) {
    match entity.get_mut::<Goals>() {
        Some(goals) => goals.0.push(Goal(goal)),
        None => entity.insert(Goals(vec![Goal(goal)])),
    }
}

/// The fields that say what a goal moves, in which frame and how hard.
#[derive(Default)]
pub(super) struct Placing<'a> {
    pub body: Option<&'a str>,
    pub point: Option<u32>,
    pub anchor: Option<DVec2>,
    pub joint: Option<&'a str>,
    pub parent: Option<&'a str>,
    pub offset: DVec2,
    pub turn: f64,
    pub force: Option<f64>,
    pub torque: Option<f64>,
}

impl Placing<'_> {
    /// The term that asks `aim` of the subject.
    pub fn term(&self, entity: &Build<'_>, aim: Aim) -> Result<Term> {
        let term = self.term_for(entity, self.subject(entity)?, aim)?;
        term.check_aim(entity.world())?;
        Ok(term)
    }

    /// The term that asks `aim` of a subject that has been found otherwise.
    pub fn term_for(&self, entity: &Build<'_>, subject: Site, aim: Aim) -> Result<Term> {
        let carrier = parent(entity, self.parent, subject.carrier)?;
        Ok(Term {
            force: self.force.unwrap_or(f64::INFINITY),
            torque: self.torque.unwrap_or(f64::INFINITY),
            ..Term::new(subject, Site { carrier, place: self.offset, turn: self.turn }, aim)
        })
    }

    fn subject(&self, entity: &Build<'_>) -> Result<Site> {
        let clash = |field, other| {
            Err(Error::input(format!("it cannot be given with `{other}`")).in_field(field))
        };
        match (self.joint, self.point, self.anchor) {
            (Some(_), ..) if self.body.is_some() => clash("body", "joint"),
            (Some(_), Some(_), _) => clash("point", "joint"),
            (Some(_), _, Some(_)) => clash("anchor", "joint"),
            (_, Some(_), Some(_)) => clash("anchor", "point"),
            (Some(name), ..) => Ok(joint(entity, entity.id(), name)?.1.subject),
            (None, Some(point), _) => {
                let carrier = Carrier::Point(body(entity, self.body)?, point);
                carrier.verify(entity.world()).map_err(|error| error.in_field("point"))?;
                Ok(Site { carrier, place: DVec2::ZERO, turn: 0.0 })
            }
            (None, None, anchor) => {
                let body = body(entity, self.body)?;
                let center = || fit_of(entity.world(), body).map(|fit| fit.centers()[0]);
                let place = anchor.or_else(center).unwrap_or_default();
                Ok(Site { carrier: Carrier::Body(body), place, turn: 0.0 })
            }
        }
    }
}

/// The body that the field `body` names, or else the entity's own.
pub(super) fn body(entity: &Build<'_>, name: Option<&str>) -> Result<Id> {
    let missing = || Error::input("name a body, or give this entity a Body");
    let own = || entity.get::<Points>().map(|_| entity.id()).ok_or_else(missing);
    name.map_or_else(own, |name| entity.find_body(name)).map_err(|error| error.in_field("body"))
}

/// What the field `parent` names, or else the entity's frame.
pub(super) fn parent(entity: &Build<'_>, name: Option<&str>, subject: Carrier) -> Result<Carrier> {
    let Some(name) = name else { return Ok(Carrier::Frame(entity.id())) };
    let world = entity.world();
    let found = entity.find(name).and_then(|id| {
        if subject == Carrier::Body(id) {
            Err(Error::input(format!("the body {name:?} cannot be its own parent")))
        } else if world.get::<Points>(id).is_some() {
            Ok(Carrier::Body(id))
        } else if world.get::<Motion>(id).is_some() {
            Ok(Carrier::Frame(id))
        } else {
            Err(Error::input(format!("the entity {name:?} has neither a Body nor a Frame")))
        }
    });
    found.map_err(|error| error.in_field("parent"))
}

/// The joint that the field `joint` names: one of `rig`, or after a `/` one of the
/// entity before it.
pub(super) fn joint(entity: &Build<'_>, rig: Id, name: &str) -> Result<(Nature, Term)> {
    let (rig, id) = match name.rsplit_once('/') {
        Some((rig, id)) => (entity.find(rig), id),
        None => (Ok(rig), name),
    };
    let found = rig.and_then(|rig| joint_of(entity.world(), rig, id));
    found.map_err(|error| error.in_field("joint"))
}

pub(super) fn joint_of(world: &World, rig: Id, id: &str) -> Result<(Nature, Term)> {
    let goals = world.get::<Goals>(rig);
    let is_joint = |goal: &&GoalState| goal.is_in_rig() || goal.nature == Nature::Tip;
    let joints = || goals.iter().flat_map(|goals| goals.iter()).filter(is_joint);
    let found = joints().find(|goal| goal.id() == id);
    let found = found.and_then(|goal| Some((goal.nature, goal.terms.first()?.clone())));
    found.ok_or_else(|| Error::unknown("joint", id, joints().map(GoalState::id)))
}

/// Angles are compared within one turn, where an interval with one open end holds them all.
pub(super) fn doubt_angles(entity: &mut Build<'_>, field: &str, angles: Interval) {
    if angles.min.is_finite() != angles.max.is_finite() {
        let doubt = "it limits nothing, as angles repeat after 360°; give both ends";
        entity.warn(Error::input(doubt).in_field(field));
    }
}
