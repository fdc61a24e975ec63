//! Vertices and indices for any renderer.

use std::sync::OnceLock;

use glam::{DVec2, Vec2};
use pbd2d_core::{Id, World};

use super::Style;
use crate::body::{Places, RestMesh, RigidBody, positions};
use crate::shapes::{Skin, Texture};

/// Marks a body that has triangles.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Solid;

/// A body or an obstacle as `f32` vertices with indices, kept up to date by `TriMeshSync`,
/// `EdgeMeshSync` and `ObstacleMotion`.
#[derive(Clone, Debug)]
pub struct RenderMesh {
    vertices: Vec<Vec2>,
    /// The vertices one frame earlier.
    earlier: Vec<Vec2>,
    mesh: RestMesh,
    skin: Skin,
    uvs: OnceLock<Vec<Vec2>>,
}

impl RenderMesh {
    /// A vertex for each point, in world units, at the end of the last frame.
    pub fn vertices(&self) -> &[Vec2] {
        &self.vertices
    }

    /// The vertices between the last two frames: at `blend` 0 the earlier, and at 1 the later.
    pub fn interpolated(&self, blend: f32) -> impl ExactSizeIterator<Item = Vec2> {
        self.earlier.iter().zip(&self.vertices).map(move |(from, to)| from.lerp(*to, blend))
    }

    /// Texture coordinates, from (0, 0) at the upper left to (1, 1) at the lower right of a sprite's
    /// image, or else of the box around the shape as it was built. Pieces keep their part of it.
    pub fn uvs(&self) -> &[Vec2] {
        self.uvs.get_or_init(|| self.mesh.positions().iter().map(|at| self.skin.uv(*at)).collect())
    }

    /// The image of its [`Style`] or its sprite.
    pub fn texture(&self) -> Option<&Texture> {
        self.skin.texture()
    }

    /// Indices of vertices, counter-clockwise at rest.
    pub fn triangles(&self) -> &[[u32; 3]] {
        self.mesh.triangles()
    }

    /// The loops around the triangles and their holes. Each ends with its first vertex again.
    pub fn outlines(&self) -> impl Iterator<Item = &[u32]> {
        self.mesh.drawing().outlines.iter().map(Vec::as_slice)
    }

    /// The runs of bare edges. A closed one ends with its first vertex again, and a lone point is a
    /// run of one.
    pub fn polylines(&self) -> impl Iterator<Item = &[u32]> {
        self.mesh.drawing().polylines.iter().map(Vec::as_slice)
    }

    /// The lowest and the highest corner of the box around the vertices.
    pub fn bounds(&self) -> (Vec2, Vec2) {
        let grow = |(min, max): (Vec2, Vec2), vertex: &Vec2| (min.min(*vertex), max.max(*vertex));
        self.vertices.iter().fold((Vec2::INFINITY, Vec2::NEG_INFINITY), grow)
    }

    /// Takes the points' positions as the newest vertices.
    #[inline]
    pub fn sync(&mut self, positions: &[DVec2]) {
        std::mem::swap(&mut self.vertices, &mut self.earlier);
        self.vertices.clear();
        self.vertices.extend(positions.iter().map(|place| place.as_vec2()));
    }

    /// Forgets the earlier frame, so that nothing is drawn as sliding from there.
    pub fn jump(&mut self, positions: &[DVec2]) {
        self.sync(positions);
        self.earlier.clone_from(&self.vertices);
    }
}

/// Gives a body or an obstacle a render mesh that shows where it is now.
pub(super) fn derive(world: &mut World, id: Id) {
    let Some(entity) = world.entity(id) else { return };
    type Parts<'a> = (
        Places<'a>,
        &'a RestMesh,
        Option<&'a RigidBody>,
        Option<&'a Skin>,
        Option<&'a mut RenderMesh>,
    );
    let mut query = world.ecs().query_one::<Parts>(entity);
    let Ok((places, mesh, rigid, skin, render)) = query.get() else {
        drop(query);
        return drop(world.take::<RenderMesh>(id));
    };
    // A frozen body keeps its texture where it was.
    let mesh = rigid.and_then(|rigid| rigid.thawed.as_ref()).unwrap_or(mesh).clone();
    if let Some(render) = render.filter(|render| {
        render.mesh.is_same(&mesh) && skin.is_some_and(|skin| skin.shows_as(&render.skin))
    }) {
        return render.jump(positions(places));
    }
    let vertices = Vec::from_iter(positions(places).iter().map(|at| at.as_vec2()));
    drop(query);
    let skin = Skin::settle(world, id, mesh.positions(), |world, id| Style::of(world, id).texture);
    let render =
        RenderMesh { earlier: vertices.clone(), vertices, mesh, skin, uvs: OnceLock::new() };
    if render.triangles().is_empty() {
        world.take::<Solid>(id);
        world.insert(id, (render,));
    } else {
        world.insert(id, (render, Solid));
    }
}

/// For the systems that fill a render mesh: its newest vertices, and those one frame earlier.
#[inline]
pub fn vertex_buffers(mesh: &mut RenderMesh) -> [&mut Vec<Vec2>; 2] {
    [&mut mesh.vertices, &mut mesh.earlier]
}
