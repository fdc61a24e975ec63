//! Joints between two bodies that are named alike, as `a` and `b`: springs, ropes, welds and gears.

use glam::DVec2;
use pbd2d_core::{Build, Component, Error, Phase, Result, World, check};

use super::site::fit_of;
use super::{Aim, Carrier, Interval, Nature, Site, Term, Zone};
use crate::body::{BuildBody, Points, RestMesh, RigidBody, frame_pose};
use crate::geometry::Pose;
use crate::joints::{Coordinate, Law, Row};

/// What `a` and `b` name. Without a `b` that is the entity's frame.
fn carriers(entity: &Build<'_>, a: &str, b: Option<&str>) -> Result<[Carrier; 2]> {
    let body = |field, name| {
        entity.find_body(name).map(Carrier::Body).map_err(|error| error.in_field(field))
    };
    let (first, second) =
        (body("a", a)?, b.map_or(Ok(Carrier::Frame(entity.id())), |b| body("b", b))?);
    if first == second {
        return Err(
            Error::input(format!("the body {a:?} cannot be joined to itself")).in_field("b")
        );
    }
    Ok([first, second])
}

/// Where each end is in the world: at its place in the entity's frame, or else at its body's centre of mass.
fn places(
    entity: &Build<'_>,
    carriers: [Carrier; 2],
    given: [Option<DVec2>; 2],
) -> Result<[DVec2; 2]> {
    let (world, missing) =
        (entity.world(), || Error::input("without a `b` it needs a place").in_field("to"));
    let frame = frame_pose(world, entity.id(), world.time());
    let place = |end: usize| {
        let center = || Some(fit_of(world, carriers[end].body()?)?.centers()[1]);
        given[end].map(|at| frame.apply(at)).or_else(center).ok_or_else(missing)
    };
    Ok([place(0)?, place(1)?])
}

/// A soft body is pulled by its nearest point, as the rest of it need not follow. A place that is further from that
/// than half an edge counts as one of the whole body.
fn pulled(world: &World, carrier: Carrier, place: DVec2) -> Site {
    let nearest = |body| {
        let (points, mesh) = (world.get::<Points>(body)?, world.get::<RestMesh>(body)?);
        let gaps = (0..).zip(points.positions()).map(|(point, at)| (at.distance(place), point));
        let (gap, point) = gaps.min_by(|a, b| a.0.total_cmp(&b.0))?;
        (gap <= mesh.boundary().mean_length / 2.0).then_some(Carrier::Point(body, point))
    };
    let point =
        carrier.body().filter(|body| world.get::<RigidBody>(*body).is_none()).and_then(nearest);
    Site::at(world, point.unwrap_or(carrier), Pose::new(place, 0.0))
}

/// The term that keeps a law for the distance between two places, given that distance now.
fn spanning(
    entity: &Build<'_>,
    (a, b): (&str, Option<&str>),
    given: [Option<DVec2>; 2],
    law: impl FnOnce(f64) -> Law,
) -> Result<Term> {
    let carriers = carriers(entity, a, b)?;
    let places = places(entity, carriers, given)?;
    let [subject, parent] = [0, 1].map(|end| match given[end] {
        Some(_) => pulled(entity.world(), carriers[end], places[end]),
        None => Site::at(entity.world(), carriers[end], Pose::new(places[end], 0.0)),
    });
    let row = Row { coordinate: Coordinate::Distance, law: law(places[0].distance(places[1])) };
    Ok(Term::new(subject, parent, Aim::Row(row)))
}

fn turning(entity: &Build<'_>, carriers: [Carrier; 2], places: [DVec2; 2]) -> Result<[Site; 2]> {
    for (field, carrier) in ["a", "b"].into_iter().zip(carriers) {
        if carrier.body().is_some() && !carrier.can_turn(entity.world()) {
            return Err(Error::input("a single point has no angle to hold").in_field(field));
        }
    }
    Ok([0, 1].map(|end| Site::at(entity.world(), carriers[end], Pose::new(places[end], 0.0))))
}

joint_params! {
    /// A spring between two places, which is at rest at the start.
    pub struct Spring {
        /// The first body's name.
        a: String,
        /// The second body's name. Left out, the entity's frame.
        b: Option<String> = None,
        /// Where its end on `a` is at the start, in the entity's frame. Left out, the centre of mass.
        from: Option<DVec2> = None,
        /// The same on `b`.
        to: Option<DVec2> = None,
        /// Stretch per force, in m/N. At 0 it is a rod.
        compliance: f64 = 0.01 => check::non_negative,
        /// The force against its stretching for each m/s, in N·s/m.
        damping: f64 = 0.0 => check::non_negative,
        /// Whether the two bodies still collide with each other.
        collide: bool = true,
    }
}

impl Component for Spring {
    const PHASE: Phase = Phase::Links;
    const REPEATABLE: bool = true;

    unbuild_goals!();

    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        let Self { compliance, damping, collide, .. } = *self;
        let law = |rest| {
            if compliance > 0.0 { Law::Spring { rest, compliance, damping } } else { Law::at(rest) }
        };
        let term = spanning(entity, (&self.a, self.b.as_deref()), [self.from, self.to], law)?;
        self.join(entity, Nature::Link, vec![Term { collide, ..term }])
    }
}

joint_params! {
    /// Keeps two places from getting further apart than a length. It has no mass, and touches nothing.
    pub struct Rope {
        /// The first body's name.
        a: String,
        /// The second body's name. Left out, the entity's frame.
        b: Option<String> = None,
        /// Where its end on `a` is at the start, in the entity's frame. Left out, the centre of mass.
        from: Option<DVec2> = None,
        /// The same on `b`.
        to: Option<DVec2> = None,
        /// In metres. Left out, it is just taut at the start.
        length: Option<f64> = None => check::optional(check::positive),
        /// Whether the two bodies still collide with each other.
        collide: bool = true,
    }
}

impl Component for Rope {
    const PHASE: Phase = Phase::Links;
    const REPEATABLE: bool = true;

    unbuild_goals!();

    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        let law = |now| Law::Within { min: f64::NEG_INFINITY, max: self.length.unwrap_or(now) };
        let term = spanning(entity, (&self.a, self.b.as_deref()), [self.from, self.to], law)?;
        self.join(entity, Nature::Link, vec![Term { collide: self.collide, ..term }])
    }
}

joint_params! {
    /// Holds two bodies as they stand to each other at the start. Rigid ones become one body, unless it can break.
    pub struct Weld {
        /// The first body's name.
        a: String,
        /// The second body's name. Left out, the entity's frame.
        b: Option<String> = None,
        /// The place about which its torque is taken, in the entity's frame. Left out, midway between the centres of mass.
        at: Option<DVec2> = None,
    }
}

impl Component for Weld {
    const PHASE: Phase = Phase::Links;
    const REPEATABLE: bool = true;

    unbuild_goals!();

    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        let carriers = carriers(entity, &self.a, self.b.as_deref())?;
        let [first, second] = places(
            entity,
            carriers.map(|on| if on.body().is_some() { on } else { carriers[0] }),
            [self.at; 2],
        )?;
        let [subject, parent] = turning(entity, carriers, [first.midpoint(second); 2])?;
        let is_rigid = |on: &Carrier| {
            on.body().is_some_and(|body| entity.world().get::<RigidBody>(body).is_some())
        };
        let is_whole =
            carriers.iter().all(is_rigid) && self.break_force.or(self.break_torque).is_none();
        let term =
            Term::new(subject, parent, Aim::Region(Zone::default().angle(Interval::only(0.0))));
        self.join(
            entity,
            if is_whole { Nature::Fused } else { Nature::Link },
            vec![Term { collide: false, ..term }],
        )
    }
}

joint_params! {
    /// Makes one body turn with another, as meshing teeth do. Something else must hold their axles.
    pub struct Gear {
        /// The first body's name.
        a: String,
        /// The second body's name.
        b: String,
        /// How often `b` turns the other way for each turn of `a`. Below 0 they turn the same way, as under a belt.
        ratio: f64 = 1.0 => |ratio: &f64| check::require(*ratio != 0.0, "must not be zero", ratio),
        /// Where the axle of `a` is at the start, in the entity's frame. Left out, the centre of mass.
        from: Option<DVec2> = None,
        /// The same for `b`.
        to: Option<DVec2> = None,
    }
}

impl Component for Gear {
    const PHASE: Phase = Phase::Links;
    const REPEATABLE: bool = true;

    unbuild_goals!();

    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        let carriers = carriers(entity, &self.a, Some(&self.b))?;
        let places = places(entity, carriers, [self.from, self.to])?;
        let scale = places[0].abs().max_element().max(1.0);
        if places[0].distance(places[1]) < 1e-9 * scale {
            return Err(Error::input("the two axles must not be in one place").in_field("b"));
        }
        let [subject, parent] = turning(entity, carriers, places)?;
        let row = Row {
            coordinate: Coordinate::Mesh(self.ratio),
            law: Law::Drive { speed: 0.0, most: f64::INFINITY },
        };
        self.join(
            entity,
            Nature::Link,
            vec![Term { collide: false, ..Term::new(subject, parent, Aim::Row(row)) }],
        )
    }
}
