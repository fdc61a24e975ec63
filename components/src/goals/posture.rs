//! Goals for the named joints of a rig.

use glam::DVec2;
use pbd2d_core::{Build, Component, Error, Id, Named, Phase, Result, World, check};

use super::draft::{self, Placing};
use super::{Aim, GoalState, Interval, Nature, Rate, Term, Zone, kinds};

goal_params! {
    /// Asks any of a region, a velocity and an acceleration of a named joint.
    pub struct Joint {
        /// The joint's id, after its entity's name and a `/` if it is on another entity.
        joint: String,
        /// Where it should be.
        region: Option<Zone> = None,
        /// How fast it should move.
        velocity: Option<Rate> = None,
        /// How it should accelerate.
        acceleration: Option<Rate> = None,
        /// The name of a body or a frame. Left out, the entity's frame.
        parent: Option<String> = None,
        /// The origin of the goal's frame in the parent's, in metres.
        offset: DVec2 = (0.0, 0.0),
        /// The angle of the goal's frame in the parent's, in degrees.
        turn: f64 = 0.0,
        /// The most force that each of the three exerts, in N. Left out, any.
        force: Option<f64> = None => check::optional(check::non_negative),
        /// The most torque that each of the three exerts, in N·m. Left out, any.
        torque: Option<f64> = None => check::optional(check::non_negative),
    }
}

impl Joint {
    fn terms(&self, entity: &mut Build<'_>, rig: Id) -> Result<Vec<Term>> {
        let Self { offset, turn, force, torque, .. } = *self;
        let parent = self.parent.as_deref();
        let placing = Placing { parent, offset, turn, force, torque, ..Placing::default() };
        let subject = draft::joint(entity, rig, &self.joint)?.1.subject;
        let motor = |rate: &Option<Rate>| rate.clone().map(kinds::checked);
        let aims = [
            ("acceleration", motor(&self.acceleration).map(|rate| rate.map(Aim::Acceleration))),
            ("velocity", motor(&self.velocity).map(|rate| rate.map(Aim::Velocity))),
            ("region", self.region.clone().map(|zone| Ok(Aim::Region(zone)))),
        ];
        let mut terms = Vec::new();
        for (field, aim) in aims.into_iter().filter_map(|(field, aim)| Some((field, aim?))) {
            let blame = |error: Error| error.in_field(field);
            let term = placing.term_for(entity, subject, aim.map_err(blame)?)?;
            term.check_aim(entity.world()).map_err(blame)?;
            terms.push(term);
        }
        if terms.is_empty() {
            return Err(Error::input("it needs a `region`, a `velocity` or an `acceleration`"));
        }
        if let Some(zone) = &self.region {
            draft::doubt_angles(entity, "region", zone.angle);
        }
        Ok(terms)
    }
}

impl Component for Joint {
    const PHASE: Phase = Phase::Links;
    const REPEATABLE: bool = true;

    unbuild_goals!();

    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        let terms = self.terms(entity, entity.id())?;
        self.heading().add(entity, Nature::Plain, terms)
    }
}

goal_params! {
    /// Holds hinges of a rig at angles. Those that it leaves out stay limp.
    pub struct Posture {
        /// The name of the entity that lists the joints. Left out, this one.
        rig: Option<String> = None,
        /// For each hinge by its id, the degrees from how it was built.
        angles: Named<f64> = Named::default(),
        /// The most torque that it exerts at each of those hinges, in N·m. Left out, any.
        torque: Option<f64> = None => check::optional(check::non_negative),
        /// Further demands on joints. Their weights are multiplied by the posture's.
        joints: Vec<Joint> = [] => check::each(check_part),
    }
}

fn check_part(joint: &Joint) -> Result<()> {
    let own = [
        ("id", joint.id.is_some()),
        ("properties", joint.properties != Named::default()),
        ("tolerance", joint.tolerance.is_some()),
    ];
    match own.into_iter().find(|(_, is_given)| *is_given) {
        Some((field, _)) => Err(Error::input("give this on the posture").in_field(field)),
        None => Ok(()),
    }
}

impl Component for Posture {
    const PHASE: Phase = Phase::Links;
    const REPEATABLE: bool = true;

    unbuild_goals!();

    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        let rig = self.rig.as_ref().map_or(Ok(entity.id()), |name| entity.find(name));
        let rig = rig.map_err(|error| error.in_field("rig"))?;
        let mut goal = self.heading().goal(entity, Nature::Posture { rig }, Vec::new())?;
        goal.torque = self.torque.unwrap_or(f64::INFINITY);
        for (name, angle) in self.angles.iter() {
            let term = goal.angle_term(entity.world(), rig, name, *angle);
            goal.terms.push(term.map_err(|error| error.at_key(name).in_field("angles"))?);
        }
        for (index, joint) in self.joints.iter().enumerate() {
            let terms = joint.terms(entity, rig);
            let terms = terms.map_err(|error| error.at_index(index).in_field("joints"))?;
            goal.terms.extend(terms.into_iter().map(|term| Term { weight: joint.weight, ..term }));
        }
        draft::add(entity, goal);
        Ok(())
    }
}

impl GoalState {
    /// The term by which this posture holds the hinge `name` at `degrees`.
    pub fn angle_term(&self, world: &World, rig: Id, name: &str, degrees: f64) -> Result<Term> {
        let (nature, hinge) = draft::joint_of(world, rig, name)?;
        if nature != Nature::Hinge || !hinge.subject.carrier.can_turn(world) {
            return Err(Error::input(format!("the joint {name:?} is no hinge that can turn")));
        }
        let aim = Aim::Region(Zone::angles(Interval::only(degrees)));
        let term = Term::new(hinge.subject, hinge.parent, aim);
        Ok(Term { torque: self.torque, joint: Some(name.to_owned()), ..term })
    }
}
