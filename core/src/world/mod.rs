//! The world: entities, resources, events and the clock.

mod deferred;
mod edits;
mod events;
mod remap;
mod resources;
mod roster;
mod sleep;
mod topology;

use std::{collections::HashMap, sync::Arc};

use glam::DVec2;
use hecs::{Component, Entity, Ref, RefMut};

pub use events::{Removed, Spawned};
pub use remap::{Origin, Pieces, Remap, Scaling};
pub(crate) use resources::Resources;
pub use roster::Id;
pub(crate) use roster::{Member, Roster};
pub use sleep::Asleep;
pub(crate) use topology::Inheritance;
pub use topology::Reshaped;

use crate::{Blueprint, Error, Parts, Registry, Result, Timing, Workload, scene::Remarks};
use deferred::Edit;
use events::Events;

/// Everything that is simulated: a hecs world whose entities have stable ids and names, with
/// resources and events beside it.
///
/// Like hecs, it panics if a component or resource is borrowed for writing twice at once.
pub struct World {
    ecs: hecs::World,
    /// Components on their way in. Through it, all types share the code that inserts them, which builds much sooner.
    parcel: hecs::EntityBuilder,
    resources: Resources,
    registry: Registry,
    /// Shared with snapshots until either changes.
    pub(crate) roster: Arc<Roster>,
    entities: HashMap<Id, Entity, foldhash::fast::FixedState>,
    pub(crate) events: Events,
    pub(crate) edits: edits::Edits,
    deferred: Vec<Edit>,
    pub(crate) remarks: Remarks,
    pub(crate) timing: Timing,
    pub(crate) asked_substeps: u32,
    pub(crate) frame: u64,
    /// No fewer than the points of all bodies, if that is known without counting them.
    pub(crate) most_points: Option<u64>,
    revision: u64,
}

impl World {
    pub(crate) fn new(registry: &Registry) -> Self {
        Self {
            ecs: hecs::World::new(),
            parcel: hecs::EntityBuilder::new(),
            resources: Resources::default(),
            registry: registry.clone(),
            roster: Arc::default(),
            entities: HashMap::default(),
            events: Events::default(),
            edits: edits::Edits::default(),
            deferred: Vec::new(),
            remarks: Remarks::default(),
            timing: Timing::default(),
            asked_substeps: 0,
            frame: 0,
            most_points: None,
            revision: 0,
        }
    }

    /// The frames completed so far.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// The simulated seconds at the end of the last completed frame.
    pub fn time(&self) -> f64 {
        self.frame as f64 / self.timing.rate
    }

    /// The frame rate and the substeps.
    pub fn timing(&self) -> &Timing {
        &self.timing
    }

    /// The substeps of the frame that is under way, or else of the next.
    pub fn substeps(&self) -> u32 {
        self.asked_substeps.clamp(self.timing.substeps, self.timing.most_substeps())
    }

    /// Asks for so many substeps from the next frame on, as far as the [`Timing`] allows. Call it as a frame ends.
    pub fn ask_for_substeps(&mut self, substeps: u32) {
        self.asked_substeps = substeps;
    }

    /// The hecs world, for queries. Their order is not stable: sort by [`Id`] where it matters.
    pub fn ecs(&self) -> &hecs::World {
        &self.ecs
    }

    /// The hecs world, for your own entities and components. Take entities that have an [`Id`] out
    /// with [`World::remove`], which also clears what refers to them.
    pub fn ecs_mut(&mut self) -> &mut hecs::World {
        self.edits.touch_all();
        &mut self.ecs
    }

    /// Every entity of the scene, in the order of creation.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = Id> {
        self.roster.members().map(|(id, _)| id)
    }

    /// The entity called `name`, or its first piece if it has come apart.
    pub fn id_of(&self, name: &str) -> Option<Id> {
        self.roster.id(name)
    }

    /// As [`World::id_of`], with an error that offers the nearest name. That reads all names, so ask the other what may be missing.
    pub fn find(&self, name: &str) -> Result<Id> {
        let known = || self.roster.members().map(|(_, member)| &*member.name);
        self.roster.id(name).ok_or_else(|| Error::unknown("entity", name, known()))
    }

    /// The error for an entity that has no `what`, such as `"Body"`, or that has been removed.
    pub fn lacks(&self, id: Id, what: &str) -> Error {
        Error::input(match self.name(id) {
            Some(name) => format!("the entity {name:?} has no {what}"),
            None => "the entity has been removed".to_owned(),
        })
    }

    /// The entity's full name, such as `"cradle#2/ball"`, unless it has been removed.
    pub fn name(&self, id: Id) -> Option<&str> {
        Some(&self.roster.get(id)?.name)
    }

    /// The group that the entity is in.
    pub fn parent(&self, id: Id) -> Option<Id> {
        self.roster.get(id)?.parent
    }

    /// The entities in its group, and those in theirs, each after its own group.
    pub fn members(&self, group: Id) -> Vec<Id> {
        self.roster
            .children(group)
            .flat_map(|child| [vec![child], self.members(child)].concat())
            .collect()
    }

    /// The entity's place on its grid of copies, in metres, or zero.
    pub fn offset(&self, id: Id) -> DVec2 {
        self.roster.get(id).map_or(DVec2::ZERO, |member| member.offset)
    }

    /// The hecs handle of the entity. It changes if a restore has to bring the entity back.
    pub fn entity(&self, id: Id) -> Option<Entity> {
        self.entities.get(&id).copied()
    }

    /// Reads a component of the entity.
    pub fn get<T: Component>(&self, id: Id) -> Option<Ref<'_, T>> {
        self.ecs.get::<&T>(self.entity(id)?).ok()
    }

    /// Changes a component of the entity, and wakes it.
    pub fn get_mut<T: Component>(&mut self, id: Id) -> Option<&mut T> {
        self.wake(id);
        self.edits.touch(id);
        self.ecs.query_one_mut::<&mut T>(self.entity(id)?).ok()
    }

    /// Adds or replaces components, given as a tuple. Returns whether the entity exists. A built-in component of a scene,
    /// such as a `Collider`, is built as by [`World::set`], and this also returns whether that worked.
    pub fn insert(&mut self, id: Id, components: impl hecs::DynamicBundle) -> bool {
        self.parcel.add_bundle(components);
        self.insert_parcel(id)
    }

    fn insert_parcel(&mut self, id: Id) -> bool {
        let entity = self.entity(id);
        let components = self.parcel.build();
        let to_build = hecs::DynamicBundle::with_ids(&components, |types| {
            Vec::from_iter(types.iter().filter_map(|own| self.registry.taker_of(*own)))
        });
        self.revision += 1;
        self.edits.touch(id);
        let exists = entity
            .zip(Some(components))
            .is_some_and(|(entity, components)| self.ecs.insert(entity, components).is_ok());
        let blueprint =
            to_build.iter().fold(Blueprint::new(), |blueprint, take| take(self, id, blueprint));
        exists && (to_build.is_empty() || self.set(id, blueprint).is_ok())
    }

    /// Takes a component off the entity.
    #[inline(never)]
    pub fn take<T: Component>(&mut self, id: Id) -> Option<T> {
        let entity = self.entity(id).filter(|entity| self.ecs.satisfies::<&T>(*entity))?;
        let taken = self.ecs.remove_one(entity).ok()?;
        self.edits.touch(id);
        self.revision += 1;
        Some(taken)
    }

    /// Removes the entity, the members of its group and whatever refers to them. Returns whether it
    /// was there.
    pub fn remove(&mut self, id: Id) -> bool {
        if self.roster.get(id).is_none() {
            return false;
        }
        let children: Vec<_> = self.roster.children(id).collect();
        for child in children {
            self.remove(child);
        }
        let Some(member) = self.destroy(id) else { return true };
        for hook in self.registry.clone().removal_hooks() {
            hook(self, id);
        }
        self.emit(Removed { id, name: member.name.to_string() });
        true
    }

    /// A number for caches. It changes when entities come or go, on `insert`, `take` and `revise`, and on
    /// a restore, but not for sleep or for what is done through `ecs_mut`.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Changes the [revision](World::revision), after an edit in place that caches must notice, such as
    /// which bodies a joint holds.
    pub fn revise(&mut self) {
        self.revision += 1;
    }

    /// Reads a resource, if there is one of this type.
    pub fn resource<T: Component>(&self) -> Option<Ref<'_, T>> {
        self.resources.get()
    }

    /// Changes a resource while other parts of the world are borrowed.
    pub fn resource_mut<T: Component>(&self) -> Option<RefMut<'_, T>> {
        self.resources.get_mut()
    }

    /// Changes a resource, which is first created if there is none.
    pub fn resource_or_default<T: Component + Default>(&mut self) -> &mut T {
        self.resources.get_or_default()
    }

    /// Adds or replaces a resource.
    pub fn insert_resource<T: Component>(&mut self, value: T) {
        self.resources.insert(value);
    }

    /// Lends a resource to `work` together with the rest of the world, where a default value stands
    /// in for it meanwhile. This suits a system's scratch space.
    pub fn with_resource<T: Component + Default, R>(
        &mut self,
        work: impl FnOnce(&mut Self, &mut T) -> R,
    ) -> R {
        let mut value = std::mem::take(self.resource_or_default());
        let outcome = work(self, &mut value);
        *self.resource_or_default() = value;
        outcome
    }

    /// Records an event of any type.
    pub fn emit<E: Component>(&mut self, event: E) {
        self.events.emit(event);
    }

    /// Adds to the [warnings](crate::Simulation::warnings), unless this one is among them.
    pub fn warn(&mut self, warning: Error) {
        self.remarks.warn_once(warning);
    }

    /// The events of one type. Read after every step, each event is seen exactly once.
    pub fn events<E: Component>(&self) -> &[E] {
        self.events.read()
    }

    /// Whether any entity has the components `P`.
    pub fn has<P: Parts>(&self) -> bool {
        self.ecs.archetypes().any(|kind| !kind.is_empty() && P::matches(kind))
    }

    pub(crate) fn registry(&self) -> &Registry {
        &self.registry
    }

    pub(crate) fn resources(&self) -> &Resources {
        &self.resources
    }

    pub(crate) fn remove_resource<T: Component>(&mut self) {
        self.resources.remove::<T>();
    }

    /// The points of all bodies.
    pub(crate) fn workload(&self) -> u64 {
        self.ecs.query::<&Workload>().iter().map(|load| u64::from(load.0)).sum()
    }

    /// The same for those that are awake.
    pub(crate) fn awake_workload(&self) -> u64 {
        self.ecs
            .query::<&Workload>()
            .without::<&Asleep>()
            .iter()
            .map(|load| u64::from(load.0))
            .sum()
    }

    pub(crate) fn create(&mut self, member: Member) -> Result<Id> {
        let id = Arc::make_mut(&mut self.roster).add(member)?;
        self.entities.insert(id, self.ecs.spawn((id,)));
        self.revision += 1;
        Ok(id)
    }

    fn destroy(&mut self, id: Id) -> Option<Member> {
        if let Some(entity) = self.entities.remove(&id) {
            self.ecs.despawn(entity).ok();
        }
        self.revision += 1;
        Arc::make_mut(&mut self.roster).remove(id)
    }

    /// Runs `work`, which lists the entities it creates. If it fails, they are gone without trace.
    pub(crate) fn transaction(
        &mut self,
        work: impl FnOnce(&mut Self, &mut Vec<Id>) -> Result<()>,
    ) -> Result<Vec<Id>> {
        let (next, mut created) = (self.roster.next(), Vec::new());
        if let Err(error) = work(self, &mut created) {
            for id in created {
                self.destroy(id);
            }
            Arc::make_mut(&mut self.roster).rewind(next);
            return Err(error);
        }
        self.derive(created.iter().copied());
        Ok(created)
    }

    pub(crate) fn announce(&mut self, created: &[Id]) {
        created.iter().for_each(|&id| self.emit(Spawned { id }));
    }

    /// Brings the derived components of these entities into line with their saved ones.
    pub(crate) fn derive(&mut self, ids: impl Iterator<Item = Id>) {
        let registry = self.registry.clone();
        for id in ids {
            registry.derivations().for_each(|derive| derive(self, id));
        }
    }

    /// Makes the entities those of `roster`, keeping the ones that are in both.
    pub(crate) fn adopt(&mut self, roster: &Arc<Roster>) {
        if !Arc::ptr_eq(&self.roster, roster) {
            // After a rewind the same id can be given to another entity, so compare the names too.
            for (id, member) in self.roster.members() {
                if !roster.get(id).is_some_and(|other| other.is_same(member))
                    && let Some(entity) = self.entities.remove(&id)
                {
                    self.ecs.despawn(entity).ok();
                }
            }
            for (id, _) in roster.members() {
                self.entities.entry(id).or_insert_with(|| self.ecs.spawn((id,)));
            }
            self.roster = roster.clone();
        }
        self.events = Events::default();
        self.deferred.clear();
        self.most_points = None;
        self.revision += 1;
    }
}
