//! What the tests have in common: starting scenes, and measuring bodies.

use pbd2d::{prelude::*, state::Asleep};

pub const GRAVITY: f64 = 9.81;

/// Starts the scene whose fields, without the surrounding `Scene(…)`, are `fields`.
pub fn start(fields: &str) -> Simulation {
    try_start(&format!("Scene({fields})")).unwrap_or_else(|error| panic!("{error}"))
}

/// Loads and builds the whole text of a scene, as the file "test.ron".
pub fn try_start(text: &str) -> pbd2d::Result<Simulation> {
    let registry = pbd2d::registry();
    Simulation::new(&Scene::from_ron("test.ron", text, &registry)?, &registry)
}

pub fn run(simulation: &mut Simulation, frames: u64) {
    for _ in 0..frames {
        simulation.step().unwrap_or_else(|error| panic!("{error}"));
    }
}

pub fn id(simulation: &Simulation, name: &str) -> Id {
    simulation.world().find(name).unwrap_or_else(|error| panic!("{error}"))
}

/// A copy of the named body's points.
pub fn points(simulation: &Simulation, name: &str) -> Points {
    Points::clone(&simulation.world().get(id(simulation, name)).expect("it is a body"))
}

pub fn center(simulation: &Simulation, name: &str) -> DVec2 {
    points(simulation, name).center()
}

pub fn place(simulation: &Simulation, name: &str, point: usize) -> DVec2 {
    points(simulation, name).positions()[point]
}

pub fn is_asleep(simulation: &Simulation, name: &str) -> bool {
    simulation.world().get::<Asleep>(id(simulation, name)).is_some()
}

/// The kinetic and potential energy of all bodies, in J.
pub fn energy(simulation: &Simulation) -> f64 {
    let gravity = Physics::of(simulation.world()).effective_gravity();
    let mut bodies = simulation.world().ecs().query::<&Points>();
    let each = bodies
        .iter()
        .flat_map(|body| body.masses().iter().zip(body.positions()).zip(body.velocities()));
    each.map(|((m, p), v)| m * (v.length_squared() / 2.0 - gravity.dot(*p))).sum()
}

/// The signed area of each triangle of the named body.
pub fn triangle_areas(simulation: &Simulation, name: &str) -> Vec<f64> {
    let mesh = simulation.world().get::<RestMesh>(id(simulation, name)).expect("it is a body");
    let points = points(simulation, name);
    let area = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|corner| points.positions()[corner as usize]);
        (b - a).perp_dot(c - a) / 2.0
    };
    mesh.triangles().iter().map(area).collect()
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "found {found}, expected {expected} ± {tolerance}"
    );
}

#[track_caller]
pub fn assert_at(found: DVec2, expected: impl Into<DVec2>, tolerance: f64) {
    let expected = expected.into();
    assert!(
        found.distance(expected) <= tolerance,
        "found {found}, expected {expected} ± {tolerance}"
    );
}
