//! A body's shape at rest, and what follows from it.

use std::sync::{Arc, OnceLock};

use glam::DVec2;
use pbd2d_core::{Error, Result};
use serde::{Deserialize, Serialize};

use super::Boundary;
use super::decompose::mesh_parts;
use super::tri_field::TriField;
use crate::geometry::{
    Convex, chains, double_area, edge_key, pick, segment_distance, triangle_contains,
};
use crate::shapes::{Elements, Round};

/// The points, edges and triangles of a body at rest, in its own frame. It is cheap to clone.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Elements", into = "Elements")]
pub struct RestMesh(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    elements: Elements,
    bare_edges: Vec<[u32; 2]>,
    /// Each external edge, with the body on its left.
    external: Vec<[u32; 2]>,
    drawing: OnceLock<Drawing>,
    boundary: OnceLock<Boundary>,
    tri_field: OnceLock<TriField>,
    exposure: OnceLock<Vec<f64>>,
    convex_parts: OnceLock<Arc<[Convex]>>,
    /// What it was made to approach. No snapshot holds this.
    round: OnceLock<Option<Round>>,
}

/// What only renderers ask for.
#[derive(Debug)]
pub(crate) struct Drawing {
    pub outlines: Vec<Vec<u32>>,
    pub polylines: Vec<Vec<u32>>,
}

impl RestMesh {
    /// The points at rest, in metres, scaled but neither turned nor moved.
    #[inline]
    pub fn positions(&self) -> &[DVec2] {
        &self.0.elements.points
    }

    /// Every edge: those that were given, then those that the triangles imply.
    #[inline]
    pub fn edges(&self) -> &[[u32; 2]] {
        &self.0.elements.edges
    }

    /// The triangles, counter-clockwise at rest.
    #[inline]
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.0.elements.triangles
    }

    /// The edges that belong to no triangle.
    pub fn bare_edges(&self) -> &[[u32; 2]] {
        &self.0.bare_edges
    }

    /// The edges that belong to exactly one triangle, each with the body on its left.
    pub fn external_edges(&self) -> impl Iterator<Item = [u32; 2]> + Clone {
        self.0.external.iter().copied()
    }

    /// What other bodies can touch.
    #[inline]
    pub fn boundary(&self) -> &Boundary {
        self.0
            .boundary
            .get_or_init(|| Boundary::of(&self.0.elements, &self.0.external, self.bare_edges()))
    }

    /// The external edge that is nearest at rest to `place`, which lies in a triangle that now has these
    /// `corners`, as an index into the [boundary](RestMesh::boundary). It is a hint: once the body
    /// deforms, a neighbour of that edge may be nearer.
    pub fn way_out(&self, triangle: u32, corners: [DVec2; 3], place: DVec2) -> u32 {
        let make = || TriField::of(&self.0.elements, &self.0.external);
        self.0.tri_field.get_or_init(make).way_out(triangle, corners, place)
    }

    /// For each point, the area of triangles and the length of bare edges that it stands for.
    pub fn exposure(&self) -> &[f64] {
        self.0.exposure.get_or_init(|| self.lumped_masses(1.0))
    }

    /// The mesh as convex parts. They are made when they are first asked for.
    pub fn convex_parts(&self) -> &Arc<[Convex]> {
        self.0.convex_parts.get_or_init(|| mesh_parts(&self.0.elements, self.boundary()).into())
    }

    /// The same edges and triangles between other places.
    pub(super) fn with_positions(&self, places: impl IntoIterator<Item = DVec2>) -> Result<Self> {
        Elements { points: places.into_iter().collect(), ..self.0.elements.clone() }.try_into()
    }

    /// The closed runs of bare edges. Each ends with its first point again.
    pub fn rings(&self) -> impl Iterator<Item = &[u32]> {
        let runs = if self.bare_edges().is_empty() { &[][..] } else { &self.drawing().polylines };
        runs.iter().map(Vec::as_slice).filter(|run| run.len() > 3 && run.first() == run.last())
    }

    pub(super) fn approaching(self, round: Option<Round>) -> Self {
        self.0.round.get_or_init(|| round);
        self
    }

    pub(super) fn round(&self) -> Option<Round> {
        *self.0.round.get()?
    }

    pub(crate) fn drawing(&self) -> &Drawing {
        self.0.drawing.get_or_init(|| {
            let count = self.positions().len();
            let mut polylines = chains::undirected(self.bare_edges(), count);
            polylines.extend(self.lone_points().map(|point| vec![point]));
            Drawing {
                outlines: chains::loops(&Vec::from_iter(self.external_edges()), count),
                polylines,
            }
        })
    }

    /// The points that belong to no edge.
    pub fn lone_points(&self) -> impl Iterator<Item = u32> + use<> {
        let mut lone = vec![true; self.positions().len()];
        self.edges().iter().flatten().for_each(|point| lone[*point as usize] = false);
        (0..).zip(lone).filter_map(|(point, lone)| lone.then_some(point))
    }

    /// How far a place in its frame is from it.
    pub fn distance_to(&self, place: DVec2) -> f64 {
        let rest = self.positions();
        if self.triangles().iter().any(|corners| triangle_contains(pick(rest, *corners), place)) {
            return 0.0;
        }
        let segments = self.boundary().segments.iter().map(|segment| pick(rest, segment.ends));
        segments.map(|ends| segment_distance(ends, place)).fold(f64::INFINITY, f64::min)
    }

    /// Whether the two are clones of one mesh.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Each triangle gives a third of its mass to each corner, and each bare edge half to each end.
    pub(crate) fn lumped_masses(&self, density: f64) -> Vec<f64> {
        let mut masses = vec![0.0; self.positions().len()];
        for &triangle in self.triangles() {
            let share = density * double_area(pick(self.positions(), triangle)) / 6.0;
            triangle.iter().for_each(|corner| masses[*corner as usize] += share);
        }
        for &edge in self.bare_edges() {
            let [from, to] = pick(self.positions(), edge);
            edge.iter().for_each(|end| masses[*end as usize] += density * from.distance(to) / 2.0);
        }
        masses
    }
}

impl TryFrom<Elements> for RestMesh {
    type Error = Error;

    fn try_from(mut elements: Elements) -> Result<Self> {
        let Elements { points, edges, triangles } = &mut elements;
        pbd2d_core::check::require(!points.is_empty(), "a body needs a point", &points.len())?;
        Elements::check_indices(points.len(), edges, triangles)?;
        for triangle in triangles.iter_mut() {
            if double_area(pick(points, *triangle)) < 0.0 {
                triangle.swap(1, 2);
            }
        }

        // Every mention of an edge is numbered: the given ones, then three for each triangle.
        let given = edges.len();
        let side = |mention: usize| {
            let (corners, first) = (triangles[(mention - given) / 3], (mention - given) % 3);
            [0, 1].map(|step| corners[(first + step) % 3])
        };
        let ends = |mention: usize| edges.get(mention).copied().unwrap_or_else(|| side(mention));

        let all = 0..given + 3 * triangles.len();
        let mut mentions: Vec<_> = all.map(|mention| (edge_key(ends(mention)), mention)).collect();
        mentions.sort_unstable();

        let (mut implied, mut bare, mut external) = (Vec::new(), Vec::new(), Vec::new());
        for same in mentions.chunk_by(|a, b| a.0 == b.0) {
            let (listed, sides) = same.split_at(same.partition_point(|mention| mention.1 < given));
            match listed {
                [] => implied.push(sides[0].1),
                [_] => {}
                [_, again, ..] => {
                    return Err(Error::input("this edge is repeated")
                        .at_index(again.1)
                        .in_field("edges"));
                }
            }
            match sides {
                [] => bare.push(listed[0].1),
                [only] => external.push(only.1),
                _ => {}
            }
        }
        [&mut implied, &mut bare, &mut external].into_iter().for_each(|list| list.sort_unstable());

        let implied: Vec<_> = implied.into_iter().map(ends).collect();
        let bare_edges = bare.into_iter().map(ends).collect();
        let external = external.into_iter().map(side).collect();
        elements.edges.extend(implied);
        let (drawing, boundary, tri_field, exposure, convex_parts, round) = Default::default();
        let inner = Inner {
            elements,
            bare_edges,
            external,
            drawing,
            boundary,
            tri_field,
            exposure,
            convex_parts,
            round,
        };
        Ok(Self(Arc::new(inner)))
    }
}

impl From<RestMesh> for Elements {
    fn from(mesh: RestMesh) -> Self {
        mesh.0.elements.clone()
    }
}
