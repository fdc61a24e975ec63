//! Deals the colliders into blocks of neighbours, whose pairs different threads can solve at once.

use pbd2d_components::collision::{Blocks, BodyPair, Contacts};

/// The fewest bodies in a block. Smaller blocks leave more pairs between them.
const LEAST_BLOCK_SIZE: usize = 48;
/// With more pairs than this out of order, sorting them all is quicker than moving each to its place.
const MOST_STRAYS: usize = 12;

/// Cuts `count` colliders into strips by where they lie `along` the scene's longer side, and orders the
/// pairs by strip. `order` is scratch space.
pub fn deal(
    contacts: &mut Contacts,
    count: usize,
    along: impl Fn(u32) -> f32,
    order: &mut Vec<u32>,
) {
    contacts.block_count = 1 << (count / LEAST_BLOCK_SIZE).max(1).ilog2();
    contacts.block_size = count.div_ceil(contacts.block_count).max(1);
    order.clear();
    order.extend(0..count as u32);
    if contacts.block_count > 1 {
        order.sort_unstable_by(|a, b| along(*a).total_cmp(&along(*b)).then(a.cmp(b)));
    }
    contacts.places.resize(count, 0);
    (0..).zip(&*order).for_each(|(place, slot)| contacts.places[*slot as usize] = place);

    for pair in &mut contacts.pairs {
        let [first, second] =
            pair.slots.map(|slot| contacts.places[slot as usize] / contacts.block_size as u32);
        pair.blocks = Blocks::around(first, second);
    }
    sort(&mut contacts.pairs);
}

/// From one search to the next, few pairs come or change their block.
fn sort(pairs: &mut [BodyPair]) {
    let key = |pair: &BodyPair| (pair.blocks, pair.slots);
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
