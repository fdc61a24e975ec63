//! Whole simulations, through the public API. `cargo test --test engine contacts::` runs one subject.
//!
//! The subjects share one program, as each further one would compile and link the engine's generic
//! code again.

mod common;
mod refusal;

// The framework.
mod experiments;
mod files;
mod floors;
mod released;
mod runs;

// The laws that hold across subjects.
mod motion;

// The physics, by subject.
mod body;
mod bonds;
mod constraints;
mod contacts;
mod cutting;
mod direct;
mod editing;
mod forces;
mod geometry;
mod goals;
mod input;
mod joints;
mod loads;
mod particles;
mod queries;
mod render;
mod rigid;
mod settings;
mod shapes;
mod sleep;
mod walking;
