//! Turns blueprints into entities: checks them, counts them, names them, then builds in phases.

use std::collections::HashMap;

use glam::DVec2;

use super::{
    blueprint::{Blueprint, Child, Copies},
    component::{AnyComponent, Build, Phase, Shared},
};
use crate::{
    Error, Id, Result, Value, World, check, limits, listed::Listed, text::Call, world::Member,
};

impl World {
    /// Adds an entity while running, and returns its id, or that of its first copy or patch.
    ///
    /// If the blueprint is wrong or the name is taken, the world stays as it was.
    pub fn spawn(&mut self, name: &str, blueprint: &Blueprint) -> Result<Id> {
        let created = members(self, &Blueprint::new().with_member(name, blueprint.clone()))?;
        self.announce(&created);
        Ok(created[0])
    }

    /// As [`World::spawn`], for what needs no name of its own. It is called `#` and a number.
    pub fn spawn_nameless(&mut self, blueprint: &Blueprint) -> Result<Id> {
        let mut names = (self.roster.next()..).map(|number| format!("#{number}"));
        self.spawn(&names.find(|name| !self.roster.is_taken(name)).unwrap_or_default(), blueprint)
    }
}

/// Builds the members of `group` at the top of the world.
pub(super) fn members(world: &mut World, group: &Blueprint) -> Result<Vec<Id>> {
    let measure = |world: &World, points| {
        measure_members(group, Size { entities: world.ids().len() as u64, points, bytes: 0 }, 0)
    };
    // Counting the points present would make each spawn cost as much as the world is large.
    let estimate = world.most_points.and_then(|points| measure(world, points).ok());
    let size = estimate.map_or_else(|| measure(world, world.workload()), Ok)?;
    world.most_points = Some(size.points);
    let remarks = world.remarks.clone();
    let built = world.transaction(|world, created| {
        let mut plans = Vec::new();
        create_members(world, group, None, created, &mut plans)?;
        build_components(world, created, &plans)
    });
    built.inspect_err(|_| world.remarks = remarks)
}

/// Builds the components of `blueprint` on an entity that exists.
pub(super) fn components(world: &mut World, id: Id, blueprint: &Blueprint) -> Result<()> {
    if !blueprint.children.is_empty() || blueprint.copies.is_some() {
        return Err(Error::input("members and copies cannot be added to an entity; spawn them"));
    }
    let child = Child {
        name: world.name(id).unwrap_or_default().to_owned(),
        origin: None,
        blueprint: blueprint.clone(),
    };
    let size = measure(&child, 0)?;
    check::require(size.entities == 1, "its shape must be one patch", &size.entities)?;
    if size.points > 0 {
        world.most_points =
            Some(Size { points: size.points + world.workload(), ..size }.within_limits()?.points);
    }
    build_components(world, &[id], &[(blueprint, 0)])
}

#[derive(Clone, Copy)]
struct Size {
    entities: u64,
    points: u64,
    /// Of text, with copies written out. Each copy may keep its own list of pairs or keys.
    bytes: u64,
}

impl Size {
    fn within_limits(self) -> Result<Self> {
        let counts = [
            (self.points, limits::POINTS, "points"),
            (self.entities, limits::ENTITIES, "entities"),
            (self.bytes, limits::COPIED_BYTES, "bytes of text with its copies written out"),
        ];
        match counts.into_iter().find(|(count, limit, _)| count > limit) {
            Some((count, limit, what)) => Err(Error::input(format!(
                "this makes {count} {what}, more than the limit of {limit}"
            ))),
            None => Ok(self),
        }
    }
}

/// Checks the members of `group`, and adds their size to `size`.
fn measure_members(group: &Blueprint, mut size: Size, depth: usize) -> Result<Size> {
    let rule = format_args!("groups must not nest deeper than {}", limits::NESTING);
    check::require(depth <= limits::NESTING, rule, &depth)?;
    for child in &group.children {
        let about = |error| child.blame(error).about(format!("entity {:?}", child.name));
        let one = measure(child, depth).map_err(about)?;
        let copies = child.blueprint.copies.as_ref().map_or(1, Copies::total);
        size.entities = size.entities.saturating_add(one.entities.saturating_mul(copies));
        size.points = size.points.saturating_add(one.points.saturating_mul(copies));
        size.bytes = size.bytes.saturating_add(one.bytes.saturating_mul(copies));
        size.within_limits().map_err(about)?;
    }
    Ok(size)
}

fn measure(child: &Child, depth: usize) -> Result<Size> {
    check::require(!child.name.is_empty(), "a name must not be empty", &child.name)?;
    child.blueprint.copies.check().map_err(|error| error.about("Copies"))?;
    let mut size = Size { entities: 1, points: 0, bytes: 0 };
    for component in &child.blueprint.components {
        component.value.check().map_err(|error| component.blame(error))?;
        size.points = size.points.saturating_add(component.value.point_count());
        size.bytes += component.origin.as_ref().map_or(0, Call::bytes);
        size.within_limits().map_err(|error| component.blame(error))?;
    }
    let patches = child.blueprint.patch_count() as u64;
    if patches > 1 && !child.blueprint.children.is_empty() {
        return Err(Error::input(format!(
            "its shape has {patches} patches, so it cannot be a group; make the body a member"
        )));
    }
    (size.entities, size.bytes) = (patches, size.bytes.saturating_mul(patches));
    measure_members(&child.blueprint, size, depth + 1)
}

/// What one entity is built from: a blueprint, and the number of one of its patches.
type Plan<'a> = (&'a Blueprint, usize);

fn create_members<'a>(
    world: &mut World,
    group: &'a Blueprint,
    parent: Option<Id>,
    created: &mut Vec<Id>,
    plans: &mut Vec<Plan<'a>>,
) -> Result<()> {
    let prefix =
        parent.and_then(|id| world.name(id)).map_or(String::new(), |name| format!("{name}/"));
    for child in &group.children {
        let patches = child.blueprint.patch_count();
        let mut create = |name: String, offset| {
            (0..patches).try_for_each(|patch| {
                let name = match patches {
                    1 => name.as_str().into(),
                    _ => format!("{name}#{}", patch + 1).into(),
                };
                let member = Member { name, parent, offset, whole: None };
                let id = world.create(member).map_err(|error| child.blame(error))?;
                created.push(id);
                plans.push((&child.blueprint, patch));
                create_members(world, &child.blueprint, Some(id), created, plans)
            })
        };
        match &child.blueprint.copies {
            None => create(format!("{prefix}{}", child.name), DVec2::ZERO)?,
            Some(copies) => copies.offsets().zip(1_u64..).try_for_each(|(offset, number)| {
                create(format!("{prefix}{}#{number}", child.name), offset)
            })?,
        }
    }
    Ok(())
}

fn build_components(world: &mut World, ids: &[Id], plans: &[Plan<'_>]) -> Result<()> {
    for phase in
        [Phase::Placement, Phase::Geometry, Phase::Constraints, Phase::Links, Phase::Review]
    {
        let mut shared: HashMap<(*const Listed<_>, usize), Shared> = HashMap::new();
        let mut about = HashMap::new();
        for (&id, &(blueprint, patch)) in ids.iter().zip(plans) {
            let mut components: Vec<_> = blueprint.components.iter().collect();
            components.retain(|component| component.value.phase() == phase);
            // The order in the file must not matter, even within a phase.
            components.sort_by_key(|component| component.name);
            for component in components {
                let shared = shared.entry((component, patch)).or_default();
                let (about, warnings, needs) = (&mut about, Vec::new(), vec![component.name]);
                let build = Build {
                    world,
                    id,
                    patch,
                    listed: blueprint,
                    shared,
                    about,
                    warnings,
                    needs,
                    doubt: None,
                };
                build_component(component, build)?;
            }
        }
    }
    Ok(())
}

fn build_component(component: &Listed<dyn AnyComponent>, mut build: Build<'_>) -> Result<()> {
    let outcome = component.value.build(&mut build);
    let Build { world, id, warnings, needs, doubt, .. } = build;

    let roster = world.roster.clone();
    let name = roster.get(id).map_or("", |member| &member.name);
    let blame = |error| component.blame(error).about(format!("entity {name:?}"));
    outcome.map_err(blame)?;
    warnings.into_iter().for_each(|warning| world.remarks.warn(|| blame(warning)));
    doubt.into_iter().for_each(|doubt| world.remarks.doubt(id, component, doubt));
    needs.into_iter().for_each(|feature| world.remarks.need(feature, blame));
    Ok(())
}
