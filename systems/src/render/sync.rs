//! Keeps render meshes up to date. Reads `Points` and writes `RenderMesh`, at the end of the frame.

use fearless_simd::Level;
use glam::{DVec2, Vec2};
use pbd2d_components::body::{PARTITION_POINTS, Points};
use pbd2d_components::render::{RenderMesh, Solid, vertex_buffers};
use pbd2d_core::{Bodies, BodySystem, Role, Step, Without, params};

use crate::maths::chunks::for_each_chunk;
use crate::maths::fetch::{fetch_start, for_each_fetched};
use crate::maths::simd::{self, dispatch};

/// Fewer points are copied sooner than wide instructions are called on.
const FEW: usize = 16;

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
                let bodies = bodies.map(|(points, render, _)| (points.positions(), vertex_buffers(render)));
                for_each_fetched(bodies, fetch, |(positions, buffers)| sync(level, positions, buffers, step));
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

type Buffers<'a> = [&'a mut Vec<Vec2>; 2];

#[inline(always)]
fn fetch((positions, [_, earlier]): &(&[DVec2], Buffers<'_>)) {
    fetch_start(positions);
    fetch_start(earlier);
}

#[inline]
fn sync(level: Level, positions: &[DVec2], [vertices, earlier]: Buffers<'_>, step: &Step) {
    std::mem::swap(vertices, earlier);
    vertices.resize(positions.len(), Vec2::ZERO);
    if positions.len() < FEW {
        return vertices
            .iter_mut()
            .zip(positions)
            .for_each(|(vertex, place)| *vertex = place.as_vec2());
    }
    for_each_chunk([vertices], PARTITION_POINTS, step, |first, [vertices]| {
        let pairs = vertices.iter_mut().zip(&positions[first..]);
        dispatch!(level, _ => pairs.for_each(|(vertex, place)| *vertex = place.as_vec2()));
    });
}
