//! The maths of the direct solver, apart from the world that it reads and writes.
//!
//! An [`Island`] is some points, the elements between them, and rows: every other demand on them, be it a
//! spring, a pull or a contact. It takes them through a substep by implicit steps, each of which is one
//! Newton iteration over all of them at once.

mod bar;
mod bend;
mod chamber;
mod complex;
mod coupling;
mod elements;
mod fallback;
mod island;
mod newton;
mod node;
mod recovery;
mod row;
mod triangle;

pub use bar::Bar;
pub use bend::Bend;
pub use chamber::{Chamber, Filling};
pub use complex::conjugate;
pub use coupling::{ContactRow, Coupling, SLOP, least_distance};
pub use elements::Elements;
pub use island::{Island, Outcome};
pub use newton::Conditions;
pub use node::{Node, NodeKind};
pub use row::{Law, Row};
pub use triangle::Triangle;

/// The inertia of a point that nothing may move. It spares the kernels a branch, and its square is finite.
pub const IMMOVABLE: f64 = 1e100;

/// How often one bar or contact may let go within a solve. After that it holds, which ends a cycle.
const MOST_RELEASES: u8 = 4;

/// The compliance of a rigid bar, in a body with these `masses`.
///
/// It shares a load out among redundant bars, and keeps the matrix within what f64 can factorise.
/// The lightest point alone would stretch such a bar by 2·10⁻¹³ m under gravity.
pub fn least_compliance(masses: &[f64], h: f64) -> f64 {
    let lightest =
        masses.iter().fold(f64::INFINITY, |least, mass| if *mass < least { *mass } else { least });
    2.0 * (1e-11 * h * h).max(1e-14) / lightest
}
