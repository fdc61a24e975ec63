//! Components as scenes describe them, and how they become data in the world.

use std::{any::Any, collections::HashMap};

use hecs::Ref;

use super::remarks::Doubt;
use crate::{Error, Id, Params, Result, Timing, Value, World};

/// When a component is built. Each phase is finished for all entities before the next begins, which
/// is why neither the order of components nor forward references matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Phase {
    /// Frames of reference.
    Placement,
    /// Points, meshes and masses.
    Geometry,
    /// What a body has on its own.
    Constraints,
    /// What refers to other entities.
    Links,
    /// What must see all the other components.
    Review,
}

/// What a scene says about one aspect of an entity.
///
/// Building it adds hecs components to the entity. Register those that decide the future as
/// [`State`](crate::State).
pub trait Component: Params {
    /// When it is built.
    const PHASE: Phase = Phase::Constraints;
    /// Whether an entity may list it more than once.
    const REPEATABLE: bool = false;
    /// Whether the entity's other components are built on it, as on a `Body`. Replacing or removing it then removes all but
    /// those of [`Phase::Placement`], and whatever refers to the entity.
    const IS_FOUNDATION: bool = false;

    /// Adds the component's data to the entity being built.
    fn build(&self, entity: &mut Build<'_>) -> Result<()>;

    /// Takes off an entity what [`Component::build`] has added, and returns whether there was any. The default takes the
    /// component itself, and the [`State`](crate::State) that has its name.
    fn unbuild(world: &mut World, id: Id) -> Result<bool> {
        let namesake = world
            .registry()
            .states()
            .find(|state| state.name == Self::NAME)
            .map(|state| state.take);
        Ok(namesake.is_some_and(|take| take(world, id)) | world.take::<Self>(id).is_some())
    }

    /// About how many points it creates, so that a scene past the limit is refused beforehand.
    fn point_count(&self) -> u64 {
        0
    }

    /// Into how many entities it divides its own, once it has been checked. Each is built from all
    /// the components, and [`Build::patch`] tells them apart.
    fn patch_count(&self) -> usize {
        1
    }
}

pub(crate) trait AnyComponent: Value + Send + Sync {
    fn phase(&self) -> Phase;
    fn is_repeatable(&self) -> bool;
    fn is_foundation(&self) -> bool;
    fn build(&self, entity: &mut Build<'_>) -> Result<()>;
    fn point_count(&self) -> u64;
    fn patch_count(&self) -> usize;
}

impl<T: Component> AnyComponent for T {
    fn phase(&self) -> Phase {
        T::PHASE
    }

    fn is_repeatable(&self) -> bool {
        T::REPEATABLE
    }

    fn is_foundation(&self) -> bool {
        T::IS_FOUNDATION
    }

    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        Component::build(self, entity)
    }

    fn point_count(&self) -> u64 {
        Component::point_count(self)
    }

    fn patch_count(&self) -> usize {
        Component::patch_count(self)
    }
}

/// What [`Build::shared`] has made for one component of one patch of a blueprint, by type.
pub(super) type Shared = HashMap<std::any::TypeId, Box<dyn Any>>;

/// The entity that a [`Component`] is being built on.
pub struct Build<'a> {
    pub(super) world: &'a mut World,
    pub(super) id: Id,
    pub(super) patch: usize,
    pub(super) listed: &'a super::Blueprint,
    pub(super) shared: &'a mut Shared,
    pub(super) about: &'a mut HashMap<Id, Shared>,
    pub(super) warnings: Vec<Error>,
    pub(super) needs: Vec<&'static str>,
    pub(super) doubt: Option<Doubt>,
}

impl Build<'_> {
    /// The entity's id.
    pub fn id(&self) -> Id {
        self.id
    }

    /// Which of its blueprint's [patches](Component::patch_count) the entity is, from 0.
    pub fn patch(&self) -> usize {
        self.patch
    }

    /// Whether the entity lists a component of this name, in whichever phase that is built.
    pub fn lists(&self, name: &str) -> bool {
        self.listed.components.iter().any(|component| component.name == name)
    }

    /// The world, with every earlier phase built.
    pub fn world(&self) -> &World {
        self.world
    }

    /// Reads a component that an earlier phase added to the entity.
    pub fn get<T: hecs::Component>(&self) -> Option<Ref<'_, T>> {
        self.world.get(self.id)
    }

    /// Changes a component that the entity has already.
    pub fn get_mut<T: hecs::Component>(&mut self) -> Option<&mut T> {
        self.world.get_mut(self.id)
    }

    /// Adds or replaces a component.
    pub fn insert(&mut self, component: impl hecs::Component) {
        self.world.insert(self.id, (component,));
    }

    /// Takes a component off the entity, which may have one if it is being [changed](World::set).
    pub fn take<T: hecs::Component>(&mut self) -> Option<T> {
        self.world.take(self.id)
    }

    /// The entity that `name` means here: one in the nearest enclosing group that has it, or else
    /// one at the top of the scene.
    pub fn find(&self, name: &str) -> Result<Id> {
        let world = &*self.world;
        let mut scopes = std::iter::successors(Some(self.id), |id| world.parent(*id));
        let within = |scope| world.roster.id(&format!("{}/{name}", world.name(scope)?));
        scopes.find_map(within).map_or_else(|| world.find(name), Ok)
    }

    /// Makes a value once for all copies of this entity, so that they can share it through an `Arc`.
    /// It must not depend on where the copy stands.
    pub fn shared<T: Clone + 'static>(
        &mut self,
        make: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<T> {
        let key = std::any::TypeId::of::<T>();
        if let Some(made) = self.shared.get(&key).and_then(|made| made.downcast_ref::<T>()) {
            return Ok(made.clone());
        }
        let made = make(self)?;
        self.shared.insert(key, Box::new(made.clone()));
        Ok(made)
    }

    /// Makes a value once for all components of this phase that refer to the entity `other`, such as
    /// a search tree over its points.
    pub fn shared_about<T: Clone + 'static>(
        &mut self,
        other: Id,
        make: impl FnOnce(&World) -> T,
    ) -> T {
        let made = self.about.entry(other).or_default().entry(std::any::TypeId::of::<T>());
        let made = made.or_insert_with(|| Box::new(make(self.world)));
        made.downcast_ref::<T>().expect("it is stored under its type").clone()
    }

    /// Reports a probable mistake that does not stop the build.
    pub fn warn(&mut self, warning: Error) {
        self.warnings.push(warning);
    }

    /// Reports a probable mistake that depends on how finely the scene is stepped. Whenever warnings are asked for,
    /// `doubt` gets the present [`Timing`] and the passes of the system that serves this component. Of an entity's copies, only
    /// the first is asked.
    pub fn warn_when(
        &mut self,
        doubt: impl Fn(&Timing, u32) -> Option<Error> + Send + Sync + 'static,
    ) {
        if self.shared.insert(std::any::TypeId::of::<Doubt>(), Box::new(())).is_none() {
            self.doubt = Some(std::sync::Arc::new(doubt));
        }
    }

    /// Asks for a warning unless a listed system [serves](crate::Role::serves) `feature`. The
    /// component's own name is always asked for.
    pub fn needs(&mut self, feature: &'static str) {
        self.needs.push(feature);
    }
}
