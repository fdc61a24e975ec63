//! A `Direct` body's settings, the forces in its bars, and what its integrator remembers.

use glam::DVec2;
use pbd2d_core::{Error, Id, Remap, Result, State, Value, World, check, params};
use serde::{Deserialize, Serialize};

use crate::body::{Piece, Points};
use crate::constraints::{Constraints, EdgeLength};

params! {
    /// Solves the body at once with all that holds or touches it, so that it is as stiff as it should be under any load. Its
/// edges become bars with the compliance of its `EdgeLength`. It may also be `Elastic` or `Rigid`.
pub struct Direct {
        /// The pull at which a bar breaks, in N. Left out, none does.
        max_tension: Option<f64> = None => check::optional(check::positive),
        /// The push at which a bar breaks, in N. Left out, none does.
        max_compression: Option<f64> = None => check::optional(check::positive),
        /// Draws bars by their load, fully blue at this pull and fully red at this push, in N.
        color_load: Option<f64> = None => check::optional(check::positive),
        /// Draws an `Elastic` solid by its largest stress, fully blue at this pull and fully red at this push, in N/m.
color_stress: Option<f64> = None => check::optional(check::positive),
/// The error in a bar's length that the solver accepts, as a share of that length.
        tolerance: f64 = 5e-7 => check_tolerance,
    }
}

fn check_tolerance(tolerance: &f64) -> Result<()> {
    check::require((1e-12..=1e-2).contains(tolerance), "must be from 1e-12 to 0.01", tolerance)
}

/// A built [`Direct`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Bars(pub(super) Truss);

/// What [`Bars`] holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Truss {
    /// The breaking loads, the tolerance and the colouring.
    pub settings: Direct,
    /// As in [`Bars::forces`].
    pub forces: Vec<f64>,
    /// The bars that have given way and are still in the mesh.
    pub broken: Vec<u32>,
    /// Whether any of those is yet to be torn.
    pub is_damaged: bool,
    /// One for each point, or none before the first substep.
    pub history: Vec<History>,
    /// The length of the last substep, if the motion was smooth enough to extrapolate from.
    pub smooth_dt: Option<f64>,
    /// Whether a solve has failed, and left errors in the lengths that must not turn into motion.
    pub is_mending: bool,
    /// Whether it has been moved on in this substep, which it has not if it slept when that began.
    #[serde(skip)]
    pub is_predicted: bool,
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
    /// The force in each bar in the last substep, in N and in the order of
    /// [`RestMesh::edges`](crate::body::RestMesh::edges). Tension is positive. A body without `EdgeLength` has none.
    pub fn forces(&self) -> &[f64] {
        &self.0.forces
    }

    /// The breaking loads, the tolerance and the colouring.
    pub fn settings(&self) -> &Direct {
        &self.0.settings
    }
}

impl Truss {
    /// That of a body, for its solver.
    #[inline]
    pub fn of(bars: &mut Bars) -> &mut Self {
        &mut bars.0
    }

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
        }
    }

    /// Forgets the past, and takes these velocities as they are.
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
        self.0.settings.check()?;
        let counts = owner.and_then(|id| {
            let edges =
                world.get::<Constraints<EdgeLength, 2>>(id).map_or(0, |own| own.iter().len());
            Some((world.get::<Points>(id)?.positions().len(), edges))
        });
        let (points, edges) = counts.ok_or_else(|| Error::input("it belongs to no body"))?;
        let (forces, history) = (self.0.forces.len(), self.0.history.len());
        check::require(forces == edges, "each edge must have one force", &forces)?;
        check::require(
            history == 0 || history == points,
            "each point must have one history",
            &history,
        )?;
        self.0.broken.iter().try_for_each(|bar| {
            check::require((*bar as usize) < edges, "a broken bar must be one of the edges", bar)
        })
    }

    /// A broken bar is whole again, on one side of the tear. It has been pulled out of length meanwhile.
    fn remap(&self, piece: &Remap) -> Result<Option<Self>> {
        let force = |source: &Option<u32>| source.map_or(0.0, |bar| self.0.forces[bar as usize]);
        let bars = Piece::of(piece).edge_sources.iter().filter(|_| !self.0.forces.is_empty());
        let forces = bars.map(force).collect();
        let is_mending = self.0.is_mending || !self.0.broken.is_empty();
        Ok(Some(Self(Truss { forces, is_mending, ..Truss::new(self.0.settings.clone(), 0) })))
    }
}
