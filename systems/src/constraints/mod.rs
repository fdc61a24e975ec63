//! Systems that hold a body in shape.

mod edge_length;
mod elastic;
mod plastic;
mod pressure;

mod shape_matching;
mod sheet_bending;
mod solve;
mod solver;
mod stencil_bending;
mod tether;
mod triangle_area;
mod untangle;

pub use edge_length::EdgeLength;
pub use elastic::Elastic;
pub use plastic::Plastic;
pub use pressure::Pressure;

pub use shape_matching::ShapeMatching;
pub use sheet_bending::SheetBending;
pub use solve::{AddConstraint, Solve};
pub use stencil_bending::StencilBending;
pub use tether::Tether;
pub use triangle_area::TriangleArea;
pub use untangle::Untangle;

use pbd2d_core::Registry;

pub(crate) fn register(registry: &mut Registry) {
    add_systems!(registry: EdgeLength, Elastic, Plastic, Pressure,  ShapeMatching, SheetBending, StencilBending, Tether, TriangleArea, Untangle);
}
