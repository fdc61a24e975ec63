//! Bounding volume trees over the points, edges or triangles of a body.

use std::marker::PhantomData;

use parry2d::{
    bounding_volume::Aabb,
    partitioning::{Bvh, BvhBuildStrategy},
};

use super::Bounds;
use crate::RestMesh;

/// What a [`Tree`] has at its leaves.
pub trait Leaves: Clone + Default + Send + Sync + 'static {
    /// The box of each leaf.
    fn boxes(mesh: &RestMesh, bounds: &Bounds) -> impl ExactSizeIterator<Item = Aabb>;
}

/// Every point.
#[derive(Clone, Debug, Default)]
pub struct PointLeaves;

impl Leaves for PointLeaves {
    fn boxes(mesh: &RestMesh, bounds: &Bounds) -> impl ExactSizeIterator<Item = Aabb> {
        (0..mesh.positions().len() as u32).map(|point| bounds.around([point]))
    }
}

/// Every segment of the boundary: external edges, bare edges and lone points.
#[derive(Clone, Debug, Default)]
pub struct ExternalEdgeLeaves;

impl Leaves for ExternalEdgeLeaves {
    fn boxes(mesh: &RestMesh, bounds: &Bounds) -> impl ExactSizeIterator<Item = Aabb> {
        mesh.boundary().segments.iter().map(|segment| bounds.around(segment.ends))
    }
}

/// Every triangle.
#[derive(Clone, Debug, Default)]
pub struct TriangleLeaves;

impl Leaves for TriangleLeaves {
    fn boxes(mesh: &RestMesh, bounds: &Bounds) -> impl ExactSizeIterator<Item = Aabb> {
        mesh.triangles().iter().map(|corners| bounds.around(*corners))
    }
}

/// A tree over one body. It is built once and then only refitted: a mesh's neighbours stay
/// neighbours however it deforms.
#[derive(Default)]
pub struct Tree<L> {
    bvh: Bvh,
    /// The fit of the bounds that it matches.
    fit: Option<u64>,
    leaves: PhantomData<L>,
}

impl<L: Leaves> Tree<L> {
    /// Brings the tree into line with `bounds`.
    #[inline]
    pub fn refit(&mut self, mesh: &RestMesh, bounds: &Bounds) {
        if self.fit == Some(bounds.fits) || bounds.ranges.is_empty() {
            return;
        }
        let boxes = L::boxes(mesh, bounds);
        if boxes.len() == self.bvh.leaf_count() as usize {
            for (leaf, aabb) in (0..).zip(boxes) {
                self.bvh.insert_or_update_partially(aabb, leaf, 0.0);
            }
            self.bvh.refit_without_opt();
        } else {
            self.bvh = Bvh::from_iter(BvhBuildStrategy::Binned, boxes.enumerate());
        }
        self.fit = Some(bounds.fits);
    }

    /// The tree, if it matches `bounds` and has any leaves.
    #[inline]
    pub fn current(&self, bounds: &Bounds) -> Option<&Bvh> {
        (self.fit == Some(bounds.fits) && !self.bvh.is_empty()).then_some(&self.bvh)
    }

    pub(super) fn invalidate(&mut self) {
        self.fit = None;
    }
}
