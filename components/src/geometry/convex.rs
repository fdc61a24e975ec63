//! Convex forms with a radius, which is what a rigid body collides as.

use glam::DVec2;

/// A corner of a [`Convex`], and the face that leads from it to the next, counter-clockwise.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Corner {
    /// In metres.
    pub at: DVec2,
    /// The face's outward unit normal. A lone corner has none.
    pub normal: DVec2,
    /// Whether the face lies within a larger shape, so that nothing can touch it.
    pub is_seam: bool,
    /// Unit directions in which that shape goes on from here, or zero. Nothing can touch the corner from those.
    pub flanks: [DVec2; 2],
}

impl Corner {
    /// The two corners of a segment. `beyond` is the next place along its chain at each end, if there is one.
    ///
    /// With `is_solid` the segment is the rim of something that lies on its left.
    #[inline]
    pub fn of_segment(ends: [DVec2; 2], beyond: [Option<DVec2>; 2], is_solid: bool) -> [Self; 2] {
        let right = (ends[0] - ends[1]).perp().normalize_or_zero();
        let inward = if is_solid { -right } else { DVec2::ZERO };
        let corner = |end: usize, normal, is_seam| {
            let onward =
                beyond[end].map_or(DVec2::ZERO, |next| (next - ends[end]).normalize_or_zero());
            Self { at: ends[end], normal, is_seam, flanks: [onward, inward] }
        };
        [corner(0, right, false), corner(1, -right, is_solid)]
    }
}

/// All that lies within a radius of a point, a segment or a convex polygon.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Convex {
    /// Counter-clockwise.
    pub corners: Box<[Corner]>,
    /// In metres.
    pub radius: f64,
}

impl Convex {
    /// A disc.
    pub fn disc(center: DVec2, radius: f64) -> Self {
        Self { corners: [Corner { at: center, ..Corner::default() }].into(), radius }
    }

    /// All that has x ≤ 0, as one corner with a face.
    pub fn half_plane() -> Self {
        Self { corners: [Corner { normal: DVec2::X, ..Corner::default() }].into(), radius: 0.0 }
    }

    /// A segment that can be touched from both sides. See [`Corner::of_segment`].
    pub fn stroke(ends: [DVec2; 2], beyond: [Option<DVec2>; 2], radius: f64) -> Self {
        if ends[0] == ends[1] {
            return Self::disc(ends[0], radius);
        }
        Self { corners: Corner::of_segment(ends, beyond, false).into(), radius }
    }
}
