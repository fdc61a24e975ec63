//! How an image lies on a shape.
//!
//! Texture coordinates are a map from rest positions rather than a list, so they hold for any point
//! that a cut adds and for any piece that comes loose.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use glam::{DVec2, Vec2};
use pbd2d_core::{Asset, Error, Id, Remap, Result, Scaling, State, World};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::Texture;
use crate::geometry::extent;

/// The place of the unit square of texture coordinates in a body's rest frame, and its image.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Skin {
    /// The rest position of (0, 0).
    corner: DVec2,
    /// From there to the rest position of (1, 1).
    diagonal: DVec2,
    /// The id of the image. Snapshot files hold its pixels once, in `Textures`.
    image: Option<u64>,
    #[serde(skip)]
    texture: Option<Texture>,
    /// Its body is being built, and a `Style` may still give it an image.
    #[serde(skip)]
    is_new: bool,
}

impl Skin {
    /// An image of `size` in metres, centred on the origin.
    pub(super) fn centred(texture: Texture, size: DVec2) -> Self {
        let diagonal = size * DVec2::new(1.0, -1.0);
        let (image, texture) = (Some(texture.id()), Some(texture));
        Self { corner: -diagonal / 2.0, diagonal, image, texture, is_new: true }
    }

    /// No image, over the box around `rest`, and mirrored if `scale` has mirrored that.
    pub(super) fn around(rest: &[DVec2], scale: DVec2) -> Self {
        let (min, max) = extent(rest.iter().copied());
        let forwards = (scale * DVec2::new(1.0, -1.0)).signum();
        Self {
            corner: DVec2::select(forwards.cmpgt(DVec2::ZERO), min, max),
            diagonal: (max - min).max(DVec2::splat(f64::MIN_POSITIVE)) * forwards,
            image: None,
            texture: None,
            is_new: true,
        }
    }

    pub(super) fn scaled(self, scale: DVec2) -> Self {
        Self { corner: self.corner * scale, diagonal: self.diagonal * scale, ..self }
    }

    /// Whether it is complete, and has the image of `other`.
    pub(crate) fn shows_as(&self, other: &Self) -> bool {
        !self.is_new && self.image == other.image
    }

    /// Lets a `Style` give it an image again.
    pub(crate) fn reopen(&mut self) {
        self.is_new = true;
    }

    /// The texture coordinates of a rest position.
    pub fn uv(&self, rest: DVec2) -> Vec2 {
        ((rest - self.corner) / self.diagonal).as_vec2()
    }

    /// Completes the skin of an entity that was built or restored, and returns it. `styled`
    /// gives the image that replaces the own one of a new entity.
    pub fn settle(
        world: &mut World,
        id: Id,
        rest: &[DVec2],
        styled: fn(&World, Id) -> Option<Asset>,
    ) -> Self {
        let own = world.get::<Skin>(id).map(|skin| Skin::clone(&skin));
        let mut skin = own.unwrap_or_else(|| Skin::around(rest, DVec2::ONE));
        if std::mem::take(&mut skin.is_new) {
            // The style was checked, so its image has been decoded.
            let styled = styled(world, id).and_then(|image| Texture::of(&image).ok());
            skin.texture = styled.or(skin.texture);
            skin.image = skin.texture.as_ref().map(Texture::id);
        }
        match skin.image.and_then(|image| Textures::find(world, image)) {
            Some(known) => skin.texture = Some(known),
            None => skin.texture.iter().for_each(|texture| Textures::add(world, texture)),
        }
        world.insert(id, (skin.clone(),));
        skin
    }

    /// Its image.
    pub fn texture(&self) -> Option<&Texture> {
        self.texture.as_ref()
    }
}

impl State for Skin {
    const NAME: &'static str = "Skin";

    fn verify(&self, world: &World, _: Option<Id>) -> Result<()> {
        if !(self.corner.is_finite() && self.diagonal.recip().is_finite()) {
            return Err(Error::input("its texture coordinates are not finite"));
        }
        if self.image.is_some_and(|image| Textures::find(world, image).is_none()) {
            return Err(Error::input("its image is missing"));
        }
        Ok(())
    }

    fn remap(&self, _: &Remap) -> Result<Option<Self>> {
        Ok(Some(self.clone()))
    }

    fn rescale(&mut self, by: Scaling) -> Result<()> {
        *self = self.clone().scaled(DVec2::splat(by.length));
        Ok(())
    }
}

/// The images that skins refer to, by id. Snapshots in memory share them.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(try_from = "Vec<ByteBuf>", into = "Vec<ByteBuf>")]
pub(crate) struct Textures(Arc<BTreeMap<u64, Texture>>);

impl Textures {
    fn find(world: &World, image: u64) -> Option<Texture> {
        world.resource::<Self>()?.0.get(&image).cloned()
    }

    /// Also drops the images that have gone out of use, so that they cannot pile up.
    fn add(world: &mut World, texture: &Texture) {
        let skins = world.ecs_mut().query_mut::<&Skin>();
        let used: HashSet<_> = skins.into_iter().filter_map(|skin| skin.image).collect();
        let textures = Arc::make_mut(&mut world.resource_or_default::<Self>().0);
        textures.retain(|image, _| used.contains(image));
        textures.insert(texture.id(), texture.clone());
    }
}

impl State for Textures {
    const NAME: &'static str = "Textures";
}

impl From<Textures> for Vec<ByteBuf> {
    fn from(textures: Textures) -> Self {
        textures.0.values().map(|texture| ByteBuf::from(texture.png())).collect()
    }
}

impl TryFrom<Vec<ByteBuf>> for Textures {
    type Error = String;

    fn try_from(files: Vec<ByteBuf>) -> Result<Self, String> {
        let decode = |png: ByteBuf| Texture::decode(png.into_vec().into()).map(|it| (it.id(), it));
        Ok(Self(Arc::new(files.into_iter().map(decode).collect::<Result<_, _>>()?)))
    }
}
