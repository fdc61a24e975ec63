//! Systems that move points to satisfy constraints.

mod edge_length;
mod mouse_interaction;
mod point_connector;
mod position_hard;
mod position_soft;
mod regenerate_positions;
mod shape_matching;
mod solve;
mod stencil_bending;
mod triangle_area;

pub use edge_length::EdgeLength;
pub use mouse_interaction::MouseInteraction;
pub use point_connector::PointConnector;
pub use position_hard::PositionHard;
pub use position_soft::PositionSoft;
pub use regenerate_positions::RegeneratePositions;
pub use shape_matching::ShapeMatching;
pub use solve::{AddConstraint, Constraint, Solve};
pub use stencil_bending::StencilBending;
pub use triangle_area::TriangleArea;
