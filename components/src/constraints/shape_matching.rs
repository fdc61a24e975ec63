//! Groups of points that are pulled towards their rest shape.

use std::sync::Arc;

use glam::DVec2;
use pbd2d_core::{
    Build, Component, Error, Id, Remap, Result, Scaling, State, World, check, params,
};
use serde::{Deserialize, Serialize};

use crate::body::{BuildBody, Piece, Points, verify_indices};
use crate::geometry::check_index;
use crate::sharing::unify;

params! {
    /// Pulls the body towards its rest shape, moved and turned to fit. At full stiffness it is rigid.
    pub struct ShapeMatching {
        /// The share of the way to the fitted shape that one pass goes.
        stiffness: f64 = 1.0 => check::fraction,
        /// Deformation per force for a whole group, in m/N. 0 is rigid.
        compliance: f64 = 0.0 => check::non_negative,
        /// How freely the fitted shape may stretch and shear, from 0 to 1.
        beta: f64 = 0.0 => check::fraction,
        /// Whether such stretching keeps the area.
        preserve_area: bool = true,
        /// Lists of points that each keep their shape, and may overlap. Left out, all points are one.
        groups: Vec<Vec<u32>> = [],
    }
}

impl Component for ShapeMatching {
    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        let groups = entity.shared(|entity| {
            let mesh = entity.mesh()?;
            let masses =
                entity.get::<Points>().map(|points| points.masses().to_vec()).unwrap_or_default();
            let group =
                |points: &Vec<u32>| ShapeGroup::new(points.clone(), mesh.positions(), &masses);
            if self.groups.is_empty() {
                return Ok(Arc::from([group(&(0..masses.len() as u32).collect())]));
            }
            let checked = check::each(|points: &Vec<u32>| check_group(points, masses.len()));
            checked(&self.groups).map_err(|error| error.in_field("groups"))?;
            Ok::<Arc<[ShapeGroup]>, _>(self.groups.iter().map(group).collect())
        })?;
        let Self { stiffness, compliance, beta, preserve_area, .. } = *self;
        let moved = Vec::new();
        entity.insert(ShapeGroups { groups, stiffness, compliance, beta, preserve_area, moved });
        Ok(())
    }
}

fn check_group(points: &[u32], count: usize) -> Result<()> {
    check::require(points.len() >= 2, "a group needs at least 2 points", &points.len())?;
    check::each(|point| check_index(*point, count))(points)?;
    let mut seen = std::collections::HashSet::new();
    match points.iter().position(|point| !seen.insert(point)) {
        Some(index) => Err(Error::input("this point is repeated in its group").at_index(index)),
        None => Ok(()),
    }
}

/// Some points with their rest shape.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ShapeGroup {
    /// Each point, with its offset at rest from the group's centre of mass.
    pub members: Vec<(u32, DVec2)>,
}

impl ShapeGroup {
    fn new(points: Vec<u32>, rest: &[DVec2], masses: &[f64]) -> Self {
        Self::centered(
            points.into_iter().map(|point| (point, rest[point as usize])).collect(),
            masses,
        )
    }

    fn centered(members: Vec<(u32, DVec2)>, masses: &[f64]) -> Self {
        let mut group = Self { members };
        group.center(masses);
        group
    }

    /// Moves the offsets so that their centre of mass is at zero.
    pub fn center(&mut self, masses: &[f64]) {
        let weighted = self.members.iter().map(|(point, rest)| (masses[*point as usize], *rest));
        let mass: f64 = weighted.clone().map(|(mass, _)| mass).sum();
        let moment: DVec2 = weighted.map(|(mass, rest)| rest * mass).sum();
        self.members.iter_mut().for_each(|(_, rest)| *rest -= moment / mass);
    }
}

/// The shape-matching groups of one body. The settings are those of [`ShapeMatching`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
#[non_exhaustive]
pub struct ShapeGroups {
    pub groups: Arc<[ShapeGroup]>,
    pub stiffness: f64,
    pub compliance: f64,
    pub beta: f64,
    pub preserve_area: bool,
    /// How far each member has been moved in this substep. Used only if there are several passes.
    #[serde(skip)]
    pub moved: Vec<DVec2>,
}

impl ShapeGroups {
    /// Whether they are the same groups, with the same settings.
    #[inline]
    pub fn acts_as(&mut self, other: &Self) -> bool {
        let settings = |of: &Self| (of.stiffness, of.compliance, of.beta, of.preserve_area);
        settings(self) == settings(other) && unify(&mut self.groups, &other.groups)
    }
}

impl State for ShapeGroups {
    const NAME: &'static str = "ShapeMatching";

    fn remap(&self, piece: &Remap) -> Result<Option<Self>> {
        let carried = self.groups.iter().map(|group| {
            piece.carry(group.members.iter().copied(), |from, to, share| from.lerp(*to, share))
        });
        let groups: Arc<[_]> = carried
            .filter(|members| members.len() > 1)
            .map(|members| ShapeGroup::centered(members, &Piece::of(piece).masses))
            .collect();
        Ok((!groups.is_empty()).then(|| Self { groups, moved: Vec::new(), ..*self }))
    }

    fn verify(&self, world: &World, owner: Option<Id>) -> Result<()> {
        let members = self.groups.iter().flat_map(|group| &group.members);
        check::require(
            self.groups.iter().all(|group| !group.members.is_empty()),
            "groups need points",
            &0,
        )?;
        verify_indices(world, owner, members.map(|(point, _)| *point))
    }

    fn rescale(&mut self, by: Scaling) -> Result<()> {
        Arc::make_mut(&mut self.groups)
            .iter_mut()
            .flat_map(|group| &mut group.members)
            .for_each(|(_, rest)| *rest *= by.length);
        Ok(())
    }
}
