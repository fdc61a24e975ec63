//! The logic of pbd2d, by subject: systems, one a file, their solvers, and the commands that a caller
//! gives between frames. No system calls another: they meet only in components.
//!
//! The kernels use these symbols: p is a position and q the one at the start of the substep, w an
//! inverse mass, h the length of a substep, k a stiffness, α a compliance and a = α/h². A tolerance in
//! metres is multiplied by the scene's `length_scale`.
//!
//! Depend on the `pbd2d` crate. Only what that crate re-exports is a stable interface.

macro_rules! add_systems {
    ($registry:ident: $($system:ty),+) => { $($registry.add_system::<$system, _>();)+ };
}

pub mod body;
pub mod bonds;
pub mod constraints;
pub mod contacts;
pub mod cutting;
pub mod direct;
pub mod editing;
pub mod forces;
pub mod goals;
mod ink;
pub mod input;
pub mod joints;
pub mod loads;
mod maths;
pub mod particles;
pub mod queries;
pub mod render;
pub mod rigid;
pub mod sleep;
pub mod walking;

pub use maths::{
    chunks::for_each_chunk,
    simd::{SimdLevel, level_of},
};

use pbd2d_core::{Registry, Schedule};

/// Adds every built-in system and action to `registry`, and makes the standard schedule its own.
pub fn register(registry: &mut Registry) {
    body::register(registry);
    joints::register(registry);
    render::register(registry);
    constraints::register(registry);
    forces::register(registry);
    contacts::register(registry);
    sleep::register(registry);
    cutting::register(registry);
    queries::register(registry);
    editing::register(registry);
    walking::register(registry);
    rigid::register(registry);
    particles::register(registry);
    loads::register(registry);
    bonds::register(registry);
    goals::register(registry);
    direct::register(registry);
    input::register(registry);
    let standard =
        Schedule::from_ron("the standard schedule", include_str!("standard.ron"), registry);
    *registry.standard_schedule_mut() = standard.expect("it lists only the systems above");
}
