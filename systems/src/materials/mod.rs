//! Systems that change a body for good.

mod plastic;
mod tear;

pub use plastic::Plastic;
pub use tear::Tear;
