//! Schedules: which systems run, in which order.

mod changes;
mod followers;
pub(crate) mod order;
mod review;
mod text;

use std::fmt;

use crate::{Error, Field, IntoSystem, Result, listed::Listed, system::AnySystem};

/// A part of the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Stage {
    /// Runs once, first.
    FrameStart,
    /// Runs once for each substep.
    Substep,
    /// Runs once, last.
    FrameEnd,
}

impl Stage {
    /// The stages in the order in which they run.
    pub const ALL: [Self; 3] = [Self::FrameStart, Self::Substep, Self::FrameEnd];

    /// Its name in RON.
    pub fn name(self) -> &'static str {
        match self {
            Self::FrameStart => "frame_start",
            Self::Substep => "substep",
            Self::FrameEnd => "frame_end",
        }
    }
}

#[derive(Clone)]
enum Item {
    System(Listed<dyn AnySystem>),
    Group(Group, Vec<Item>),
}

#[derive(Clone)]
enum Group {
    Repeat { times: u32 },
    Shuffle { seed: u64 },
    Section { name: String },
}

/// Where new items go, relative to a system or a section.
#[derive(Clone, Copy)]
enum Place {
    Before,
    After,
    Instead,
}

impl Item {
    fn of<T: IntoSystem<Kind>, Kind>(system: T) -> Self {
        Self::System(Listed::new(T::NAME, system.erase(), None))
    }

    /// The name of a system or a section.
    fn name(&self) -> Option<&str> {
        match self {
            Self::System(listed) => Some(listed.name),
            Self::Group(Group::Section { name }, _) => Some(name),
            Self::Group(..) => None,
        }
    }

    /// That, and the name of a call.
    fn names(&self) -> impl Iterator<Item = &str> {
        let label = if let Self::System(listed) = self { listed.label.as_deref() } else { None };
        self.name().into_iter().chain(label)
    }

    fn is_called(&self, name: &str) -> bool {
        self.names().any(|own| own == name)
    }
}

/// One item of a stage, as [`Schedule::entries`] shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Entry {
    /// A system.
    #[non_exhaustive]
    System {
        /// Its name.
        name: &'static str,
        /// The name that this call has been given.
        label: Option<String>,
        /// Its fields with their values.
        fields: Vec<Field>,
    },
    /// A `Repeat`.
    #[non_exhaustive]
    Repeat {
        /// How often its members run.
        times: u32,
        /// Its members.
        members: Vec<Entry>,
    },
    /// A `Shuffle`.
    #[non_exhaustive]
    Shuffle {
        /// Its seed.
        seed: u64,
        /// Its members.
        members: Vec<Entry>,
    },
}

impl Entry {
    fn all(items: &[Item]) -> Vec<Self> {
        let entries = |item: &Item| match *item {
            Item::System(ref listed) => {
                vec![Self::System {
                    name: listed.name,
                    label: listed.label.as_deref().map(Into::into),
                    fields: listed.value.fields(),
                }]
            }
            Item::Group(Group::Repeat { times }, ref items) => {
                vec![Self::Repeat { times, members: Self::all(items) }]
            }
            Item::Group(Group::Shuffle { seed }, ref items) => {
                vec![Self::Shuffle { seed, members: Self::all(items) }]
            }
            Item::Group(Group::Section { .. }, ref items) => Self::all(items),
        };
        items.iter().flat_map(entries).collect()
    }
}

/// Three ordered lists of systems. It runs exactly what it lists, in that order.
///
/// A section gives a name to some neighbouring systems, and never changes what runs. The `Display`
/// form is RON, with the systems of each section in its place. [`Schedule::outline`] keeps sections.
#[derive(Clone, Default)]
pub struct Schedule {
    stages: [Vec<Item>; 3],
    /// The lines of its files with bytes that are no text.
    damage: Vec<crate::Warning>,
}

impl Schedule {
    /// A schedule that does nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a system at the end of a stage.
    #[must_use]
    pub fn with<Kind>(mut self, stage: Stage, system: impl IntoSystem<Kind>) -> Self {
        self.stages[stage as usize].push(Item::of(system));
        self
    }

    /// The same, with a `name` for this one call. It then stands wherever a system's name may, and has its own row in
    /// a profile. It must not begin with a capital.
    #[must_use]
    pub fn with_named<Kind>(
        mut self,
        stage: Stage,
        name: &str,
        system: impl IntoSystem<Kind>,
    ) -> Self {
        let mut item = Item::of(system);
        if let Item::System(listed) = &mut item {
            listed.label = Some(name.into());
        }
        self.stages[stage as usize].push(item);
        self
    }

    /// Adds each stage of `systems` at the end of the same stage here, to be run `times` times over.
    #[must_use]
    pub fn with_repeat(self, times: u32, systems: Schedule) -> Self {
        self.with_group(Group::Repeat { times }, systems)
    }

    /// Adds each stage of `systems` at the end of the same stage here, to be run in a new order each
    /// time. Those that solve constraints shuffle these as well. Equal seeds give equal bits.
    #[must_use]
    pub fn with_shuffle(self, seed: u64, systems: Schedule) -> Self {
        self.with_group(Group::Shuffle { seed }, systems)
    }

    /// Adds each stage of `systems` at the end of the same stage here, as a section. Its `name` must
    /// not begin with a capital, as those of systems do.
    #[must_use]
    pub fn with_section(self, name: &str, systems: Schedule) -> Self {
        self.with_group(Group::Section { name: name.to_owned() }, systems)
    }

    fn with_group(mut self, kind: Group, systems: Schedule) -> Self {
        for (stage, items) in self.stages.iter_mut().zip(systems.stages) {
            if !items.is_empty() {
                stage.push(Item::Group(kind.clone(), items));
            }
        }
        self
    }

    /// Inserts `system` before the first system or section called `name`.
    pub fn insert_before<Kind>(&mut self, name: &str, system: impl IntoSystem<Kind>) -> Result<()> {
        self.splice(name, Place::Before, vec![Item::of(system)])
    }

    /// Inserts `system` after the first system or section called `name`.
    pub fn insert_after<Kind>(&mut self, name: &str, system: impl IntoSystem<Kind>) -> Result<()> {
        self.splice(name, Place::After, vec![Item::of(system)])
    }

    fn splice(&mut self, name: &str, place: Place, mut new: Vec<Item>) -> Result<()> {
        fn splice_in(items: &mut Vec<Item>, name: &str, place: Place, new: &mut Vec<Item>) -> bool {
            (0..items.len()).any(|index| match &mut items[index] {
                item if item.is_called(name) => {
                    let replaced = match place {
                        Place::Before => index..index,
                        Place::After => index + 1..index + 1,
                        Place::Instead => index..index + 1,
                    };
                    items.splice(replaced, new.drain(..));
                    true
                }
                Item::Group(_, items) => splice_in(items, name, place, new),
                Item::System(_) => false,
            })
        }
        self.expect_anchor(name)?;
        self.stages.iter_mut().any(|items| splice_in(items, name, place, &mut new));
        Ok(())
    }

    /// Removes every system or section called `name`.
    pub fn remove(&mut self, name: &str) -> Result<()> {
        fn remove_from(items: &mut Vec<Item>, name: &str) {
            items.retain_mut(|item| match item {
                item if item.is_called(name) => false,
                Item::Group(_, items) => {
                    remove_from(items, name);
                    !items.is_empty()
                }
                Item::System(_) => true,
            });
        }
        self.expect_anchor(name)?;
        self.stages.iter_mut().for_each(|items| remove_from(items, name));
        Ok(())
    }

    /// Whether it lists a system, or a call, with this `name`.
    pub fn contains(&self, name: &str) -> bool {
        self.callable().any(|listed| listed == name)
    }

    /// The names of its systems and calls.
    pub(crate) fn callable(&self) -> impl Iterator<Item = &str> {
        self.listed().flat_map(|(_, listed)| listed.names())
    }

    /// The names of its systems as they are listed, without writing repeats out.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.listed().map(|(_, listed)| listed.name)
    }

    /// The names of its sections, as they are listed.
    pub fn sections(&self) -> impl Iterator<Item = &str> {
        let groups = self.items().filter(|(_, item)| matches!(item, Item::Group(..)));
        groups.filter_map(|(_, group)| group.name())
    }

    /// The systems of the first section called `name`, in their stage.
    pub fn section(&self, name: &str) -> Result<Schedule> {
        let found = self.items().find(|(_, item)| item.name() == Some(name));
        let Some((stage, Item::Group(_, items))) = found else {
            return Err(Error::unknown("section", name, self.sections()));
        };
        let mut section = Self::new();
        section.stages[stage as usize].clone_from(items);
        Ok(section)
    }

    /// What a stage lists, with the systems of each section in its place, for an editor to show.
    /// [`Schedule::from_ron`] is the way back.
    pub fn entries(&self, stage: Stage) -> Vec<Entry> {
        Entry::all(&self.stages[stage as usize])
    }

    fn expect_anchor(&self, name: &str) -> Result<()> {
        let anchors = || self.items().flat_map(|(_, item)| item.names());
        if anchors().any(|anchor| anchor == name) {
            return Ok(());
        }
        Err(Error::unknown("system or section in the schedule", name, anchors()))
    }

    /// Every listed system once, in order.
    pub(crate) fn listed(&self) -> impl Iterator<Item = (Stage, &Listed<dyn AnySystem>)> {
        self.items().filter_map(|(stage, item)| match item {
            Item::System(listed) => Some((stage, listed)),
            Item::Group(..) => None,
        })
    }

    /// Every item in order, with each group before its members.
    fn items(&self) -> impl Iterator<Item = (Stage, &Item)> {
        let in_stage = |stage| {
            flatten(&self.stages[stage as usize]).into_iter().map(move |item| (stage, item))
        };
        Stage::ALL.into_iter().flat_map(in_stage)
    }
}

fn flatten(items: &[Item]) -> Vec<&Item> {
    let expanded = items.iter().flat_map(|item| match item {
        Item::System(_) => vec![item],
        Item::Group(_, items) => [vec![item], flatten(items)].concat(),
    });
    expanded.collect()
}

impl fmt::Debug for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
