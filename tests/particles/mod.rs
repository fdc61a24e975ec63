//! Fluids and grains, at default settings and a spacing of 2 cm.

mod bodies;
mod changes;
mod flow;
mod grains;
mod runs;
mod water;

use pbd2d::prelude::*;

use crate::common::*;

const SPACING: f64 = 0.02;

/// A box of `what`, such as `Fluid()`, between two corners. `fields` go to its body.
fn block(what: &str, [left, low, right, high]: [f64; 4], fields: &str) -> String {
    let (size, at) = ((right - left, high - low), ((left + right) / 2.0, (low + high) / 2.0));
    format!(
        "[Body(shape: Rectangle(size: {size:?}, points: (2, 2)), at: {at:?}, {fields}), {what}]"
    )
}

/// A floor, and walls at 0 and at `width`.
fn tank(width: f64) -> String {
    format!(
        r#""floor": [Ground()], "left": [Ground(normal: (1, 0))], "right": [Ground(at: ({width}, 0), normal: (-1, 0))]"#
    )
}

fn pool(width: f64, depth: f64) -> String {
    format!(r#"{}, "water": {}"#, tank(width), block("Fluid()", [0.0, 0.0, width, depth], ""))
}

fn places(simulation: &Simulation, name: &str) -> Vec<DVec2> {
    points(simulation, name).positions().to_vec()
}

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), own| (sum + own, count + 1.0));
    sum / count
}

fn mean_speed(simulation: &Simulation, name: &str) -> f64 {
    mean(points(simulation, name).velocities().iter().map(|own| own.length()))
}

/// The height of the water from one x to another, if it stands on the floor: twice that of its centre.
fn level(simulation: &Simulation, left: f64, right: f64) -> f64 {
    2.0 * mean(
        places(simulation, "water")
            .iter()
            .filter(|at| (left..right).contains(&at.x))
            .map(|at| at.y),
    )
}

/// The mean of something over the next frames.
fn averaged(simulation: &mut Simulation, frames: u64, measure: impl Fn(&Simulation) -> f64) -> f64 {
    mean((0..frames).map(|_| {
        run(simulation, 1);
        measure(simulation)
    }))
}

/// Shows the figure too, for whoever runs with `--nocapture`.
#[track_caller]
fn assert_within(what: &str, found: f64, range: std::ops::RangeInclusive<f64>) {
    println!("{what}: {found:.5}, within {range:.5?}");
    assert!(range.contains(&found), "{what} is {found}, outside {range:?}");
}

#[track_caller]
fn assert_share(what: &str, found: f64, expected: f64, share: f64) {
    assert_within(what, found / expected, 1.0 - share..=1.0 + share);
}
