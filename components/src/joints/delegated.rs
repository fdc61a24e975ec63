//! Bodies that another solver moves.
//!
//! Shifting one point of such a body would push only that point's mass, and the solver would undo it.
//! So whatever holds or pulls a point leaves an attachment instead, and the body answers as a whole.

use glam::DVec2;
use pbd2d_core::Id;
use serde::{Deserialize, Serialize};

/// Marks a body that another solver moves, and collects what acts on it in this substep.
///
/// Soft locks, connectors and the pointer add to it rather than move the body's points, and contacts
/// with the body are left to its solver too.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Delegated {
    /// Each with its point. The solver clears them once it has answered.
    #[serde(skip)]
    pub attachments: Vec<(u32, Attachment)>,
    /// The force in N with which each `Bound` held in the last substep, by its key.
    #[serde(skip)]
    pub answers: Vec<((Id, [u32; 2]), DVec2)>,
}

/// What holds a point of a [`Delegated`] body. Places are in metres, compliances in m/N and forces in N.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Attachment {
    /// A spring of no length to a place.
    Spring { target: DVec2, compliance: f64 },
    /// A spring of no length to a point of a body.
    Link { body: Id, point: u32, compliance: f64 },
    /// As much force towards a place as it takes, up to a limit.
    Pull { target: DVec2, most: f64 },
    /// Keeps its place along a unit axis `within` two values, with a limited force. Only `Direct` answers it.
    Bound { axis: DVec2, within: [f64; 2], most: f64, key: (Id, [u32; 2]) },
}

inherited_state!(Delegated as "pbd2d.Delegated");
