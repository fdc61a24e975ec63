//! The textures on the graphics card.
//!
//! macroquad has no safe way to mipmaps, so each level that is asked for is a texture of its own.

use std::collections::HashMap;

use macroquad::texture::Texture2D;
use pbd2d::Texture;

use crate::draw::mipmaps::Mipmaps;

/// After this many pictures without it, an image is dropped.
const PATIENCE: u32 = 300;

#[derive(Default)]
pub struct Uploads(HashMap<u64, Image>);

struct Image {
    mipmaps: Mipmaps,
    levels: HashMap<usize, Texture2D>,
    /// The pictures since it was last drawn.
    idle: u32,
}

impl Uploads {
    pub fn level(&mut self, texture: &Texture, level: usize) -> Texture2D {
        let new = || Image { mipmaps: Mipmaps::new(texture), levels: HashMap::new(), idle: 0 };
        let Image { mipmaps, levels, idle } = self.0.entry(texture.id()).or_insert_with(new);
        *idle = 0;
        let upload = || {
            let ([width, height], rgba) = mipmaps.level(level).unmultiplied();
            Texture2D::from_rgba8(width, height, &rgba)
        };
        levels.entry(level).or_insert_with(upload).clone()
    }

    /// Counts one picture.
    pub fn age(&mut self) {
        self.0.retain(|_, image| {
            image.idle += 1;
            image.idle < PATIENCE
        });
    }
}
