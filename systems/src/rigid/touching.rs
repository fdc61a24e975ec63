//! Finds the manifolds that may have changed.

use glam::DVec2;
use pbd2d_components::geometry::Pose;
use pbd2d_components::rigid::{RigidContacts, RigidPair};
use pbd2d_core::{Id, Step, World};

use super::broad_phase::{BroadPhase, Link};
use super::doubts::{Doubts, Scope};
use super::guard::Guard;
use super::members::Members;
use super::narrow_phase::Manifold;
use super::nodes::{Nodes, Twist};
use super::pairs::{Setting, lifting_time, renew, unload};
use super::rules::review;
use super::sharing::Picks;
use super::sweeps::Cells;
use crate::contacts::{Margins, Ruling};
use crate::maths::chunks::for_each_chunk;

/// Fewer pairs are not worth handing to another thread.
const PAIRS_PER_CHUNK: usize = 128;

#[derive(Default)]
pub struct Touching {
    pub broad_phase: BroadPhase,
    pub cells: Cells,
    pub doubts: Doubts,
    /// Whether the pairs have the surfaces that their colliders give them.
    is_dressed: bool,
    /// If the lanes are as the last frame left them, the length of its substeps. With `None` they are empty, or in use.
    pub kept_from: Option<f64>,
    /// The pairs with lanes that bounce, and those that are being lifted. Some are there twice, or no longer do.
    pub bouncy: Vec<u32>,
    pub lifting: Vec<u32>,
    /// The same for those that are for another solver.
    pub handed: Vec<u32>,
    /// The pairs to which rules have given adhesion in this substep, with that of each point.
    pub sticky: Vec<(u32, [f64; 2])>,
    /// Sleepers that have been touched.
    pub to_wake: Vec<Id>,
    pub picks: Picks,
    /// The pairs to be looked at, each with its new manifold and marks.
    due: Vec<(u32, Manifold, [Pose; 2])>,
}

impl Touching {
    /// Finds the manifolds that may have changed, for the nodes that are marked.
    pub fn search(
        &mut self,
        world: &World,
        setting: Setting<'_>,
        contacts: &mut RigidContacts,
        (step, scope): (&Step, Scope),
        ruling: Option<&mut Ruling>,
    ) {
        let (Setting { members, nodes, margins }, is_all) = (setting, scope == Scope::All);
        let marks = (!is_all).then_some(&self.doubts.marks[..]);
        self.broad_phase.refit((members, nodes), &mut contacts.boxes, marks, (step, margins));
        let dresses = ruling.is_none() && (!self.is_dressed || self.broad_phase.is_stale);
        if is_all {
            self.is_dressed = ruling.is_none();
            self.broad_phase
                .prune((members, nodes), contacts, margins.dt, |lane| self.cells.free(lane));
        }
        self.broad_phase.search((members, nodes), contacts, margins.dt);

        let pairs = &mut contacts.pairs[..];
        if is_all {
            self.begin(setting, pairs, step, dresses);
        }
        let links = (&mut self.broad_phase.links[..], &*pairs, &self.cells);
        let due = self.doubts.pick(setting, links, (step, scope), ruling.is_some());
        self.due.clear();
        self.due.extend(due.iter().map(|index| (*index, Manifold::default(), [Pose::IDENTITY; 2])));
        self.renew_due(world, setting, pairs, (step, scope), ruling);
    }

    fn renew_due(
        &mut self,
        world: &World,
        setting: Setting<'_>,
        pairs: &mut [RigidPair],
        (step, scope): (&Step, Scope),
        mut ruling: Option<&mut Ruling>,
    ) {
        let (Setting { members, nodes, margins }, links) = (setting, &self.broad_phase.links);
        for_each_chunk([&mut self.due], PAIRS_PER_CHUNK, step, |_, [due]| {
            for (index, manifold, marks) in due {
                (*manifold, *marks) =
                    setting.collide(&pairs[*index as usize], links[*index as usize].leaves);
            }
        });

        for place in 0..self.due.len() {
            let (index, manifold, marks) = &self.due[place];
            let (index, pair, Link { leaves, lane, nodes: ends, .. }) =
                (*index, &mut pairs[*index as usize], self.broad_phase.links[*index as usize]);
            lane.into_iter().for_each(|lane| unload(pair, self.cells.read(lane), margins.dt));
            let known_depth = pair
                .touching()
                .iter()
                .map(|point| margins.skin - point.separation)
                .fold(0.0, f64::max);
            renew(pair, manifold, *marks);
            if pair.count > 0 {
                setting.dress(pair, leaves);
                if let Some(ruling) = &mut ruling {
                    let adhesion = review(world, ruling, pair);
                    self.sticky.extend(
                        (adhesion != [0.0; 2] && scope != Scope::Deflected)
                            .then_some((index, adhesion)),
                    );
                }
                pair.gap =
                    if pair.count == 0 && pair.is_sensor { pair.gap.max(0.0) } else { pair.gap };
                pair.has_sensed |= pair.is_sensing();
                let depth = setting.depth(pair, ends);
                if depth > known_depth + 2.0 * members.leaves[leaves[0] as usize].play
                    && !pair.is_sensor
                    && !nodes.is_delegated(ends)
                {
                    pair.lifting = lifting_time(depth, margins);
                }
            } else if pair.gap < 0.0
                && ruling.as_ref().is_none_or(|ruling| ruling.allows(world, pair.bodies))
            {
                setting.dress(pair, leaves);
                pair.has_sensed |= pair.is_sensing();
            }
            pair.lifting = if pair.count > 0 { pair.lifting } else { 0.0 };
            self.enter(setting, pair, index);
        }
    }

    /// Takes a substep's worth out of the overlap that was put there, by moving the nodes without giving them speed.
    pub fn lift(
        &mut self,
        (members, nodes): (&Members, &mut Nodes),
        pairs: &mut [RigidPair],
        margins: &Margins,
    ) {
        self.lifting.sort_unstable();
        self.lifting.dedup();
        for index in self.lifting.drain(..) {
            let (pair, Link { nodes: ends, guard, .. }) =
                (&mut pairs[index as usize], &mut self.broad_phase.links[index as usize]);
            if pair.lifting <= 0.0 {
                continue;
            }
            let ends = *ends;
            *guard = Guard::LAPSED;
            let [(low, _), (high, _)] = Setting { members, nodes, margins }.separations(pair, ends);
            let (depth, place) = (-low.min(high), pair.points[usize::from(high < low)].place);
            (pair.lifting, pair.gap) = (
                if depth > 1e-3 * margins.recovery { pair.lifting - margins.dt } else { 0.0 },
                f64::NEG_INFINITY,
            );

            part(
                nodes,
                ends,
                [0, 1].map(|end| place - pair.marks[end].at),
                pair.normal * depth.clamp(0.0, margins.recovery),
            );
        }
    }
}

/// Moves two nodes apart by `shift` at the ends of these arms, which keeps their common centre. Only one that a lock
/// holds is turned.
fn part(nodes: &mut Nodes, ends: [u32; 2], arms: [DVec2; 2], shift: DVec2) {
    let arms = [0, 1]
        .map(|end| if nodes.get(ends[end]).0.inverse_mass > 0.0 { DVec2::ZERO } else { arms[end] });
    let weight: f64 =
        (0..2).map(|end| nodes.get(ends[end]).0.weight(arms[end], shift.normalize_or_zero())).sum();
    for (end, sign) in [(0, 1.0), (1, -1.0)] {
        let ((node, _), mut by) = (nodes.get_mut(ends[end]), Twist::default());
        if node.yields() && weight > 0.0 {
            node.push(&mut by, shift * (sign / weight), arms[end], 0.0);
            by.angular = by.angular.clamp(-0.1, 0.1);
            node.jump(by);
        }
    }
}
