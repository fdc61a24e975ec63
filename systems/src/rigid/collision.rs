//! Finds what rigid bodies touch: each other, obstacles, grounds, and the edges of soft bodies.
//!
//! Reads `Points`, `Surface`, `Kinematic` and `HalfPlane`, writes `RigidContacts`, in the substep and after the
//! constraints of soft bodies.

use pbd2d_components::body::RigidBody;
use pbd2d_components::contacts::Surface;
use pbd2d_components::rigid::RigidContacts;
use pbd2d_core::{Mark, Role, Sketch, Stage, Step, System, World, params};

use super::doubts::Scope;
use super::pairs::Setting;
use super::soft::{Round, resist};
use super::workspace::{Progress, Workspace};
use crate::contacts::{Ruling, crowded};
use crate::ink::INKS;

params! {
    /// Finds the contacts of rigid bodies with all that collides, along their paths through the substep.
    pub struct RigidCollision {}
}

impl System for RigidCollision {
    const ROLE: Role = Role::new()
        .stages(&[Stage::Substep])
        .serves(&["a rigid Collider"])
        .needs(&["RigidStart", "RigidSolver"])
        .after(&["RigidStart", "StepStart", "DirectStart", "ObstacleMotion"])
        .before(&["RigidSolver"])
        .implied()
        .keeps_finite();

    fn is_idle(&self, world: &World) -> bool {
        !world.has::<(&RigidBody, &Surface)>()
    }

    fn run(&self, world: &mut World, step: &Step) {
        Workspace::with(world, step, false, |world, workspace, contacts, margins| {
            if workspace.progress != Progress::Started {
                return;
            }
            workspace.catch_up(world, contacts, step, margins);
            let is_first = !std::mem::replace(&mut workspace.has_searched, true);
            let Workspace { bodies, scenery, touching, soft, rows, .. } = workspace;
            if is_first {
                touching.broad_phase.is_stale |= touching.broad_phase.crowd.take().is_some();
                soft.crowd = None;
            }
            scenery.follow(world, &mut bodies.members, &mut bodies.nodes, step);
            touching.lift((&bodies.members, &mut bodies.nodes), &mut contacts.pairs, margins);
            touching.sticky.clear();

            resist(world, bodies, &contacts.soft, margins.dt);
            let mut ruling = Ruling::of(world, step);
            let has_strayed = touching.doubts.mark_strayed(&mut bodies.nodes, step);
            let setting = Setting { members: &bodies.members, nodes: &bodies.nodes, margins };
            if has_strayed || is_first || ruling.is_some() {
                touching.search(
                    world,
                    setting,
                    contacts,
                    (step, if is_first { Scope::All } else { Scope::Strayed }),
                    ruling.as_mut(),
                );
            }
            let round = if is_first { Round::OfFrame } else { Round::OfSubstep };
            soft.find(
                world,
                (setting, &touching.broad_phase),
                (&mut contacts.soft, rows),
                round,
                ruling.as_mut(),
            );
            if let Some(near) = touching.broad_phase.crowd.or(soft.crowd) {
                world.try_defer(move |world| Err(crowded(world, near)));
            }
            soft.lift(world, &mut bodies.nodes);
            ruling.into_iter().for_each(|ruling| ruling.finish(world));
            workspace.wake(world, contacts, (step, margins), true);
            workspace.progress = Progress::Searched;
        });
    }

    /// Each point of a manifold, with its normal.
    fn reveal(&self, world: &World, _: Option<u32>, sketch: &mut Sketch) {
        let Some(contacts) = world.resource::<RigidContacts>() else { return };
        for pair in contacts.pairs.iter().chain(&contacts.soft) {
            for point in pair.touching() {
                let size = point.place.distance(pair.marks[0].at) / 3.0;
                let place = pair.place_of(point);
                sketch.add(Mark::Line(place, place + pair.normal * size), INKS[4]);
                sketch.add(Mark::Dot(place), INKS[4]);
            }
        }
    }
}
