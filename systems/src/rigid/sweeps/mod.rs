//! Passes of Gauss and Seidel over the joints and the contacts between nodes.

mod batch;
mod cells;
mod datum;
mod joint;
mod kernel;

pub use batch::{Batch, Entry, Impulses, Spares};
pub use cells::{Cell, Cells, Lane};
pub use datum::Datum;
pub use joint::{Joint, held_value};
pub use kernel::{relax, solve, warm_start};

/// How a row removes an error C. With the inverse mass k and the whole impulse λ of the substep, it asks for
///
/// ```text
/// dC/dt + rate·C + give·k·λ = 0
/// ```
///
/// That is a stiff, heavily damped spring. Without the give, what a pass leaves unsolved would build up.
#[derive(Clone, Copy)]
pub struct Softness {
    pub rate: f64,
    pub give: f64,
    /// The most speed at which a contact is pushed open, or a joint shut.
    pub fastest: f64,
}

impl Softness {
    /// Errors are left, and only velocities are mended.
    pub const NONE: Self = Self { rate: 0.0, give: 0.0, fastest: 0.0 };
}
