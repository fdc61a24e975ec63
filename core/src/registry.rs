//! The names that files can use.

use std::{
    any::{Any, TypeId},
    collections::BTreeMap,
    marker::PhantomData,
    sync::{Arc, OnceLock},
};

use serde::de::DeserializeOwned;

use crate::{
    Action, Asleep, Blueprint, Change, Component, Description, Error, FileSource, Id, IntoSystem,
    Params, Remove, Reshaped, Result, Scaling, Schedule, State, Substeps, Switch, Timing, Value,
    Watched, Workload, World,
    action::AnyAction,
    listed::Listed,
    runner::watch::{AnyWatch, Watch},
    scene::{AnyComponent, AnySetting},
    snapshot::StateType,
    system::AnySystem,
    text::{Call, Node, files::Disk},
};

/// A registered parameter struct, and how to read it as a `T`.
pub(crate) struct Entry<T: ?Sized> {
    pub description: Description,
    pub type_id: TypeId,
    required: Vec<&'static str>,
    parse: fn(&Call, &[&str]) -> Result<Arc<T>>,
}

impl<T: ?Sized> Entry<T> {
    fn new<P: Params>(parse: fn(&Call, &[&str]) -> Result<Arc<T>>) -> Arc<Self> {
        Self::described(Description::of::<P>(), TypeId::of::<P>(), parse)
    }

    #[inline(never)]
    fn described(
        description: Description,
        type_id: TypeId,
        parse: fn(&Call, &[&str]) -> Result<Arc<T>>,
    ) -> Arc<Self> {
        let required = description.fields.iter().filter(|field| field.required);
        Arc::new(Self {
            type_id,
            required: required.map(|field| field.name).collect(),
            description,
            parse,
        })
    }

    pub fn field_names(&self) -> Vec<&'static str> {
        self.description.fields.iter().map(|field| field.name).collect()
    }

    pub fn parse(&self, call: &Call) -> Result<Arc<T>> {
        (self.parse)(call, &self.required)
    }

    pub fn list(&self, call: Call) -> Result<Listed<T>> {
        let name = self.description.name;
        let value = self.parse(&call).map_err(|error| error.about(name))?;
        Ok(Listed::new(name, value, Some(call)))
    }
}

type Table<T> = BTreeMap<&'static str, Arc<Entry<T>>>;
type ReadSection = fn(&Node) -> Result<Arc<dyn AnySetting>>;
type Energy = fn(&World) -> f64;
type Hook = fn(&mut World, Id);
/// Moves a component from an entity into a blueprint.
type Taker = fn(&mut World, Id, Blueprint) -> Blueprint;
pub(crate) type Unbuild = fn(&mut World, Id) -> Result<bool>;

#[derive(Clone, Default)]
pub(crate) struct Tables {
    systems: Table<dyn AnySystem>,
    /// Each system with its defaults.
    plain_systems: BTreeMap<&'static str, Arc<dyn AnySystem>>,
    components: Table<dyn AnyComponent>,
    /// For each component, its phase, whether it is a foundation, and how to take it off an entity.
    pub removals: BTreeMap<&'static str, (crate::Phase, bool, Unbuild)>,
    /// For the built-in components that are no state, and so mean nothing on an entity.
    takers: BTreeMap<TypeId, Taker>,
    actions: Table<dyn AnyAction>,
    pub settings: Table<dyn AnySetting>,
    pub sections: BTreeMap<&'static str, (TypeId, ReadSection)>,
    pub defaults: Vec<Arc<dyn AnySetting>>,
    states: BTreeMap<&'static str, StateType>,
    pub watches: Vec<Arc<dyn AnyWatch>>,
    derivations: Vec<Hook>,
    removal_hooks: Vec<Hook>,
    reshaping_hooks: Vec<fn(&mut World, &Reshaped)>,
    pub renewal_hooks: Vec<fn(&mut World, Id, Scaling)>,
    step_hooks: Vec<fn(&World)>,
    standard: Schedule,
    /// The same, placed at the lines that the command line prints.
    printed: OnceLock<Schedule>,
    energies: Vec<(&'static str, Energy)>,
    files: Option<Arc<dyn FileSource>>,
    /// A name that two types of state were registered under.
    clash: Option<&'static str>,
}

/// The systems, components, actions and settings that files can name, and the state that snapshots
/// keep. It is cheap to clone.
///
/// Start from `pbd2d::registry()` and add your own. Registering the name of a system, component
/// or action again replaces it.
#[derive(Clone)]
pub struct Registry(Arc<Tables>);

/// A registry without any physics.
pub fn bare_registry() -> Registry {
    let mut registry = Registry(Arc::default());
    registry
        .add_settings::<Timing>()
        .add_action::<Switch>()
        .add_action::<Remove>()
        .add_action::<Change>()
        .add_action::<Substeps>();
    registry.add_state::<Workload>().add_state::<Asleep>();
    registry
}

impl Registry {
    pub(crate) fn tables(&self) -> &Tables {
        &self.0
    }

    fn tables_mut(&mut self) -> &mut Tables {
        Arc::make_mut(&mut self.0)
    }

    /// Lets schedules list the system `T`. Call it as `add_system::<Magnet, _>()`.
    pub fn add_system<T: IntoSystem<Kind>, Kind>(&mut self) -> &mut Self {
        let entry = Entry::new::<T>(|call, required| Ok(call.parse::<T>(required)?.erase()));
        self.tables_mut().systems.insert(T::NAME, entry);
        self.tables_mut().plain_systems.insert(T::NAME, T::default().erase());
        self
    }

    /// Lets entities list the component `T`.
    pub fn add_component<T: Component>(&mut self) -> &mut Self {
        let entry = Entry::new::<T>(|call, required| Ok(Arc::new(call.parse::<T>(required)?) as _));
        let tables = self.tables_mut();
        tables.components.insert(T::NAME, entry);
        tables.removals.insert(T::NAME, (T::PHASE, T::IS_FOUNDATION, T::unbuild));
        // A plug-in's own may be on an entity as it is, for its own systems to find.
        let is_state = tables.states.values().any(|state| state.type_id == TypeId::of::<T>());
        if std::any::type_name::<T>().starts_with("pbd2d_components::") && !is_state {
            tables.takers.insert(TypeId::of::<T>(), |world, id, blueprint| {
                world.take::<T>(id).into_iter().fold(blueprint, Blueprint::with)
            });
        }
        self
    }

    /// Lets scenes list the action `T`.
    pub fn add_action<T: Action>(&mut self) -> &mut Self {
        let entry = Entry::new::<T>(|call, required| Ok(Arc::new(call.parse::<T>(required)?) as _));
        self.tables_mut().actions.insert(T::NAME, entry);
        self
    }

    /// Adds the fields of `T` to a scene's `settings`. They become a resource of type `T`.
    pub fn add_settings<T: Params>(&mut self) -> &mut Self {
        let entry = Entry::new::<T>(|call, required| Ok(Arc::new(call.parse::<T>(required)?) as _));
        self.tables_mut().settings.insert(T::NAME, entry);
        self.tables_mut().defaults.push(Arc::new(T::default()));
        self
    }

    /// Adds the field `key` to scenes. Its value becomes a resource of type `T`.
    pub fn add_section<T>(&mut self, key: &'static str) -> &mut Self
    where
        T: Value + Clone + Default + DeserializeOwned + hecs::Component,
    {
        self.tables_mut().sections.insert(
            key,
            (TypeId::of::<T>(), |node| {
                let value: T = node.parse()?;
                value.check().map_err(|error| node.blame(error))?;
                Ok(Arc::new(value))
            }),
        );
        self.tables_mut().defaults.push(Arc::new(T::default()));
        self
    }

    /// Changes the resource `T` that every world starts with, which at first is its default.
    pub fn edit_resource<T>(&mut self, edit: impl FnOnce(&mut T)) -> &mut Self
    where
        T: Value + Clone + Default + hecs::Component,
    {
        let defaults = &mut self.tables_mut().defaults;
        let known = defaults.iter().rev().find_map(|value| (&**value as &dyn Any).downcast_ref());
        let mut value: T = known.cloned().unwrap_or_default();
        edit(&mut value);
        defaults.push(Arc::new(value));
        self
    }

    /// Makes snapshots keep every component and resource of type `T`. If another type has its name,
    /// no simulation will start from this registry.
    pub fn add_state<T: State>(&mut self) -> &mut Self {
        self.add_state_type(StateType::of::<T>())
    }

    fn add_state_type(&mut self, state: StateType) -> &mut Self {
        let (tables, name, type_id) = (self.tables_mut(), state.name, state.type_id);
        tables.takers.remove(&type_id);
        if tables.states.insert(name, state).is_some_and(|replaced| replaced.type_id != type_id) {
            tables.clash = Some(name);
        }
        self
    }

    /// Counts what `stored` returns, in joules, as the [elastic energy](World::elastic_energy) of the component `name`.
    pub fn add_energy(&mut self, name: &'static str, stored: fn(&World) -> f64) -> &mut Self {
        let energies = &mut self.tables_mut().energies;
        energies.retain(|(known, _)| *known != name);
        energies.push((name, stored));
        self
    }

    /// Makes a step fail when a component of type `T` stops being finite.
    pub fn watch<T: Watched>(&mut self) -> &mut Self {
        self.tables_mut().watches.push(Arc::new(Watch::<T>(PhantomData)));
        self
    }

    /// Calls `derive` for each entity that was built or restored. It should bring caches, which
    /// snapshots leave out, into line with the entity's saved components.
    pub fn on_built(&mut self, derive: fn(&mut World, Id)) -> &mut Self {
        self.tables_mut().derivations.push(derive);
        self
    }

    /// Calls `forget` with the id of each removed entity, to clear what refers to it.
    pub fn on_removed(&mut self, forget: fn(&mut World, Id)) -> &mut Self {
        self.tables_mut().removal_hooks.push(forget);
        self
    }

    /// Calls `follow` after each cut or tear, to renumber what refers to the body's points from other
    /// entities or from resources. Its own components follow through [`State::remap`].
    pub fn on_reshaped(&mut self, follow: fn(&mut World, &Reshaped)) -> &mut Self {
        self.tables_mut().reshaping_hooks.push(follow);
        self
    }

    /// Calls `follow` for each entity that has been [renewed](World::renew), to drop what rests on how it was, such as its
    /// contacts. The hooks of [`Registry::on_built`] come next.
    pub fn on_renewed(&mut self, follow: fn(&mut World, Id, Scaling)) -> &mut Self {
        self.tables_mut().renewal_hooks.push(follow);
        self
    }

    /// Calls `refresh` after every frame, once its deferred edits are done, to bring a cache up to date.
    pub fn on_stepped(&mut self, refresh: fn(&World)) -> &mut Self {
        self.tables_mut().step_hooks.push(refresh);
        self
    }

    /// Makes everything that is loaded with this registry come from `files`, and not from the disk.
    pub fn set_files(&mut self, files: impl FileSource + 'static) -> &mut Self {
        self.tables_mut().files = Some(Arc::new(files));
        self
    }

    /// Where it loads from: the disk, or what [`Registry::set_files`] has given.
    pub fn files(&self) -> Arc<dyn FileSource> {
        self.0.files.clone().unwrap_or_else(|| Arc::new(Disk))
    }

    /// The schedule of scenes that give none.
    pub fn standard_schedule(&self) -> &Schedule {
        &self.0.standard
    }

    /// Changes the schedule of scenes that give none.
    pub fn standard_schedule_mut(&mut self) -> &mut Schedule {
        let tables = self.tables_mut();
        tables.printed.take();
        &mut tables.standard
    }

    pub(crate) fn printed_schedule(&self) -> Schedule {
        let print = || {
            self.0
                .standard
                .as_printed("`pbd2d schedule`", self)
                .unwrap_or_else(|_| self.0.standard.clone())
        };
        self.0.printed.get_or_init(print).clone()
    }

    /// The registered systems, by name.
    pub fn systems(&self) -> impl Iterator<Item = &Description> {
        describe(&self.0.systems)
    }

    /// The registered components, by name.
    pub fn components(&self) -> impl Iterator<Item = &Description> {
        describe(&self.0.components)
    }

    /// The registered actions, by name.
    pub fn actions(&self) -> impl Iterator<Item = &Description> {
        describe(&self.0.actions)
    }

    /// The structs whose fields make up a scene's `settings`.
    pub fn settings(&self) -> impl Iterator<Item = &Description> {
        describe(&self.0.settings)
    }

    /// The names of the registered states.
    pub fn state_names(&self) -> impl Iterator<Item = &'static str> {
        self.0.states.keys().copied()
    }

    /// Refuses a registry whose snapshots would silently leave something out.
    pub(crate) fn check(&self) -> Result<()> {
        let refuse = |name| {
            Error::input(format!("two types of state are called {name:?}; give yours another NAME"))
        };
        self.0.clash.map(refuse).map_or(Ok(()), Err)
    }

    pub(crate) fn system_named(&self, name: &str) -> Result<&Entry<dyn AnySystem>> {
        if !self.0.systems.contains_key(name) && self.0.components.contains_key(name) {
            let cause = format!("{name} is a component: list it on an entity, not in the schedule");
            return Err(Error::input(cause));
        }
        look_up(&self.0.systems, "system", name, &["Repeat", "Section", "Shuffle"])
    }

    pub(crate) fn component_named(&self, name: &str) -> Result<&Entry<dyn AnyComponent>> {
        if !self.0.components.contains_key(name) && self.0.systems.contains_key(name) {
            let cause = format!("{name} is a system: list it in the schedule, not on an entity");
            return Err(Error::input(cause));
        }
        look_up(&self.0.components, "component", name, &["Copies", "Group", "Template"])
    }

    pub(crate) fn action_named(&self, name: &str) -> Result<&Entry<dyn AnyAction>> {
        look_up(&self.0.actions, "action", name, &[])
    }

    /// The systems that serve `component`.
    pub(crate) fn servers(&self, component: &str) -> impl Iterator<Item = &'static str> {
        let systems = self.0.plain_systems.iter();
        // A system that is named after the component is the usual one, and the others are for study.
        let has_namesake = self.0.plain_systems.contains_key(component);
        systems
            .filter(move |(_, system)| system.role().serves.contains(&component))
            .map(|(name, _)| *name)
            .filter(move |name| !has_namesake || *name == component)
    }

    pub(crate) fn plain_system(&self, name: &'static str) -> Option<Listed<dyn AnySystem>> {
        Some(Listed::new(name, self.0.plain_systems.get(name)?.clone(), None))
    }

    pub(crate) fn energies(&self) -> impl Iterator<Item = fn(&World) -> f64> {
        self.0.energies.iter().map(|(_, stored)| *stored)
    }

    pub(crate) fn states(&self) -> impl Iterator<Item = &StateType> {
        self.0.states.values()
    }

    pub(crate) fn derivations(&self) -> impl Iterator<Item = Hook> {
        self.0.derivations.iter().copied()
    }

    pub(crate) fn reshaping_hooks(&self) -> impl Iterator<Item = fn(&mut World, &Reshaped)> {
        self.0.reshaping_hooks.iter().copied()
    }

    pub(crate) fn step_hooks(&self) -> impl Iterator<Item = fn(&World)> {
        self.0.step_hooks.iter().copied()
    }

    pub(crate) fn taker_of(&self, component: TypeId) -> Option<Taker> {
        self.0.takers.get(&component).copied()
    }

    pub(crate) fn removal_hooks(&self) -> impl Iterator<Item = Hook> {
        self.0.removal_hooks.iter().copied()
    }
}

fn describe<T: ?Sized>(table: &Table<T>) -> impl Iterator<Item = &Description> {
    table.values().map(|entry| &entry.description)
}

/// `keywords` are names that the loader handles itself, offered when they are the nearest.
fn look_up<'a, T: ?Sized>(
    table: &'a Table<T>,
    what: &str,
    name: &str,
    keywords: &[&'static str],
) -> Result<&'a Entry<T>> {
    if name.is_empty() {
        return Err(Error::input(format!("the {what}'s name is missing before these brackets")));
    }
    if keywords.contains(&name) && !table.contains_key(name) {
        return Err(Error::input(format!("{name} is not a {what} of its own")));
    }
    let unknown = || Error::unknown(what, name, table.keys().chain(keywords).copied());
    table.get(name).map(|entry| &**entry).ok_or_else(unknown)
}
