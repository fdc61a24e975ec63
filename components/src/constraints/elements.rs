//! Constraints that keep the lengths of edges and the areas of triangles as they are at rest.

use std::collections::{HashMap, HashSet};

use glam::DVec2;
use pbd2d_core::{Build, Component, Error, Params, Remap, Result, check, params};

use super::follow::carry;
use super::set::{Follow, List};
use super::{Constraints, Rest};
use crate::body::{BuildBody, Piece, RestMesh};
use crate::geometry::{double_area, edge_key, length, pick, sides};

params! {
    /// Keeps every edge of the body at its rest length.
    pub struct EdgeLength {
        /// The share of the error that one pass corrects. Its effect depends on the substeps.
        stiffness: f64 = 1.0 => check::fraction,
        /// Stretch per force of one edge, in m/N. 0 is rigid and 1e-3 is jelly.
        compliance: f64 = 0.0 => check::non_negative,
        /// The stiffness of an edge that is too short. 0 makes rope or cloth. Left out, `stiffness`.
        compression_stiffness: Option<f64> = None => check::optional(check::fraction),
        /// The compliance of an edge that is too short, in m/N. Left out, `compliance`.
        compression_compliance: Option<f64> = None => check::optional(check::non_negative),
    }
}

impl Component for EdgeLength {
    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        let stretch = (self.stiffness, self.compliance);
        let edges = |mesh: &RestMesh| measured(mesh, mesh.edges(), length);
        let mut edges = prepare::<Self, 2, _>(entity, "edges", edges, stretch)?;
        let compression = (
            self.compression_stiffness.unwrap_or(self.stiffness),
            self.compression_compliance.unwrap_or(self.compliance),
        );
        if compression != stretch {
            edges.set_compression(compression.0, compression.1)?;
        }
        entity.insert(edges);
        Ok(())
    }
}

impl Follow<2, f64> for EdgeLength {
    fn follow(old: &Constraints<Self, 2>, piece: &Remap) -> Result<List<2, f64>> {
        let divide = |rest, whole, part| Some(scaled(rest, length(whole), length(part)));
        let mut edges = carry(old, piece, divide)?;
        let across = lengths_across(old, Piece::of(piece));
        for (ends, rest) in &mut edges {
            *rest = across.get(&edge_key(*ends)).copied().unwrap_or(*rest);
        }
        Ok(edges)
    }

    fn rescaled(rest: f64, factor: f64) -> Option<f64> {
        Some(rest * factor)
    }
}

/// The rest lengths of the edges that a cut has made across old triangles. The sides of those may have
/// crept, each by its own amount.
fn lengths_across(old: &Constraints<EdgeLength, 2>, piece: &Piece) -> HashMap<u64, f64> {
    let Piece { whole, mesh, edge_sources, triangle_sources, .. } = piece;
    let edges = mesh.edges().iter().zip(edge_sources);
    let across: HashSet<u64> =
        edges.filter(|(_, source)| source.is_none()).map(|(ends, _)| edge_key(*ends)).collect();
    if across.is_empty() {
        return HashMap::new();
    }
    let squares: HashMap<u64, f64> =
        old.iter().map(|(ends, rest)| (edge_key(ends), rest * rest)).collect();
    let measure = |ends: [u32; 2], source: u32| {
        let corners @ [a, b, c] = whole.triangles()[source as usize];
        let [first, second, third] =
            [[a, b], [a, c], [b, c]].map(|side| squares.get(&edge_key(side)));
        let [from, to] = pick(mesh.positions(), ends);
        let DVec2 { x, y } = sides(pick(whole.positions(), corners)).try_inverse()? * (to - from);
        let square = x * (x + y) * first? + y * (x + y) * second? - x * y * third?;
        (square > 0.0).then(|| (edge_key(ends), square.sqrt()))
    };
    let triangles = mesh.triangles().iter().zip(triangle_sources);
    let all_sides = triangles
        .flat_map(|(&[a, b, c], source)| [[a, b], [b, c], [c, a]].map(|side| (side, *source)));
    let new_sides = all_sides.filter(|(side, _)| across.contains(&edge_key(*side)));
    new_sides.filter_map(|(side, source)| measure(side, source)).collect()
}

params! {
    /// Keeps every triangle of the body at its signed rest area.
    pub struct TriangleArea {
        /// The share of the error that one pass corrects. Its effect depends on the substeps.
        stiffness: f64 = 1.0 => check::fraction,
        /// The inverse stiffness of twice a triangle's area, in m³/N. 0 is rigid.
        compliance: f64 = 0.0 => check::non_negative,
    }
}

impl Component for TriangleArea {
    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        let areas = |mesh: &RestMesh| measured(mesh, mesh.triangles(), double_area);
        let settings = (self.stiffness, self.compliance);
        prepare::<Self, 3, _>(entity, "triangles", areas, settings).map(|set| entity.insert(set))
    }
}

impl Follow<3, f64> for TriangleArea {
    fn follow(old: &Constraints<Self, 3>, piece: &Remap) -> Result<List<3, f64>> {
        carry(old, piece, |rest, whole, part| {
            Some(scaled(rest, double_area(whole), double_area(part)))
        })
    }

    fn rescaled(rest: f64, factor: f64) -> Option<f64> {
        Some(rest * factor * factor)
    }
}

/// The rest value of a part, which keeps whatever plastic change the whole has had.
fn scaled(rest: f64, whole: f64, part: f64) -> f64 {
    if whole == 0.0 { part } else { part * (rest / whole) }
}

/// Constraints on these points, with rest values measured on the mesh.
pub(super) fn measured<const N: usize, R>(
    mesh: &RestMesh,
    points: &[[u32; N]],
    measure: impl Fn([DVec2; N]) -> R,
) -> List<N, R> {
    points.iter().map(|points| (*points, measure(pick(mesh.positions(), *points)))).collect()
}

/// The constraints for the body being built, which share their layout with those of its copies.
pub(super) fn prepare<Kind: Params, const N: usize, R: Rest>(
    entity: &mut Build<'_>,
    noun: &str,
    list: impl Fn(&RestMesh) -> List<N, R>,
    (stiffness, compliance): (f64, f64),
) -> Result<Constraints<Kind, N, R>> {
    let mut constraints = entity.shared(|entity| {
        let mesh = entity.mesh()?;
        Constraints::<Kind, N, R>::new(&mesh, list(&mesh))
    })?;
    constraints.soften(stiffness, compliance)?;
    if constraints.iter().len() == 0 {
        entity.warn(Error::input(format!("it has no effect, as the body has no {noun}")));
    }
    Ok(constraints)
}
