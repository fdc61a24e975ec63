//! The rows of joints.

use glam::DVec2;
use pbd2d_components::joints::{Coordinate, Law, Row};
use pbd2d_components::rigid::{Demand, HandedRow};

use super::{Desk, Source};
use crate::rigid::sweeps::{Joint, held_value};

/// Stands for the first two rows, where they pin one place to another. That holds exactly, however far the two turn.
const PIN: usize = 3;
const ANY: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];
/// The most of an error in an angle that a substep takes out, in radians.
const MOST_TURN: f64 = 0.01;

pub fn note(joint: &mut Joint, row: usize, impulse: DVec2) {
    match joint.lines.get_mut(row) {
        Some(line) => line.impulse += impulse.x,
        None => joint.lines[..2].iter_mut().for_each(|line| line.impulse = line.shift.dot(impulse)),
    }
}

impl Desk<'_> {
    pub fn add_joint(&mut self, index: usize, joint: &mut Joint) {
        let (h, [a, b]) = (self.margins.dt, joint.nodes);
        joint.prepare(&self.nodes.list, self.free, h);
        let holds = |row: usize, axis| {
            joint.rows[row].is_some_and(|own| own.coordinate == axis)
                && held_value(&joint.rows[row]) == Some(0.0)
        };
        let is_pinned = holds(0, Coordinate::X) && holds(1, Coordinate::Y);
        if is_pinned {
            let [start, end] = [joint.starts, joint.ahead(&self.nodes.list, self.free, h).0]
                .map(|[first, second]| first.at - second.at);
            let left = start - start.clamp_length_max(self.margins.recovery);
            let terms = [
                self.terms(a, [DVec2::X, joint.locals[0].at]),
                self.terms(b, [DVec2::NEG_X, -joint.locals[1].at]),
            ];
            let (values, demand) = ([start - left, end - left], Demand::Tie { compliance: 0.0 });
            self.add(Source::Joint(index, PIN), terms, |terms| HandedRow {
                terms,
                values,
                demand,
                load: DVec2::ZERO,
            });
        }
        for (row, line) in joint
            .lines
            .iter()
            .enumerate()
            .skip(if is_pinned { 2 } else { 0 })
            .filter(|(_, line)| line.weight > 0.0)
        {
            let Some(Row { coordinate, law }) = joint.rows[row] else { continue };
            let (grown, stroke) = (
                line.speed(&[a, b].map(|end| self.free[end as usize])) * h,
                if coordinate.is_angular() { MOST_TURN } else { self.margins.recovery },
            );
            let terms =
                [self.line(a, line.shift, line.turns[0]), self.line(b, -line.shift, line.turns[1])];
            let mut add = |start: f64, grown: f64, compliance, forces: [f64; 2]| {
                let (values, load) = (
                    [DVec2::X * start, DVec2::X * (start + grown)],
                    DVec2::X * (line.impulse / h).max(forces[0]).min(forces[1]),
                );
                self.add(Source::Joint(index, row), terms, |terms| HandedRow {
                    terms,
                    values,
                    demand: Demand::Line { compliance, forces },
                    load,
                });
            };
            match law {
                Law::Within { min, max } if min == max => {
                    add((line.value - min).clamp(-stroke, stroke), grown, 0.0, ANY)
                }
                Law::Within { min, max } => {
                    min.is_finite()
                        .then(|| add((line.value - min).max(-stroke), grown, 0.0, [0.0, ANY[1]]));
                    max.is_finite()
                        .then(|| add((line.value - max).min(stroke), grown, 0.0, [ANY[0], 0.0]));
                }
                Law::Spring { rest, compliance, damping } => {
                    let share = 1.0 / (1.0 + damping * compliance / h);
                    add((line.value - rest) * share, grown, compliance * share, ANY);
                }
                Law::Drive { speed, most } => {
                    add(joint.outcome.slips[row], grown - speed * h, 0.0, [-most, most])
                }
                _ => {}
            }
        }
    }
}
