//! From one face to triangles.

use std::collections::{HashMap, HashSet};

use glam::DVec2;
use pbd2d_core::limits;

use super::{Remark, parse::Statement};
use crate::geometry::{double_area, pick};
use crate::shapes::{fill, polygon::area};

/// A triangle is flat if its height is under this share of its longest side.
const FLAT: f64 = 1e-9;

/// Twice the area, or 0 for a triangle that is flat but for rounding.
fn signed_size([a, b, c]: [DVec2; 3]) -> f64 {
    let longest = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
    Some(double_area([a, b, c])).filter(|area| area.abs() > FLAT * longest).unwrap_or(0.0)
}

pub(super) fn is_flat(points: &[DVec2], Statement { vertices, .. }: &Statement) -> bool {
    vertices
        .array_windows()
        .all(|&[from, to]| signed_size(pick(points, [vertices[0], from, to])) == 0.0)
}

/// Counter-clockwise triangles that cover a face.
pub(super) fn triangulate(points: &[DVec2], face: &Statement) -> Result<Vec<[u32; 3]>, Remark> {
    let size = |corners| signed_size(pick(points, corners));
    let wound = |[a, b, c]: [u32; 3]| if size([a, b, c]) > 0.0 { [a, b, c] } else { [a, c, b] };
    let triangles = match face.vertices[..] {
        [a, b, c] => Some(vec![wound([a, b, c])]),
        [a, b, c, d] => {
            // Positive if the diagonal runs inside, and the more so the more evenly it divides.
            let merit = |halves: &[[u32; 3]; 2]| size(halves[0]) * size(halves[1]);
            let (first, second) = ([[a, b, c], [a, c, d]], [[a, b, d], [b, c, d]]);
            let best = if merit(&second) > merit(&first) { second } else { first };
            (merit(&best) > 0.0).then(|| best.map(wound).to_vec())
        }
        _ if face.vertices.len() as u64 > limits::OUTLINE_POINTS => {
            let limit = limits::OUTLINE_POINTS;
            return Err(Remark::at(
                face.line,
                format!("this face passes the limit of {limit} corners"),
            ));
        }
        _ => mesh(points, &face.vertices),
    };
    triangles
        .ok_or_else(|| Remark::at(face.line, "this face crosses or touches itself when flattened"))
}

fn mesh(points: &[DVec2], vertices: &[u32]) -> Option<Vec<[u32; 3]>> {
    // The mesher numbers points in its own way, and takes the tiniest numbers for zero.
    let key =
        |at: DVec2| at.map(|x| if x.abs() < 1e-40 { 0.0 } else { x }).to_array().map(f64::to_bits);
    let numbers: HashMap<_, _> =
        vertices.iter().map(|at| (key(points[*at as usize]), *at)).collect();
    let places = |ring: Vec<u32>| Vec::from_iter(ring.into_iter().map(|at| points[at as usize]));
    let mut rings = Vec::from_iter(rings(vertices).into_iter().map(places));
    rings.sort_by_cached_key(|ring| std::cmp::Reverse(area(ring).to_bits()));
    let filled = fill(&rings).ok()?;
    if filled.points.len() != HashSet::<&u32>::from_iter(vertices).len() {
        return None;
    }
    let numbers: Vec<u32> =
        filled.points.iter().map(|at| numbers.get(&key(*at)).copied()).collect::<Option<_>>()?;
    Some(filled.triangles.iter().map(|corners| pick(&numbers, *corners)).collect())
}

/// The outline and the holes. A face with a hole goes there along a bridge and comes back along the same.
fn rings(vertices: &[u32]) -> Vec<Vec<u32>> {
    let (mut rings, mut path, mut visited) = (Vec::new(), Vec::new(), HashMap::new());
    for &vertex in vertices {
        if let Some(&start) = visited.get(&vertex) {
            let ring = path.split_off(start);
            ring.iter().for_each(|vertex| _ = visited.remove(vertex));
            rings.push(ring);
        }
        visited.insert(vertex, path.len());
        path.push(vertex);
    }
    rings.push(path);
    rings.retain(|ring| ring.len() > 2);
    rings
}
