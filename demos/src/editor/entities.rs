//! A scene's entities as its text gives them, with their templates laid under them.

use std::{collections::HashMap, sync::Arc};

use pbd2d::{Error, Result, glam::DVec2, limits};

use super::{Path, Text, tree::Value};

/// The text of a scene. Its methods are the edits, and need not leave a scene that opens.
#[derive(Clone)]
pub struct Draft {
    pub text: Text,
    /// The files that it includes, for their templates.
    pub(super) included: Arc<[Text]>,
}

pub struct Entity<'a> {
    /// Of its list, which a member that comes from a template does not have yet.
    pub path: Path,
    /// Without its `Group`.
    pub components: Vec<Component<'a>>,
    pub members: Vec<&'a str>,
}

pub struct Component<'a> {
    pub name: &'a str,
    pub path: Path,
    /// Whether a template lists it too.
    pub is_inherited: bool,
    /// What each template says of it, and last the entity.
    calls: Vec<Value<'a>>,
}

impl<'a> Component<'a> {
    pub fn get(&self, field: &str) -> Option<Value<'a>> {
        self.calls.iter().rev().find_map(|call| call.get(field))
    }

    pub fn pair(&self, field: &str) -> Option<DVec2> {
        self.get(field)?.pair()
    }

    pub fn number(&self, field: &str) -> Option<f64> {
        self.get(field)?.number()
    }

    pub fn string(&self, field: &str) -> Option<String> {
        self.get(field)?.string()
    }
}

impl<'a> Entity<'a> {
    /// Its first component of that name.
    pub fn get(&self, name: &str) -> Option<&Component<'a>> {
        self.components.iter().find(|component| component.name == name)
    }

    fn merge(path: Path, layers: &[Value<'a>], own: Option<Value<'a>>) -> Self {
        let mut entity = Self { path, components: Vec::new(), members: Vec::new() };
        for layer in layers {
            let is_own = own.is_some_and(|own| std::ptr::eq(own.node, layer.node));
            let mut counts = HashMap::new();
            for call in layer.items().filter(|call| is_own || call.name() != "Template") {
                let name = call.name();
                if name == "Group" {
                    let keys = call.get("entities").into_iter().flat_map(Value::items);
                    let is_new = |key: &&str| !entity.members.contains(key);
                    entity
                        .members
                        .extend(Vec::from_iter(keys.filter_map(Value::key).filter(is_new)));
                    continue;
                }
                let path = entity
                    .path
                    .call(name, *counts.entry(name).and_modify(|n| *n += 1).or_insert(0));
                match entity.components.iter_mut().find(|known| known.path == path) {
                    Some(known) => known.calls.push(call),
                    None => entity.components.push(Component {
                        name,
                        path,
                        is_inherited: !is_own,
                        calls: vec![call],
                    }),
                }
            }
        }
        entity
    }
}

pub fn entity_path(name: &str) -> Path {
    Path::to("entities").key(name)
}

impl Draft {
    /// Those of the entities at the top of this file.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.text.items(&Path::to("entities")).filter_map(Value::key)
    }

    pub fn entities(&self) -> impl Iterator<Item = (&str, Entity<'_>)> {
        self.text.items(&Path::to("entities")).filter_map(|list| {
            let name = list.key()?;
            Some((name, Entity::merge(entity_path(name), &self.layers(list), Some(list))))
        })
    }

    /// `route` is the name of an entity at the top, then that of one of its members, and so on.
    pub fn entity(&self, route: &[impl AsRef<str>]) -> Option<Entity<'_>> {
        let (top, members) = route.split_first()?;
        let mut path = entity_path(top.as_ref());
        let mut layers = self.layers(self.text.get(&path)?);
        for member in members {
            let within = Path::default().call("Group", 0).field("entities").key(member.as_ref());
            let lists = layers.iter().filter_map(|layer| layer.at(&within));
            layers = lists.flat_map(|list| self.layers(list)).collect();
            path = path.join(&within);
        }
        let own = self.text.get(&path);
        (!layers.is_empty()).then(|| Entity::merge(path, &layers, own))
    }

    /// The templates under a list of components from the lowest up, and then that list.
    fn layers<'a>(&'a self, list: Value<'a>) -> Vec<Value<'a>> {
        let template = |list: &Value<'a>| {
            let name = list.at(&Path::default().call("Template", 0).field("name"))?.string()?;
            let mut files = std::iter::once(&self.text).chain(&*self.included);
            files.find_map(|file| file.root().get("templates")?.get(&name))
        };
        let mut layers =
            Vec::from_iter(std::iter::successors(Some(list), template).take(limits::NESTING));
        layers.reverse();
        layers
    }

    /// Adds an entity with a number after `stem` that makes its name new, and returns that name.
    pub fn add_entity(&mut self, stem: &str, components: &str) -> Result<String> {
        let name = self.unused_names([stem]).remove(0);
        self.text.set(&entity_path(&name), components).map(|()| name)
    }

    pub(super) fn unused_names<'a>(
        &'a self,
        stems: impl IntoIterator<Item = &'a str>,
    ) -> Vec<String> {
        let files = std::iter::once(&self.text).chain(&*self.included);
        let taken = files.flat_map(|file| file.items(&Path::to("entities")).filter_map(Value::key));
        let mut lasts = HashMap::<_, u64>::new();
        for (stem, number) in taken.filter_map(|name| name.rsplit_once(' ')) {
            let last = lasts.entry(stem).or_default();
            *last = number.parse::<u32>().map_or(*last, |number| u64::from(number).max(*last));
        }
        let next = |stem| {
            format!("{stem} {}", lasts.entry(stem).and_modify(|last| *last += 1).or_insert(1))
        };
        stems.into_iter().map(next).collect()
    }

    /// In the scene's units.
    pub(super) fn metre(&self) -> f64 {
        let scale = self.text.get(&Path::to("settings").field("length_scale"));
        scale.and_then(|scale| scale.number()).unwrap_or(1.0)
    }

    pub fn add_component(&mut self, route: &[String], call: &str) -> Result<()> {
        let entity =
            self.entity(route).ok_or_else(|| Error::input("the entity is not in this file"))?;
        let name = Text::parse(call)?.root().name().to_owned();
        // With fewer before it, it would be merged with a template's.
        let namesakes = entity.components.iter().filter(|known| known.name == name).count();
        self.text.set(&entity.path.call(&name, namesakes), call)
    }
}
