//! The manifolds of pairs of parts: when they are found again, and how they become rows.
//!
//! A manifold serves until its two parts have moved by their play against each other, or by half a step if they do not touch. Until then its separations
//! follow from how far the nodes have come since it was found.

use glam::DVec2;
use pbd2d_components::geometry::Pose;
use pbd2d_components::rigid::{Grip, RigidPair, RigidPoint};
use pbd2d_components::settings::Material;

use super::broad_phase::Link;
use super::guard::Guard;
use super::members::{Leaf, Members};
use super::narrow_phase::{History, Manifold, Steady, Tolerances, find};
use super::nodes::{Nodes, Twist};
use super::sweeps::{Batch, Datum, Entry};
use crate::contacts::Margins;

/// A manifold whose normal has turned past this cosine starts without its old loads.
const SAME_WAY: f64 = 0.8;

/// What a pair's leaves stand among.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub members: &'a Members,
    pub nodes: &'a Nodes,
    pub margins: &'a Margins,
}

impl<'a> Setting<'a> {
    #[inline(always)]
    fn leaves(&self, [first, second]: [u32; 2]) -> [&'a Leaf; 2] {
        [&self.members.leaves[first as usize], &self.members.leaves[second as usize]]
    }

    /// How far from its node's origin each part matters. A ground does so where the other is.
    #[inline(always)]
    fn reaches(&self, leaves: [u32; 2]) -> [f64; 2] {
        let [first, second] = self.leaves(leaves);
        if (leaves[1] as usize) < self.members.boxed {
            return [first.reach, second.reach];
        }
        let apart = self.nodes.get(first.node).0.pose.at - self.nodes.get(second.node).0.pose.at;
        [first.reach, first.reach + apart.abs().element_sum()]
    }

    #[inline(always)]
    pub fn course(&self, leaf: &Leaf, reach: f64) -> Steady<'a> {
        let ((member, collider, part), (node, &velocity)) =
            (self.members.of_leaf(leaf), self.nodes.get(leaf.node));
        Steady {
            part,
            radius: collider.radius,
            pose: node.pose,
            local: member.local,
            velocity,
            reach,
            h: self.margins.dt,
        }
    }

    /// How much further its parts may move against each other, after this substep, before a pair's manifold no longer holds.
    /// With that comes a guard for the meantime.
    #[inline(always)]
    pub fn spare(&self, pair: &RigidPair, link: &Link) -> (f64, Guard) {
        let ([first, second], reaches, h) =
            (self.leaves(link.leaves), self.reaches(link.leaves), self.margins.dt);
        let ((a, v_a), (b, v_b)) = (self.nodes.get(link.nodes[0]), self.nodes.get(link.nodes[1]));
        let ([mark_a, mark_b], turn) =
            (pair.marks, |from: Pose, to: Pose| (to.heading - from.heading).abs().element_sum());
        let (offset, turned) = (
            mark_a.at - mark_b.at,
            reaches[0] * turn(mark_a, a.pose) + reaches[1] * turn(mark_b, b.pose),
        );
        let travel =
            (a.pose.at - b.pose.at - offset + (v_a.linear - v_b.linear) * h).abs().element_sum()
                + (reaches[0] * v_a.angular.abs() + reaches[1] * v_b.angular.abs()) * h;
        let allowed = match pair.count {
            _ if pair.gap == f64::NEG_INFINITY => pair.gap,
            2 if !pair.is_sensor => first.play.min(second.play),
            0 => pair.gap.max(0.0) + first.step.min(second.step) * 0.5,
            _ => first.step.min(second.step) * 0.5,
        };
        (allowed - turned - travel, Guard::new([a, b], offset, allowed - turned, self.margins.skin))
    }

    /// The manifold that a pair has in this substep, and the poses of its nodes at the moment of that.
    #[inline]
    pub fn collide(&self, pair: &RigidPair, leaves: [u32; 2]) -> (Manifold, [Pose; 2]) {
        let ([first, second], reaches) = (self.leaves(leaves), self.reaches(leaves));
        let courses = [self.course(first, reaches[0]), self.course(second, reaches[1])];
        // A blow may move a part by its play unseen, and that must not be into scenery.
        let play = if (second.node as usize) < self.nodes.in_blocks() { 0.0 } else { first.play };
        let tolerances =
            Tolerances { skin: self.margins.skin.max(play), step: first.step.min(second.step) };
        let history = if pair.touching().iter().any(|point| point.load > 0.0) || pair.lifting > 0.0
        {
            History::Touching
        } else {
            History::Apart
        };
        let manifold = find(&courses[0], &courses[1], tolerances, history);
        let marks = [courses[0].pose_at(manifold.share), courses[1].pose_at(manifold.share)];
        (manifold, marks)
    }

    /// Gives a pair the surfaces that its two parts have.
    #[inline]
    pub fn dress(&self, pair: &mut RigidPair, leaves: [u32; 2]) {
        let [first, second] = self.leaves(leaves);
        let ((_, own, part), (_, other, other_part)) =
            (self.members.of_leaf(first), self.members.of_leaf(second));
        pair.is_sensor =
            (own.is_sensor || other.is_sensor) && (leaves[1] as usize) < self.members.boxed;
        let radii = [part.radius + own.radius, other_part.radius + other.radius];
        // The rounder one does the rolling.
        let radius = if radii[0] > 0.0 && radii[1] > 0.0 {
            radii[0].min(radii[1])
        } else {
            radii[0].max(radii[1])
        };
        pair.grip = Grip {
            surface_velocity: pair.normal.perp() * -other.belt,
            ..grip(&own.material, &other.material, radius)
        };
    }

    /// The separation of each point of a pair as the substep begins, and r×n of each node for it.
    #[inline(always)]
    pub fn separations(&self, pair: &RigidPair, nodes: [u32; 2]) -> [(f64, [f64; 2]); 2] {
        let poses = [self.nodes.get(nodes[0]).0.pose, self.nodes.get(nodes[1]).0.pose];
        let lever = |point: usize, end: usize| {
            (pair.points[point].place - pair.marks[end].at).perp_dot(pair.normal)
        };
        let levers = [[lever(0, 0), lever(0, 1)], [lever(1, 0), lever(1, 1)]];
        let now = Datum::of(pair).separations(pair.normal, levers, poses);
        let of = |point: usize| {
            (if point < pair.count.into() { now[point] } else { f64::INFINITY }, levers[point])
        };
        [of(0), of(1)]
    }

    /// How deep a pair is as the substep begins.
    pub fn depth(&self, pair: &RigidPair, nodes: [u32; 2]) -> f64 {
        let [first, second] = self.separations(pair, nodes);
        -first.0.min(second.0)
    }

    /// The rows of a pair.
    #[inline(always)]
    pub fn entry(&self, pair: &RigidPair, nodes: [u32; 2]) -> Entry {
        let (normal, h, [a, b]) = (
            pair.normal,
            self.margins.dt,
            [self.nodes.get(nodes[0]).0, self.nodes.get(nodes[1]).0],
        );
        let [(low, low_levers), (high, high_levers)] = self.separations(pair, nodes);
        let middle = pair.points[0].place.midpoint(pair.points[usize::from(pair.count > 1)].place);
        let levers = [
            low_levers,
            high_levers,
            [(middle - pair.marks[0].at).dot(normal), (middle - pair.marks[1].at).dot(normal)],
        ];
        let Grip { friction, rolling, surface_velocity, .. } = pair.grip;
        let fixed = if (nodes[1] as usize) < self.nodes.in_blocks() {
            Twist::default()
        } else {
            *self.nodes.get(nodes[1]).1
        };
        let (carried, spin) = (fixed.linear + surface_velocity, fixed.angular);
        let (along, across) = (normal.dot(fixed.linear), normal.perp_dot(carried));
        let least = if pair.lifting > 0.0 { 0.0 } else { f64::NEG_INFINITY };
        Entry {
            nodes,
            normal,
            weights: [[a.inverse_mass, a.inverse_inertia], [b.inverse_mass, b.inverse_inertia]],
            levers,
            separations: [low.max(least), high.max(least)],
            drifts: [
                -along - spin * levers[0][1],
                -along - spin * levers[1][1],
                -across - spin * levers[2][1],
                -spin,
            ],
            friction,
            rolling,
            impulses: [
                pair.points[0].load * h,
                pair.points[1].load * h,
                pair.drags[0] * h,
                pair.drags[1] * h,
            ],
            totals: totals(pair),
        }
    }
}

/// What two materials are like together, where one rolls with this radius.
#[inline]
pub fn grip(own: &Material, other: &Material, radius: f64) -> Grip {
    Grip {
        friction: own.friction_with(other),
        restitution: own.restitution.max(other.restitution),
        rolling: own.rolling_resistance.max(other.rolling_resistance) * radius,
        surface_velocity: DVec2::ZERO,
    }
}

/// What a pair has given in this frame. While it has a lane, that keeps the count.
#[inline(always)]
pub fn totals(pair: &RigidPair) -> [f64; 3] {
    [pair.points[0].impulse, pair.points[1].impulse, pair.friction_impulse]
}

/// Tells a pair what its lane has made of its loads, in a substep of `h` seconds.
#[inline(always)]
pub fn unload(pair: &mut RigidPair, (batch, lane): (&Batch, usize), h: f64) {
    // Adding 0 drops the sign of a zero, which depends on what else is in the batch.
    let [low, high, drag, rolling] = batch.impulses(lane).map(|impulse| impulse * (1.0 / h) + 0.0);
    (pair.points[0].load, pair.points[1].load, pair.drags) = (low, high, [drag, rolling]);
    [pair.points[0].impulse, pair.points[1].impulse, pair.friction_impulse] =
        [batch.totals[0][lane], batch.totals[1][lane], batch.totals[2][lane]];
}

/// Gives a pair a new manifold. Each old point leaves its load, and its impulse in the frame, to the nearest new one.
#[inline]
pub fn renew(pair: &mut RigidPair, manifold: &Manifold, marks: [Pose; 2]) {
    let keeps_loads = !manifold.touches.is_empty()
        && pair.count > 0
        && pair.normal.dot(manifold.normal) > SAME_WAY;
    if !keeps_loads {
        (pair.points[0].load, pair.points[1].load, pair.drags) = (0.0, 0.0, [0.0; 2]);
    }
    let fresh = |&(place, separation): &(DVec2, f64)| RigidPoint {
        place,
        separation,
        ..RigidPoint::default()
    };
    if let Some(first) = manifold.touches.first().map(fresh) {
        let (old, shift) = (
            std::mem::replace(
                &mut pair.points,
                [first, manifold.touches.get(1).map_or(first, fresh)],
            ),
            marks[0].at - pair.marks[0].at,
        );
        let [low, high] = pair.points.map(|point| point.place - shift);
        for point in old {
            let heir = &mut pair.points[usize::from(
                point.place.distance_squared(high) < point.place.distance_squared(low),
            )];
            (heir.load, heir.impulse) = (heir.load + point.load, heir.impulse + point.impulse);
        }
        pair.normal = manifold.normal;
    }
    (pair.count, pair.gap) = (manifold.touches.len() as u8, manifold.gap);
    (pair.marks, pair.origin) = (marks, None);
}

/// For how many seconds an overlap that was put there may take to go. One that is blocked then pushes like any other.
pub fn lifting_time(depth: f64, margins: &Margins) -> f64 {
    1.0 + 2.0 * depth * margins.dt / margins.recovery
}
