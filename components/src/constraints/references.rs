//! Which entities' locks and connectors name which others, so that a removal need not search the world.

use std::collections::{BTreeMap, BTreeSet};

use pbd2d_core::{Id, Reshaped, World};

use super::{Links, Locks, connector, lock};

/// A cache. It may keep a reference that has since been dropped, but it never lacks one.
#[derive(Default)]
struct References {
    holders: BTreeMap<Id, BTreeSet<Id>>,
    targets: BTreeMap<Id, BTreeSet<Id>>,
}

/// Records what the locks and connectors of `holder` refer to.
pub(super) fn note(world: &mut World, holder: Id) {
    let Some(entity) = world.entity(holder) else { return };
    let held = world.ecs_mut().query_one_mut::<(Option<&Links>, Option<&Locks>)>(entity);
    let Ok((links, locks)) = held else { return };
    let bodies = links.into_iter().flat_map(|links| &links.0).flat_map(|link| link.bodies);
    let frames = locks.into_iter().flat_map(Locks::all).filter_map(|anchor| Some(anchor.frame?.0));
    for target in Vec::from_iter(bodies.chain(frames)) {
        let references = world.resource_or_default::<References>();
        references.holders.entry(target).or_default().insert(holder);
        references.targets.entry(holder).or_default().insert(target);
    }
}

/// Clears every reference to an entity that has been removed, and wakes what hung on it.
pub(super) fn forget(world: &mut World, removed: Id) {
    let references = world.resource_or_default::<References>();
    let targets = references.targets.remove(&removed).unwrap_or_default();
    for target in &targets {
        references.holders.entry(*target).and_modify(|holders| _ = holders.remove(&removed));
    }
    let holders = references.holders.remove(&removed).unwrap_or_default();
    for holder in &holders {
        references.targets.entry(*holder).and_modify(|targets| _ = targets.remove(&removed));
    }

    targets.into_iter().for_each(|target| world.wake(target));
    for holder in holders {
        lock::forget_frame(world, holder, removed);
        connector::forget_body(world, holder, removed);
    }
}

/// Renumbers the connectors that name a body which has been cut or torn.
pub(super) fn follow(world: &mut World, change: &Reshaped) {
    let holders = world.resource_or_default::<References>().holders.get(&change.body).cloned();
    for holder in holders.into_iter().flatten() {
        connector::follow_body(world, holder, change);
        note(world, holder);
    }
}
