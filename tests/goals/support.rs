//! Bodies to hang goals on, and measures that do not rely on the goals' own.

pub use pbd2d::{actions::SetGoal, prelude::*, state::Reading};

pub use crate::common::*;

/// What keeps a rigid body and a soft one in shape.
pub const BUILDS: [&str; 2] = ["ShapeMatching()", "EdgeLength(compliance: 1e-5), TriangleArea()"];

/// A scene without gravity.
pub fn floating(entities: &str) -> Simulation {
    start(&format!("settings: (gravity: (0, 0)), entities: {{{entities}}}"))
}

pub fn falling(entities: &str) -> Simulation {
    start(&format!("entities: {{{entities}}}"))
}

/// A body of one point and 2 kg.
pub fn dot(at: impl Into<DVec2>) -> String {
    let DVec2 { x, y } = at.into();
    format!("Body(shape: Mesh(points: [(0, 0)]), masses: [2], at: ({x:?}, {y:?}))")
}

/// A rigid square of 1 m and 1 kg, with further fields of its `Body`.
pub fn square(fields: &str) -> String {
    format!("Body(shape: Rectangle(points: (3, 3)), {fields}), ShapeMatching()")
}

/// A bar of 1 m along x, whose points 5 and 9 are the middles of its ends.
pub fn bar(x: f64, y: f64) -> String {
    format!("Body(shape: Rectangle(size: (1, 0.1), points: (5, 3)), at: ({x:?}, {y:?}))")
}

/// The direction of a rectangle's lower side, in degrees.
pub fn angle(simulation: &Simulation, name: &str) -> f64 {
    (place(simulation, name, 2) - place(simulation, name, 0)).to_angle().to_degrees()
}

/// The moment of inertia and the angular momentum about `pivot`.
pub fn moments(simulation: &Simulation, name: &str, pivot: DVec2) -> (f64, f64) {
    let points = points(simulation, name);
    let each = points.positions().iter().zip(points.velocities()).zip(points.masses());
    each.fold((0.0, 0.0), |(inertia, momentum), ((at, velocity), mass)| {
        let lever = *at - pivot;
        (inertia + mass * lever.length_squared(), momentum + mass * lever.perp_dot(*velocity))
    })
}

/// In degrees a second.
pub fn spin(simulation: &Simulation, name: &str) -> f64 {
    let (inertia, momentum) = moments(simulation, name, center(simulation, name));
    (momentum / inertia).to_degrees()
}

pub fn reading(simulation: &Simulation, goal: &str) -> Reading {
    simulation.world().goal(goal).unwrap_or_else(|error| panic!("{error}")).reading()
}

pub fn set(simulation: &mut Simulation, change: SetGoal) {
    simulation.world_mut().set_goal(&change).unwrap_or_else(|error| panic!("{error}"));
}
