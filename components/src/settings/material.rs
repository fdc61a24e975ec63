//! What bodies and grounds are made of.

use pbd2d_core::{Build, Named, Result, Value, check, params};
use serde::{Deserialize, Serialize};

/// How the frictions of two materials make that of their contact. Where the two ask for different ways, the later
/// of these holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Combine {
    /// Half their sum.
    #[default]
    Mean,
    /// The larger, as for rubber that grips anything.
    Max,
    /// Their product.
    Product,
    /// The smaller, as for ice that is slippery against anything.
    Min,
}

impl Value for Combine {}

params! {
    /// Density and surface properties.
    pub struct Material {
        /// In kg/m² for triangles, and kg/m for bare edges.
        density: f64 = 1.0 => check::positive,
        /// Coulomb's coefficient. Usually from 0 to 1.
        friction: f64 = 0.5 => check::non_negative,
        /// The share of its speed that a bounce keeps. A contact uses the larger of the two.
        restitution: f64 = 0.0 => check::fraction,
        /// How its friction and another material's make that of their contact.
        combine: Combine = Combine::Mean,
        /// The force that brakes a round rigid body as it rolls, as a share of its load. About 0.01 for a tyre. A
        /// contact uses the larger of the two.
        rolling_resistance: f64 = 0.0 => check::non_negative,
    }
}

/// A scene's `materials`, by name.
pub type Materials = Named<Material>;

impl Material {
    /// Coulomb's coefficient for a contact with `other`.
    #[inline]
    pub fn friction_with(&self, other: &Self) -> f64 {
        match self.combine.max(other.combine) {
            Combine::Mean => self.friction.midpoint(other.friction),
            Combine::Max => self.friction.max(other.friction),
            Combine::Product => self.friction * other.friction,
            Combine::Min => self.friction.min(other.friction),
        }
    }

    /// Asks for a warning if it bounces and the schedule has nothing to make it.
    pub fn ask_for_bounces(&self, entity: &mut Build<'_>) {
        if self.restitution > 0.0 {
            entity.needs("restitution");
        }
    }

    /// The material that a component's `material` field names, or the default.
    pub fn named(name: Option<&str>, entity: &Build<'_>) -> Result<Self> {
        let (Some(name), Some(materials)) = (name, entity.world().resource::<Materials>()) else {
            return Ok(Self::default());
        };
        materials.find("material", name).cloned().map_err(|error| error.in_field("material"))
    }
}
