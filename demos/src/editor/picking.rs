//! What is at a place in a running world, and which entity of the text that is.

use std::collections::HashSet;

use pbd2d::{
    Id, Probe, World,
    body::{Loose, lineage},
    glam::DVec2,
    state::{HalfPlane, Kinematic, Points, RenderMesh},
};

use super::{Draft, names::stems};

/// What covers `place` or else comes within `reach` of it, from front to back.
pub fn things_at(world: &World, place: DVec2, reach: f64) -> Vec<Id> {
    let is_around = |id: &Id| {
        let Some((loose, points)) = world.get::<Loose>(*id).zip(world.get::<Points>(*id)) else {
            return false;
        };
        points.positions().iter().any(|at| at.distance(place) < reach + 2.0 * loose.radius)
    };
    let (covering, mut all) =
        (world.entities_at(place), world.entities_in_box(place - reach, place + reach));
    all.extend(world.ids().filter(is_around));
    let is_behind =
        |id: Id| (world.get::<HalfPlane>(id).is_some(), world.get::<Loose>(id).is_some());
    all.sort_by_key(|id| (is_behind(*id), !covering.contains(id), std::cmp::Reverse(*id)));
    all.dedup();
    all
}

/// The point of a body that is nearest to `place`, and where it is.
pub fn nearest_point(world: &World, body: Id, place: DVec2) -> Option<(u32, DVec2)> {
    let points = world.get::<Points>(body)?;
    let all = (0..).zip(points.positions().iter().copied());
    all.min_by(|a, b| a.1.distance(place).total_cmp(&b.1.distance(place)))
}

/// The points of a body or an obstacle.
pub fn places_of(world: &World, id: Id) -> Vec<DVec2> {
    let of_obstacle = || Some(world.get::<Kinematic>(id)?.positions().to_vec());
    world
        .get::<Points>(id)
        .map(|it| it.positions().to_vec())
        .or_else(of_obstacle)
        .unwrap_or_default()
}

/// The lines along which a body or an obstacle is seen to end. One that has none gives the box around it.
pub fn outlines_of(world: &World, id: Id) -> Vec<Vec<DVec2>> {
    let places = places_of(world, id);
    let mesh = world.get::<RenderMesh>(id).filter(|mesh| mesh.vertices().len() == places.len());
    match mesh.filter(|_| world.get::<Loose>(id).is_none()) {
        Some(mesh) => {
            let runs = mesh.outlines().chain(mesh.polylines());
            runs.map(|run| run.iter().map(|at| places[*at as usize]).collect()).collect()
        }
        None => Vec::from_iter(extent(places).map(|[min, max]| corners(min, max))),
    }
}

/// The lower left and the upper right of the box around some places.
pub fn extent(places: impl IntoIterator<Item = DVec2>) -> Option<[DVec2; 2]> {
    places.into_iter().map(|at| [at; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

/// The closed line around a box.
pub fn corners(from: DVec2, to: DVec2) -> Vec<DVec2> {
    vec![from, from.with_x(to.x), to, from.with_y(to.y), from]
}

impl Draft {
    /// The route to the entity that `id` was built from, unless that is in another file or was made while running.
    pub fn route_of(&self, world: &World, id: Id) -> Option<Vec<String>> {
        let lineage = Vec::from_iter(lineage(world, world.ancestor(id)));
        let (mut route, mut prefix) = (Vec::new(), String::new());
        for id in lineage.into_iter().rev() {
            let full = world.name(id)?;
            let own = full.strip_prefix(&prefix)?;
            let names =
                self.entity(&route).map_or_else(|| self.names().collect(), |group| group.members);
            let name = stems(own).find(|stem| names.contains(stem))?;
            route.push(name.to_owned());
            prefix = format!("{full}/");
        }
        Some(route)
    }
}

/// Everything that has been built from these entities at the top, each with its name: their copies, members and pieces.
pub fn built_from<'a>(
    world: &World,
    names: impl IntoIterator<Item = &'a str>,
) -> Vec<(&'a str, Id)> {
    let names = HashSet::<&str>::from_iter(names);
    let source =
        |id| Some((*stems(world.name(world.ancestor(id))?).find_map(|stem| names.get(stem))?, id));
    world.ids().filter(|_| !names.is_empty()).filter_map(source).collect()
}
