//! The points of a body.

mod movers;
mod own_forces;
mod whole;

pub use own_forces::{OwnMoves, mark_predicted};

use std::sync::Arc;

use glam::DVec2;
use pbd2d_core::{Error, Id, Remap, Result, Scaling, State, Watched, World, check};
use serde::{Deserialize, Serialize};

use super::{Firmness, LoosePoint, Piece, RestMesh};
use crate::geometry::check_index;
use crate::sharing::unify;
use movers::Movers;

/// A large body is dealt to threads in partitions of this many consecutive points. Smaller ones fit
/// the cache better but leave more seams to one thread.
pub const PARTITION_POINTS: usize = 2048;

/// The positions, velocities and masses of a body's points, as flat arrays in the order of its shape.
#[derive(Debug, Serialize, Deserialize)]
#[serde(try_from = "Saved", into = "Saved")]
pub struct Points {
    positions: Vec<DVec2>,
    previous: Vec<DVec2>,
    velocities: Vec<DVec2>,
    masses: Arc<[f64]>,
    inverse_masses: Arc<[f64]>,
    pinned: Vec<u32>,
    /// Whether the pins were asked for again in this substep. They lapse otherwise, so switching
    /// `PositionHard` off or taking the locks away can never leave a point stuck.
    pins_renewed: bool,
    /// Accelerations for the coming frame only. Empty if there are none.
    pushes: Vec<DVec2>,
    movers: Movers,
    firmness: Firmness,
    /// That of a rigid body's true shape.
    rigid_inertia: Option<f64>,
}

impl Clone for Points {
    fn clone(&self) -> Self {
        let mut own = Self::new(
            Vec::new(),
            Vec::new(),
            Masses(self.masses.clone(), self.inverse_masses.clone()),
        );
        own.clone_from(self);
        own
    }

    /// A restore reuses the arrays.
    fn clone_from(&mut self, other: &Self) {
        let Self {
            positions,
            previous,
            velocities,
            masses,
            inverse_masses,
            pinned,
            pins_renewed,
            pushes,
            movers,
            firmness,
            rigid_inertia,
        } = other;
        self.positions.clone_from(positions);
        self.previous.clone_from(previous);
        self.velocities.clone_from(velocities);
        self.pinned.clone_from(pinned);
        self.pushes.clone_from(pushes);
        self.movers.clone_from(movers);
        (self.masses, self.inverse_masses) = (masses.clone(), inverse_masses.clone());
        (self.pins_renewed, self.firmness, self.rigid_inertia) =
            (*pins_renewed, *firmness, *rigid_inertia);
    }
}

/// The arrays of [`Points`], borrowed all at once for a system to work on.
#[derive(Debug)]
#[non_exhaustive]
pub struct PointsMut<'a> {
    /// Where the points are, in metres.
    pub positions: &'a mut [DVec2],
    /// Where they were when the substep began.
    pub previous: &'a mut [DVec2],
    /// In m/s. `StepEnd` derives them from the positions.
    pub velocities: &'a mut [DVec2],
    /// In kg.
    pub masses: &'a [f64],
    /// In 1/kg. Zero for a hard-locked point, which no system may move.
    pub inverse_masses: &'a [f64],
    /// The hard-locked points.
    pub pinned: &'a [u32],
}

/// Masses with their inverses, which copies of a body share.
#[derive(Clone)]
pub(crate) struct Masses(Arc<[f64]>, Arc<[f64]>);

impl Masses {
    pub fn new(masses: Arc<[f64]>) -> Self {
        let inverses = masses.iter().map(|mass| 1.0 / mass).collect();
        Self(masses, inverses)
    }
}

impl Points {
    pub(super) fn new(positions: Vec<DVec2>, velocities: Vec<DVec2>, masses: Masses) -> Self {
        Self {
            previous: positions.clone(),
            positions,
            velocities,
            masses: masses.0,
            inverse_masses: masses.1,
            pinned: Vec::new(),
            pins_renewed: false,
            pushes: Vec::new(),
            movers: Movers::default(),
            firmness: Firmness::Soft,
            rigid_inertia: None,
        }
    }

    /// Where the points are, in metres.
    #[inline]
    pub fn positions(&self) -> &[DVec2] {
        &self.positions
    }

    /// Where the points were when the substep began, in metres.
    #[inline]
    pub fn previous(&self) -> &[DVec2] {
        &self.previous
    }

    /// In m/s.
    #[inline]
    pub fn velocities(&self) -> &[DVec2] {
        &self.velocities
    }

    /// In kg. A locked point keeps its mass.
    #[inline]
    pub fn masses(&self) -> &[f64] {
        &self.masses
    }

    /// In 1/kg, and zero for a hard-locked point.
    #[inline]
    pub fn inverse_masses(&self) -> &[f64] {
        &self.inverse_masses
    }

    /// The hard-locked points.
    #[inline]
    pub fn pinned(&self) -> &[u32] {
        &self.pinned
    }

    /// All the arrays, to change positions and velocities.
    #[inline]
    pub fn arrays_mut(&mut self) -> PointsMut<'_> {
        self.movers.admit_outside();
        self.arrays()
    }

    /// Moves a hard-locked point to `place`, which is no force on the body. Any other point is left alone.
    #[inline]
    pub fn place_pinned(&mut self, point: u32, place: DVec2) {
        if self.inverse_masses[point as usize] == 0.0 {
            self.positions[point as usize] = place;
        }
    }

    #[inline]
    fn arrays(&mut self) -> PointsMut<'_> {
        PointsMut {
            positions: &mut self.positions,
            previous: &mut self.previous,
            velocities: &mut self.velocities,
            masses: &self.masses,
            inverse_masses: &self.inverse_masses,
            pinned: &self.pinned,
        }
    }

    /// How well its constraints have held it in shape in the latest substep.
    #[inline]
    pub fn firmness(&self) -> Firmness {
        self.firmness
    }

    /// Says that a system holds it at least this well in this substep. What is not stiff counts as soft.
    #[inline]
    pub fn hold(&mut self, firmness: Firmness) {
        if firmness.stiff_share().is_some() && firmness > self.firmness {
            self.firmness = firmness;
        }
    }

    /// Gives a new body other masses.
    pub(crate) fn set_masses(&mut self, Masses(masses, inverses): Masses) {
        (self.masses, self.inverse_masses) = (masses, inverses);
    }

    pub(super) fn append(&mut self, more: &[LoosePoint]) {
        self.positions.extend(more.iter().map(|point| point.place));
        self.previous.extend(more.iter().map(|point| point.place));
        self.velocities.extend(more.iter().map(|point| point.velocity));
        let masses = || more.iter().map(|point| point.mass);
        self.masses = self.masses.iter().copied().chain(masses()).collect();
        self.inverse_masses =
            self.inverse_masses.iter().copied().chain(masses().map(f64::recip)).collect();
        if !self.pushes.is_empty() {
            self.pushes.resize(self.positions.len(), DVec2::ZERO);
        }
    }

    /// Whether it has the same masses and locked points. If so the two share them from now on, which
    /// makes the next answer quick.
    #[inline]
    pub fn has_masses_of(&mut self, other: &Self) -> bool {
        unify(&mut self.inverse_masses, &other.inverse_masses)
            && unify(&mut self.masses, &other.masses)
    }

    /// Whether it has a velocity, or a force for the coming frame.
    pub fn is_driven(&self) -> bool {
        !self.pushes.is_empty() || self.velocities.iter().any(|velocity| *velocity != DVec2::ZERO)
    }

    /// The acceleration that forces give each point in the coming frame, in m/s². It is empty if there are none.
    #[inline]
    pub fn pushes(&self) -> &[DVec2] {
        &self.pushes
    }

    /// Adds this frame's forces to the velocities for `dt` seconds, and forgets them if `last`.
    #[inline]
    pub fn spend_pushes(&mut self, dt: f64, last: bool) {
        for (velocity, push) in self.velocities.iter_mut().zip(&self.pushes) {
            *velocity += *push * dt;
        }
        if last && !self.pushes.is_empty() {
            self.pushes.clear();
        }
    }

    /// Makes exactly these points immovable until the end of the substep.
    #[inline]
    pub fn pin(&mut self, points: impl Iterator<Item = u32> + Clone) {
        if !points.clone().eq(self.pinned.iter().copied()) {
            self.replace_pins(points);
        }
        self.pins_renewed = true;
    }

    /// Makes these points immovable as well, at a cost that does not grow with those that are.
    pub(crate) fn pin_more(&mut self, points: impl Iterator<Item = u32>) {
        for point in points {
            Arc::make_mut(&mut self.inverse_masses)[point as usize] = 0.0;
            self.pinned.push(point);
        }
        self.pins_renewed = true;
    }

    /// Gives their mass back to points whose pins were not renewed in this substep.
    #[inline]
    pub fn expire_pins(&mut self) {
        if self.pins_renewed {
            self.pins_renewed = false;
        } else if !self.pinned.is_empty() {
            self.replace_pins(std::iter::empty());
        }
    }

    #[cold]
    fn replace_pins(&mut self, points: impl Iterator<Item = u32>) {
        let inverses = Arc::make_mut(&mut self.inverse_masses);
        for point in self.pinned.drain(..) {
            inverses[point as usize] = 1.0 / self.masses[point as usize];
        }
        self.pinned.extend(points);
        self.pinned.iter().for_each(|point| inverses[*point as usize] = 0.0);
    }

    /// Refuses an index that is not one of these points.
    pub fn check_index(&self, point: u32) -> Result<()> {
        check_index(point, self.positions.len())
    }
}

/// The body that an action's field `body` names. The error blames that field.
pub fn find_body(world: &World, name: &str) -> Result<Id> {
    let has_points =
        |id| world.get::<Points>(id).map(|_| id).ok_or_else(|| world.lacks(id, "Body"));
    world.find(name).and_then(has_points).map_err(|error| error.in_field("body"))
}

/// Refuses saved data that names points which the entity `body` lacks.
pub fn verify_indices(
    world: &World,
    body: Option<Id>,
    indices: impl IntoIterator<Item = u32>,
) -> Result<()> {
    let points = body.and_then(|body| world.get::<Points>(body));
    let points = points.ok_or_else(|| Error::input("it belongs to no body"))?;
    indices.into_iter().try_for_each(|index| points.check_index(index))
}

impl Watched for Points {
    fn magnitude(&self) -> f64 {
        (magnitude(&self.positions) + magnitude(&self.velocities) + magnitude(&self.pushes))
            .element_sum()
    }

    fn chunk_count(&self) -> usize {
        self.positions.len().div_ceil(PARTITION_POINTS)
    }

    fn magnitude_of(&self, chunk: usize) -> f64 {
        let of = |values: &[DVec2]| {
            values.chunks(PARTITION_POINTS).nth(chunk).map_or(DVec2::ZERO, magnitude)
        };
        (of(&self.positions) + of(&self.velocities) + of(&self.pushes)).element_sum()
    }
}

#[inline(always)]
fn magnitude(mut values: &[DVec2]) -> DVec2 {
    let mut sum = DVec2::ZERO;
    // Four at a time, so that the additions seldom wait for each other.
    while let [a, b, c, d, rest @ ..] = values {
        (sum, values) = (sum + ((a.abs() + b.abs()) + (c.abs() + d.abs())), rest);
    }
    while let [value, rest @ ..] = values {
        (sum, values) = (sum + value.abs(), rest);
    }
    sum
}

impl State for Points {
    const NAME: &'static str = "Points";

    fn remap(&self, piece: &Remap) -> Result<Option<Self>> {
        let masses = Masses::new(Piece::of(piece).masses.clone());
        let mut points =
            Self::new(piece.blend(&self.positions), piece.blend(&self.velocities), masses);
        let pinned = piece.carry(self.pinned.iter().map(|point| (*point, ())), |_, _, _| ());
        points.replace_pins(pinned.into_iter().map(|(point, ())| point));
        let pushes = if self.pushes.is_empty() { Vec::new() } else { piece.blend(&self.pushes) };
        let previous = piece.blend(&self.previous);
        Ok(Some(Self { previous, pushes, pins_renewed: self.pins_renewed, ..points }))
    }

    fn verify(&self, world: &World, owner: Option<Id>) -> Result<()> {
        let count = owner.and_then(|id| Some(world.get::<RestMesh>(id)?.positions().len()));
        check::require(
            count == Some(self.positions.len()),
            "its mesh must have as many points",
            &count,
        )
    }

    fn rescale(&mut self, by: Scaling) -> Result<()> {
        let center = self.center();
        if by.length != 1.0 {
            self.positions
                .iter_mut()
                .chain(&mut self.previous)
                .for_each(|place| *place = center + (*place - center) * by.length);
        }
        self.masses = self.masses.iter().map(|mass| mass * by.mass).collect();
        self.inverse_masses = Masses::new(self.masses.clone()).1;
        self.pinned
            .iter()
            .for_each(|point| Arc::make_mut(&mut self.inverse_masses)[*point as usize] = 0.0);
        check::field("positions", &self.positions, |_| Ok(()))?;
        check::field("masses", &self.masses.to_vec(), |masses: &Vec<f64>| {
            check::each(check::positive)(masses)
        })
    }
}

#[derive(Serialize, Deserialize)]
struct Saved {
    positions: Vec<DVec2>,
    previous: Vec<DVec2>,
    velocities: Vec<DVec2>,
    masses: Arc<[f64]>,
    pinned: Vec<u32>,
    pins_renewed: bool,
    pushes: Vec<DVec2>,
    #[serde(default)]
    firmness: Firmness,
}

impl From<Points> for Saved {
    fn from(points: Points) -> Self {
        let Points {
            positions,
            previous,
            velocities,
            masses,
            pinned,
            pins_renewed,
            pushes,
            firmness,
            ..
        } = points;
        Self { positions, previous, velocities, masses, pinned, pins_renewed, pushes, firmness }
    }
}

impl TryFrom<Saved> for Points {
    type Error = Error;

    fn try_from(saved: Saved) -> Result<Self> {
        let lengths = [saved.previous.len(), saved.velocities.len(), saved.masses.len()];
        check::require(
            lengths == [saved.positions.len(); 3],
            "its arrays must be equally long",
            &lengths,
        )?;
        let mut points = Self::new(saved.positions, saved.velocities, Masses::new(saved.masses));
        saved.pinned.iter().try_for_each(|point| points.check_index(*point))?;
        points.replace_pins(saved.pinned.into_iter());
        Ok(Self {
            previous: saved.previous,
            pins_renewed: saved.pins_renewed,
            pushes: saved.pushes,
            firmness: saved.firmness,
            ..points
        })
    }
}

/// A 64-bit hash of every body's positions and velocities, to tell whether two runs agree bit for bit.
pub fn state_hash(world: &World) -> u64 {
    // FNV-1a, because the standard hasher may change from one Rust release to the next.
    const BASIS: u64 = 0xcbf2_9ce4_8422_2325;
    const PRIME: u64 = 0x100_0000_01b3;
    let mut hash = BASIS;
    for points in world.ids().filter_map(|id: Id| world.get::<Points>(id)) {
        let numbers =
            points.positions().iter().chain(points.velocities()).flat_map(DVec2::to_array);
        for byte in numbers.flat_map(f64::to_le_bytes) {
            hash = (hash ^ u64::from(byte)).wrapping_mul(PRIME);
        }
    }
    hash
}
