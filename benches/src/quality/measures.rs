//! Geometric measures of a single frame. `positions` are always in scene order.

use glam::DVec2;

use crate::scenes::{Bin, Body, Scene};

/// Mean over all edges of |length / rest length − 1|.
pub fn mean_edge_strain(scene: &Scene, positions: &[DVec2]) -> f64 {
    let (mut total, mut edges) = (0.0, 0);
    for (body, points) in scene.split(positions) {
        for &edge in &body.edges {
            total += (length(edge, points) / length(edge, &body.positions) - 1.0).abs();
        }
        edges += body.edges.len();
    }
    total / edges as f64
}

/// The largest |area / rest area − 1| of any body that has an outline.
pub fn worst_area_error(scene: &Scene, positions: &[DVec2]) -> f64 {
    scene
        .split(positions)
        .filter(|(body, _)| !body.outline.is_empty())
        .map(|(body, points)| (area(body, points) / area(body, &body.positions) - 1.0).abs())
        .fold(0.0, f64::max)
}

/// The largest |total edge length / its rest value − 1| of any body.
pub fn worst_length_error(scene: &Scene, positions: &[DVec2]) -> f64 {
    let total = |body: &Body, points: &[DVec2]| {
        body.edges.iter().map(|&edge| length(edge, points)).sum::<f64>()
    };
    scene
        .split(positions)
        .map(|(body, points)| (total(body, points) / total(body, &body.positions) - 1.0).abs())
        .fold(0.0, f64::max)
}

/// The furthest that the mean of any body's points is from where it started, in metres.
pub fn furthest_move(scene: &Scene, positions: &[DVec2]) -> f64 {
    let moved = |(body, points): (&Body, &[DVec2])| {
        points.iter().sum::<DVec2>().distance(body.positions.iter().sum()) / points.len() as f64
    };
    scene.split(positions).map(moved).fold(0.0, f64::max)
}

/// How far the deepest point lies within another body's outline, in metres.
pub fn deepest_penetration(scene: &Scene, positions: &[DVec2]) -> f64 {
    let bodies: Vec<_> = scene
        .split(positions)
        .map(|(body, points)| (body, points, Bounds::around(points)))
        .collect();
    let mut deepest = 0.0_f64;
    // This is not timed, and trying every pair of boxes needs no tree.
    for (host_index, (host, host_points, host_bounds)) in bodies.iter().enumerate() {
        for (guest_index, (_, guest_points, guest_bounds)) in bodies.iter().enumerate() {
            if guest_index == host_index || !host_bounds.overlaps(guest_bounds) {
                continue;
            }
            for &point in guest_points.iter().filter(|&&point| host_bounds.contains(point)) {
                deepest = deepest.max(depth_inside(host, host_points, point));
            }
        }
    }
    deepest
}

/// How far `point` is beyond the floor, a wall or the lid, in metres. Negative inside the bin.
pub fn distance_outside(bin: Bin, point: DVec2) -> f64 {
    (point.x.abs() - bin.width / 2.0)
        .max(-point.y)
        .max(bin.lid.map_or(f64::MIN, |lid| point.y - lid))
}

/// Mean over all points of their speed, in m/s.
pub fn mean_speed(velocities: &[DVec2]) -> f64 {
    velocities.iter().map(|velocity| velocity.length()).sum::<f64>() / velocities.len() as f64
}

fn length([a, b]: [usize; 2], points: &[DVec2]) -> f64 {
    points[a].distance(points[b])
}

/// Signed, so that a body turned inside out does not pass for a sound one.
fn area(body: &Body, points: &[DVec2]) -> f64 {
    body.outline_segments().map(|[a, b]| points[a].perp_dot(points[b])).sum::<f64>() / 2.0
}

/// Distance from `point` to the body's outline if it is inside, and 0 otherwise.
fn depth_inside(body: &Body, points: &[DVec2], point: DVec2) -> f64 {
    let segments = || body.outline_segments().map(|[a, b]| (points[a] - point, points[b] - point));
    // Squeezed bodies are not convex, so count the crossings of a ray along +x.
    let crossings = segments()
        .filter(|&(a, b)| (a.y > 0.0) != (b.y > 0.0) && (a.perp_dot(b) > 0.0) == (b.y > a.y))
        .count();
    if crossings % 2 == 0 {
        return 0.0;
    }
    segments()
        .map(|(a, b)| a.lerp(b, (a.dot(a - b) / a.distance_squared(b)).clamp(0.0, 1.0)).length())
        .fold(f64::INFINITY, f64::min)
}

struct Bounds {
    min: DVec2,
    max: DVec2,
}

impl Bounds {
    fn around(points: &[DVec2]) -> Self {
        Self {
            min: points.iter().copied().fold(DVec2::INFINITY, DVec2::min),
            max: points.iter().copied().fold(DVec2::NEG_INFINITY, DVec2::max),
        }
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    fn contains(&self, point: DVec2) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use super::*;
    use crate::scenes::SceneName;

    fn scene_of(bodies: impl Into<Vec<Body>>) -> Scene {
        Scene { name: SceneName::Pile, bodies: bodies.into(), bin: None, frames: 1 }
    }

    fn moved(scene: &Scene, map: impl Fn(DVec2) -> DVec2) -> Vec<DVec2> {
        scene.rest_positions().into_iter().map(map).collect()
    }

    fn depth_of_point(body: Body, point: DVec2) -> f64 {
        let scene = scene_of([body, Body::rope(point, DVec2::splat(100.0), 2)]);
        deepest_penetration(&scene, &scene.rest_positions())
    }

    #[track_caller]
    fn assert_close(actual: f64, expected: f64) {
        assert!((actual - expected).abs() < 1e-12, "{actual} is not {expected}");
    }

    #[test]
    fn rigid_motion_is_no_deformation() {
        let scene = scene_of([Body::lattice(DVec2::ZERO, 1.0, 4)]);
        let positions = moved(&scene, |point| DVec2::from_angle(1.0).rotate(point) + 3.0);
        assert_close(mean_edge_strain(&scene, &positions), 0.0);
        assert_close(worst_area_error(&scene, &positions), 0.0);
    }

    #[test]
    fn scaling_strains_lengths_once_and_areas_twice() {
        let scene =
            scene_of([Body::lattice(DVec2::ZERO, 1.0, 4), Body::ring(DVec2::X, 1.0, 8, 1.0)]);
        let positions = moved(&scene, |point| 0.9 * point);
        assert_close(mean_edge_strain(&scene, &positions), 0.1);
        assert_close(worst_length_error(&scene, &positions), 0.1);
        assert_close(worst_area_error(&scene, &positions), 1.0 - 0.81);
    }

    #[test]
    fn stretch_and_compression_cancel_in_length_but_not_in_strain() {
        let scene = scene_of([Body::rope(DVec2::ZERO, 2.0 * DVec2::X, 3)]);
        let positions = [0.0, 1.25, 2.0].map(|x| x * DVec2::X);
        assert_close(mean_edge_strain(&scene, &positions), 0.25);
        assert_close(worst_length_error(&scene, &positions), 0.0);
    }

    #[test]
    fn a_mirrored_body_has_negative_area() {
        let scene = scene_of([Body::lattice(DVec2::ZERO, 1.0, 3)]);
        let positions = moved(&scene, |point| DVec2::new(-point.x, point.y));
        assert_close(worst_area_error(&scene, &positions), 2.0);
    }

    #[test]
    fn depth_is_the_distance_to_the_nearest_side() {
        let square = Body::lattice(DVec2::ZERO, 2.0, 3);
        assert_close(depth_of_point(square.clone(), DVec2::new(0.7, 0.2)), 0.3);
        assert_close(depth_of_point(square, DVec2::new(1.1, 0.2)), 0.0);
        let hexagon = Body::ring(DVec2::ZERO, 1.0, 6, 1.0);
        assert_close(depth_of_point(hexagon, DVec2::ZERO), (PI / 6.0).cos());
    }

    #[test]
    fn a_point_in_a_dent_is_outside() {
        let mut dented = Body::lattice(DVec2::ZERO, 2.0, 3);
        dented.positions[3].x = -0.2;
        assert_close(depth_of_point(dented.clone(), DVec2::new(-0.5, 0.0)), 0.0);
        assert_close(depth_of_point(dented, DVec2::new(-0.1, 0.0)), 0.1);
    }
}
