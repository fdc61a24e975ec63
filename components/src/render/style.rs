//! How an entity is drawn.

use pbd2d_core::{Asset, Build, Color, Component, Id, Result, World, check, params};

use crate::body::lineage;
use crate::shapes::{Skin, Texture};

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
        if self.texture.is_some() {
            entity.get_mut::<Skin>().into_iter().for_each(Skin::reopen);
        }
        entity.insert(self.clone());
        Ok(())
    }
}

inherited_state!(Style);

impl Style {
    /// The style of the entity, or else that of the nearest group around it that has one.
    pub fn of(world: &World, id: Id) -> Self {
        let nearest = lineage(world, id).find_map(|id| world.get::<Self>(id));
        nearest.map(|style| Self::clone(&style)).unwrap_or_default()
    }
}
