//! Bodies, constraints and grounds against physics and independent models, through the public API.

pub mod support;

mod actions;
mod bending;
mod compliance;
mod connectors;
mod conservation;
mod degenerate;
mod frames;
mod grounds;
mod inspection;
mod integration;
mod kernels;
mod locks;
mod mass;
mod mouse;
mod shape_matching;
mod shapes;
mod templates;
