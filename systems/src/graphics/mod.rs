//! Systems that keep render meshes up to date. The two that synchronise read `Points` and write `RenderMesh`, at the
//! end of the frame.

mod smoothing;

use pbd2d_components::{Points, RenderMesh, Solid};
use pbd2d_core::{Bodies, BodySystem, Role, Stage, Step, Without, params};

pub use smoothing::MeshSmoothing;

const ROLE: Role = Role::new().stages(&[Stage::FrameEnd]).keeps_finite();

params! {
    /// Copies the positions of bodies that have triangles into their render meshes.
    pub struct TriMeshSync {}
}

impl BodySystem for TriMeshSync {
    type Parts = (&'static Points, &'static mut RenderMesh, &'static Solid);

    const ROLE: Role = ROLE;

    fn run(&self, bodies: Bodies<'_, Self::Parts>, _: &Step) {
        bodies.for_each(|(points, render, _)| render.sync(points.positions()));
    }
}

params! {
    /// Copies the positions of ropes, rings and lone points into their render meshes.
    pub struct EdgeMeshSync {}
}

impl BodySystem for EdgeMeshSync {
    type Parts = (&'static Points, &'static mut RenderMesh, Without<Solid>);

    const ROLE: Role = ROLE;

    fn run(&self, bodies: Bodies<'_, Self::Parts>, _: &Step) {
        bodies.for_each(|(points, render, ())| render.sync(points.positions()));
    }
}
