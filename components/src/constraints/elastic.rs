//! Solids whose stiffness is given in real units.

use glam::{DMat2, DVec2};
use pbd2d_core::{Build, Component, Error, Remap, Result, Timing, check, params};
use serde::{Deserialize, Serialize};

use super::Constraints;
use super::elements::{measured, prepare};
use super::follow::carry;
use super::set::{Follow, List};
use crate::body::{BuildBody, Points, RestMesh};
use crate::geometry::{double_area, length, pick, sides};

/// How many spacings of the mesh sound may travel in a substep: up to the first the solid is as stiff
/// as it should be, and from the second on it is noticeably softer.
const COURANT: (f64, f64) = (0.1, 0.3);
/// A beam with n rows of square cells is 1 + this/n² times too stiff.
const LOCKING: f64 = 2.5;
/// A body is a beam if it is this many times as long as it is deep.
const SLENDER: f64 = 4.0;

params! {
    /// Makes the triangles a Neo-Hookean solid, whose stiffness does not depend on how fine they are.
    pub struct Elastic {
        /// Young's modulus times the thickness, in N/m.
        young: f64 = 100.0 => check::positive,
        /// Poisson's ratio: the share of a stretch by which it narrows.
        poisson: f64 = 0.3 => check_poisson,
    }
}

fn check_poisson(ratio: &f64) -> Result<()> {
    check::require(ratio.abs() < 1.0, "must lie between -1 and 1", ratio)
}

/// What one elastic triangle remembers.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ElasticTriangle {
    /// The inverse of its [`sides`] at rest, or zero if it is flat.
    pub inverse_sides: DMat2,
    /// As in [`Elastic`]. The compliance of the constraints is 1/`young`.
    pub poisson: f64,
}

impl ElasticTriangle {
    /// The principal stress that is larger in size, with its corners here, over `young`. A pull is positive.
    pub fn stress(&self, corners: [DVec2; 3]) -> f64 {
        let f @ DMat2 { x_axis, y_axis } = sides(corners) * self.inverse_sides;
        let mean = if f == DMat2::ZERO {
            0.0
        } else {
            (f.determinant() - 1.0) / (2.0 - 2.0 * self.poisson)
        };
        mean + (DVec2::new(x_axis.x - y_axis.y, x_axis.y + y_axis.x).length()
            / (2.0 + 2.0 * self.poisson))
            .copysign(mean)
    }

    fn new(sides: DMat2, poisson: f64) -> Self {
        let is_flat = !(sides.determinant() * sides.determinant()).is_normal();
        Self { inverse_sides: if is_flat { DMat2::ZERO } else { sides.inverse() }, poisson }
    }
}

impl Component for Elastic {
    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        let measure = |corners| ElasticTriangle::new(sides(corners), self.poisson);
        let triangles = |mesh: &RestMesh| measured(mesh, mesh.triangles(), measure);
        let set = prepare::<Self, 3, _>(entity, "triangles", triangles, (1.0, 1.0 / self.young))?;
        entity.insert(set);
        let mesh = entity.mesh()?;
        let areas =
            mesh.triangles().iter().map(|corners| double_area(pick(mesh.positions(), *corners)));
        let area = areas.sum::<f64>() / 2.0;
        let spacing = (2.0 * area / mesh.triangles().len() as f64).sqrt();
        let (locking, mass) = (
            locking(&mesh, area, spacing),
            entity.get::<Points>().map_or(0.0, |points| points.mass()),
        );
        locking.into_iter().for_each(|warning| entity.warn(warning));
        if !entity.lists("Direct") {
            let crossings = (self.young * area / mass).sqrt() / spacing;
            entity.warn_when(move |timing, passes| softening(crossings, timing, passes));
        }
        Ok(())
    }
}

/// Warns if the solver adds a softness of its own. Sound crosses so many spacings of the mesh in a second.
fn softening(crossings: f64, timing: &Timing, passes: u32) -> Option<Error> {
    // A pass carries a force on as diffusion would, so four of them are worth two substeps.
    let in_a_frame = crossings / timing.rate / f64::from(passes).sqrt();
    (in_a_frame / f64::from(timing.substeps) > COURANT.1).then(|| {
        let cause = format!(
            "at {} substeps it will be softer than this; it needs {:.0}, a coarser mesh, or Direct()",
            timing.substeps,
            (in_a_frame / COURANT.0).ceil()
        );
        Error::input(cause).in_field("young")
    })
}

/// Warns of a beam with so few rows of triangles that it is far too stiff in bending.
fn locking(mesh: &RestMesh, area: f64, spacing: f64) -> Option<Error> {
    // A strip of this area and outline has the sides s/2 ± √(s²/4 − area), where s is half the outline.
    let half_outline =
        mesh.external_edges().map(|ends| length(pick(mesh.positions(), ends))).sum::<f64>() / 2.0;
    let depth = half_outline / 2.0 - (half_outline * half_outline / 4.0 - area).sqrt();
    let rows = depth / spacing;
    let share = 1.0 / (1.0 + LOCKING / (rows * rows));
    (area > SLENDER * depth * depth && share < 0.5).then(|| {
        Error::input(format!(
            "the mesh is too coarse to bend as it should, and sags about {:.0}% of what a beam would; give it five points across or more",
            100.0 * share
        ))
    })
}

impl Follow<3, ElasticTriangle> for Elastic {
    fn follow(
        old: &Constraints<Self, 3, ElasticTriangle>,
        piece: &Remap,
    ) -> Result<List<3, ElasticTriangle>> {
        carry(old, piece, |rest, whole, part| {
            let plastic = sides(whole) * rest.inverse_sides;
            let fresh = ElasticTriangle::new(sides(part), rest.poisson);
            Some(ElasticTriangle { inverse_sides: fresh.inverse_sides * plastic, ..rest })
        })
    }

    fn rescaled(rest: ElasticTriangle, factor: f64) -> Option<ElasticTriangle> {
        Some(ElasticTriangle { inverse_sides: rest.inverse_sides / factor, ..rest })
    }
}
