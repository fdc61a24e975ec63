//! Asking for memory before it is needed. Thousands of bodies outgrow the cache, and a loop over them would mostly wait.

use arrayvec::ArrayVec;
use prefetch_index::prefetch_index;

/// How many items ahead of a loop are fetched.
pub const AHEAD: usize = 12;
const CACHE_LINE: usize = 64;

/// Fetches the item at `index`, if there is one.
#[inline(always)]
pub fn fetch<T>(items: &[T], index: usize) {
    fetch_part(items, index, 0);
}

/// The same, from the byte `from` of the item on.
#[inline(always)]
pub fn fetch_part<T>(items: &[T], index: usize, from: usize) {
    // Only an array of bytes can be asked for each line of an item, so the lines are counted from one of those.
    let bytes: &[u8] = &[];
    let first = items.as_ptr().wrapping_add(index).addr().wrapping_sub(bytes.as_ptr().addr());
    for offset in (from..size_of::<T>()).step_by(CACHE_LINE).chain([size_of::<T>() - 1]) {
        prefetch_index(bytes, first.wrapping_add(offset));
    }
}

/// Fetches the start of an array, which for a small body is all of it.
#[inline(always)]
pub fn fetch_start<T>(items: &[T]) {
    fetch(items.as_chunks::<4>().0, 0);
}

/// Calls `work` with each item, some time after `fetch` has seen it.
#[inline(always)]
pub fn for_each_fetched<T>(
    mut items: impl Iterator<Item = T>,
    fetch: impl Fn(&T),
    mut work: impl FnMut(T),
) {
    let mut group = ArrayVec::<T, { 2 * AHEAD }>::new();
    loop {
        group.extend(items.by_ref().take(group.capacity()).inspect(&fetch));
        if group.is_empty() {
            return;
        }
        group.drain(..).for_each(&mut work);
    }
}
