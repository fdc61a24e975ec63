//! A light body between a far heavier one and scenery cannot pass the load on, as its contact with the scenery gives by its own
//! mass. So the deeper it is pressed in, the heavier it is to what presses on it, and the scenery takes the rest:
//!
//! ```text
//! share of its inverse mass = min(1, (d₀/depth)⁴)
//! ```

use pbd2d_components::rigid::RigidPair;

use super::nodes::Nodes;
use super::touching::Touching;
use crate::contacts::Margins;
use crate::maths::simd::LANES;

/// d₀, as a share of the skin.
const ONSET: f64 = 0.5;

#[derive(Default)]
pub struct Bracing {
    /// The few nodes that are pressed into scenery, in order, each with its depth.
    pressed: Vec<(u32, f64)>,
    onset: f64,
}

impl Bracing {
    pub fn clear(&mut self) {
        self.pressed.clear();
    }

    pub fn measure(
        &mut self,
        touching: &mut Touching,
        nodes: &Nodes,
        pairs: &[RigidPair],
        margins: &Margins,
    ) {
        self.onset = ONSET * margins.skin;
        for cell in &mut touching.cells.list {
            let first = cell.first;
            for batch in
                cell.by_kind().filter(|(is_fixed, _)| *is_fixed).flat_map(|color| &*color.1)
            {
                for lane in 0..LANES {
                    let depth = -batch.separations[0][lane].min(batch.separations[1][lane]);
                    if depth > self.onset {
                        self.pressed
                            .extend(batch.nodes.iter().map(|end| (first + end[lane], depth)));
                    }
                }
            }
        }
        // Another solver keeps these out of the scenery, so it is their load that sinks in.
        for index in touching.handed.iter().map(|index| *index as usize) {
            let ends = touching.broad_phase.links[index].nodes;
            if pairs[index].touching().iter().any(|point| point.load > 0.0)
                && ends.iter().any(|end| !nodes.get(*end).0.yields())
            {
                self.pressed.extend(ends.map(|end| (end, 0.0)));
            }
        }
        self.pressed.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        self.pressed.dedup_by_key(|(node, _)| *node);
    }

    /// The share for a load that is itself this deep in the node.
    #[inline(always)]
    pub fn share(&self, node: u32, overlap: f64) -> f64 {
        self.pressed.binary_search_by_key(&node, |own| own.0).map_or(1.0, |place| {
            let ratio = self.onset / self.pressed[place].1.max(overlap).max(self.onset);
            (ratio * ratio) * (ratio * ratio)
        })
    }
}
