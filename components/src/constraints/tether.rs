//! Long-range attachments: how far each point may stray from the locked ones.

use std::{cmp::Reverse, collections::BinaryHeap, sync::Arc};

use glam::DVec2;
use pbd2d_core::{Build, Component, Remap, Result, Scaling, State, check, params};
use serde::{Deserialize, Serialize};

use crate::body::{BuildBody, PointsMut, RestMesh};
use crate::geometry::{chains, length, pick};

params! {
    /// Keeps each point within its distance at rest, along the edges, from the body's hard-locked points.
    pub struct Tether {
        /// How much further it may go, as a share of that distance.
        slack: f64 = 0.0 => check::non_negative,
        /// To how many of the nearest locked points each point is tied.
        nearest: u32 = 4 => check::between(1, 16),
    }
}

impl Component for Tether {
    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        entity.mesh()?;
        entity.insert(Tethers::new(self.clone()));
        Ok(())
    }
}

/// One point's tie to one locked point.
#[derive(Clone, Copy, Debug)]
pub struct Reach {
    /// The point that is held.
    pub point: u32,
    /// The locked point, by its place among the locked ones.
    pub anchor: u32,
    /// The greatest distance between them, in metres.
    pub length: f64,
}

/// A built [`Tether`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tethers {
    settings: Tether,
    /// The locked points that the reaches were made for, and the reaches.
    #[serde(skip)]
    cache: Option<Arc<(Vec<u32>, Vec<Reach>)>>,
    #[serde(skip)]
    anchors: Vec<DVec2>,
}

impl Tethers {
    fn new(settings: Tether) -> Self {
        Self { settings, cache: None, anchors: Vec::new() }
    }
}

/// The reaches in the order of their points, and where the locked points are. The reaches are found
/// anew when other points are locked.
#[inline]
pub fn reaches_of<'a>(
    tethers: &'a mut Tethers,
    mesh: &RestMesh,
    points: &PointsMut<'_>,
) -> (&'a [Reach], &'a [DVec2]) {
    let pinned = points.pinned;
    tethers.anchors.clear();
    tethers.anchors.extend(pinned.iter().map(|point| points.positions[*point as usize]));
    tethers.cache.take_if(|cache| cache.0 != pinned);
    let find = || Arc::new((pinned.to_vec(), tethers.settings.reaches(mesh, pinned)));
    (&tethers.cache.get_or_insert_with(find).1, &tethers.anchors)
}

impl Tether {
    /// Dijkstra's search from all locked points at once, in which each point is settled once for each of
    /// its nearest.
    fn reaches(&self, mesh: &RestMesh, pinned: &[u32]) -> Vec<Reach> {
        let incident = chains::incidence(mesh.edges(), &[0, 1], mesh.positions().len());
        let mut found = vec![Vec::<Reach>::new(); incident.len()];
        let is_wanted = |known: &[Reach], anchor| {
            known.len() < self.nearest as usize && known.iter().all(|reach| reach.anchor != anchor)
        };
        // The bits of numbers that are not negative sort as the numbers do.
        let mut queue: BinaryHeap<_> =
            (0..).zip(pinned).map(|(anchor, point)| Reverse((0, anchor, *point))).collect();
        while let Some(Reverse((bits, anchor, point))) = queue.pop() {
            if !is_wanted(&found[point as usize], anchor) {
                continue;
            }
            let distance = f64::from_bits(bits);
            found[point as usize].push(Reach {
                point,
                anchor,
                length: distance * (1.0 + self.slack),
            });
            for ends in incident[point as usize].iter().map(|edge| mesh.edges()[*edge as usize]) {
                let next = ends[usize::from(ends[0] == point)];
                if is_wanted(&found[next as usize], anchor) {
                    let further = distance + length(pick(mesh.positions(), ends));
                    queue.push(Reverse((further.to_bits(), anchor, next)));
                }
            }
        }
        pinned.iter().for_each(|point| found[*point as usize].clear());
        // The nearest comes last, and so has the last word.
        found.into_iter().flat_map(|reaches| reaches.into_iter().rev()).collect()
    }
}

impl State for Tethers {
    const NAME: &'static str = "Tether";

    fn remap(&self, _: &Remap) -> Result<Option<Self>> {
        Ok(Some(Self::new(self.settings.clone())))
    }

    fn rescale(&mut self, by: Scaling) -> Result<()> {
        self.cache.take_if(|_| by.length != 1.0);
        Ok(())
    }
}
