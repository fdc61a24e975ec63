//! Systems that move points to satisfy constraints.

mod edge_length;
mod edge_matrix;
mod edge_relaxation;
mod elastic;
mod mouse_interaction;
mod point_connector;
mod position_hard;
mod position_soft;
mod pressure;
mod regenerate_positions;
mod shape_matching;
mod sheet_bending;
mod solve;
mod stencil_bending;
mod tether;
mod triangle_area;

pub use edge_length::EdgeLength;
pub use edge_matrix::EdgeMatrix;
pub use edge_relaxation::EdgeRelaxation;
pub use elastic::Elastic;
pub use mouse_interaction::MouseInteraction;
pub use point_connector::PointConnector;
pub use position_hard::PositionHard;
pub use position_soft::PositionSoft;
pub use pressure::Pressure;
pub use regenerate_positions::RegeneratePositions;
pub use shape_matching::ShapeMatching;
pub use sheet_bending::SheetBending;
pub use solve::{AddConstraint, Solve};
pub use stencil_bending::StencilBending;
pub use tether::Tether;
pub use triangle_area::TriangleArea;
