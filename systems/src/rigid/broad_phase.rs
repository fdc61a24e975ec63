//! A padded box around each part, which holds its path to the end of the frame, and the pairs whose boxes meet.
//!
//! Every two boxes that meet have a pair, whenever they were fitted. So searching again, as after a restore, finds
//! nothing new.

use glam::{DVec2, Vec2};
use parry2d::bounding_volume::Aabb;
use parry2d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use parry2d::utils::hashset::HashSet;
use pbd2d_components::body::NONE;
use pbd2d_components::geometry::{Pose, enclose};
use pbd2d_components::rigid::{RigidContacts, RigidPair};
use pbd2d_core::{Id, Step, limits};

use super::guard::{Guard, ROUNDING};
use super::members::{Kind, Leaf, Members};
use super::nodes::Nodes;
use super::sharing::{Picks, SHARE};
use super::sweeps::Lane;
use crate::contacts::Margins;

/// The padding of a box, in steps of its part. More means rarer searches, but more pairs.
const PADDING: f64 = 14.0;

/// With more than one leaf in this many to move, the whole tree is fitted at once.
const FEW: usize = 16;

/// What the workspace knows of a pair.
#[derive(Clone, Copy)]
pub struct Link {
    pub leaves: [u32; 2],
    pub nodes: [u32; 2],
    pub lane: Option<Lane>,
    pub guard: Guard,
    /// Whether it needs nothing of its own as a frame begins.
    pub is_steady: bool,
}

impl Link {
    #[inline(always)]
    pub fn new(leaves: [u32; 2], members: &Members) -> Self {
        let nodes =
            [members.leaves[leaves[0] as usize].node, members.leaves[leaves[1] as usize].node];
        Self { leaves, nodes, lane: None, guard: Guard::LAPSED, is_steady: false }
    }

    #[inline(always)]
    pub fn is_awake(&self, nodes: &Nodes) -> bool {
        self.nodes.iter().any(|end| nodes.get(*end).0.is_awake)
    }
}

#[derive(Default)]
pub struct BroadPhase {
    /// One for each pair.
    pub links: Vec<Link>,
    known: HashSet<[u32; 2]>,
    tree: Bvh,
    /// The signature of the members that it has.
    built_for: u64,
    room: BvhWorkspace,
    /// The leaves whose boxes are new, in order, and for each leaf whether it is one of them.
    refitted: Vec<u32>,
    is_refitted: Vec<bool>,
    /// For each leaf, where it lay about its node when that was last worked out.
    spreads: Vec<Option<Spread>>,
    picks: Picks,
    found: Vec<[u32; 2]>,
    /// Whether all leaves are to be searched for, and whether any box has changed since pairs were last dropped.
    pub is_stale: bool,
    may_have_parted: bool,
    /// One of a crowd that makes too many pairs. None is added until this has been taken.
    pub crowd: Option<Id>,
}

/// The box around a leaf, from the origin of its node, when that had this heading.
#[derive(Clone, Copy)]
struct Spread {
    corners: (DVec2, DVec2),
    heading: DVec2,
}

impl Spread {
    #[inline(always)]
    fn of(leaf: &Leaf, members: &Members, nodes: &Nodes) -> Self {
        let ((member, collider, part), Pose { heading, .. }) =
            (members.of_leaf(leaf), nodes.get(leaf.node).0.pose);
        let pose = Pose { at: DVec2::ZERO, heading }.nest(member.local);
        let (mut min, mut max) = (DVec2::INFINITY, DVec2::NEG_INFINITY);
        for place in part.corners.iter().map(|corner| pose.apply(corner.at)) {
            (min, max) = (
                DVec2::select(place.cmplt(min), place, min),
                DVec2::select(place.cmpgt(max), place, max),
            );
        }
        let radius = part.radius + collider.radius;
        Self { corners: (min - radius, max + radius), heading }
    }

    /// The box in which the leaf stays for `time` seconds, if its node has that heading still.
    #[inline(always)]
    fn swept(&self, leaf: &Leaf, nodes: &Nodes, time: f64) -> (DVec2, DVec2) {
        let ((node, velocity), (min, max)) = (nodes.get(leaf.node), self.corners);
        let (shift, swing) =
            (velocity.linear * time, leaf.reach * (velocity.angular * time).abs().min(2.0));
        (
            node.pose.at + min + shift.min(DVec2::ZERO) - swing,
            node.pose.at + max + shift.max(DVec2::ZERO) + swing,
        )
    }
}

/// The box in which a leaf stays for `time` seconds.
#[inline(always)]
pub fn swept_box(leaf: &Leaf, members: &Members, nodes: &Nodes, time: f64) -> (DVec2, DVec2) {
    Spread::of(leaf, members, nodes).swept(leaf, nodes, time)
}

impl BroadPhase {
    /// Forgets where the leaves lie about their nodes, as that may have changed.
    pub fn forget_spreads(&mut self) {
        self.spreads.clear();
    }

    /// Brings the saved boxes and pairs into line with members that have been listed anew.
    pub fn adopt(
        &mut self,
        members: &Members,
        RigidContacts { boxes, pairs, .. }: &mut RigidContacts,
    ) {
        let mut old = std::mem::take(boxes).into_iter().peekable();
        boxes.extend((0..members.boxed as u32).map(|leaf| {
            let (id, part) = members.name_of(leaf);
            while old.next_if(|own| (own.0, own.1) < (id, part)).is_some() {}
            old.next_if(|own| (own.0, own.1) == (id, part)).unwrap_or((
                id,
                part,
                [Vec2::INFINITY, Vec2::NEG_INFINITY],
            ))
        }));
        self.links.clear();
        self.known.clear();
        pairs.retain(|pair| {
            let [Some(first), Some(second)] =
                [0, 1].map(|end| members.find_leaf(pair.bodies[end], pair.parts[end]))
            else {
                return false;
            };
            let is_sound = members.of_leaf(&members.leaves[first as usize]).0.kind == Kind::Rigid
                && self.known.insert([first, second]);
            self.links.extend(is_sound.then_some(Link::new([first, second], members)));
            is_sound
        });
        self.is_stale = true;
    }

    /// Puts the pairs in the order of their leaves, in which loops find the least missing from the cache.
    pub fn sort(&mut self, pairs: &mut [RigidPair]) {
        let key = |&RigidPair { bodies, parts, .. }: &RigidPair| {
            (bodies[0], parts[0], parts[1] == NONE, bodies[1], parts[1])
        };
        if !self.links.is_sorted_by_key(|link| link.leaves) {
            pairs.sort_by_cached_key(key);
            self.links.sort_unstable_by_key(|link| link.leaves);
        }
    }

    /// Drops the pairs whose boxes have parted, and hands their lanes to `free`.
    pub fn prune(
        &mut self,
        (members, nodes): (&Members, &Nodes),
        RigidContacts { boxes, pairs, .. }: &mut RigidContacts,
        h: f64,
        mut free: impl FnMut(Lane),
    ) {
        if !std::mem::take(&mut self.may_have_parted) && !self.is_stale {
            return;
        }
        for index in (0..self.links.len()).rev() {
            let Link { leaves, lane, .. } = self.links[index];
            if !meet(leaves, members, nodes, boxes, h) || self.is_stale && !members.may_meet(leaves)
            {
                lane.into_iter().for_each(&mut free);
                self.known.remove(&leaves);
                self.links.swap_remove(index);
                pairs.swap_remove(index);
            }
        }
    }

    /// Fits the boxes of the leaves of the marked nodes, if they are about to be outrun. Without `marks` it is for all leaves and
    /// looks to the end of the frame, and a box that has grown far too large is fitted too.
    pub fn refit(
        &mut self,
        (members, nodes): (&Members, &Nodes),
        boxes: &mut [(Id, u32, [Vec2; 2])],
        marks: Option<&[bool]>,
        (step, margins): (&Step, &Margins),
    ) {
        let (time_left, looks_ahead) =
            (margins.dt * f64::from(step.substeps_left()), marks.is_none());
        let time = if looks_ahead { time_left } else { margins.dt };
        let refit = |leaf: &Leaf, own: &mut [Vec2; 2], known: &mut Option<Spread>| {
            let padding = margins.skin + PADDING * leaf.step;
            // By how much the leaf could be elsewhere with its box still right.
            let leeway = |spread: &Spread| {
                let needed = spread.swept(leaf, nodes, time);
                let (low, high) = (needed.0 - own[0].as_dvec2(), own[1].as_dvec2() - needed.1);
                let room = low.min(high).min_element() - margins.skin;
                let slack = 3.0 * padding - (low + high).max_element() / 2.0;
                if looks_ahead && slack < room { slack } else { room }
            };
            if let Some(known) = known {
                let turn =
                    (nodes.get(leaf.node).0.pose.heading - known.heading).abs().element_sum();
                if leeway(known) > turn * leaf.reach + ROUNDING * margins.skin {
                    return false;
                }
            }
            let spread = known.insert(Spread::of(leaf, members, nodes));
            let is_due = leeway(spread) < 0.0;
            if is_due {
                let (min, max) = spread.swept(leaf, nodes, time_left);
                let Aabb { mins, maxs } = enclose(min - padding, max + padding);
                *own = [mins, maxs];
            }
            is_due
        };
        self.spreads.resize(boxes.len(), None);
        let shares = boxes.chunks_mut(SHARE).zip(self.spreads.chunks_mut(SHARE));
        let refitted = self.picks.gather(shares, step, |first, (boxes, spreads), picked| {
            let each = (first..)
                .zip(&members.leaves[first as usize..])
                .zip(boxes.iter_mut().zip(&mut **spreads));
            for ((index, leaf), ((.., own), known)) in each {
                if marks.is_none_or(|marks| marks[leaf.node as usize]) && refit(leaf, own, known) {
                    picked.push(index);
                }
            }
        });
        refitted.clone_into(&mut self.refitted);
        self.may_have_parted |= !self.refitted.is_empty();
    }

    /// Adds the pairs that the last fit, or a ground that moves, has brought together.
    pub fn search(
        &mut self,
        (members, nodes): (&Members, &Nodes),
        contacts: &mut RigidContacts,
        h: f64,
    ) {
        let RigidContacts { boxes, pairs, searched_for, .. } = contacts;
        let aabb = |leaf: u32| Aabb::new(boxes[leaf as usize].2[0], boxes[leaf as usize].2[1]);
        let all = 0..members.boxed as u32;
        let is_stale = std::mem::take(&mut self.is_stale);
        let signature = if is_stale { members.signature() } else { *searched_for };
        if std::mem::replace(searched_for, signature) != signature {
            self.refitted.clear();
            self.refitted.extend(all.clone());
        }
        if is_stale && std::mem::replace(&mut self.built_for, signature) != signature {
            self.tree =
                Bvh::from_leaves(BvhBuildStrategy::Binned, &Vec::from_iter(all.clone().map(aabb)));
        } else if is_stale || self.refitted.len() * FEW > members.boxed {
            let moved = all.clone().take_while(|_| is_stale).chain(self.refitted.iter().copied());
            moved.for_each(|leaf| _ = self.tree.insert_or_update_partially(aabb(leaf), leaf, 0.0));
            self.tree.refit(&mut self.room);
            self.tree.optimize_incremental(&mut self.room);
        } else {
            for &leaf in &self.refitted {
                self.tree.remove(leaf);
                self.tree.insert(aabb(leaf), leaf);
            }
        }

        let is_rigid =
            |leaf: u32| (members.leaves[leaf as usize].node as usize) < nodes.in_blocks();
        let mut offer = |a: u32, b: u32| {
            let leaves = if is_rigid(a) && (a < b || !is_rigid(b)) { [a, b] } else { [b, a] };
            if is_rigid(leaves[0])
                && !self.known.contains(&leaves)
                && meet(leaves, members, nodes, boxes, h)
                && members.may_meet(leaves)
            {
                self.known.insert(leaves);
                self.found.push(leaves);
            }
            self.known.len() > limits::pairs(members.leaves.len())
        };
        // A pair of two such leaves is left to the first.
        let is_refitted = &mut self.is_refitted;
        is_refitted.clear();
        is_refitted.resize(if self.refitted.is_empty() { 0 } else { members.boxed }, false);
        self.refitted.iter().for_each(|leaf| is_refitted[*leaf as usize] = true);
        let is_too_many = |leaf: &&u32| {
            self.tree.intersect_aabb(&aabb(**leaf)).any(|other| {
                (other > **leaf || !is_refitted[other as usize]) && offer(**leaf, other)
            })
        };
        self.crowd = self
            .crowd
            .or_else(|| Some(members.name_of(*self.refitted.iter().find(is_too_many)?).0));
        for ground in members.boxed as u32..members.leaves.len() as u32 {
            let reaches = |leaf: &u32| meet([*leaf, ground], members, nodes, boxes, h);
            if nodes.list[members.leaves[ground as usize].node as usize].is_awake {
                all.clone().filter(reaches).for_each(|leaf| _ = offer(leaf, ground));
                self.may_have_parted = true;
            } else {
                self.refitted
                    .iter()
                    .copied()
                    .filter(reaches)
                    .for_each(|leaf| _ = offer(leaf, ground));
            }
        }
        if self.crowd.is_some() {
            *searched_for = 0;
            self.found.drain(..).for_each(|leaves| _ = self.known.remove(&leaves));
        }
        self.found.sort_unstable();
        for leaves in self.found.drain(..) {
            let [first, second] = leaves.map(|leaf| members.name_of(leaf));
            pairs.push(RigidPair::new([first.0, second.0], [first.1, second.1]));
            self.links.push(Link::new(leaves, members));
        }
    }

    /// The leaves whose boxes meet this one.
    #[inline]
    pub fn near<'a>(&'a self, aabb: &'a Aabb) -> impl Iterator<Item = u32> + 'a {
        self.tree.intersect_aabb(aabb)
    }
}

/// Whether the boxes of two leaves meet, or the first's reaches the second's ground now or after `h` seconds.
#[inline]
fn meet<T, U>(
    [first, second]: [u32; 2],
    members: &Members,
    nodes: &Nodes,
    boxes: &[(T, U, [Vec2; 2])],
    h: f64,
) -> bool {
    let [min, max] = boxes[first as usize].2;
    if let Some((.., [other_min, other_max])) = boxes.get(second as usize) {
        return min.cmple(*other_max).all() && max.cmpge(*other_min).all();
    }
    let (ground, velocity) = nodes.get(members.leaves[second as usize].node);
    [ground.pose, velocity.carry(ground.pose, h)].iter().any(|pose| {
        let lowest = DVec2::select(pose.heading.cmpgt(DVec2::ZERO), min.as_dvec2(), max.as_dvec2());
        pose.heading.dot(lowest - pose.at) <= 0.0
    })
}
