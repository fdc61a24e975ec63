//! One member's share of an island.

use std::ops::Range;

use glam::DVec2;
use hecs::Entity;
use pbd2d_components::body::Points;
use pbd2d_components::constraints::{Constraints, EdgeLength};
use pbd2d_components::cutting::Tear;
use pbd2d_components::direct::{Bars, History, Truss};
use pbd2d_core::Id;

use super::shape::{Reader, Shape};
use crate::direct::implicit::{Bar, Island, Node, NodeKind, least_compliance};

/// The rounding of a length, as a share of the coordinates that it is taken from.
const ROUNDING: f64 = 8.0 * f64::EPSILON;

/// The iterations after which a body is not solved again within a substep.
const MOST_EFFORT: u32 = 20;

/// A `Direct` body that is awake.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub id: Id,
    /// `None` if it is rigid.
    pub entity: Option<Entity>,
    /// Whether it has yet to be solved with all that is known.
    pub is_due: bool,
    /// The iterations that it has taken in this substep.
    pub effort: u32,
}

impl Member {
    /// Whether another solve in this substep is worth its time. What it would have mended is left to the next.
    pub fn has_time(&self) -> bool {
        self.effort < MOST_EFFORT
    }
}

pub(super) type Sources<'a> =
    (&'a Points, &'a mut Bars, Option<&'a Constraints<EdgeLength, 2>>, Option<&'a Tear>, Shape<'a>);

pub(super) struct Span {
    pub id: Id,
    pub entity: Entity,
    pub first_node: usize,
    bars: Range<usize>,
    /// The loads at which its bars break, in compression and in tension.
    strengths: [f64; 2],
}

impl Span {
    pub fn new(id: Id, entity: Entity) -> Self {
        Self { id, entity, first_node: 0, bars: 0..0, strengths: [f64::INFINITY; 2] }
    }

    /// Adds its points and elements to the island.
    pub fn read(
        &mut self,
        island: &mut Island,
        (points, bars, edges, tear, shape): Sources<'_>,
        h: f64,
    ) {
        let bars = Truss::of(bars);
        let settings = &bars.settings;
        let [push, pull, tearing] =
            [settings.max_compression, settings.max_tension, tear.and_then(|tear| tear.force)]
                .map(|limit| limit.unwrap_or(f64::INFINITY));
        self.strengths = [push, pull.min(tearing)];
        self.first_node = island.nodes.len();
        let pasts = bars.history.iter().enumerate();
        island.nodes.extend(pasts.map(|(point, past)| node(points, point, NodeKind::Own, *past)));

        self.bars = island.elements.bars.len()..island.elements.bars.len() + bars.forces.len();
        edges
            .into_iter()
            .for_each(|edges| self.read_bars(&mut island.elements.bars, points, bars, edges, h));
        let is_braced = edges.is_some_and(|edges| {
            edges.compliance() == 0.0 && edges.compression().is_none() && bars.broken.is_empty()
        });
        Reader {
            points,
            first_node: self.first_node as u32,
            tolerance: settings.tolerance,
            is_braced,
            h,
        }
        .read(&mut island.elements, shape);
    }

    fn read_bars(
        &self,
        all: &mut Vec<Bar>,
        points: &Points,
        bars: &Truss,
        edges: &Constraints<EdgeLength, 2>,
        h: f64,
    ) {
        let pushed = edges.compression().map_or(edges.compliance(), |(stiffness, compliance)| {
            if stiffness == 0.0 { f64::INFINITY } else { compliance }
        });
        let (compliances, least) =
            ([pushed, edges.compliance()], least_compliance(points.masses(), h));
        let stiffness = compliances.map(|compliance| 1.0 / compliance.max(least));
        let is_mendable =
            bars.is_mending || !compliances.iter().any(|compliance| compliance.is_normal());
        let rounding = points.positions()[0].abs().max_element() * ROUNDING;
        let (first_node, settings) = (self.first_node as u32, &bars.settings);
        all.extend(edges.iter().zip(&bars.forces).map(|((ends, rest), load)| {
            // A bar of no length has no direction to get wrong, so any tolerance will do for it.
            let tolerance = settings.tolerance * if rest > 0.0 { rest } else { 1.0 } + rounding;
            let ends = ends.map(|end| first_node + end);
            Bar::new(ends, rest, stiffness, tolerance, *load, is_mendable)
        }));

        for bar in &bars.broken {
            all[self.bars.start + *bar as usize].stiffness = [0.0; 2];
        }
    }

    /// Takes its results from the island, whose `broken` bars have just given way.
    pub fn write(
        &self,
        island: &Island,
        broken: &[usize],
        points: &mut Points,
        bars: &mut Truss,
        h: f64,
    ) {
        let (points, inverse_h) = (points.arrays_mut(), 1.0 / h);
        let places = points.previous.iter_mut().zip(points.positions).zip(&mut bars.history);
        for (((start, position), past), node) in places.zip(&island.nodes[self.first_node..]) {
            if node.kind == NodeKind::Own {
                (*start, *position) = (node.start, node.position);
                past.shift = node.position - node.free;
                past.lead = node.velocity - (node.position - node.start) * inverse_h;
            }
        }
        let solved = &island.elements.bars[self.bars.clone()];
        bars.forces.iter_mut().zip(solved).for_each(|(force, bar)| *force = bar.load);
        for bar in broken.iter().filter(|bar| self.bars.contains(bar)) {
            bars.broken.push((bar - self.bars.start) as u32);
            bars.is_damaged = true;
        }
    }

    /// The bars that carry more than they can, each with by how many times.
    pub fn overloads(&self, bars: &[Bar]) -> impl Iterator<Item = (usize, f64)> {
        let can_break = self.strengths != [f64::INFINITY; 2];
        self.bars.clone().take_while(move |_| can_break).filter_map(|bar| {
            let load = bars[bar].load;
            let share = load.abs() / self.strengths[usize::from(load > 0.0)];
            (share > 1.0).then_some((bar, share))
        })
    }
}

/// A point as a node of this `kind`, unless it is locked.
#[inline(always)]
pub(super) fn node(points: &Points, point: usize, kind: NodeKind, past: History) -> Node {
    let kind = if points.inverse_masses()[point] > 0.0 { kind } else { NodeKind::Fixed };
    let (start, free) = (points.previous()[point], points.positions()[point] - past.shift);
    let mass = points.masses()[point];
    Node { kind, mass, start, free, past, position: start, velocity: DVec2::ZERO }
}
