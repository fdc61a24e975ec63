//! Breaks joints. One that has carried a mean force or torque over the frame beyond its limit is removed, and so are the
//! motors that work it.
//!
//! Reads and writes `Goals`, at the end of the frame and after `GoalReport`.

use glam::DVec2;
use pbd2d_components::goals::{Aim, Carrier, GoalState, Goals, Term, reattach};
use pbd2d_core::{Id, Role, Stage, Step, System, World, params};

params! {
    /// Breaks the joints whose load has passed their `break_force` or `break_torque`.
    pub struct JointBreaking {}
}

/// The event of a joint breaking.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointBroke {
    /// The full id that it had, such as `"door/hinge"`.
    pub goal: String,
    /// Where its subject was held, in metres.
    pub place: DVec2,
    /// The mean force that it carried in its last frame, in N.
    pub force: f64,
    /// The mean torque, in N·m.
    pub torque: f64,
}

/// The force and the torque that a joint has carried, if it breaks under them.
fn overload(goal: &GoalState) -> Option<[f64; 2]> {
    let (force, torque) = goal.terms.iter().fold((DVec2::ZERO, 0.0), |sum, term| {
        (sum.0 + term.reading.force, sum.1 + term.reading.torque)
    });
    let loads = [force.length(), torque.abs()];
    goal.strength
        .iter()
        .zip(loads)
        .any(|(limit, load)| limit.is_some_and(|limit| load > limit))
        .then_some(loads)
}

/// Whether a term is that of a motor on the same two sites as a joint's.
fn works(motor: &Term, joint: &Term) -> bool {
    let sites = |term: &Term| [term.subject, term.parent].map(|site| (site.carrier, site.place));
    matches!(motor.aim, Aim::Velocity(_)) && sites(motor) == sites(joint)
}

impl System for JointBreaking {
    const ROLE: Role = Role::new()
        .stages(&[Stage::FrameEnd])
        .serves(&["a joint that can break"])
        .after(&["GoalReport"])
        .keeps_finite();

    fn is_idle(&self, world: &World) -> bool {
        world
            .ecs()
            .query::<&Goals>()
            .iter()
            .flat_map(Goals::iter)
            .all(|goal| goal.strength == [None; 2])
    }

    fn run(&self, world: &mut World, _: &Step) {
        let mut broken = Vec::new();
        for (id, goals) in &mut world.ecs().query::<(&Id, &Goals)>() {
            broken
                .extend(goals.iter().filter_map(|goal| Some((*id, overload(goal)?, goal.clone()))));
        }
        broken.sort_by_key(|(holder, ..)| *holder);
        for (holder, [force, torque], joint) in broken {
            let (held, mut changed) = (&joint.terms[0], Vec::new());
            for (id, goals) in world.ecs_mut().query_mut::<(&Id, &mut Goals)>() {
                let count = goals.0.len();
                goals.retain(|goal| {
                    (*id, goal.id()) != (holder, joint.id())
                        && !matches!(&goal.terms[..], [only] if works(only, held))
                });
                changed.extend((goals.0.len() < count).then_some(*id));
            }
            changed.into_iter().for_each(|id| reattach(world, id));
            held.carriers().filter_map(Carrier::body).for_each(|body| world.wake(body));
            let goal = format!("{}/{}", world.name(holder).unwrap_or_default(), joint.id());
            let place = held.subject.pose(|on| on.pose(world)).at;
            world.emit(JointBroke { goal, place, force, torque });
        }
    }
}
