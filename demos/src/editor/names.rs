//! The edits that must follow an entity's name wherever it is used: renaming, deleting and copying.

use pbd2d::{Error, Result};

use super::{
    Draft, Path,
    entities::entity_path,
    quote,
    tree::{Step, Value},
};

/// The fields of components and actions that name an entity.
pub const NAMING: [&str; 9] =
    ["a", "b", "body", "parent", "frame", "into", "rig", "entity", "host"];
/// Those that name a goal, which is of another entity only if that and a `/` come first.
const NAMING_GOALS: [&str; 2] = ["joint", "goal"];

/// Entities that have been copied, each as its name and its list.
#[derive(Clone, Default)]
pub struct Clip(Vec<(String, String)>);

/// A name in a component or an action.
struct Use {
    text: String,
    path: Path,
    /// The innermost item of a list that holds it, and cannot do without it.
    holder: Path,
    /// The entity in which it stands, from the top down. It is empty for an action.
    route: Vec<String>,
}

/// Whether `text` names the entity `name`, or one of its members, copies or goals.
pub fn leads_into(text: &str, name: &str) -> bool {
    text.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '#']))
}

fn find_uses(value: Value<'_>, path: &Path, holder: &Path, route: &[String], uses: &mut Vec<Use>) {
    let is_naming = |text: &String| {
        let key = value.key().filter(|_| matches!(path.0.last(), Some(Step::Field(_))));
        key.is_some_and(|key| {
            NAMING.contains(&key) || NAMING_GOALS.contains(&key) && text.contains('/')
        })
    };
    if let Some(text) = value.string().filter(is_naming) {
        uses.push(Use { text, path: path.clone(), holder: holder.clone(), route: route.to_vec() });
    }
    let holds_entities = path.0.last() == Some(&Step::Field("entities".to_owned()));
    for (step, item) in value.steps().filter(|(_, item)| item.raw().contains('"')) {
        let inner = path.then(step);
        let holder = if value.bracket() == Some('[') { &inner } else { holder };
        let member = item.key().filter(|_| holds_entities).map(str::to_owned);
        find_uses(item, &inner, holder, &[route, member.as_slice()].concat(), uses);
    }
}

impl Draft {
    fn uses(&self) -> Vec<Use> {
        let mut uses = Vec::new();
        for path in ["entities", "actions"].map(Path::to) {
            self.text
                .get(&path)
                .into_iter()
                .for_each(|all| find_uses(all, &path, &path, &[], &mut uses));
        }
        uses
    }

    /// Whether a name means the entity `name` at the top, and not a member that is nearer or a longer name.
    fn means(&self, found: &Use, name: &str) -> bool {
        let has_member = |depth| {
            let group = self.entity(&found.route[..depth]);
            group.is_some_and(|group| group.members.iter().any(|own| leads_into(&found.text, own)))
        };
        leads_into(&found.text, name)
            && !(1..=found.route.len()).any(has_member)
            && !self.names().any(|other| other.len() > name.len() && leads_into(&found.text, other))
    }

    pub fn rename(&mut self, old: &str, new: &str) -> Result<()> {
        if new.trim().is_empty() {
            return Err(Error::input("a name cannot be empty"));
        }
        if old != new && self.names().any(|name| name == new) {
            return Err(Error::input(format!("the name {new:?} is taken")));
        }
        let mut uses = self.uses();
        uses.retain(|found| self.means(found, old));
        uses.iter().try_for_each(|found| self.redirect(found, old, new))?;
        self.text.rename(&entity_path(old), new)
    }

    fn redirect(&mut self, found: &Use, old: &str, new: &str) -> Result<()> {
        self.text.set(&found.path, &quote(&[new, &found.text[old.len()..]].concat()))
    }

    /// Removes entities, with the joints and actions that name them.
    pub fn delete(&mut self, names: &[String]) -> Result<()> {
        let mut doomed = names.to_vec();
        while let Some(name) = doomed.pop() {
            let is_about_it = |draft: &Self, found: &Use| {
                found.route.first() != Some(&name) && draft.means(found, &name)
            };
            while let Some(found) = self.uses().into_iter().find(|found| is_about_it(self, found)) {
                self.text.remove(&found.holder)?;
                if let [owner] = &found.route[..]
                    && self.text.items(&entity_path(owner)).next().is_none()
                {
                    doomed.push(owner.clone());
                }
            }
            if self.text.get(&entity_path(&name)).is_some() {
                self.text.remove(&entity_path(&name))?;
            }
        }
        Ok(())
    }

    /// Copies entities, and those that only join them to each other.
    pub fn copy(&self, names: &[String]) -> Clip {
        let uses = self.uses();
        let only_joins = |list: Value<'_>| {
            let own = || {
                uses.iter().filter(|found| found.route.first().map(String::as_str) == list.key())
            };
            own().next().is_some()
                && !list.items().any(|call| ["Body", "Group", "Template"].contains(&call.name()))
                && own().all(|found| names.iter().any(|name| self.means(found, name)))
        };
        let lists = self.text.items(&Path::to("entities"));
        let copies = lists.filter_map(|list| {
            let name = list.key()?.to_owned();
            (names.contains(&name) || only_joins(list)).then(|| (name, list.raw().to_owned()))
        });
        Clip(copies.collect())
    }

    /// Adds the entities of a clip, joined to each other as the originals were. Returns their names.
    pub fn paste(&mut self, clip: &Clip) -> Result<Vec<String>> {
        let add = |(name, list): &(String, String)| {
            let stem = name.trim_end_matches(|last: char| last.is_ascii_digit()).strip_suffix(' ');
            self.add_entity(stem.unwrap_or(name), list)
        };
        let names = clip.0.iter().map(add).collect::<Result<Vec<_>>>()?;
        // All are found first, as a new name can be the old one of another.
        let mut uses = self.uses();
        uses.retain(|found| found.route.first().is_some_and(|owner| names.contains(owner)));
        for found in uses {
            if let Some(((old, _), new)) =
                clip.0.iter().zip(&names).find(|((old, _), _)| self.means(&found, old))
            {
                self.redirect(&found, old, new)?;
            }
        }
        Ok(names)
    }
}

impl Clip {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
