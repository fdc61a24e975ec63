//! Reading and measuring bodies.

use pbd2d::{prelude::*, state::Asleep};

pub fn id(simulation: &Simulation, name: &str) -> Id {
    simulation.world().find(name).unwrap_or_else(|error| panic!("{error}"))
}

pub fn names(simulation: &Simulation) -> Vec<&str> {
    simulation.world().ids().map(|id| simulation.world().name(id).unwrap()).collect()
}

/// That component of every entity that has it, in order.
pub fn all<T: Clone + Send + Sync + 'static>(simulation: &Simulation) -> Vec<T> {
    let world = simulation.world();
    world.ids().filter_map(|id| Some(T::clone(&*world.get::<T>(id)?))).collect()
}

/// A copy of the named body's points.
pub fn points(simulation: &Simulation, name: &str) -> Points {
    Points::clone(&simulation.world().get(id(simulation, name)).expect("it is a body"))
}

pub fn mesh(simulation: &Simulation, name: &str) -> RestMesh {
    RestMesh::clone(&simulation.world().get(id(simulation, name)).expect("it is a body"))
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
    kinetic_energy(simulation) - total(simulation, |mass, place, _| mass * gravity.dot(place))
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

/// The largest change in length of any edge, as a share of its rest length.
pub fn peak_strain(simulation: &Simulation, name: &str) -> f64 {
    let (mesh, points) = (mesh(simulation, name), points(simulation, name));
    let length =
        |places: &[DVec2], [a, b]: [u32; 2]| places[a as usize].distance(places[b as usize]);
    let strain =
        |edge: &[u32; 2]| length(points.positions(), *edge) / length(mesh.positions(), *edge);
    mesh.edges().iter().map(|edge| (strain(edge) - 1.0).abs()).fold(0.0, f64::max)
}

pub fn top_speed(points: &Points) -> f64 {
    points.velocities().iter().map(|velocity| velocity.length()).fold(0.0, f64::max)
}

/// The sum over every point of `measure(mass, position, velocity)`.
pub fn total<T: std::iter::Sum>(
    simulation: &Simulation,
    measure: impl Fn(f64, DVec2, DVec2) -> T,
) -> T {
    let world = simulation.world();
    let of_body = |points: &Points| {
        let moving = points.positions().iter().zip(points.velocities());
        points.masses().iter().zip(moving).map(|(mass, (p, v))| measure(*mass, *p, *v)).sum::<T>()
    };
    world.ids().filter_map(|id| world.get::<Points>(id)).map(|points| of_body(&points)).sum()
}

pub fn kinetic_energy(simulation: &Simulation) -> f64 {
    all::<Points>(simulation).iter().map(Points::kinetic_energy).sum()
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

pub fn triangles(mesh: &RestMesh) -> impl Iterator<Item = [DVec2; 3]> {
    mesh.triangles().iter().map(|corners| corners.map(|at| mesh.positions()[at as usize]))
}

pub fn area(mesh: &RestMesh) -> f64 {
    triangles(mesh).map(|[a, b, c]| (b - a).perp_dot(c - a) / 2.0).sum()
}

pub fn distance_to_segment(place: DVec2, from: DVec2, to: DVec2) -> f64 {
    let along = ((place - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
    from.lerp(to, along).distance(place)
}

/// The mean time between the moments at which a series rises through zero, in steps of that.
pub fn period(values: &[f64]) -> f64 {
    let rises = (0..).zip(values.windows(2)).filter(|(_, pair)| pair[0] < 0.0 && pair[1] >= 0.0);
    let times =
        Vec::from_iter(rises.map(|(step, pair)| f64::from(step) + pair[0] / (pair[0] - pair[1])));
    (times[times.len() - 1] - times[0]) / (times.len() - 1) as f64
}
