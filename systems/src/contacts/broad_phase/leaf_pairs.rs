//! The leaves of two trees whose boxes meet.

use fearless_simd::{Level, Simd, f32x8, prelude::*};
use parry2d::bounding_volume::Aabb;
use pbd2d_components::contacts::{Branches, EightBoxes};

use crate::maths::simd::dispatch;

/// Lists in order the pairs of a leaf of `first` and a leaf of `second`, all of which are `within` that box.
pub fn intersect(
    level: Level,
    first: Option<Branches<'_>>,
    second: Option<Branches<'_>>,
    within: &Aabb,
    pairs: &mut Vec<[u32; 2]>,
) {
    pairs.clear();
    let (Some(first), Some(second)) = (first, second) else { return };
    if let (Branches::Few(first), Branches::Few(second)) = (first, second) {
        return dispatch!(level, simd => {
            for own in ones(overlapping(simd, first, within)) {
                for other in ones(overlapping(simd, second, &leaf(first, own))) {
                    pairs.push([own, other]);
                }
            }
        });
    }
    for_each_overlapping(level, first, within, |own| {
        let aabb = match first {
            Branches::Few(boxes) => Some(leaf(boxes, own)),
            Branches::Many(tree) => tree.leaf_node(own).map(|node| node.aabb()),
        };
        aabb.inspect(|aabb| {
            for_each_overlapping(level, second, aabb, |other| pairs.push([own, other]))
        });
    });
    pairs.sort_unstable_by_key(|[own, other]| u64::from(*own) << 32 | u64::from(*other));
}

fn for_each_overlapping(level: Level, tree: Branches<'_>, aabb: &Aabb, visit: impl FnMut(u32)) {
    match tree {
        Branches::Few(boxes) => {
            ones(dispatch!(level, simd => overlapping(simd, boxes, aabb))).for_each(visit)
        }
        Branches::Many(tree) => tree.intersect_aabb(aabb).for_each(visit),
    }
}

/// A bit for each of the boxes that meets `aabb`.
#[inline(always)]
fn overlapping<S: Simd>(simd: S, boxes: &[EightBoxes], aabb: &Aabb) -> u64 {
    let mut bits = 0;
    for [left, bottom, right, top] in boxes.iter().rev() {
        let meet = f32x8::load_array_ref(simd, left).simd_le(aabb.maxs.x)
            & f32x8::load_array_ref(simd, bottom).simd_le(aabb.maxs.y)
            & f32x8::load_array_ref(simd, right).simd_ge(aabb.mins.x)
            & f32x8::load_array_ref(simd, top).simd_ge(aabb.mins.y);
        bits = bits << 8 | meet.to_bitmask();
    }
    bits
}

#[inline(always)]
fn leaf(boxes: &[EightBoxes], index: u32) -> Aabb {
    let ([left, bottom, right, top], lane) = (&boxes[index as usize / 8], index as usize % 8);
    Aabb::new([left[lane], bottom[lane]].into(), [right[lane], top[lane]].into())
}

/// The places of the bits that are set.
#[inline(always)]
fn ones(mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros());
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

#[cfg(test)]
mod tests {
    use glam::Vec2;
    use parry2d::bounding_volume::BoundingVolume;
    use pbd2d_components::{
        body::RestMesh,
        contacts::{Bounds, PointLeaves, Tree},
    };

    use super::*;

    /// A tree that has been fitted to random boxes twice.
    fn refitted(random: &mut fastrand::Rng, count: usize) -> (Tree<PointLeaves>, Bounds) {
        let points = "(0, 0),".repeat(count);
        let mesh: RestMesh =
            ron::from_str(&format!("(points: [{points}], edges: [], triangles: [])")).unwrap();
        let (mut tree, mut bounds) = (Tree::default(), Bounds::default());
        for fits in 0..2 {
            let mut corner = || Vec2::new(random.f32(), random.f32());
            let ranges =
                (0..count).map(|_| [corner(), corner() / 4.0]).map(|[low, size]| [low, low + size]);
            bounds = Bounds { ranges: ranges.collect(), fits, ..bounds };
            tree.refit(&mesh, &bounds);
        }
        (tree, bounds)
    }

    #[test]
    fn small_and_large_trees_give_the_pairs_of_brute_force() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut found, mut total) = (Vec::new(), 0);
        let sizes = [1, 2, 7, 8, 9, 25, 64, 65, 100];
        for counts in sizes.iter().flat_map(|first| sizes.map(|second| [*first, second])) {
            let [(first, a), (second, b)] = counts.map(|count| refitted(&mut random, count));
            intersect(Level::new(), first.current(&a), second.current(&b), &b.whole(), &mut found);

            let all =
                (0..counts[0] as u32).flat_map(|i| (0..counts[1] as u32).map(move |j| [i, j]));
            let expected =
                Vec::from_iter(all.filter(|[i, j]| a.around([*i]).intersects(&b.around([*j]))));
            assert_eq!(found, expected, "{counts:?}");
            total += expected.len();
        }
        assert!(total > 1000);
    }
}
