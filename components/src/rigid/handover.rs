//! What the solver of rigid bodies leaves to another, in one substep.

use glam::DVec2;
use pbd2d_core::Id;

use crate::geometry::Pose;

/// A resource that `RigidSolver` fills with the rows that reach a delegated body. A later system answers them, and
/// `RigidEnd` takes up what that has done.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Handover {
    /// The frame and the substep that it is for.
    pub moment: Option<(u64, u32)>,
    /// By id.
    pub wholes: Vec<Whole>,
    /// What is asked of them.
    pub rows: Vec<HandedRow>,
}

/// A rigid body, or an assembly of them.
#[derive(Clone, Copy, Debug)]
pub struct Whole {
    /// The first of its bodies.
    pub id: Id,
    /// Whether all that touches it is among the rows. Otherwise it is only pushed off its course.
    pub is_delegated: bool,
    /// Its inverse mass, and its inverse inertia about the origin of its poses.
    pub weights: [f64; 2],
    /// Its pose as the substep begins, and as that would end without the rows. An answer may move both, to take out overlap.
    pub course: [Pose; 2],
    /// Its pose as the substep does end.
    pub end: Pose,
}

/// One of the vectors that rows are sums of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unknown {
    /// The origin of a [`Whole`].
    Origin(Id),
    /// Its unit heading.
    Heading(Id),
    /// A point of a body that is not rigid.
    Point(Id, u32),
}

/// What a [`HandedRow`] asks of its sum. Compliances are in m/N, and forces in N.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Demand {
    /// To be zero.
    Tie { compliance: f64 },
    /// To be zero, with a limited force.
    Pull { most: f64 },
    /// To have an x of zero, with a force from the first of `forces` to the second.
    Line { compliance: f64, forces: [f64; 2] },
    /// Not to be negative along the normal, and as far as friction allows not to change across it. If it bounces, it is
    /// to open at the speed `rebound`.
    Contact { normal: DVec2, friction: f64, rebound: Option<f64> },
}

/// A demand on a sum of unknowns, each times a complex weight.
#[derive(Clone, Copy, Debug)]
pub struct HandedRow {
    /// The unknowns and their weights.
    pub terms: [Option<(Unknown, DVec2)>; 4],
    /// What the sum counts as when the substep begins, and when all ends on its course.
    pub values: [DVec2; 2],
    /// What is asked.
    pub demand: Demand,
    /// The force on the sum: that of the last substep, and then the answer. That of a contact is along its normal and across.
    pub load: DVec2,
}
