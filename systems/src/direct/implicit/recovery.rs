//! Errors that a substep begins with: overlap that no motion caused, and rigid bars that are off their
//! lengths. To undo one within a substep takes a great speed, which a heavy load would keep. So they
//! are taken out of the start itself, a little at a time, by a solve in which nothing has a velocity.

use super::newton::Newton;
use super::{Bar, Island, Law, NodeKind, Row};

const ITERATIONS: u32 = 16;
/// A bar is mended if it is off by this many times its tolerance.
const LEAST_MISFIT: f64 = 10.0;
/// The shares of its length by which a bar is mended in a substep, tried in turn until one converges.
const MENDING: [f64; 2] = [0.05, 0.002];

impl Island {
    /// Moves the start of the substep. Returns whether any bar is left with an error, which the substep
    /// will then neither feel nor correct.
    pub fn recover(&mut self) -> bool {
        let is_sunk =
            |row: &Row| matches!(row.law, Law::Contact { recovery, .. } if recovery > 0.0);
        let is_off = self.find_excess();
        if !self.is_solvable || self.is_given_up || !is_off && !self.rows.iter().any(is_sunk) {
            return is_off;
        }
        if MENDING[..1 + usize::from(is_off && self.rows.len() <= self.nodes.len())]
            .iter()
            .any(|share| self.solve_start(*share))
        {
            let moved = self.nodes.iter_mut().zip(&self.newton.positions);
            for (node, position) in moved.filter(|(node, _)| node.kind != NodeKind::Fixed) {
                node.free += *position - std::mem::replace(&mut node.start, *position);
            }
        }
        self.find_excess()
    }

    /// Returns whether any bar has some.
    fn find_excess(&mut self) -> bool {
        let mut is_off = false;
        for bar in self.elements.bars.iter_mut().filter(|bar| bar.is_mendable) {
            let [first, second] = bar.ends.map(|end| self.nodes[end as usize].start);
            let (square, least) = (first.distance_squared(second), LEAST_MISFIT * bar.tolerance);
            bar.excess = 0.0;
            // Nearly always this test suffices, and it needs no root.
            if (square - bar.rest * bar.rest).abs() > least * bar.rest {
                let misfit = bar.misfit(square.sqrt());
                if misfit.abs() > least {
                    (bar.excess, is_off) = (misfit, true);
                }
            }
        }
        is_off
    }

    fn solve_start(&mut self, share: f64) -> bool {
        let Newton { positions, inertias, .. } = &mut self.newton;
        for ((node, position), inertia) in self.nodes.iter().zip(&mut *positions).zip(inertias) {
            (*position, *inertia) = (
                node.start,
                node.inertia(node.start, 1.0 / (self.conditions.h * self.conditions.h)),
            );
        }
        for bar in &mut self.elements.bars {
            (bar.aim, bar.settled) = (mended(bar, bar.offset(positions).length(), share), 0.0);
        }
        for row in &mut self.rows {
            (row.aim, row.settled) = (row.sum(|node| positions[node]), Default::default());
            if let Law::Contact { normal, recovery, .. } = row.law {
                row.aim += normal * (row.aims[0] - row.aim).dot(normal).min(recovery);
            }
        }
        self.newton.solve(
            (&self.nodes, &mut self.elements, &mut self.rows),
            ITERATIONS,
            true,
            self.conditions,
        )
    }
}

/// The length that a bar is to begin the substep with.
fn mended(bar: &Bar, length: f64, share: f64) -> f64 {
    let most = share * length.max(bar.rest);
    let is_slack = bar.stiffness[0] == 0.0 && length < bar.rest;
    if is_slack { bar.rest } else { length - bar.excess.min(most).max(-most) }
}
