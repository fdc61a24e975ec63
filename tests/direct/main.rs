//! The direct solver and the reference modes. With `--nocapture` the figures are printed.

#[path = "../common/mod.rs"]
mod common;
mod support;

mod accuracy;
mod breaking;
mod contacts;
mod modes;
mod state;
mod ties;
mod trouble;
