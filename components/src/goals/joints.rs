//! The short forms. They take their places and angles from where the bodies stand when they are built.
//!
//! Hinges, sliders, wheels and tips are the named joints of a rig. They are built a phase before the goals
//! that name them.

use glam::DVec2;
use pbd2d_core::{Build, Component, Error, Phase, Result, check};

use super::site::fit_of;
use super::{Aim, Carrier, Interval, Nature, Rate, Site, Term, Zone, draft};
use crate::body::frame_pose;
use crate::geometry::Pose;
use crate::joints::{Coordinate, Law, Row};

/// A term whose two sites coincide now, at `at` in the entity's frame and with x along `axis`.
fn coinciding(
    entity: &Build<'_>,
    [body, parent]: [Option<&str>; 2],
    at: Option<DVec2>,
    axis: DVec2,
    zone: Zone,
) -> Result<Term> {
    let (world, body) = (entity.world(), draft::body(entity, body)?);
    let parent = draft::parent(entity, parent, Carrier::Body(body))?;
    let frame = frame_pose(world, entity.id(), world.time());
    let center = || fit_of(world, body).map(|fit| fit.centers()[1]);
    let at = at.map(|at| frame.apply(at)).or_else(center).unwrap_or_default();
    let pose = Pose { at, heading: frame.turn(axis) };
    let [subject, parent] = [Carrier::Body(body), parent].map(|on| Site::at(world, on, pose));
    Ok(Term::new(subject, parent, Aim::Region(zone)))
}

joint_params! {
    /// Pins a body to its parent at one place, about which it turns.
    pub struct Hinge {
        /// The body's name. Left out, the entity's own.
        body: Option<String> = None,
        /// The name of a body or a frame. Left out, the entity's frame.
        parent: Option<String> = None,
        /// Where the pin is at the start, in the entity's frame. Left out, the body's centre of mass.
        at: Option<DVec2> = None,
        /// How far it may turn from how it starts, in degrees.
        limits: Interval = Interval::FREE,
        /// Whether the two bodies still collide with each other.
        collide: bool = false,
    }
}

impl Component for Hinge {
    const REPEATABLE: bool = true;

    unbuild_goals!();

    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        let names = [self.body.as_deref(), self.parent.as_deref()];
        let zone = Zone::default().angle(self.limits);
        let is_limited = zone.limits_angle();
        let term = coinciding(entity, names, self.at, DVec2::X, zone)?;
        if is_limited && !term.subject.carrier.can_turn(entity.world()) {
            return Err(Error::input("a single point has no angle to limit").in_field("limits"));
        }
        draft::doubt_angles(entity, "limits", self.limits);
        self.join(entity, Nature::Hinge, vec![Term { collide: self.collide, ..term }])
    }
}

joint_params! {
    /// Lets a body move along a line of its parent, without turning.
    pub struct Slider {
        /// The body's name. Left out, the entity's own.
        body: Option<String> = None,
        /// The name of a body or a frame. Left out, the entity's frame.
        parent: Option<String> = None,
        /// Where it holds the body at the start, in the entity's frame. Left out, the centre of mass.
        at: Option<DVec2> = None,
        /// The direction of the line at the start, with any length but 0.
        axis: DVec2 = (1.0, 0.0) => check_axis,
        /// How far it may move along the axis from where it starts, in metres.
        limits: Interval = Interval::FREE,
        /// Whether the two bodies still collide with each other.
        collide: bool = false,
    }
}

fn check_axis(axis: &DVec2) -> Result<()> {
    check::require(axis.try_normalize().is_some(), "must not be zero", &(axis.x, axis.y))
}

impl Component for Slider {
    const REPEATABLE: bool = true;

    unbuild_goals!();

    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        let names = [self.body.as_deref(), self.parent.as_deref()];
        let can_turn = Carrier::Body(draft::body(entity, names[0])?).can_turn(entity.world());
        let angle = if can_turn { Interval::only(0.0) } else { Interval::FREE };
        let zone = Zone::default().x(self.limits).angle(angle);
        let term = coinciding(entity, names, self.at, self.axis.normalize(), zone)?;
        self.join(entity, Nature::Slider, vec![Term { collide: self.collide, ..term }])
    }
}

joint_params! {
    /// Lets a body turn on an axle that slides along a line of its parent, against a spring.
    pub struct Wheel {
        /// The body's name. Left out, the entity's own.
        body: Option<String> = None,
        /// The name of a body or a frame. Left out, the entity's frame.
        parent: Option<String> = None,
        /// Where the axle is at the start, in the entity's frame. Left out, the body's centre of mass.
        at: Option<DVec2> = None,
        /// The direction of the line at the start, with any length but 0.
        axis: DVec2 = (0.0, 1.0) => check_axis,
        /// How far the axle may move along the axis from where it starts, in metres.
        limits: Interval = Interval::FREE,
        /// The spring's travel per force, in m/N. It is at rest at the start.
        compliance: f64 = 0.005 => check::positive,
        /// The force against that travel for each m/s, in N·s/m.
        damping: f64 = 10.0 => check::non_negative,
        /// Whether the two bodies still collide with each other.
        collide: bool = false,
    }
}

impl Component for Wheel {
    const REPEATABLE: bool = true;

    unbuild_goals!();

    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        let names = [self.body.as_deref(), self.parent.as_deref()];
        let axle = coinciding(
            entity,
            names,
            self.at,
            self.axis.normalize(),
            Zone::default().x(self.limits),
        )?;
        let axle = Term { collide: self.collide, ..axle };
        let law = Law::Spring { rest: 0.0, compliance: self.compliance, damping: self.damping };
        let spring = Term { aim: Aim::Row(Row { coordinate: Coordinate::X, law }), ..axle.clone() };
        self.join(entity, Nature::Wheel, vec![axle, spring])
    }
}

pbd2d_core::params! {
    /// Names a place on a body as a joint that holds nothing, such as a hand.
    pub struct Tip {
        /// Its name within the entity.
        id: String => draft::check_id,
        /// The body's name. Left out, the entity's own.
        body: Option<String> = None,
        /// Where it is at the start, in the entity's frame. Left out, the body's centre of mass.
        at: Option<DVec2> = None,
    }
}

impl Component for Tip {
    const REPEATABLE: bool = true;

    unbuild_goals!();

    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        let anywhere = Zone::angles(Interval::FREE);
        let term = coinciding(entity, [self.body.as_deref(), None], self.at, DVec2::X, anywhere)?;
        let (id, properties) = (Some(&*self.id), &Default::default());
        let heading = draft::Heading { kind: "Tip", weight: 0.0, id, properties, tolerance: None };
        heading.add(entity, Nature::Tip, vec![term])
    }
}

goal_params! {
    /// Turns a body against its parent, or works a hinge or a slider.
    pub struct Motor {
        /// In degrees a second, counter-clockwise. For a slider, in m/s along its axis. 0 is a brake.
        speed: f64 = 0.0,
        /// The most torque that it exerts, in N·m. Left out, any.
        torque: Option<f64> = None => check::optional(check::non_negative),
        /// The most force that it exerts on a slider, in N. Left out, any.
        force: Option<f64> = None => check::optional(check::non_negative),
        /// The body's name. Left out, the entity's own.
        body: Option<String> = None,
        /// The name of a body or a frame. Left out, the entity's frame.
        parent: Option<String> = None,
        /// A hinge, a wheel or a slider, instead of `body` and `parent`.
        joint: Option<String> = None,
    }
}

/// The entity's hinge or wheel between the same two carriers, if it has one.
fn hinge_like(entity: &Build<'_>, term: &Term) -> Option<Term> {
    let goals = entity.get::<super::Goals>()?;
    let hinges = goals.iter().filter(|goal| matches!(goal.nature, Nature::Hinge | Nature::Wheel));
    hinges.flat_map(|goal| &goal.terms).find(|hinge| hinge.carriers().eq(term.carriers())).cloned()
}

impl Component for Motor {
    const PHASE: Phase = Phase::Links;
    const REPEATABLE: bool = true;

    unbuild_goals!();

    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        let refuse = |field, cause: &str| Err(Error::input(cause).in_field(field));
        let (nature, joined) = match &self.joint {
            Some(_) if self.body.is_some() || self.parent.is_some() => {
                return refuse("joint", "it cannot be given with `body` or `parent`");
            }
            Some(name) => draft::joint(entity, entity.id(), name)?,
            None => {
                let names = [self.body.as_deref(), self.parent.as_deref()];
                let own = coinciding(entity, names, None, DVec2::X, Zone::default())?;
                // At the pin of a hinge, it stays with the hinged piece of a body that is cut.
                (Nature::Hinge, hinge_like(entity, &own).unwrap_or(own))
            }
        };
        let rate = match nature {
            Nature::Slider if self.torque.is_some() => {
                return refuse("torque", "the motor of a slider is limited by `force`");
            }
            Nature::Slider => Rate::default().linear(DVec2::X * self.speed).only_x(true),
            _ if self.force.is_some() => {
                return refuse("force", "a motor that turns is limited by `torque`");
            }
            _ if !joined.subject.carrier.can_turn(entity.world()) => {
                return refuse("speed", "a single point has no angle to drive");
            }
            _ => Rate::default().angular(self.speed),
        };
        let term = Term {
            force: self.force.unwrap_or(f64::INFINITY),
            torque: self.torque.unwrap_or(f64::INFINITY),
            ..Term::new(joined.subject, joined.parent, Aim::Velocity(rate))
        };
        self.heading().add(entity, Nature::Plain, vec![term])
    }
}
