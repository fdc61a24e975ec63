//! What a term asks for at the end of a substep. Every kind of aim comes down to a zone in a frame:
//!
//! ```text
//! velocity v:        c = c₀ + v·h
//! acceleration a:    c = c₀ + (c₀ − c₋₁) + a·h²
//! ```
//!
//! c is the subject's x, y and angle in the goal's frame, and c₀ and c₋₁ are those when this substep
//! and the last began.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};
use hecs::Entity;
use pbd2d_components::geometry::{Pose, angle_between};
use pbd2d_components::goals::{Aim, Carrier, Cursor, GoalState, Goals, Interval, Rate, Term, Zone};
use pbd2d_core::{Id, World};

use super::proxy::Proxies;
use super::route::{self, Station, Sweep};
use super::zone;

/// A zone in a frame, and where the subject is in it.
pub struct Target {
    /// In the world.
    pub frame: Pose,
    /// Its x and y.
    pub zone: Zone,
    /// In radians.
    pub angles: Interval,
    /// The subject's x, y and angle in the frame.
    pub now: DVec3,
    /// The same when the substep began.
    pub start: DVec3,
    /// How the zone is swept along a rail.
    pub sweep: Option<Sweep>,
    /// What the frame rides on, and where in the world it is attached.
    pub ends: [(Carrier, DVec2); 2],
    /// How much of the reaction goes to the second end.
    pub share: f64,
}

fn coordinates(subject: Pose, frame: Pose) -> DVec3 {
    frame.undo(subject.at).extend(angle_between(frame.heading, subject.heading))
}

/// The same angle, within half a turn of `near`.
fn nearest_turn(angle: f64, near: f64) -> f64 {
    angle - ((angle - near) / TAU).round() * TAU
}

/// How far the subject has moved in the goal's frame from one set of poses to another.
pub fn stride(term: &Term, poses: [&dyn Fn(Carrier) -> Pose; 2]) -> DVec3 {
    let [from, to] = poses.map(|of| coordinates(term.subject.pose(of), term.parent.pose(of)));
    (to - from).with_z(nearest_turn(to.z - from.z, 0.0))
}

impl Target {
    /// The target of a term, with the proxies as they stand, in a substep of `h` seconds.
    pub fn of(term: &Term, task: &Task, proxies: &Proxies, h: f64) -> Self {
        let (now, start) = (|on| proxies.get(on).pose, |on| proxies.get(on).start);
        let subject = [term.subject.pose(now), term.subject.pose(start)];
        let frames = [term.parent.pose(now), term.parent.pose(start)];
        let in_frames = |frames: [Pose; 2]| Self {
            frame: frames[0],
            zone: Zone::default(),
            angles: Interval::FREE,
            now: coordinates(subject[0], frames[0]),
            start: coordinates(subject[1], frames[1]),
            sweep: None,
            ends: [(term.parent.carrier, frames[0].at); 2],
            share: 0.0,
        };
        match &term.aim {
            // A link measures itself.
            Aim::Row(_) => in_frames(frames).moving(&Rate::default(), DVec3::ZERO, h),
            Aim::Region(zone) => in_frames(frames).within(zone.clone()),
            Aim::Velocity(rate) => in_frames(frames).moving(rate, DVec3::ZERO, h),
            Aim::Acceleration(rate) => in_frames(frames).moving(rate, task.stride, h * h),
            Aim::Path(route) => {
                let station = route::station(route, route.cursor, (&term.parent, &now));
                let before = route::station(route, task.cursor, (&term.parent, &start));
                let Station { sweep, ends, share, .. } = station;
                Self { sweep, ends, share, ..in_frames([station.pose, before.pose]) }
                    .within(station.zone)
            }
        }
    }

    fn within(mut self, zone: Zone) -> Self {
        if zone.limits_angle() {
            self.angles = Interval::new(zone.angle.min.to_radians(), zone.angle.max.to_radians());
            // A subject that swings past a limit belongs to that one, however fast it is.
            self.start.z = nearest_turn(self.start.z, self.angles.middle());
            self.now.z = nearest_turn(self.now.z, self.start.z);
        }
        Self { zone, ..self }
    }

    fn moving(mut self, rate: &Rate, stride: DVec3, scale: f64) -> Self {
        let coasting = self.start + stride;
        let at = |coasting: f64, rate: Option<f64>| {
            rate.map_or(Interval::FREE, |rate| Interval::only(coasting + rate * scale))
        };
        self.zone.x = at(coasting.x, rate.linear.map(|linear| linear.x));
        self.zone.y = at(coasting.y, rate.linear.filter(|_| !rate.only_x).map(|linear| linear.y));
        self.angles = at(coasting.z, rate.angular.map(f64::to_radians));
        self.now.z = nearest_turn(self.now.z, self.start.z);
        self
    }

    /// How far the subject is from the zone, in metres, and from the angles, in radians.
    pub fn errors(&self) -> [f64; 2] {
        let place = self.now.truncate();
        let distance = match self.sweep.map(|sweep| sweep.along.perp()) {
            Some(across) => zone::shadow(&self.zone, across).excess(place.dot(across)).abs(),
            None => zone::excess(&self.zone, place).length(),
        };
        [distance, self.angles.excess(self.now.z).abs()]
    }

    /// From the nearest x, y and angle that are allowed to the subject's.
    pub fn excess(&self) -> DVec3 {
        zone::excess(&self.zone, self.now.truncate()).extend(self.angles.excess(self.now.z))
    }

    /// The box that stands for the zone near the subject: its x axis in the frame, and its intervals.
    /// A subject that is `arriving` from outside keeps the side that it came from.
    pub fn as_box(&self, arriving: bool) -> (DVec2, [Interval; 2]) {
        if let Some(Sweep { along, flare, .. }) = self.sweep {
            let walls = zone::shadow(&self.zone, along.perp());
            let is_left = along.perp_dot(self.now.truncate()) > walls.middle();
            let tilt = DVec2::new(1.0, flare[usize::from(is_left)]).normalize_or(DVec2::X);
            let walls = Interval::new(walls.min * tilt.x, walls.max * tilt.x);
            return (along.rotate(tilt), [Interval::FREE, walls]);
        }
        let Some((center, radii)) = zone::ellipse(&self.zone) else {
            return (DVec2::X, [self.zone.x, self.zone.y]);
        };
        let normal_at = |place: DVec2| {
            let nearest = place - zone::excess(&self.zone, place);
            ((nearest - center) / (radii * radii)).normalize_or(DVec2::X)
        };
        let now = self.now.truncate();
        let came_from = arriving.then(|| normal_at(self.start.truncate()));
        let normal =
            came_from.filter(|normal| now.dot(*normal) < zone::shadow(&self.zone, *normal).max);
        let normal = normal.unwrap_or_else(|| normal_at(now));
        (normal, [zone::shadow(&self.zone, normal), Interval::FREE])
    }
}

/// A term that has work to do in this substep.
pub struct Task {
    /// The entity that lists it.
    pub holder: (Id, Entity),
    /// Its place among that entity's goals, and among the goal's terms.
    pub place: [usize; 2],
    /// How far the subject moved in the goal's frame in the last substep. Only for accelerations.
    pub stride: DVec3,
    /// Where on its path it was when the substep began.
    pub cursor: Cursor,
}

impl Task {
    /// Calls `work` with its goal and the index of its term.
    pub fn with_goal<R>(
        &self,
        world: &World,
        work: impl FnOnce(&mut GoalState, usize) -> R,
    ) -> Option<R> {
        let mut goals = world.ecs().get::<&mut Goals>(self.holder.1).ok()?;
        let goal = goals.get_mut(self.place[0]).filter(|goal| self.place[1] < goal.terms.len())?;
        Some(work(goal, self.place[1]))
    }
}
