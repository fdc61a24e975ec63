//! Many constraints of one kind on one body.

use std::{marker::PhantomData, sync::Arc};

use pbd2d_core::{Error, Id, Params, Remap, Result, Scaling, State, World, check, limits};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Batches, LANES};
use crate::body::{Piece, RestMesh, verify_indices};
use crate::geometry::check_corners;
use crate::sharing::unify;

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
    settings: Settings,
    scratch: Scratch,
    kind: PhantomData<Kind>,
}

#[derive(Clone, Debug)]
struct Layout<const N: usize, R> {
    points: Vec<[u32; N]>,
    rest: Vec<R>,
    batches: Batches<N, R>,
}

impl<const N: usize, R: PartialEq> PartialEq for Layout<N, R> {
    /// The batches follow from the rest.
    fn eq(&self, other: &Self) -> bool {
        self.rest == other.rest && self.points == other.points
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Settings {
    stiffness: f64,
    compliance: f64,
    /// The stiffness and the compliance where the error is negative, if they differ.
    compression: Option<(f64, f64)>,
    keeps_loads: bool,
}

/// What the solver keeps from one pass to the next.
#[derive(Clone, Debug, Default)]
pub struct Scratch {
    /// The XPBD multipliers of this substep, by batch. Empty if they make no difference.
    pub multipliers: Vec<[f64; LANES]>,
    /// The batches of each partition in the order of this pass. Empty unless it is shuffled.
    pub order: Vec<u32>,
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
        let settings =
            Settings { stiffness: 1.0, compliance: 0.0, compression: None, keeps_loads: false };
        Ok(Self { layout, settings, scratch: Scratch::default(), kind: PhantomData })
    }

    /// The points and the rest value of each constraint.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = ([u32; N], R)> {
        self.layout.points.iter().copied().zip(self.layout.rest.iter().copied())
    }

    /// Replaces the rest values for which `change` returns a new one. It is given each constraint's
    /// points and rest value, and may be called twice for one.
    pub fn change_rest(&mut self, change: impl Fn([u32; N], R) -> Option<R>) {
        // Copies and snapshots go on sharing the layout until something does change.
        let Some(first) = self.iter().position(|(points, rest)| change(points, rest).is_some())
        else {
            return;
        };
        let Layout { points, rest, batches } = Arc::make_mut(&mut self.layout);
        for (points, rest) in points.iter().zip(rest.iter_mut()).skip(first) {
            *rest = change(*points, *rest).unwrap_or(*rest);
        }
        for (batch, members) in batches.batches.iter_mut().zip(&batches.members) {
            batch.rest = members.map(|member| rest[member as usize]);
        }
    }

    /// The share of each correction that is applied, from 0 to 1.
    #[inline]
    pub fn stiffness(&self) -> f64 {
        self.settings.stiffness
    }

    /// The inverse of their stiffness as springs. 0 is rigid.
    #[inline]
    pub fn compliance(&self) -> f64 {
        self.settings.compliance
    }

    /// Whether a pass meets each of them in full, pulled or pushed.
    #[inline]
    pub fn is_rigid(&self) -> bool {
        let Settings { stiffness, compliance, compression, .. } = self.settings;
        (stiffness, compliance) == (1.0, 0.0) && compression.is_none_or(|own| own == (1.0, 0.0))
    }

    /// Changes the stiffness and the compliance.
    pub fn soften(&mut self, stiffness: f64, compliance: f64) -> Result<()> {
        (self.settings.stiffness, self.settings.compliance) = checked(stiffness, compliance)?;
        Ok(())
    }

    /// The stiffness and the compliance under compression, if those differ.
    #[inline]
    pub fn compression(&self) -> Option<(f64, f64)> {
        self.settings.compression
    }

    pub(super) fn set_compression(&mut self, stiffness: f64, compliance: f64) -> Result<()> {
        self.settings.compression = Some(checked(stiffness, compliance)?);
        Ok(())
    }

    /// Makes the solver keep its multipliers, for [`Constraints::loads`].
    pub fn keep_loads(&mut self) {
        self.settings.keeps_loads = true;
    }

    /// Whether it does.
    #[inline]
    pub fn keeps_loads(&self) -> bool {
        self.settings.keeps_loads
    }

    /// The index of each constraint with −λ of the last substep, which is its force times h². They come
    /// in no useful order, and some more than once.
    pub fn loads(&self) -> impl Iterator<Item = (u32, f64)> {
        let members = self.layout.batches.members.as_flattened().iter();
        members.zip(self.scratch.multipliers.as_flattened()).map(|(index, total)| (*index, -total))
    }
}

fn checked(stiffness: f64, compliance: f64) -> Result<(f64, f64)> {
    check::field("stiffness", &stiffness, check::fraction)?;
    check::field("compliance", &compliance, check::non_negative).map(|()| (stiffness, compliance))
}

impl<Kind: Follow<N, R>, const N: usize, R: Rest> State for Constraints<Kind, N, R> {
    const NAME: &'static str = Kind::NAME;

    fn verify(&self, world: &World, owner: Option<Id>) -> Result<()> {
        verify_indices(world, owner, self.layout.points.iter().flatten().copied())
    }

    fn remap(&self, piece: &Remap) -> Result<Option<Self>> {
        let set = Self::new(&Piece::of(piece).mesh, Kind::follow(self, piece)?)?;
        Ok(Some(Self { settings: self.settings, ..set }))
    }

    fn rescale(&mut self, by: Scaling) -> Result<()> {
        if by.length == 1.0 {
            return Ok(());
        }
        let rescaled = |rest| Kind::rescaled(rest, by.length);
        if self.iter().any(|(_, rest)| rescaled(rest).is_none()) {
            return Err(Error::input(format!(
                "its {} cannot be scaled; implement Constraint::rescale for it",
                Kind::NAME
            )));
        }
        self.change_rest(|_, rest| rescaled(rest));
        Ok(())
    }
}

#[derive(Serialize, Deserialize)]
struct Saved<R> {
    points: Vec<u32>,
    rest: Vec<R>,
    settings: Settings,
}

impl<Kind, const N: usize, R: Rest> From<Constraints<Kind, N, R>> for Saved<R> {
    fn from(set: Constraints<Kind, N, R>) -> Self {
        let (points, rest) = (set.layout.points.concat(), set.layout.rest.clone());
        Self { points, rest, settings: set.settings }
    }
}

impl<Kind, const N: usize, R: Rest> TryFrom<Saved<R>> for Constraints<Kind, N, R> {
    type Error = Error;

    fn try_from(Saved { points, rest, settings }: Saved<R>) -> Result<Self> {
        let count = points.len();
        check::require(count == N * rest.len(), "each constraint needs its points", &count)?;
        for (stiffness, compliance) in
            settings.compression.into_iter().chain([(settings.stiffness, settings.compliance)])
        {
            checked(stiffness, compliance)?;
        }
        let set = Self::colour(points.as_chunks().0.to_vec(), rest, limits::POINTS as usize)?;
        Ok(Self { settings, ..set })
    }
}

/// Constraints as their points and rest values.
pub(super) type List<const N: usize, R> = Vec<([u32; N], R)>;

/// A kind of constraint that knows what becomes of it in a piece of its body.
pub trait Follow<const N: usize, R>: Params {
    /// The constraints of the piece.
    fn follow(old: &Constraints<Self, N, R>, piece: &Remap) -> Result<List<N, R>>;

    /// A rest value in a body that is `factor` times as large.
    fn rescaled(rest: R, factor: f64) -> Option<R>;
}

/// Whether two sets are the same constraints, with the same settings.
#[inline]
pub fn act_alike<Kind, const N: usize, R: Rest + PartialEq>(
    own: &mut Constraints<Kind, N, R>,
    other: &Constraints<Kind, N, R>,
) -> bool {
    own.settings == other.settings && unify(&mut own.layout, &other.layout)
}

/// The batches of a set.
#[inline]
pub fn batches_of<Kind, const N: usize, R>(set: &Constraints<Kind, N, R>) -> &Batches<N, R> {
    &set.layout.batches
}

/// The batches of a set, and the solver's room beside them.
#[inline]
pub fn workspace_of<Kind, const N: usize, R>(
    set: &mut Constraints<Kind, N, R>,
) -> (&Batches<N, R>, &mut Scratch) {
    (&set.layout.batches, &mut set.scratch)
}

/// The rest value of each constraint of a set.
#[inline]
pub fn rests_of<Kind, const N: usize, R>(set: &Constraints<Kind, N, R>) -> &[R] {
    &set.layout.rest
}

/// The points of each constraint of a set.
#[inline]
pub fn points_of<Kind, const N: usize, R>(set: &Constraints<Kind, N, R>) -> &[[u32; N]] {
    &set.layout.points
}

/// What the solver has kept of its last pass.
#[inline]
pub fn scratch_of<Kind, const N: usize, R>(set: &Constraints<Kind, N, R>) -> &Scratch {
    &set.scratch
}
