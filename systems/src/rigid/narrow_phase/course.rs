//! Following two forms through a substep, by conservative advancement: they cannot meet before they have used up their
//! distance along an axis at the greatest speed that they have along it.
//!
//! The manifold is taken once they are a step deep, or else where the substep ends. One from the start would
//! stop what was about to pass by.

use glam::DVec2;
use pbd2d_components::geometry::{Convex, Pose};

use super::axis::{Form, History, Tolerances, choose, is_undecided};
use super::clip::{Touches, clip};
use crate::rigid::nodes::Twist;

/// After this many advances the manifold is taken wherever they have got to.
const MOST_ADVANCES: u32 = 24;

/// The leeway of a shape that cannot bend. See [`Form::leeway`].
const LEEWAY: f64 = 0.02;

/// How a form moves in a substep.
pub trait Course {
    /// Lends the form as it is after this share of the substep.
    fn with_form<R>(&self, share: f64, work: impl FnOnce(Form<'_>) -> R) -> R;

    /// How far it moves as a whole, and the most by which any corner strays from that.
    fn travel(&self) -> (DVec2, f64);

    /// The most that any corner moves along a unit direction.
    #[inline(always)]
    fn advance(&self, along: DVec2) -> f64 {
        let (shift, spread) = self.travel();
        shift.dot(along) + spread
    }
}

/// A part of a node that keeps its velocity.
pub struct Steady<'a> {
    pub part: &'a Convex,
    /// Added to the part's.
    pub radius: f64,
    /// The pose of the node, and that of the part's shape on it.
    pub pose: Pose,
    pub local: Pose,
    pub velocity: Twist,
    pub reach: f64,
    pub h: f64,
}

impl Steady<'_> {
    /// That of its node.
    #[inline(always)]
    pub fn pose_at(&self, share: f64) -> Pose {
        self.velocity.carry(self.pose, self.h * share)
    }
}

impl Course for Steady<'_> {
    #[inline(always)]
    fn with_form<R>(&self, share: f64, work: impl FnOnce(Form<'_>) -> R) -> R {
        let (pose, radius) = (self.pose_at(share).nest(self.local), self.part.radius + self.radius);
        work(Form { corners: &self.part.corners, radius, pose, leeway: LEEWAY })
    }

    #[inline(always)]
    fn travel(&self) -> (DVec2, f64) {
        (self.velocity.linear * self.h, self.velocity.angular.abs() * self.h * self.reach)
    }
}

#[derive(Clone, Default)]
pub struct Manifold {
    /// The share of the substep after which it was taken.
    pub share: f64,
    /// How far apart the forms are then, at least.
    pub gap: f64,
    /// From the second to the first.
    pub normal: DVec2,
    pub touches: Touches,
}

#[inline]
pub fn find(
    first: &impl Course,
    second: &impl Course,
    tolerances: Tolerances,
    history: History,
) -> Manifold {
    let (Tolerances { skin, step }, travels) = (tolerances, [first.travel(), second.travel()]);
    let is_slow =
        (travels[0].0 - travels[1].0).abs().element_sum() + travels[0].1 + travels[1].1 <= step;
    let (mut share, mut advances) = (if is_slow { 1.0 } else { 0.0 }, 0);
    loop {
        let look = |forms: &[Form<'_>; 2]| {
            let choice = choose(forms, tolerances, history);
            let axis = choice.usable.unwrap_or(choice.best);
            if share < 1.0 && axis.distance > -0.75 * step && advances < MOST_ADVANCES {
                let (room, closing) = (
                    axis.distance + step,
                    first.advance(-axis.normal) + second.advance(axis.normal),
                );
                return Err(if closing * (1.0 - share) > room {
                    share + room / closing
                } else {
                    1.0
                });
            }
            let reach = if share < 1.0 { f64::INFINITY } else { skin };
            let mut touches = Touches::new();
            if axis.is_open
                && axis.distance < reach
                && !(history == History::Apart && is_undecided(forms, &axis, tolerances))
            {
                touches = clip(forms, &axis, choice.best.is_open, step);
            }
            if touches.iter().all(|(_, separation)| *separation >= reach) {
                touches.clear();
            }
            Ok(Manifold { share, gap: axis.distance, normal: axis.normal, touches })
        };
        match first
            .with_form(share, |first| second.with_form(share, |second| look(&[first, second])))
        {
            Ok(manifold) => return manifold,
            Err(later) => (share, advances) = (later, advances + 1),
        }
    }
}
