//! What holds a body in shape.

mod batches;
mod bending;
mod custom;
mod elastic;
mod elements;
mod follow;
mod plastic;
mod pressure;
mod ropes;
mod set;
mod shape_matching;
mod tether;

pub use batches::{Batch, Batches, LANES};
pub use bending::{SheetBending, StencilBending};
pub use custom::Constraint;
pub use elastic::{Elastic, ElasticTriangle};
pub use elements::{EdgeLength, TriangleArea};
pub use plastic::Plastic;
pub use pressure::{Chamber, Chambers, Inflation, Popped, Pressure};
pub use ropes::Rope;
pub use set::{
    Constraints, Rest, Scratch, act_alike, batches_of, points_of, rests_of, scratch_of,
    workspace_of,
};
pub use shape_matching::{ShapeGroup, ShapeGroups, ShapeMatching};
pub use tether::{Reach, Tether, Tethers, reaches_of};

use pbd2d_core::Registry;

use crate::body::Yielding;

pub(crate) fn register(registry: &mut Registry) {
    registry.add_component::<EdgeLength>().add_state::<Constraints<EdgeLength, 2>>();
    registry.add_component::<TriangleArea>().add_state::<Constraints<TriangleArea, 3>>();
    registry.add_component::<StencilBending>().add_state::<Constraints<StencilBending, 3>>();
    registry.add_component::<SheetBending>().add_state::<Constraints<SheetBending, 2>>();
    registry.add_component::<Elastic>().add_state::<Constraints<Elastic, 3, ElasticTriangle>>();
    registry.add_component::<ShapeMatching>().add_state::<ShapeGroups>();
    registry
        .add_component::<Plastic>()
        .add_state::<Plastic>()
        .on_built(Yielding::mark_with::<Plastic>);
    registry.add_component::<Pressure>().add_state::<Chambers>().on_reshaped(pressure::report_pops);
    registry.add_component::<Tether>().add_state::<Tethers>();
}

/// Marks a frozen body, or one whose solver takes on its `Elastic` and `Pressure`, and its areas and bending where those have their
/// full `stiffness`. The systems of those names then pass over it. No snapshot holds it.
#[derive(Clone, Copy, Debug)]
pub struct Implicit;
