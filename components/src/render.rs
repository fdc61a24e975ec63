//! What a renderer needs, whichever it is.

use std::sync::OnceLock;

use glam::{DVec2, Vec2};
use pbd2d_core::{
    Asset, Build, Color, Component, Id, Registry, Remap, Result, State, World, check, params,
};

use crate::{
    RestMesh, Texture,
    obstacle::{Places, positions},
    skin::{self, Skin},
};

pub(crate) fn register(registry: &mut Registry) {
    registry.add_component::<Style>().add_state::<Style>().on_built(derive);
    skin::register(registry);
}

params! {
    /// How a body, an obstacle or a ground is drawn. On a group, it applies to members that have none.
    pub struct Style {
        /// The colour of triangles, ropes and grounds. Left out, the renderer picks one.
        color: Option<Color> = None,
        /// The colour of the outline. Left out, it is a shade of `color`.
        outline: Option<Color> = None,
        /// How wide bare edges and lone points are, in metres. Left out, as wide as they collide.
        width: Option<f64> = None => check::optional(check::positive),
        /// Whether the inner edges of a solid are shown.
        wireframe: bool = false,
        /// A PNG image, stretched over the box around a solid's rest shape, or over a sprite's own
        /// image. It is applied when the entity is built.
        texture: Option<Asset> = None => check::optional(|image| Texture::of(image).map(drop)),
    }
}

impl Component for Style {
    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        entity.insert(self.clone());
        Ok(())
    }
}

impl State for Style {
    const NAME: &'static str = "Style";

    fn remap(&self, _: &Remap) -> Result<Option<Self>> {
        Ok(Some(self.clone()))
    }
}

impl Style {
    /// The style of the entity, or else that of the nearest group around it that has one.
    pub fn of(world: &World, id: Id) -> Self {
        let nearest = crate::frame::lineage(world, id).find_map(|id| world.get::<Self>(id));
        nearest.map(|style| Self::clone(&style)).unwrap_or_default()
    }
}

/// Marks a body that has triangles.
#[derive(Clone, Copy, Debug)]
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
    #[doc(hidden)]
    #[inline]
    pub fn sync(&mut self, positions: &[DVec2]) {
        Self::narrow(positions, self.turn_over(positions.len()));
    }

    /// Makes the newest vertices the earlier ones, and returns room for `count` new ones.
    #[doc(hidden)]
    #[inline]
    pub fn turn_over(&mut self, count: usize) -> &mut [Vec2] {
        std::mem::swap(&mut self.vertices, &mut self.earlier);
        self.vertices.resize(count, Vec2::ZERO);
        &mut self.vertices
    }

    /// Fills `vertices` with the first of `positions`.
    #[doc(hidden)]
    #[inline(always)]
    pub fn narrow(positions: &[DVec2], vertices: &mut [Vec2]) {
        vertices.iter_mut().zip(positions).for_each(|(vertex, place)| *vertex = place.as_vec2());
    }

    /// Moves the newest vertices this share of the way back to the earlier ones.
    #[doc(hidden)]
    pub fn hold_back(&mut self, share: f32) {
        let pairs = self.vertices.iter_mut().zip(&self.earlier);
        pairs.for_each(|(vertex, earlier)| *vertex += (*earlier - *vertex) * share);
    }

    /// Forgets the earlier frame, so that nothing is drawn as sliding from there.
    #[doc(hidden)]
    pub fn jump(&mut self, positions: &[DVec2]) {
        self.sync(positions);
        self.earlier.clone_from(&self.vertices);
    }
}

/// Gives a body or an obstacle a render mesh that shows where it is now.
fn derive(world: &mut World, id: Id) {
    let Some(entity) = world.entity(id) else { return };
    let parts =
        world.ecs_mut().query_one_mut::<(Places, &RestMesh, Option<&mut RenderMesh>)>(entity);
    let (places, mesh) = match parts {
        Ok((places, mesh, Some(render))) if render.mesh.is_same(mesh) => {
            return render.jump(positions(places));
        }
        Ok((places, mesh, _)) => (positions(places).iter().map(|at| at.as_vec2()), mesh.clone()),
        Err(_) => {
            world.take::<RenderMesh>(id);
            return;
        }
    };
    let vertices: Vec<_> = places.collect();
    let skin = skin::settle(world, id, &mesh);
    let render =
        RenderMesh { earlier: vertices.clone(), vertices, mesh, skin, uvs: OnceLock::new() };
    if render.triangles().is_empty() {
        world.take::<Solid>(id);
        world.insert(id, (render,));
    } else {
        world.insert(id, (render, Solid));
    }
}
