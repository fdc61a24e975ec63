//! Changing what a running entity is made of.

use super::{Blueprint, Component, Phase, build};
use crate::{Error, Id, Result, Scaling, World, check};

impl World {
    /// Builds a component on a running entity, or all those of a [`Blueprint`]. Each replaces the one of its name, unless an
    /// entity may have several. If it fails, nothing changes.
    ///
    /// Places in it are read as at loading, in the entity's frame, and rest values come from the body's shape at rest.
    pub fn set(&mut self, id: Id, components: impl Into<Blueprint>) -> Result<()> {
        self.change(id, &[], &components.into())
    }

    /// Takes the component `T` off a running entity, or all of its `T`s. It is an error if it has none, or if what is left
    /// could not do without.
    pub fn unset<T: Component>(&mut self, id: Id) -> Result<()> {
        self.change(id, &[T::NAME], &Blueprint::new())
    }

    /// Has each saved component of an entity [follow](crate::State::rescale) a change of size and mass. If one cannot,
    /// nothing changes.
    pub fn rescale(&mut self, id: Id, by: Scaling) -> Result<()> {
        check::field("length", &by.length, check::positive)?;
        check::field("mass", &by.mass, check::positive)?;
        let registry = self.registry().clone();
        self.attempt(id, true, |world| {
            registry.states().try_for_each(|state| (state.rescale)(world, id, by))
        })?;
        self.follow(id, by);
        Ok(())
    }

    /// Tells the world that an entity and its members are no longer what or where they were. They wake with their
    /// neighbours, lose their contacts, and are drawn where they stand.
    pub fn renew(&mut self, id: Id) {
        self.follow(id, Scaling::NONE);
    }

    fn follow(&mut self, id: Id, by: Scaling) {
        let (registry, members) = (self.registry().clone(), self.members(id));
        for (id, by) in
            [(id, by)].into_iter().chain(members.iter().map(|member| (*member, Scaling::NONE)))
        {
            self.wake(id);
            registry.tables().renewal_hooks.iter().for_each(|hook| hook(self, id, by));
        }
        self.derive([id].into_iter().chain(members));
        self.revise();
    }

    pub(super) fn change(&mut self, id: Id, without: &[&str], with: &Blueprint) -> Result<()> {
        let registry = self.registry().clone();
        let removal =
            |name: &&str| registry.component_named(name).map(|_| registry.tables().removals[name]);
        let removals = without.iter().map(removal).collect::<Result<Vec<_>>>()?;
        let is_replaced = self.get::<crate::Workload>(id).is_some()
            && with.components.iter().any(|own| own.value.is_foundation());
        let starts_afresh =
            is_replaced || removals.iter().any(|(_, is_foundation, _)| *is_foundation);
        let edit = |world: &mut World| {
            for (name, (.., unbuild)) in without.iter().zip(&removals) {
                unbuild(world, id)?
                    .then_some(())
                    .ok_or_else(|| Error::input(format!("it has no {name}")))?;
            }
            if starts_afresh {
                world.clear(id);
            }
            build::components(world, id, with)?;
            registry.states().try_for_each(|state| {
                (state.verify)(world, id).map_err(|cause| {
                    Error::input(format!("its {} would no longer fit it: {cause}", state.name))
                })
            })
        };
        if starts_afresh {
            // What refers to the entity cannot be brought back, so the edit is tried first.
            self.attempt(id, false, edit)?;
            registry.removal_hooks().for_each(|hook| hook(self, id));
        }
        self.attempt(id, true, edit)?;
        self.renew(id);
        Ok(())
    }

    /// Takes off all that is built after the entity has been placed.
    fn clear(&mut self, id: Id) {
        let registry = self.registry().clone();
        for (.., unbuild) in
            registry.tables().removals.values().filter(|(phase, ..)| *phase > Phase::Placement)
        {
            unbuild(self, id).ok();
        }
        for state in registry.states() {
            (state.verify)(self, id).unwrap_or_else(|_| _ = (state.take)(self, id));
        }
    }

    /// Runs `edit`, and puts the entity's saved components back unless that works and is to be `kept`.
    fn attempt(
        &mut self,
        id: Id,
        kept: bool,
        edit: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let name = self.name(id).ok_or_else(|| self.lacks(id, "name"))?.to_owned();
        let (undoes, remarks) = (
            Vec::from_iter(self.registry().states().map(|state| (state.hold)(self, id))),
            self.remarks.clone(),
        );
        let outcome = edit(self);
        if outcome.is_err() || !kept {
            undoes.into_iter().for_each(|undo| undo(self));
            self.remarks = remarks;
            self.derive([id].into_iter());
        }
        outcome.map_err(|error| {
            if error.to_string().contains(&format!("{name:?}")) {
                error
            } else {
                error.about(format!("entity {name:?}"))
            }
        })
    }
}
