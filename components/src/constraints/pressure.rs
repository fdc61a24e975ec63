//! Closed outlines that keep the area within them.

use std::{collections::HashSet, sync::Arc};

use pbd2d_core::{
    Build, Component, Error, Id, Remap, Reshaped, Result, Scaling, State, World, check, params,
};
use serde::{Deserialize, Serialize};

use crate::body::{BuildBody, Piece, RestMesh, verify_indices};
use crate::geometry::{check_index, double_area_within, edge_key};
use crate::sharing::unify;

params! {
    /// Inflates each closed outline of the body: its rings of bare edges, and the rims of its triangles.
    pub struct Pressure {
        /// The area that it aims at, as a multiple of the area at rest.
        ratio: f64 = 1.0 => check::positive,
        /// Loss of area per pressure, in m³/N. 0 is an incompressible liquid.
        compliance: f64 = 0.0 => check::non_negative,
        /// Instead of `compliance`, makes it a gas that has this pressure at the area aimed at, as has the
        /// air outside. Half the area doubles it. In N/m.
        gas: Option<f64> = None => check::optional(check::positive),
        /// The points of the one outline to inflate, each joined to the next by an edge.
        outline: Vec<u32> = [],
    }
}

impl Pressure {
    fn outlines(&self, mesh: &RestMesh) -> Result<Vec<Vec<u32>>> {
        if !self.outline.is_empty() {
            self.check_outline(mesh).map_err(|error| error.in_field("outline"))?;
            return Ok(vec![self.outline.clone()]);
        }
        let drawing = mesh.drawing();
        let runs = drawing.outlines.iter().chain(&drawing.polylines);
        let closed = runs.filter(|run| run.len() > 3 && run.first() == run.last());
        Ok(closed.map(|run| run[1..].to_vec()).collect())
    }

    fn check_outline(&self, mesh: &RestMesh) -> Result<()> {
        let count = self.outline.len();
        check::require(count >= 3, "an outline needs at least 3 points", &count)?;
        check::each(|point| check_index(*point, mesh.positions().len()))(&self.outline)?;
        let edges = edges_of(mesh);
        match legs(&self.outline).enumerate().find(|(_, leg)| !edges.contains(&edge_key(*leg))) {
            Some((index, [from, to])) => {
                Err(Error::input(format!("no edge joins {from} to {to}")).at_index(index))
            }
            None => Ok(()),
        }
    }
}

fn edges_of(mesh: &RestMesh) -> HashSet<u64> {
    mesh.edges().iter().copied().map(edge_key).collect()
}

fn legs(outline: &[u32]) -> impl Iterator<Item = [u32; 2]> {
    outline.iter().zip(outline.iter().cycle().skip(1)).map(|(from, to)| [*from, *to])
}

impl Component for Pressure {
    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        if self.gas.is_some() && self.compliance > 0.0 {
            let cause = "a gas yields by its own law: give `gas` or `compliance`, not both";
            return Err(Error::input(cause).in_field("compliance"));
        }
        let chambers: Arc<[Chamber]> = entity.shared(|entity| {
            let mesh = entity.mesh()?;
            let chamber = |mut outline: Vec<u32>| {
                let area = double_area_within(mesh.positions(), &outline) / 2.0;
                if area < 0.0 {
                    outline.reverse();
                }
                (area != 0.0).then_some(Chamber { outline, area: area.abs() })
            };
            Ok(self.outlines(&mesh)?.into_iter().filter_map(chamber).collect())
        })?;
        if chambers.is_empty() {
            return Err(Error::input("it needs a closed outline with an area, such as a Ring"));
        }
        let Self { ratio, compliance, gas, .. } = *self;
        let (multipliers, popped) = (Vec::new(), 0);
        entity.insert(Chambers(Inflation {
            chambers,
            ratio,
            compliance,
            gas,
            multipliers,
            popped,
        }));
        Ok(())
    }
}

/// One closed outline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chamber {
    /// Its points, counter-clockwise at rest.
    pub outline: Vec<u32>,
    /// The area within it at rest, in m².
    pub area: f64,
}

/// A built [`Pressure`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Chambers(Inflation);

/// What [`Chambers`] holds. The settings are those of [`Pressure`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Inflation {
    pub chambers: Arc<[Chamber]>,
    pub ratio: f64,
    pub compliance: f64,
    pub gas: Option<f64>,
    /// The XPBD multipliers of this substep.
    #[serde(skip)]
    pub multipliers: Vec<f64>,
    /// While a change of topology is under way, how many fewer chambers it has than the whole had.
    #[serde(skip)]
    popped: usize,
}

impl Inflation {
    /// That of a body, to read.
    pub fn seen(chambers: &Chambers) -> &Self {
        &chambers.0
    }

    /// That of a body, for its solver.
    #[inline]
    pub fn of(chambers: &mut Chambers) -> &mut Self {
        &mut chambers.0
    }

    /// Whether they have the same outlines at rest.
    #[inline]
    pub fn is_shaped_as(&mut self, other: &Self) -> bool {
        unify(&mut self.chambers, &other.chambers)
    }
}

impl Chambers {
    /// The area that each aims at, as a multiple of its area at rest.
    #[inline]
    pub fn ratio(&self) -> f64 {
        self.0.ratio
    }

    /// As in [`Pressure`], in m³/N.
    pub fn compliance(&self) -> f64 {
        self.0.compliance
    }

    /// As in [`Pressure`], in N/m.
    pub fn gas(&self) -> Option<f64> {
        self.0.gas
    }

    /// Pumps them up or lets them down.
    pub fn set_ratio(&mut self, ratio: f64) -> Result<()> {
        check::field("ratio", &ratio, check::positive).map(|()| self.0.ratio = ratio)
    }

    /// The area at rest within each of the [outlines](Chambers::outlines), in m².
    pub fn rest_areas(&self) -> impl Iterator<Item = f64> {
        self.0.chambers.iter().map(|chamber| chamber.area)
    }

    /// The points of each outline that is still closed, counter-clockwise at rest.
    pub fn outlines(&self) -> impl Iterator<Item = &[u32]> {
        self.0.chambers.iter().map(|chamber| &chamber.outline[..])
    }
}

impl State for Chambers {
    const NAME: &'static str = "Pressure";

    fn verify(&self, world: &World, owner: Option<Id>) -> Result<()> {
        let least = self.outlines().map(<[u32]>::len).min();
        check::require(least.is_none_or(|least| least >= 3), "an outline needs 3 points", &least)?;
        verify_indices(world, owner, self.outlines().flatten().copied())
    }

    /// A chamber goes to the piece that has its whole outline.
    fn remap(&self, piece: &Remap) -> Result<Option<Self>> {
        let edges = edges_of(&Piece::of(piece).mesh);
        let trace = |chamber: &Chamber, start: u32| {
            let mut outline = vec![start];
            for [_, old] in legs(&chamber.outline) {
                let last = outline[outline.len() - 1];
                outline
                    .push(piece.copies(old).find(|next| edges.contains(&edge_key([last, *next])))?);
            }
            (outline.pop() == Some(start)).then_some(Chamber { outline, area: chamber.area })
        };
        let whole = |chamber: &Chamber| {
            piece.copies(chamber.outline[0]).find_map(|start| trace(chamber, start))
        };
        let chambers: Arc<[_]> = self.0.chambers.iter().filter_map(whole).collect();
        let popped = self.0.chambers.len() - chambers.len();
        Ok(Some(Self(Inflation { chambers, popped, multipliers: Vec::new(), ..self.0 })))
    }

    fn rescale(&mut self, by: Scaling) -> Result<()> {
        Arc::make_mut(&mut self.0.chambers)
            .iter_mut()
            .for_each(|chamber| chamber.area *= by.length * by.length);
        Ok(())
    }
}

/// The event of a cut or a tear opening an outline that was under pressure.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Popped {
    /// The body, whose heaviest piece keeps this id.
    pub body: Id,
}

pub(super) fn report_pops(world: &mut World, change: &Reshaped) {
    let (mut before, mut after) = (0, 0);
    for (piece, _) in &change.pieces {
        let Some(Chambers(chambers)) = world.get_mut::<Chambers>(*piece) else { continue };
        before = chambers.chambers.len() + std::mem::take(&mut chambers.popped);
        after += chambers.chambers.len();
        if chambers.chambers.is_empty() {
            world.take::<Chambers>(*piece);
        }
    }
    (after..before).for_each(|_| world.emit(Popped { body: change.body }));
}
