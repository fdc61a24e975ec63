//! What users take for granted, at default settings.

mod balance;
mod damping;
mod limp;
mod momentum;
mod recovery;
mod stiff;
mod thin;

use pbd2d::prelude::*;

use crate::common::*;

const JELLY: &str = "EdgeLength(compliance: 1e-3), TriangleArea()";

/// The largest value of `measure` after each of so many frames.
fn peak(simulation: &mut Simulation, frames: u64, measure: impl Fn(&Simulation) -> f64) -> f64 {
    (0..frames).fold(f64::MIN, |most, _| {
        run(simulation, 1);
        most.max(measure(simulation))
    })
}

/// A star with five tips, as a shape.
fn star(radius: f64) -> String {
    let corner = |index: i32| {
        turned((0.0, if index % 2 == 0 { radius } else { radius / 2.0 }), 36.0 * f64::from(index))
    };
    format!("Polygon(outline: {})", list(&Vec::from_iter((0..10).map(corner))))
}
