//! Pieces of scenes, and measures of rigid bodies.

use pbd2d::{prelude::*, state::RigidPose};

use crate::common::*;

pub const FLOOR: &str = r#""floor": [Ground()]"#;

/// A rigid collider of this shape, with more fields for its `Body`.
pub fn rigid(shape: &str, fields: &str) -> String {
    format!("Body(shape: {shape}, {fields}), Rigid(), Collider()")
}

pub fn block((width, height): (f64, f64), fields: &str) -> String {
    rigid(&format!("Rectangle(size: ({width}, {height}), points: (2, 2))"), fields)
}

pub fn disc(radius: f64, fields: &str) -> String {
    rigid(&format!("Circle(radius: {radius})"), fields)
}

/// A scene in which nothing sleeps.
pub fn awake(materials: &str, entities: &str) -> Simulation {
    start(&format!("{AWAKE}, materials: {{{materials}}}, entities: {{{entities}}}"))
}

/// The same without gravity.
pub fn afloat(materials: &str, entities: &str) -> Simulation {
    start(&format!("{NO_GRAVITY}, materials: {{{materials}}}, entities: {{{entities}}}"))
}

pub fn pose(simulation: &Simulation, name: &str) -> RigidPose {
    RigidBody::pose(simulation.world(), id(simulation, name)).expect("it is rigid")
}

/// Where a place in the coordinates of a shape that is centred on its mass has got to.
pub fn on(simulation: &Simulation, name: &str, at: (f64, f64)) -> DVec2 {
    let RigidPose { center, angle, .. } = pose(simulation, name);
    center + turned(at, angle)
}

pub fn centers(simulation: &Simulation) -> Vec<DVec2> {
    all::<Points>(simulation).iter().map(Points::center).collect()
}

/// The furthest that any body's centre gets from where it is now.
pub fn furthest_move(simulation: &mut Simulation, frames: u64) -> f64 {
    let before = centers(simulation);
    let moved = |_| {
        run(simulation, 10);
        centers(simulation)
            .iter()
            .zip(&before)
            .map(|(now, then)| now.distance(*then))
            .fold(0.0, f64::max)
    };
    (0..frames / 10).map(moved).fold(0.0, f64::max)
}

/// A measure after each frame.
pub fn series<T>(
    simulation: &mut Simulation,
    frames: u64,
    measure: impl Fn(&Simulation) -> T,
) -> Vec<T> {
    let next = |_| {
        run(simulation, 1);
        measure(simulation)
    };
    (0..frames).map(next).collect()
}

pub fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(f64::NEG_INFINITY, f64::max)
}

/// The momentum of all bodies, and their angular momentum about the origin.
pub fn momenta(simulation: &Simulation) -> (DVec2, f64) {
    all::<Points>(simulation).iter().fold((DVec2::ZERO, 0.0), |(linear, angular), body| {
        let own = body.velocity() * body.mass();
        (
            linear + own,
            angular + body.center().perp_dot(own) + body.inertia() * body.spin().to_radians(),
        )
    })
}

#[track_caller]
pub fn assert_share(found: f64, expected: f64, share: f64) {
    assert_near(found, expected, share * expected.abs());
}
