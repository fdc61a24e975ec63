//! Bodies whose edges are solved all at once, as bars.

mod bars;
mod coupling;
mod mode;

use pbd2d_core::{Build, Component, Error, Id, Phase, Registry, Result, check, params};

pub use bars::{Bars, History};
pub use coupling::{ContactKey, Grip, Grips, Tie, TieKind};
pub use mode::SolverMode;

use crate::{
    BuildBody, SelfIntegrating,
    constraints::{Constraints, EdgeLength},
};

pub(crate) fn register(registry: &mut Registry) {
    registry.add_component::<Direct>().add_state::<Bars>();
    registry.add_state::<Grips>().on_removed(coupling::forget);
    registry.add_component::<SolverMode>().add_state::<SolverMode>();
}

params! {
    /// Solves all the edges of the body at once, so that they keep their lengths under any load. They
    /// take their compliance from the body's `EdgeLength`.
    pub struct Direct {
        /// The pull at which a bar breaks, in N. Left out, none does.
        max_tension: Option<f64> = None => check::optional(check::positive),
        /// The push at which a bar breaks, in N. Left out, none does.
        max_compression: Option<f64> = None => check::optional(check::positive),
        /// Draws bars by their load, fully blue at this pull and fully red at this push, in N.
        color_load: Option<f64> = None => check::optional(check::positive),
        /// The error in a bar's length that the solver accepts, as a share of that length.
        tolerance: f64 = 5e-7 => check_tolerance,
    }
}

fn check_tolerance(tolerance: &f64) -> Result<()> {
    check::require((1e-12..=1e-2).contains(tolerance), "must be from 1e-12 to 0.01", tolerance)
}

impl Component for Direct {
    // The edges must have been built.
    const PHASE: Phase = Phase::Links;

    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        entity.mesh()?;
        let edges = entity.get::<Constraints<EdgeLength, 2>>();
        let (count, stiffness) = edges
            .map(|edges| (edges.iter().len(), edges.stiffness()))
            .ok_or_else(|| Error::input("it needs an EdgeLength on the same entity"))?;
        if stiffness != 1.0 {
            let doubt = "it ignores the `stiffness` of EdgeLength; soften bars with `compliance`";
            entity.warn(Error::input(doubt));
        }
        if self.max_tension.or(self.max_compression).is_some() {
            entity.needs("a breaking load");
        }
        entity.insert(Bars::new(self.clone(), count));
        entity.insert(SelfIntegrating);
        Ok(())
    }
}

/// The event of a [`Direct`] body's solve failing, at most once a frame. For that substep its bars
/// were only relaxed, so they may be off their lengths, and their forces read zero.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unsolved {
    /// The body.
    pub body: Id,
}

impl Unsolved {
    #[doc(hidden)]
    pub fn new(body: Id) -> Self {
        Self { body }
    }
}
