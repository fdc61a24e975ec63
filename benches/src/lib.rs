//! Races engines through the benchmark scenes at equal quality.
//!
//! A [`scenes::Scene`] says what to simulate in terms that favour no engine. An adapter turns it
//! into an [`engine::Engine`]. [`race`] times the engines side by side while [`quality`] holds
//! them all to the same limits, and [`report`] prints the outcome.

pub mod engine;
pub mod ours;
pub mod peer;
pub mod quality;
pub mod race;
pub mod report;
pub mod scenes;
