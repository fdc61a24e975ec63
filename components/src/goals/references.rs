//! What goals refer to, and keeping that from dangling.

use std::collections::BTreeSet;

use glam::DVec2;
use pbd2d_core::{Id, Reshaped, Scaling, World};

use super::{Carrier, Goal, GoalState, Goals, Term};
use crate::body::Piece;
use crate::contacts::SKIN;
use crate::joints::References;
use crate::settings::Physics;

/// Records what the goals of `holder` refer to.
pub(super) fn note(world: &mut World, holder: Id) {
    let mut targets = BTreeSet::new();
    if let Some(goals) = world.get::<Goals>(holder) {
        targets.extend(goals.iter().filter_map(GoalState::rig));
        targets.extend(goals.terms().flat_map(Term::carriers).map(Carrier::entity));
    }
    References::<Goals>::replace(world, holder, targets);
}

/// Follows a change in what the goals of `holder` are attached to.
pub fn reattach(world: &mut World, holder: Id) {
    if world.get::<Goals>(holder).is_some_and(|goals| goals.0.is_empty()) {
        world.take::<Goals>(holder);
    }
    world.revise();
    note(world, holder);
}

/// Drops the goals that name an entity that has been removed, and wakes what they held.
pub(super) fn forget(world: &mut World, removed: Id) {
    for holder in References::<Goals>::forget(world, removed) {
        revise(world, holder, removed, |goal| {
            goal.terms.retain(|term| term.carriers().all(|on| on.entity() != removed));
            goal.rig() != Some(removed)
        });
    }
}

/// Moves each place on a body that has been cut to the piece that is nearest to it, and each point to
/// its first copy. What held a point that is gone goes too, and so does a joint whose place is gone.
pub(super) fn follow(world: &mut World, change: &Reshaped) {
    let skin = SKIN * Physics::of(world).length_scale;
    let follow = |carrier: &mut Carrier, place: DVec2, is_joint: bool| {
        match *carrier {
            Carrier::Body(body) if body == change.body => {
                let pieces = change.pieces.iter().filter(|(_, piece)| !piece.origins().is_empty());
                let gaps =
                    pieces.map(|(id, piece)| (Piece::of(piece).mesh.distance_to(place), *id));
                let (gap, piece) = gaps.min_by(|a, b| a.0.total_cmp(&b.0))?;
                if is_joint && gap > Piece::of(&change.pieces[0].1).whole.distance_to(place) + skin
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
    for holder in References::<Goals>::holders(world, change.body) {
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
fn revise(world: &mut World, holder: Id, cause: Id, edit: impl Fn(&mut GoalState) -> bool) {
    let Some(goals) = world.get_mut::<Goals>(holder) else { return };
    let mut held = Vec::new();
    goals.0.retain_mut(|Goal(goal)| {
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

/// Wakes what the goals of a renewed entity hold, and has the places on it follow its size.
pub(super) fn follow_renewal(world: &mut World, id: Id, by: Scaling) {
    for holder in References::<Goals>::holders(world, id).into_iter().filter(|_| by.length != 1.0) {
        revise(world, holder, id, |goal| {
            goal.terms.iter_mut().for_each(|term| term.rescale(id, by.length));
            true
        });
    }
    let goals = world.get::<Goals>(id);
    let held = Vec::from_iter(
        goals
            .iter()
            .flat_map(|goals| goals.terms())
            .flat_map(Term::carriers)
            .filter_map(Carrier::body),
    );
    drop(goals);
    held.into_iter().for_each(|body| world.wake(body));
}

/// Takes the goals that were built from the component `kind` off `holder`. Returns whether it had any.
pub(super) fn remove_kind(world: &mut World, holder: Id, kind: &str) -> bool {
    let Some(Goals(goals)) = world.get_mut(holder) else { return false };
    let is_meant = |Goal(goal): &mut Goal| match &*goal.label.kind {
        "" => goal.id().split('#').next() == Some(&kind.to_lowercase()),
        own => own == kind,
    };
    let removed = Goals(goals.extract_if(.., is_meant).collect());
    removed
        .terms()
        .flat_map(Term::carriers)
        .filter_map(Carrier::body)
        .for_each(|body| world.wake(body));
    reattach(world, holder);
    !removed.0.is_empty()
}
