//! Entities by their boxes, in a tree that is changed one box at a time.

use glam::DVec2;
use parry2d::bounding_volume::Aabb;
use parry2d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use parry2d::utils::hashmap::HashMap;
use pbd2d_core::Id;

/// With more than one leaf in this many to move, the whole tree is fitted at once.
const FEW: usize = 16;

/// The lowest and the highest corner.
pub type Corners = (DVec2, DVec2);

#[inline(always)]
pub fn meet((min, max): Corners, (other_min, other_max): Corners) -> bool {
    (min.cmple(other_max) & max.cmpge(other_min)).all()
}

#[inline(always)]
pub fn pad((min, max): Corners, by: f64) -> Corners {
    (min - by, max + by)
}

/// Rounded outwards, and kept where areas stay finite in `f32`.
fn enclose(min: DVec2, max: DVec2) -> Aabb {
    let upwards = |corner: DVec2| {
        corner.as_vec2().map(|x| if x.is_nan() { 0.0 } else { x.next_up().clamp(-1e18, 1e18) })
    };
    Aabb::new(-upwards(-min), upwards(max))
}

/// What it finds is a function of the boxes, but the order is not.
pub struct BoxTree<T> {
    tree: Bvh,
    room: BvhWorkspace,
    leaves: HashMap<Id, u32>,
    entries: Vec<(Id, T)>,
    /// For each entry, the box that the tree has or is about to get.
    boxes: Vec<Option<Aabb>>,
    moved: Vec<u32>,
    free: Vec<u32>,
    removed: usize,
}

impl<T> Default for BoxTree<T> {
    fn default() -> Self {
        let (tree, room, leaves, entries, boxes, moved, free) = Default::default();
        Self { tree, room, leaves, entries, boxes, moved, free, removed: 0 }
    }
}

impl<T: Default> BoxTree<T> {
    pub fn len(&self) -> usize {
        self.leaves.len()
    }

    /// Adds or changes an entity. `fill` returns its box, and the `slack` by which that may move before the tree must
    /// follow. Call [`BoxTree::settle`] before the next search.
    pub fn put(&mut self, id: Id, fill: impl FnOnce(&mut T) -> (Corners, f64)) {
        let leaf = *self.leaves.entry(id).or_insert_with(|| {
            self.free.pop().unwrap_or_else(|| {
                self.entries.push((id, T::default()));
                self.boxes.push(None);
                self.entries.len() as u32 - 1
            })
        });
        let (entry, own) = (&mut self.entries[leaf as usize], &mut self.boxes[leaf as usize]);
        entry.0 = id;
        let ((min, max), slack) = fill(&mut entry.1);
        let within = |inner: Aabb, outer: Aabb| {
            outer.mins.cmple(inner.mins).all() && outer.maxs.cmpge(inner.maxs).all()
        };
        if !own.is_some_and(|own| {
            within(enclose(min, max), own)
                && within(own, enclose(min - 3.0 * slack, max + 3.0 * slack))
        }) {
            *own = Some(enclose(min - slack, max + slack));
            self.moved.push(leaf);
        }
    }

    pub fn remove(&mut self, id: Id) {
        if let Some(leaf) = self.leaves.remove(&id) {
            self.tree.remove(leaf);
            self.boxes[leaf as usize] = None;
            self.free.push(leaf);
            self.removed += 1;
        }
    }

    pub fn retain(&mut self, is_kept: impl Fn(Id) -> bool) {
        let gone = Vec::from_iter(self.leaves.keys().copied().filter(|id| !is_kept(*id)));
        gone.into_iter().for_each(|id| self.remove(id));
    }

    /// The number and the box of each entry.
    pub fn boxes(&self) -> impl Iterator<Item = (u32, [glam::Vec2; 2])> + Clone {
        (0..).zip(&self.boxes).filter_map(|(leaf, own)| own.map(|own| (leaf, [own.mins, own.maxs])))
    }

    #[inline(always)]
    pub fn entry(&self, number: u32) -> &(Id, T) {
        &self.entries[number as usize]
    }

    /// Brings the tree into line with the boxes, and returns how many have changed.
    pub fn settle(&mut self) -> usize {
        let count = self.moved.len() + std::mem::take(&mut self.removed);
        let (before, is_few) =
            (self.tree.leaf_count() as usize, self.moved.len() * FEW <= self.len());
        let moved =
            self.moved.drain(..).filter_map(|leaf| Some((self.boxes[leaf as usize]?, leaf)));
        if self.leaves.len() > FEW.max(2 * before) {
            let all = self.boxes.iter().enumerate().filter_map(|(leaf, own)| Some((leaf, (*own)?)));
            self.tree = Bvh::from_iter(BvhBuildStrategy::Binned, all);
        } else if is_few || self.leaves.len() > before {
            for (aabb, leaf) in moved {
                self.tree.remove(leaf);
                self.tree.insert(aabb, leaf);
            }
        } else {
            moved
                .for_each(|(aabb, leaf)| _ = self.tree.insert_or_update_partially(aabb, leaf, 0.0));
            self.tree.refit(&mut self.room);
            self.tree.optimize_incremental(&mut self.room);
        }
        count
    }

    /// The entries whose boxes are near, by a test that also holds for every box around one that passes it.
    #[inline(always)]
    pub fn search<'a>(
        &'a self,
        is_near: impl Fn(Corners) -> bool + 'a,
    ) -> impl Iterator<Item = &'a (Id, T)> {
        self.tree
            .leaves(move |node| is_near((node.mins().as_dvec2(), node.maxs().as_dvec2())))
            .map(|leaf| &self.entries[leaf as usize])
    }
}
