//! Supplies the systems that a schedule lacks: those that finish the work of listed ones, and those that are implied.

use super::{Group, Item, Schedule, flatten};
use crate::{Registry, Stage};

impl Schedule {
    /// The schedule as it is run: with each [follower](crate::Role::followed_by) and each
    /// [implied](crate::Role::implied) system that it lacks.
    pub(crate) fn completed(&self, registry: &Registry) -> Self {
        let mut completed = Self {
            stages: self.stages.each_ref().map(|items| complete(items, false, registry)),
            ..Self::new()
        };
        let standard = Vec::from_iter(registry.standard_schedule().listed());
        for (place, (stage, listed)) in standard.iter().enumerate() {
            let role = listed.value.role();
            if !role.is_implied
                || role.needs.iter().chain([&listed.name]).any(|name| self.contains(name))
            {
                continue;
            }
            let is_later = |name: &str| {
                standard
                    .iter()
                    .position(|(_, other)| other.name == name)
                    .is_some_and(|first| first > place)
            };
            let items = &mut completed.stages[*stage as usize];
            let leads_on = |item: &Item| {
                flatten(std::slice::from_ref(item)).into_iter().filter_map(Item::name).any(is_later)
            };
            // A substep without any later system would never finish what an implied one begins.
            let end = (*stage != Stage::Substep).then_some(items.len());
            if let Some(index) = items.iter().position(leads_on).or(end) {
                items.insert(index, Item::System((*listed).clone()));
            }
        }
        completed
    }
}

fn without_sections(items: &[Item]) -> Vec<&Item> {
    let members = items.iter().flat_map(|item| match item {
        Item::Group(Group::Section { .. }, items) => without_sections(items),
        item => vec![item],
    });
    members.collect()
}

fn follower(item: &Item) -> Option<&'static str> {
    if let Item::System(listed) = item { listed.value.role().followed_by } else { None }
}

fn complete(items: &[Item], is_shuffled: bool, registry: &Registry) -> Vec<Item> {
    let (items, mut completed) = (without_sections(items), Vec::new());
    for (index, &item) in items.iter().enumerate() {
        // Neighbours with the same follower share it.
        let is_missing = |name: &&str| match items.get(index + 1).filter(|_| !is_shuffled) {
            Some(next @ Item::System(listed)) => {
                listed.name != *name && follower(next) != Some(name)
            }
            _ => true,
        };
        let supplied =
            follower(item).filter(is_missing).and_then(|name| registry.plain_system(name));
        completed.push(match (item, supplied) {
            (Item::Group(kind, items), _) => Item::Group(
                kind.clone(),
                complete(items, matches!(kind, Group::Shuffle { .. }), registry),
            ),
            (_, Some(next)) => {
                Item::Group(Group::Repeat { times: 1 }, vec![item.clone(), Item::System(next)])
            }
            _ => item.clone(),
        });
    }
    completed
}
