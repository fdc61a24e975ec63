//! Each built-in demo shows what its caption says. With `--nocapture` the figures are printed.

mod demo;
mod measure;

mod contacts;
mod deformation;
mod every_scene;
mod joints;
mod materials;
