//! Tearing, after Müller et al. 2007: an end of the overloaded edge is split by the line through it
//! that lies across the edge.

use std::collections::HashSet;

use pbd2d_core::{Build, Component, Error, Phase, Remap, Result, State, check, params};

use super::Draft;
use crate::{
    BuildBody,
    body::edge_key,
    constraints::{Constraints, EdgeLength},
};

/// The strain at which a body tears that is given no limit.
const DEFAULT_STRAIN: f64 = 0.5;

params! {
    /// Makes edges give way when they are stretched too far or pulled too hard.
    pub struct Tear {
        /// The gain in length at which an edge tears, as a share of its first length. If `force` is left
        /// out as well, 0.5.
        strain: Option<f64> = None => check::optional(check::positive),
        /// The tension at which an edge tears, in N. It works on rigid edges too.
        force: Option<f64> = None => check::optional(check::positive),
        /// The most edges that tear in one frame. Few make clean cracks, and many make shreds.
        pace: u32 = 2 => check::between(1, 1000),
    }
}

impl Component for Tear {
    // After `EdgeLength`, which measures the forces.
    const PHASE: Phase = Phase::Links;

    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        entity.mesh()?;
        if self.force.is_some() {
            let missing = || Error::input("a force needs EdgeLength on the body").in_field("force");
            entity.get_mut::<Constraints<EdgeLength, 2>>().ok_or_else(missing)?.keep_loads();
        }
        let strain = self.strain.or(self.force.is_none().then_some(DEFAULT_STRAIN));
        entity.insert(Self { strain, ..self.clone() });
        Ok(())
    }
}

impl State for Tear {
    const NAME: &'static str = "Tear";

    fn remap(&self, _: &Remap) -> Result<Option<Self>> {
        Ok(Some(self.clone()))
    }
}

impl Draft<'_> {
    /// Tears the edge between two old points, unless an earlier tear has taken it from one of them.
    /// Returns whether anything gave way.
    pub(super) fn tear(&mut self, ends @ [first, second]: [u32; 2]) -> bool {
        if self.cells_along(ends).next().is_none() {
            return false;
        }
        if self.is_bare(ends) {
            self.snap_bare(ends);
            return true;
        }
        let choices = [[first, second], [second, first]].map(|[point, far]| {
            // A crack goes on from its tip, which is on the outline, rather than start anew.
            let is_inside =
                self.spokes(point).all(|far| self.cells_along([point, far]).count() > 1);
            (is_inside, point, self.seams_across(point, far))
        });
        let usable =
            |(_, point, seams): &(_, u32, Vec<u32>)| !self.is_pinned(*point) && !seams.is_empty();
        let Some((_, point, mut seams)) = choices.into_iter().filter(usable).min() else {
            return false;
        };
        let keys: HashSet<_> = seams.iter().map(|far| edge_key([point, *far])).collect();
        seams.retain(|far| !self.is_pinned(*far));
        seams.push(point);
        let before = self.nodes.len();
        self.open(&seams, &keys);
        self.nodes.len() > before
    }

    fn spokes(&self, point: u32) -> impl Iterator<Item = u32> {
        self.node(point).cells.iter().flat_map(move |cell| self.cell(*cell).others(point))
    }

    /// The far ends of the edges at `point` that part the triangles towards `far` from the rest.
    fn seams_across(&self, point: u32, far: u32) -> Vec<u32> {
        let along = self.rest(far) - self.rest(point);
        let is_ahead = |cell: u32| {
            self.cell(cell).points.contains(&far) || self.heading(point, cell).dot(along) > 0.0
        };
        let parts = |spoke: &u32| {
            let mut sides = self.cells_along([point, *spoke]).map(is_ahead);
            sides.next().is_some_and(|side| sides.any(|other| other != side))
        };
        let mut seams: Vec<u32> = self.spokes(point).filter(parts).collect();
        seams.sort_unstable();
        seams.dedup();
        seams
    }

    /// Takes a bare edge off one of its ends. If that would free nothing, the edge goes.
    pub(super) fn snap_bare(&mut self, ends: [u32; 2]) {
        let Some(cell) = self.cells_along(ends).next() else { return };
        let shared = |end: &u32| self.node(*end).cells.len() > 1 && !self.is_pinned(*end);
        match ends.into_iter().find(shared) {
            Some(end) => self.split(end, &[cell]),
            None => self.unlink(cell),
        }
    }
}
