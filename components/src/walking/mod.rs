//! Bodies that run and jump.

use glam::DVec2;
use pbd2d_core::{
    Build, Component, Error, Id, Pieces, Registry, Result, State, Value, World, check, params,
};
use serde::{Deserialize, Serialize};

use crate::body::{BuildBody, Dynamics, Points};
use crate::contacts::Surface;
use crate::settings::Combine;

pub(crate) fn register(registry: &mut Registry) {
    registry.add_component::<Walker>().add_state::<Walking>();
    registry.on_renewed(|world, id, _| {
        if let Some(walking) = world.get_mut::<Walking>(id) {
            (walking.foothold, walking.stand) = (None, None);
        }
    });
}

params! {
    /// Lets a body run, jump and ride platforms. It has no friction, as its legs do all the gripping.
    pub struct Walker {
        /// How fast it runs along its footing, in m/s.
        speed: f64 = 4.0 => check::non_negative,
        /// How quickly it starts and stops, in m/s². About 10 feels like ice, and 100 instant.
        acceleration: f64 = 40.0 => check::positive,
        /// The share of that which it has in the air.
        air_control: f64 = 0.5 => check::fraction,
        /// The steepest slope that it stands on, in degrees.
        steepest: f64 = 50.0 => check::within(0.0, 85.0),
        /// How high it jumps, in metres.
        jump: f64 = 1.0 => check::non_negative,
        /// For how many seconds it can still jump after a ledge, and a jump waits for it to land.
        grace: f64 = 0.1 => check::within(0.0, 1.0),
        /// Whether it keeps the angle that it starts with.
        upright: bool = true,
    }
}

/// A built [`Walker`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Walking {
    /// Its settings.
    pub walker: Walker,
    /// The share of its speed that is asked for, from −1, to the left, to 1.
    pub pace: f64,
    /// The seconds since a jump was asked for that it has not yet made.
    pub wish: Option<f64>,
    /// The normal of what it last stood on, and the seconds since.
    pub foothold: Option<(DVec2, f64)>,
    /// The velocity of that, in m/s.
    pub carried: DVec2,
    /// While it stands: where its centre belongs, in metres.
    pub stand: Option<DVec2>,
    /// The seconds for which it is still taking off.
    pub takeoff: f64,
    /// Where the x axis of its shape points when it is upright.
    pub heading: DVec2,
    /// The friction of its material, which it gets back if it stops being a walker.
    pub grip: Option<(f64, Combine)>,
}

impl Component for Walker {
    // After the collider, and after a bond has placed the body.
    const PHASE: pbd2d_core::Phase = pbd2d_core::Phase::Links;

    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        let mesh = entity.mesh()?;
        let heading = entity
            .get::<Points>()
            .filter(|_| entity.get::<Surface>().is_some())
            .map(|points| points.fit(mesh.positions()).pose().heading);
        let heading = heading
            .ok_or_else(|| Error::input("it needs a Body with a Collider on the same entity"))?;
        let (pace, wish, foothold, carried, stand, takeoff, grip) = Default::default();
        let fresh = Walking {
            walker: self.clone(),
            pace,
            wish,
            foothold,
            carried,
            stand,
            takeoff,
            heading,
            grip,
        };
        let walking =
            entity.take::<Walking>().map_or(fresh, |old| Walking { walker: self.clone(), ..old });
        entity.insert(walking);
        Ok(())
    }

    fn unbuild(world: &mut World, id: Id) -> Result<bool> {
        let Some(walking) = world.take::<Walking>(id) else { return Ok(false) };
        if let Some((Dynamics { material, .. }, grip)) = world.get_mut(id).zip(walking.grip) {
            (material.friction, material.combine) = grip;
        }
        Ok(true)
    }
}

impl State for Walking {
    const NAME: &'static str = "pbd2d.Walking";
    const GOES_TO: Option<Pieces> = Some(Pieces::Heaviest);

    fn verify(&self, _: &World, _: Option<Id>) -> Result<()> {
        self.walker.check()?;
        check::field("pace", &self.pace, check::within(-1.0, 1.0))
    }
}
