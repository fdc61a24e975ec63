//! What bodies touch with, what they touch, and how pairs of them are found.

mod bounds;
mod collider;
mod filter;
mod ground;
mod manifold;
mod obstacle;
mod one_way;
mod pairs;
mod store;
mod tolerances;
mod tree;

pub use bounds::{Bounds, Marks};
pub use collider::{Collider, Slot, Surface};
pub use filter::Filter;
pub(crate) use filter::check_layers;
pub use ground::{Ground, HalfPlane};
pub use manifold::{ContactPoint, GroundContacts, Manifold, Progress, Tick};
pub use obstacle::{Obstacle, ObstacleShape};
pub use one_way::OneWay;
pub use pairs::{Age, Blocks, BodyPair, Candidates, Overlap, PairCache};
pub use store::{Contacts, Touching};
pub use tolerances::{LEAST_BOUNCE, RECOVERY_SPEED, SHALLOW_DEPTH, SKIN};
pub use tree::{
    Branches, EightBoxes, ExternalEdgeLeaves, Leaves, PointLeaves, Tree, TriangleLeaves,
};

use pbd2d_core::Registry;

use crate::joints::JointGraph;

pub(crate) fn register(registry: &mut Registry) {
    registry.add_component::<Obstacle>().add_component::<Ground>().add_state::<HalfPlane>();
    registry.add_component::<Collider>().add_state::<Surface>().add_state::<Bounds>();
    registry.add_state::<Contacts>().add_state::<Touching>().on_built(collider::derive);
    registry
        .add_state::<GroundContacts>()
        .on_reshaped(|world, change| store::forget_contacts(world, change.body));
    registry.on_renewed(|world, id, _| {
        store::forget_contacts(world, id);
        collider::renew(world, id);
    });
    registry.add_state::<OneWay>();
    JointGraph::register::<OneWay>(registry);
}
