//! Schedules as RON.

use std::{
    fmt::{self, Formatter},
    path::Path,
};

use super::{Entry, Group, Item, Place, Schedule, Stage, review};
use crate::{
    Error, Registry, Result, check, limits,
    listed::Listed,
    text::{self, Call, Node, Source},
};

impl Schedule {
    /// Reads a schedule from a file.
    pub fn load(path: impl AsRef<Path>, registry: &Registry) -> Result<Self> {
        Self::read_file(&Source::read(path.as_ref(), registry.files())?, registry)
    }

    /// Reads a schedule from text. Errors give `name` as the file.
    pub fn from_ron(name: &str, text: &str, registry: &Registry) -> Result<Self> {
        Self::read(&Source::from_text(name, text, registry.files())?, registry)
    }

    /// The schedule as RON with its sections. One that holds just what the section of its name in the
    /// standard schedule does takes one line: its name, and its first and last system as a comment.
    pub fn outline(&self, registry: &Registry) -> String {
        fmt::from_fn(|f| write_stages(f, self, Some(registry.standard_schedule()))).to_string()
    }

    /// The same schedule, whose warnings give the lines of its `Display` form in a file called `name`.
    pub(crate) fn as_printed(&self, name: &str, registry: &Registry) -> Result<Self> {
        fn place(items: &mut [Item], lines: &mut dyn Iterator<Item = Node>) -> Result<()> {
            for item in items {
                if let Item::Group(Group::Section { .. }, members) = item {
                    place(members, lines)?;
                } else if let Some(line) = lines.next() {
                    let mut call = Call::read(&line)?;
                    match item {
                        Item::Group(_, members) => {
                            place(members, &mut call.take_required("systems")?.list()?.into_iter())?
                        }
                        Item::System(listed) => listed.origin = Some(call),
                    }
                }
            }
            Ok(())
        }
        let (mut printed, text) = (self.clone(), self.to_string());
        let mut call = Call::read(&Source::from_text(name, &text, registry.files())?)?;
        for (stage, items) in Stage::ALL.into_iter().zip(&mut printed.stages) {
            place(items, &mut call.take_required(stage.name())?.list()?.into_iter())?;
        }
        Ok(printed)
    }

    pub(crate) fn read_file(root: &Node, registry: &Registry) -> Result<Self> {
        let mut schedule = Self::read(root, registry)?;
        schedule.damage.extend_from_slice(&root.source().damage);
        Ok(schedule)
    }

    /// Reads `Schedule(…)`, `Standard(…)` or `File("…")`.
    pub(crate) fn read(node: &Node, registry: &Registry) -> Result<Self> {
        if let Some(path) = Call::file_path(node)? {
            return Self::read_file(&Source::include(&path)?, registry);
        }
        let mut call = Call::read(node)?;
        text::take_version(&mut call)?;
        let schedule = match call.name() {
            "Schedule" | "" => read_stages(&mut call, registry)?,
            "Standard" => read_changes(&mut call, registry)?,
            other => {
                let known = ["Schedule", "Standard", "File"];
                return Err(call.blame(Error::unknown("kind of schedule", other, known)));
            }
        };
        schedule.check(1).map_err(|error| call.blame(error))?;
        Ok(schedule)
    }
}

fn read_stages(call: &mut Call, registry: &Registry) -> Result<Schedule> {
    call.allow_only(&["version", "frame_start", "substep", "frame_end"])?;
    let mut schedule = Schedule::new();
    for stage in Stage::ALL {
        if let Some(list) = call.take(stage.name()) {
            schedule.stages[stage as usize] = read_items(&list, registry)?;
        }
    }
    Ok(schedule)
}

/// The standard schedule, with systems added, then left out, then replaced.
fn read_changes(call: &mut Call, registry: &Registry) -> Result<Schedule> {
    call.allow_only(&["version", "before", "after", "replace", "without"])?;
    let mut schedule = registry.printed_schedule();
    let splice = |schedule: &mut Schedule, lists: Option<Node>, place| {
        for (name, key, list) in lists.map_or(Ok(Vec::new()), |lists| lists.entries())? {
            let items = read_items(&list, registry)?;
            schedule.splice(&name, place, items).map_err(|error| key.blame(error))?;
        }
        Ok(())
    };
    splice(&mut schedule, call.take("before"), Place::Before)?;
    splice(&mut schedule, call.take("after"), Place::After)?;
    for name in call.take("without").map_or(Ok(Vec::new()), |names| names.list())? {
        schedule.remove(&name.parse::<String>()?).map_err(|error| name.blame(error))?;
    }
    splice(&mut schedule, call.take("replace"), Place::Instead)?;
    Ok(schedule)
}

fn read_items(list: &Node, registry: &Registry) -> Result<Vec<Item>> {
    let (mut items, mut calls) = (Vec::new(), 0);
    list.refuse_more(limits::CALLS_PER_STAGE, "system calls in a stage")?;
    for node in list.list()? {
        let item = read_item(Call::read(&node)?, registry)?;
        let count = review::count_calls(std::slice::from_ref(&item), 0);
        calls = count
            .and_then(|count| review::check_calls(calls + count))
            .map_err(|error| node.blame(error))?;
        items.push(item);
    }
    Ok(items)
}

fn read_item(mut call: Call, registry: &Registry) -> Result<Item> {
    let kind = match call.name() {
        "Repeat" => {
            call.allow_only(&["times", "systems"])?;
            let rule = check::between(1, limits::CALLS_PER_STAGE as u32);
            let times = call.take_checked("times", rule)?;
            Group::Repeat { times: times.ok_or_else(|| call.missing("times"))? }
        }
        "Shuffle" => {
            call.allow_only(&["seed", "systems"])?;
            Group::Shuffle { seed: call.take_value("seed")?.unwrap_or(0) }
        }
        "Section" if registry.system_named("Section").is_err() => {
            call.allow_only(&["name", "systems"])?;
            let written = call.take_required("name")?;
            let name: String = written.parse()?;
            if !call.has("systems") {
                let standard = registry.printed_schedule().section(&name);
                let items = standard.map_err(|error| written.blame(error))?.stages.concat();
                return Ok(Item::Group(Group::Section { name }, items));
            }
            Group::Section { name }
        }
        _ => return read_system(call, registry),
    };
    Ok(Item::Group(kind, read_items(&call.take_required("systems")?, registry)?))
}

fn read_system(mut call: Call, registry: &Registry) -> Result<Item> {
    let name = &call.name().to_owned();
    let entry = registry.system_named(name).map_err(|error| call.blame(error))?;
    let has_own_name = entry.field_names().contains(&"name");
    let label: Option<String> = if has_own_name { None } else { call.take_value("name")? };
    if let Ok(component) = registry.component_named(name) {
        let mut foreign = component.field_names();
        foreign.retain(|field| !entry.field_names().contains(field));
        if let Some(key) = call.key_among(&foreign) {
            let field = key.text();
            return Err(key.error(format!(
                "`{field}` is a field of the component {name}, not of the system: \
                 give it on the entity"
            )));
        }
    }
    Ok(Item::System(Listed { label: label.map(Into::into), ..entry.list(call)? }))
}

impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_stages(f, self, None)
    }
}

/// Sections are kept only if there is a `standard` schedule to compare them with.
fn write_stages(f: &mut Formatter<'_>, own: &Schedule, standard: Option<&Schedule>) -> fmt::Result {
    writeln!(f, "Schedule(")?;
    for (stage, items) in Stage::ALL.into_iter().zip(&own.stages) {
        if items.is_empty() {
            writeln!(f, "    {}: [],", stage.name())?;
        } else {
            writeln!(f, "    {}: [", stage.name())?;
            write_items(f, items, "        ", standard)?;
            writeln!(f, "    ],")?;
        }
    }
    write!(f, ")")
}

fn write_items(
    f: &mut Formatter<'_>,
    items: &[Item],
    indent: &str,
    standard: Option<&Schedule>,
) -> fmt::Result {
    items.iter().try_for_each(|item| {
        let (head, items) = match item {
            Item::System(listed) => {
                let call = listed.value.to_ron();
                return match (&listed.label, call.split_once('(')) {
                    (Some(label), Some((name, ")"))) => {
                        writeln!(f, "{indent}{name}(name: {label:?}),")
                    }
                    (Some(label), Some((name, fields))) => {
                        writeln!(f, "{indent}{name}(name: {label:?}, {fields},")
                    }
                    _ => writeln!(f, "{indent}{call},"),
                };
            }
            Item::Group(Group::Repeat { times }, items) => {
                (format!("Repeat(times: {times}"), items)
            }
            Item::Group(Group::Shuffle { seed }, items) => (format!("Shuffle(seed: {seed}"), items),
            Item::Group(Group::Section { name }, items) => {
                let Some(standard) = standard else { return write_items(f, items, indent, None) };
                let head = format!("Section(name: {name:?}");
                if let Some(range) = standard_range(name, items, standard) {
                    return writeln!(f, "{indent}{:29} // {range}", head + "),");
                }
                (head, items)
            }
        };
        if items.is_empty() {
            return writeln!(f, "{indent}{head}, systems: []),");
        }
        writeln!(f, "{indent}{head}, systems: [")?;
        write_items(f, items, &format!("{indent}    "), standard)?;
        writeln!(f, "{indent}]),")
    })
}

/// The first and the last system of the standard section `name`, if it holds just these `items`.
fn standard_range(name: &str, items: &[Item], standard: &Schedule) -> Option<String> {
    let section = standard.section(name).ok()?;
    let (first, last) = (section.names().next()?, section.names().skip(1).last());
    let is_same = Entry::all(&section.stages.concat()) == Entry::all(items);
    is_same.then(|| last.map_or(first.to_owned(), |last| format!("{first} to {last}")))
}
