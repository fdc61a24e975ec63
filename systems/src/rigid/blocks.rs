//! Deals rigid bodies into blocks of neighbours, and gives each its node.
//!
//! The blocks decide the order in which contacts are solved, so they are saved. They last for many frames, as lanes do not
//! outlast them.

use std::ops::Range;

use glam::DVec2;
use pbd2d_components::body::Points;
use pbd2d_components::geometry::{Pose, extent};
use pbd2d_core::World;

use super::broad_phase::Link;
use super::members::{Members, Seat};
use super::nodes::Nodes;

/// The frames after which bodies are dealt anew, since they may have left their neighbours.
pub const LIFETIME: u64 = 64;
/// Blocks follow the ids, as loops over bodies and pairs do, unless that leaves more than this share of the pairs between them.
const MOST_BETWEEN: f64 = 0.15;

/// Room to deal in.
#[derive(Default)]
pub struct Dealer {
    /// One on each member.
    places: Vec<DVec2>,
    /// The groups, each with its place along the wider axis.
    order: Vec<(f64, u32)>,
    /// For each block, how many of its nodes have been given out.
    taken: Vec<usize>,
}

impl Dealer {
    /// Makes a node for each assembly, lone body and piece of scenery. Within a block they are in the order of their members, as
    /// most loops are. The `blocks` are dealt first if there are none, or if they do not fit.
    pub fn lay_out(
        &mut self,
        world: &World,
        (members, links): (&mut Members, &[Link]),
        nodes: &mut Nodes,
        blocks: &mut Vec<u32>,
    ) {
        nodes.lay_out(members.groups.len());
        let (size, taken) = (nodes.block_size - 1, &mut self.taken);
        taken.clear();
        taken.resize(nodes.block_count, 0);
        let has_room = |block: &u32| {
            taken
                .get_mut(*block as usize)
                .is_some_and(|taken| std::mem::replace(taken, *taken + 1) < size)
        };
        if blocks.len() != members.groups.len() || !blocks.iter().all(has_room) {
            blocks.clear();
            blocks.extend((0..members.groups.len()).map(|group| (group / size) as u32));
            let block = |leaf: u32| {
                blocks
                    .get(members.list[members.leaves[leaf as usize].member as usize].group as usize)
            };
            let is_between = |link: &&Link| {
                block(link.leaves[1]).is_some_and(|own| Some(own) != block(link.leaves[0]))
            };
            if links.iter().filter(is_between).count() as f64 > MOST_BETWEEN * links.len() as f64 {
                self.slice(world, members, size, blocks);
            }
        }

        let taken = &mut self.taken;
        taken.fill(0);
        for (group, block) in blocks.iter().map(|block| *block as usize).enumerate() {
            taken[block] += 1;
            let node = (block * nodes.block_size + taken[block]) as u32;
            members.groups[group]
                .clone()
                .for_each(|place| members.put_on(members.grouped[place], node));
        }
        for place in 0..members.scenery.len() {
            members.put_on(members.scenery[place], nodes.add_fixed(Pose::IDENTITY));
        }
    }

    /// Slices the groups across the wider axis, with `size` in each slice.
    fn slice(&mut self, world: &World, members: &Members, size: usize, blocks: &mut [u32]) {
        let Self { places, order, .. } = self;
        places.clear();
        places.resize(members.list.len(), DVec2::ZERO);
        for (seat, points) in &mut world.ecs().query::<(&Seat, &Points)>() {
            places
                .get_mut(seat.0 as usize)
                .into_iter()
                .for_each(|own| *own = points.positions()[0]);
        }
        let place = |group: &Range<usize>| places[members.grouped[group.start] as usize];
        let (min, max) = extent(members.groups.iter().map(place));
        let axis = (max - min).max_position();
        order.clear();
        order.extend(members.groups.iter().map(|group| place(group)[axis]).zip(0..));
        partition(order, size);
        for (block, groups) in (0..).zip(order.chunks(size)) {
            groups.iter().for_each(|(_, group)| blocks[*group as usize] = block);
        }
    }
}

/// Orders the groups so far that each run of `size` has those that it would have if they were sorted.
fn partition(groups: &mut [(f64, u32)], size: usize) {
    let half = groups.len().div_ceil(size) / 2 * size;
    if half > 0 {
        groups.select_nth_unstable_by(half, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let (low, high) = groups.split_at_mut(half);
        partition(low, size);
        partition(high, size);
    }
}
