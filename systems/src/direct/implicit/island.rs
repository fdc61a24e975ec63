//! One substep of an island.
//!
//! While the motion is smooth it is a step of BDF2, which keeps a swing's energy. With the changes δx
//! and δv of the last substep, the acceleration a and h' = 2h/3:
//!
//! ```text
//! x̄ = x + δx/3        x̃ = x̄ + h'·(v + δv/3) + h'²·a        β = h'²        v = (p − x̄)/h'
//! ```
//!
//! BDF2 would bounce off whatever stops it, so contacts and jerks get backward Euler, where δx = δv = 0
//! and h' = h. So does each half of a step that does not converge.

use pbd2d_components::direct::{ContactLoad, History};

use super::newton::{Conditions, Newton};
use super::{Bar, Elements, Law, Node, NodeKind, Row, fallback};

/// The iterations after which a step is halved, and those that the shortest step is allowed.
const ITERATIONS: [u32; 2] = [8, 64];
const MOST_HALVINGS: u32 = 6;
/// A substep is a jerk if its change of velocity differs from the last by this share of the velocity.
const JERK: f64 = 0.1;

/// How a substep went.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Outcome {
    /// The next may extrapolate from it.
    #[default]
    Smooth,
    Abrupt,
    /// It did not converge, and the elements were relaxed instead.
    Failed,
    /// They were relaxed, as there are too many to solve.
    TooLarge,
}

/// Points that bars and rows hold together.
#[derive(Default)]
pub struct Island {
    pub nodes: Vec<Node>,
    pub elements: Elements,
    pub rows: Vec<Row>,
    pub(super) newton: Newton,
    /// The mean forces so far, of the bars and then of the rows, along and across.
    means: Vec<f64>,
    pub(super) conditions: Conditions,
    pub(super) is_solvable: bool,
    /// Whether it is only to be relaxed.
    pub is_given_up: bool,
}

impl Island {
    /// Prepares a substep, once the nodes, elements and rows are in place. With `is_fresh`, no earlier one can affect it.
    pub fn plan(&mut self, conditions @ Conditions { h, .. }: Conditions, is_fresh: bool) {
        self.conditions = conditions;
        self.is_solvable =
            self.is_given_up || self.newton.plan(self.nodes.len(), &self.elements, &self.rows);
        if is_fresh {
            self.newton.equations.forget_factor();
        }
        for node in self.nodes.iter_mut().filter(|node| node.kind != NodeKind::Own) {
            node.past.velocity = (node.free - node.start) / h;
        }
    }

    /// Solves the substep. `was_smooth` says whether the last was. It may be called again, with changed bars.
    pub fn step(&mut self, was_smooth: bool) -> Outcome {
        let is_touching = |rows: &[Row]| {
            rows.iter().any(|row| row.settled.push > 0.0 && matches!(row.law, Law::Contact { .. }))
        };
        let is_smooth = |island: &Self| !is_touching(&island.rows) && !island.is_jerky();
        self.rewind();
        if self.is_solvable && !self.is_given_up && was_smooth && !is_touching(&self.rows) {
            if self.attempt([0.0, 1.0], true, ITERATIONS[0]) && is_smooth(self) {
                self.keep_means();
                return Outcome::Smooth;
            }
            self.rewind();
        }
        if !self.is_solvable || self.is_given_up || !self.advance([0.0, 1.0], 0) {
            self.rewind();
            self.aim([0.0, 1.0]);
            fallback::relax(&mut self.nodes, &mut self.elements, &mut self.rows, self.conditions.h);
            return if self.is_solvable { Outcome::Failed } else { Outcome::TooLarge };
        }
        self.keep_means();
        if is_smooth(self) { Outcome::Smooth } else { Outcome::Abrupt }
    }

    /// The Newton iterations since it was planned.
    pub fn iterations(&self) -> u32 {
        self.newton.iterations
    }

    fn rewind(&mut self) {
        self.nodes
            .iter_mut()
            .for_each(|node| (node.position, node.velocity) = (node.start, node.past.velocity));
        self.elements.bars.iter_mut().for_each(|bar| bar.settled = bar.load);
        self.rows.iter_mut().for_each(|row| row.settled = row.load);
        self.means.clear();
        self.means.resize(self.elements.bars.len() + 2 * self.rows.len(), 0.0);
    }

    fn keep_means(&mut self) {
        let (bars, rows) = self.means.split_at(self.elements.bars.len());
        self.elements.bars.iter_mut().zip(bars).for_each(|(bar, mean)| bar.load = *mean);
        for (row, &[push, drag]) in self.rows.iter_mut().zip(rows.as_chunks().0) {
            row.load = ContactLoad { push, drag, slide: row.settled.slide };
        }
    }

    fn is_jerky(&self) -> bool {
        let (mut jerk, mut motion) = (0.0, 0.0);
        for node in self.nodes.iter().filter(|node| node.kind == NodeKind::Own) {
            jerk += node.mass
                * (node.velocity - node.past.velocity - node.past.gained).length_squared();
            motion += node.mass * node.velocity.length_squared();
        }
        jerk > JERK * JERK * motion
    }

    /// Covers a span of the substep by backward Euler, in halves if need be. Those do little for contacts that contradict each other.
    fn advance(&mut self, [from, to]: [f64; 2], halvings: u32) -> bool {
        let (is_shortest, middle) = (halvings == MOST_HALVINGS, from.midpoint(to));
        self.attempt([from, to], false, ITERATIONS[usize::from(is_shortest)])
            || !(is_shortest || self.newton.was_crowded && halvings > 0)
                && self.advance([from, middle], halvings + 1)
                && self.advance([middle, to], halvings + 1)
    }

    /// Takes one step over a span of the substep, unless that does not converge.
    fn attempt(&mut self, span: [f64; 2], is_bdf2: bool, iterations: u32) -> bool {
        const THIRD: f64 = 1.0 / 3.0;
        let (h, share) = (self.conditions.h, span[1] - span[0]);
        let (dt, inverse_dt) = (h * share, 1.0 / (h * share));
        let extrapolates = |node: &Node| is_bdf2 && node.kind == NodeKind::Own;
        let Newton { positions, inertias, .. } = &mut self.newton;
        for ((node, guess), inertia) in self.nodes.iter().zip(positions).zip(inertias) {
            let History { moved, gained, .. } = node.past;
            *guess = node.position + node.velocity * dt;
            *inertia = if extrapolates(node) {
                *guess += gained * (dt / 2.0);
                let flight = (node.velocity + gained * THIRD) * (2.0 * THIRD * dt);
                let goal = node.position + (moved * THIRD + flight + node.drift(h) * (4.0 / 9.0));
                node.inertia(goal, 2.25 * inverse_dt * inverse_dt)
            } else {
                node.inertia(*guess + node.drift(h) * (share * share), inverse_dt * inverse_dt)
            };
        }
        self.aim(span);
        if !self.newton.solve(
            (&self.nodes, &mut self.elements, &mut self.rows),
            iterations,
            false,
            self.conditions,
        ) {
            return false;
        }
        // A step in which a bar turns right round has found some solution, but hardly the nearest.
        let has_flipped = |bar: &Bar| {
            let [first, second] = bar.ends.map(|end| self.nodes[end as usize].position);
            bar.force != 0.0 && (first - second).dot(bar.offset(&self.newton.positions)) < 0.0
        };
        if iterations == ITERATIONS[0] && self.elements.bars.iter().any(has_flipped) {
            return false;
        }

        if self.is_flung(share) {
            self.newton.was_crowded = true;
            return false;
        }

        for (node, position) in self.nodes.iter_mut().zip(&self.newton.positions) {
            let moved = *position - std::mem::replace(&mut node.position, *position);
            let moved =
                if extrapolates(node) { moved * 1.5 - node.past.moved * 0.5 } else { moved };
            node.velocity = moved * inverse_dt;
        }
        let (bar_means, row_means) = self.means.split_at_mut(self.elements.bars.len());
        for (bar, mean) in self.elements.bars.iter_mut().zip(bar_means) {
            bar.settled = bar.force;
            *mean += bar.force * share;
        }
        for (row, [push, drag]) in self.rows.iter_mut().zip(row_means.as_chunks_mut().0) {
            row.settled = row.now;
            *push += row.now.push * share;
            *drag += row.now.drag * share;
        }
        true
    }

    /// Whether contacts have given the points more than a little speed, in a step over this `share` of the substep. Those of
    /// a wedge contradict each other, and can lever a trifle of overlap into any motion.
    fn is_flung(&self, share: f64) -> bool {
        let (Newton { positions, inertias, .. }, nodes) = (&self.newton, &self.nodes);
        let work: f64 = self
            .rows
            .iter()
            .map(|row| row.work(positions, |node| nodes[node].position, share))
            .sum();
        if work <= 0.0 {
            return false;
        }
        let (mut gained, mut allowed, stroke) = (0.0, 0.0, self.conditions.stroke * share);
        for ((node, position), inertia) in nodes.iter().zip(positions).zip(inertias) {
            if node.kind != NodeKind::Fixed {
                let [before, after] =
                    [inertia.goal, *position].map(|end| end.distance_squared(node.position));
                gained += inertia.stiffness * (after - before) / 2.0;
                allowed += inertia.stiffness * stroke * stroke / 2.0;
            }
        }
        work.min(gained) > allowed
    }

    /// Says what the bars and rows are to reach by the end of a span. An error that the substep began
    /// with is spread over all of it, or else a short step would turn it into a huge velocity.
    fn aim(&mut self, [from, to]: [f64; 2]) {
        let nodes = &self.nodes;
        for bar in &mut self.elements.bars {
            bar.aim = bar.rest + bar.excess;
            if to < 1.0 {
                let [first, second] = bar.ends.map(|end| nodes[end as usize].start);
                bar.aim += (1.0 - to) * (bar.misfit(first.distance(second)) - bar.excess);
            }
        }
        for row in &mut self.rows {
            let ([first, last], start) = (row.aims, row.sum(|node| nodes[node].start));
            row.aim = match row.law {
                Law::Spring { compliance } if compliance > 0.0 => first.lerp(last, to),
                Law::Line { compliance, .. } if compliance > 0.0 => first.lerp(last, to),
                Law::Spring { .. } | Law::Pull { .. } | Law::Line { .. } => start.lerp(last, to),
                Law::Contact { normal, relief, rebound, .. } => {
                    let gap = (start - first).dot(normal);
                    let wanted = rebound.map_or((gap + relief).min(0.0), |opening| gap + opening);
                    let clearance = gap.min(0.0) * (1.0 - to) + wanted * to;
                    let carried =
                        row.sum(|node| nodes[node].position) + (last - first) * (to - from);
                    carried + normal * ((first.lerp(last, to) - carried).dot(normal) + clearance)
                }
            };
        }
    }
}
