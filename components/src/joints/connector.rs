//! Points of two bodies joined to each other.

use std::{
    collections::{BTreeMap, HashSet},
    rc::Rc,
};

use glam::DVec2;
use parry2d::partitioning::{Bvh, BvhBuildStrategy};
use pbd2d_core::{
    Build, Component, Error, Id, OldValue, Phase, Remap, Reshaped, Result, State, World, check,
    params,
};
use serde::{Deserialize, Serialize};

use super::{JointKind, Joints};
use crate::body::{BuildBody, Points, verify_indices};
use crate::geometry::enclose;

/// Past this many pairs within the radius, the radius is surely a mistake.
const MOST_CANDIDATES: usize = 4_000_000;

params! {
    /// Joins points of one body to points of another, or of itself, with no length between them.
    pub struct Connector {
        /// The first body's name.
        a: String,
        /// The second body's name.
        b: String,
        /// Each is a point of `a` and a point of `b`.
        pairs: Vec<[u32; 2]> = [],
        /// Instead of `pairs`: joins points at most this far apart, in metres, nearest first, one to one.
        radius: Option<f64> = None => check::optional(check::non_negative),
        /// The share of the gap that one pass closes.
        stiffness: f64 = 1.0 => check::fraction,
        /// Gap per force of one pair, in m/N.
        compliance: f64 = 0.0 => check::non_negative,
        /// Who yields: 0.5 is fair and keeps momentum, 1 moves only `a` and 0 only `b`.
        share: f64 = 0.5 => check::fraction,
        /// Whether the two bodies still collide with each other.
        collide: bool = false,
    }
}

impl Connector {
    fn pair_up(&self, entity: &mut Build<'_>, bodies: [Id; 2]) -> Result<Vec<[u32; 2]>> {
        match (self.radius, self.pairs.is_empty()) {
            (Some(radius), true) => {
                nearest_pairs(entity, bodies, radius).map_err(|error| error.in_field("radius"))
            }
            (None, false) => {
                let [a, b] = bodies.map(|body| points_of(entity.world(), body));
                let in_range = |&[first, second]: &[u32; 2]| {
                    a.check_index(first).map_err(|error| error.at_index(0))?;
                    b.check_index(second).map_err(|error| error.at_index(1))?;
                    check::require(
                        bodies[0] != bodies[1] || first != second,
                        "a point cannot be joined to itself",
                        &first,
                    )
                };
                check::each(in_range)(&self.pairs).map_err(|error| error.in_field("pairs"))?;
                Ok(self.pairs.clone())
            }
            _ => Err(Error::input("a connector needs either `pairs` or `radius`")),
        }
    }
}

impl Component for Connector {
    const PHASE: Phase = Phase::Links;
    const REPEATABLE: bool = true;

    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        let body = |field, name| entity.find_body(name).map_err(|error| error.in_field(field));
        let bodies = [body("a", &self.a)?, body("b", &self.b)?];
        let pairs = self.pair_up(entity, bodies)?;
        if pairs.is_empty() {
            entity.warn(
                Error::input("it joins nothing, as no two points are this near").in_field("radius"),
            );
        }

        let Self { stiffness, compliance, share, collide, .. } = *self;
        let mut links = entity.get_mut::<Links>().map(std::mem::take).unwrap_or_default();
        let multipliers = Vec::new();
        links.0.push(Link { bodies, pairs, stiffness, compliance, share, collide, multipliers });
        entity.insert(links);
        Ok(())
    }

    fn unbuild(world: &mut World, id: Id) -> Result<bool> {
        let Some(Links(links)) = world.take(id) else { return Ok(false) };
        links.iter().flat_map(|link| link.bodies).for_each(|body| world.wake(body));
        Ok(true)
    }
}

fn points_of(world: &World, body: Id) -> hecs::Ref<'_, Points> {
    world.get(body).expect("both ends were found to be bodies")
}

fn nearest_pairs(entity: &mut Build<'_>, bodies: [Id; 2], radius: f64) -> Result<Vec<[u32; 2]>> {
    // Many ropes may hang on one large body, so that is the one to search, with one tree for all.
    let counts = bodies.map(|body| points_of(entity.world(), body).positions().len());
    let large = usize::from(counts[0] <= counts[1]);
    let tree = entity.shared_about(bodies[large], |world| {
        let points = points_of(world, bodies[large]);
        let leaves: Vec<_> = points.positions().iter().map(|at| enclose(*at, *at)).collect();
        Rc::new(Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves))
    });

    let same_body = bodies[0] == bodies[1];
    let points = bodies.map(|body| points_of(entity.world(), body));
    let mut candidates = Vec::new();
    for (own, at) in (0..).zip(points[1 - large].positions()) {
        for found in tree.intersect_aabb(&enclose(*at - radius, *at + radius)) {
            let distance = at.distance(points[large].positions()[found as usize]);
            let pair = if large == 1 { [own, found] } else { [found, own] };
            if distance <= radius && (!same_body || pair[0] < pair[1]) {
                candidates.push((distance, pair));
            }
        }
        if candidates.len() > MOST_CANDIDATES {
            return Err(Error::input(format!(
                "it takes in more than the limit of {MOST_CANDIDATES} pairs"
            )));
        }
    }
    candidates.sort_unstable_by(|x, y| x.0.total_cmp(&y.0).then(x.1.cmp(&y.1)));

    let mut taken = HashSet::new();
    let mut pairs = Vec::new();
    for (_, pair) in candidates {
        let ends = [(bodies[0], pair[0]), (bodies[1], pair[1])];
        if ends.iter().all(|end| !taken.contains(end)) {
            taken.extend(ends);
            pairs.push(pair);
        }
    }
    pairs.sort_unstable();
    Ok(pairs)
}

/// One built [`Connector`], whose settings it shares.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
#[non_exhaustive]
pub struct Link {
    pub bodies: [Id; 2],
    pub pairs: Vec<[u32; 2]>,
    pub stiffness: f64,
    pub compliance: f64,
    pub share: f64,
    pub collide: bool,
    /// The XPBD multipliers of this substep.
    #[serde(skip)]
    pub multipliers: Vec<DVec2>,
}

/// The connectors that one entity lists.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Links(pub Vec<Link>);

impl Joints for Links {
    fn joints(&self, add: &mut dyn FnMut([Id; 2], JointKind)) {
        for link in &self.0 {
            add(link.bodies, if link.collide { JointKind::Colliding } else { JointKind::Joined });
        }
    }
}

impl State for Links {
    const NAME: &'static str = "Links";
    const VERSION: u32 = 2;

    /// Version 1 also held an empty link for each two bodies that a goal joined.
    fn migrate(_: u32, saved: OldValue<'_>) -> Result<Self> {
        let mut links: Self = saved.read()?;
        links.0.retain(|link| !link.pairs.is_empty() || link.stiffness > 0.0);
        Ok(links)
    }

    fn remap(&self, piece: &Remap) -> Result<Option<Self>> {
        Ok(piece.is_heir().then(|| self.clone()))
    }

    fn verify(&self, world: &World, _: Option<Id>) -> Result<()> {
        let mut ends = self.0.iter().flat_map(|link| [(link, 0), (link, 1)]);
        ends.try_for_each(|(link, end)| {
            verify_indices(world, Some(link.bodies[end]), link.pairs.iter().map(|pair| pair[end]))
        })
    }
}

/// A connector goes with either of its bodies, and the other body wakes to fall.
pub(super) fn forget_body(world: &mut World, holder: Id, removed: Id) {
    let Some(links) = world.get_mut::<Links>(holder) else { return };
    let broken = links.0.extract_if(.., |link| link.bodies.contains(&removed));
    let released: Vec<_> = broken.flat_map(|link| link.bodies).collect();
    if links.0.is_empty() {
        world.take::<Links>(holder);
    }
    released.into_iter().for_each(|body| world.wake(body));
}

/// Each joined point goes with its first copy, so one connector may become several.
pub(super) fn follow_body(world: &mut World, holder: Id, change: &Reshaped) {
    let Some(links) = world.get_mut::<Links>(holder) else { return };
    let mut parted = Vec::new();
    for link in std::mem::take(&mut links.0) {
        if !link.bodies.contains(&change.body) {
            links.0.push(link);
            continue;
        }
        let locate = |body, point| {
            if body == change.body { change.locate(point) } else { Some((body, point)) }
        };
        let mut pairs = BTreeMap::<_, Vec<_>>::new();
        for [a, b] in &link.pairs {
            if let (Some(a), Some(b)) = (locate(link.bodies[0], *a), locate(link.bodies[1], *b)) {
                pairs.entry([a.0, b.0]).or_default().push([a.1, b.1]);
            }
        }
        links.0.extend(pairs.into_iter().map(|(bodies, pairs)| Link {
            bodies,
            pairs,
            ..link.clone()
        }));
        parted.extend(link.bodies);
    }
    if links.0.is_empty() {
        world.take::<Links>(holder);
    }
    parted.into_iter().for_each(|body| world.wake(body));
}
