//! The schedule as lines that can be changed and moved.
//!
//! A scene may say `Standard(…)`, name a file or say nothing. Its first edit writes the sections out, one a line,
//! and only a section that is edited has its systems written.

use pbd2d::{Error, Registry, Result, Schedule, Simulation, Stage};

use super::{Draft, Form, Path, Text, forms::kinds, tree::Value};

/// A schedule that runs. A route is the index of a stage, then that of one of its members, and so on.
pub struct Outline {
    /// With every section written out.
    full: Text,
    /// With those of the standard schedule by their names alone.
    short: String,
    /// From the top down, with each group before its members.
    pub lines: Vec<Line>,
    registry: Registry,
}

pub struct Line {
    pub route: Vec<usize>,
    pub kind: LineKind,
    pub title: String,
    /// How many members it has.
    pub members: usize,
    /// The name that a call has been given.
    label: Option<String>,
}

impl Line {
    /// Those by which it can be switched off, with its own first.
    fn names(&self) -> impl Iterator<Item = &str> {
        let system = if let LineKind::System(name, _) = self.kind { Some(name) } else { None };
        self.label.as_deref().into_iter().chain(system)
    }

    pub fn is_on(&self, simulation: &Simulation) -> bool {
        self.names().all(|name| simulation.is_on(name))
    }

    /// The name that its switch works on: one that keeps it off, or else its own.
    pub fn switch(&self, simulation: &Simulation) -> Option<&str> {
        self.names().find(|name| !simulation.is_on(name)).or(self.names().next())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    Stage,
    Section,
    /// A `Repeat` or a `Shuffle`.
    Group,
    /// With how many lines of that system come before it.
    System(&'static str, usize),
}

fn written_out(schedule: &Schedule, registry: &Registry) -> Result<Text> {
    let mut bare = registry.clone();
    *bare.standard_schedule_mut() = Schedule::new();
    Text::parse(schedule.outline(&bare))
}

/// Within the value of `schedule`.
fn path_of(route: &[usize]) -> Path {
    let Some((stage, rest)) = route.split_first() else { return Path::default() };
    let stage = Path::to(Stage::ALL.get(*stage).map_or("", |stage| stage.name()));
    let mut rest = rest.iter();
    let first = rest.next().map_or(stage.clone(), |index| stage.index(*index));
    rest.fold(first, |path, index| path.field("systems").index(*index))
}

/// That of the list of a stage's or a group's members, within the scene.
fn list_of(route: &[usize]) -> Path {
    let path = Path::to("schedule").join(&path_of(route));
    if route.len() == 1 { path } else { path.field("systems") }
}

fn split(route: &[usize]) -> Result<(&[usize], usize)> {
    match route {
        [parent @ .., index] if !parent.is_empty() => Ok((parent, *index)),
        _ => Err(Error::input("a stage stays where it is")),
    }
}

impl Outline {
    pub fn of(schedule: &Schedule, registry: &Registry) -> Result<Self> {
        let full = written_out(schedule, registry)?;
        let short = Text::parse(schedule.outline(registry))?.root().compact();
        let (mut lines, mut names) = (Vec::new(), schedule.names());
        for (index, stage) in full.root().items().enumerate() {
            let (title, members) =
                (stage.key().unwrap_or_default().replace('_', " "), stage.items().len());
            lines.push(Line {
                route: vec![index],
                kind: LineKind::Stage,
                title,
                members,
                label: None,
            });
            add_lines(stage, &[index], &mut names, &mut lines);
        }
        // A system may have a field of its own that is called `name`.
        for line in &mut lines {
            line.label.take_if(|label| !schedule.contains(label));
        }
        Ok(Self { full, short, lines, registry: registry.clone() })
    }

    /// The schedule of a simulation that it outlines, without the lines that are switched off.
    pub fn running(&self, simulation: &Simulation) -> Result<Schedule> {
        let mut schedule = simulation.schedule().clone();
        for name in self.lines.iter().flat_map(Line::names) {
            if !simulation.is_on(name) && schedule.contains(name) {
                schedule.remove(name)?;
            }
        }
        Ok(schedule)
    }

    pub fn line(&self, route: &[usize]) -> Option<&Line> {
        self.within(route).first().filter(|line| line.route == route)
    }

    /// The line at `route` and all that it holds.
    pub fn within(&self, route: &[usize]) -> &[Line] {
        let later = &self.lines[self.lines.partition_point(|line| *line.route < *route)..];
        &later[..later.partition_point(|line| line.route.starts_with(route))]
    }

    /// The lines that a stage or a group holds itself. An empty route gives the stages.
    pub fn members(&self, route: &[usize]) -> impl DoubleEndedIterator<Item = &Line> {
        let depth = route.len() + 1;
        self.within(route).iter().filter(move |line| line.route.len() == depth)
    }

    /// The settings of a line. Call [`Draft::write_out`] before any of them is set.
    pub fn form(&self, route: &[usize]) -> Option<Form> {
        let call = self.full.get(&path_of(route)).filter(|_| route.len() > 1)?;
        let mut known = self.registry.systems().cloned().chain(kinds::of_groups());
        let mut kind = known.find(|kind| kind.name == call.name())?;
        if call.get("name").is_some() && kind.fields.iter().all(|field| field.name != "name") {
            kind.fields.extend(kinds::label());
        }
        let path = Path::to("schedule").join(&path_of(route));
        Some(Form::new(&kind, &path, |field| call.get(field).map(|value| (value, true))))
    }
}

fn add_lines(
    list: Value<'_>,
    parent: &[usize],
    names: &mut dyn Iterator<Item = &'static str>,
    lines: &mut Vec<Line>,
) {
    for (index, call) in list.items().enumerate() {
        let route = [parent, &[index]].concat();
        let field =
            |name| call.get(name).map(|value| value.string().unwrap_or_else(|| value.compact()));
        let members =
            call.get("systems").filter(|_| ["Section", "Repeat", "Shuffle"].contains(&call.name()));
        let (kind, title) = match (members.map(|_| call.name()), field("name")) {
            (Some("Section"), name) => (LineKind::Section, name.unwrap_or_default()),
            (Some("Repeat"), _) => {
                (LineKind::Group, format!("Repeat {} times", field("times").unwrap_or_default()))
            }
            (Some(name), _) => (LineKind::Group, name.to_owned()),
            (None, label) => {
                let name = names.next().unwrap_or_default();
                let last = lines.iter().rev().find_map(|line| match line.kind {
                    LineKind::System(own, nth) if own == name => Some(nth),
                    _ => None,
                });
                let kind = LineKind::System(name, last.map_or(0, |nth| nth + 1));
                (kind, label.map_or(name.to_owned(), |label| format!("{name} ({label})")))
            }
        };
        lines.push(Line {
            route: route.clone(),
            kind,
            title,
            members: members.map_or(0, |it| it.items().len()),
            label: field("name").filter(|_| members.is_none()),
        });
        members.into_iter().for_each(|members| add_lines(members, &route, names, lines));
    }
}

impl Draft {
    /// Makes sure that the text lists the line at `route`, with its members.
    pub fn write_out(&mut self, outline: &Outline, route: &[usize]) -> Result<()> {
        let top = Path::to("schedule");
        let is_listed = self.text.get(&top).is_some_and(|own| {
            let read = Schedule::from_ron("", &own.compact(), &outline.registry);
            let full = || read.and_then(|schedule| written_out(&schedule, &outline.registry));
            matches!(own.name(), "Schedule" | "")
                && full().is_ok_and(|full| full.source() == outline.full.source())
        });
        if !is_listed {
            self.text.set(&top, &outline.short)?;
        }
        for depth in 2..=route.len() {
            let path = path_of(&route[..depth]).field("systems");
            if let (Some(members), None) =
                (outline.full.get(&path), self.text.get(&top.join(&path)))
            {
                self.text.set(&top.join(&path), &members.compact())?;
            }
        }
        Ok(())
    }

    /// Adds a system, so that its route is `route`.
    pub fn add_line(&mut self, outline: &Outline, route: &[usize], system: &str) -> Result<()> {
        let (parent, index) = split(route)?;
        self.write_out(outline, parent)?;
        self.text.insert(&list_of(parent), index, &format!("{system}()"))
    }

    pub fn remove_line(&mut self, outline: &Outline, route: &[usize]) -> Result<()> {
        let (parent, index) = split(route)?;
        self.write_out(outline, parent)?;
        self.text.remove(&list_of(parent).index(index))
    }

    /// Puts a line in a `Repeat` of its own.
    pub fn repeat_line(&mut self, outline: &Outline, route: &[usize]) -> Result<()> {
        let (parent, index) = split(route)?;
        self.write_out(outline, parent)?;
        self.text.insert(&list_of(parent), index, "Repeat(times: 2, systems: [])")?;
        self.text.shift(&list_of(parent).index(index + 1), &list_of(route), 0)
    }

    /// Moves a line to just before the one at `to`, which may be past the end of its list. Returns its new route.
    pub fn move_line(
        &mut self,
        outline: &Outline,
        from: &[usize],
        to: &[usize],
    ) -> Result<Vec<usize>> {
        let ((parent, index), (new_parent, _)) = (split(from)?, split(to)?);
        if new_parent.starts_with(from) {
            return Err(Error::input("a group cannot go into itself"));
        }
        let mut route = to.to_vec();
        if let Some(later) =
            route.get_mut(parent.len()).filter(|own| to.starts_with(parent) && **own > index)
        {
            *later -= 1;
        }
        if route != from {
            self.write_out(outline, parent)?;
            self.write_out(outline, new_parent)?;
            let (new_parent, new_index) = split(&route)?;
            self.text.shift(&list_of(parent).index(index), &list_of(new_parent), new_index)?;
        }
        Ok(route)
    }
}
