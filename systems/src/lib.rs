//! The logic of pbd2d, one system a file. No system calls another: they meet only in components,
//! and the maths that they have in common is in the private module `shared`.
//!
//! The kernels use these symbols: p is a position and q the one at the start of the substep, w an
//! inverse mass, h the length of a substep, k a stiffness, α a compliance and a = α/h².
//!
//! Depend on the `pbd2d` crate. Only what that crate re-exports is a stable interface.

mod bonds;
mod collisions;
mod constraints;
mod direct;
mod forces;
mod goals;
mod graphics;
mod materials;
mod rest;
mod shared;
mod spatial;
mod step;

pub use bonds::{BondBreaking, BondParting, RigidAssembly};
pub use collisions::{
    CapsuleCollision, ContactEvents, CrossingGuard, ObstacleCollision, ObstacleMotion,
    PointLineCollision, PointTriFieldCollision, Restitution,
};
pub use constraints::{
    AddConstraint, EdgeLength, EdgeMatrix, EdgeRelaxation, Elastic, MouseInteraction,
    PointConnector, PositionHard, PositionSoft, Pressure, RegeneratePositions, ShapeMatching,
    SheetBending, Solve, StencilBending, Tether, TriangleArea,
};
pub use direct::{BarBreaking, Direct, DirectEnd, DirectStart};
pub use forces::{Attractor, DeformationDamping, Force, Wind};
pub use goals::{GoalReport, GoalSolver, GoalStart, KeyControl};
pub use graphics::{EdgeMeshSync, MeshSmoothing, TriMeshSync};
pub use materials::{Plastic, Tear};
pub use rest::{Sleep, Wake};
pub use shared::simd::SimdLevel;
pub use spatial::{Bounds, ExternalEdgeTree, PointTree, TreeIntersections, TriangleTree};
pub use step::{StepEnd, StepStart};

use pbd2d_core::{Registry, Schedule};

/// Adds every built-in system to `registry`, and makes the standard schedule its own.
pub fn register(registry: &mut Registry) {
    registry
        .add_system::<StepStart, _>()
        .add_system::<StepEnd, _>()
        .add_system::<EdgeLength, _>()
        .add_system::<TriangleArea, _>()
        .add_system::<StencilBending, _>()
        .add_system::<SheetBending, _>()
        .add_system::<Elastic, _>()
        .add_system::<Pressure, _>()
        .add_system::<Tether, _>()
        .add_system::<Plastic, _>()
        .add_system::<Tear, _>()
        .add_system::<Attractor, _>()
        .add_system::<DeformationDamping, _>()
        .add_system::<Force, _>()
        .add_system::<Wind, _>()
        .add_system::<ShapeMatching, _>()
        .add_system::<PointConnector, _>()
        .add_system::<RigidAssembly, _>()
        .add_system::<BondBreaking, _>()
        .add_system::<BondParting, _>()
        .add_system::<PositionHard, _>()
        .add_system::<PositionSoft, _>()
        .add_system::<RegeneratePositions, _>()
        .add_system::<MouseInteraction, _>()
        .add_system::<KeyControl, _>()
        .add_system::<GoalStart, _>()
        .add_system::<GoalSolver, _>()
        .add_system::<GoalReport, _>()
        .add_system::<DirectStart, _>()
        .add_system::<Direct, _>()
        .add_system::<DirectEnd, _>()
        .add_system::<BarBreaking, _>()
        .add_system::<EdgeMatrix, _>()
        .add_system::<EdgeRelaxation, _>()
        .add_system::<MeshSmoothing, _>()
        .add_system::<PointLineCollision, _>()
        .add_system::<PointTriFieldCollision, _>()
        .add_system::<CapsuleCollision, _>()
        .add_system::<ObstacleMotion, _>()
        .add_system::<CrossingGuard, _>()
        .add_system::<ObstacleCollision, _>()
        .add_system::<Restitution, _>()
        .add_system::<ContactEvents, _>()
        .add_system::<Sleep, _>()
        .add_system::<Wake, _>()
        .add_system::<Bounds, _>()
        .add_system::<PointTree, _>()
        .add_system::<ExternalEdgeTree, _>()
        .add_system::<TriangleTree, _>()
        .add_system::<TreeIntersections, _>()
        .add_system::<TriMeshSync, _>()
        .add_system::<EdgeMeshSync, _>();
    let standard =
        Schedule::from_ron("the standard schedule", include_str!("standard.ron"), registry);
    *registry.standard_schedule_mut() = standard.expect("it lists only the systems above");
}
