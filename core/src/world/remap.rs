//! How the points of a body are renumbered when it is cut, torn or loses a part.

use std::{
    any::Any,
    fmt,
    ops::{Add, Mul},
    sync::Arc,
};

/// Where a point of a piece comes from: `share` of the way between two old points, which for a
/// plain copy are the same.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    /// The two old points.
    pub between: [u32; 2],
    /// From 0 at the first to 1 at the second.
    pub share: f64,
}

impl Origin {
    /// A copy of the old point.
    pub fn copy_of(point: u32) -> Self {
        Self { between: [point; 2], share: 0.0 }
    }

    /// Whether a cut has put it on an edge, where there was no point.
    pub fn is_new(&self) -> bool {
        self.between[0] != self.between[1]
    }

    /// The old point that it is nearest to.
    pub fn nearest(&self) -> u32 {
        self.between[usize::from(self.share > 0.5)]
    }

    /// Its value, given one for each old point.
    pub fn blend<T: Copy + Add<Output = T> + Mul<f64, Output = T>>(&self, values: &[T]) -> T {
        let [first, second] = self.between.map(|point| values[point as usize]);
        if self.is_new() { first * (1.0 - self.share) + second * self.share } else { first }
    }
}

/// One piece of a body whose topology has changed, and where its points come from.
///
/// An old point has no copy in the piece, or one, or several if a tear runs through it. A cut also
/// makes new points, each on an old edge.
#[derive(Clone)]
pub struct Remap {
    origins: Vec<Origin>,
    /// Pairs of old and new index, sorted.
    copies: Vec<(u32, u32)>,
    new_points: Vec<u32>,
    pub(super) is_heir: bool,
    detail: Arc<dyn Any + Send + Sync>,
}

impl Remap {
    /// A piece for [`World::reshape`](crate::World::reshape). `detail` is whatever else the maker's own
    /// components need to know. Those of a body expect a `Piece`.
    pub fn new(origins: Vec<Origin>, detail: impl Any + Send + Sync) -> Self {
        let (new, old): (Vec<_>, Vec<_>) = origins.iter().zip(0..).partition(|(o, _)| o.is_new());
        let mut copies: Vec<_> = old.iter().map(|(old, point)| (old.nearest(), *point)).collect();
        copies.sort_unstable();
        let new_points = new.iter().map(|(_, point)| *point).collect();
        Self { origins, copies, new_points, is_heir: false, detail: Arc::new(detail) }
    }

    /// Whether this is the piece that keeps the body's id, which is the heaviest.
    pub fn is_heir(&self) -> bool {
        self.is_heir
    }

    /// For each point of the piece, the old point that it is a copy of, or else the nearest one.
    pub fn sources(&self) -> impl ExactSizeIterator<Item = u32> {
        self.origins.iter().map(Origin::nearest)
    }

    /// The points of the piece that are copies of the point `old`.
    pub fn copies(&self, old: u32) -> impl Iterator<Item = u32> + Clone {
        let first = self.copies.partition_point(|copy| copy.0 < old);
        self.copies[first..].iter().take_while(move |copy| copy.0 == old).map(|copy| copy.1)
    }

    /// Turns a value for each old point into one for each point of the piece. New points get a
    /// blend of their edge's ends.
    pub fn blend<T>(&self, values: &[T]) -> Vec<T>
    where
        T: Copy + Add<Output = T> + Mul<f64, Output = T>,
    {
        self.origins.iter().map(|origin| origin.blend(values)).collect()
    }

    /// Carries over values that only some points have. Every copy of such a point gets its value,
    /// and a new point between two of them gets `mix(first, second, share of the way)`.
    pub fn carry<T: Clone>(
        &self,
        values: impl IntoIterator<Item = (u32, T)>,
        mix: impl Fn(&T, &T, f64) -> T,
    ) -> Vec<(u32, T)> {
        let mut old = Vec::from_iter(values);
        let mut carried = Vec::new();
        for (point, value) in &old {
            carried.extend(self.copies(*point).map(|copy| (copy, value.clone())));
        }
        old.sort_by_key(|(point, _)| *point);
        let value = |point| old.binary_search_by_key(&point, |old| old.0).map(|at| &old[at].1);
        for &point in &self.new_points {
            let Origin { between, share } = self.origins[point as usize];
            if let [Ok(first), Ok(second)] = between.map(value) {
                carried.push((point, mix(first, second, share)));
            }
        }
        carried
    }

    /// Where each point of the piece comes from.
    pub fn origins(&self) -> &[Origin] {
        &self.origins
    }

    /// What its maker gave to [`Remap::new`], if that is a `T`.
    pub fn detail<T: Any>(&self) -> Option<&T> {
        self.detail.downcast_ref()
    }
}

impl fmt::Debug for Remap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Remap").field("points", &self.origins.len()).finish_non_exhaustive()
    }
}

/// Some of the pieces of a body, for [`State::GOES_TO`](crate::State::GOES_TO).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pieces {
    /// The one that keeps the body's id.
    Heaviest,
    /// Each of them.
    All,
}

/// What a body's lengths and masses are multiplied by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scaling {
    /// For its rest shape, about that shape's origin, and for its points, about their centre of mass.
    pub length: f64,
    /// For each of its masses.
    pub mass: f64,
}

impl Scaling {
    /// No change.
    pub const NONE: Self = Self { length: 1.0, mass: 1.0 };
}
