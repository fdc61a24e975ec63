//! How far bodies reach into each other, worked out from positions alone.

use pbd2d::prelude::*;

use super::*;

pub fn bodies(simulation: &Simulation) -> Vec<(Points, RestMesh)> {
    let world = simulation.world();
    let body = |id| Some((Points::clone(&*world.get(id)?), RestMesh::clone(&*world.get(id)?)));
    world.ids().filter_map(body).collect()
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
    bodies(simulation).iter().map(|(points, mesh)| self_crossing(points, mesh)).fold(0.0, f64::max)
}

pub fn self_crossing(points: &Points, mesh: &RestMesh) -> f64 {
    let outline = outline(points, mesh);
    deepest_between(&outline, &outline)
}

/// How far the deepest point of any body lies inside another solid, in metres.
pub fn deepest_intrusion(simulation: &Simulation) -> f64 {
    intrusions(simulation).map(|(depth, _)| depth).fold(0.0, f64::max)
}

/// The depth of each point that lies inside another solid, with the size of the smaller of the two bodies.
pub fn intrusions(simulation: &Simulation) -> impl Iterator<Item = (f64, f64)> {
    let (all, mut found) = (bodies(simulation), Vec::new());
    let size = |mesh: &RestMesh| {
        let (min, max) = pbd2d::geometry::extent(mesh.positions().iter().copied());
        (max - min).max_element()
    };
    for (host, (points, mesh)) in
        all.iter().enumerate().filter(|(_, body)| !body.1.triangles().is_empty())
    {
        let edges = outline(points, mesh);
        for (_, (guest, guest_mesh)) in all.iter().enumerate().filter(|(guest, _)| *guest != host) {
            for at in guest.positions() {
                let is_right = |[a, b]: &&[DVec2; 2]| {
                    (a.y > at.y) != (b.y > at.y)
                        && at.x < a.x + (at.y - a.y) / (b.y - a.y) * (b.x - a.x)
                };
                if edges.iter().filter(is_right).count() % 2 == 1 {
                    let distance = |[a, b]: &[DVec2; 2]| distance_to_segment(*at, *a, *b);
                    found.push((
                        edges.iter().map(distance).fold(f64::INFINITY, f64::min),
                        size(mesh).min(size(guest_mesh)),
                    ));
                }
            }
        }
    }
    found.into_iter()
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
