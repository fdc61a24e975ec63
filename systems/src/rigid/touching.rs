//! Keeps the lanes in line with the pairs. Only the pairs of nodes that have strayed are looked at.

use glam::DVec2;
use pbd2d_components::geometry::Pose;
use pbd2d_components::rigid::{RigidContacts, RigidPair};
use pbd2d_core::{Id, Step, World};

use super::broad_phase::{BroadPhase, Link};
use super::members::Members;
use super::narrow_phase::Manifold;
use super::nodes::{Nodes, Twist};
use super::pairs::{Setting, lifting_time, renew, unload};
use super::rules::review;
use super::sweeps::{Cells, Entry};
use crate::contacts::{Margins, Ruling};
use crate::maths::chunks::for_each_chunk;

/// Fewer pairs are not worth handing to another thread.
const PAIRS_PER_CHUNK: usize = 128;

/// Which pairs a search is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// All, as the frame begins.
    All,
    /// Those of the nodes that have strayed.
    Strayed,
    /// Those of the nodes that the solver has put on another course, unless they have pushed.
    Deflected,
}

#[derive(Default)]
pub struct Touching {
    pub broad_phase: BroadPhase,
    pub cells: Cells,
    /// For each node, whether the search is for it.
    pub marks: Vec<bool>,
    /// The pairs with lanes that bounce, and those that are being lifted. Some are there twice, or no longer do.
    pub bouncy: Vec<u32>,
    lifting: Vec<u32>,
    /// The pairs to which rules have given adhesion in this substep, with that of each point.
    pub sticky: Vec<(u32, [f64; 2])>,
    /// Sleepers that have been touched.
    pub to_wake: Vec<Id>,
    /// The pairs to be looked at, each with its new manifold and marks.
    due: Vec<(u32, Manifold, [Pose; 2])>,
}

impl Setting<'_> {
    #[inline(always)]
    fn nodes_of(&self, link: &Link) -> [usize; 2] {
        link.leaves.map(|leaf| self.members.leaves[leaf as usize].node as usize)
    }
}

impl Touching {
    /// Begins a frame, with no pair in a lane.
    pub fn reset(&mut self, nodes: &Nodes) {
        self.broad_phase.links.iter_mut().for_each(|link| link.lane = None);
        self.cells.clear(nodes);
        self.bouncy.clear();
        self.lifting.clear();
        self.sticky.clear();
    }

    /// Marks the nodes that will have strayed too far by the end of the substep. Returns whether there are any.
    pub fn mark_strayed(&mut self, nodes: &Nodes, h: f64) -> bool {
        self.marks.clear();
        let each = nodes.list.iter().zip(&nodes.velocities);
        self.marks.extend(each.map(|(node, velocity)| {
            node.strayed + velocity.top_speed(node.reach) * h > node.slack
        }));
        self.marks.contains(&true)
    }

    /// Finds the manifolds that may have changed, for the nodes that are marked.
    pub fn search(
        &mut self,
        world: &World,
        setting: Setting<'_>,
        contacts: &mut RigidContacts,
        (step, scope): (&Step, Scope),
        mut ruling: Option<&mut Ruling>,
    ) {
        let (Setting { members, nodes, margins }, is_all) = (setting, scope == Scope::All);
        let time_left = margins.dt * f64::from(step.substeps_left());
        self.broad_phase.refit((members, nodes), contacts, (margins, time_left, is_all), |leaf| {
            is_all || self.marks[leaf.node as usize]
        });
        if is_all {
            self.broad_phase.prune((members, nodes), contacts, margins.dt);
        }
        self.broad_phase.search((members, nodes), contacts, margins.dt);

        self.list_due(setting, &mut contacts.pairs, scope, ruling.is_some());
        let (links, pairs) = (&self.broad_phase.links, &contacts.pairs);
        for_each_chunk([&mut self.due], PAIRS_PER_CHUNK, step, |_, [due]| {
            for (index, manifold, marks) in due {
                (*manifold, *marks) =
                    setting.collide(&pairs[*index as usize], links[*index as usize].leaves);
            }
        });

        for place in 0..self.due.len() {
            let (index, manifold, marks) = &self.due[place];
            let (index, pair, Link { leaves, lane }) = (
                *index,
                &mut contacts.pairs[*index as usize],
                self.broad_phase.links[*index as usize],
            );
            lane.into_iter().for_each(|lane| unload(pair, self.cells.get(lane), margins.dt));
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
                pair.has_sensed |=
                    pair.is_sensor && pair.touching().iter().any(|point| point.separation < 0.0);
                let depth = setting.depth(pair, leaves);
                if depth > known_depth + members.leaves[leaves[0] as usize].step / 4.0
                    && !pair.is_sensor
                {
                    pair.lifting = lifting_time(depth, margins);
                }
            }
            pair.lifting = if pair.count > 0 { pair.lifting } else { 0.0 };
            if !is_all {
                self.enter(setting, pair, index);
            }
        }
        if is_all {
            self.enter_all(setting, &mut contacts.pairs, ruling.is_none());
        }
    }

    fn list_due(
        &mut self,
        setting: Setting<'_>,
        pairs: &mut [RigidPair],
        scope: Scope,
        has_rules: bool,
    ) {
        self.due.clear();
        for (index, (link, pair)) in (0..).zip(self.broad_phase.links.iter().zip(pairs)) {
            let ends = setting.nodes_of(link);
            let is_marked = scope == Scope::All
                || self.marks[ends[0]] | self.marks[ends[1]]
                || has_rules && scope == Scope::Strayed;
            if !is_marked || !ends.iter().any(|end| setting.nodes.list[*end].is_awake) {
                continue;
            }
            let is_forced = match scope {
                Scope::Deflected => {
                    if link
                        .lane
                        .map(|lane| self.cells.get(lane))
                        .is_some_and(|(batch, lane)| batch.impulses(lane) != [0.0; 4])
                    {
                        continue;
                    }
                    false
                }
                _ if has_rules => pair.gap < setting.margins.skin,
                _ => {
                    pair.count > 0
                        && ends.iter().any(|end| setting.nodes.list[*end].strayed == f64::INFINITY)
                }
            };
            if scope == Scope::All {
                pair.begin_frame();
            }
            if is_forced || setting.is_stale(pair, link.leaves) {
                self.due.push((index, Manifold::default(), pair.marks));
            }
        }
    }

    /// Loads every pair that touches into a lane, unless it has one. With `dresses` it first gets its surfaces anew.
    pub fn enter_all(&mut self, setting: Setting<'_>, pairs: &mut [RigidPair], dresses: bool) {
        for (index, pair) in (0..).zip(pairs).filter(|(_, pair)| pair.count > 0) {
            let link = self.broad_phase.links[index as usize];
            if link.lane.is_none()
                && setting.nodes_of(&link).iter().any(|end| setting.nodes.list[*end].is_awake)
            {
                if dresses {
                    setting.dress(pair, link.leaves);
                }
                self.enter(setting, pair, index);
            }
        }
    }

    #[inline]
    fn enter(&mut self, setting: Setting<'_>, pair: &RigidPair, index: u32) {
        let (link, nodes) = (&mut self.broad_phase.links[index as usize], setting.nodes);
        let ends = setting.nodes_of(link);
        let is_solid = pair.count > 0 && !pair.is_sensor;
        let sleeper =
            (0..2).find(|end| ends[*end] < nodes.in_blocks() && !nodes.list[ends[*end]].is_awake);
        if let Some(end) = sleeper.filter(|_| is_solid) {
            self.to_wake.push(pair.bodies[end]);
        } else if is_solid && ends.iter().any(|end| nodes.list[*end].yields()) {
            self.cells.load(&mut link.lane, setting.entry(pair, link.leaves), nodes);
            self.bouncy.extend((pair.grip.restitution > 0.0).then_some(index));
            self.lifting.extend((pair.lifting > 0.0).then_some(index));
        } else if link.lane.is_some() {
            self.cells.load(
                &mut link.lane,
                Entry { nodes: ends.map(|end| end as u32), ..Entry::default() },
                nodes,
            );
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
            let (pair, leaves) =
                (&mut pairs[index as usize], self.broad_phase.links[index as usize].leaves);
            if pair.lifting <= 0.0 {
                continue;
            }
            let [(low, _), (high, _)] =
                Setting { members, nodes, margins }.separations(pair, leaves);
            let (depth, place) = (-low.min(high), pair.points[usize::from(high < low)].place);
            (pair.lifting, pair.gap) = (
                if depth > 1e-3 * margins.recovery { pair.lifting - margins.dt } else { 0.0 },
                f64::NEG_INFINITY,
            );
            let ends = leaves.map(|leaf| members.leaves[leaf as usize].node);
            part(
                nodes,
                ends,
                [0, 1].map(|end| place - pair.marks[end].at),
                pair.normal * depth.clamp(0.0, margins.recovery),
            );
        }
    }

    /// Gives the pairs back what their lanes have made of them, and moves their places along with their first bodies.
    pub fn finish(
        &mut self,
        (members, nodes): (&Members, &Nodes),
        pairs: &mut [RigidPair],
        h: f64,
    ) {
        for (link, pair) in self.broad_phase.links.iter_mut().zip(pairs) {
            let Some(lane) = link.lane.take() else { continue };
            unload(pair, self.cells.get(lane), h);
            if pair.count > 0 {
                let shift = nodes.get(members.leaves[link.leaves[0] as usize].node).0.pose.at
                    - pair.marks[0].at;
                pair.marks.iter_mut().for_each(|mark| mark.at += shift);
                pair.points.iter_mut().for_each(|point| point.place += shift);
            }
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
