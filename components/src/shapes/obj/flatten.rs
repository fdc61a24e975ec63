//! From the vertices and faces of a file to triangles in the plane that do not overlap.

use std::collections::{HashMap, HashSet};

use glam::{DVec2, DVec3};

use super::parse::{Listing, Statement};
use super::{Faces, Remark, face};
use crate::geometry::{cross, pick, triangle_contains};
use crate::shapes::{Elements, Index};

/// Lengths under this share of an edge, or of the mesh for its depth, are taken for rounding.
const ROUNDING: f64 = 1e-3;

/// The mesh and its statements. What was mended or is doubtful is added to `doubts`.
pub(super) fn flatten(
    mut listing: Listing,
    weld: bool,
    doubts: &mut Vec<Remark>,
) -> Result<(Elements, Faces), Remark> {
    doubts.extend(listing.drop_unused());
    if weld {
        listing.weld();
    }
    listing.join_corners();
    let flat = drop_flat_faces(&mut listing)?;
    doubts.extend(flat.into_iter().chain(listing.drop_unused()).chain(listing.first_seam()));

    let (points, depth) = project(&listing);
    let (mut triangles, mut lines) = (Vec::new(), Vec::new());
    for face in &listing.faces {
        triangles.extend(face::triangulate(&points, face)?);
        lines.resize(triangles.len(), face.line);
    }
    if let Some(pair) = find_overlap(&points, &triangles) {
        let [earlier, later] = [pair[0].min(pair[1]), pair[0].max(pair[1])].map(|at| lines[at]);
        let cause = format!(
            "the mesh folds onto itself when flattened: this face overlaps the one on line \
             {earlier}; export one flat layer of faces"
        );
        return Err(Remark::at(later, cause));
    }

    let edges = edges(&points, &listing.lines)?;
    doubts.extend(depth);
    let lists = |all: Vec<Statement>| all.into_iter().map(|one| one.vertices).collect();
    let faces = Faces { faces: lists(listing.faces), lines: lists(listing.lines) };
    Ok((Elements { points, edges, triangles }, faces))
}

fn drop_flat_faces(listing: &mut Listing) -> Result<Option<Remark>, Remark> {
    let points = project(listing).0;
    let flat = Vec::from_iter(listing.faces.extract_if(.., |face| face::is_flat(&points, face)));
    let Some(first) = flat.first() else { return Ok(None) };
    if listing.statements().next().is_none() {
        return Err(Remark::at(first.line, "no face has any area when flattened"));
    }
    Ok(Some(Remark::at(
        first.line,
        match flat.len() {
            1 => "this face has no area when flattened, and is left out".to_owned(),
            count => {
                format!("{count} faces from here on have no area when flattened, and are left out")
            }
        },
    )))
}

/// The vertices as seen from the positive end of the axis that shows most of the faces, or else of
/// the one along which they spread least. The remark says if they are not flat.
fn project(listing: &Listing) -> (Vec<DVec2>, Option<Remark>) {
    let places = || listing.vertices.iter().map(|(at, _)| *at);
    let (min, max) = (places().reduce(DVec3::min), places().reduce(DVec3::max));
    let size = max.zip(min).map_or(DVec3::ZERO, |(max, min)| max - min);
    let shadow = |face: &Statement| {
        let at = |corner: usize| listing.vertices[face.vertices[corner] as usize].0;
        let fan = (2..face.vertices.len()).map(|to| (at(to - 1) - at(0)).cross(at(to) - at(0)));
        fan.sum::<DVec3>().abs()
    };
    let shadows: DVec3 = listing.faces.iter().map(shadow).sum();
    let merit = if shadows == DVec3::ZERO { -size } else { shadows };
    // Of equals, the last wins.
    let axis = (0..3).max_by(|a, b| merit[*a].total_cmp(&merit[*b])).unwrap_or(2);

    let flat = |at: DVec3| match axis {
        0 => DVec2::new(-at.z, at.y),
        1 => DVec2::new(at.x, -at.z),
        _ => at.truncate(),
    };
    let (name, depth) = (["x", "y", "z"][axis], size[axis]);
    let doubt =
        format!("the mesh is not flat: it is flattened along {name}, where it spans {depth}");
    // Adding zero turns −0 into 0.
    let points = places().map(|at| flat(at) + 0.0).collect();
    (points, (depth > ROUNDING * size.max_element()).then_some(Remark(None, doubt)))
}

/// Two counter-clockwise triangles that overlap, if any do.
fn find_overlap(points: &[DVec2], triangles: &[[u32; 3]]) -> Option<[usize; 2]> {
    let sides = || {
        let numbered = triangles.iter().enumerate();
        numbered.flat_map(|(at, &[a, b, c])| [[a, b, c], [b, c, a], [c, a, b]].map(|it| (it, at)))
    };
    // At a fold, two triangles lie on the same hand of one edge.
    let mut owners = HashMap::new();
    for ([from, to, _], triangle) in sides() {
        if let Some(other) = owners.insert([from, to], triangle) {
            return Some([other, triangle]);
        }
    }

    // Without a fold, layers can overlap only where an outline crosses another or runs inside it.
    let rim = sides().filter(|([from, to, _], _)| !owners.contains_key(&[*to, *from]));
    let rim: Vec<_> = rim.map(|(corners, triangle)| (pick(points, corners), triangle)).collect();
    let rim_index = Index::of(rim.iter().map(|&([from, to, _], _)| [from, to]));
    let index = Index::of(triangles.iter().map(|corners| pick(points, *corners)));
    rim.iter().find_map(|&([from, to, apex], own)| {
        let mut near = rim_index.near([from, to], 0.0).into_iter().map(|side| rim[side]);
        let crossed =
            near.find(|([a, b, _], _)| cross([from, to], [*a, *b], ROUNDING * from.distance(to)));
        let inside = from.midpoint(to).lerp(apex, 10.0 * ROUNDING);
        let covers =
            |at: &usize| *at != own && triangle_contains(pick(points, triangles[*at]), inside);
        let covering = || index.near([inside], 0.0).into_iter().find(covers);
        Some([own, crossed.map(|(_, other)| other).or_else(covering)?])
    })
}

/// The edges of the `l` statements, each once.
fn edges(points: &[DVec2], lines: &[Statement]) -> Result<Vec<[u32; 2]>, Remark> {
    let (mut edges, mut seen) = (Vec::new(), HashSet::new());
    for Statement { line, vertices } in lines {
        for &[from, to] in vertices.array_windows() {
            if points[from as usize] == points[to as usize] {
                return Err(Remark::at(
                    *line,
                    "a stretch of this line has no length when flattened",
                ));
            }
            edges.extend(seen.insert([from.min(to), from.max(to)]).then_some([from, to]));
        }
    }
    Ok(edges)
}
