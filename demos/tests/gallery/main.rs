//! Each built-in demo shows what its caption says. With `--nocapture` the figures are printed.

#[path = "../cli_support/mod.rs"]
mod cli_support;
mod demo;
mod measure;

mod bonds;
mod contacts;
mod deformation;
mod direct;
mod every_scene;
mod experiments;
mod forces;
mod games;
mod goals;
mod import;
mod joints;
mod laws;
mod loads;
mod materials;
mod particles;
mod released;
mod rigid;
