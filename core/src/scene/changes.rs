//! Replacing one value of a scene, by its path.

use std::any::{Any, TypeId};

use super::{Blueprint, Copies, Scene, load::setting_names};
use crate::{
    Description, Error, Registry, Result, Schedule, Value,
    text::{Call, Change, Node, split_name},
};

impl Scene {
    /// Replaces the value at `path` by `value`, which is RON. If that fails, nothing changes.
    ///
    /// | Path | Is |
    /// |---|---|
    /// | `settings.FIELD` | A setting |
    /// | `materials.NAME.FIELD`, `camera.FIELD` | A field of that section |
    /// | `entities.NAME.COMPONENT.FIELD` | A field of a component that the entity lists |
    /// | `systems.SYSTEM.FIELD` | A field of each call of a system, or of the calls with this name |
    /// | `passes.SYSTEM` | How often each of those calls, or a section, is repeated |
    /// | `schedule` | The whole schedule |
    ///
    /// A path may go on into the field, as in `entities.beam.Body.shape.points`.
    pub fn set(&mut self, path: &str, value: &str, registry: &Registry) -> Result<()> {
        let name = format!("set {path}");
        let outcome = Change::new(&name, value, registry)
            .and_then(|change| self.apply(path, &change, registry));
        outcome.map_err(|error| error.unless_in(&name).about(name))
    }

    fn apply(&mut self, path: &str, change: &Change, registry: &Registry) -> Result<()> {
        let (tables, fixed) =
            (registry.tables(), ["settings", "entities", "systems", "passes", "schedule"]);
        let (kind, path) =
            split_name("path", path, fixed.into_iter().chain(tables.sections.keys().copied()))?;
        let schedule = || self.schedule.clone().unwrap_or_else(|| registry.printed_schedule());
        match kind {
            "entities" => set_in_members(&mut self.root, path, change, registry)?,
            "systems" => self.schedule = Some(schedule().with_field(path, change, registry)?),
            "passes" => self.schedule = Some(schedule().with_passes(path, change.value())?),
            "schedule" if path.is_empty() => {
                self.schedule = Some(Schedule::read(change.value(), registry)?)
            }
            "schedule" => {
                return Err(Error::input(
                    "its parts are `systems.SYSTEM.FIELD` and `passes.SYSTEM`",
                ));
            }
            "settings" => {
                let (field, _) = split_name("setting", path, setting_names(registry))?;
                for entry in
                    tables.settings.values().filter(|entry| entry.field_names().contains(&field))
                {
                    let call = Call::read(&self.written(entry.type_id, change, registry)?)?;
                    self.settings.push(entry.parse(&change.in_call(
                        &call,
                        path,
                        &entry.description,
                    )?)?);
                }
            }
            section => {
                let (type_id, read) = tables.sections[section];
                let text = change.in_text(&self.written(type_id, change, registry)?, path)?;
                self.settings.push(read(&change.read(text)?)?);
            }
        }
        Ok(())
    }

    /// The setting of this type that the scene ends up with.
    fn written(&self, type_id: TypeId, change: &Change, registry: &Registry) -> Result<Node> {
        let mut all = registry.tables().defaults.iter().chain(&self.settings);
        let found = all.rfind(|setting| (&***setting as &dyn Any).type_id() == type_id);
        text_of(found.and_then(|setting| setting.written()), change)
    }
}

fn text_of(written: Option<String>, change: &Change) -> Result<Node> {
    change.read(
        written.ok_or_else(|| {
            Error::input("its type cannot be written as RON; see `Value::written`")
        })?,
    )
}

fn set_in_members(
    group: &mut Blueprint,
    path: &str,
    change: &Change,
    registry: &Registry,
) -> Result<()> {
    let mut members = Vec::new();
    list_members(group, ("", &[]), &mut members);
    let (name, path) = split_name("entity", path, members.iter().map(|member| &*member.0))?;
    let route =
        members.iter().filter(|member| member.0 == name).take(1).flat_map(|member| &member.1);
    let entity = route.fold(group, |group, index| &mut group.children[*index].blueprint);

    let names = entity.components.iter().map(|listed| listed.name);
    let (name, path) = split_name(
        "component of the entity",
        path,
        names.chain(entity.copies.as_ref().map(|_| "Copies")),
    )?;
    if let (Some(copies), "Copies") = (&mut entity.copies, name) {
        let call = Call::read(&text_of(copies.written(), change)?)?;
        *copies = change.in_call(&call, path, &Description::of::<Copies>())?.parse(&[])?;
        return Ok(());
    }
    let (entry, mut components) = (registry.component_named(name)?, entity.components.clone());
    for listed in components.iter_mut().filter(|listed| listed.name == name) {
        let call = listed
            .origin
            .clone()
            .map_or_else(|| Call::read(&text_of(listed.value.written(), change)?), Ok)?;
        *listed = entry.list(change.in_call(&call, path, &entry.description)?)?;
    }
    entity.components = components;
    Ok(())
}

/// Adds the full name of each entity within a group, with the indices that lead to it.
fn list_members(
    group: &Blueprint,
    (prefix, route): (&str, &[usize]),
    members: &mut Vec<(String, Vec<usize>)>,
) {
    for (index, child) in group.children.iter().enumerate() {
        let (name, route) = (format!("{prefix}{}", child.name), [route, &[index]].concat());
        list_members(&child.blueprint, (&format!("{name}/"), &route), members);
        members.push((name, route));
    }
}
