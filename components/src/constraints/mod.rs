//! What holds points in shape and in place.

mod batches;
mod connector;
mod elastic;
mod lock;
mod references;
mod set;
mod shape_matching;

pub use batches::{Batch, Batches, LANES, PART_POINTS};
pub use connector::{Connector, Link, Links};
pub use elastic::{EdgeLength, StencilBending, TriangleArea};
pub use lock::{Anchor, Lock, LockKind, Locks};
pub use set::{Constraints, Rest};
pub use shape_matching::{ShapeGroup, ShapeGroups, ShapeMatching};

use pbd2d_core::Registry;

pub(crate) fn register(registry: &mut Registry) {
    registry.add_component::<EdgeLength>().add_state::<Constraints<EdgeLength, 2>>();
    registry.add_component::<TriangleArea>().add_state::<Constraints<TriangleArea, 3>>();
    registry.add_component::<StencilBending>().add_state::<Constraints<StencilBending, 3>>();
    registry.add_component::<ShapeMatching>().add_state::<ShapeGroups>();
    registry.add_component::<Lock>().add_state::<Locks>();
    registry.add_component::<Connector>().add_state::<Links>();
    registry.on_built(references::note).on_removed(references::forget);
}
