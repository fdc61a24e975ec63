//! Rigid bodies against closed forms.

mod bouncing;
mod errors;
mod joints;
mod links;
mod mass;
mod runs;
mod sliding;
mod stacks;
pub mod support;
mod tunnelling;
mod with_soft;
mod with_the_rest;
