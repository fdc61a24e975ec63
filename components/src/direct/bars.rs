//! The forces in a body's bars, and what its integrator remembers.

use glam::DVec2;
use pbd2d_core::{Error, Id, Remap, Result, State, Value, World, check};
use serde::{Deserialize, Serialize};

use super::{Direct, Tie};
use crate::{
    Points,
    constraints::{Constraints, EdgeLength},
    topology::Anatomy,
};

/// A built [`Direct`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bars {
    settings: Direct,
    #[doc(hidden)]
    pub forces: Vec<f64>,
    /// The bars that have given way and are still in the mesh.
    #[doc(hidden)]
    pub broken: Vec<u32>,
    /// Whether any of those is yet to be torn.
    #[doc(hidden)]
    pub is_damaged: bool,
    /// One for each point, or none before the first substep.
    #[doc(hidden)]
    pub history: Vec<History>,
    /// The length of the last substep, if the motion was smooth enough to extrapolate from.
    #[doc(hidden)]
    pub smooth_dt: Option<f64>,
    /// Whether a solve has failed, and left errors in the lengths that must not turn into motion.
    #[doc(hidden)]
    pub is_mending: bool,
    /// Whether it has been moved on in this substep, which it has not if it slept when that began.
    #[doc(hidden)]
    #[serde(skip)]
    pub is_predicted: bool,
    /// What holds its points in this substep.
    #[doc(hidden)]
    #[serde(skip)]
    pub ties: Vec<Tie>,
}

/// What the last substep did to one point.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct History {
    /// The velocity that it left, which forces may have changed since.
    pub velocity: DVec2,
    /// The change of position.
    pub moved: DVec2,
    /// The change of velocity.
    pub gained: DVec2,
    /// Once solved: how far bars, ties and contacts have moved it in this substep.
    #[serde(skip)]
    pub shift: DVec2,
    /// Once solved: its velocity at the end of this substep, less the mean over it.
    #[serde(skip)]
    pub lead: DVec2,
}

impl Bars {
    pub(super) fn new(settings: Direct, count: usize) -> Self {
        Self {
            settings,
            forces: vec![0.0; count],
            broken: Vec::new(),
            is_damaged: false,
            history: Vec::new(),
            smooth_dt: None,
            is_mending: false,
            is_predicted: false,
            ties: Vec::new(),
        }
    }

    /// The force in each bar in the last substep, in N and in the order of
    /// [`RestMesh::edges`](crate::RestMesh::edges). Tension is positive.
    pub fn forces(&self) -> &[f64] {
        &self.forces
    }

    /// The breaking loads, the tolerance and the colouring.
    pub fn settings(&self) -> &Direct {
        &self.settings
    }

    /// Forgets the past, and takes these velocities as they are.
    #[doc(hidden)]
    pub fn restart(&mut self, velocities: &[DVec2]) {
        self.history.clear();
        self.history
            .extend(velocities.iter().map(|&velocity| History { velocity, ..History::default() }));
        self.smooth_dt = None;
    }
}

impl State for Bars {
    const NAME: &'static str = "Bars";

    fn verify(&self, world: &World, owner: Option<Id>) -> Result<()> {
        self.settings.check()?;
        let counts = owner.and_then(|id| {
            let edges = world.get::<Constraints<EdgeLength, 2>>(id)?.iter().len();
            Some((world.get::<Points>(id)?.positions().len(), edges))
        });
        let (points, edges) =
            counts.ok_or_else(|| Error::input("it belongs to no body with edges"))?;
        let (forces, history) = (self.forces.len(), self.history.len());
        check::require(forces == edges, "each edge must have one force", &forces)?;
        check::require(
            history == 0 || history == points,
            "each point must have one history",
            &history,
        )?;
        self.broken.iter().try_for_each(|bar| {
            check::require((*bar as usize) < edges, "a broken bar must be one of the edges", bar)
        })
    }

    /// A broken bar is whole again, on one side of the tear. It has been pulled out of length meanwhile.
    fn remap(&self, piece: &Remap) -> Result<Option<Self>> {
        let force = |source: &Option<u32>| source.map_or(0.0, |bar| self.forces[bar as usize]);
        let forces = Anatomy::of(piece).edge_sources.iter().map(force).collect();
        let is_mending = self.is_mending || !self.broken.is_empty();
        Ok(Some(Self { forces, is_mending, ..Self::new(self.settings.clone(), 0) }))
    }
}
