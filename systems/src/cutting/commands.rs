//! What a caller can do to a body's topology.
//!
//! Each edits a draft of the body, which is then dealt into pieces. Every saved component
//! follows through its `State::remap`, so nothing here knows of constraints, locks or colliders.

use glam::DVec2;
use pbd2d_components::body::{Loose, Points, RestMesh};
use pbd2d_components::geometry::extent;
use pbd2d_components::settings::Physics;
use pbd2d_core::{Error, Id, Reshaped, Result, World, check};

use super::draft::Draft;

/// A cut makes no edge shorter than this, in metres, and goes through the nearest points instead.
/// Contacts could not tell smaller pieces from their own margins.
const SHORTEST_CUT_EDGE: f64 = 0.01;

/// The event of a cut opening a body. The [`Reshaped`] event has its pieces.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sliced {
    /// The body, whose heaviest piece keeps this id.
    pub body: Id,
    /// The ends of the cut, in metres.
    pub blade: [DVec2; 2],
}

/// The event of an edge giving way. The [`Reshaped`] event has the pieces.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Torn {
    /// The body, whose heaviest piece keeps this id.
    pub body: Id,
    /// The middle of the edge, in metres.
    pub place: DVec2,
}

/// Changes of topology in a running [`World`], between frames. A system calls them through
/// [`World::try_defer`].
///
/// Each returns the ids of the body's pieces, the heaviest first, which keeps the body's id. The list
/// is empty if nothing changed or nothing is left. Points are renumbered. A component that cannot
/// follow makes it an error, and the body stays as it was.
pub trait Reshape: pbd2d_core::Sealed {
    /// Cuts a body along the segment between two places, in time proportional to that body's size.
    fn cut(&mut self, body: Id, from: DVec2, to: DVec2) -> Result<Vec<Id>>;

    /// Cuts every body that the segment crosses, and returns the pieces of them all.
    fn cut_all(&mut self, from: DVec2, to: DVec2) -> Result<Vec<Id>>;

    /// Makes these edges give way, given by their index in [`RestMesh::edges`]. One end of each is
    /// split in two, and the tear runs across the edge.
    fn tear(&mut self, body: Id, edges: &[u32]) -> Result<Vec<Id>>;

    /// Removes points, with the edges and triangles that they are in and with the mass of those.
    fn remove_points(&mut self, body: Id, points: &[u32]) -> Result<Vec<Id>>;

    /// Removes triangles with their mass, given by their index in [`RestMesh::triangles`].
    fn remove_triangles(&mut self, body: Id, triangles: &[u32]) -> Result<Vec<Id>>;
}

impl Reshape for World {
    fn cut(&mut self, body: Id, from: DVec2, to: DVec2) -> Result<Vec<Id>> {
        let blade = checked_blade(from, to)?;
        let shortest = SHORTEST_CUT_EDGE * Physics::of(self).length_scale;
        let mut attempt = |shortest| {
            operate(self, body, |draft| {
                draft.cut(blade, shortest);
                Ok(())
            })
        };
        // A constraint that cannot be divided may still follow a cut along the edges that there are.
        let pieces = attempt(shortest).or_else(|_| attempt(f64::INFINITY))?;
        if !pieces.is_empty() {
            self.emit(Sliced { body, blade });
        }
        Ok(pieces)
    }

    fn cut_all(&mut self, from: DVec2, to: DVec2) -> Result<Vec<Id>> {
        checked_blade(from, to)?;
        let mut pieces = Vec::new();
        for body in bodies_in_box(self, from.min(to), from.max(to)) {
            pieces.extend(self.cut(body, from, to)?);
        }
        Ok(pieces)
    }

    fn tear(&mut self, body: Id, edges: &[u32]) -> Result<Vec<Id>> {
        tear_while(self, body, edges, |_, _| true)
    }

    fn remove_points(&mut self, body: Id, points: &[u32]) -> Result<Vec<Id>> {
        if self.get::<Loose>(body).is_some() && !points.is_empty() {
            let count = self.get::<Points>(body).map_or(0, |own| own.positions().len());
            check_indices(points, count, "points")?;
            let mut is_kept = vec![true; count];
            points.iter().for_each(|point| is_kept[*point as usize] = false);
            return Loose::keep(self, body, |point| is_kept[point as usize]).map(|()| vec![body]);
        }
        operate(self, body, |draft| {
            check_indices(points, draft.mesh.positions().len(), "points")?;
            draft.remove_points(points);
            Ok(())
        })
    }

    fn remove_triangles(&mut self, body: Id, triangles: &[u32]) -> Result<Vec<Id>> {
        operate(self, body, |draft| {
            check_indices(triangles, draft.mesh.triangles().len(), "triangles")?;
            draft.remove_cells(triangles.iter().copied());
            Ok(())
        })
    }
}

/// Tears the first of these edges that can give way, until `most` have or a bare one has. A body that
/// has been removed or reshaped in this frame already is left alone, as the indices are out of date.
pub(super) fn tear_worst(world: &mut World, body: Id, edges: &[u32], most: u32) -> Result<()> {
    let is_stale = |change: &Reshaped| change.body == body && change.frame == world.frame();
    if world.name(body).is_none() || world.events::<Reshaped>().iter().any(is_stale) {
        return Ok(());
    }
    tear_while(world, body, edges, |count, was_bare| count < most as usize && !was_bare).map(|_| ())
}

/// After each tear, `goes_on` is told how many there have been, and whether it was of a bare edge.
fn tear_while(
    world: &mut World,
    body: Id,
    edges: &[u32],
    goes_on: impl Fn(usize, bool) -> bool,
) -> Result<Vec<Id>> {
    let mut places = Vec::new();
    let pieces = operate(world, body, |draft| {
        check_indices(edges, draft.mesh.edges().len(), "edges")?;
        for ends in edges.iter().map(|edge| draft.mesh.edges()[*edge as usize]) {
            let is_bare = draft.is_bare(ends);
            if draft.tear(ends) {
                places.push(draft.position(ends[0]).midpoint(draft.position(ends[1])));
                if !goes_on(places.len(), is_bare) {
                    break;
                }
            }
        }
        Ok(())
    })?;
    places.into_iter().for_each(|place| world.emit(Torn { body, place }));
    Ok(pieces)
}

fn checked_blade(from: DVec2, to: DVec2) -> Result<[DVec2; 2]> {
    check::field("from", &from, |_| Ok(()))?;
    check::field("to", &to, |_| Ok(())).map(|()| [from, to])
}

fn check_indices(indices: &[u32], count: usize, what: &str) -> Result<()> {
    match indices.iter().find(|index| **index as usize >= count) {
        Some(index) => Err(Error::input(format!(
            "the index {index} is out of range: there are {count} {what}, counted from 0"
        ))),
        None => Ok(()),
    }
}

/// The bodies whose own boxes meet this one, by id.
pub(super) fn bodies_in_box(world: &World, min: DVec2, max: DVec2) -> Vec<Id> {
    let meets = |(id, points): (&Id, &Points)| {
        let (low, high) = extent(points.positions().iter().copied());
        (low.cmple(max).all() && high.cmpge(min).all()).then_some(*id)
    };
    let mut bodies: Vec<_> =
        world.ecs().query::<(&Id, &Points)>().iter().filter_map(meets).collect();
    bodies.sort_unstable();
    bodies
}

fn operate(
    world: &mut World,
    body: Id,
    edit: impl FnOnce(&mut Draft<'_>) -> Result<()>,
) -> Result<Vec<Id>> {
    let pieces = {
        let (Some(mesh), Some(points)) = (world.get::<RestMesh>(body), world.get::<Points>(body))
        else {
            return Err(world.lacks(body, "Body"));
        };
        let mut draft = Draft::of(&mesh, &points);
        edit(&mut draft)?;
        if !draft.is_changed {
            return Ok(Vec::new());
        }
        draft.into_pieces()?
    };
    world.reshape(body, pieces)
}
