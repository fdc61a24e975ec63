//! Systems that hold points to the world and to each other.

mod point_connector;
mod position_hard;
mod position_soft;
mod regenerate_positions;

pub use point_connector::PointConnector;
pub use position_hard::PositionHard;
pub use position_soft::PositionSoft;
pub use regenerate_positions::RegeneratePositions;

use pbd2d_core::Registry;

pub(crate) fn register(registry: &mut Registry) {
    add_systems!(registry: PointConnector, PositionHard, PositionSoft, RegeneratePositions);
    registry
        .add_energy("Lock", position_soft::energy)
        .add_energy("Connector", point_connector::energy);
}

/// The compliance with which an attachment yields as it would in one pass at this `stiffness`, between points
/// whose inverse masses add up to `w`.
fn softened(compliance: f64, stiffness: f64, w: f64, h: f64) -> f64 {
    (compliance + (1.0 - stiffness) * w * h * h) / stiffness
}
