//! Wakes islands. A sleeping body wakes, with its whole island, when something that moves becomes
//! its contact candidate, which is before that touches it. So it does when a body of the island or
//! one joined to it was woken from outside, when a ground moves against it, and when the settings change.
//!
//! Reads `Contacts`, `Links` and `HalfPlane`, writes `Islands` and `Asleep`, in the substep and
//! between `TreeIntersections` and the collisions.

use pbd2d_components::{
    Islands, Kinematic, Physics, Points,
    collision::{Contacts, HalfPlane, Slot, Surface},
    constraints::Links,
    tolerances,
};
use pbd2d_core::{Asleep, Id, Role, Stage, Step, System, World, params};

params! {
    /// Wakes sleeping bodies that something is about to touch, or whose surroundings have changed.
    pub struct Wake {}
}

#[derive(Default)]
struct Scratch {
    /// For each slot, whether its collider is awake or its obstacle moves.
    restless: Vec<bool>,
    roused: Vec<Id>,
}

impl System for Wake {
    const ROLE: Role = Role::new()
        .stages(&[Stage::Substep])
        .after(&["TreeIntersections"])
        .before(&[
            "PointTriFieldCollision",
            "CapsuleCollision",
            "ObstacleCollision",
            "PointLineCollision",
        ])
        .keeps_finite();

    fn is_idle(&self, world: &World) -> bool {
        world.resource::<Islands>().is_none_or(|islands| islands.sleeping.is_empty())
    }

    fn run(&self, world: &mut World, step: &Step) {
        world.with_resource(|world, islands: &mut Islands| {
            if islands.physics != Physics::of(world) {
                islands.wake(world, |_| true);
            }
            world.with_resource(|world, scratch: &mut Scratch| {
                scratch.roused.clear();
                if step.substep() == 0 {
                    find_woken(world, islands, &mut scratch.roused);
                    find_at_moving_grounds(world, step, &mut scratch.roused);
                }
                find_approached(world, scratch);

                let roused = &mut scratch.roused;
                roused.retain_mut(|id| {
                    islands.sleeping.get(id).map(|island| *id = *island).is_some()
                });
                roused.sort_unstable();
                if !roused.is_empty() {
                    islands.wake(world, |island| roused.binary_search(&island).is_ok());
                }
            });
        });
    }
}

/// Bodies that were woken or pushed from outside, and those that are joined to one that is awake.
fn find_woken(world: &World, islands: &Islands, roused: &mut Vec<Id>) {
    let mut awake = world.ecs().query::<&Id>().with::<&Points>().without::<&Asleep>();
    roused.extend(awake.iter().filter(|id| islands.sleeping.contains_key(id)));
    let mut sleepers = world.ecs().query::<(&Id, &Points)>().with::<&Asleep>();
    roused.extend(sleepers.iter().filter(|(_, points)| points.is_driven()).map(|(id, _)| id));
    for link in world.ecs().query::<&Links>().iter().flat_map(|links| &links.0) {
        if link.bodies.iter().any(|id| world.get::<Asleep>(*id).is_none()) {
            roused.extend(link.bodies);
        }
    }
}

fn find_at_moving_grounds(world: &World, step: &Step, roused: &mut Vec<Id>) {
    let skin = tolerances::SKIN * Physics::of(world).length_scale;
    for (id, ground) in &mut world.ecs().query::<(&Id, &HalfPlane)>() {
        let times = [step.start_time(), step.start_time() + step.frame_dt()];
        let poses = times.map(|time| ground.pose(world, *id, time));
        if poses[0] == poses[1] && !ground.began_at(times[0]) {
            continue;
        }
        let mut sleepers = world.ecs().query::<(&Id, &Points, &Surface)>().with::<&Asleep>();
        for (body, points, surface) in &mut sleepers {
            let is_near = |at| poses.iter().any(|pose| pose.undo(at).x <= surface.radius() + skin);
            roused.extend(points.positions().iter().copied().any(is_near).then_some(*body));
        }
    }
}

fn find_approached(world: &World, Scratch { restless, roused }: &mut Scratch) {
    let Some(contacts) = world.resource::<Contacts>() else { return };
    let mut colliders =
        world.ecs().query::<(&Slot, &Surface, Option<&Kinematic>)>().without::<&Asleep>();
    restless.clear();
    for (slot, surface, kinematic) in &mut colliders {
        if kinematic.is_none_or(Kinematic::is_moving) || surface.belt() != 0.0 {
            restless.resize(contacts.places.len(), false);
            restless.get_mut(slot.0 as usize).into_iter().for_each(|flag| *flag = true);
        }
    }
    for pair in contacts.pairs.iter().take_while(|_| !restless.is_empty()) {
        let [first, second] = pair.slots.map(|slot| restless[slot as usize]);
        if first != second && pair.may_push() {
            roused.push(pair.bodies[usize::from(first)]);
        }
    }
}
