//! Where particles come from, and where they go.

use glam::DVec2;
use pbd2d_core::{
    Build, Component, Error, Id, Phase, Pieces, Result, State, Value, World, check, params,
};
use serde::{Deserialize, Serialize};

use super::Particles;

params! {
    /// Pours particles in a jet. In a second that is an area of its width times its speed.
    pub struct Emitter {
        /// The name of the fluid or the grains that it adds to.
        into: String,
        /// The middle of its mouth, in metres.
        at: DVec2 = (0.0, 0.0),
        /// That of the jet, in m/s. At zero it is shut.
        velocity: DVec2 = (0.0, -1.0),
        /// Across the jet, in metres.
        width: f64 = 0.1 => check::positive,
    }
}

params! {
    /// Removes the particles that come into an upright box.
    pub struct Drain {
        /// The middle of the box, in metres.
        at: DVec2 = (0.0, 0.0),
        /// Its width and height, in metres.
        size: DVec2 = (1.0, 1.0) => |size: &DVec2| check::each(check::positive)(size.as_ref()),
    }
}

/// A built [`Emitter`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Nozzle {
    /// Its settings.
    pub emitter: Emitter,
    /// The body that it pours into.
    pub body: Id,
    /// The share of the next row of particles that has come through.
    pub due: f64,
}

impl Component for Emitter {
    const PHASE: Phase = Phase::Links;

    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        let body = entity.find(&self.into).map_err(|error| error.in_field("into"))?;
        if entity.world().get::<Particles>(body).is_none() {
            let cause = format!("the entity {:?} has no Fluid and no Grains", self.into);
            return Err(Error::input(cause).in_field("into"));
        }
        let due = entity.get::<Nozzle>().map_or(0.5, |old| old.due);
        entity.insert(Nozzle { emitter: self.clone(), body, due });
        Ok(())
    }

    fn unbuild(world: &mut World, id: Id) -> Result<bool> {
        Ok(world.take::<Nozzle>(id).is_some())
    }
}

/// An emitter goes with the body that it pours into.
pub(super) fn forget_body(world: &mut World, removed: Id) {
    let nozzles = world.ecs_mut().query_mut::<(&Id, &Nozzle)>().into_iter();
    let orphans = Vec::from_iter(nozzles.filter(|(_, own)| own.body == removed).map(|(id, _)| *id));
    orphans.into_iter().for_each(|id| drop(world.take::<Nozzle>(id)));
}

impl State for Nozzle {
    const NAME: &'static str = "pbd2d.Nozzle";
    const GOES_TO: Option<Pieces> = Some(Pieces::Heaviest);

    fn verify(&self, _: &World, _: Option<Id>) -> Result<()> {
        self.emitter.check().and(check::field("due", &self.due, check::fraction))
    }
}

impl Component for Drain {
    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        entity.insert(self.clone());
        Ok(())
    }
}

impl State for Drain {
    const NAME: &'static str = "pbd2d.Drain";
    const GOES_TO: Option<Pieces> = Some(Pieces::Heaviest);

    fn verify(&self, _: &World, _: Option<Id>) -> Result<()> {
        self.check()
    }
}
