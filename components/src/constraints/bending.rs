//! Constraints that resist bending. Their rest values never change, so a piece measures its own.

use std::collections::HashMap;

use glam::DVec2;
use pbd2d_core::{Build, Component, Error, Remap, Result, Timing, check, params};

use super::Constraints;
use super::elements::{measured, prepare};
use super::set::{Follow, List};
use crate::body::{BuildBody, Piece, Points, RestMesh};
use crate::geometry::{angle_between, chains, edge_key, length, pick};

/// A pass adds about this share of h²·Σ w|∇C|² to the compliance of a joint.
const ADDED: f64 = 1.0 / 3.0;
/// What it may add, as a share of that compliance, before a warning and at the substeps that the warning asks for.
const TOO_SOFT: f64 = 1.0;
const CLOSE: f64 = 0.1;

params! {
    /// Keeps the angles between neighbouring bare and external edges as they are at rest.
    pub struct StencilBending {
        /// The share of the error that one pass corrects. Its effect depends on the substeps.
        stiffness: f64 = 1.0 => check::fraction,
        /// Angle per torque of one joint, in rad/(N·m). 0 is rigid.
        compliance: f64 = 0.0 => check::non_negative,
    }
}

impl Component for StencilBending {
    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        let settings = (self.stiffness, self.compliance);
        let set = prepare::<Self, 3, _>(entity, "joints", joints, settings)?;
        if self.compliance > 0.0 && self.stiffness == 1.0 && !entity.lists("Direct") {
            let (mesh, points) = (entity.mesh()?, entity.get::<Points>());
            let weight = |(corners @ [first, _, last], _): ([u32; 3], f64)| {
                let side = length(pick(mesh.positions(), [first, last])) / 2.0;
                let masses =
                    points.as_ref().map_or([1.0; 3], |points| pick(points.masses(), corners));
                (1.0 / masses[0] + 4.0 / masses[1] + 1.0 / masses[2]) / (side * side)
            };
            let weight = set.iter().map(weight).filter(|own| own.is_finite()).sum::<f64>()
                / set.iter().len() as f64;
            let ratio = weight / self.compliance;
            drop(points);
            entity.warn_when(move |timing, passes| softening(ratio, timing, passes));
        }
        entity.insert(set);
        Ok(())
    }
}

/// Warns if the solver adds much softness of its own. `ratio` is Σ w|∇C|² of a joint over its compliance.
fn softening(ratio: f64, timing: &Timing, passes: u32) -> Option<Error> {
    let (substeps, in_a_frame) = (
        f64::from(timing.substeps),
        ADDED * ratio / (timing.rate * timing.rate * f64::from(passes)),
    );
    let added = in_a_frame / (substeps * substeps);
    (added > TOO_SOFT).then(|| {
        let cause = format!(
            "at {substeps} substeps it will be about {:.0} times as soft as this; it needs {:.0}, fewer points, or Direct()",
            1.0 + added,
            (in_a_frame / CLOSE).sqrt().ceil()
        );
        Error::input(cause).in_field("compliance")
    })
}

impl Follow<3, f64> for StencilBending {
    fn follow(_: &Constraints<Self, 3>, piece: &Remap) -> Result<List<3, f64>> {
        Ok(joints(&Piece::of(piece).mesh))
    }

    fn rescaled(rest: f64, _: f64) -> Option<f64> {
        Some(rest)
    }
}

/// Three points around each joint, and its angle. At a junction each edge is paired with the next
/// one around it, which fixes every angle with as many stencils as edges.
fn joints(mesh: &RestMesh) -> List<3, f64> {
    let edges: Vec<_> = mesh.bare_edges().iter().copied().chain(mesh.external_edges()).collect();
    let rest = mesh.positions();
    let mut stencils = Vec::new();
    for (middle, incident) in (0..).zip(chains::incidence(&edges, &[0, 1], rest.len())) {
        let other_end = |edge: u32| edges[edge as usize].into_iter().find(|end| *end != middle);
        let mut around: Vec<_> = incident.into_iter().filter_map(other_end).collect();
        match around[..] {
            [] | [_] => {}
            [first, last] => stencils.push([first, middle, last]),
            _ => {
                let bearing = |point: &u32| {
                    angle_between(DVec2::X, rest[*point as usize] - rest[middle as usize])
                };
                around.sort_by(|a, b| bearing(a).total_cmp(&bearing(b)));
                let pairs = around.iter().zip(around.iter().cycle().skip(1));
                stencils.extend(pairs.map(|(first, last)| [*first, middle, *last]));
            }
        }
    }
    // The two lips of a slit may end at the same point.
    stencils.retain(|[first, _, last]| first != last);
    measured(mesh, &stencils, |[first, middle, last]| angle_between(middle - first, last - middle))
}

params! {
    /// Keeps a sheet from folding, by the distance between the far corners of neighbouring triangles.
    pub struct SheetBending {
        /// The share of the error that one pass corrects. Its effect depends on the substeps.
        stiffness: f64 = 1.0 => check::fraction,
        /// Change of that distance per force, in m/N. 0 is rigid.
        compliance: f64 = 0.0 => check::non_negative,
    }
}

impl Component for SheetBending {
    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        let (noun, settings) = ("neighbouring triangles", (self.stiffness, self.compliance));
        prepare::<Self, 2, _>(entity, noun, far_corners, settings).map(|set| entity.insert(set))
    }
}

impl Follow<2, f64> for SheetBending {
    fn follow(_: &Constraints<Self, 2>, piece: &Remap) -> Result<List<2, f64>> {
        Ok(far_corners(&Piece::of(piece).mesh))
    }

    fn rescaled(rest: f64, factor: f64) -> Option<f64> {
        Some(rest * factor)
    }
}

fn far_corners(mesh: &RestMesh) -> List<2, f64> {
    let (mut opposite, mut pairs) = (HashMap::new(), Vec::new());
    for &[a, b, c] in mesh.triangles() {
        for (edge, corner) in [([a, b], c), ([b, c], a), ([c, a], b)] {
            let other = opposite.insert(edge_key(edge), corner).filter(|other| *other != corner);
            pairs.extend(other.map(|other| [other, corner]));
        }
    }
    measured(mesh, &pairs, length)
}
