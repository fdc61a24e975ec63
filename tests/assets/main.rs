//! Sprites, textures and OBJ files.

#[path = "../common/mod.rs"]
mod common;

mod files;
mod images;
mod obj;
mod sprites;
mod support;
mod textures;
