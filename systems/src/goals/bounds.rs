//! Goals on a point of a body that another solver moves. Moving the point would only be a spring against what it
//! carries, so that solver is told where the point may be.

use glam::DVec2;
use pbd2d_components::body::RigidBody;
use pbd2d_components::constraints::Implicit;
use pbd2d_components::goals::{Carrier, Term};
use pbd2d_components::joints::{Attachment, Delegated};
use pbd2d_core::{Id, World};

use super::target::{Target, Task};

/// How much nearer to its zone a point is brought in a substep, as a share of the length scale.
const STROKE: f64 = 0.01;

fn key(task: &Task) -> (Id, [u32; 2]) {
    (task.holder.0, task.place.map(|index| index as u32))
}

/// Returns whether it could. The target must ride on frames alone, as there is no reaction.
pub fn hand_over(
    world: &World,
    term: &Term,
    task: &Task,
    target: &Target,
    length_scale: f64,
) -> bool {
    let Carrier::Point(body, point) = term.subject.carrier else { return false };
    let Some(entity) =
        world.entity(body).filter(|_| target.ends.iter().all(|end| end.0.body().is_none()))
    else {
        return false;
    };
    let mut query =
        world.ecs().query_one::<&mut Delegated>(entity).with::<&Implicit>().without::<&RigidBody>();
    let Ok(delegated) = query.get() else { return false };
    let (along, intervals) = target.as_box(false);
    for (local, interval) in [along, along.perp()].into_iter().zip(intervals) {
        let (axis, excess) =
            (target.frame.turn(local), interval.excess(local.dot(target.start.truncate())));
        let left = excess - excess.clamp(-STROKE * length_scale, STROKE * length_scale);
        let within = [interval.min, interval.max].map(|end| axis.dot(target.frame.at) + end + left);
        delegated
            .attachments
            .push((point, Attachment::Bound { axis, within, most: term.force, key: key(task) }));
    }
    true
}

/// The force with which the other solver has held a term in the last substep, if it has.
pub fn force(world: &World, term: &Term, task: &Task) -> Option<DVec2> {
    let mut delegated =
        world.ecs().get::<&mut Delegated>(world.entity(term.subject.carrier.body()?)?).ok()?;
    delegated
        .answers
        .extract_if(.., |answer| answer.0 == key(task))
        .map(|answer| answer.1)
        .reduce(|a, b| a + b)
}
