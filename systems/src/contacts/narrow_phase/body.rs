//! What the narrow phase knows of a collider.

use std::cell::Cell;

use glam::DVec2;
use hecs::Or;
use pbd2d_components::body::{Boundary, NONE, RestMesh};
use pbd2d_components::settings::Material;

use crate::contacts::cells::{Collider, arrays};

/// One side of a contact. Its positions are cells because both sides may be the same body.
#[derive(Clone, Copy)]
pub struct Body<'a> {
    pub(super) positions: &'a [Cell<DVec2>],
    pub(super) previous: &'a [Cell<DVec2>],
    /// All zero for an obstacle.
    pub(super) masses: &'a [f64],
    pub(super) inverse_masses: &'a [f64],
    /// Whether another solver moves it, and so answers for its contacts.
    pub(super) is_delegated: bool,
    pub(super) mesh: &'a RestMesh,
    pub(super) boundary: &'a Boundary,
    pub(super) radius: f64,
    pub(super) belt: f64,
    /// That of an obstacle, in radians a second.
    pub(super) spin: f64,
    pub(super) material: &'a Material,
}

impl<'a> Body<'a> {
    #[inline(always)]
    pub(super) fn of(collider: &'a mut Collider<'_>) -> Self {
        let spin = if let Or::Right(obstacle) = &collider.places {
            obstacle.spin().to_radians()
        } else {
            0.0
        };
        let points = arrays(&mut collider.places);
        Self {
            positions: Cell::from_mut(points.positions).as_slice_of_cells(),
            previous: Cell::from_mut(points.previous).as_slice_of_cells(),
            masses: points.masses,
            inverse_masses: points.inverse_masses,
            is_delegated: collider.is_delegated,
            mesh: collider.mesh,
            boundary: collider.mesh.boundary(),
            radius: collider.surface.radius(),
            belt: collider.surface.belt(),
            spin,
            material: &collider.dynamics.material,
        }
    }

    /// Where a point is.
    #[inline(always)]
    pub(super) fn now(&self, point: u32) -> DVec2 {
        self.positions[point as usize].get()
    }

    /// Where a point was when the substep began.
    #[inline(always)]
    pub(super) fn before(&self, point: u32) -> DVec2 {
        self.previous[point as usize].get()
    }

    /// Whether a surface with this outward direction could rest against `point`. It could not if
    /// the outline on either side of the point leads steeply into that surface.
    #[inline]
    pub(super) fn can_face(&self, point: u32, outward: DVec2) -> bool {
        /// The squared sine of the steepest such slope, 30°.
        const STEEPEST: f64 = 0.25;
        self.boundary.flanks[point as usize].iter().filter(|flank| **flank != NONE).all(|flank| {
            let along = self.before(*flank) - self.before(point);
            let rise = along.dot(outward);
            rise >= 0.0
                || rise * rise <= STEEPEST * along.length_squared() * outward.length_squared()
        })
    }
}

/// The two colliders of a pair, which may be one and the same.
#[inline(always)]
pub(super) fn bodies_at<'a>(
    colliders: &'a mut [Option<Collider<'_>>],
    places: [usize; 2],
) -> Option<[Body<'a>; 2]> {
    if places[0] == places[1] {
        return colliders[places[0]].as_mut().map(|only| [Body::of(only); 2]);
    }
    let [Some(first), Some(second)] = colliders.get_disjoint_mut(places).ok()? else { return None };
    Some([Body::of(first), Body::of(second)])
}
