//! The systems of bodies whose edges are solved all at once.

mod breaking;
mod end;
mod solve;
mod start;

pub use breaking::BarBreaking;
pub use end::DirectEnd;
pub use solve::Direct;
pub use start::DirectStart;
