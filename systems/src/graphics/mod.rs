//! Systems that keep render meshes up to date. The two that synchronise read `Points` and write `RenderMesh`, at the
//! end of the frame.

mod smoothing;

use fearless_simd::{Level, dispatch};
use pbd2d_components::{Points, RenderMesh, Solid, constraints::PART_POINTS};
use pbd2d_core::{Bodies, BodySystem, Role, Stage, Step, Without, params};

use crate::shared::{pieces::for_each_piece, simd};

pub use smoothing::MeshSmoothing;

const ROLE: Role = Role::new().stages(&[Stage::FrameEnd]).keeps_finite();

params! {
    /// Copies the positions of bodies that have triangles into their render meshes.
    pub struct TriMeshSync {}
}

impl BodySystem for TriMeshSync {
    type Parts = (&'static Points, &'static mut RenderMesh, &'static Solid);

    const ROLE: Role = ROLE;

    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
        let level = simd::level(&bodies);
        bodies.for_each(|(points, render, _)| sync(level, points, render, step));
    }
}

params! {
    /// Copies the positions of ropes, rings and lone points into their render meshes.
    pub struct EdgeMeshSync {}
}

impl BodySystem for EdgeMeshSync {
    type Parts = (&'static Points, &'static mut RenderMesh, Without<Solid>);

    const ROLE: Role = ROLE;

    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
        let level = simd::level(&bodies);
        bodies.for_each(|(points, render, ())| sync(level, points, render, step));
    }
}

#[inline]
fn sync(level: Level, points: &Points, render: &mut RenderMesh, step: &Step) {
    let positions = points.positions();
    for_each_piece([render.turn_over(positions.len())], PART_POINTS, step, |first, [vertices]| {
        dispatch!(level, _ => RenderMesh::narrow(&positions[first..], vertices));
    });
}
