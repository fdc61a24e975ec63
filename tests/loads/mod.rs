//! Stiff things under heavy loads. With `--nocapture` the figures are printed.

mod overload;
mod rigid;
mod shapes;
mod soak;
mod solids;
