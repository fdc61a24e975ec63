//! Maths that several subjects use, and that knows no body.

pub mod box_tree;
pub mod chunks;
pub mod fetch;
pub mod four;
pub mod simd;
pub mod sparse;

/// Empties a vector and reuses its allocation for items of the same layout. This lets a resource
/// keep the room for a list of borrows between calls.
pub fn recycle<T, U>(mut used: Vec<T>) -> Vec<U> {
    used.clear();
    used.into_iter().map(|_| unreachable!("the vector is empty")).collect()
}
