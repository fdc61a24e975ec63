//! Standing, running and jumping.

mod footing;
mod walker;

pub use footing::Footing;
pub use walker::Walker;

use pbd2d_components::body::Points;
use pbd2d_components::walking::Walking;
use pbd2d_core::{Id, Registry, Result, World, check};

pub(crate) fn register(registry: &mut Registry) {
    add_systems!(registry: Walker);
}

/// What a body stands on, and the controls of a `Walker`.
pub trait Walk: pbd2d_core::Sealed {
    /// What bore a body in the last frame on a slope of no more than `steepest` degrees, also while it sleeps.
    fn footing(&self, body: Id, steepest: f64) -> Result<Option<Footing>>;

    /// Makes a walker run at this share of its speed until it is told otherwise, from −1, to the left, to 1.
    fn walk(&mut self, walker: Id, pace: f64) -> Result<()>;

    /// Makes a walker jump, if it has a footing now or within its `grace`.
    fn jump(&mut self, walker: Id) -> Result<()>;
}

impl Walk for World {
    fn footing(&self, body: Id, steepest: f64) -> Result<Option<Footing>> {
        check::field("steepest", &steepest, check::within(0.0, 180.0))?;
        self.get::<Points>(body).ok_or_else(|| self.lacks(body, "Body"))?;
        Ok(footing::Underfoot::of(self, body, steepest).footing)
    }

    fn walk(&mut self, walker: Id, pace: f64) -> Result<()> {
        check::field("pace", &pace, check::within(-1.0, 1.0))?;
        // A game says so in every frame, which must not keep it awake.
        if self.get::<Walking>(walker).ok_or_else(|| self.lacks(walker, "Walker"))?.pace != pace {
            self.get_mut::<Walking>(walker).into_iter().for_each(|walking| walking.pace = pace);
        }
        Ok(())
    }

    fn jump(&mut self, walker: Id) -> Result<()> {
        self.get::<Walking>(walker).ok_or_else(|| self.lacks(walker, "Walker"))?;
        self.get_mut::<Walking>(walker).into_iter().for_each(|walking| walking.wish = Some(0.0));
        Ok(())
    }
}
