//! Members that are solved together: from the world into an island, and back.

use std::ops::Range;

use glam::DVec2;
use hecs::Entity;
use pbd2d_components::{
    Points,
    collision::Surface,
    constraints::{Constraints, EdgeLength},
    direct::{Bars, Grip, History, Unsolved},
};
use pbd2d_core::{Id, World};

use super::Member;
use crate::shared::direct::{
    Bar, Coupling, Island, Node, NodeKind, Outcome, Row, least_compliance,
};

/// How many bars break one by one in a substep, each changing the loads on the others. After that
/// all that are overloaded go at once.
const MOST_SINGLE_BREAKS: u32 = 8;
/// The rounding of a length, as a share of the coordinates that it is taken from.
const ROUNDING: f64 = 8.0 * f64::EPSILON;

/// One member's share of the island.
struct Part {
    id: Id,
    entity: Entity,
    first_node: usize,
    bars: Range<usize>,
    /// The loads at which its bars break, in compression and in tension.
    strengths: [Option<f64>; 2],
}

#[derive(Default)]
pub(super) struct Group {
    pub is_due: bool,
    /// Indices among the solver's ties and contacts, one for each row.
    pub couplings: Vec<usize>,
    /// By id.
    parts: Vec<Part>,
    /// The points of ordinary bodies, sorted. Their nodes are the last ones, and once they are solved
    /// each notes how far that moved it.
    guests: Vec<((Id, u32), DVec2)>,
    island: Island,
    outcome: Outcome,
    /// Whether some bars are still on their way back to their lengths.
    is_mending: bool,
    /// The bars that have given way in this solve, with their loads.
    broken: Vec<(usize, f64)>,
}

impl Group {
    pub fn clear(&mut self) {
        self.is_due = false;
        self.parts.clear();
        self.couplings.clear();
    }

    pub fn admit(&mut self, &Member { id, entity, is_due }: &Member) {
        self.is_due |= is_due;
        self.parts.push(Part { id, entity, first_node: 0, bars: 0..0, strengths: [None; 2] });
    }

    pub fn forget_guests(&mut self) {
        self.guests.clear();
    }

    /// Takes back what an earlier solve in this substep did to the guests.
    pub fn release_guests(&mut self, world: &mut World) {
        for ((id, point), shift) in self.guests.drain(..) {
            points_of(world, id).into_iter().for_each(|(points, _)| {
                points.arrays_mut().positions[point as usize] -= shift;
            });
        }
    }

    pub fn read<'a>(
        &mut self,
        world: &mut World,
        coupling: impl Fn(usize) -> &'a Coupling,
        h: f64,
    ) {
        let Self { couplings, parts, guests, island, outcome, .. } = self;
        island.nodes.clear();
        island.bars.clear();
        *outcome = Outcome::Smooth;
        for part in &mut *parts {
            let query = world
                .ecs_mut()
                .query_one_mut::<(&Points, &Bars, &Constraints<EdgeLength, 2>)>(part.entity);
            let Ok((points, bars, edges)) = query else { continue };
            part.read(island, points, bars, edges, h);
            if bars.smooth_dt != Some(h) {
                *outcome = Outcome::Abrupt;
            }
        }

        let part =
            |id: Id| parts.binary_search_by_key(&id, |part| part.id).map(|place| &parts[place]);
        let terms = couplings.iter().flat_map(|index| coupling(*index).terms).flatten();
        guests.extend(
            terms
                .filter(|term| part(term.0).is_err())
                .map(|(id, point, _)| ((id, point), DVec2::ZERO)),
        );
        guests.sort_unstable_by_key(|guest| guest.0);
        guests.dedup_by_key(|guest| guest.0);
        let first_guest = island.nodes.len();
        island.nodes.extend(guests.iter().map(|&((id, point), _)| {
            let (points, _) =
                points_of(world, id).expect("ties and contacts are found among bodies");
            node(points, point as usize, NodeKind::Guest, History::default())
        }));

        island.rows.clear();
        island.rows.extend(couplings.iter().map(|index| {
            let Coupling { terms, aims, law, grip } = *coupling(*index);
            let mut row = Row::new(aims, law, grip);
            for (id, point, weight) in terms.into_iter().flatten() {
                let guest = |_| first_guest + guests.partition_point(|guest| guest.0 < (id, point));
                row.add(
                    part(id).map_or_else(guest, |part| part.first_node + point as usize) as u32,
                    weight,
                );
            }
            row
        }));
    }

    /// A bar that would be overloaded is taken out and the substep solved again, so no bar ever passes
    /// on more than it can bear.
    pub fn solve(&mut self, h: f64, least: f64) {
        self.island.plan(h, least);
        self.is_mending = self.island.recover();
        self.broken.clear();
        for round in 0.. {
            self.outcome = self.island.step(self.outcome == Outcome::Smooth && round == 0);
            let bars = &mut self.island.bars;
            let breakable = self.parts.iter().filter(|part| part.strengths != [None; 2]);
            let overloads = breakable.flat_map(|part| part.overloads(bars));
            let known = self.broken.len();
            if round < MOST_SINGLE_BREAKS {
                self.broken.extend(overloads.max_by(|a, b| a.1.total_cmp(&b.1)));
            } else {
                self.broken.extend(overloads);
            }
            if self.broken.len() == known {
                break;
            }
            for (bar, load) in &mut self.broken[known..] {
                (bars[*bar].stiffness, *load) = ([0.0; 2], std::mem::take(&mut bars[*bar].load));
            }
        }
    }

    pub fn write(&mut self, world: &mut World, h: f64) {
        let Self { parts, guests, island, outcome, is_mending, broken, .. } = self;
        for part in &*parts {
            let query = world
                .ecs_mut()
                .query_one_mut::<(&mut Points, &mut Bars, Option<&mut Surface>)>(part.entity);
            let Ok((points, bars, surface)) = query else { continue };
            part.write(island, points, bars, h);
            let own = broken.iter().filter(|(bar, _)| part.bars.contains(bar));
            bars.broken.extend(own.map(|(bar, load)| ((bar - part.bars.start) as u32, *load)));
            bars.is_mending = *is_mending || *outcome == Outcome::Failed;
            bars.smooth_dt = (*outcome == Outcome::Smooth).then_some(h);
            surface.into_iter().for_each(|surface| surface.jolted = true);
            let unsolved = Unsolved::new(part.id);
            if *outcome == Outcome::Failed && !world.events::<Unsolved>().contains(&unsolved) {
                world.emit(unsolved);
            }
        }
        let nodes = &island.nodes[island.nodes.len() - guests.len()..];
        for (((id, point), shift), node) in guests.iter_mut().zip(nodes) {
            let Some((points, surface)) =
                points_of(world, *id).filter(|_| node.kind != NodeKind::Fixed)
            else {
                continue;
            };
            let (points, point) = (points.arrays_mut(), *point as usize);
            (points.previous[point], points.positions[point]) = (node.start, node.position);
            *shift = node.position - node.free;
            surface.into_iter().for_each(|surface| surface.jolted = true);
        }
    }

    /// The index of each coupling, and how the solve has loaded it.
    pub fn grips(&self) -> impl Iterator<Item = (usize, Grip)> {
        self.couplings.iter().copied().zip(self.island.rows.iter().map(|row| row.grip))
    }
}

impl Part {
    fn read(
        &mut self,
        island: &mut Island,
        points: &Points,
        bars: &Bars,
        edges: &Constraints<EdgeLength, 2>,
        h: f64,
    ) {
        let settings = bars.settings();
        self.strengths = [settings.max_compression, settings.max_tension];
        self.first_node = island.nodes.len();
        let pasts = bars.history.iter().enumerate();
        island.nodes.extend(pasts.map(|(point, past)| node(points, point, NodeKind::Own, *past)));

        let stiffness = 1.0 / edges.compliance().max(least_compliance(points.masses(), h));
        let rounding = points.positions()[0].abs().max_element() * ROUNDING + f64::MIN_POSITIVE;
        let (first_node, first_bar) = (self.first_node as u32, island.bars.len());
        island.bars.extend(edges.iter().zip(&bars.forces).map(|((ends, rest), load)| {
            let tolerance = settings.tolerance * rest + rounding;
            let mut bar =
                Bar::new(ends.map(|end| first_node + end), rest, [stiffness; 2], tolerance, *load);
            bar.is_mendable = bars.is_mending || edges.compliance() == 0.0;
            bar
        }));
        self.bars = first_bar..island.bars.len();
        for (bar, _) in &bars.broken {
            island.bars[first_bar + *bar as usize].stiffness = [0.0; 2];
        }
    }

    fn write(&self, island: &Island, points: &mut Points, bars: &mut Bars, h: f64) {
        let (points, inverse_h) = (points.arrays_mut(), 1.0 / h);
        let places = points.previous.iter_mut().zip(points.positions).zip(&mut bars.history);
        for (((start, position), past), node) in places.zip(&island.nodes[self.first_node..]) {
            if node.kind == NodeKind::Own {
                (*start, *position) = (node.start, node.position);
                past.shift = node.position - node.free;
                past.lead = node.velocity - (node.position - node.start) * inverse_h;
            }
        }
        bars.forces
            .iter_mut()
            .zip(&island.bars[self.bars.clone()])
            .for_each(|(force, bar)| *force = bar.load);
    }

    /// The bars that carry more than they can, each with by how many times.
    fn overloads(&self, bars: &[Bar]) -> impl Iterator<Item = (usize, f64)> {
        self.bars.clone().filter_map(|bar| {
            let (load, strength) =
                (bars[bar].load.abs(), self.strengths[usize::from(bars[bar].load > 0.0)]?);
            (load > strength).then_some((bar, load / strength))
        })
    }
}

fn points_of(world: &mut World, id: Id) -> Option<(&mut Points, Option<&mut Surface>)> {
    let entity = world.entity(id)?;
    world.ecs_mut().query_one_mut::<(&mut Points, Option<&mut Surface>)>(entity).ok()
}

/// A point as a node of this `kind`, unless it is locked.
#[inline(always)]
fn node(points: &Points, point: usize, kind: NodeKind, past: History) -> Node {
    let kind = if points.inverse_masses()[point] > 0.0 { kind } else { NodeKind::Fixed };
    let (start, free) = (points.previous()[point], points.positions()[point] - past.shift);
    Node {
        kind,
        mass: points.masses()[point],
        start,
        free,
        past,
        position: start,
        velocity: DVec2::ZERO,
    }
}
