//! Bounces, as a pass over velocities. With uₙ the speed at which a contact was closing before the
//! solve, relative to the surface, it is made to open at no less than
//!
//! ```text
//! vₙ = e·uₙ
//! ```
//!
//! Slow contacts do not bounce, so that resting bodies rest. A body that `StiffContacts` has stopped as a whole
//! bounces as a whole first. Reads what the solver noted
//! in `Contacts` and `GroundContacts`, writes `Points`, in the substep and after `StepEnd`.

use glam::DVec2;
use pbd2d_components::body::{Dynamics, InPlay, Kinematic, Points};
use pbd2d_components::contacts::{
    Bounds, ContactPoint, Contacts, GroundContacts, HalfPlane, Manifold, Tick,
};
use pbd2d_core::{Id, Role, Stage, Step, System, World, params};

use super::parking::Parked;
use super::solver::opening_speed;
use super::solver::shares;

params! {
    /// Makes contacts rebound by the restitution of their materials.
    pub struct Restitution {}
}

impl System for Restitution {
    const ROLE: Role = Role::new()
        .stages(&[Stage::Substep])
        .serves(&["restitution"])
        .after(&["StepEnd"])
        .keeps_finite();

    fn is_idle(&self, world: &World) -> bool {
        let ecs = world.ecs();
        world.resource::<Parked>().is_none_or(|parked| !parked.may_bounce)
            && ecs
                .query::<&Dynamics>()
                .with::<(&Bounds, InPlay)>()
                .iter()
                .all(|body| body.material.restitution == 0.0)
            && ecs.query::<&HalfPlane>().iter().all(|ground| ground.material().restitution == 0.0)
            && world
                .resource::<Contacts>()
                .is_none_or(|contacts| contacts.ruled.is_none() && !contacts.has_added)
    }

    fn run(&self, world: &mut World, step: &Step) {
        let now = Tick::new(step.frame(), step.substep());
        super::whole::bounce(world, step);
        world.with_resource(|world, Contacts { pairs, added, .. }| {
            for manifold in pairs
                .iter_mut()
                .map(|pair| &mut pair.manifold)
                .chain(added)
                .filter(|manifold| manifold.is_bouncing)
            {
                let bodies = manifold.bodies;
                take_rebounds(manifold, now)
                    .for_each(|contact| _ = rebound(world, bodies, contact));
            }
        });
        for (points, own) in world.ecs_mut().query_mut::<(&mut Points, &mut GroundContacts)>() {
            for contact in own
                .0
                .iter_mut()
                .filter(|manifold| manifold.is_bouncing)
                .flat_map(|manifold| take_rebounds(manifold, now))
            {
                let velocities = points.arrays_mut().velocities;
                let lacking = contact.rebound - opening_speed(contact, velocities, &[]);
                velocities[contact.point as usize] += contact.normal * lacking.max(0.0);
            }
        }
    }
}

fn take_rebounds(manifold: &mut Manifold, now: Tick) -> impl Iterator<Item = &ContactPoint> {
    manifold.is_bouncing = false;
    manifold.contacts.iter().filter(move |contact| contact.prepared == now && contact.rebound > 0.0)
}

/// Makes a contact open at no less than its speed.
fn rebound(world: &mut World, bodies: [Id; 2], contact: &ContactPoint) -> Option<()> {
    let [own, other] =
        [contact.is_flipped, !contact.is_flipped].map(|body| bodies[usize::from(body)]);
    let terms = [
        (own, contact.point, 1.0),
        (other, contact.ends[0], contact.along - 1.0),
        (other, contact.ends[1], -contact.along),
    ];
    let states =
        terms.map(|(id, point, _)| match (world.get::<Points>(id), world.get::<Kinematic>(id)) {
            (Some(points), _) => {
                (points.velocities()[point as usize], points.inverse_masses()[point as usize])
            }
            (_, obstacle) => (
                obstacle.map_or(DVec2::ZERO, |obstacle| obstacle.velocities()[point as usize]),
                0.0,
            ),
        });
    let velocity =
        states[0].0 - states[1].0.lerp(states[2].0, contact.along) - contact.surface_velocity;
    let lacking = (contact.rebound - velocity.dot(contact.normal)).max(0.0);
    for ((id, point, weight), share) in
        terms.into_iter().zip(shares(states.map(|state| state.1), contact.along)?)
    {
        if let Some(points) = world.get_mut::<Points>(id) {
            points.arrays_mut().velocities[point as usize] +=
                contact.normal * (lacking * share.copysign(weight));
        }
    }
    Some(())
}
