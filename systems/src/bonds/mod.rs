//! Systems for bodies that are fastened together.

mod breaking;
mod loads;
mod parting;
mod rigid_assembly;

pub use breaking::BondBreaking;
pub use parting::BondParting;
pub use rigid_assembly::RigidAssembly;
