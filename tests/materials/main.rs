//! What bodies are made of, and how they come apart.

#[path = "../common/mod.rs"]
mod common;
#[path = "../physics/support.rs"]
#[allow(dead_code)]
mod support;

mod cloth;
mod cutting;
mod elastic;
mod following;
mod forces;
mod plastic;
mod pressure;
mod surgery;
mod tearing;
