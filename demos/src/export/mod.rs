//! The files that a run can write.

mod chrome_trace;
mod csv;
mod gif;
mod gif_palette;
mod obj;
#[cfg(not(target_family = "wasm"))]
pub mod plot;
mod png;
mod raster;
mod size;
mod trace;
mod warp;

pub use chrome_trace::write_chrome_trace;
pub use csv::{Cell, csv_row};
pub use gif::Gif;
pub use obj::ObjFrames;
pub use png::write_png;
pub use size::Size;
pub use trace::Trace;
