//! The action that adds components to an entity and takes others off.

use ron::value::RawValue;
use serde::{Deserialize, Serialize};

use super::Blueprint;
use crate::text::{Call, Source};
use crate::{Action, Error, Moment, Registry, Result, Simulation, Value, World, params};

params! {
    /// Changes the components of an entity, once.
    pub struct Change {
        /// The entity's full name.
        entity: String,
        /// The components to add, or to put in the place of those of their names.
        with: Vec<ComponentText> = [],
        /// The names of the components to take off first.
        without: Vec<String> = [],
    }
}

/// A component as a scene writes it, such as `Collider(layers: [1])`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ComponentText(Box<RawValue>);

impl ComponentText {
    /// It fails unless `text` is RON.
    pub fn new(text: &str) -> Result<Self> {
        RawValue::from_boxed_ron(text.into())
            .map(Self)
            .map_err(|cause| Error::input(cause.to_string()))
    }
}

impl Value for ComponentText {}

impl Change {
    /// Makes the change now. If it fails, nothing changes.
    pub fn make(&self, world: &mut World) -> Result<()> {
        let (id, with) = (world.find(&self.entity)?, self.blueprint(world.registry())?);
        world.change(id, &Vec::from_iter(self.without.iter().map(String::as_str)), &with)
    }

    fn blueprint(&self, registry: &Registry) -> Result<Blueprint> {
        const NAME: &str = "the component";
        let read = |(index, ComponentText(text)): (usize, &ComponentText)| {
            let listed = Source::from_text(NAME, text.get_ron(), registry.files())
                .and_then(|node| Call::read(&node))
                .and_then(|call| {
                    let mut listed = registry.component_named(call.name())?.list(call)?;
                    listed.origin = None;
                    Ok(listed)
                });
            listed.map_err(|error| {
                Error::input(error.unless_in(NAME).to_string()).at_index(index).in_field("with")
            })
        };
        Ok(Blueprint {
            components: self.with.iter().enumerate().map(read).collect::<Result<_>>()?,
            ..Blueprint::new()
        })
    }
}

impl Action for Change {
    fn verify(&self, simulation: &Simulation) -> Result<()> {
        let (world, registry) = (simulation.world(), simulation.world().registry());
        world.find(&self.entity).map_err(|error| error.in_field("entity"))?;
        let known = crate::check::each(|name: &String| registry.component_named(name).map(drop));
        known(&self.without).map_err(|error| error.in_field("without"))?;
        self.blueprint(registry).map(drop)
    }

    fn apply(&self, simulation: &mut Simulation, moment: Moment) -> Result<()> {
        // An entity that has been removed in the meantime has nothing left to change.
        let is_due = moment.is_first() && simulation.world().id_of(&self.entity).is_some();
        if is_due { self.make(simulation.world_mut()) } else { Ok(()) }
    }
}
