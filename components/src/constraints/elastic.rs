//! Constraints that keep lengths, areas and angles as they are at rest.

use glam::DVec2;
use pbd2d_core::{Build, Component, Error, Params, Result, check, params};

use super::Constraints;
use crate::{
    BuildBody, RestMesh,
    body::chains,
    geometry::{angle_between, double_area, pick},
};

params! {
    /// Keeps every edge of the body at its rest length.
    pub struct EdgeLength {
        /// The share of the error that one pass corrects. Its effect depends on the substeps.
        stiffness: f64 = 1.0 => check::fraction,
        /// Stretch per force of one edge, in m/N. 0 is rigid and 1e-3 is jelly.
        compliance: f64 = 0.0 => check::non_negative,
    }
}

impl Component for EdgeLength {
    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        let edges = |mesh: &RestMesh| mesh.edges().to_vec();
        let length = |[from, to]: [DVec2; 2]| from.distance(to);
        attach::<Self, 2>(entity, "edges", edges, length, (self.stiffness, self.compliance))
    }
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
        let triangles = |mesh: &RestMesh| mesh.triangles().to_vec();
        attach::<Self, 3>(
            entity,
            "triangles",
            triangles,
            double_area,
            (self.stiffness, self.compliance),
        )
    }
}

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
        let angle =
            |[first, middle, last]: [DVec2; 3]| angle_between(middle - first, last - middle);
        attach::<Self, 3>(entity, "joints", stencils, angle, (self.stiffness, self.compliance))
    }
}

/// Three points around each joint. At a junction each edge is paired with the next one around it,
/// which fixes every angle with as many stencils as edges.
fn stencils(mesh: &RestMesh) -> Vec<[u32; 3]> {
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
    stencils
}

fn attach<Kind: Params, const N: usize>(
    entity: &mut Build<'_>,
    noun: &str,
    elements: impl Fn(&RestMesh) -> Vec<[u32; N]>,
    measure: impl Fn([DVec2; N]) -> f64,
    (stiffness, compliance): (f64, f64),
) -> Result<()> {
    let mut constraints = entity.shared(|entity| {
        let mesh = entity.mesh()?;
        let measured = |points| (points, measure(pick(mesh.positions(), points)));
        Constraints::<Kind, N>::new(&mesh, elements(&mesh).into_iter().map(measured))
    })?;
    constraints.soften(stiffness, compliance)?;
    if constraints.iter().len() == 0 {
        entity.warn(Error::input(format!("it has no effect, as the body has no {noun}")));
    }
    entity.insert(constraints);
    Ok(())
}
