//! Plane vectors as complex numbers and in matrices.

use glam::{DMat2, DVec2};

#[inline(always)]
pub fn conjugate(z: DVec2) -> DVec2 {
    DVec2::new(z.x, -z.y)
}

/// The matrix that multiplies by a complex number.
#[inline(always)]
pub fn turning(z: DVec2) -> DMat2 {
    DMat2::from_cols(z, z.perp())
}

/// a·bᵀ.
#[inline(always)]
pub fn outer(a: DVec2, b: DVec2) -> DMat2 {
    DMat2::from_cols(a * b.x, a * b.y)
}
