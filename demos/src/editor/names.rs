//! The edits that must follow an entity's name wherever it is used: renaming, deleting and copying.

use std::collections::{BTreeSet, HashMap, HashSet};

use pbd2d::{Error, Result};

use super::{
    Draft, Path, Text,
    entities::{Entity, entity_path},
    quote,
    tree::{Step, Value},
};

/// The fields of components and actions that name an entity.
pub const NAMING: [&str; 9] =
    ["a", "b", "body", "parent", "frame", "into", "rig", "entity", "host"];
/// Those that name a goal, which is of another entity only if that and a `/` come first.
const NAMING_GOALS: [&str; 2] = ["joint", "goal"];

/// Entities that have been copied.
#[derive(Clone, Default)]
pub struct Clip {
    /// Each as its name and its list.
    entities: Vec<(String, String)>,
    /// The materials and templates that they name, for another scene that lacks those.
    needs: Vec<(Path, String)>,
}

/// A name in a component or an action.
struct Use {
    text: String,
    /// The entity at the top that it leads into.
    target: String,
    path: Path,
    /// The innermost item of a list that holds it, and cannot do without it.
    holder: Path,
    /// The entity in which it stands, from the top down. It is empty for an action.
    route: Vec<String>,
}

/// The names of entities that `text` could lead into as that of a member, a copy or a goal, the longest first.
pub fn stems(text: &str) -> impl Iterator<Item = &str> {
    [text].into_iter().chain(text.rmatch_indices(['/', '#']).map(|(at, _)| &text[..at]))
}

fn find_uses(value: Value<'_>, path: &Path, holder: &Path, route: &[String], uses: &mut Vec<Use>) {
    let is_naming = |text: &String| {
        let key = value.key().filter(|_| matches!(path.0.last(), Some(Step::Field(_))));
        key.is_some_and(|key| {
            NAMING.contains(&key) || NAMING_GOALS.contains(&key) && text.contains('/')
        })
    };
    if let Some(text) = value.string().filter(is_naming) {
        uses.push(Use {
            text,
            target: String::new(),
            path: path.clone(),
            holder: holder.clone(),
            route: route.to_vec(),
        });
    }
    let holds_entities = path.0.last() == Some(&Step::Field("entities".to_owned()));
    for (step, item) in value.steps().filter(|(_, item)| item.raw().contains('"')) {
        let inner = path.then(step);
        let holder = if value.bracket() == Some('[') { &inner } else { holder };
        let member = item.key().filter(|_| holds_entities).map(str::to_owned);
        find_uses(item, &inner, holder, &[route, member.as_slice()].concat(), uses);
    }
}

impl Use {
    /// Its new value, if its target is called `new`.
    fn redirected(&self, new: &str) -> (Path, String) {
        (self.path.clone(), quote(&[new, &self.text[self.target.len()..]].concat()))
    }

    fn is_in(&self, entities: &HashSet<&str>) -> bool {
        self.route.first().is_some_and(|owner| entities.contains(&**owner))
    }
}

impl Draft {
    /// Those that mean an entity at the top, and not a member that is nearer, in the order of the text.
    fn uses(&self) -> Vec<Use> {
        let (mut uses, names) = (Vec::new(), HashSet::<_>::from_iter(self.names()));
        for (all, path) in ["entities", "actions"]
            .map(Path::to)
            .iter()
            .filter_map(|it| Some((self.text.get(it)?, it)))
        {
            find_uses(all, path, path, &[], &mut uses);
        }
        let resolve = |found: Use| {
            let has_member =
                |group: Entity<'_>| stems(&found.text).any(|stem| group.members.contains(&stem));
            let is_hidden = (1..=found.route.len())
                .filter_map(|depth| self.entity(&found.route[..depth]))
                .any(has_member);
            let target =
                stems(&found.text).find(|stem| !is_hidden && names.contains(stem))?.to_owned();
            Some(Use { target, ..found })
        };
        uses.into_iter().filter_map(resolve).collect()
    }

    pub fn rename(&mut self, old: &str, new: &str) -> Result<()> {
        if new.trim().is_empty() {
            return Err(Error::input("a name cannot be empty"));
        }
        if old != new && self.names().any(|name| name == new) {
            return Err(Error::input(format!("the name {new:?} is taken")));
        }
        let uses = self.uses().into_iter().filter(|found| found.target == old);
        self.text.set_all(&Vec::from_iter(uses.map(|found| found.redirected(new))))?;
        self.text.rename(&entity_path(old), new)
    }

    /// Removes entities, with the joints and actions that name them, and the entities that hold nothing else.
    pub fn delete(&mut self, names: &[String]) -> Result<()> {
        let (uses, mut doomed) =
            (self.uses(), HashSet::from_iter(names.iter().map(String::as_str)));
        let holders = loop {
            let broken = Vec::from_iter(
                uses.iter().filter(|it| doomed.contains(&*it.target) && !it.is_in(&doomed)),
            );
            let holders = HashSet::<_>::from_iter(broken.iter().map(|found| &found.holder));
            let is_emptied = |owner: &&String| {
                let list = entity_path(owner);
                (0..self.text.items(&list).count())
                    .all(|index| holders.contains(&list.index(index)))
            };
            let known = doomed.len();
            doomed.extend(
                broken
                    .iter()
                    .filter_map(|it| it.route.first())
                    .filter(is_emptied)
                    .map(String::as_str),
            );
            if doomed.len() == known {
                break BTreeSet::from_iter(holders);
            }
        };
        // The later first, so that the indices of the others stay.
        holders.into_iter().rev().try_for_each(|holder| self.text.remove(holder))?;
        self.text.remove_all(&Vec::from_iter(doomed.into_iter().map(entity_path)))
    }

    /// Copies entities, and those that only join them to each other.
    pub fn copy(&self, names: &[String]) -> Clip {
        let (chosen, uses) =
            (HashSet::<_>::from_iter(names.iter().map(String::as_str)), self.uses());
        let mut joins_them = HashMap::new();
        for (owner, found) in
            uses.iter().filter_map(|found| Some((found.route.first()?.as_str(), found)))
        {
            *joins_them.entry(owner).or_insert(true) &= chosen.contains(&*found.target);
        }
        let copies = self.text.items(&Path::to("entities")).filter_map(|list| {
            let (name, is_thing) = (
                list.key()?,
                list.items().any(|it| ["Body", "Group", "Template"].contains(&it.name())),
            );
            let is_joint = joins_them.get(name) == Some(&true) && !is_thing;
            (chosen.contains(name) || is_joint).then(|| (name.to_owned(), list.raw().to_owned()))
        });
        let (entities, mut needs) = (Vec::from_iter(copies), Vec::new());
        let shared = ["templates", "materials"].map(Path::to).into_iter().flat_map(|map| {
            self.text
                .items(&map)
                .filter_map(move |it| Some((quote(it.key()?), map.key(it.key()?), it.raw())))
        });
        let (mut shared, mut texts) =
            (Vec::from_iter(shared), Vec::from_iter(entities.iter().map(|it| &*it.1)));
        while let Some(text) = texts.pop() {
            for (_, path, value) in shared.extract_if(.., |(name, ..)| text.contains(&*name)) {
                needs.push((path, value.to_owned()));
                texts.push(value);
            }
        }
        Clip { entities, needs }
    }

    /// Adds the entities of a clip, joined to each other as the originals were. Returns their names.
    pub fn paste(&mut self, clip: &Clip) -> Result<Vec<String>> {
        let is_missing = |(path, _): &&(Path, String)| {
            std::iter::once(&self.text).chain(&*self.included).all(|file| file.get(path).is_none())
        };
        self.text.set_all(&Vec::from_iter(clip.needs.iter().filter(is_missing).cloned()))?;
        let stems_of_copies = clip.entities.iter().map(|(name, _)| {
            name.trim_end_matches(|last: char| last.is_ascii_digit())
                .strip_suffix(' ')
                .unwrap_or(name)
        });
        let names = self.unused_names(stems_of_copies);
        // The originals may have been cut since, or be in another scene. So the copies are joined up among themselves.
        let lists = Vec::from_iter(
            clip.entities.iter().map(|(name, list)| format!("{}: {list}", quote(name))),
        );
        let text = Text::parse(format!("(entities: {{{}}})", lists.join(", ")))?;
        let mut copies = Self {
            text,
            included: [std::slice::from_ref(&self.text), &self.included].concat().into(),
        };
        let new = HashMap::<_, _>::from_iter(clip.entities.iter().map(|(old, _)| old).zip(&names));
        copies.text.set_all(&Vec::from_iter(
            copies.uses().iter().map(|found| found.redirected(new[&found.target])),
        ))?;
        let lists = copies.text.items(&Path::to("entities")).map(|list| list.raw().to_owned());
        self.text
            .set_all(&Vec::from_iter(names.iter().map(|name| entity_path(name)).zip(lists)))?;
        Ok(names)
    }
}

impl Clip {
    pub fn is_empty(&self) -> bool {
        self.entities.is_empty()
    }
}
