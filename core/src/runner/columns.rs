//! Lets several threads work on different entities in the same hecs columns.
//!
//! hecs lends a column to one writer at a time, but body systems run back to back on a few bodies
//! while another thread does the same on others. This is the only `unsafe` code in pbd2d.
//!
//! Invariant: a [`Chunk`] is the only way to its entities while it exists. [`Sweep::run`] holds the
//! world exclusively, makes chunks of disjoint entities and hands each out once. [`Bodies`] borrows
//! its chunk exclusively, yields each entity once, and its parts never alias each other.
#![allow(unsafe_code)]

use std::{any::TypeId, marker::PhantomData, ops::Range, ptr::NonNull};

use hecs::{Archetype, Component};

use super::{threads::join, workload::Workload};
use crate::{Asleep, World, world::Resources};

/// Points in a chunk: few enough to stay in the first-level cache from one system to the next.
const CHUNK_WORKLOAD: u64 = 400;
/// A chunk has a multiple of this many bodies, so that systems can fill their SIMD lanes with them.
const CHUNK_BODIES: usize = 8;
/// Unless it has this many points, and would leave too little for other threads.
const LARGE_CHUNK_WORKLOAD: u64 = 2048;

/// A component type that some [`Parts`] borrow.
#[derive(Clone, Copy)]
pub struct Column {
    component: TypeId,
    name: fn() -> &'static str,
    written: bool,
    base: fn(&Archetype) -> Option<NonNull<u8>>,
}

impl Column {
    fn of<T: Component>(written: bool) -> Self {
        let base = |archetype: &Archetype| {
            Some(NonNull::from(&mut **archetype.get::<&mut T>().as_mut()?).cast())
        };
        Self { component: TypeId::of::<T>(), name: std::any::type_name::<T>, written, base }
    }
}

/// Where a column of one archetype begins.
#[derive(Clone, Copy)]
pub struct Base(TypeId, NonNull<u8>);

// SAFETY: a base is only followed through a chunk, and components are `Send + Sync`.
unsafe impl Send for Base {}
// SAFETY: as above.
unsafe impl Sync for Base {}

/// The components that a [`BodySystem`](crate::BodySystem) takes from each body: `&T`, `&mut T`,
/// `Option` of those, [`Without`], or a tuple of up to six of these.
pub trait Parts: sealed::Sealed {
    /// The same, borrowed from one body.
    type Item<'a>;

    #[doc(hidden)]
    type Pointers: Copy;
    #[doc(hidden)]
    fn columns(visit: &mut dyn FnMut(Column));
    #[doc(hidden)]
    fn matches(archetype: &Archetype) -> bool;
    #[doc(hidden)]
    fn pointers(bases: &[Base]) -> Option<Self::Pointers>;
    /// # Safety
    /// The entity at `index` must exist, and nothing else may reach its components during `'a`.
    #[doc(hidden)]
    unsafe fn item<'a>(pointers: Self::Pointers, index: usize) -> Self::Item<'a>;
}

mod sealed {
    pub trait Sealed {}
}

/// Every system asks this in every frame, and among so few types a scan is several times quicker than hecs's search.
#[inline]
fn has<T: Component>(archetype: &Archetype) -> bool {
    archetype.component_types().any(|own| own == TypeId::of::<T>())
}

fn pointer<T: 'static>(bases: &[Base]) -> Option<NonNull<T>> {
    bases.iter().find(|base| base.0 == TypeId::of::<T>()).map(|base| base.1.cast())
}

macro_rules! reference_parts {
    ($borrow:ident, $written:literal $(, $mutable:tt)?) => {
        impl<T> sealed::Sealed for &$($mutable)? T {}

        impl<T: Component> Parts for &$($mutable)? T {
            type Item<'a> = &'a $($mutable)? T;
            type Pointers = NonNull<T>;

            fn columns(visit: &mut dyn FnMut(Column)) {
                visit(Column::of::<T>($written));
            }

            fn matches(archetype: &Archetype) -> bool {
                has::<T>(archetype)
            }

            fn pointers(bases: &[Base]) -> Option<NonNull<T>> {
                pointer(bases)
            }

            unsafe fn item<'a>(pointers: NonNull<T>, index: usize) -> Self::Item<'a> {
                // SAFETY: passed on to the caller.
                unsafe { pointers.add(index).$borrow() }
            }
        }
    };
}

reference_parts!(as_ref, false);
reference_parts!(as_mut, true, mut);

impl<P: Parts> sealed::Sealed for Option<P> {}

impl<P: Parts> Parts for Option<P> {
    type Item<'a> = Option<P::Item<'a>>;
    type Pointers = Option<P::Pointers>;

    fn columns(visit: &mut dyn FnMut(Column)) {
        P::columns(visit);
    }

    fn matches(_: &Archetype) -> bool {
        true
    }

    fn pointers(bases: &[Base]) -> Option<Self::Pointers> {
        Some(P::pointers(bases))
    }

    unsafe fn item<'a>(pointers: Self::Pointers, index: usize) -> Self::Item<'a> {
        // SAFETY: passed on to the caller.
        pointers.map(|pointers| unsafe { P::item(pointers, index) })
    }
}

/// A part that leaves out the bodies with the component `T`. It yields `()`.
pub struct Without<T>(PhantomData<T>);

impl<T> sealed::Sealed for Without<T> {}

impl<T: Component> Parts for Without<T> {
    type Item<'a> = ();
    type Pointers = ();

    fn columns(visit: &mut dyn FnMut(Column)) {
        visit(Column::of::<T>(false));
    }

    fn matches(archetype: &Archetype) -> bool {
        !has::<T>(archetype)
    }

    fn pointers(bases: &[Base]) -> Option<()> {
        pointer::<T>(bases).is_none().then_some(())
    }

    unsafe fn item<'a>((): (), _: usize) -> Self::Item<'a> {}
}

macro_rules! tuple_parts {
    ($(($($part:ident $index:tt),+))+) => {$(
        impl<$($part: Parts),+> sealed::Sealed for ($($part,)+) {}

        impl<$($part: Parts),+> Parts for ($($part,)+) {
            type Item<'a> = ($($part::Item<'a>,)+);
            type Pointers = ($($part::Pointers,)+);

            fn columns(visit: &mut dyn FnMut(Column)) {
                $($part::columns(visit);)+
            }

            fn matches(archetype: &Archetype) -> bool {
                $($part::matches(archetype))&&+
            }

            fn pointers(bases: &[Base]) -> Option<Self::Pointers> {
                Some(($($part::pointers(bases)?,)+))
            }

            unsafe fn item<'a>(pointers: Self::Pointers, index: usize) -> Self::Item<'a> {
                // SAFETY: passed on to the caller; `Chunk::bodies` has ruled out aliasing parts.
                unsafe { ($($part::item(pointers.$index, index),)+) }
            }
        }
    )+};
}

tuple_parts! {
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
}

/// The name of a component that `columns` lists both for writing and a second time.
#[inline]
pub(crate) fn aliased(columns: impl Fn(&mut dyn FnMut(Column))) -> Option<&'static str> {
    let mut found = None;
    columns(&mut |column| {
        let mut uses = 0;
        columns(&mut |other| uses += usize::from(other.component == column.component));
        if column.written && uses > 1 {
            found = Some((column.name)());
        }
    });
    found
}

/// Some entities of one archetype.
pub struct Chunk<'a> {
    bases: &'a [Base],
    range: Range<usize>,
    resources: &'a Resources,
}

impl Chunk<'_> {
    /// The bodies of this chunk, if they have the parts `P`.
    #[inline]
    pub(crate) fn bodies<P: Parts>(&mut self) -> Option<Bodies<'_, P>> {
        // Schedules refuse such parts with an error, but soundness must not rest on that.
        assert!(aliased(P::columns).is_none());
        let pointers = P::pointers(self.bases)?;
        Some(Bodies { pointers, range: self.range.clone(), resources: self.resources })
    }
}

/// An iterator over the parts of some awake bodies.
pub struct Bodies<'a, P: Parts> {
    pointers: P::Pointers,
    range: Range<usize>,
    resources: &'a Resources,
}

impl<'a, P: Parts> Bodies<'a, P> {
    /// Reads a resource of the world, if there is one of this type.
    pub fn resource<T: Component>(&self) -> Option<&'a T> {
        let (store, holder) = self.resources.holder();
        // SAFETY: nothing can borrow a resource mutably while the sweep holds the world. Counting the
        // borrow would have all threads fight over one cache line.
        unsafe { store.get_unchecked::<&T>(holder) }.ok()
    }
}

impl<'a, P: Parts> Iterator for Bodies<'a, P> {
    type Item = P::Item<'a>;

    #[inline]
    fn next(&mut self) -> Option<P::Item<'a>> {
        // SAFETY: see the module's invariant.
        self.range.next().map(|index| unsafe { P::item(self.pointers, index) })
    }
}

/// One sweep over the bodies. It keeps its buffers from one sweep to the next.
#[derive(Default)]
pub(crate) struct Sweep {
    columns: Vec<Column>,
    bases: Vec<Base>,
    /// For each chunk, its share of `bases` and the indices of its entities.
    chunks: Vec<(Range<usize>, Range<usize>)>,
}

impl Sweep {
    /// Makes a column available to the next sweep.
    pub fn include(&mut self, column: Column) {
        if !self.columns.iter().any(|known| known.component == column.component) {
            self.columns.push(column);
        }
    }

    /// Calls `work` once for each chunk of the awake entities that have an included column.
    pub fn run(&mut self, world: &mut World, threaded: bool, work: impl Fn(&mut Chunk<'_>) + Sync) {
        self.bases.clear();
        self.chunks.clear();
        for archetype in world.ecs().archetypes() {
            if !archetype.is_empty() && !archetype.has::<Asleep>() {
                self.divide(archetype);
            }
        }
        self.columns.clear();

        let resources = world.resources();
        let visit = |(bases, range): &(Range<usize>, Range<usize>)| {
            let (bases, range) = (&self.bases[bases.clone()], range.clone());
            work(&mut Chunk { bases, range, resources });
        };
        if threaded {
            in_halves(&self.chunks, &visit);
        } else {
            self.chunks.iter().for_each(visit);
        }
    }

    fn divide(&mut self, archetype: &Archetype) {
        let first_base = self.bases.len();
        let base = |column: &Column| Some(Base(column.component, (column.base)(archetype)?));
        self.bases.extend(self.columns.iter().filter_map(base));
        let workloads = archetype.get::<&Workload>();
        let count = archetype.len() as usize;
        let (mut first, mut load) = (0, 0);
        for index in 0..count {
            load += workloads.as_ref().map_or(1, |workloads| u64::from(workloads[index].0));
            let fills_lanes = (index + 1 - first).is_multiple_of(CHUNK_BODIES);
            let enough = if fills_lanes { CHUNK_WORKLOAD } else { LARGE_CHUNK_WORKLOAD };
            if load >= enough || index + 1 == count {
                self.chunks.push((first_base..self.bases.len(), first..index + 1));
                (first, load) = (index + 1, 0);
            }
        }
    }
}

/// Halving gives a thread the same chunks in every sweep, as long as all are equally busy.
fn in_halves<T: Sync>(chunks: &[T], visit: &(impl Fn(&T) + Sync)) {
    if chunks.len() < 2 {
        return chunks.iter().for_each(visit);
    }
    let (early, late) = chunks.split_at(chunks.len().div_ceil(2));
    join(|| in_halves(early, visit), || in_halves(late, visit));
}
