//! Changing bodies between frames.

mod actions;
mod live;
mod teleport;
