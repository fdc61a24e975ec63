//! Goals as marks: a dot on each subject, and the outline of each region and path.

use glam::DVec2;
use pbd2d_components::geometry::{Pose, direction};
use pbd2d_components::goals::{Aim, Carrier, GoalState, Goals, Interval, Nature, Term, Zone};
use pbd2d_components::joints::{Coordinate, Law};
use pbd2d_components::settings::Physics;
use pbd2d_core::{Id, Mark, Sketch, World};

use super::{route, zone};
use crate::ink::{GOAL_COLOR, LINK_COLOR};

/// How far a side without an end is drawn past the subject, in metres.
const OPEN_END: f64 = 1.0;
/// The radius of the ring that marks a region which is a single place, in metres.
const RING: f64 = 0.09;
const ELLIPSE_SIDES: u32 = 48;

pub fn goals(world: &World, sketch: &mut Sketch) {
    let mut holders = world.ecs().query::<(&Id, &Goals)>();
    let mut holders = Vec::from_iter(&mut holders);
    holders.sort_unstable_by_key(|(id, _)| **id);
    let mut pen = Pen { sketch, scale: Physics::of(world).length_scale };
    for goal in holders.into_iter().flat_map(|(_, goals)| goals.iter()) {
        // The angles of a posture have no place of their own.
        let placed = goal.terms.iter().filter(|term| term.joint.is_none() && goal.weight > 0.0);
        placed.for_each(|term| pen.term(world, goal, term));
    }
}

struct Pen<'a> {
    sketch: &'a mut Sketch,
    scale: f64,
}

impl Pen<'_> {
    fn term(&mut self, world: &World, goal: &GoalState, term: &Term) {
        let pose_of = |carrier: Carrier| carrier.pose(world);
        let subject = term.subject.pose(pose_of).at;
        match &term.aim {
            _ if goal.nature == Nature::Fused => return,
            Aim::Region(zone)
                if goal.is_binding() && is_a_place(zone) || goal.nature == Nature::Wheel => {}
            Aim::Region(zone) => self.zone(term.parent.pose(pose_of), zone, subject),
            Aim::Path(route) => {
                route::trace(route, (&term.parent, &pose_of), |from, to| self.line(from, to));
                let regions = route::regions(route, (&term.parent, &pose_of));
                for (frame, zone) in regions.filter(|(_, zone)| !is_a_place(zone)) {
                    self.zone(frame, zone, frame.at);
                }
            }
            Aim::Row(row) => {
                let parent = term.parent.pose(pose_of).at;
                match (row.coordinate, row.law) {
                    (Coordinate::Distance, Law::Spring { rest, .. }) => {
                        self.coil(parent, subject, rest)
                    }
                    (Coordinate::Distance, _) => {
                        self.sketch.add(Mark::Line(parent, subject), LINK_COLOR)
                    }
                    _ => return,
                }
                self.sketch.add(Mark::Dot(parent), LINK_COLOR);
            }
            Aim::Velocity(_) | Aim::Acceleration(_) => return,
        }
        let color = if goal.is_binding() { LINK_COLOR } else { GOAL_COLOR };
        self.sketch.add(Mark::Dot(subject), color);
    }

    /// A spring, with as many turns as its length at rest has room for.
    fn coil(&mut self, from: DVec2, to: DVec2, rest: f64) {
        let (width, mut last) = (RING * self.scale, from);
        let (bends, across) = (
            (rest / width).clamp(4.0, 40.0) as u32,
            (to - from).perp().normalize_or_zero() * width * 0.7,
        );
        for bend in 0..=bends + 1 {
            let side =
                if (1..bends).contains(&bend) { f64::from(bend % 2) * 2.0 - 1.0 } else { 0.0 };
            let next = from.lerp(to, f64::from(bend + 1) / f64::from(bends + 2)) + across * side;
            self.sketch.add(Mark::Line(std::mem::replace(&mut last, next), next), LINK_COLOR);
        }
    }

    fn line(&mut self, from: DVec2, to: DVec2) {
        self.sketch.add(Mark::Line(from, to), GOAL_COLOR);
    }

    fn zone(&mut self, frame: Pose, zone: &Zone, subject: DVec2) {
        if is_a_place(zone) {
            let place = frame.apply(DVec2::new(zone.x.min, zone.y.min));
            return self.sketch.add(Mark::Circle(place, RING * self.scale), GOAL_COLOR);
        }
        if let Some((center, radii)) = zone::ellipse(zone) {
            let step = std::f64::consts::TAU / f64::from(ELLIPSE_SIDES);
            let corner = |side| frame.apply(center + radii * direction(step * f64::from(side)));
            return (0..ELLIPSE_SIDES).for_each(|side| self.line(corner(side), corner(side + 1)));
        }
        let near = frame.undo(subject);
        let (near, reach) = (near - zone::excess(zone, near), OPEN_END * self.scale);
        let shown = |ends: Interval, near: f64| {
            let or = |end: f64, open| if end.is_finite() { end } else { open };
            [or(ends.min, near - reach), or(ends.max, near + reach)]
        };
        let (xs, ys) = (shown(zone.x, near.x), shown(zone.y, near.y));
        let at = |x, y| frame.apply(DVec2::new(x, y));
        for x in [zone.x.min, zone.x.max].into_iter().filter(|x| x.is_finite()) {
            self.line(at(x, ys[0]), at(x, ys[1]));
        }
        for y in [zone.y.min, zone.y.max].into_iter().filter(|y| y.is_finite()) {
            self.line(at(xs[0], y), at(xs[1], y));
        }
    }
}

fn is_a_place(zone: &Zone) -> bool {
    zone.x.min == zone.x.max && zone.y.min == zone.y.max
}
