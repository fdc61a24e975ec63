//! Bodies whose edges are solved all at once, as bars.

mod bars;
mod coupling;
mod mode;

use std::{collections::BTreeSet, rc::Rc};

use pbd2d_core::{Build, Component, Error, Id, Phase, Registry, Result, World, check, params};

pub use bars::{Bars, History};
pub use coupling::{ContactKey, Grip, Grips, Tie, TieKind};
pub use mode::SolverMode;

use crate::{
    BuildBody, SelfIntegrating,
    constraints::{Constraints, EdgeLength, Links, Plastic, Tethers},
    topology::Tear,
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
    const PHASE: Phase = Phase::Review;

    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        let count = entity.mesh()?.edges().len();
        let edges =
            entity.get::<Constraints<EdgeLength, 2>>().map(|edges| Constraints::clone(&edges));
        let edges =
            edges.ok_or_else(|| Error::input("it needs an EdgeLength on the same entity"))?;
        for doubt in doubts(entity, &edges) {
            entity.warn(Error::input(doubt));
        }
        let tears_by_force = entity.get::<Tear>().is_some_and(|tear| tear.force.is_some());
        if tears_by_force || self.max_tension.or(self.max_compression).is_some() {
            entity.needs("a breaking load");
        }
        entity.insert(Bars::new(self.clone(), count));
        entity.insert(SelfIntegrating);
        Ok(())
    }
}

/// What the body has that would not do what it says.
fn doubts(entity: &mut Build<'_>, edges: &Constraints<EdgeLength, 2>) -> Vec<&'static str> {
    // One search serves all bodies, so it is kept under an entity that they agree on.
    let first = entity.world().ids().next().unwrap_or(entity.id());
    let UnevenlyJoined(uneven) = entity.shared_about(first, UnevenlyJoined::of);
    let (is_rigid, compression) = (edges.compliance() == 0.0, edges.compression());
    let cases = [
        (
            edges.stiffness() != 1.0,
            "it ignores the `stiffness` of EdgeLength; soften bars with `compliance`",
        ),
        (
            compression
                .is_some_and(|(stiffness, _)| ![0.0, edges.stiffness()].contains(&stiffness)),
            "it ignores a `compression_stiffness` other than 0; use `compression_compliance`",
        ),
        (
            is_rigid && entity.get::<Tear>().is_some_and(|tear| tear.strain.is_some()),
            "rigid bars never reach the `strain` of Tear; give it a `force`, or the bars a `compliance`",
        ),
        (
            is_rigid && compression.is_none() && entity.get::<Plastic>().is_some(),
            "rigid bars never reach the `strain` of Plastic; give them a `compliance`",
        ),
        (entity.get::<Tethers>().is_some(), "bars need no Tether, which would take load off them"),
        (entity.get::<SolverMode>().is_some(), "SolverMode has no effect on it"),
        (
            uneven.contains(&entity.id()),
            "a Connector's `share` counts as 0.5 on it, unless it is 0 or 1",
        ),
    ];
    cases.into_iter().filter_map(|(is_so, doubt)| is_so.then_some(doubt)).collect()
}

/// The bodies of connectors that are neither fair nor one-way.
#[derive(Clone)]
struct UnevenlyJoined(Rc<BTreeSet<Id>>);

impl UnevenlyJoined {
    fn of(world: &World) -> Self {
        let mut holders = world.ecs().query::<&Links>();
        let links = holders.iter().flat_map(|links| &links.0);
        let uneven = links.filter(|link| ![0.0, 0.5, 1.0].contains(&link.share));
        Self(Rc::new(uneven.flat_map(|link| link.bodies).collect()))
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
    /// Emits it, unless that has been done in this frame.
    #[doc(hidden)]
    pub fn report(world: &mut World, body: Id) {
        if !world.events::<Self>().contains(&Self { body }) {
            world.emit(Self { body });
        }
    }
}
