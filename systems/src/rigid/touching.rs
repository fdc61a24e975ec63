//! Finds the manifolds that may have changed. Only the pairs of nodes that have strayed are looked at.

use glam::DVec2;
use pbd2d_components::geometry::Pose;
use pbd2d_components::rigid::{RigidContacts, RigidPair};
use pbd2d_core::{Id, Step, World};

use super::broad_phase::{BroadPhase, Link};
use super::guard::{Guard, Prospect};
use super::members::Members;
use super::narrow_phase::Manifold;
use super::nodes::{Nodes, Twist};
use super::pairs::{Setting, lifting_time, renew, unload};
use super::rules::review;
use super::sweeps::Cells;
use crate::contacts::{Margins, Ruling};
use crate::maths::chunks::for_each_chunk;
use crate::maths::fetch::{AHEAD, fetch};

/// Fewer pairs are not worth handing to another thread.
const PAIRS_PER_CHUNK: usize = 128;
/// With less than one node in this many marked, it is quicker to look at all of their pairs than to ask the guards.
const FEW: usize = 32;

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
    /// One for each node.
    prospects: Vec<Prospect>,
    /// Whether the pairs have the surfaces that their colliders give them.
    is_dressed: bool,
    /// The length of the last substep, if the lanes are as that frame left them.
    pub carried: Option<f64>,
    /// The pairs with lanes that bounce, and those that are being lifted. Some are there twice, or no longer do.
    pub bouncy: Vec<u32>,
    pub lifting: Vec<u32>,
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
        ruling: Option<&mut Ruling>,
    ) {
        let (Setting { members, nodes, margins }, is_all) = (setting, scope == Scope::All);
        let time_left = margins.dt * f64::from(step.substeps_left());
        self.broad_phase.refit((members, nodes), contacts, (margins, time_left, is_all), |leaf| {
            is_all || self.marks[leaf.node as usize]
        });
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
        self.list_due(setting, pairs, scope, ruling.is_some());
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
            self.enter(setting, pair, index);
        }
    }

    /// Lists the pairs of the marked nodes, or with `is_all` of any, unless their guards hold.
    fn list_lapsed(&mut self, Setting { nodes, margins, .. }: Setting<'_>, is_all: bool) {
        let Self { broad_phase, marks, prospects, doubtful, .. } = self;
        if !is_all && marks.iter().filter(|is_marked| **is_marked).count() * FEW < marks.len() {
            let is_marked =
                |link: &Link| marks[link.nodes[0] as usize] | marks[link.nodes[1] as usize];
            return doubtful.extend(
                (0..).zip(&broad_phase.links).filter(|(_, link)| is_marked(link)).map(|own| own.0),
            );
        }
        let each = nodes.list.iter().zip(&nodes.velocities).zip(&*marks);
        prospects.clear();
        prospects.extend(each.map(|((node, velocity), is_marked)| {
            Prospect::of(node, velocity, margins.dt, *is_marked && node.strayed >= f64::MAX)
        }));
        for (index, link) in (0..).zip(&broad_phase.links) {
            let [a, b] = link.nodes.map(|end| end as usize);
            if !link.guard.holds(&prospects[a], &prospects[b]) && (is_all | marks[a] | marks[b]) {
                doubtful.push(index);
            }
        }
    }

    fn list_due(
        &mut self,
        setting: Setting<'_>,
        pairs: &[RigidPair],
        scope: Scope,
        has_rules: bool,
    ) {
        self.doubtful.clear();
        if has_rules && scope != Scope::Deflected {
            self.doubtful.extend(0..pairs.len() as u32);
        } else {
            self.list_lapsed(setting, scope == Scope::All);
        }

        let (nodes, links) = (setting.nodes, &mut self.broad_phase.links);
        self.due.clear();
        for (place, &index) in self.doubtful.iter().enumerate() {
            if let Some(later) = self.doubtful.get(place + AHEAD) {
                fetch(pairs, *later as usize);
            }
            let (link, pair) = (&mut links[index as usize], &pairs[index as usize]);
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
            let spare;
            (spare, link.guard) = setting.spare(pair, link);
            if is_forced || spare < 0.0 {
                link.guard = Guard::LAPSED;
                self.due.push((index, Manifold::default(), pair.marks));
            }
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
