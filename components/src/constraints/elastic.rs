//! Solids whose stiffness is given in real units.

use glam::{DMat2, DVec2};
use pbd2d_core::{Build, Component, Error, Remap, Result, check, params};
use serde::{Deserialize, Serialize};

use super::Constraints;
use super::elements::{measured, prepare};
use super::follow::carry;
use super::set::{Follow, List};
use crate::body::{BuildBody, Points, RestMesh};
use crate::geometry::{double_area, pick, sides};

/// How many spacings of the mesh sound may travel in a substep: up to the first the solid is as stiff
/// as it should be, and from the second on it is noticeably softer.
const COURANT: (f64, f64) = (0.1, 0.3);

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
        if let Some(doubt) = self.doubt(entity, &entity.mesh()?).filter(|_| !entity.lists("Direct"))
        {
            entity.warn(doubt);
        }
        Ok(())
    }
}

impl Elastic {
    fn doubt(&self, entity: &Build<'_>, mesh: &RestMesh) -> Option<Error> {
        let areas =
            mesh.triangles().iter().map(|corners| double_area(pick(mesh.positions(), *corners)));
        let double_area: f64 = areas.sum();
        let spacing = (double_area / mesh.triangles().len() as f64).sqrt();
        let density = 2.0 * entity.get::<Points>()?.mass() / double_area;
        let timing = entity.world().timing();
        let in_a_frame = (self.young / density).sqrt() / spacing / timing.rate;
        (in_a_frame / f64::from(timing.substeps) > COURANT.1).then(|| {
            let cause = format!(
                "at {} substeps it will be softer than this; it needs {:.0}, a coarser mesh, or Direct()",
                timing.substeps,
                (in_a_frame / COURANT.0).ceil()
            );
            Error::input(cause).in_field("young")
        })
    }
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
}
