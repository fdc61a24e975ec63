//! Sprites, textures and OBJ files.

mod files;
mod images;
mod obj;
mod sprites;
mod support;
mod textures;
