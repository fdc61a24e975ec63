//! Goals do what mechanics and geometry say they should.

#[path = "../common/mod.rs"]
mod common;
#[path = "../refusal/mod.rs"]
mod refusal;
mod support;

mod changes;
mod cutting;
mod errors;
mod joints;
mod keys;
mod lifetime;
mod motors;
mod paths;
mod regions;
mod rigs;
