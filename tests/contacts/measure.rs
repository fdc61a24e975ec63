//! Scenes and measurements for the contact tests, worked out from positions alone.

use pbd2d::prelude::*;

use crate::common::*;

pub const NO_GRAVITY: &str = "settings: (gravity: (0, 0), sleep: false)";
pub const AWAKE: &str = "settings: (sleep: false)";

/// A 1 m jelly of 9 × 9 points, with more fields for its `Body`.
pub fn jelly(fields: &str) -> String {
    format!(
        "[Body(shape: Rectangle(size: (1, 1), points: (9, 9)), {fields}),
          EdgeLength(compliance: 1e-3), TriangleArea(), Collider()]"
    )
}

/// One point of 1 kg without thickness.
pub fn particle(fields: &str) -> String {
    format!("[Body(shape: Mesh(points: [(0, 0)]), masses: [1], {fields}), Collider(radius: 0)]")
}

pub fn bodies(simulation: &Simulation) -> Vec<(Points, RestMesh)> {
    let world = simulation.world();
    let body = |id| Some((Points::clone(&*world.get(id)?), RestMesh::clone(&*world.get(id)?)));
    world.ids().filter_map(body).collect()
}

pub fn top_speed(points: &Points) -> f64 {
    points.velocities().iter().map(|velocity| velocity.length()).fold(0.0, f64::max)
}

fn outline(points: &Points, mesh: &RestMesh) -> Vec<[DVec2; 2]> {
    let edges = mesh.external_edges().chain(mesh.bare_edges().iter().copied());
    edges.map(|edge| edge.map(|end| points.positions()[end as usize])).collect()
}

/// How far two segments reach through each other: 0 if they do not cross, and otherwise the least
/// that an end would have to move for them not to.
fn crossing(first: [DVec2; 2], second: [DVec2; 2]) -> f64 {
    let reach = |[a, b]: [DVec2; 2], ends: [DVec2; 2]| {
        let [from, to] = ends.map(|end| (b - a).normalize_or_zero().perp_dot(end - a));
        if from * to < 0.0 { from.abs().min(to.abs()) } else { 0.0 }
    };
    reach(first, second).min(reach(second, first))
}

fn deepest_between(first: &[[DVec2; 2]], second: &[[DVec2; 2]]) -> f64 {
    first.iter().flat_map(|a| second.iter().map(|b| crossing(*a, *b))).fold(0.0, f64::max)
}

/// The deepest crossing of the outlines of two different bodies, in metres.
pub fn deepest_crossing(simulation: &Simulation) -> f64 {
    let outlines: Vec<_> =
        bodies(simulation).iter().map(|(points, mesh)| outline(points, mesh)).collect();
    let pairs = (0..outlines.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    pairs.map(|(a, b)| deepest_between(&outlines[a], &outlines[b])).fold(0.0, f64::max)
}

/// The deepest crossing of a body's outline with itself, in metres.
pub fn deepest_self_crossing(simulation: &Simulation) -> f64 {
    let outlines = bodies(simulation).into_iter().map(|(points, mesh)| outline(&points, &mesh));
    outlines.map(|outline| deepest_between(&outline, &outline)).fold(0.0, f64::max)
}

/// How far the deepest point of any body lies inside another solid, in metres.
pub fn deepest_intrusion(simulation: &Simulation) -> f64 {
    let all = bodies(simulation);
    let mut deepest = 0.0_f64;
    for (host, (points, mesh)) in
        all.iter().enumerate().filter(|(_, body)| !body.1.triangles().is_empty())
    {
        let edges = outline(points, mesh);
        let guests = all.iter().enumerate().filter(|(guest, _)| *guest != host);
        for at in guests.flat_map(|(_, body)| body.0.positions()) {
            let is_right = |[a, b]: &&[DVec2; 2]| {
                (a.y > at.y) != (b.y > at.y)
                    && at.x < a.x + (at.y - a.y) / (b.y - a.y) * (b.x - a.x)
            };
            if edges.iter().filter(is_right).count() % 2 == 1 {
                let distance = |[a, b]: &[DVec2; 2]| {
                    a.lerp(*b, ((at - a).dot(b - a) / a.distance_squared(*b)).clamp(0.0, 1.0))
                        .distance(*at)
                };
                deepest = deepest.max(edges.iter().map(distance).fold(f64::INFINITY, f64::min));
            }
        }
    }
    deepest
}

/// Bodies that rest on each other overlap by what one substep's contacts leave behind. More than
/// this, in metres, is a crossing.
pub const TOUCHING: f64 = 1e-3;

#[track_caller]
pub fn assert_apart(simulation: &Simulation, case: &str) {
    let (crossing, intrusion) = (deepest_crossing(simulation), deepest_intrusion(simulation));
    assert!(
        crossing.max(intrusion) <= TOUCHING,
        "{case}: crossed by {crossing} m, inside by {intrusion} m"
    );
}

#[track_caller]
pub fn assert_recovered(simulation: &Simulation, name: &str, area: f64) {
    let areas = triangle_areas(simulation, name);
    assert_near(areas.iter().sum(), area, 0.02 * area);
    assert_eq!(areas.iter().filter(|area| **area <= 0.0).count(), 0, "inverted triangles");
}

#[test]
fn the_measures_see_an_overlap() {
    let scene = |at| start(&format!(r#"entities: {{ "a": {}, "b": {} }}"#, jelly(""), jelly(at)));
    let overlapping = scene("at: (0.8, 0.3)");
    assert_near(deepest_intrusion(&overlapping), 0.2, 1e-9);
    assert_near(deepest_crossing(&overlapping), 0.05, 1e-9);
    assert_apart(&scene("at: (1, 0.3)"), "side by side");
}
