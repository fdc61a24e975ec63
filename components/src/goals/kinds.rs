//! Regions and motors, for any subject and any parent.

use glam::DVec2;
use pbd2d_core::{Build, Component, Error, Phase, Result};

use super::{Aim, Interval, Nature, Rate, RegionShape, Term, Zone, draft};

placed_goal_params! {
    /// Keeps a point, a body or a joint inside a box or an ellipse, and within a range of angles.
    pub struct Region {
        /// `Box` or `Ellipse`.
        shape: RegionShape = RegionShape::Box,
        /// In metres.
        x: Interval = (0.0, 0.0),
        /// In metres.
        y: Interval = (0.0, 0.0),
        /// In degrees. A whole turn or more leaves the angle free.
        angle: Interval = Interval::FREE,
        /// Whether the subject still collides with a parent that is a body.
        collide: bool = false,
    }
}

impl Component for Region {
    const PHASE: Phase = Phase::Links;
    const REPEATABLE: bool = true;

    unbuild_goals!();

    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        let Self { shape, x, y, angle, collide, .. } = *self;
        let term = self.placing().term(entity, Aim::Region(Zone { shape, x, y, angle }))?;
        draft::doubt_angles(entity, "angle", angle);
        self.heading().add(entity, Nature::Plain, vec![Term { collide, ..term }])
    }
}

/// A motor with no target is surely a mistake.
pub(super) fn checked(rate: Rate) -> Result<Rate> {
    if rate.linear.is_none() && rate.angular.is_none() {
        return Err(Error::input("it needs `linear`, `angular` or both"));
    }
    Ok(rate)
}

macro_rules! motor {
    (#[doc = $doc:literal] $name:ident, #[doc = $linear:literal] #[doc = $angular:literal]) => {
        placed_goal_params! {
            #[doc = $doc]
            pub struct $name {
                #[doc = $linear]
                linear: Option<DVec2> = None,
                #[doc = $angular]
                angular: Option<f64> = None,
                /// Whether `linear` acts only along the x axis, and leaves motion along y free.
                only_x: bool = false,
            }
        }

        impl Component for $name {
            const PHASE: Phase = Phase::Links;
            const REPEATABLE: bool = true;

            unbuild_goals!();

            fn build(&self, entity: &mut Build<'_>) -> Result<()> {
                let Self { linear, angular, only_x, .. } = *self;
                let aim = Aim::$name(checked(Rate { linear, angular, only_x })?);
                let term = self.placing().term(entity, aim)?;
                self.heading().add(entity, Nature::Plain, vec![term])
            }
        }
    };
}

motor! {
    /// Drives a point, a body or a joint at a velocity.
    Velocity,
    /// In m/s. Left out, the subject's place is free.
    /// In degrees a second. Left out, its angle is free.
}

motor! {
    /// Drives a point, a body or a joint at a net acceleration, whatever else acts on it.
    Acceleration,
    /// In m/s². Left out, the subject's place is free.
    /// In degrees a second squared. Left out, its angle is free.
}
