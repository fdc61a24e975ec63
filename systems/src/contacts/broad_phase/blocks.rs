//! Deals the colliders into blocks of neighbours, whose pairs different threads can solve at once.

use pbd2d_components::contacts::{Blocks, BodyPair, Contacts};

/// The fewest bodies in a block, and the fewest points. Smaller blocks leave more pairs between them.
const LEAST_BODIES: usize = 16;
const LEAST_POINTS: usize = 2000;
/// The share of the pairs that may lie between blocks that follow the ids.
const MOST_BETWEEN_BLOCKS: f64 = 0.4;
/// With more pairs than this out of order, sorting them all is quicker than moving each to its place.
const MOST_STRAYS: usize = 12;

/// Deals `count` colliders with so many `points` into blocks, and orders the pairs by block. `order` is scratch space.
/// Returns whether the blocks follow the ids.
///
/// Blocks follow the ids if they can, as the runner deals the bodies to its threads that way and they then
/// stay in one core's cache. Otherwise they are strips, by where the bodies lie `along` the scene.
pub fn deal(
    contacts: &mut Contacts,
    [count, points]: [usize; 2],
    along: impl Fn(u32) -> f32,
    order: &mut Vec<u32>,
) -> bool {
    contacts.block_count = 1 << (count / LEAST_BODIES).min(points / LEAST_POINTS).max(1).ilog2();
    contacts.block_size = count.div_ceil(contacts.block_count).max(1);
    let Contacts { pairs, places, block_size, .. } = contacts;
    let blocks = |places: &[u32], pair: &BodyPair| {
        let [first, second] =
            pair.cache.slots.map(|slot| places[slot as usize] / *block_size as u32);
        Blocks::around(first, second)
    };
    places.clear();
    places.extend(0..count as u32);
    let between = pairs.iter().filter(|pair| blocks(places, pair).count > 1).count();
    let follows_ids = between as f64 <= MOST_BETWEEN_BLOCKS * pairs.len() as f64;
    if !follows_ids {
        order.clone_from(places);
        order.sort_unstable_by(|a, b| along(*a).total_cmp(&along(*b)).then(a.cmp(b)));
        (0..).zip(&*order).for_each(|(place, slot)| places[*slot as usize] = place);
    }
    for pair in &mut *pairs {
        let blocks = blocks(places, pair);
        // A write would take the pair out of the cache of the core that solves it.
        if pair.cache.blocks != blocks {
            pair.cache.blocks = blocks;
        }
    }
    sort(pairs);
    follows_ids
}

/// From one search to the next, few pairs come or change their block.
fn sort(pairs: &mut [BodyPair]) {
    let key = |pair: &BodyPair| (pair.cache.blocks, pair.cache.slots);
    let mut strays = 0;
    for next in 1..pairs.len() {
        let own = key(&pairs[next]);
        if own < key(&pairs[next - 1]) {
            strays += 1;
            if strays > MOST_STRAYS {
                return pairs.sort_unstable_by_key(key);
            }
            let place = pairs[..next].partition_point(|pair| key(pair) < own);
            pairs[place..=next].rotate_right(1);
        }
    }
}
