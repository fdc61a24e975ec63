//! How a scene is stepped, apart from what is in it: its settings, its schedule and the systems that are off.

use std::collections::{BTreeMap, BTreeSet};

use pbd2d::Result;

use super::{Draft, Path, quote, tree::Value};

/// Values are RON on one line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tuning {
    pub settings: BTreeMap<String, String>,
    pub schedule: Option<String>,
    pub switched_off: BTreeSet<String>,
}

impl Tuning {
    /// The changes that two sides have made to this one, unless both have changed one thing differently.
    pub fn merged(&self, ours: &Self, theirs: &Self) -> Option<Self> {
        fn pick<T: PartialEq>(base: T, ours: T, theirs: T) -> Option<T> {
            if ours == base {
                Some(theirs)
            } else {
                (theirs == base || theirs == ours).then_some(ours)
            }
        }
        let mut settings = BTreeMap::new();
        for name in ours.settings.keys().chain(theirs.settings.keys()) {
            let [base, ours, theirs] = [self, ours, theirs].map(|side| side.settings.get(name));
            settings.extend(pick(base, ours, theirs)?.map(|value| (name.clone(), value.clone())));
        }
        // A switch is about the schedule that it was made in.
        let [base, ours, theirs] =
            [self, ours, theirs].map(|side| (&side.schedule, &side.switched_off));
        let (schedule, switched_off) = pick(base, ours, theirs)?;
        Some(Self { settings, schedule: schedule.clone(), switched_off: switched_off.clone() })
    }

    /// The names of the settings in which it differs from another.
    pub fn changed_settings<'a>(&'a self, other: &'a Self) -> BTreeSet<&'a str> {
        let names = self.settings.keys().chain(other.settings.keys()).map(String::as_str);
        names.filter(|name| self.settings.get(*name) != other.settings.get(*name)).collect()
    }

    /// Where the settings and the schedule stand in which it differs from another.
    pub(super) fn changed_paths(&self, other: &Self) -> Vec<Path> {
        let settings = self.changed_settings(other).into_iter();
        let schedule = (self.schedule != other.schedule).then(|| Path::to("schedule"));
        settings.map(|name| Path::to("settings").field(name)).chain(schedule).collect()
    }

    /// What sets it apart from another, in a few words for each thing.
    pub fn differences(&self, other: &Self) -> Vec<String> {
        let changed = self.changed_settings(other).into_iter();
        let value = |name: &str| self.settings.get(name).map_or("default", String::as_str);
        let off =
            self.switched_off.difference(&other.switched_off).map(|name| format!("{name} off"));
        let schedule = (self.schedule != other.schedule).then(|| "its own schedule".to_owned());
        changed.map(|name| format!("{name} {}", value(name))).chain(off).chain(schedule).collect()
    }
}

/// The system that an action switches off before the first frame.
fn switched_off_by(action: Value<'_>) -> Option<String> {
    let is_first = action.get("time").is_none_or(|time| time.number() == Some(0.0));
    let is_off = action.name() == "Switch" && action.get("on")?.name() == "false";
    action.get("system").filter(|_| is_first && is_off)?.string()
}

impl Draft {
    pub fn tuning(&self) -> Tuning {
        let settings = self.text.items(&Path::to("settings"));
        Tuning {
            settings: settings
                .filter_map(|value| Some((value.key()?.to_owned(), value.compact())))
                .collect(),
            schedule: self.text.get(&Path::to("schedule")).map(Value::compact),
            switched_off: self
                .text
                .items(&Path::to("actions"))
                .filter_map(switched_off_by)
                .collect(),
        }
    }

    /// Everything but its tuning, without comments or layout.
    pub fn contents(&self) -> Vec<String> {
        let is_content =
            |field: &Value<'_>| !matches!(field.key(), Some("settings" | "schedule" | "actions"));
        let fields = self.text.root().items().filter(is_content);
        let actions =
            self.text.items(&Path::to("actions")).filter(|it| switched_off_by(*it).is_none());
        fields.chain(actions).map(|value| value.label() + &value.compact()).collect()
    }

    /// The part of the text that a path of `--set` leads into: a setting, an entity, a material or a section.
    pub fn part_for(&self, path: &str) -> Option<String> {
        let (first, rest) = path.split_once('.').unwrap_or((path, ""));
        let is_scheduled = matches!(first, "systems" | "passes");
        let section = self.text.root().get(if is_scheduled { "schedule" } else { first })?;
        if !matches!(first, "settings" | "entities" | "materials") {
            return Some(section.compact());
        }
        let is_meant = |item: &Value<'_>| {
            let after = item.key().and_then(|key| rest.strip_prefix(key));
            after.is_some_and(|after| after.is_empty() || after.starts_with(['.', '/']))
        };
        section.items().filter(is_meant).map(Value::compact).reduce(|all, next| all + &next)
    }

    /// Changes whatever differs from `new`, to just what `source` has written for it.
    pub fn retune(&mut self, new: &Tuning, source: &Self) -> Result<()> {
        let (old, settings) = (self.tuning(), Path::to("settings"));
        old.changed_paths(new).iter().try_for_each(|path| self.text.adopt(path, &source.text))?;
        if !old.settings.is_empty() && source.text.get(&settings).is_none() {
            self.text.remove_if_empty(&settings)?;
        }
        let mut switched = old.switched_off.symmetric_difference(&new.switched_off);
        switched.try_for_each(|system| self.switch(system, !new.switched_off.contains(system)))
    }

    /// A system is off by an action at the start, so that the saved scene runs as this one does.
    pub fn switch(&mut self, system: &str, is_on: bool) -> Result<()> {
        let actions = Path::to("actions");
        let find = |draft: &Self| {
            draft
                .text
                .items(&actions)
                .position(|it| switched_off_by(it).is_some_and(|own| own == system))
        };
        if !is_on && find(self).is_none() {
            let action = format!("Switch(system: {}, on: false)", quote(system));
            return self.text.insert(&actions, usize::MAX, &action);
        }
        while let Some(index) = find(self).filter(|_| is_on) {
            self.text.remove(&actions.index(index))?;
            self.text.remove_if_empty(&actions)?;
        }
        Ok(())
    }
}
