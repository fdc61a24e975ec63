//! Bonds: fastening, rigid assemblies, loads, and what becomes of them as the world changes.

mod support;

mod assemblies;
mod breaking;
mod commands;
mod cutting;
mod initial;
mod lifecycle;
mod parting;
