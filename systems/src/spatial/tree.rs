//! One system for three trees. Each reads `Bounds` and refits a `Tree` whose bounds have changed.

use pbd2d_components::{
    RestMesh,
    collision::{Bounds, ExternalEdgeLeaves, PointLeaves, Tree, TriangleLeaves},
};
use pbd2d_core::{Bodies, BodySystem, Role, Step, params};

macro_rules! tree_system {
    ($(#[doc = $doc:literal] $name:ident over $leaves:ty;)*) => {$(
        params! {
            #[doc = $doc]
            pub struct $name {}
        }

        impl BodySystem for $name {
            type Parts = (&'static mut Tree<$leaves>, &'static RestMesh, &'static Bounds);

            const ROLE: Role = super::ROLE.needs(&["Bounds"]).after(&["Bounds"]);

            fn run(&self, bodies: Bodies<'_, Self::Parts>, _: &Step) {
                bodies.for_each(|(tree, mesh, bounds)| tree.refit(mesh, bounds));
            }
        }
    )*};
}

tree_system! {
    /// Refits each collider's tree of points.
    PointTree over PointLeaves;
    /// Refits each collider's tree of external edges, bare edges and lone points.
    ExternalEdgeTree over ExternalEdgeLeaves;
    /// Refits each collider's tree of triangles.
    TriangleTree over TriangleLeaves;
}
