//! Contacts among bodies, obstacles and grounds.

mod added;
mod crowds;
mod events;
mod friction;
mod grounds;
mod impacts;
mod impulses;
mod obstacles;
mod one_way;
mod overlap;
mod parking;
mod resting;
mod restitution;
mod ropes;
mod rules;
mod soak;
mod tunnelling;
