//! The three shapes that the scenes are made of.

use std::f64::consts::TAU;

use glam::DVec2;

/// Mass of a lattice, in kg/m².
const LATTICE_DENSITY: f64 = 1.0;
/// Mass of one point of a rope, in kg.
const ROPE_POINT_MASS: f64 = 0.01;

/// A deformable body at rest. Indices count its own points from 0.
#[derive(Clone, Debug, Default)]
pub struct Body {
    /// Rest positions in the world, in metres. The body starts here, motionless.
    pub positions: Vec<DVec2>,
    /// Mass of each point, in kg. A locked point keeps its mass.
    pub masses: Vec<f64>,
    /// Pairs of points that keep their distance, each listed once.
    pub edges: Vec<[usize; 2]>,
    /// Counter-clockwise triangles. Only lattices have them.
    pub triangles: Vec<[usize; 3]>,
    /// The points around the boundary, counter-clockwise. Empty for a rope.
    pub outline: Vec<usize>,
    /// Points that never move.
    pub locked: Vec<usize>,
}

impl Body {
    /// A triangulated square, `size` metres and `side` points across.
    ///
    /// Points run row by row from the lower left. The diagonal of cell (i, j) rises to the right
    /// when i + j is even, and to the left otherwise.
    pub fn lattice(centre: DVec2, size: f64, side: usize) -> Self {
        let cells = side - 1;
        let index = |i: usize, j: usize| j * side + i;
        let mut body = Self::default();
        for j in 0..side {
            for i in 0..side {
                let fraction = DVec2::new(i as f64, j as f64) / cells as f64;
                body.positions.push(centre + (fraction - 0.5) * size);
                let (here, right) = (index(i, j), index(i + 1, j));
                let (above, across) = (index(i, j + 1), index(i + 1, j + 1));
                if i < cells {
                    body.edges.push([here, right]);
                }
                if j < cells {
                    body.edges.push([here, above]);
                }
                if i == cells || j == cells {
                    continue;
                }
                if (i + j) % 2 == 0 {
                    body.edges.push([here, across]);
                    body.triangles.extend([[here, right, across], [here, across, above]]);
                } else {
                    body.edges.push([right, above]);
                    body.triangles.extend([[here, right, above], [right, across, above]]);
                }
            }
        }

        let triangle_area = 0.5 * (size / cells as f64).powi(2);
        body.masses = vec![0.0; side * side];
        for &corner in body.triangles.iter().flatten() {
            body.masses[corner] += LATTICE_DENSITY * triangle_area / 3.0;
        }

        body.outline = (0..cells)
            .map(|k| index(k, 0))
            .chain((0..cells).map(|k| index(cells, k)))
            .chain((0..cells).map(|k| index(cells - k, cells)))
            .chain((0..cells).map(|k| index(0, cells - k)))
            .collect();
        body
    }

    /// A straight line of evenly spaced points, with point 0 at `from`.
    pub fn rope(from: DVec2, to: DVec2, points: usize) -> Self {
        Self {
            positions: (0..points).map(|k| from.lerp(to, k as f64 / (points - 1) as f64)).collect(),
            masses: vec![ROPE_POINT_MASS; points],
            edges: (1..points).map(|k| [k - 1, k]).collect(),
            ..Self::default()
        }
    }

    /// A pressurised loop of `mass` kg in all, running counter-clockwise from +x.
    pub fn ring(centre: DVec2, radius: f64, points: usize, mass: f64) -> Self {
        Self {
            positions: (0..points)
                .map(|k| centre + radius * DVec2::from_angle(TAU * k as f64 / points as f64))
                .collect(),
            masses: vec![mass / points as f64; points],
            edges: (0..points).map(|k| [k, (k + 1) % points]).collect(),
            outline: (0..points).collect(),
            ..Self::default()
        }
    }

    /// The same body with `points` locked where they stand.
    pub fn with_locked(mut self, points: impl IntoIterator<Item = usize>) -> Self {
        self.locked.extend(points);
        self
    }

    /// Whether only pressure holds the area within the outline, there being no triangles to.
    pub fn is_pressurised(&self) -> bool {
        !self.outline.is_empty() && self.triangles.is_empty()
    }

    /// The segments of the outline, counter-clockwise.
    pub fn outline_segments(&self) -> impl Iterator<Item = [usize; 2]> {
        let next = self.outline.iter().cycle().skip(1);
        self.outline.iter().zip(next).map(|(&a, &b)| [a, b])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lattice_runs_row_by_row_with_alternating_diagonals() {
        let body = Body::lattice(DVec2::ONE, 2.0, 3);
        assert_eq!(body.positions[..4], [[0., 0.], [1., 0.], [2., 0.], [0., 1.]].map(DVec2::from));
        // On 2 × 2 cells, the four diagonals meet in the middle.
        for diagonal in [[0, 4], [2, 4], [4, 6], [4, 8]] {
            assert!(body.edges.contains(&diagonal), "{diagonal:?}");
        }
        assert_eq!(body.edges.len(), 16);
        assert_eq!(body.outline, [0, 1, 2, 5, 8, 7, 6, 3]);
    }

    #[test]
    fn counter_clockwise_triangles_share_their_mass_among_their_corners() {
        let body = Body::lattice(DVec2::ZERO, 2.0, 3);
        for triangle in &body.triangles {
            let [a, b, c] = triangle.map(|corner| body.positions[corner]);
            assert_eq!((b - a).perp_dot(c - a), 1.0);
        }
        // Eight half-metre-square triangles meet at the middle, and two at every other point.
        for (point, mass) in body.masses.iter().enumerate() {
            let triangles = if point == 4 { 8.0 } else { 2.0 };
            assert!((mass - triangles * 0.5 / 3.0).abs() < 1e-12);
        }
    }

    #[test]
    fn ring_runs_counter_clockwise_from_the_x_axis() {
        let body = Body::ring(DVec2::ZERO, 2.0, 4, 1.0);
        assert!(body.positions[0].abs_diff_eq(2.0 * DVec2::X, 1e-12));
        assert!(body.positions[1].abs_diff_eq(2.0 * DVec2::Y, 1e-12));
        assert_eq!(body.outline_segments().collect::<Vec<_>>(), body.edges);
        assert!(body.is_pressurised());
    }
}
