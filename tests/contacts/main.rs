//! Contacts among bodies, obstacles and grounds.

#[path = "../common/mod.rs"]
mod common;

mod events;
mod friction;
mod measure;
mod obstacles;
mod overlap;
mod probes;
mod resting;
mod restitution;
mod ropes;
mod sleep;
mod soak;
mod tunnelling;
