//! The numbers of a goal that can change while it runs, and how they glide to new values.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::{Aim, Goal, Interval, Term, goal::Nature};

/// A new value for one of a goal's numbers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Setting {
    Weight(f64),
    Force(f64),
    Torque(f64),
    Offset(DVec2),
    Turn(f64),
    X(Interval),
    Y(Interval),
    Angle(Interval),
    Linear(DVec2),
    Angular(f64),
    Speed(f64),
    /// The angle of one hinge in a posture.
    Bend(String, f64),
}

/// A setting that is on its way.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Glide {
    setting: Setting,
    /// In seconds.
    left: f64,
}

/// Moves a number a share of its way. One that was unlimited has nowhere to start from, and jumps.
fn approach(value: &mut f64, to: f64, share: f64) {
    *value = if share < 1.0 && value.is_finite() { *value + (to - *value) * share } else { to };
}

impl Setting {
    /// Whether it moves a target, which must not jump if the subject is to be carried along.
    fn is_placement(&self) -> bool {
        use Setting::*;
        matches!(self, Offset(_) | Turn(_) | X(_) | Y(_) | Angle(_) | Bend(..))
    }

    fn replaces(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Bend(first, _), Self::Bend(second, _)) => first == second,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    /// Moves the goal `share` of its way to this value. Returns whether the goal has such a number.
    pub fn apply(&self, goal: &mut Goal, share: f64) -> bool {
        let is_posture = matches!(goal.nature, Nature::Posture { .. });
        match *self {
            _ if goal.nature == Nature::Tip => return false,
            Self::Weight(to) => approach(&mut goal.weight, to, share),
            Self::Torque(to) if is_posture => {
                approach(&mut goal.torque, to, share);
                let angles = goal.terms.iter_mut().filter(|term| term.joint.is_some());
                angles.for_each(|term| term.torque = goal.torque);
            }
            _ if is_posture != matches!(self, Self::Bend(..)) => return false,
            // Of a velocity and an acceleration, the velocity is meant, and it comes later.
            Self::Linear(_) | Self::Angular(_) | Self::Speed(_) => {
                return goal.terms.iter_mut().rev().any(|term| self.apply_to(term, share));
            }
            _ => return goal.terms.iter_mut().fold(false, |any, t| self.apply_to(t, share) | any),
        }
        true
    }

    fn apply_to(&self, term: &mut Term, share: f64) -> bool {
        let lerp = |from: DVec2, to| if share < 1.0 { from.lerp(to, share) } else { to };
        match (self, &mut term.aim) {
            (Self::Force(to), _) => approach(&mut term.force, *to, share),
            (Self::Torque(to), _) => approach(&mut term.torque, *to, share),
            (Self::Offset(to), _) => term.parent.place = lerp(term.parent.place, *to),
            (Self::Turn(to), _) => approach(&mut term.parent.turn, *to, share),
            (Self::X(to), Aim::Region(zone)) => zone.x = zone.x.lerp(*to, share),
            (Self::Y(to), Aim::Region(zone)) => zone.y = zone.y.lerp(*to, share),
            (Self::Angle(to), Aim::Region(zone)) => zone.angle = zone.angle.lerp(*to, share),
            (Self::Bend(name, to), Aim::Region(zone)) if term.joint.as_ref() == Some(name) => {
                zone.angle = zone.angle.lerp(Interval::only(*to), share);
            }
            (Self::Linear(to), Aim::Velocity(rate) | Aim::Acceleration(rate)) => {
                rate.linear = Some(lerp(rate.linear.unwrap_or_default(), *to));
            }
            (Self::Angular(to), Aim::Velocity(rate) | Aim::Acceleration(rate)) => {
                approach(rate.angular.get_or_insert(0.0), *to, share);
            }
            (Self::Speed(to), Aim::Path(route)) => {
                approach(route.speed.get_or_insert(0.0), *to, share);
            }
            (Self::Speed(to), Aim::Velocity(rate)) => match (&mut rate.linear, &mut rate.angular) {
                (None, Some(angular)) => approach(angular, *to, share),
                (Some(linear), None) if rate.only_x => approach(&mut linear.x, *to, share),
                _ => return false,
            },
            _ => return false,
        }
        true
    }
}

impl Goal {
    /// Starts a setting on its way, which takes `seconds`, and for a placement at least a `frame`.
    pub(super) fn set(&mut self, setting: Setting, seconds: f64, frame: f64) {
        self.cancel(&setting);
        let left = if setting.is_placement() { seconds.max(frame) } else { seconds };
        if left > 0.0 {
            self.glides.push(Glide { setting, left });
        } else {
            setting.apply(self, 1.0);
        }
    }

    /// Stops the number that `setting` is for where it has got to.
    pub(super) fn cancel(&mut self, setting: &Setting) {
        self.glides.retain(|glide| !setting.replaces(&glide.setting));
    }

    /// Moves the numbers that are on their way on by `dt` seconds. Returns whether the goal has
    /// thereby begun or ceased to act.
    #[doc(hidden)]
    pub fn glide(&mut self, dt: f64) -> bool {
        // Rounding must not leave a sliver of the way for another substep.
        const SLACK: f64 = 1e-6;
        let (acted, mut glides) = (self.weight > 0.0, std::mem::take(&mut self.glides));
        glides.retain_mut(|Glide { setting, left }| {
            let goes_on = *left > dt * (1.0 + SLACK);
            setting.apply(self, if goes_on { dt / *left } else { 1.0 });
            *left -= dt;
            goes_on
        });
        self.glides = glides;
        acted != (self.weight > 0.0)
    }
}
