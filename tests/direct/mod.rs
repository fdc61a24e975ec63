//! The direct solver and the reference modes. With `--nocapture` the figures are printed.

mod support;

mod accuracy;
mod breaking;
mod contacts;
mod modes;
mod state;
mod ties;
mod trouble;
