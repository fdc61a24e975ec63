//! Contacts among bodies, obstacles and grounds.

mod added;
mod crowds;
mod events;
mod friction;
mod grounds;
mod impulses;
mod obstacles;
mod overlap;
mod resting;
mod restitution;
mod ropes;
mod rules;
mod soak;
mod tunnelling;
