//! Moves that a body's own forces make, which must neither move nor turn it as a whole.

use glam::DVec2;

use super::{Points, PointsMut};
use crate::body::Firmness;

impl Points {
    /// As [`Points::arrays_mut`], for a system whose corrections are the body's own forces, which can neither move nor
    /// turn it as a whole. `KeepSpin` takes back any turn that they still give it.
    #[inline]
    pub fn arrays_for_own_forces(&mut self) -> PointsMut<'_> {
        self.movers.admit_own(&self.positions, &self.previous);
        self.arrays()
    }

    /// Whether any system has asked for its arrays since the one that integrates it last wrote them.
    #[inline]
    pub fn is_touched(&self) -> bool {
        !self.movers.is_untouched()
    }

    /// Puts each point where `place` says, given its index and position, without giving it a velocity. A body with no
    /// hard lock is then moved back to its centre, and keeps its angular momentum through `KeepSpin`.
    pub fn rearrange(&mut self, place: impl Fn(usize, DVec2) -> DVec2) {
        let (center, spin) = (self.center(), self.spin_ahead());
        for (point, (now, start)) in self.positions.iter_mut().zip(&mut self.previous).enumerate() {
            let shift = place(point, *now) - *now;
            (*now, *start) = (*now + shift, *start + shift);
        }
        if self.pinned.is_empty() {
            self.translate(center - self.center());
            let (pivot, lacking) =
                (self.weighted_sum(&self.previous) / self.mass(), spin - self.spin_ahead());
            let arms = || self.previous.iter().map(move |start| *start - pivot);
            let inertia: f64 =
                arms().zip(&*self.masses).map(|(arm, mass)| mass * arm.length_squared()).sum();
            let given = self.movers.given(&mut self.velocities);
            for (own, arm) in given.iter_mut().zip(arms()).filter(|_| inertia > 0.0) {
                *own += arm.perp() * (lacking / inertia);
            }
        }
    }

    /// Σ m r×u, where u is what each point had before the body's own forces, and r is where it began the substep.
    fn spin_ahead(&mut self) -> f64 {
        let pivot = self.weighted_sum(&self.previous) / self.mass();
        let each =
            self.movers.given(&mut self.velocities).iter().zip(&self.previous).zip(&*self.masses);
        each.map(|((given, start), mass)| mass * (*start - pivot).perp_dot(*given)).sum()
    }
}

/// Notes that every point has just moved on by its velocity.
#[inline]
pub fn mark_predicted(points: &mut Points) {
    points.movers.restart();
    points.firmness = Firmness::Soft;
}

/// A body whose own forces were the last to move its points, with nothing between them.
pub struct OwnMoves<'a> {
    /// Its arrays. Using them leaves the record as it is.
    pub points: PointsMut<'a>,
    head_start: &'a [DVec2],
}

impl<'a> OwnMoves<'a> {
    /// `None` if that is not so.
    #[inline]
    pub fn of(points: &'a mut Points) -> Option<Self> {
        let Points {
            positions, previous, velocities, masses, inverse_masses, pinned, movers, ..
        } = points;
        let points = PointsMut { positions, previous, velocities, masses, inverse_masses, pinned };
        Some(Self { points, head_start: movers.head_start()? })
    }

    /// How far each point had come in a substep of `h` seconds before those forces moved it, as vectors and a
    /// factor for them.
    #[inline]
    pub fn given(&self, h: f64) -> (&[DVec2], f64) {
        if self.head_start.is_empty() {
            (self.points.velocities, h)
        } else {
            (self.head_start, 1.0)
        }
    }
}
