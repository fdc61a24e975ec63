//! Contacts among bodies, obstacles and grounds.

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
