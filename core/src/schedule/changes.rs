//! What [`Scene::set`](crate::Scene::set) does to a schedule.

use super::{Group, Item, Schedule};
use crate::{
    Registry, Result, check, limits,
    listed::Listed,
    text::{Call, Change, Node, split_name},
};

impl Schedule {
    /// `path` is the name of a system or a call, and a field.
    pub(crate) fn with_field(
        mut self,
        path: &str,
        change: &Change,
        registry: &Registry,
    ) -> Result<Self> {
        let (name, path) = split_name("system in the schedule", path, self.callable())?;
        self.change_each(name, &mut |item, _| {
            let Item::System(listed) = item else { return Ok(()) };
            let entry = registry.system_named(listed.name)?;
            let call = Call::read(&change.read(listed.value.to_ron())?)?;
            let changed = entry.list(change.in_call(&call, path, &entry.description)?)?;
            *listed = Listed { value: changed.value, ..listed.clone() };
            Ok(())
        })?;
        Ok(self)
    }

    /// Repeats all that is called `name`. A `Repeat` that holds nothing else gets the new number.
    pub(crate) fn with_passes(mut self, name: &str, count: &Node) -> Result<Self> {
        self.expect_anchor(name)?;
        let times = count.parse()?;
        check::between(1, limits::CALLS_PER_STAGE as u32)(&times)
            .map_err(|error| count.blame(error))?;
        self.change_each(name, &mut |item, around| {
            match around {
                Some(Group::Repeat { times: own }) => *own = times,
                _ => *item = Item::Group(Group::Repeat { times }, vec![item.clone()]),
            }
            Ok(())
        })?;
        self.check(1).map(|()| self)
    }

    /// Visits each item of a name, with the group that it has to itself.
    fn change_each(&mut self, name: &str, change: Visit<'_>) -> Result<()> {
        self.stages.iter_mut().try_for_each(|items| change_in(items, None, name, change))
    }
}

type Visit<'a> = &'a mut dyn FnMut(&mut Item, Option<&mut Group>) -> Result<()>;

fn change_in(
    items: &mut [Item],
    around: Option<&mut Group>,
    name: &str,
    change: Visit<'_>,
) -> Result<()> {
    let mut around = around.filter(|_| items.len() == 1);
    items.iter_mut().try_for_each(|item| match item {
        item if item.is_called(name) => change(item, around.take()),
        Item::Group(group, items) => change_in(items, Some(group), name, change),
        Item::System(_) => Ok(()),
    })
}
