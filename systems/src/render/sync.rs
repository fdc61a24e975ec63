//! Keeps render meshes up to date. Reads `Points` and writes `RenderMesh`, at the end of the frame.

use fearless_simd::Level;
use glam::Vec2;
use pbd2d_components::body::{PARTITION_POINTS, Points};
use pbd2d_components::render::{RenderMesh, Solid, vertex_buffers};
use pbd2d_core::{Bodies, BodySystem, Role, Step, Without, params};

use crate::maths::chunks::for_each_chunk;
use crate::maths::simd::{self, dispatch};

macro_rules! sync_systems {
    ($(#[doc = $doc:literal] $name:ident for $filter:ty;)*) => {$(
        params! {
            #[doc = $doc]
            pub struct $name {}
        }

        impl BodySystem for $name {
            type Parts = (&'static Points, &'static mut RenderMesh, $filter);

            const ROLE: Role = super::ROLE;

            fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
                let level = simd::level(&bodies);
                bodies.for_each(|(points, render, _)| sync(level, points, render, step));
            }
        }
    )*};
}

sync_systems! {
    /// Copies the positions of bodies that have triangles into their render meshes.
    TriMeshSync for &'static Solid;
    /// Copies the positions of ropes, rings and lone points into their render meshes.
    EdgeMeshSync for Without<Solid>;
}

#[inline]
fn sync(level: Level, points: &Points, render: &mut RenderMesh, step: &Step) {
    let (positions, [vertices, earlier]) = (points.positions(), vertex_buffers(render));
    std::mem::swap(vertices, earlier);
    vertices.resize(positions.len(), Vec2::ZERO);
    for_each_chunk([vertices], PARTITION_POINTS, step, |first, [vertices]| {
        let pairs = vertices.iter_mut().zip(&positions[first..]);
        dispatch!(level, _ => pairs.for_each(|(vertex, place)| *vertex = place.as_vec2()));
    });
}
