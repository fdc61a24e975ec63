//! What is said of an overload.

use pbd2d_components::body::RigidBody;
use pbd2d_core::{Id, World};

/// How an overload shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Symptom {
    /// A solid that should be stiff is out of shape.
    Bent,
    /// A rope that should keep its length does not.
    Stretched,
    /// Triangles that should keep their areas are flat or inside out.
    Crushed,
    /// It lies deep in a rigid body, or one in it.
    Sunk,
    /// A joint of a rigid body stands open.
    Open,
}

/// The event of a body staying far from what it should be, which comes once for each body.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overloaded {
    /// The body that gives way.
    pub body: Id,
    /// How it does.
    pub symptom: Symptom,
}

impl Overloaded {
    /// A sentence that names the body and the cures.
    pub fn describe(&self, world: &World) -> String {
        let (symptom, cure) = match self.symptom {
            Symptom::Bent => {
                ("bends more than its compliance explains", "give it Rigid() or Direct()")
            }
            Symptom::Stretched => {
                ("stretches more than its compliance explains", "give it Direct()")
            }
            Symptom::Crushed => ("is crushed", "give it Rigid() or Direct()"),
            Symptom::Sunk if world.get::<RigidBody>(self.body).is_none() => {
                ("is pressed into its load", "give it Rigid() or Direct()")
            }
            Symptom::Sunk => ("is pressed into its load", "give both Direct()"),
            Symptom::Open => ("hangs out of its joint", "give the jointed bodies Direct()"),
        };
        let (name, more) = (
            world.name(self.body).unwrap_or_default(),
            world.substeps().saturating_mul(4).max(128),
        );
        format!(
            "body {name:?} is overloaded, and {symptom}; {cure}, or set `max_substeps: {more}` in the settings"
        )
    }
}
