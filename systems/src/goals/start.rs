//! Prepares the goals for a substep: moves the numbers that are gliding, wakes the bodies that a goal
//! is about to move, and notes where each subject and parent starts.
//!
//! Reads `Points` and `Motion`, writes `Goals` and `Asleep`, in the substep and before the forces.

use glam::DVec3;
use pbd2d_components::{
    Islands, frame_pose,
    goals::{Aim, Carrier, Cursor, Goals, Reading, Term, tie},
};
use pbd2d_core::{Asleep, Id, Role, Step, System, World, params};

use crate::shared::goal::{Bench, Task, stride};

params! {
    /// Notes where the subjects of goals begin the substep, and keeps those that are driven awake.
    pub struct GoalStart {}
}

#[derive(Default)]
struct Scratch {
    /// Bodies that must be awake.
    roused: Vec<Id>,
    /// Entities with a goal that has begun or ceased to act.
    switched: Vec<Id>,
}

impl System for GoalStart {
    const ROLE: Role = Role::force()
        .before(&["Wind", "Attractor", "Force", "DeformationDamping", "StepStart"])
        .needs(&["GoalSolver"])
        .keeps_finite();

    fn is_idle(&self, world: &World) -> bool {
        !world.has::<&Goals>()
    }

    fn run(&self, world: &mut World, step: &Step) {
        if step.pass() > 0 {
            return;
        }
        world.with_resource(|world, bench: &mut Bench| {
            world.with_resource(|world, scratch: &mut Scratch| {
                bench.plan(world);
                list_tasks(world, bench, scratch, step);
                scratch.roused.drain(..).for_each(|body| world.wake(body));
                scratch.switched.drain(..).for_each(|holder| tie(world, holder));
            });
        });
    }
}

fn list_tasks(world: &World, bench: &mut Bench, scratch: &mut Scratch, step: &Step) {
    let Bench { holders, proxies, tasks, rows, prepared, .. } = bench;
    *prepared = Some((step.frame(), step.substep(), step.dt()));
    proxies.clear();
    tasks.clear();
    rows.clear();
    // The first wakes what a frame is about to move, and the last is the one that is reported on.
    let is_first_or_last = step.substep() == 0 || step.substeps_left() == 1;
    let mut islands = world.resource_mut::<Islands>();
    for &holder in &*holders {
        let Ok(mut goals) = world.ecs().get::<&mut Goals>(holder.1) else { continue };
        for (index, goal) in goals.0.iter_mut().enumerate() {
            let (is_driving, was_on) = (goal.is_driving(), goal.weight() > 0.0);
            scratch.switched.extend(goal.glide(step.dt()).then_some(holder.0));
            let acts = was_on || goal.weight() > 0.0;
            for (part, term) in goal.terms.iter_mut().enumerate() {
                let is_driven = is_driving || is_first_or_last && is_carried(world, term, step);
                let bodies = || term.carriers().filter_map(Carrier::body);
                let sleepers = || bodies().filter(|body| world.get::<Asleep>(*body).is_some());
                let asleep = sleepers().count();
                if !is_driven && asleep == bodies().count() {
                    continue;
                }
                if acts && asleep > 0 {
                    scratch.roused.extend(sleepers());
                }
                if let Some(islands) = islands.as_mut().filter(|_| acts && is_driven) {
                    bodies().for_each(|body| drop(islands.still.remove(&body)));
                }

                term.carriers().for_each(|carrier| proxies.start(world, carrier, step));
                let (before, start) =
                    (|on| proxies.before(world, on, step), |on| proxies.get(on).start);
                let (stride, cursor) = match &term.aim {
                    Aim::Acceleration(_) => (stride(term, [&before, &start]), Cursor::default()),
                    Aim::Path(route) => (DVec3::ZERO, route.cursor),
                    _ => Default::default(),
                };
                tasks.push(Task { holder, place: [index, part], stride, cursor });
                if step.substep() == 0 {
                    let Reading { force, torque, .. } = &mut term.reading;
                    (*force, *torque) = Default::default();
                }
            }
        }
    }
}

/// Whether a frame that the term follows moves in the course of this frame.
fn is_carried(world: &World, term: &Term, step: &Step) -> bool {
    let times = [world.time(), world.time() + step.frame_dt()];
    term.carriers().any(|carrier| {
        matches!(carrier, Carrier::Frame(id)
            if frame_pose(world, id, times[0]) != frame_pose(world, id, times[1]))
    })
}
