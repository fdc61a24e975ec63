//! From a rigid body's points to its pose, and back.

use glam::DVec2;
use pbd2d_components::body::{Points, PointsMut, mark_predicted};
use pbd2d_components::geometry::{Fit, Pose};

use super::members::Body;
use super::nodes::Twist;

/// What other systems have done to a body's points, as impulses about its centre.
#[derive(Clone, Copy, Default)]
pub struct Edits {
    /// Through their velocities.
    pub impulse: Twist,
    /// Through their positions, and so times the substep.
    pub shift: Twist,
}

/// Σ m·u and Σ m·r̄·u of some vectors u, where r is each point's arm at rest as a complex number.
#[derive(Default)]
struct Moments(DVec2, DVec2);

impl Moments {
    #[inline(always)]
    fn add(&mut self, mass: f64, arm: DVec2, value: DVec2) {
        self.0 += value * mass;
        self.1 += DVec2::new(arm.dot(value), arm.perp_dot(value)) * mass;
    }

    /// As a sum and its moment, for a body with this heading.
    #[inline(always)]
    fn about(&self, heading: DVec2, scale: f64) -> Twist {
        Twist::new(self.0, heading.perp_dot(self.1) * scale)
    }
}

/// What a body's points show: the pose of its shape, its centre, and the motion of that.
#[derive(Clone, Copy)]
pub struct Showing {
    pub pose: Pose,
    pub center: DVec2,
    pub motion: Twist,
}

impl Showing {
    /// Where a point is shown, and its velocity.
    #[inline(always)]
    fn of(&self, rest: DVec2) -> (DVec2, DVec2) {
        let place = self.pose.apply(rest);
        (place, self.motion.at(place - self.center))
    }

    /// Puts the points there, as having come from the pose `start`.
    #[inline(always)]
    pub fn write(&self, points: &mut Points, rest: &[DVec2], start: Pose) {
        let PointsMut { positions, previous, velocities, .. } = points.arrays_mut();
        for (((place, before), velocity), rest) in
            positions.iter_mut().zip(previous).zip(velocities).zip(rest)
        {
            ((*place, *velocity), *before) = (self.of(*rest), start.apply(*rest));
        }
        mark_predicted(points);
    }
}

impl Body {
    #[inline(always)]
    pub fn center(&self) -> DVec2 {
        self.pose.apply(self.rest_center)
    }

    #[inline(always)]
    fn per_point_inertia(&self, value: f64) -> f64 {
        if self.point_inertia > 0.0 { value / self.point_inertia } else { 0.0 }
    }

    /// The sums of some vectors, which are taken from the first to keep their digits.
    #[inline(always)]
    fn moments(&self, values: &[DVec2], points: &Points, rest: &[DVec2]) -> Moments {
        let mut sums = Moments::default();
        for ((value, rest), mass) in values.iter().zip(rest).zip(points.masses()).skip(1) {
            sums.add(*mass, *rest - self.rest_center, *value - values[0]);
        }
        Moments(values[0] + sums.0 / self.mass, sums.1)
    }

    /// The rigid motion that fits these velocities, or accelerations, of its points best.
    #[inline(always)]
    pub fn fit(&self, values: &[DVec2], points: &Points, rest: &[DVec2]) -> Twist {
        self.moments(values, points, rest).about(self.pose.heading, self.per_point_inertia(1.0))
    }

    /// Takes on the pose and the motion that fit its points best.
    #[inline]
    pub fn read(&mut self, points: &Points, rest: &[DVec2]) {
        let Moments(center, turned) = self.moments(points.positions(), points, rest);
        let heading = turned.normalize_or(DVec2::X);
        self.pose = Pose { at: center - heading.rotate(self.rest_center), heading };
        self.motion = self.fit(points.velocities(), points, rest);
    }

    /// Takes back what has been done to its free points since they were written, and returns that.
    ///
    /// A move of a few points is a push on those, which the true inertia resists. A move of most of them, and any change
    /// of velocities, is one of the whole body, and is to be followed as it is.
    pub fn take_edits(&self, points: &mut Points, rest: &[DVec2]) -> Edits {
        let PointsMut { positions, velocities, masses, inverse_masses, .. } = points.arrays_mut();
        let showing = Showing { pose: self.pose, center: self.center(), motion: self.motion };
        let (mut shifts, mut gains, mut moved) = (Moments::default(), Moments::default(), 0);
        for point in (0..rest.len()).filter(|point| inverse_masses[*point] > 0.0) {
            let ((place, velocity), arm) =
                (showing.of(rest[point]), rest[point] - self.rest_center);
            moved += usize::from(positions[point] != place);
            shifts.add(masses[point], arm, std::mem::replace(&mut positions[point], place) - place);
            gains.add(
                masses[point],
                arm,
                std::mem::replace(&mut velocities[point], velocity) - velocity,
            );
        }
        mark_predicted(points);
        let (heading, as_whole) = (self.pose.heading, self.per_point_inertia(self.inertia));
        Edits {
            impulse: gains.about(heading, as_whole),
            shift: shifts.about(heading, if 2 * moved > rest.len() { as_whole } else { 1.0 }),
        }
    }
}

/// Adds the hard-locked points of a body to a fit of its node, in which its shape has the pose `local`.
pub fn add_pins(fit: &mut Fit, points: &Points, rest: &[DVec2], local: Pose) {
    for pin in points.pinned().iter().map(|pin| *pin as usize) {
        fit.add(1.0, local.apply(rest[pin]), points.positions()[pin]);
    }
}
