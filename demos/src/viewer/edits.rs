//! What the user has done to the schedule, so that it can outlast a new start of the scene.

use std::collections::BTreeSet;

use pbd2d::{Result, Simulation};

pub struct Edits {
    /// The schedule that the scene came with, as RON.
    own_schedule: String,
    /// The scene's actions switch systems too, but they will do so again in their time.
    switched: BTreeSet<&'static str>,
}

impl Edits {
    /// For a simulation that has just been built.
    pub fn none(simulation: &Simulation) -> Self {
        Self { own_schedule: simulation.schedule().to_string(), switched: BTreeSet::new() }
    }

    pub fn note_switch(&mut self, system: &'static str) {
        self.switched.insert(system);
    }

    pub fn any_in(&self, edited: &Simulation) -> bool {
        self.switched_off(edited).next().is_some()
            || edited.schedule().to_string() != self.own_schedule
    }

    /// Makes the edits of `edited` in `fresh`, unless that has come with another schedule. Returns
    /// its edits if it did.
    pub fn repeat(&self, edited: &Simulation, fresh: &mut Simulation) -> Result<Option<Self>> {
        let mut edits = Self::none(fresh);
        if edits.own_schedule != self.own_schedule {
            return Ok(None);
        }
        fresh.set_schedule(edited.schedule().clone())?;
        edits.switched.extend(self.switched_off(edited));
        edits.switched.iter().try_for_each(|system| fresh.switch(system, false))?;
        Ok(Some(edits))
    }

    fn switched_off(&self, edited: &Simulation) -> impl Iterator<Item = &'static str> {
        let listed = edited.schedule().names();
        listed.filter(|name| self.switched.contains(name) && !edited.is_on(name))
    }
}
