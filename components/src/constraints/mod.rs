//! What holds points in shape and in place.

mod batches;
mod bending;
mod connector;
mod custom;
mod elastic;
mod elements;
mod follow;
mod lock;
mod plastic;
mod pressure;
mod references;
mod set;
mod shape_matching;
mod tether;

pub use batches::{Batch, Batches, LANES, PART_POINTS};
pub use bending::{SheetBending, StencilBending};
pub use connector::{Connector, Link, Links};
pub use custom::Constraint;
pub use elastic::{Elastic, ElasticTriangle};
pub use elements::{EdgeLength, TriangleArea};
pub use lock::{Anchor, Lock, LockKind, Locks};
pub use plastic::Plastic;
pub use pressure::{Chamber, Chambers, Popped, Pressure};
pub use set::{Constraints, Rest, Scratch};
pub use shape_matching::{ShapeGroup, ShapeGroups, ShapeMatching};
pub use tether::{Leash, Tether, Tethers};

use pbd2d_core::Registry;

pub(crate) fn register(registry: &mut Registry) {
    registry.add_component::<EdgeLength>().add_state::<Constraints<EdgeLength, 2>>();
    registry.add_component::<TriangleArea>().add_state::<Constraints<TriangleArea, 3>>();
    registry.add_component::<StencilBending>().add_state::<Constraints<StencilBending, 3>>();
    registry.add_component::<SheetBending>().add_state::<Constraints<SheetBending, 2>>();
    registry.add_component::<Elastic>().add_state::<Constraints<Elastic, 3, ElasticTriangle>>();
    registry.add_component::<ShapeMatching>().add_state::<ShapeGroups>();
    registry.add_component::<Plastic>().add_state::<Plastic>();
    registry.add_component::<Pressure>().add_state::<Chambers>().on_reshaped(pressure::report_pops);
    registry.add_component::<Tether>().add_state::<Tethers>();
    registry.add_component::<Lock>().add_state::<Locks>();
    registry.add_component::<Connector>().add_state::<Links>();
    registry.on_built(references::note).on_removed(references::forget);
    registry.on_reshaped(references::follow);
}
