//! A built path, and the cursor that moves along it.
//!
//! The cursor only ever steps from a leg to the next, so a path may cross itself.

use std::sync::Arc;

use glam::DVec2;
use pbd2d_core::{Result, Value, check};
use serde::{Deserialize, Serialize};

use super::{Carrier, Interval, Site, Travel, Zone};
use crate::geometry::{Pose, angle_between, direction};

/// A cursor this near the end of a leg, as a share of it, is there. Rounding must not delay an arrival.
const SLACK: f64 = 1e-9;
/// A sliding subject must get this far into a leg before its last waypoint can be reached anew.
const CLEAR: f64 = 0.01;

/// A waypoint, with the origin of its zone moved to the zone's centre.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Stop {
    /// `None` for the path's own frame.
    pub carrier: Option<Carrier>,
    pub place: DVec2,
    turn: f64,
    zone: Zone,
}

impl Stop {
    pub fn new(carrier: Option<Carrier>, at: DVec2, turn: f64, zone: Zone, align: bool) -> Self {
        let center = zone.center();
        let (x, y) = (zone.x.shifted(-center.x), zone.y.shifted(-center.y));
        let angle = if align && !zone.limits_angle() { Interval::only(0.0) } else { zone.angle };
        let place = Pose::new(at, turn).apply(center);
        Self { carrier, place, turn, zone: Zone { x, y, angle, ..zone } }
    }
}

/// Where on a [`Route`] its subject is.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Cursor {
    /// The waypoint at which the present leg begins.
    pub leg: u32,
    /// How much of that leg is behind it.
    pub share: f64,
    /// Whether a sliding subject presses against an end or into a corner.
    stopped: bool,
    /// Whether it is on the way back.
    returning: bool,
    /// The waypoint that it has not yet left behind.
    reached: Option<u32>,
}

/// A built [`Path`](super::Path).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Route {
    pub(super) stops: Arc<[Stop]>,
    pub(super) speed: Option<f64>,
    pub(super) travel: Travel,
    pub(super) smooth: bool,
    pub(super) align: bool,
    /// How far it has come.
    pub cursor: Cursor,
}

/// The region that a [`Route`] has at its cursor.
pub struct Station {
    /// The region's frame in the world.
    pub pose: Pose,
    /// The region.
    pub zone: Zone,
    /// How the region goes on, if the subject is free to slide.
    pub sweep: Option<Sweep>,
    /// What the two ends of the leg ride on, and where they are in the world.
    pub ends: [(Carrier, DVec2); 2],
    /// How much of the reaction goes to the second end.
    pub share: f64,
}

/// How a rail's region changes along it. A subject feels these slopes, so the rail does no work.
#[derive(Clone, Copy)]
pub struct Sweep {
    /// The rail's direction, in the region's frame.
    pub along: DVec2,
    /// How fast the middle of its angles turns, in radians a metre.
    pub bend: f64,
    /// The slopes of its right and its left wall.
    pub flare: [f64; 2],
}

/// A cubic from one waypoint to the next, by its coefficients.
struct Curve([DVec2; 4]);

impl Curve {
    fn place(&self, t: f64) -> DVec2 {
        self.0[0] + (self.0[1] + (self.0[2] + self.0[3] * t) * t) * t
    }

    fn slope(&self, t: f64) -> DVec2 {
        self.0[1] + (self.0[2] * 2.0 + self.0[3] * (3.0 * t)) * t
    }

    fn swerve(&self, t: f64) -> DVec2 {
        self.0[2] * 2.0 + self.0[3] * (6.0 * t)
    }

    /// Searches from `t` for the place nearest to `target`. A leg without length has none.
    fn nearest(&self, mut t: f64, target: DVec2) -> Option<f64> {
        const STEPS: usize = 4;
        for _ in 0..STEPS {
            let (gap, slope) = (target - self.place(t), self.slope(t));
            // Far outside a bend, a full step would overshoot.
            let bend = -gap.dot(self.swerve(t));
            let step = gap.dot(slope) / (slope.length_squared() + bend.max(0.0));
            t = step.is_finite().then(|| (t + step).clamp(0.0, 1.0))?;
        }
        Some(t)
    }
}

/// The path's own frame, and the poses of carriers.
type Frames<'a> = (&'a Site, &'a dyn Fn(Carrier) -> Pose);

impl Route {
    fn legs(&self) -> u32 {
        self.stops.len() as u32 - u32::from(self.travel != Travel::Loop)
    }

    /// The waypoint or leg after or before `index`, of `count`.
    fn neighbour(&self, index: u32, forward: bool, count: u32) -> Option<u32> {
        let next = if forward { index + 1 } else { index + count - 1 } % count;
        (self.travel == Travel::Loop || index != next && (next > index) == forward).then_some(next)
    }

    fn end_of(&self, leg: u32, forward: bool) -> u32 {
        (leg + u32::from(forward)) % self.stops.len() as u32
    }

    fn pose(&self, stop: u32, (own, pose_of): Frames<'_>) -> Pose {
        let stop = &self.stops[stop as usize];
        let frame = stop.carrier.map_or_else(|| own.pose(pose_of), pose_of);
        frame.nest(Pose::new(stop.place, stop.turn))
    }

    /// A smooth leg leaves each waypoint midway between the directions of the chords that meet there.
    fn curve(&self, leg: u32, frames: Frames<'_>) -> Curve {
        let stops = [false, true].map(|forward| self.end_of(leg, forward));
        let ends = stops.map(|stop| self.pose(stop, frames).at);
        let chord = ends[1] - ends[0];
        let tangent = |end: usize| {
            let beyond = self.neighbour(stops[end], end == 1, self.stops.len() as u32);
            let Some(beyond) = beyond.filter(|_| self.smooth) else { return chord };
            let other = (self.pose(beyond, frames).at - ends[end]) * (2.0 * end as f64 - 1.0);
            let along = chord.normalize_or_zero();
            (along + other.normalize_or_zero()).normalize_or(along) * chord.length()
        };
        let (from, to) = (tangent(0), tangent(1));
        Curve([ends[0], from, (chord - from) * 2.0 + (chord - to), (from - chord) + (to - chord)])
    }

    pub(super) fn is_finished(&self) -> bool {
        let Cursor { leg, share, .. } = self.cursor;
        self.travel == Travel::Once
            && self.speed.is_some_and(|speed| match speed < 0.0 {
                true => leg == 0 && share == 0.0,
                false => leg + 1 == self.legs() && share == 1.0,
            })
    }

    /// Puts the cursor on the first waypoint, or for a rail as near to `subject` as it goes.
    pub(super) fn start(&mut self, own: &Site, pose_of: &dyn Fn(Carrier) -> Pose, subject: DVec2) {
        if self.speed.is_none() {
            let nearest = |leg| {
                let curve = self.curve(leg, (own, pose_of));
                let share = curve.nearest(0.5, subject).unwrap_or(0.0);
                (curve.place(share).distance(subject), leg, share)
            };
            let best = (0..self.legs()).map(nearest).min_by(|a, b| a.0.total_cmp(&b.0));
            (_, self.cursor.leg, self.cursor.share) = best.unwrap_or_default();
        }
        self.cursor.reached = Some(self.end_of(self.cursor.leg, self.cursor.share > 0.5));
    }

    /// Drives the cursor on for `dt` seconds, or on a rail moves it after `subject`. It calls
    /// `reach` with each waypoint that it comes to, and whether that finishes the path.
    pub fn advance(
        &mut self,
        frames: Frames<'_>,
        subject: DVec2,
        dt: f64,
        reach: impl FnMut(u32, bool),
    ) {
        match self.speed {
            Some(speed) if speed == 0.0 || self.is_finished() => {}
            Some(speed) => self.drive(frames, speed * dt, reach),
            None => self.slide(frames, subject, reach),
        }
    }

    fn drive(&mut self, frames: Frames<'_>, distance: f64, mut reach: impl FnMut(u32, bool)) {
        let mut left = distance.abs();
        // A cursor that would lap the path within a substep loses the rest of its way.
        for _ in 0..2 * self.legs() {
            let Cursor { leg, share, returning, .. } = self.cursor;
            let (curve, forward) = (self.curve(leg, frames), (distance > 0.0) != returning);
            let (sign, room) = if forward { (1.0, 1.0 - share) } else { (-1.0, share) };
            let guess = (left / curve.slope(share).length()).min(room);
            let length = curve.slope(share + sign * guess / 2.0).length();
            if left < (room - SLACK) * length {
                self.cursor.share += sign * left / length;
                return;
            }
            left = (left - room * length).max(0.0);
            let next = self.neighbour(leg, forward, self.legs());
            self.cursor.leg = next.unwrap_or(leg);
            self.cursor.share = f64::from(forward == next.is_none());
            self.cursor.returning ^= next.is_none() && self.travel == Travel::ToAndFro;
            self.cursor.reached = Some(self.end_of(leg, forward));
            reach(self.end_of(leg, forward), next.is_none() && self.travel == Travel::Once);
            if left == 0.0 || self.is_finished() {
                return;
            }
        }
    }

    fn slide(&mut self, frames: Frames<'_>, subject: DVec2, mut reach: impl FnMut(u32, bool)) {
        let mut going = None;
        for _ in 0..=self.legs() {
            let (leg, legs) = (self.cursor.leg, self.legs());
            let onward = going.unwrap_or(self.neighbour(leg, true, legs).is_some());
            let share = self.curve(leg, frames).nearest(self.cursor.share, subject);
            let share = share.unwrap_or(f64::from(onward));
            self.cursor.share = share;
            self.cursor.stopped = share.min(1.0 - share) <= SLACK;
            if !self.cursor.stopped {
                self.cursor.reached.take_if(|_| share.min(1.0 - share) > CLEAR);
                return;
            }
            let forward = share > 0.5;
            let stop = self.end_of(leg, forward);
            if self.cursor.reached.replace(stop) != Some(stop) {
                reach(stop, false);
            }
            let has_turned = going.replace(forward) == Some(!forward);
            let Some(next) = self.neighbour(leg, forward, legs).filter(|_| !has_turned) else {
                return;
            };
            (self.cursor.leg, self.cursor.share) = (next, f64::from(!forward));
        }
    }

    /// The region at `cursor`.
    pub fn station(&self, cursor: Cursor, frames: Frames<'_>) -> Station {
        let Cursor { leg, share, stopped, .. } = cursor;
        let stops = [false, true].map(|forward| self.end_of(leg, forward));
        let [from, to] = stops.map(|stop| self.pose(stop, frames));
        let [first, second] = stops.map(|stop| &self.stops[stop as usize]);
        let curve = self.curve(leg, frames);
        let tangent = curve.slope(share).try_normalize();
        let turn = angle_between(from.heading, to.heading);
        let aligned = tangent.filter(|_| self.align);
        let heading = aligned.unwrap_or_else(|| from.turn(direction(turn * share)));
        let sweep = |tangent: DVec2| {
            let length = curve.slope(share).length();
            let per_metre = |change: f64| Some(change / length).filter(|x| x.is_finite());
            let along = DVec2::new(heading.dot(tangent), heading.perp_dot(tangent));
            let turn =
                if self.align { tangent.perp_dot(curve.swerve(share)) / length } else { turn };
            let twist = (second.zone.angle.middle() - first.zone.angle.middle()).to_radians();
            let [a, b] = [first, second].map(|stop| stop.zone.shadow(along.perp()));
            let flare = [b.min - a.min, b.max - a.max].map(|x| per_metre(x).unwrap_or(0.0));
            Sweep { along, bend: per_metre(turn + twist).unwrap_or(0.0), flare }
        };
        let carrier = |stop: &Stop| stop.carrier.unwrap_or(frames.0.carrier);
        Station {
            pose: Pose { at: curve.place(share), heading },
            zone: first.zone.lerp(&second.zone, share),
            sweep: tangent.filter(|_| self.speed.is_none() && !stopped).map(sweep),
            ends: [(carrier(first), from.at), (carrier(second), to.at)],
            share,
        }
    }

    /// Calls `stroke` with the pieces of a line along the whole path.
    pub fn trace(&self, frames: Frames<'_>, mut stroke: impl FnMut(DVec2, DVec2)) {
        let pieces = if self.smooth { 12 } else { 1 };
        for curve in (0..self.legs()).map(|leg| self.curve(leg, frames)) {
            let corner = |piece: u32| curve.place(f64::from(piece) / f64::from(pieces));
            (0..pieces).for_each(|piece| stroke(corner(piece), corner(piece + 1)));
        }
    }

    /// The region of each waypoint, with its frame.
    pub fn regions(&self, frames: Frames<'_>) -> impl Iterator<Item = (Pose, &Zone)> {
        (0..).zip(&*self.stops).map(move |(index, stop)| (self.pose(index, frames), &stop.zone))
    }

    pub(super) fn verify(&self) -> Result<()> {
        let (count, leg) = (self.stops.len(), self.cursor.leg);
        check::require(count >= 2 && leg < self.legs(), "a path has no such leg", &leg)?;
        check::fraction(&self.cursor.share)?;
        self.stops.iter().try_for_each(|stop| stop.zone.check())
    }
}
