//! What goals refer to: keeping it from dangling, and telling sleep and contacts which bodies they join.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;
use pbd2d_core::{Id, Reshaped, World};

use super::{Carrier, Goal, Goals, Term, goal::Nature};
use crate::{
    Physics,
    constraints::{Link, Links},
    tolerances,
    topology::Anatomy,
};

/// A cache, so that a removal or a cut need not search the world.
#[derive(Default)]
struct References {
    /// For each entity that lists goals, the entities that they name.
    targets: BTreeMap<Id, BTreeSet<Id>>,
    /// The same, the other way round.
    holders: BTreeMap<Id, BTreeSet<Id>>,
}

impl References {
    /// Replaces what `holder` refers to, and returns what that was.
    fn replace(&mut self, holder: Id, targets: BTreeSet<Id>) -> BTreeSet<Id> {
        let before = self.targets.remove(&holder).unwrap_or_default();
        for target in &before {
            self.holders.entry(*target).and_modify(|holders| _ = holders.remove(&holder));
        }
        targets
            .iter()
            .for_each(|target| _ = self.holders.entry(*target).or_default().insert(holder));
        if !targets.is_empty() {
            self.targets.insert(holder, targets);
        }
        before
    }
}

/// Records what the goals of `holder` refer to, and ties the bodies that they join.
pub(super) fn note(world: &mut World, holder: Id) {
    let mut targets = BTreeSet::new();
    if let Some(goals) = world.get::<Goals>(holder) {
        targets.extend(goals.0.iter().filter_map(Goal::rig));
        targets.extend(goals.terms().flat_map(Term::carriers).map(Carrier::entity));
    }
    if !targets.is_empty() {
        tie(world, holder);
    }
    world.resource_or_default::<References>().replace(holder, targets);
}

/// Follows a change in what the goals of `holder` are attached to.
pub(super) fn reattach(world: &mut World, holder: Id) {
    tie(world, holder);
    // Inserting them anew changes the world's revision, by which the solver knows its plan is stale.
    if let Some(goals) = world.take::<Goals>(holder).filter(|goals| !goals.0.is_empty()) {
        world.insert(holder, (goals,));
    }
    note(world, holder);
}

/// Gives `holder` a link without points for each two bodies that its goals join. Like those of a
/// connector, they then sleep as one island, and do not collide unless asked to.
pub fn tie(world: &mut World, holder: Id) {
    let mut wanted = Vec::new();
    for goal in world.get::<Goals>(holder).iter().flat_map(|goals| &goals.0) {
        for term in goal.terms.iter().filter(|term| goal.weight * term.weight > 0.0) {
            let subject = term.subject.carrier.entity();
            let parents = term.carriers().filter_map(|on| on.body()).filter(|id| *id != subject);
            wanted.extend(parents.map(|parent| ([subject, parent], term.collide)));
        }
    }
    // Of two ties between the same bodies, one that keeps them from colliding sorts first.
    wanted.sort_unstable();
    wanted.dedup_by_key(|(bodies, _)| *bodies);

    let is_tie = |link: &Link| link.pairs.is_empty() && link.stiffness == 0.0;
    let links = world.get::<Links>(holder);
    let present = links.iter().flat_map(|links| &links.0).filter(|link| is_tie(link));
    if present.map(|link| (link.bodies, link.collide)).eq(wanted.iter().copied()) {
        return;
    }
    drop(links);
    let mut links = world.take::<Links>(holder).unwrap_or_default();
    links.0.retain(|link| !is_tie(link));
    links.0.extend(wanted.into_iter().map(|(bodies, collide)| Link {
        bodies,
        pairs: Vec::new(),
        stiffness: 0.0,
        compliance: 0.0,
        share: 0.5,
        collide,
        multipliers: Vec::new(),
    }));
    if !links.0.is_empty() {
        world.insert(holder, (links,));
    }
}

/// Drops the goals that name an entity that has been removed, and wakes what they held.
pub(super) fn forget(world: &mut World, removed: Id) {
    let references = world.resource_or_default::<References>();
    let held = references.replace(removed, BTreeSet::new());
    for holder in references.holders.remove(&removed).unwrap_or_default() {
        revise(world, holder, removed, |goal| {
            goal.terms.retain(|term| term.carriers().all(|on| on.entity() != removed));
            goal.rig() != Some(removed)
        });
    }
    held.into_iter().for_each(|body| world.wake(body));
}

/// Moves each place on a body that has been cut to the piece that is nearest to it, and each point to
/// its first copy. What held a point that is gone goes too, and so does a joint whose place is gone.
pub(super) fn follow(world: &mut World, change: &Reshaped) {
    let skin = tolerances::SKIN * Physics::of(world).length_scale;
    let follow = |carrier: &mut Carrier, place: DVec2, is_joint: bool| {
        match *carrier {
            Carrier::Body(body) if body == change.body => {
                let pieces = change.pieces.iter();
                let gaps =
                    pieces.map(|(id, piece)| (Anatomy::of(piece).mesh.distance_to(place), *id));
                let (gap, piece) = gaps.min_by(|a, b| a.0.total_cmp(&b.0))?;
                if is_joint
                    && gap > Anatomy::of(&change.pieces[0].1).whole.distance_to(place) + skin
                {
                    return None;
                }
                *carrier = Carrier::Body(piece);
            }
            Carrier::Point(body, point) if body == change.body => {
                *carrier = change.locate(point).map(|(body, point)| Carrier::Point(body, point))?;
            }
            _ => {}
        }
        Some(())
    };
    let holders = world.resource_or_default::<References>().holders.get(&change.body).cloned();
    for holder in holders.into_iter().flatten() {
        revise(world, holder, change.body, |goal| {
            let is_joint = goal.is_binding();
            goal.terms.retain_mut(|term| {
                term.visit_sites(|on, place| follow(on, place, is_joint)).is_some()
            });
            true
        });
    }
}

/// Lets `edit` change or drop each goal of `holder` that names `cause`, and wakes what those held.
fn revise(world: &mut World, holder: Id, cause: Id, edit: impl Fn(&mut Goal) -> bool) {
    let Some(goals) = world.get_mut::<Goals>(holder) else { return };
    let mut held = Vec::new();
    goals.0.retain_mut(|goal| {
        let named = || goal.terms.iter().flat_map(Term::carriers).map(Carrier::entity);
        if !named().chain(goal.rig()).any(|id| id == cause) {
            return true;
        }
        held.extend(named());
        // A posture of no joints is still a posture.
        edit(goal) && (!goal.terms.is_empty() || goal.rig().is_some())
    });
    reattach(world, holder);
    held.into_iter().for_each(|body| world.wake(body));
}

impl Goal {
    fn rig(&self) -> Option<Id> {
        if let Nature::Posture { rig } = self.nature { Some(rig) } else { None }
    }
}
