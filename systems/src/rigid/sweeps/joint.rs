//! A joint between two nodes. Each row has a coordinate c, and its gradient J as the substep begins:
//!
//! ```text
//! c(t + h) = c(t) + h·(J·v + drift)
//! ```
//!
//! The drift is what a straight J misses of the move that is foreseen. With it a body follows its arc, where it would
//! otherwise leave along the tangent and lose speed in being brought back.

use glam::{DMat3, DVec2, DVec3};
use pbd2d_components::geometry::Pose;
use pbd2d_components::joints::{JointOutcome, Law, RigidJoint, Row};

use pbd2d_core::Id;

use super::Softness;
use crate::rigid::nodes::{Node, Span, Twist};

/// Keeps rows that ask the same of a pinned node from being a singular block.
const REGULARISER: f64 = 1e-7;

/// The most slip that a motor makes up for, in radians or as a share of the length scale. With more it is blocked,
/// and must not store up the motion that it misses.
const MOST_SLIP: f64 = 0.02;
/// The most spin at which an error in an angle is taken out, in radians a second.
const FASTEST_TURN: f64 = 10.0;

pub struct Joint {
    pub key: (Id, [u32; 2]),
    /// Its nodes, and those that stand for them in its cell.
    pub nodes: [u32; 2],
    ends: [u32; 2],
    /// Its mounts on them, and in the world as the substep began.
    pub locals: [Pose; 2],
    pub starts: [Pose; 2],
    weights: [[f64; 2]; 2],
    pub rows: [Option<Row>; 3],
    pub lines: [Line; 3],
    /// The inverse of the response of the rows that hold one value, with zeros for the others.
    block: DMat3,
    pub outcome: JointOutcome,
}

/// A row in one substep.
#[derive(Clone, Copy, Default)]
pub struct Line {
    /// J, with the turns about the origins of the nodes.
    pub shift: DVec2,
    pub turns: [f64; 2],
    /// The part of the first turn that is a torque about the mount.
    torque: f64,
    pub value: f64,
    drift: f64,
    /// The inverse mass.
    pub weight: f64,
    pub impulse: f64,
}

impl Line {
    #[inline(always)]
    pub fn speed(&self, [a, b]: &[Twist; 2]) -> f64 {
        self.shift.dot(a.linear - b.linear)
            + self.turns[0] * a.angular
            + self.turns[1] * b.angular
            + self.drift
    }

    #[inline(always)]
    fn push(&self, [a, b]: &mut [Twist; 2], [[w_a, i_a], [w_b, i_b]]: [[f64; 2]; 2], impulse: f64) {
        (a.linear, a.angular) =
            (a.linear + self.shift * (impulse * w_a), a.angular + self.turns[0] * impulse * i_a);
        (b.linear, b.angular) =
            (b.linear - self.shift * (impulse * w_b), b.angular + self.turns[1] * impulse * i_b);
    }

    #[inline(always)]
    fn response(&self, other: &Self, [[w_a, i_a], [w_b, i_b]]: [[f64; 2]; 2]) -> f64 {
        self.shift.dot(other.shift) * (w_a + w_b)
            + self.turns[0] * other.turns[0] * i_a
            + self.turns[1] * other.turns[1] * i_b
    }

    /// The whole impulse that its law asks for, unless that holds one value.
    #[inline(always)]
    fn wanted(
        &self,
        law: Law,
        speed: f64,
        slip: f64,
        Softness { rate, give, fastest }: Softness,
        h: f64,
    ) -> f64 {
        let (k, unaided) = (self.weight * (1.0 + give), speed - self.weight * self.impulse);
        match law {
            Law::Within { min, max } => {
                let closing =
                    |gap: f64| if gap > 0.0 { gap / h } else { (gap * rate).max(-fastest) };
                (unaided.max(-closing(self.value - min)).min(closing(max - self.value)) - unaided)
                    / k
            }
            Law::Drive { speed, most } => {
                ((speed - unaided - rate * slip) / k).min(most * h).max(-most * h)
            }
            Law::Spring { rest, compliance, damping } => {
                let lag = Law::foresight(compliance, self.weight, h) * h + damping * compliance;
                -(self.value - rest + lag * unaided) / (lag * self.weight + compliance / h)
            }
            _ => 0.0,
        }
    }
}

/// The one value at which a row holds its coordinate, if it does.
#[inline(always)]
pub fn held_value(row: &Option<Row>) -> Option<f64> {
    match row {
        Some(Row { law: Law::Within { min, max }, .. }) if min == max => Some(*min),
        _ => None,
    }
}

/// The value near which an angle is taken.
fn middle(law: Law) -> f64 {
    match law {
        Law::Within { min, max } if (max - min).is_finite() => min.midpoint(max),
        Law::Spring { rest, .. } => rest,
        _ => 0.0,
    }
}

impl Joint {
    pub fn new(joint: &RigidJoint, [nodes, ends]: [[u32; 2]; 2], locals: [Pose; 2]) -> Self {
        let (weights, lines, RigidJoint { key, rows, outcome, .. }) =
            (Default::default(), Default::default(), *joint);
        Self {
            key,
            nodes,
            ends,
            locals,
            starts: locals,
            weights,
            rows,
            lines,
            block: DMat3::ZERO,
            outcome,
        }
    }

    /// The poses of its mounts once the nodes have moved at these velocities, and how far each has turned.
    #[inline(always)]
    pub fn ahead(&self, nodes: &[Node], velocities: &[Twist], h: f64) -> ([Pose; 2], [f64; 2]) {
        let of = |end: usize| {
            (nodes[self.nodes[end] as usize].pose, velocities[self.nodes[end] as usize])
        };
        (
            [0, 1].map(|end| of(end).1.carry(of(end).0, h).nest(self.locals[end])),
            [0, 1].map(|end| of(end).1.angular * h),
        )
    }

    /// Takes its rows for a substep in which the nodes are `foreseen` to have these velocities.
    pub fn prepare(&mut self, nodes: &[Node], foreseen: &[Twist], h: f64) {
        let own = self.nodes.map(|node| &nodes[node as usize]);
        self.starts = [0, 1].map(|end| own[end].pose.nest(self.locals[end]));
        self.weights = own.map(|node| [node.inverse_mass, node.inverse_inertia]);
        let (arms, (ahead, turns)) = (
            [0, 1].map(|end| self.starts[end].at - own[end].pose.at),
            self.ahead(nodes, foreseen, h),
        );
        let velocities = self.ends.map(|end| foreseen[end as usize]);
        for ((line, row), load) in self.lines.iter_mut().zip(&self.rows).zip(self.outcome.loads) {
            let Some(Row { coordinate, law }) = *row else { continue };
            let gradient = coordinate.gradient(self.starts);
            *line = Line {
                shift: gradient.shift,
                turns: [
                    gradient.turns[0] + arms[0].perp_dot(gradient.shift),
                    gradient.turns[1] - arms[1].perp_dot(gradient.shift),
                ],
                torque: gradient.turns[0],
                value: if matches!(law, Law::Drive { .. }) {
                    0.0
                } else {
                    coordinate.value(self.starts, middle(law))
                },
                ..Line::default()
            };
            line.drift = coordinate.change(self.starts, ahead, turns) / h - line.speed(&velocities);
            line.weight = line.response(line, self.weights);
            line.impulse = if line.weight > 0.0 { load * h } else { 0.0 };
        }

        let is_held = [0, 1, 2]
            .map(|row| held_value(&self.rows[row]).is_some() && self.lines[row].weight > 0.0);
        let entry = |a: usize, b: usize| match is_held[a] && is_held[b] {
            true if a == b => self.lines[a].weight * (1.0 + REGULARISER),
            true => self.lines[a].response(&self.lines[b], self.weights),
            false => f64::from(u8::from(a == b)),
        };
        let response =
            DMat3::from_cols_array_2d(&[0, 1, 2].map(|a| [0, 1, 2].map(|b| entry(a, b))));
        let mask =
            DMat3::from_diagonal(DVec3::from(is_held.map(|is_held| f64::from(u8::from(is_held)))));
        self.block = response.inverse() * mask;
    }

    #[inline(always)]
    fn with_ends(
        &mut self,
        (velocities, first): &mut Span<'_>,
        work: impl FnOnce(&mut Self, &mut [Twist; 2]),
    ) {
        let [a, b] = self.ends.map(|end| (end - *first) as usize);
        let mut ends = [velocities[a], velocities[b]];
        work(self, &mut ends);
        [velocities[a], velocities[b]] = ends;
    }

    pub fn warm_start(&mut self, span: &mut Span<'_>) {
        self.with_ends(span, |joint, ends| {
            joint.lines.iter().for_each(|line| line.push(ends, joint.weights, line.impulse))
        });
    }

    /// Limits, springs and motors come first, so that what holds the two together has the last word.
    pub fn solve(&mut self, span: &mut Span<'_>, softness: Softness, h: f64) {
        self.with_ends(span, |Self { rows, lines, weights, block, outcome, .. }, ends| {
            let softness_of = |index: usize| match rows[index] {
                Some(row) if row.coordinate.is_angular() => {
                    Softness { fastest: FASTEST_TURN, ..softness }
                }
                _ => softness,
            };
            for index in 0..3 {
                let line = &mut lines[index];
                if let Some(row) =
                    rows[index].filter(|_| held_value(&rows[index]).is_none() && line.weight > 0.0)
                {
                    let wanted = line.wanted(
                        row.law,
                        line.speed(ends),
                        outcome.slips[index],
                        softness_of(index),
                        h,
                    );
                    line.push(ends, *weights, wanted - line.impulse);
                    line.impulse = wanted;
                }
            }
            let lacking = |index: usize| {
                held_value(&rows[index]).map_or(0.0, |value| {
                    let Softness { rate, fastest, .. } = softness_of(index);
                    lines[index].speed(ends)
                        + (rate * (lines[index].value - value)).min(fastest).max(-fastest)
                })
            };
            let firm = *block * DVec3::new(lacking(0), lacking(1), lacking(2));
            for (index, line) in lines
                .iter_mut()
                .enumerate()
                .filter(|(index, _)| held_value(&rows[*index]).is_some())
            {
                let change = -(firm[index] + softness.give * line.impulse) / (1.0 + softness.give);
                line.push(ends, *weights, change);
                line.impulse += change;
            }
        });
    }

    /// Keeps its loads for the next substep, and adds them to the means of the frame.
    pub fn record(&mut self, [h, frame_dt]: [f64; 2]) {
        let JointOutcome { loads, force, torque, .. } = &mut self.outcome;
        for (line, load) in self.lines.iter().zip(loads) {
            *load = line.impulse / h;
            (*force, *torque) = (
                *force + line.shift * (line.impulse / frame_dt),
                *torque + line.torque * line.impulse / frame_dt,
            );
        }
    }

    /// Notes what is left of its errors once its mounts have got here, and turned so far.
    pub fn follow(&mut self, (ahead, turns): ([Pose; 2], [f64; 2]), h: f64, length_scale: f64) {
        let JointOutcome { slips, errors, .. } = &mut self.outcome;
        *errors = [0.0; 2];
        for (index, line) in self.lines.iter().enumerate() {
            let Some(Row { coordinate, law }) = self.rows[index] else { continue };
            let change = coordinate.change(self.starts, ahead, turns);
            let error = match law {
                Law::Within { min, max } => {
                    line.value + change - (line.value + change).max(min).min(max)
                }
                Law::Drive { speed, most } => {
                    let most_slip =
                        MOST_SLIP * if coordinate.is_angular() { 1.0 } else { length_scale };
                    let slip = (slips[index] + change - speed * h).min(most_slip).max(-most_slip);
                    slips[index] = if line.impulse.abs() < most * h { slip } else { 0.0 };
                    change / h - speed
                }
                _ => 0.0,
            };
            errors[usize::from(coordinate.is_angular())] += error * error;
        }
        *errors = errors.map(f64::sqrt);
    }
}
