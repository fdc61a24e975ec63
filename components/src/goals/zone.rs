//! Intervals, and the boxes and ellipses that they make.

use glam::DVec2;
use pbd2d_core::{IntoField, Result, Value, check, limits, params};
use serde::{Deserialize, Serialize};

/// The numbers from a minimum to a maximum, written `(min, max)`. The ends may be equal, and an open
/// end is `-inf` or `inf`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "(f64, f64)", into = "(f64, f64)")]
pub struct Interval {
    /// The lower end.
    pub min: f64,
    /// The upper end.
    pub max: f64,
}

impl Interval {
    /// Every number.
    pub const FREE: Self = Self::new(f64::NEG_INFINITY, f64::INFINITY);

    /// From `min` to `max`.
    pub const fn new(min: f64, max: f64) -> Self {
        Self { min, max }
    }

    /// Just `value`.
    pub const fn only(value: f64) -> Self {
        Self::new(value, value)
    }

    /// How far `value` lies above it, or if negative, below it. Zero inside.
    #[inline]
    #[doc(hidden)]
    pub fn excess(self, value: f64) -> f64 {
        value - value.max(self.min).min(self.max)
    }

    pub(super) fn width(self) -> f64 {
        self.max - self.min
    }

    /// Its middle, or if it has none, its number nearest to zero.
    #[doc(hidden)]
    pub fn middle(self) -> f64 {
        if self.width().is_finite() { self.min.midpoint(self.max) } else { -self.excess(0.0) }
    }

    #[doc(hidden)]
    #[must_use]
    pub fn shifted(self, shift: f64) -> Self {
        Self::new(self.min + shift, self.max + shift)
    }

    /// An end that is open in either is open all the way between them.
    pub(super) fn lerp(self, to: Self, share: f64) -> Self {
        let end = |from: f64, to: f64| match share {
            ..=0.0 => from,
            1.0.. => to,
            _ if from.is_finite() && to.is_finite() => from + (to - from) * share,
            _ => from + to,
        };
        let min = end(self.min, to.min);
        Self::new(min, end(self.max, to.max).max(min))
    }

    /// The largest product of `direction` with a number in it.
    fn reach(self, direction: f64) -> f64 {
        if direction == 0.0 { 0.0 } else { (self.min * direction).max(self.max * direction) }
    }
}

impl From<(f64, f64)> for Interval {
    fn from((min, max): (f64, f64)) -> Self {
        Self { min, max }
    }
}

impl From<Interval> for (f64, f64) {
    fn from(interval: Interval) -> Self {
        (interval.min, interval.max)
    }
}

impl IntoField<Interval> for (f64, f64) {
    fn into_field(self) -> Interval {
        self.into()
    }
}

impl Value for Interval {
    fn check(&self) -> Result<()> {
        let ends = [(self.min, Self::FREE.min), (self.max, Self::FREE.max)];
        check::each(|(end, open): &(f64, f64)| {
            let rule = format_args!("must be a number or {open}");
            check::require(end.is_finite() || end == open, rule, end)?;
            if end == open { Ok(()) } else { end.check() }
        })(&ends)?;
        let rule = "its min must not be above its max";
        check::require(self.min <= self.max, rule, &(self.min, self.max))
    }
}

/// What two intervals span.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum RegionShape {
    /// Every place whose x and y are both in their intervals.
    #[default]
    Box,
    /// The ellipse that just fits into that box.
    Ellipse,
}

impl Value for RegionShape {}

params! {
    /// The places and angles that a region allows.
    pub struct Zone {
        /// `Box` or `Ellipse`.
        shape: RegionShape = RegionShape::Box,
        /// In metres.
        x: Interval = (0.0, 0.0),
        /// In metres.
        y: Interval = (0.0, 0.0),
        /// In degrees. A whole turn or more leaves the angle free.
        angle: Interval = Interval::FREE,
    }
}

impl Zone {
    /// Anywhere, at these angles.
    pub(super) fn angles(angle: Interval) -> Self {
        Self::default().x(Interval::FREE).y(Interval::FREE).angle(angle)
    }

    /// Refuses what no single field shows to be wrong.
    pub(super) fn check_for(&self, can_turn: bool) -> Result<()> {
        for (field, axis) in [("x", self.x), ("y", self.y)] {
            let is_whole = axis.min.is_finite() == axis.max.is_finite();
            let rule = "an axis of an ellipse must be finite at both ends or at neither";
            check::require(is_whole || self.shape == RegionShape::Box, rule, &(axis.min, axis.max))
                .map_err(|error| error.in_field(field))?;
        }
        let (rule, angle) = ("a single point has no angle to limit", self.angle);
        check::require(can_turn || !self.limits_angle(), rule, &(angle.min, angle.max))
            .map_err(|error| error.in_field("angle"))
    }

    /// Whether there are angles that it does not allow.
    #[doc(hidden)]
    pub fn limits_angle(&self) -> bool {
        self.angle.width() < 360.0
    }

    pub(super) fn center(&self) -> DVec2 {
        DVec2::new(self.x.middle(), self.y.middle())
    }

    /// The centre and the semi-axes, if it is an ellipse that is neither flat nor an endless strip.
    #[doc(hidden)]
    pub fn ellipse(&self) -> Option<(DVec2, DVec2)> {
        let radii = DVec2::new(self.x.width(), self.y.width()) / 2.0;
        let is_round = radii.is_finite() && radii.min_element() * limits::MAGNITUDE >= 1.0;
        (self.shape == RegionShape::Ellipse && is_round).then(|| (self.center(), radii))
    }

    /// From its nearest place to `place`. Zero inside.
    #[doc(hidden)]
    pub fn excess(&self, place: DVec2) -> DVec2 {
        match self.ellipse() {
            Some((center, radii)) => beyond_ellipse(radii, place - center),
            None => DVec2::new(self.x.excess(place.x), self.y.excess(place.y)),
        }
    }

    /// The interval that it covers along a unit vector.
    #[doc(hidden)]
    pub fn shadow(&self, axis: DVec2) -> Interval {
        let reach = |axis: DVec2| match self.ellipse() {
            Some((center, radii)) => center.dot(axis) + (radii * axis).length(),
            None => self.x.reach(axis.x) + self.y.reach(axis.y),
        };
        Interval::new(-reach(-axis), reach(axis))
    }

    /// The zone part of the way to another. It is a box only if one of the two has corners.
    pub(super) fn lerp(&self, to: &Self, share: f64) -> Self {
        let has_corners =
            |zone: &Self| zone.shape == RegionShape::Box && zone.x.width() + zone.y.width() > 0.0;
        let is_box = share < 1.0 && has_corners(self) || share > 0.0 && has_corners(to);
        Self {
            shape: if is_box { RegionShape::Box } else { RegionShape::Ellipse },
            x: self.x.lerp(to.x, share),
            y: self.y.lerp(to.y, share),
            angle: self.angle.lerp(to.angle, share),
        }
    }
}

/// The nearest place on an ellipse with semi-axes r is r²·p/(t + r²), for the t at which that lies on
/// it. The equation for t is convex, so Newton's method rises to its root from any t below.
fn beyond_ellipse(radii: DVec2, place: DVec2) -> DVec2 {
    const MOST_STEPS: usize = 64;
    if (place / radii).length_squared() <= 1.0 {
        return DVec2::ZERO;
    }
    let (squares, scaled) = (radii * radii, radii * place.abs());
    let mut t = (scaled - squares).max_element().max(0.0);
    for _ in 0..MOST_STEPS {
        let unit = scaled / (squares + t);
        let slope = 2.0 * (unit * unit / (squares + t)).element_sum();
        let next = t + (unit.length_squared() - 1.0) / slope;
        if next <= t {
            break;
        }
        t = next;
    }
    place * t / (squares + t)
}
