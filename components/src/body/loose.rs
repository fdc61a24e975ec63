//! Bodies of loose points, which come and go.

use glam::DVec2;
use pbd2d_core::{
    Build, Error, Id, Origin, Pieces, Remap, Result, Scaling, State, Workload, World, check, limits,
};
use serde::{Deserialize, Serialize};

use super::points::Masses;
use super::{Piece, Points, RestMesh};
use crate::shapes::{Elements, Faces};

/// Marks a body of loose discs, as those of a fluid are, whose own solver finds their contacts.
///
/// It stays one body when it is cut or loses points. While it has no points it has no `Points` and no `RestMesh`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Loose {
    /// That of its largest disc, in metres.
    pub radius: f64,
}

/// A point for a [`Loose`] body.
#[derive(Clone, Copy, Debug)]
pub struct LoosePoint {
    /// In metres.
    pub place: DVec2,
    /// In m/s.
    pub velocity: DVec2,
    /// In kg.
    pub mass: f64,
}

fn mesh_of(points: Vec<DVec2>) -> Result<RestMesh> {
    Elements { points, ..Elements::default() }.try_into()
}

/// What a body has once `more` stand after any points that it has already.
fn grown(old: Option<&Points>, more: &[LoosePoint]) -> Result<(Points, RestMesh, Workload)> {
    let none = || Points::new(Vec::new(), Vec::new(), Masses::new([].into()));
    let mut points = old.map_or_else(none, Points::clone);
    for (index, LoosePoint { place, velocity, mass }) in more.iter().enumerate() {
        check::field("place", place, |_| Ok(()))
            .and(check::field("velocity", velocity, |_| Ok(())))
            .and(check::require((1.0 / mass).is_normal() && *mass > 0.0, "it needs a mass", mass))
            .map_err(|error| error.at_index(index))?;
    }
    points.append(more);
    let count = points.positions().len();
    check::require(count as u64 <= limits::POINTS, "that is too many points", &count)?;
    let mesh = mesh_of(points.positions().to_vec())?;
    Ok((points, mesh, Workload(count as u32)))
}

impl Loose {
    /// Replaces the points of the body that is being built, in [`Phase::Geometry`](pbd2d_core::Phase::Geometry).
    pub fn fill(self, entity: &mut Build<'_>, points: &[LoosePoint]) -> Result<()> {
        let (points, mesh, workload) = grown(None, points)?;
        entity.take::<Faces>();
        entity.insert(points);
        entity.insert(mesh);
        entity.insert(workload);
        entity.insert(self);
        Ok(())
    }

    /// Adds points after those that a loose body has, between frames. Whoever keeps a value for each must add those.
    pub fn add(world: &mut World, body: Id, points: &[LoosePoint]) -> Result<()> {
        world.get::<Self>(body).ok_or_else(|| world.lacks(body, "loose points"))?;
        if !points.is_empty() {
            let parts = grown(world.get::<Points>(body).as_deref(), points)?;
            world.insert(body, parts);
            world.renew(body);
        }
        Ok(())
    }

    /// Leaves a loose body with the points that `is_kept` picks, between frames. Everything follows as it does a cut.
    pub fn keep(world: &mut World, body: Id, is_kept: impl Fn(u32) -> bool) -> Result<()> {
        let remap = {
            let (Some(_), Some(points), Some(whole)) =
                (world.get::<Self>(body), world.get::<Points>(body), world.get::<RestMesh>(body))
            else {
                return Err(Error::input("it has no loose points"));
            };
            let count = points.positions().len();
            let kept = Vec::from_iter((0..count as u32).filter(|point| is_kept(*point)));
            if kept.len() == count {
                return Ok(());
            }
            let places = kept.iter().map(|point| whole.positions()[*point as usize]);
            let piece = Piece {
                whole: RestMesh::clone(&whole),
                mesh: if kept.is_empty() {
                    RestMesh::clone(&whole)
                } else {
                    mesh_of(places.collect())?
                },
                masses: kept.iter().map(|point| points.masses()[*point as usize]).collect(),
                edge_sources: Vec::new(),
                triangle_sources: Vec::new(),
            };
            Remap::new(kept.into_iter().map(Origin::copy_of).collect(), piece)
        };
        let is_emptied = remap.origins().is_empty();
        world.reshape(body, vec![remap])?;
        if is_emptied {
            _ = (world.take::<Points>(body), world.take::<RestMesh>(body));
            world.renew(body);
        }
        Ok(())
    }
}

impl State for Loose {
    const NAME: &'static str = "pbd2d.Loose";
    const GOES_TO: Option<Pieces> = Some(Pieces::All);

    fn verify(&self, _: &World, _: Option<Id>) -> Result<()> {
        check::field("radius", &self.radius, check::positive)
    }

    fn rescale(&mut self, by: Scaling) -> Result<()> {
        self.radius *= by.length;
        Ok(())
    }
}
