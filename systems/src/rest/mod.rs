//! Systems that let bodies at rest cost nothing.

mod sleep;
mod wake;

pub use sleep::Sleep;
pub use wake::Wake;
