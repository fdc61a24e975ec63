//! Meshes as convex parts.

use std::collections::HashSet;
use std::f64::consts::TAU;

use glam::DVec2;
use parry2d::transformation::hertel_mehlhorn_idx;

use super::{Boundary, NONE};
use crate::geometry::{Convex, Corner, chains, direction, double_area_within, pick};
use crate::shapes::{self, Elements, Round};

/// An outline that turns by less than this sine runs straight on.
const STRAIGHT: f64 = 1e-9;

/// More triangles than this are not merged, as the time for that grows with their square.
const MOST_MERGED: usize = 4000;

/// The sides of a hoop, which then strays from its circle by 0.1% of the radius.
const HOOP_SIDES: u32 = 72;

/// The parts of a round shape.
pub(super) fn round_parts(round: Round) -> Vec<Convex> {
    match round {
        Round::Solid(ends, radius) => vec![Convex::stroke(ends, [None; 2], radius)],
        Round::Hoop(radius) => {
            let at = |side: u32| {
                direction(TAU * f64::from(side % HOOP_SIDES) / f64::from(HOOP_SIDES)) * radius
            };
            let side = |side| {
                Convex::stroke(
                    [at(side + 1), at(side + 2)],
                    [Some(at(side)), Some(at(side + 3))],
                    0.0,
                )
            };
            (0..HOOP_SIDES).map(side).collect()
        }
    }
}

/// The parts of a mesh: polygons for its triangles, strokes for its bare edges and discs for its lone points.
pub(super) fn mesh_parts(mesh: &Elements, boundary: &Boundary) -> Vec<Convex> {
    let (rim, bare) = boundary.segments.split_at(boundary.solid_count as usize);
    let rim = Vec::from_iter(rim.iter().map(|segment| segment.ends));
    let corners = |run: Vec<u32>| {
        let places = Vec::from_iter(run[1..].iter().map(|point| mesh.points[*point as usize]));
        Vec::from_iter(
            (0..places.len()).filter(|at| !is_straight(around(&places, *at))).map(|at| places[at]),
        )
    };
    let loops = Vec::from_iter(chains::loops(&rim, mesh.points.len()).into_iter().map(corners));
    // An outline that touches itself, as one with a slit does, keeps the triangles that it has.
    let coarse =
        shapes::fill(&loops).ok().filter(|coarse| (area(coarse) / area(mesh) - 1.0).abs() < 1e-6);
    let mut parts = polygons(coarse.as_ref().unwrap_or(mesh));

    let ends = |segment: u32| pick(&mesh.points, boundary.segments[segment as usize].ends);
    let beyond = |next: u32, end: usize| (next != NONE).then(|| ends(next)[end]);
    let mut start = None;
    for (index, segment) in (boundary.solid_count..).zip(bare) {
        let [from, to] = pick(&mesh.points, segment.ends);
        let (from, before) = start.take().unwrap_or((from, beyond(segment.neighbours[0], 0)));
        let after = beyond(segment.neighbours[1], 1);
        let goes_on = segment.neighbours[1] == index + 1;
        if goes_on && after.is_some_and(|after| is_straight([from, to, after])) {
            start = Some((from, before));
        } else {
            parts.push(Convex::stroke([from, to], [before, after], 0.0));
        }
    }
    parts
}

fn area(mesh: &Elements) -> f64 {
    mesh.triangles.iter().map(|corners| double_area_within(&mesh.points, corners).abs()).sum()
}

/// An item of a loop, between the one before and the one after it.
fn around<T: Copy>(items: &[T], at: usize) -> [T; 3] {
    [items.len() - 1, 0, 1].map(|step| items[(at + step) % items.len()])
}

fn is_straight([before, at, after]: [DVec2; 3]) -> bool {
    let (inward, outward) = (at - before, after - at);
    inward.perp_dot(outward).abs() < STRAIGHT * inward.dot(outward)
}

fn polygons(Elements { points, triangles, .. }: &Elements) -> Vec<Convex> {
    let sides = || triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let known = HashSet::<[u32; 2]>::from_iter(sides());
    let is_seam = |from: u32, to: u32| known.contains(&[to, from]);
    let mut flanks = vec![[DVec2::ZERO; 2]; points.len()];
    for [from, to] in sides().filter(|[from, to]| !is_seam(*from, *to)) {
        let along = (points[to as usize] - points[from as usize]).normalize_or_zero();
        (flanks[from as usize][1], flanks[to as usize][0]) = (along, -along);
    }

    let merged = if triangles.len() > MOST_MERGED {
        triangles.iter().map(|corners| corners.to_vec()).collect()
    } else {
        hertel_mehlhorn_idx(
            &Vec::from_iter(points.iter().map(|at| (*at - points[0]).as_vec2())),
            triangles,
        )
    };
    let polygon = |run: &Vec<u32>| {
        let corner = |at| {
            let three @ [before, own, after] = around(run, at);
            let places = pick(points, three);
            let is_seam = [is_seam(before, own), is_seam(own, after)];
            (!is_straight(places) || is_seam[0] != is_seam[1]).then(|| Corner {
                at: places[1],
                normal: (places[1] - places[2]).perp().normalize_or_zero(),
                is_seam: is_seam[1],
                flanks: flanks[own as usize],
            })
        };
        Convex { corners: (0..run.len()).filter_map(corner).collect(), radius: 0.0 }
    };
    merged.iter().filter(|run| double_area_within(points, run) > 0.0).map(polygon).collect()
}
