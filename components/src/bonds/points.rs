//! The places at which a body can be bonded.

use std::sync::Arc;

use glam::DVec2;
use pbd2d_core::{Build, Component, Error, Id, Phase, Result, World, check, params};

use super::Bonds;
use super::site::check_levels;
use super::{BondPoints, End, Level, Side, Socket, has_angle, initial};
use crate::body::BuildBody;

params! {
    /// A place on the body that takes one guest, as a nut takes a bolt. A body may have several.
    pub struct HostPoint {
        /// Its name on this body. Left out, "host#1", "host#2" and so on.
        id: Option<String> = None => check::optional(|id: &String| check_id(id)),
        /// Its type. Only a guest of the same kind fits.
        kind: String => check_kind,
        /// Its place in the body's own frame, in metres.
        at: DVec2 = (0.0, 0.0),
        /// Its turn in the body's own frame, in degrees.
        angle: f64 = 0.0,
        /// Where the guest sits at each level of tightness, from level 1 on.
        levels: Vec<Level> = [Level::default()] => check_levels,
    }
}

params! {
    /// A place on the body that goes into a host, as a bolt goes into a nut. A body may have several.
    pub struct GuestPoint {
        /// Its name on this body. Left out, "guest#1", "guest#2" and so on.
        id: Option<String> = None => check::optional(|id: &String| check_id(id)),
        /// Its type. It fits only a host of the same kind.
        kind: String => check_kind,
        /// Its place in the body's own frame, in metres.
        at: DVec2 = (0.0, 0.0),
        /// Its turn in the body's own frame, in degrees.
        angle: f64 = 0.0,
        /// How far away a host may be when it is fastened, in metres. Left out, 1.
        reach: Option<f64> = None => check::optional(check::non_negative),
        /// The host that it starts in, as "body/id", or as "body" if that has only one.
        host: Option<String> = None,
        /// The level at which it starts in `host`. Left out, 1.
        level: Option<u32> = None,
        /// The force at which its bond breaks, in N. Left out, none does.
        break_force: Option<f64> = None => check::optional(check::positive),
        /// The torque about the point at which its bond breaks, in N·m. Left out, none does.
        break_torque: Option<f64> = None => check::optional(check::positive),
    }
}

fn check_id(id: &str) -> Result<()> {
    check::require(!id.is_empty() && !id.contains('/'), "must be a name without a slash", &id)
}

fn check_kind(kind: &str) -> Result<()> {
    check::require(!kind.is_empty(), "must not be empty", &kind)
}

impl Component for HostPoint {
    // With the body, so that every host is there when the guests are built.
    const PHASE: Phase = Phase::Geometry;
    const REPEATABLE: bool = true;

    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        let side = Side::Host { levels: self.levels.as_slice().into() };
        add(entity, self.id.as_deref(), &self.kind, (self.at, self.angle), side).map(|_| ())
    }

    fn unbuild(world: &mut World, id: Id) -> Result<bool> {
        remove(world, id, true)
    }
}

impl Component for GuestPoint {
    // Ahead of the links, so that locks and connectors find the body where its bond has put it.
    const PHASE: Phase = Phase::Constraints;
    const REPEATABLE: bool = true;

    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        let Self { reach, break_force, break_torque, .. } = *self;
        let side = Side::Guest { reach, break_force, break_torque };
        let guest = add(entity, self.id.as_deref(), &self.kind, (self.at, self.angle), side)?;
        if break_force.or(break_torque).is_some() {
            entity.needs("a bond that can break");
        }
        match (&self.host, self.level) {
            (Some(host), level) => initial::bond(entity, guest, host, level.unwrap_or(1)),
            (None, Some(_)) => Err(Error::input("a level needs a `host`").in_field("level")),
            (None, None) => Ok(()),
        }
    }

    fn unbuild(world: &mut World, id: Id) -> Result<bool> {
        remove(world, id, false)
    }
}

fn add(
    entity: &mut Build<'_>,
    id: Option<&str>,
    kind: &str,
    (at, angle): (DVec2, f64),
    side: Side,
) -> Result<End> {
    if !has_angle(&entity.mesh()?) {
        return Err(Error::input("a body of one point has no angle, so it cannot be bonded"));
    }
    let mut points = entity.get_mut::<BondPoints>().map(std::mem::take).unwrap_or_default();
    let id = id.map(Arc::from).unwrap_or_else(|| {
        let alike = points.sites.iter().filter(|site| site.side.is_host() == side.is_host());
        format!("{}#{}", if side.is_host() { "host" } else { "guest" }, alike.count() + 1).into()
    });
    if points.sites.iter().any(|site| site.id == id) {
        return Err(Error::input(format!("the id {id:?} is repeated on this body")).in_field("id"));
    }
    let number = points.sites.last().map_or(0, |last| last.number + 1);
    let frame = Level::default().at(at).angle(angle);
    points.sites.push(Socket { number, id, kind: kind.into(), frame, side });
    points.unsettled.get_or_insert_default();
    entity.insert(points);
    Ok(End { body: entity.id(), number })
}

/// Takes all hosts, or all guests, off a body.
fn remove(world: &mut World, body: Id, hosts: bool) -> Result<bool> {
    let Some(mut points) = world.get::<BondPoints>(body).map(|points| BondPoints::clone(&points))
    else {
        return Ok(false);
    };
    let removed = Vec::from_iter(points.sites.extract_if(.., |site| site.side.is_host() == hosts));
    let is_busy = |site: &&Socket| {
        world
            .resource::<Bonds>()
            .is_some_and(|bonds| bonds.at(End { body, number: site.number }).is_some())
    };
    if let Some(site) = removed.iter().find(is_busy) {
        return Err(Error::input(format!(
            "its bond point {:?} is in use; loosen it first",
            site.id
        )));
    }
    world.insert(body, (points,));
    Ok(!removed.is_empty())
}
