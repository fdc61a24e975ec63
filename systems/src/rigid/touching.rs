//! Keeps the lanes in line with the pairs. Only the pairs of nodes that have strayed are looked at.

use std::ops::Range;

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
use crate::maths::fetch::{AHEAD, fetch};

/// Fewer pairs are not worth handing to another thread.
const PAIRS_PER_CHUNK: usize = 128;
/// As a frame begins, so many pairs at a time are taken through all steps, and so are fetched from memory once.
const PAIRS_IN_CACHE: usize = 1024;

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
    /// For each node, the way that it will have come by the end of the substep. It is infinite after a jump.
    ways: Vec<f32>,
    /// Whether the pairs have the surfaces that their colliders give them.
    is_dressed: bool,
    /// The pairs with lanes that bounce, and those that are being lifted. Some are there twice, or no longer do.
    pub bouncy: Vec<u32>,
    lifting: Vec<u32>,
    /// The same for those that are for another solver.
    pub handed: Vec<u32>,
    /// The pairs to which rules have given adhesion in this substep, with that of each point.
    pub sticky: Vec<(u32, [f64; 2])>,
    /// Sleepers that have been touched.
    pub to_wake: Vec<Id>,
    /// The pairs whose manifolds may no longer hold.
    doubtful: Vec<u32>,
    /// The pairs to be looked at, each with its new manifold and marks.
    due: Vec<(u32, Manifold, [Pose; 2])>,
}

impl Touching {
    /// Begins a frame, with no pair in a lane.
    pub fn reset(&mut self, members: &Members, nodes: &Nodes) {
        self.broad_phase.links.iter_mut().for_each(|link| *link = Link::new(link.leaves, members));
        self.cells.clear(nodes);
        self.bouncy.clear();
        self.handed.clear();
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
        let dresses = ruling.is_none() && (!self.is_dressed || self.broad_phase.is_stale);
        if is_all {
            self.is_dressed = ruling.is_none();
            self.broad_phase.prune((members, nodes), contacts, margins.dt);
        }
        self.broad_phase.search((members, nodes), contacts, margins.dt);

        self.measure_ways(setting, scope);
        let (pairs, run) =
            (&mut contacts.pairs[..], if is_all { PAIRS_IN_CACHE } else { usize::MAX });
        for first in (0..pairs.len()).step_by(run) {
            let range = first..first.saturating_add(run).min(pairs.len());
            self.list_due(setting, pairs, range.clone(), scope, ruling.is_some());
            self.renew_due(world, setting, pairs, (step, scope), ruling.as_deref_mut());
            if is_all {
                self.enter_all(setting, pairs, range, dresses);
            }
        }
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
            if scope != Scope::All {
                self.enter(setting, pair, index);
            }
        }
    }

    fn measure_ways(&mut self, setting: Setting<'_>, scope: Scope) {
        let (nodes, h) = (setting.nodes, setting.margins.dt);
        self.ways.clear();
        self.ways.extend(
            nodes
                .list
                .iter()
                .take_while(|_| scope != Scope::All)
                .zip(&nodes.velocities)
                .zip(&self.marks)
                .map(|((node, velocity), is_marked)| match node.strayed {
                    f64::MAX.. if *is_marked => f32::INFINITY,
                    _ => node.travelled + (velocity.top_speed(node.reach) * h) as f32,
                }),
        );
    }

    fn list_due(
        &mut self,
        setting: Setting<'_>,
        pairs: &mut [RigidPair],
        range: Range<usize>,
        scope: Scope,
        has_rules: bool,
    ) {
        let (nodes, links) = (setting.nodes, &mut self.broad_phase.links);
        self.doubtful.clear();
        self.doubtful.extend(range.start as u32..range.end as u32);
        if scope != Scope::All && !(has_rules && scope == Scope::Strayed) {
            // Without a branch, which would be guessed wrongly too often.
            let mut count = 0;
            for (index, link) in (range.start as u32..).zip(&links[range]) {
                let [a, b] = link.nodes.map(|end| end as usize);
                let has_lapsed = self.ways[a] + self.ways[b] > link.holds_until;
                self.doubtful[count] = index;
                count += usize::from(has_lapsed & (self.marks[a] | self.marks[b]));
            }
            self.doubtful.truncate(count);
        }

        self.due.clear();
        for (place, &index) in self.doubtful.iter().enumerate() {
            if let Some(later) = self.doubtful.get(place + AHEAD) {
                fetch(pairs, *later as usize);
            }
            let (link, pair) = (&mut links[index as usize], &mut pairs[index as usize]);
            let ends = [link.nodes[0] as usize, link.nodes[1] as usize];
            if !nodes.list[ends[0]].is_awake && !nodes.list[ends[1]].is_awake {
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
            let spare = setting.spare(pair, link);
            link.holds_until =
                nodes.list[ends[0]].travelled + nodes.list[ends[1]].travelled + spare as f32;
            if is_forced || spare < 0.0 {
                link.holds_until = 0.0;
                self.due.push((index, Manifold::default(), pair.marks));
            }
        }
    }

    /// Loads each of some pairs that touches into a lane, unless it has one. With `dresses` it first gets its surfaces anew.
    pub fn enter_all(
        &mut self,
        setting: Setting<'_>,
        pairs: &mut [RigidPair],
        range: Range<usize>,
        dresses: bool,
    ) {
        for (index, pair) in
            (range.start as u32..).zip(&mut pairs[range]).filter(|(_, pair)| pair.count > 0)
        {
            let link = self.broad_phase.links[index as usize];
            if dresses {
                setting.dress(pair, link.leaves);
            }
            if link.lane.is_none()
                && link.nodes.iter().any(|end| setting.nodes.get(*end).0.is_awake)
            {
                self.enter(setting, pair, index);
            }
        }
    }

    #[inline(always)]
    fn enter(&mut self, setting: Setting<'_>, pair: &RigidPair, index: u32) {
        let (link, nodes) = (&mut self.broad_phase.links[index as usize], setting.nodes);
        let ends = [link.nodes[0] as usize, link.nodes[1] as usize];
        let is_solid = pair.count > 0 && !pair.is_sensor;
        let sleeper =
            (0..2).find(|end| ends[*end] < nodes.in_blocks() && !nodes.list[ends[*end]].is_awake);
        if let Some(end) = sleeper.filter(|_| is_solid) {
            self.to_wake.push(pair.bodies[end]);
        } else if is_solid && nodes.is_delegated(link.nodes) {
            self.handed.push(index);
        } else if is_solid && ends.iter().any(|end| nodes.list[*end].yields()) {
            self.cells.load(&mut link.lane, setting.entry(pair, link.nodes), nodes);
            self.bouncy.extend((pair.grip.restitution > 0.0).then_some(index));
            self.lifting.extend((pair.lifting > 0.0).then_some(index));
        } else if link.lane.is_some() {
            self.cells.load(&mut link.lane, Entry { nodes: link.nodes, ..Entry::default() }, nodes);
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
            let (pair, ends) =
                (&mut pairs[index as usize], self.broad_phase.links[index as usize].nodes);
            if pair.lifting <= 0.0 {
                continue;
            }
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

    /// Gives the pairs back what their lanes have made of them, and moves their places along with their first bodies.
    pub fn finish(&mut self, nodes: &Nodes, pairs: &mut [RigidPair], h: f64) {
        for (index, link) in self.broad_phase.links.iter_mut().enumerate().take(pairs.len()) {
            fetch(pairs, index + AHEAD);
            let pair = &mut pairs[index];
            let lane = link.lane.take().inspect(|lane| unload(pair, self.cells.get(*lane), h));
            if pair.count > 0 && (lane.is_some() || nodes.is_delegated(link.nodes)) {
                let shift = nodes.get(link.nodes[0]).0.pose.at - pair.marks[0].at;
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
