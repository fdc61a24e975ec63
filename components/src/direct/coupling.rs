//! What other systems and other bodies ask of a direct solve.

use glam::DVec2;
use pbd2d_core::{Id, State, World};
use serde::{Deserialize, Serialize};

/// A hold on one point. Moving the point would push only its own mass, so the system that wants it
/// held leaves this for the solve, where the whole structure answers.
#[derive(Clone, Copy, Debug)]
pub struct Tie {
    /// The point.
    pub point: u32,
    /// What holds it.
    pub kind: TieKind,
}

/// What holds a point. Compliances are in m/N and forces in N.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum TieKind {
    /// A spring of no length to a place.
    Spring { target: DVec2, compliance: f64 },
    /// A spring of no length to a point of a body.
    Joint { body: Id, point: u32, compliance: f64 },
    /// As much force towards a place as it takes, up to a limit.
    Pull { target: DVec2, most: f64 },
}

/// The body of the point, what it touches, the point, and the segment unless that is a ground.
pub type ContactKey = (Id, Id, u32, u32);

/// How a contact was loaded.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Grip {
    /// The force along the normal, in N.
    pub push: f64,
    /// 1 or −1 if it slid along or against the tangent, and 0 if it stuck.
    pub slide: i8,
}

/// The loaded contacts of the last substep, sorted. They are the solver's first guess and nothing
/// more, so one whose point is gone does no harm.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Grips(pub Vec<(ContactKey, Grip)>);

impl State for Grips {
    const NAME: &'static str = "Grips";
}

pub(super) fn forget(world: &mut World, removed: Id) {
    if let Some(mut grips) = world.resource_mut::<Grips>() {
        grips.0.retain(|(key, _)| key.0 != removed && key.1 != removed);
    }
}
