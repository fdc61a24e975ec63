//! Which bond points are joined.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;
use pbd2d_core::{Error, Id, Remap, Result, Scaling, State, Value, World, check};
use serde::{Deserialize, Serialize};

use super::site::check_levels;
use super::{End, Level, Side, Socket};
use crate::body::Points;
use crate::joints::{JointKind, Joints};

/// One bond. It repeats what it needs of its points, as it may outlast their body.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fastening {
    /// The guest point.
    pub guest: End,
    /// The host point.
    pub host: End,
    /// From 1.
    pub level: u32,
    /// What the host exerted on the guest over the last frame, in N.
    pub force: DVec2,
    /// The same about the guest point, in N·m.
    pub torque: f64,
    /// The ids of the guest point and the host point.
    pub ids: [std::sync::Arc<str>; 2],
    /// The force and the torque at which it breaks.
    limits: [Option<f64>; 2],
}

impl Fastening {
    /// A bond that has carried nothing yet.
    pub fn new(guest: (End, &Socket), host: (End, &Socket), level: u32) -> Self {
        let limits = match guest.1.side {
            Side::Guest { break_force, break_torque, .. } => [break_force, break_torque],
            Side::Host { .. } => [None; 2],
        };
        let ids = [guest.1.id.clone(), host.1.id.clone()];
        Self { guest: guest.0, host: host.0, level, force: DVec2::ZERO, torque: 0.0, ids, limits }
    }

    /// Its load as a share of what breaks it, or `None` if nothing does.
    pub fn strain(&self) -> Option<f64> {
        let shares = self.limits.into_iter().zip([self.force.length(), self.torque.abs()]);
        shares.filter_map(|(limit, load)| Some(load / limit?)).reduce(f64::max)
    }

    /// The body at the other end from `body`.
    pub fn across(&self, body: Id) -> Id {
        if self.guest.body == body { self.host.body } else { self.guest.body }
    }
}

/// A resource that holds every bond, and the bodies that have parted but still overlap.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "Saved", into = "Saved")]
pub struct Bonds {
    /// By guest.
    ties: BTreeMap<End, Fastening>,
    /// The guest of each busy host.
    guests: BTreeMap<End, End>,
    /// The lower id first.
    parted: BTreeSet<[Id; 2]>,
}

impl Bonds {
    /// Every bond, by guest.
    pub fn ties(&self) -> impl ExactSizeIterator<Item = &Fastening> {
        self.ties.values()
    }

    /// The bond of a guest or a host.
    pub fn at(&self, end: End) -> Option<&Fastening> {
        self.ties.get(self.guests.get(&end).unwrap_or(&end))
    }

    /// The bonds of a body, as a guest and then as a host.
    pub fn of_body(&self, body: Id) -> impl Iterator<Item = &Fastening> {
        let ends = End { body, number: 0 }..=End { body, number: u32::MAX };
        let as_host = self.guests.range(ends.clone()).map(|(_, guest)| &self.ties[guest]);
        self.ties.range(ends).map(|(_, tie)| tie).chain(as_host)
    }

    /// `root` and every body that a run of bonds leads to from there, each after the one that leads
    /// to it, and with the index of that one and the bond. The bond of the guest `without` is left out.
    pub fn walk(&self, root: Id, without: Option<End>) -> Vec<(Id, Option<(usize, &Fastening)>)> {
        let mut found: Vec<(Id, Option<(usize, &Fastening)>)> = vec![(root, None)];
        let mut next = 0;
        while let Some(&(body, way)) = found.get(next) {
            let passed = [without, way.map(|(_, tie)| tie.guest)];
            let onward = self.of_body(body).filter(|tie| !passed.contains(&Some(tie.guest)));
            found.extend(onward.map(|tie| (tie.across(body), Some((next, tie)))));
            next += 1;
        }
        found
    }

    /// The bodies of [`Bonds::walk`].
    pub fn side(&self, root: Id, without: Option<End>) -> Vec<Id> {
        self.walk(root, without).into_iter().map(|(body, _)| body).collect()
    }

    /// Adds a bond that closes no loop, or replaces the one between the same points.
    pub fn insert(&mut self, tie: Fastening) {
        self.guests.insert(tie.host, tie.guest);
        self.ties.insert(tie.guest, tie);
    }

    /// Ends the bond of a guest.
    pub fn remove(&mut self, guest: End) -> Option<Fastening> {
        let tie = self.ties.remove(&guest)?;
        self.guests.remove(&tie.host);
        Some(tie)
    }

    /// Records what a bond has carried.
    pub fn set_load(&mut self, guest: End, force: DVec2, torque: f64) {
        if let Some(tie) = self.ties.get_mut(&guest) {
            (tie.force, tie.torque) = (force, torque);
        }
    }

    /// The pairs that do not collide until they are clear, in order and with the lower id first.
    pub fn parted(&self) -> impl ExactSizeIterator<Item = [Id; 2]> {
        self.parted.iter().copied()
    }

    /// Keeps two bodies from colliding until they are clear.
    pub fn part(&mut self, [a, b]: [Id; 2]) {
        self.parted.insert([a.min(b), a.max(b)]);
    }

    /// Lets the parted pairs collide again for which `is_clear` holds. Returns whether there were any.
    pub fn clear_parted(&mut self, mut is_clear: impl FnMut([Id; 2]) -> bool) -> bool {
        self.parted.extract_if(.., |pair| is_clear(*pair)).count() > 0
    }
}

impl Joints for Bonds {
    fn joints(&self, add: &mut dyn FnMut([Id; 2], JointKind)) {
        self.ties().for_each(|tie| add([tie.guest.body, tie.host.body], JointKind::Welded));
        self.parted().for_each(|pair| add(pair, JointKind::Filter));
    }
}

impl State for Bonds {
    const NAME: &'static str = "Bonds";

    fn verify(&self, world: &World, _: Option<Id>) -> Result<()> {
        self.ties().try_for_each(|tie| {
            let (Some(guest), Some(host)) =
                (BondPoints::site(world, tie.guest), BondPoints::site(world, tie.host))
            else {
                return Err(Error::input("a bond names a point that does not exist"));
            };
            let fits = !guest.side.is_host() && (1..=host.last_level()).contains(&tie.level);
            check::require(fits, "a bond joins a guest to a level of a host", &tie.level)
        })
    }
}

#[derive(Serialize, Deserialize)]
struct Saved {
    ties: Vec<Fastening>,
    parted: BTreeSet<[Id; 2]>,
}

impl From<Bonds> for Saved {
    fn from(bonds: Bonds) -> Self {
        Self { ties: bonds.ties.into_values().collect(), parted: bonds.parted }
    }
}

impl TryFrom<Saved> for Bonds {
    type Error = Error;

    fn try_from(saved: Saved) -> Result<Self> {
        let mut bonds = Self { parted: saved.parted, ..Self::default() };
        for tie in saved.ties {
            if bonds.at(tie.guest).or(bonds.at(tie.host)).is_some() {
                return Err(Error::input("a point has two bonds"));
            }
            if bonds.side(tie.guest.body, None).contains(&tie.host.body) {
                return Err(Error::input("the bonds form a cycle"));
            }
            bonds.insert(tie);
        }
        Ok(bonds)
    }
}

/// The bond points of one body.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct BondPoints {
    /// By number.
    pub sites: Vec<Socket>,
    /// Only while the body is being built: the bonds that it is to start with.
    #[serde(skip)]
    pub(super) unsettled: Option<Vec<Fastening>>,
}

impl BondPoints {
    /// The point that `end` names.
    pub fn site(world: &World, end: End) -> Option<Socket> {
        let points = world.get::<Self>(end.body)?;
        let index = points.sites.binary_search_by_key(&end.number, |site| site.number).ok()?;
        Some(points.sites[index].clone())
    }
}

impl State for BondPoints {
    const NAME: &'static str = "BondPoints";

    // Only a look at all the pieces can tell which is nearest, so they are dealt out afterwards.
    fn remap(&self, piece: &Remap) -> Result<Option<Self>> {
        Ok(piece.is_heir().then(|| self.clone()))
    }

    fn verify(&self, world: &World, owner: Option<Id>) -> Result<()> {
        if owner.and_then(|id| world.get::<Points>(id)).is_none() {
            return Err(Error::input("it belongs to no body"));
        }
        let numbers: Vec<_> = self.sites.iter().map(|site| site.number).collect();
        check::require(numbers.is_sorted_by(|a, b| a < b), "the numbers must rise", &numbers)?;
        self.sites.iter().try_for_each(|site| {
            site.frame.check()?;
            match &site.side {
                Side::Host { levels } => {
                    check_levels(levels).and(check::each(Level::check)(levels))
                }
                Side::Guest { .. } => Ok(()),
            }
        })
    }

    fn rescale(&mut self, by: Scaling) -> Result<()> {
        self.sites.iter_mut().for_each(|site| site.frame.at *= by.length);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde::de::{IntoDeserializer, value};

    use super::*;

    fn tie(guest: (u64, u32), host: (u64, u32)) -> Fastening {
        let [guest, host] = [guest, host].map(|(body, number)| {
            let body: value::U64Deserializer<value::Error> = body.into_deserializer();
            End { body: Id::deserialize(body).unwrap(), number }
        });
        let ids = ["guest".into(), "host".into()];
        Fastening { guest, host, level: 1, force: DVec2::ZERO, torque: 0.0, ids, limits: [None; 2] }
    }

    #[test]
    fn saved_bonds_must_be_a_forest() {
        let read = |ties| {
            let read = Bonds::try_from(Saved { ties, parted: BTreeSet::new() });
            read.map(|bonds| bonds.side(tie((0, 0), (1, 1)).guest.body, None).len())
                .map_err(|error| error.to_string())
        };
        assert_eq!(read(vec![tie((0, 0), (1, 1)), tie((1, 0), (2, 1))]), Ok(3));
        let cycle = Err("the bonds form a cycle".to_owned());
        assert_eq!(read(vec![tie((0, 0), (1, 1)), tie((1, 0), (0, 1))]), cycle);
        assert_eq!(read(vec![tie((0, 0), (0, 1))]), cycle);
        let shared = Err("a point has two bonds".to_owned());
        assert_eq!(read(vec![tie((0, 0), (2, 1)), tie((1, 0), (2, 1))]), shared);
    }
}
