//! Bounces. A point that was closing at the speed u as the substep began, and has been stopped, is made to open at e·u.
//!
//! What the blow has passed on through other contacts that bounce is taken back. Those then close in the next substep and
//! bounce in their turn, so that a blow runs through a row of balls and leaves with the last.

use fearless_simd::Level;
use pbd2d_components::rigid::RigidPair;

use super::members::Members;
use super::nodes::Nodes;
use super::pairs::Setting;
use super::sweeps::{self, Batch, Entry, Impulses, Softness, Spares};
use super::touching::Touching;
use crate::contacts::Margins;

/// Sweeps over the contacts that bounce at once.
const SWEEPS: u32 = 8;

/// A pair as the substep began.
#[derive(Clone, Copy)]
struct Approach {
    pair: u32,
    closing: [f64; 2],
    impulses: Impulses,
}

#[derive(Default)]
pub struct Bounces {
    /// By pair.
    approaches: Vec<Approach>,
    /// For each node, whether a blow has reached it.
    struck: Vec<bool>,
    /// One lane each, as they may share nodes.
    batches: Vec<Batch>,
    spare: Spares,
}

impl Bounces {
    /// Notes how fast the pairs that bounce are closing, before anything is solved.
    pub fn note(&mut self, setting: Setting<'_>, touching: &mut Touching, pairs: &[RigidPair]) {
        touching.bouncy.sort_unstable();
        touching.bouncy.dedup();
        self.approaches.clear();
        for &index in &touching.bouncy {
            let (pair, link) = (&pairs[index as usize], touching.broad_phase.links[index as usize]);
            let Some(lane) = link.lane.filter(|_| pair.count > 0) else { continue };
            let Entry { nodes, normal, levers, drifts, .. } = setting.entry(pair, link.nodes);
            let [a, b] =
                touching.cells.find(nodes, setting.nodes).1.map(|node| setting.nodes.get(node).1);
            let opening = |point: usize| {
                normal.dot(a.linear - b.linear) + a.angular * levers[point][0]
                    - b.angular * levers[point][1]
                    + drifts[point]
            };
            let (batch, lane) = touching.cells.get(lane);
            self.approaches.push(Approach {
                pair: index,
                closing: [-opening(0), -opening(1)],
                impulses: batch.impulses(lane),
            });
        }
    }

    /// Makes those that have been stopped rebound. None of that is carried into the next substep.
    pub fn apply(
        &mut self,
        (members, nodes): (&Members, &mut Nodes),
        touching: &mut Touching,
        pairs: &[RigidPair],
        margins: &Margins,
        level: Level,
    ) {
        let (known, h) = (self.approaches.len(), margins.dt);
        for &pair in &touching.bouncy {
            if self.approaches[..known].binary_search_by_key(&pair, |own| own.pair).is_err()
                && pairs[pair as usize].count > 0
            {
                self.approaches.push(Approach { pair, closing: [0.0; 2], impulses: [0.0; 4] });
            }
        }
        let Self { approaches, struck, batches, spare } = self;
        let Touching { broad_phase, cells, .. } = touching;
        struck.clear();
        for is_first in std::iter::once(true).chain(std::iter::repeat(false)) {
            let count = approaches.len();
            approaches.retain(|approach| {
                let (pair, link) =
                    (&pairs[approach.pair as usize], broad_phase.links[approach.pair as usize]);
                let Some(place) = link.lane else { return false };
                let ends = cells.find(link.nodes, nodes).1;
                let (batch, lane) = cells.get(place);
                let now = batch.impulses(lane);
                let bounces = |point: usize| approach.closing[point] > margins.least_bounce;
                let is_due = match is_first {
                    true => (0..2).any(|point| bounces(point) && now[point] > 0.0),
                    false => {
                        ends.iter().any(|end| struck[*end as usize])
                            && now[0] + now[1] > approach.impulses[0] + approach.impulses[1]
                    }
                };
                if !is_due {
                    return true;
                }
                let mut entry = Entry {
                    nodes: ends,
                    impulses: now,
                    ..Setting { members, nodes, margins }.entry(pair, link.nodes)
                };
                let mut single = Batch::empty();
                if is_first {
                    for (point, impulse) in now.into_iter().enumerate().take(pair.count.into()) {
                        let separation = batch.separations[point][lane].max(0.0);
                        let is_there = impulse > 0.0 || separation < margins.skin / 8.0;
                        entry.separations[point] = if bounces(point) && is_there {
                            -pair.grip.restitution * approach.closing[point] * h
                        } else {
                            separation
                        };
                    }
                    single.load(0, &entry, spare);
                    batches.push(single);
                } else {
                    entry.impulses = [0, 1, 2, 3].map(|row| approach.impulses[row] - now[row]);
                    single.load(0, &entry, spare);
                    sweeps::warm_start(
                        level,
                        std::slice::from_mut(&mut single),
                        &mut nodes.velocities,
                    );
                    (0..3).for_each(|row| batch.totals[row][lane] += entry.impulses[row]);
                    spare.extend(single.extras);
                }
                (0..3).for_each(|row| batch.impulses[row][lane] = approach.impulses[row]);
                struck.resize(nodes.in_blocks(), false);
                ends.iter().for_each(|end| struck[*end as usize] = nodes.get(*end).0.yields());
                false
            });
            if approaches.len() == count || batches.is_empty() {
                break;
            }
        }
        let exact = Softness { rate: 1.0 / h, fastest: f64::INFINITY, ..Softness::NONE };
        (0..SWEEPS)
            .for_each(|_| sweeps::solve(level, batches, &mut nodes.velocities, exact, h, None));
        spare.extend(batches.drain(..).filter_map(|batch| batch.extras));
    }
}
