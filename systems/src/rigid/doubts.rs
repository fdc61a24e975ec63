//! Which manifolds may no longer hold. Only the pairs of marked nodes are looked at, and only those whose guards have lapsed.

use pbd2d_components::rigid::RigidPair;
use pbd2d_core::Step;

use super::broad_phase::Link;
use super::guard::{Guard, Prospect};
use super::nodes::{Nodes, Twist};
use super::pairs::Setting;
use super::sharing::{Picks, SHARE, for_each_share};
use super::sweeps::Cells;
use crate::contacts::Margins;
use crate::maths::fetch::fetch;

/// With less than one node in this many marked, a branch on the marks is guessed well enough to pay.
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
pub struct Doubts {
    /// For each node, whether the search is for it.
    pub marks: Vec<bool>,
    prospects: Vec<Prospect>,
    picks: Picks,
}

impl Doubts {
    /// Marks the nodes that will have strayed too far by the end of the substep. Returns whether there are any.
    pub fn mark_strayed(&mut self, nodes: &mut Nodes, step: &Step) -> bool {
        let (size, h) = (nodes.share_size(), step.dt());
        self.marks.resize(nodes.list.len(), false);
        self.prospects.resize(nodes.list.len(), Prospect::default());
        let shares =
            nodes.shares().zip(self.marks.chunks_mut(size).zip(self.prospects.chunks_mut(size)));
        for_each_share(shares, step, &|((_, (nodes, velocities)), (marks, prospects))| {
            let each =
                nodes.iter_mut().zip(&**velocities).zip(marks.iter_mut().zip(&mut **prospects));
            for ((node, velocity), (is_marked, prospect)) in each {
                *prospect = Prospect::of(node, velocity, h);
                *is_marked = node.strayed + velocity.top_speed(node.reach) * h > node.slack;
                node.strayed = if *is_marked { 0.0 } else { node.strayed };
            }
        });
        self.marks.contains(&true)
    }

    /// The same for the nodes that have left the `courses` for which their contacts were found. Those get new ones.
    pub fn mark_deflected(
        &mut self,
        nodes: &mut Nodes,
        courses: &mut [Twist],
        (step, margins): (&Step, &Margins),
    ) -> bool {
        let size = nodes.share_size();
        self.marks.resize(nodes.list.len(), false);
        let shares = nodes.shares().zip(self.marks.chunks_mut(size).zip(courses.chunks_mut(size)));
        for_each_share(shares, step, &|((_, (nodes, velocities)), (marks, courses))| {
            let each =
                nodes.iter_mut().zip(&**velocities).zip(marks.iter_mut().zip(&mut **courses));
            for ((node, velocity), (is_marked, course)) in each {
                let change = (velocity.linear - course.linear).abs().element_sum()
                    + (velocity.angular - course.angular).abs() * node.reach;
                *is_marked = change * margins.dt > f64::from(node.play).max(margins.skin / 2.0);
                if *is_marked {
                    (*course, node.strayed) = (*velocity, node.strayed.max(f64::MAX));
                }
            }
        });
        self.marks.contains(&true)
    }

    /// The pairs whose manifolds must be found again, in order. Those that are looked at and hold get new guards.
    pub fn pick(
        &mut self,
        setting: Setting<'_>,
        (links, pairs, cells): (&mut [Link], &[RigidPair], &Cells),
        (step, scope): (&Step, Scope),
        has_rules: bool,
    ) -> &[u32] {
        let Self { marks, prospects, picks } = self;
        let (marks, prospects, is_all) = (&marks[..], &prospects[..], scope == Scope::All);
        let are_few =
            !is_all && marks.iter().filter(|is_marked| **is_marked).count() * FEW < marks.len();
        let is_doubtful = |link: &Link| {
            let [a, b] = [link.nodes[0] as usize, link.nodes[1] as usize];
            let is_chosen = is_all | marks[a] | marks[b];
            match scope {
                Scope::Deflected => is_chosen,
                _ if has_rules => true,
                _ if are_few && !is_chosen => false,
                _ => is_chosen & !link.guard.holds(&prospects[a], &prospects[b]),
            }
        };
        let is_due = |link: &mut Link, pair: &RigidPair| {
            let is_forced = match scope {
                _ if !link.is_awake(setting.nodes) => return false,
                Scope::Deflected if link.lane.is_some_and(|lane| cells.has_pushed(lane)) => {
                    return false;
                }
                Scope::Deflected => false,
                _ if has_rules => pair.gap < setting.margins.skin,
                _ => {
                    pair.count > 0
                        && link.nodes.iter().any(|end| prospects[*end as usize].has_jumped)
                }
            };
            let (spare, guard) = setting.spare(pair, link);
            let is_due = is_forced || spare < 0.0;
            link.guard = if is_due { Guard::LAPSED } else { guard };
            is_due
        };
        picks.gather(links.chunks_mut(SHARE), step, |first, links, picked| {
            for (index, _) in (first..).zip(&**links).filter(|(_, link)| is_doubtful(link)) {
                fetch(pairs, index as usize);
                picked.push(index);
            }
            picked.retain(|index| {
                is_due(&mut links[(index - first) as usize], &pairs[*index as usize])
            });
        })
    }
}
