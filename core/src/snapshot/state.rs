//! Components and resources that snapshots keep.

use std::{
    any::{Any, TypeId},
    collections::HashSet,
    sync::Arc,
};

use hecs::{ArchetypeColumn, ComponentRef};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Error, Id, Pieces, Remap, Result, Scaling, World, world::Inheritance};

/// A component or resource that decides the future, and so belongs in snapshots.
///
/// A snapshot clones it, so put large data that rarely changes behind an `Arc`. Files hold it with
/// its field names: a new field with `#[serde(default)]` needs no new version.
pub trait State: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {
    /// What files call it. It must never change.
    const NAME: &'static str;
    /// Raised when old files need [`State::migrate`].
    const VERSION: u32 = 1;
    /// Which pieces of a cut or torn body get a clone of it. This is all that a component without point indices needs.
    const GOES_TO: Option<Pieces> = None;

    /// Reads one value as an older `version` wrote it.
    fn migrate(version: u32, _saved: OldValue<'_>) -> Result<Self> {
        Err(Error::input(format!("version {version} cannot be read")))
    }

    /// Checks a value read from a file against the rest of the world, so that a wrong index is an
    /// error now and not a panic later. `owner` is `None` for a resource.
    fn verify(&self, _world: &World, _owner: Option<Id>) -> Result<()> {
        Ok(())
    }

    /// The component for one piece of a body that is cut, torn or loses a part, or `None` if that
    /// piece does not get it.
    ///
    /// The default follows [`State::GOES_TO`]. Without that it refuses the change, as it could leave an index dangling.
    fn remap(&self, piece: &Remap) -> Result<Option<Self>> {
        let refusal =
            || Error::input(format!("its component {} cannot follow a cut or a tear", Self::NAME));
        let pieces = Self::GOES_TO.ok_or_else(|| {
            refusal().advise("give it a State::GOES_TO, or implement State::remap")
        })?;
        Ok((pieces == Pieces::All || piece.is_heir()).then(|| self.clone()))
    }

    /// Follows a change of its body's size or mass. An error refuses the change. The default does nothing.
    fn rescale(&mut self, _by: Scaling) -> Result<()> {
        Ok(())
    }
}

/// A value from a file, for [`State::migrate`].
#[derive(Clone, Copy, Debug)]
pub struct OldValue<'a>(&'a [u8]);

impl OldValue<'_> {
    /// Reads it as the type that wrote it.
    pub fn read<T: DeserializeOwned>(self) -> Result<T> {
        rmp_serde::from_slice(self.0).map_err(unreadable)
    }
}

#[cold]
fn unreadable(cause: rmp_serde::decode::Error) -> Error {
    Error::input(cause.to_string())
}

/// The values of one type as a file holds them, each with the entity that owns it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Encoded {
    pub name: String,
    version: u32,
    values: Vec<(Option<Id>, serde_bytes::ByteBuf)>,
}

type Written = std::result::Result<Vec<u8>, rmp_serde::encode::Error>;

impl Encoded {
    /// Not generic, so that it is compiled once.
    fn new(
        name: &str,
        version: u32,
        written: &mut dyn Iterator<Item = (Option<Id>, Written)>,
    ) -> Result<Self> {
        let refusal = |cause| Error::input(format!("cannot save {name}: {cause}"));
        let values = written.map(|(owner, bytes)| Ok((owner, bytes.map_err(refusal)?.into())));
        let mut values = values.collect::<Result<Vec<_>>>()?;
        values.sort_by_key(|(owner, _)| *owner);
        Ok(Self { name: name.to_owned(), version, values })
    }
}

/// Every value of one type at one moment.
pub(crate) trait Saved: Any + Send + Sync {
    fn name(&self) -> &'static str;
    fn encode(&self) -> Result<Encoded>;
    fn verify(&self, world: &World) -> Result<()>;
}

struct Values<T> {
    components: Vec<(Id, T)>,
    resource: Option<T>,
}

impl<T> Values<T> {
    fn iter(&self) -> impl Iterator<Item = (Option<Id>, &T)> {
        let components = self.components.iter().map(|(id, value)| (Some(*id), value));
        self.resource.iter().map(|value| (None, value)).chain(components)
    }
}

impl<T: State> Saved for Values<T> {
    fn name(&self) -> &'static str {
        T::NAME
    }

    fn encode(&self) -> Result<Encoded> {
        let mut values = self.iter().map(|(owner, value)| (owner, rmp_serde::to_vec_named(value)));
        Encoded::new(T::NAME, T::VERSION, &mut values)
    }

    fn verify(&self, world: &World) -> Result<()> {
        self.iter().try_for_each(|(owner, value)| {
            if owner.is_some_and(|id| world.name(id).is_none()) {
                return Err(Error::input("it belongs to no entity"));
            }
            value.verify(world, owner)
        })
    }
}

/// What can be done with a registered [`State`] type.
#[derive(Clone)]
pub(crate) struct StateType {
    pub name: &'static str,
    pub type_id: TypeId,
    pub save: fn(&World) -> Option<Arc<dyn Saved>>,
    /// Makes the world hold exactly the saved values of this type.
    pub restore: fn(&mut World, Option<&dyn Saved>),
    pub decode: fn(&Encoded) -> Result<Arc<dyn Saved>>,
    pub remap: fn(&World, Id, &Remap, &mut Inheritance) -> Result<()>,
    /// Returns what makes one entity's value, or its lack of one, as it is now.
    pub hold: fn(&World, Id) -> Undo,
    pub verify: fn(&World, Id) -> Result<()>,
    pub take: fn(&mut World, Id) -> bool,
    pub rescale: fn(&mut World, Id, Scaling) -> Result<()>,
}

pub(crate) type Undo = Box<dyn FnOnce(&mut World)>;

impl StateType {
    pub fn of<T: State>() -> Self {
        Self {
            name: T::NAME,
            type_id: TypeId::of::<T>(),
            save: save::<T>,
            restore: restore::<T>,
            decode: decode::<T>,
            remap: remap::<T>,
            hold: |world, id| match world.get::<T>(id).map(|value| T::clone(&value)) {
                Some(value) => Box::new(move |world| _ = world.insert(id, (value,))),
                None => Box::new(move |world| _ = world.take::<T>(id)),
            },
            verify: |world, id| {
                world.get::<T>(id).map_or(Ok(()), |value| value.verify(world, Some(id)))
            },
            take: |world, id| world.take::<T>(id).is_some(),
            rescale: |world, id, by| {
                world.get_mut::<T>(id).map_or(Ok(()), |value| value.rescale(by))
            },
        }
    }
}

/// The ids and the values of each archetype that has both. A query would take several times as long to compile for each type.
fn columns<'a, T: ComponentRef<'a>>(
    world: &'a World,
) -> impl Iterator<Item = (ArchetypeColumn<'a, Id>, T::Column)> {
    let kinds = world.ecs().archetypes().filter(|kind| !kind.is_empty());
    kinds.filter_map(|kind| Some((kind.get::<&Id>()?, kind.get::<T>()?)))
}

fn save<T: State>(world: &World) -> Option<Arc<dyn Saved>> {
    let mut components = Vec::new();
    for (ids, values) in columns::<&T>(world) {
        components.extend(ids.iter().copied().zip(values.iter().cloned()));
    }
    let resource = world.resource::<T>().map(|value| T::clone(&value));
    let any = resource.is_some() || !components.is_empty();
    any.then(|| Arc::new(Values { components, resource }) as _)
}

fn restore<T: State>(world: &mut World, saved: Option<&dyn Saved>) {
    let values = saved.and_then(|saved| (saved as &dyn Any).downcast_ref::<Values<T>>());
    match values.and_then(|values| values.resource.clone()) {
        Some(resource) => world.insert_resource(resource),
        None => world.remove_resource::<T>(),
    }

    let components = values.map_or(&[][..], |values| &values.components);
    world.edits.touch_all();
    // Usually nothing has moved since the save, and the entities are met in the same order.
    let (mut holders, mut matched) = (Vec::new(), 0);
    for (ids, mut values) in columns::<&mut T>(world) {
        let saved = components[matched..].iter().take_while(|_| holders.is_empty());
        let same = saved.zip(ids.iter()).take_while(|((saved, _), id)| saved == *id).count();
        for (value, (_, saved)) in values.iter_mut().zip(&components[matched..][..same]) {
            value.clone_from(saved);
        }
        matched += same;
        holders.extend_from_slice(&ids[same..]);
    }
    let rest = &components[matched..];
    for id in newcomers(holders, &mut rest.iter().map(|(id, _)| *id)) {
        world.take::<T>(id);
    }
    for (id, saved) in rest {
        world.insert(*id, (saved.clone(),));
    }
}

fn newcomers(mut holders: Vec<Id>, kept: &mut dyn Iterator<Item = Id>) -> Vec<Id> {
    let kept = HashSet::<Id>::from_iter(kept);
    holders.retain(|id| !kept.contains(id));
    holders
}

fn decode<T: State>(encoded: &Encoded) -> Result<Arc<dyn Saved>> {
    let version = encoded.version;
    if version > T::VERSION {
        return Err(Error::input(format!("version {version} comes from a newer release")));
    }
    let mut values = Values { components: Vec::new(), resource: None };
    for (owner, bytes) in &encoded.values {
        let saved = OldValue(bytes);
        let value =
            if version < T::VERSION { T::migrate(version, saved)? } else { saved.read()? };
        match owner {
            Some(id) => values.components.push((*id, value)),
            None => values.resource = Some(value),
        }
    }
    Ok(Arc::new(values))
}

fn remap<T: State>(world: &World, id: Id, piece: &Remap, into: &mut Inheritance) -> Result<()> {
    let Some(whole) = world.get::<T>(id) else { return Ok(()) };
    match whole.remap(piece)? {
        Some(component) => _ = into.components.add(component),
        None => into.losses.push(|world, id| _ = world.take::<T>(id)),
    }
    Ok(())
}
