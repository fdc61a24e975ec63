//! Many constraints of one kind on one body.

use std::{marker::PhantomData, sync::Arc};

use pbd2d_core::{Error, Id, Params, Result, State, World, check, limits};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Batches, LANES};
use crate::{
    RestMesh,
    body::{check_corners, verify_indices},
};

/// What a constraint remembers of the rest pose, such as a length.
pub trait Rest: Copy + Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<T: Copy + Serialize + DeserializeOwned + Send + Sync + 'static> Rest for T {}

/// The constraints of kind `Kind` on one body. Each acts on `N` points and has a rest value `R`.
///
/// They are coloured once, here, so that they can be solved several at a time and on several threads.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Saved<R>", into = "Saved<R>", bound = "Kind: Clone, R: Rest")]
pub struct Constraints<Kind, const N: usize, R = f64> {
    layout: Arc<Layout<N, R>>,
    stiffness: f64,
    compliance: f64,
    /// The XPBD multipliers of this substep, by batch. Used only if there are several passes.
    multipliers: Vec<[f64; LANES]>,
    kind: PhantomData<Kind>,
}

#[derive(Debug)]
struct Layout<const N: usize, R> {
    points: Vec<[u32; N]>,
    rest: Vec<R>,
    batches: Batches<N, R>,
}

impl<Kind, const N: usize, R: Rest> Constraints<Kind, N, R> {
    /// Rigid constraints, each given by its points in `mesh` and its rest value.
    pub fn new(
        mesh: &RestMesh,
        constraints: impl IntoIterator<Item = ([u32; N], R)>,
    ) -> Result<Self> {
        let (points, rest) = constraints.into_iter().unzip();
        Self::colour(points, rest, mesh.positions().len())
    }

    fn colour(points: Vec<[u32; N]>, rest: Vec<R>, point_count: usize) -> Result<Self> {
        check_corners(&points, point_count)?;
        let batches = Batches::new(&points, &rest);
        let layout = Arc::new(Layout { points, rest, batches });
        Ok(Self {
            layout,
            stiffness: 1.0,
            compliance: 0.0,
            multipliers: Vec::new(),
            kind: PhantomData,
        })
    }

    /// The points and the rest value of each constraint.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = ([u32; N], R)> {
        self.layout.points.iter().copied().zip(self.layout.rest.iter().copied())
    }

    /// The share of each correction that is applied, from 0 to 1.
    #[inline]
    pub fn stiffness(&self) -> f64 {
        self.stiffness
    }

    /// The inverse of their stiffness as springs. 0 is rigid.
    #[inline]
    pub fn compliance(&self) -> f64 {
        self.compliance
    }

    /// Changes the stiffness and the compliance.
    pub fn soften(&mut self, stiffness: f64, compliance: f64) -> Result<()> {
        check::field("stiffness", &stiffness, check::fraction)?;
        check::field("compliance", &compliance, check::non_negative)?;
        (self.stiffness, self.compliance) = (stiffness, compliance);
        Ok(())
    }

    /// The batches, and room for their multipliers.
    #[doc(hidden)]
    #[inline]
    pub fn batches(&mut self) -> (&Batches<N, R>, &mut Vec<[f64; LANES]>) {
        (&self.layout.batches, &mut self.multipliers)
    }
}

impl<Kind: Params, const N: usize, R: Rest> State for Constraints<Kind, N, R> {
    const NAME: &'static str = Kind::NAME;

    fn verify(&self, world: &World, owner: Option<Id>) -> Result<()> {
        verify_indices(world, owner, self.layout.points.iter().flatten().copied())
    }
}

#[derive(Serialize, Deserialize)]
struct Saved<R> {
    points: Vec<u32>,
    rest: Vec<R>,
    stiffness: f64,
    compliance: f64,
}

impl<Kind, const N: usize, R: Rest> From<Constraints<Kind, N, R>> for Saved<R> {
    fn from(set: Constraints<Kind, N, R>) -> Self {
        let (points, rest) = (set.layout.points.concat(), set.layout.rest.clone());
        Self { points, rest, stiffness: set.stiffness, compliance: set.compliance }
    }
}

impl<Kind, const N: usize, R: Rest> TryFrom<Saved<R>> for Constraints<Kind, N, R> {
    type Error = Error;

    fn try_from(saved: Saved<R>) -> Result<Self> {
        let count = saved.points.len();
        check::require(count == N * saved.rest.len(), "each constraint needs its points", &count)?;
        let mut set =
            Self::colour(saved.points.as_chunks().0.to_vec(), saved.rest, limits::POINTS as usize)?;
        set.soften(saved.stiffness, saved.compliance)?;
        Ok(set)
    }
}
