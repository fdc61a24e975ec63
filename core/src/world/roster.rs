//! Who is in the world: ids, names and groups.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::Arc,
};

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::{Error, Result, limits};

/// The stable identity of an entity, and a component on it.
///
/// Ids rise in the order of creation, and that order is the one to use where order matters. Unlike a
/// `hecs::Entity`, an id means the same after a snapshot is restored. Only the ids that were given
/// out after that snapshot are given out again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Id(u64);

impl Id {
    /// The id as a number.
    pub fn to_bits(self) -> u64 {
        self.0
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Member {
    pub name: Arc<str>,
    /// The group that it is in.
    pub parent: Option<Id>,
    /// Its place on the grid, if it is a copy.
    pub offset: DVec2,
    /// The id and the name of the entity that it is a piece of.
    pub whole: Option<(Id, Arc<str>)>,
}

impl Member {
    /// The name that it had before it came apart.
    pub fn original_name(&self) -> &Arc<str> {
        self.whole.as_ref().map_or(&self.name, |(_, name)| name)
    }

    /// Whether the two are one entity, before and after it came apart.
    pub fn is_same(&self, other: &Self) -> bool {
        (self.original_name(), self.parent, self.offset)
            == (other.original_name(), other.parent, other.offset)
    }

    pub fn check(&self) -> Result<()> {
        let limit = limits::NAME_BYTES;
        if self.name.len() > limit {
            return Err(Error::input(format!("a name is longer than the limit of {limit} bytes")));
        }
        Ok(())
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Roster {
    members: BTreeMap<Id, Member>,
    by_name: HashMap<Arc<str>, Id>,
    /// Pairs of parent and child.
    family: BTreeSet<(Id, Id)>,
    next: u64,
}

impl Roster {
    /// Rebuilds a roster from what a snapshot file holds.
    pub fn from_saved(members: Vec<(Id, Member)>, next: u64) -> Result<Self> {
        let mut roster = Self::default();
        for (id, member) in members {
            let has_parent = member.parent.is_none_or(|parent| roster.get(parent).is_some());
            if id.0 < roster.next || id.0 >= next || !has_parent {
                return Err(Error::input("its entities are out of order"));
            }
            roster.next = id.0;
            roster.add(member)?;
        }
        roster.next = next;
        Ok(roster)
    }

    pub fn next(&self) -> u64 {
        self.next
    }

    /// Takes back the ids from `next` on, whose members must be gone.
    pub fn rewind(&mut self, next: u64) {
        self.next = next;
    }

    pub fn add(&mut self, member: Member) -> Result<Id> {
        member.check()?;
        if self.is_taken(&member.name) {
            return Err(Error::input(format!("the name {:?} is repeated", member.name)));
        }
        let id = Id(self.next);
        self.next += 1;
        self.by_name.insert(member.name.clone(), id);
        self.family.extend(member.parent.map(|parent| (parent, id)));
        self.members.insert(id, member);
        Ok(id)
    }

    pub fn remove(&mut self, id: Id) -> Option<Member> {
        let member = self.members.remove(&id)?;
        self.by_name.remove(&member.name);
        if let Some(parent) = member.parent {
            self.family.remove(&(parent, id));
        }
        Some(member)
    }

    pub fn get(&self, id: Id) -> Option<&Member> {
        self.members.get(&id)
    }

    /// Gives the entity the name of `member`, which must be free, and otherwise the same.
    pub fn rename(&mut self, id: Id, member: Member) {
        self.by_name.insert(member.name.clone(), id);
        if let Some(before) = self.members.insert(id, member) {
            self.by_name.remove(&before.name);
        }
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    /// The entity called `name`, or the first piece of the one that was.
    pub fn id(&self, name: &str) -> Option<Id> {
        let first_piece = || {
            let id = self.by_name.get(format!("{name}#1").as_str())?;
            (&**self.members[id].original_name() == name).then_some(id)
        };
        self.by_name.get(name).or_else(first_piece).copied()
    }

    pub fn members(&self) -> impl ExactSizeIterator<Item = (Id, &Member)> {
        self.members.iter().map(|(id, member)| (*id, member))
    }

    pub fn children(&self, parent: Id) -> impl Iterator<Item = Id> {
        self.family.range((parent, Id(0))..=(parent, Id(u64::MAX))).map(|(_, child)| *child)
    }
}
