//! What bodies are made of, and how they come apart.

use crate::physics::support;

mod cloth;
mod cutting;
mod elastic;
mod following;
mod forces;
mod plastic;
mod pressure;
mod surgery;
mod tearing;
