//! What goals refer to: keeping it from dangling, and telling sleep and contacts which bodies they join.

use std::collections::BTreeSet;

use pbd2d_core::{Id, World};

use super::{Goal, Goals, Term, goal::Nature};
use crate::constraints::{Link, Links};

/// A cache, so that a removal need not search the world. It may keep a reference that has since been
/// dropped, but it never lacks one.
#[derive(Default)]
struct References {
    /// Pairs of an entity that lists goals and one that they name, each in both orders.
    pairs: BTreeSet<(Id, Option<Id>)>,
}

/// Records what the goals of `holder` refer to.
pub(super) fn note(world: &mut World, holder: Id) {
    let Some(goals) = world.get::<Goals>(holder) else { return };
    let rigs = goals.0.iter().filter_map(Goal::rig);
    let carriers = goals.terms().flat_map(Term::carriers).map(|carrier| carrier.entity());
    let targets = Vec::from_iter(carriers.chain(rigs));
    drop(goals);
    let pairs = targets.into_iter().flat_map(|id| [(holder, Some(id)), (id, Some(holder))]);
    world.resource_or_default::<References>().pairs.extend(pairs);
    tie(world, holder);
}

/// Follows a change in what the goals of `holder` are attached to.
pub(super) fn reattach(world: &mut World, holder: Id) {
    tie(world, holder);
    // Inserting them anew changes the world's revision, by which the solver knows its plan is stale.
    if let Some(goals) = world.take::<Goals>(holder).filter(|goals| !goals.0.is_empty()) {
        world.insert(holder, (goals,));
        note(world, holder);
    }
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
    for other in take_references(world, removed) {
        let mut released = vec![other];
        if let Some(goals) = world.get_mut::<Goals>(other) {
            let names = |term: &Term| term.carriers().any(|on| on.entity() == removed);
            goals.0.retain_mut(|goal| {
                let is_orphan = goal.rig() == Some(removed);
                for term in goal.terms.extract_if(.., |term| is_orphan || names(term)) {
                    released.extend(term.carriers().map(|carrier| carrier.entity()));
                }
                // A posture of no joints is still a posture.
                !is_orphan && (!goal.terms.is_empty() || goal.rig().is_some())
            });
            reattach(world, other);
        }
        released.into_iter().for_each(|body| world.wake(body));
    }
}

/// The entities whose goals name `id`, and those that its goals name.
fn take_references(world: &mut World, id: Id) -> Vec<Id> {
    let Some(mut references) = world.resource_mut::<References>() else { return Vec::new() };
    let own = references.pairs.range((id, None)..).take_while(|pair| pair.0 == id);
    let others = Vec::from_iter(own.filter_map(|pair| pair.1));
    for other in &others {
        references.pairs.remove(&(id, Some(*other)));
        references.pairs.remove(&(*other, Some(id)));
    }
    others
}

impl Goal {
    fn rig(&self) -> Option<Id> {
        if let Nature::Posture { rig } = self.nature { Some(rig) } else { None }
    }
}
