//! The systems of bodies whose edges are solved all at once.

mod end;
mod solve;
mod start;

pub use end::DirectEnd;
pub use solve::Direct;
pub use start::DirectStart;
