//! The contacts of two rigid parts, or of one with scenery.

use glam::DVec2;
use pbd2d_components::rigid::{Demand, HandedRow, RigidPair};

use super::{Desk, Source};
use crate::rigid::pairs::Setting;
use crate::rigid::touching::Touching;

const ROLLING: usize = 2;

/// The load at a point, with its share of the friction.
pub fn load(pair: &RigidPair, point: usize) -> DVec2 {
    let (own, all) = (pair.points[point].load, pair.points[0].load + pair.points[1].load);
    DVec2::new(own, if all > 0.0 { pair.drags[0] * own / all } else { 0.0 })
}

pub fn unload(pair: &mut RigidPair) {
    (pair.points[0].load, pair.points[1].load, pair.drags) = (0.0, 0.0, [0.0; 2]);
}

pub fn note(pair: &mut RigidPair, row: usize, load: DVec2, h: f64) {
    let Some(point) = pair.points.get_mut(row) else { return pair.drags[1] = load.x };
    (point.load, pair.drags[0]) = (load.x, pair.drags[0] + load.y);
    point.impulse += load.x * h;
    pair.friction_impulse += load.y * h;
}

impl Desk<'_> {
    pub fn add_pairs(
        &mut self,
        Touching { handed, broad_phase, .. }: &mut Touching,
        pairs: &[RigidPair],
    ) {
        handed.sort_unstable();
        handed.dedup();
        handed.retain(|index| !pairs[*index as usize].is_sensor);
        for &index in &*handed {
            let (pair, ends) = (&pairs[index as usize], broad_phase.links[index as usize].nodes);
            self.add_points(index, pair, ends, false);
            let most = pair.grip.rolling * (pair.points[0].load + pair.points[1].load);
            if most > 0.0 {
                let [a, b] = ends.map(|end| self.free[end as usize].angular);
                let (values, load) =
                    ([DVec2::ZERO, DVec2::X * (a - b) * self.margins.dt], DVec2::X * pair.drags[1]);
                let terms =
                    [self.line(ends[0], DVec2::ZERO, 1.0), self.line(ends[1], DVec2::ZERO, -1.0)];
                let demand = Demand::Line { compliance: 0.0, forces: [-most, most] };
                self.add(Source::Pair(index, ROLLING), terms, |terms| HandedRow {
                    terms,
                    values,
                    demand,
                    load,
                });
            }
        }
    }

    /// Adds the contacts that the chosen nodes have with what cannot yield, so that the answer does not press them into that.
    pub fn add_supports(
        &mut self,
        touching: &Touching,
        pairs: &[RigidPair],
        is_chosen: impl Fn(u32) -> bool,
    ) {
        for (index, (link, pair)) in (0..).zip(touching.broad_phase.links.iter().zip(pairs)) {
            let is_fixed = |end: usize| !self.nodes.get(link.nodes[end]).0.yields();
            if link.lane.is_some()
                && (0..2).any(|end| is_fixed(1 - end) && is_chosen(link.nodes[end]))
                && !pair.is_sensor
            {
                self.add_points(index, pair, link.nodes, true);
            }
        }
    }

    /// The overlap and the bounce of a support are left to its lane.
    fn add_points(&mut self, index: u32, pair: &RigidPair, ends: [u32; 2], is_support: bool) {
        let (setting, h) = (
            Setting { members: self.members, nodes: self.nodes, margins: self.margins },
            self.margins.dt,
        );
        let ([a, b], normal, grip) =
            (ends.map(|end| self.free[end as usize]), pair.normal, pair.grip);
        for (point, (separation, _)) in
            setting.separations(pair, ends).into_iter().enumerate().take(pair.count.into())
        {
            let arms = pair.marks.map(|mark| pair.points[point].place - mark.at);
            let velocity = a.at(arms[0]) - b.at(arms[1]) - grip.surface_velocity;
            let closing = -normal.dot(velocity);
            // It bounces where the substep found it, with the speed that it had there.
            let gained = normal
                .dot(self.nodes.get(ends[1]).0.gain.0 - self.nodes.get(ends[0]).0.gain.0)
                .max(0.0);
            let bounces = grip.restitution > 0.0
                && closing > self.margins.least_bounce
                && closing * h > separation
                && !is_support;
            let demand = Demand::Contact {
                normal,
                friction: grip.friction,
                rebound: bounces.then_some(grip.restitution * (closing - gained).max(0.0)),
            };
            let (source, separation, load) = match is_support {
                true => (Source::Support(index, point), separation.max(0.0), DVec2::ZERO),
                false => (Source::Pair(index, point), separation, load(pair, point)),
            };
            let values = [normal * separation, normal * separation + velocity * h];
            let terms = [self.place(ends[0], arms[0], 1.0), self.place(ends[1], arms[1], -1.0)];
            self.add(source, terms, |terms| HandedRow { terms, values, demand, load });
        }
    }
}
