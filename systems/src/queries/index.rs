//! The forms of a world in a tree. It is made when it is first asked for, kept up while it is in use, and then dropped.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{PoisonError, RwLock};

use glam::DVec2;
use pbd2d_components::body::InPlay;
use pbd2d_components::contacts::HalfPlane;
use pbd2d_core::{Id, Registry, Value, World};

use super::form::{Form, Parts};
use super::grid::Grid;
use crate::maths::box_tree::{BoxTree, Corners, meet};

/// Frames without a probe after which it is no longer kept up.
const PATIENCE: u64 = 300;
/// How far a body may move before the tree must follow, as a share of its size.
const SLACK: f64 = 0.05;

#[derive(Default)]
struct Shared {
    index: RwLock<Option<Index>>,
    /// The frame of the last probe.
    used: AtomicU64,
}

impl Clone for Shared {
    /// Each world starts with its own.
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Value for Shared {}

#[derive(Default)]
pub(super) struct Index {
    forms: BoxTree<Form>,
    grid: Grid,
    /// Whether the grid was last filled, or given up, for the boxes that there are.
    has_grid: bool,
    /// Each with a place on its surface and its normal.
    pub grounds: Vec<(Id, DVec2, DVec2)>,
    /// The world's edits as far as they have been followed.
    seen: (u64, usize),
    /// What has been built, restored or removed since, which may be asleep.
    changed: Vec<Id>,
}

pub(super) fn register(registry: &mut Registry) {
    let note = |world: &mut World, id| {
        if let Some(index) = world
            .resource_or_default::<Shared>()
            .index
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner)
        {
            index.changed.push(id);
        }
    };
    registry.edit_resource(|_: &mut Shared| {}).on_built(note).on_removed(note);
    registry.on_stepped(|world| {
        let Some(mut shared) = world.resource_mut::<Shared>() else { return };
        let is_unused = world.frame().abs_diff(*shared.used.get_mut()) > PATIENCE;
        let index = shared.index.get_mut().unwrap_or_else(PoisonError::into_inner);
        index.take_if(|_| is_unused);
        index.iter_mut().for_each(|index| index.refresh(world));
    });
}

impl Index {
    /// Lends it as the world now stands.
    #[inline]
    pub fn read<T>(world: &World, work: impl FnOnce(&Self) -> T) -> T {
        let Some(shared) = world.resource::<Shared>() else { return work(&Self::of(world)) };
        if shared.used.load(Ordering::Relaxed) != world.frame() {
            shared.used.store(world.frame(), Ordering::Relaxed);
        }
        loop {
            if let Some(index) = shared
                .index
                .read()
                .unwrap_or_else(PoisonError::into_inner)
                .as_ref()
                .filter(|index| index.is_current(world))
            {
                return work(index);
            }
            let mut index = shared.index.write().unwrap_or_else(PoisonError::into_inner);
            index.get_or_insert_with(|| Self::of(world)).refresh(world);
        }
    }

    /// Visits the forms that are within `bounds`, and near by a test that also holds for every box around one that passes it.
    #[inline(always)]
    pub fn search(
        &self,
        bounds: Corners,
        is_near: impl Fn(Corners) -> bool,
        mut visit: impl FnMut(Id, &Form),
    ) {
        let mut visit = |(id, form): &(Id, Form)| visit(*id, form);
        if !self.grid.search(bounds, &is_near, |entry| visit(self.forms.entry(entry))) {
            self.forms.search(|other| meet(bounds, other) && is_near(other)).for_each(visit);
        }
    }

    fn of(world: &World) -> Self {
        let mut index =
            Self { changed: world.ids().collect(), seen: (world.edits().0, 0), ..Self::default() };
        index.refresh(world);
        index
    }

    fn is_current(&self, world: &World) -> bool {
        let (round, touched) = world.edits();
        self.seen == (round, touched.len()) && self.changed.is_empty()
    }

    fn refresh(&mut self, world: &World) {
        let (Self { forms, grid, has_grid, grounds, seen, changed }, (round, touched)) =
            (self, world.edits());
        let put = |forms: &mut BoxTree<Form>, id: Id, parts: Parts<'_>| {
            forms.put(id, |form| {
                form.fill(parts);
                (
                    form.bounds,
                    parts
                        .1
                        .left()
                        .map_or(0.0, |_| SLACK * (form.bounds.1 - form.bounds.0).max_element()),
                )
            });
        };
        // A restore takes entities away without a word, and names all that are left.
        if changed.len() >= world.ids().len() {
            forms.retain(|id| world.entity(id).is_some());
        }
        for id in changed
            .drain(..)
            .chain(touched[if seen.0 == round { seen.1 } else { 0 }..].iter().copied())
        {
            match world
                .entity(id)
                .map(|entity| world.ecs().query_one::<Parts>(entity))
                .as_mut()
                .map(|query| query.get())
            {
                Some(Ok(parts)) => put(forms, id, parts),
                _ => forms.remove(id),
            }
        }
        let mut bodies = world.ecs().query::<(&Id, Parts)>().with::<InPlay>();
        let bodies = bodies.iter().take(if seen.0 == round { 0 } else { usize::MAX });
        let followed = bodies.map(|(id, parts)| put(forms, *id, parts)).count();
        let is_moved = forms.settle() > 0;
        if is_moved {
            grid.clear();
            *has_grid = false;
        }
        // Filling it must not cost much more than following the changes has.
        if !*has_grid && followed > 0 && 2 * followed >= forms.len() {
            grid.fill(forms.len(), forms.boxes());
            *has_grid = true;
        }
        grounds.clear();
        for (id, ground) in &mut world.ecs().query::<(&Id, &HalfPlane)>() {
            let (place, normal) = ground.surface(world, *id);
            grounds.push((*id, place, normal));
        }
        *seen = (round, touched.len());
    }
}
