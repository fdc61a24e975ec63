//! Systems that hold a body in shape.

mod block_descent;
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

pub use block_descent::BlockDescent;
pub use edge_length::EdgeLength;
pub use elastic::Elastic;
pub use plastic::Plastic;
pub use pressure::Pressure;
pub use solver::Method;

pub use shape_matching::ShapeMatching;
pub use sheet_bending::SheetBending;
pub use solve::{AddConstraint, Solve};
pub use stencil_bending::StencilBending;
pub use tether::Tether;
pub use triangle_area::TriangleArea;

use pbd2d_core::Registry;

pub(crate) fn register(registry: &mut Registry) {
    add_systems!(registry: BlockDescent, EdgeLength, Elastic, Plastic, Pressure, ShapeMatching, SheetBending, StencilBending, Tether, TriangleArea);
    registry
        .add_energy("EdgeLength", |world| edge_length::GAUGE.energy(world))
        .add_energy("TriangleArea", |world| triangle_area::GAUGE.energy(world))
        .add_energy("StencilBending", |world| stencil_bending::GAUGE.energy(world))
        .add_energy("SheetBending", |world| sheet_bending::GAUGE.energy(world))
        .add_energy("Elastic", |world| elastic::GAUGE.energy(world))
        .add_energy("ShapeMatching", shape_matching::energy)
        .add_energy("Pressure", pressure::energy);
}
