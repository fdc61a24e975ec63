//! What ties bodies to the world and to each other.

mod connector;
mod delegated;
mod graph;
mod lock;
mod references;
mod rigid_joints;
mod rows;

pub use connector::{Connector, Link, Links};
pub use delegated::{Attachment, Delegated};
pub use graph::{JointGraph, JointKind, Joints};
pub use lock::{Anchor, Lock, LockKind, Locks};
pub use references::References;
pub use rigid_joints::{JointOutcome, Mount, RigidJoint, RigidJoints};
pub use rows::{Coordinate, Gradient, Law, Row};

use pbd2d_core::{Id, Registry, World};

pub(crate) fn register(registry: &mut Registry) {
    registry.add_component::<Lock>().add_state::<Locks>().add_state::<Delegated>();
    registry.add_component::<Connector>().add_state::<Links>().add_state::<RigidJoints>();
    JointGraph::register::<Links>(registry);
    registry.on_built(note_references).on_removed(|world, removed| {
        for holder in References::<Links>::forget(world, removed) {
            lock::forget_frame(world, holder, removed);
            connector::forget_body(world, holder, removed);
        }
    });
    registry.on_renewed(|world, holder, _| {
        let links = world.get::<Links>(holder);
        let held =
            Vec::from_iter(links.iter().flat_map(|links| &links.0).flat_map(|link| link.bodies));
        drop(links);
        held.into_iter().for_each(|body| world.wake(body));
    });
    registry.on_reshaped(|world, change| {
        for holder in References::<Links>::holders(world, change.body) {
            connector::follow_body(world, holder, change);
            note_references(world, holder);
        }
    });
}

/// Records what the locks and connectors of `holder` refer to.
fn note_references(world: &mut World, holder: Id) {
    let Some(entity) = world.entity(holder) else { return };
    let held = world.ecs_mut().query_one_mut::<(Option<&Links>, Option<&Locks>)>(entity);
    let Ok((links, locks)) = held else { return };
    let bodies = links.into_iter().flat_map(|links| &links.0).flat_map(|link| link.bodies);
    let frames = locks.into_iter().flat_map(Locks::all).filter_map(|anchor| Some(anchor.frame?.0));
    let targets = bodies.chain(frames).collect();
    References::<Links>::replace(world, holder, targets);
}
