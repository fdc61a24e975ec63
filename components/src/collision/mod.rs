//! What bodies touch with, what they touch, and how pairs of them are found.

mod boundary;
mod bounds;
mod collider;
mod contacts;
mod filter;
mod ground;
mod touch;
mod tree;
mod tri_field;

pub use boundary::{Boundary, NONE, Segment};
pub use bounds::{Bounds, enclose};
pub use collider::{Collider, Slot, Surface};
pub use contacts::{Age, Blocks, BodyPair, Contact, Contacts, Escape, Side};
pub use filter::Filter;
pub(crate) use filter::check_layers;
pub use ground::{Ground, HalfPlane};
pub use touch::{Bounce, Bounces, ContactBegan, ContactEnded, Grounding, Touch, Touching};
pub use tree::{
    Branches, EightBoxes, ExternalEdgeLeaves, Leaves, PointLeaves, Tree, TriangleLeaves,
};
pub use tri_field::TriField;

use pbd2d_core::Registry;

pub(crate) fn register(registry: &mut Registry) {
    registry.add_component::<Ground>().add_state::<HalfPlane>();
    registry.add_component::<Collider>().add_state::<Surface>().add_state::<Bounds>();
    registry.add_state::<Contacts>().add_state::<Touching>().on_built(collider::derive);
    registry.on_reshaped(contacts::forget_contacts);
}
