//! A schedule as a tree that can be changed freely. RON is the way back, so the library checks it.

use std::fmt::Display;

use pbd2d::{Entry, Error, Registry, Result, Schedule, Stage};

/// The stages, which hold everything else. A path is a stage's index, then a member's, and so on.
pub struct Draft(pub Vec<Node>);

/// A stage, a group or a system.
pub struct Node {
    pub name: &'static str,
    pub settings: Vec<Setting>,
    /// A system has none.
    pub members: Option<Vec<Node>>,
}

pub struct Setting {
    pub name: &'static str,
    pub doc: String,
    /// As RON.
    pub value: String,
}

/// What can be done to a node.
pub enum Change {
    Raise,
    Lower,
    Remove,
    /// Puts it in a `Repeat` of its own.
    Repeat,
    /// Adds a system after a system, or at the start of a stage or group.
    Add(&'static str),
    /// Gives the setting with this index a new value.
    Set(usize, String),
}

impl Node {
    pub fn system(name: &'static str) -> Self {
        Self { name, settings: Vec::new(), members: None }
    }

    fn repeat(times: u32, members: Vec<Self>) -> Self {
        Self::group("Repeat", "times", "How many times its systems run.", times.into(), members)
    }

    fn group(name: &'static str, key: &'static str, doc: &str, value: u64, all: Vec<Self>) -> Self {
        let setting = Setting { name: key, doc: doc.to_owned(), value: value.to_string() };
        Self { name, settings: vec![setting], members: Some(all) }
    }

    fn all(entries: Vec<Entry>) -> Vec<Self> {
        let node = |entry| match entry {
            Entry::System { name, label, fields, .. } => {
                let label = label.map(|label| Setting {
                    name: "name",
                    doc: "What this call is called.".to_owned(),
                    value: format!("{label:?}"),
                });
                let settings = fields.into_iter().map(|field| Setting {
                    name: field.name,
                    doc: field.doc,
                    value: field.value,
                });
                Some(Self {
                    name,
                    settings: label.into_iter().chain(settings).collect(),
                    members: None,
                })
            }
            Entry::Repeat { times, members, .. } => Some(Self::repeat(times, Self::all(members))),
            Entry::Shuffle { seed, members, .. } => {
                let doc = "Equal seeds give equal orders.";
                Some(Self::group("Shuffle", "seed", doc, seed, Self::all(members)))
            }
            _ => None,
        };
        entries.into_iter().filter_map(node).collect()
    }

    /// Its members as a RON list. A group that has lost all of its own is left out.
    fn list(&self) -> String {
        let members = self.members.iter().flatten();
        let calls =
            members.filter(|node| node.members.is_none() || node.list() != "[]").map(|node| {
                let fields = node.settings.iter().map(|it| format!("{}: {}", it.name, it.value));
                let systems = node.members.as_ref().map(|_| format!("systems: {}", node.list()));
                format!("{}({})", node.name, Vec::from_iter(fields.chain(systems)).join(", "))
            });
        format!("[{}]", Vec::from_iter(calls).join(",\n"))
    }
}

impl Draft {
    pub fn of(schedule: &Schedule) -> Self {
        let stage = |stage: Stage| Node {
            members: Some(Node::all(schedule.entries(stage))),
            ..Node::system(stage.name())
        };
        Self(Stage::ALL.map(stage).into())
    }

    pub fn to_schedule(&self, registry: &Registry) -> Result<Schedule> {
        let stages = self.0.iter().map(|stage| format!("{}: {}", stage.name, stage.list()));
        let text = format!("Schedule({})", Vec::from_iter(stages).join(",\n"));
        Schedule::from_ron("draft", &text, registry).map_err(|error| Error::input(unplaced(error)))
    }

    /// Changes the node at `path`, and returns the path of the one to go on with, if there is any.
    pub fn change(&mut self, path: &[usize], change: Change) -> Option<Vec<usize>> {
        let (&index, parent) = path.split_last()?;
        let mut siblings = &mut self.0;
        for step in parent {
            siblings = siblings.get_mut(*step)?.members.as_mut()?;
        }
        let node = siblings.get_mut(index)?;
        let end = match (change, &mut node.members) {
            (Change::Add(name), Some(members)) => {
                members.insert(0, Node::system(name));
                vec![index, 0]
            }
            _ if parent.is_empty() => vec![index],
            (Change::Add(name), None) => {
                siblings.insert(index + 1, Node::system(name));
                vec![index + 1]
            }
            (Change::Set(setting, value), _) => {
                node.settings.get_mut(setting)?.value = value;
                vec![index]
            }
            (Change::Raise, _) => swap(siblings, index, index.saturating_sub(1)),
            (Change::Lower, _) => swap(siblings, index, index + 1),
            (Change::Remove, _) => {
                siblings.remove(index);
                return None;
            }
            (Change::Repeat, _) => {
                let node = siblings.remove(index);
                siblings.insert(index, Node::repeat(2, vec![node]));
                vec![index]
            }
        };
        Some([parent, &end].concat())
    }
}

/// An error or a warning, without its place if that is in a draft, whose text nobody has seen.
pub fn unplaced(message: impl Display) -> String {
    let message = message.to_string();
    let cause = message.strip_prefix("draft:").and_then(|rest| rest.split_once(": "));
    cause.map_or(&*message, |(_, cause)| cause).to_owned()
}

fn swap(nodes: &mut [Node], from: usize, to: usize) -> Vec<usize> {
    let to = to.min(nodes.len() - 1);
    nodes.swap(from, to);
    vec![to]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_standard_schedule_comes_back_as_it_was() {
        let registry = pbd2d::registry();
        let standard = registry.standard_schedule();
        let back = Draft::of(standard).to_schedule(&registry).unwrap();
        assert_eq!(back.to_string(), standard.to_string());
    }

    #[test]
    fn changes_give_the_schedule_that_one_would_write() {
        let registry = pbd2d::registry();
        let read = |text| Schedule::from_ron("test", text, &registry).unwrap();
        let mut draft = Draft::of(&read("Schedule(substep: [StepStart(), StepEnd(), Wind()])"));
        assert_eq!(draft.change(&[1, 2], Change::Remove), None);
        let changes = [
            Change::Add("EdgeLength"),
            Change::Raise,
            Change::Repeat,
            Change::Set(0, "3".to_owned()),
            Change::Add("Tether"),
            Change::Lower,
            Change::Lower,
        ];
        changes.into_iter().fold(vec![1, 1], |path, change| draft.change(&path, change).unwrap());
        let expected = "Schedule(substep: [
            StepStart(), Repeat(times: 3, systems: [EdgeLength(), Tether()]), StepEnd(),
        ])";
        assert_eq!(draft.to_schedule(&registry).unwrap().to_string(), read(expected).to_string());

        draft.change(&[1, 1], Change::Set(0, "0".to_owned()));
        let Err(refusal) = draft.to_schedule(&registry) else { panic!("it repeats 0 times") };
        assert_eq!(refusal.to_string(), "times: must be at least 1, found 0");
    }
}
