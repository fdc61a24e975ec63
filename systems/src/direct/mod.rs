//! The systems of bodies that are solved all at once.

mod breaking;
mod edge_matrix;
mod edge_relaxation;
mod end;
mod implicit;
mod solve;
mod start;
mod unsolved;

pub use breaking::BarBreaking;
pub use edge_matrix::EdgeMatrix;
pub use edge_relaxation::EdgeRelaxation;
pub use end::DirectEnd;
pub use solve::Direct;
pub use start::DirectStart;
pub use unsolved::Unsolved;

use pbd2d_core::Registry;

pub(crate) fn register(registry: &mut Registry) {
    add_systems!(registry: BarBreaking, EdgeMatrix, EdgeRelaxation, DirectEnd, Direct, DirectStart);
}
