//! The rigid motion that takes a rest shape nearest to some places, by weighted least squares. With
//! the masses m, the rest places r, the places p, and their centres of mass r₀ and c:
//!
//! ```text
//! P = Σ m (p − c)(r − r₀)ᵀ        R = the rotation nearest to P        p ≈ c + R·(r − r₀)
//! ```

use glam::{DMat2, DVec2};

use super::Pose;

/// The sums from which a best fit follows. Collect one from `(mass, rest place, place)`, or
/// [`add`](Fit::add) to the default. What it answers makes sense once it has some mass.
#[derive(Clone, Copy, Debug)]
pub struct Fit {
    /// The first r and p. The sums are taken about these, which keeps their digits.
    origins: [DVec2; 2],
    mass: f64,
    /// Σ m r and Σ m p
    sums: [DVec2; 2],
    /// Σ m p rᵀ
    moment: DMat2,
    /// Σ m r·r and Σ m p·p
    squares: [f64; 2],
}

impl Default for Fit {
    fn default() -> Self {
        let zeros = [DVec2::ZERO; 2];
        Self { origins: zeros, mass: 0.0, sums: zeros, moment: DMat2::ZERO, squares: [0.0; 2] }
    }
}

impl FromIterator<(f64, DVec2, DVec2)> for Fit {
    #[inline]
    fn from_iter<I: IntoIterator<Item = (f64, DVec2, DVec2)>>(points: I) -> Self {
        let mut fit = Self::default();
        points.into_iter().for_each(|(mass, rest, place)| fit.add(mass, rest, place));
        fit
    }
}

#[inline]
fn outer(column: DVec2, row: DVec2) -> DMat2 {
    DMat2::from_cols(column * row.x, column * row.y)
}

impl Fit {
    /// Takes in a point of `mass` kg that is at `place`, and was at `rest` in the rest shape.
    #[inline]
    pub fn add(&mut self, mass: f64, rest: DVec2, place: DVec2) {
        if self.mass == 0.0 {
            self.origins = [rest, place];
        }
        let (rest, place) = (rest - self.origins[0], place - self.origins[1]);
        self.mass += mass;
        self.sums = [self.sums[0] + rest * mass, self.sums[1] + place * mass];
        self.moment += outer(place * mass, rest);
        self.squares[0] += rest.length_squared() * mass;
        self.squares[1] += place.length_squared() * mass;
    }

    /// In kg.
    #[inline]
    pub fn mass(&self) -> f64 {
        self.mass
    }

    /// The centre of mass at rest, and the present one.
    #[inline]
    pub fn centers(&self) -> [DVec2; 2] {
        [0, 1].map(|when| self.origins[when] + self.sums[when] / self.mass)
    }

    /// The present moment of inertia about `pivot`, in kg·m².
    #[inline]
    pub fn inertia_about(&self, pivot: DVec2) -> f64 {
        let arm = pivot - self.origins[1];
        (self.squares[1] - 2.0 * arm.dot(self.sums[1]) + self.mass * arm.length_squared()).max(0.0)
    }

    /// The moment of inertia of the rest shape about its centre, in kg·m².
    #[inline]
    pub fn rest_inertia(&self) -> f64 {
        (self.squares[0] - self.sums[0].length_squared() / self.mass).max(0.0)
    }

    /// The size at which the rest shape fits best: 1 for a rigid body, and down to 0 for a crumpled one.
    #[inline]
    pub fn scale(&self) -> f64 {
        let (DMat2 { x_axis, y_axis }, inertia) = (self.covariance(), self.rest_inertia());
        let agreement = DVec2::new(x_axis.x + y_axis.y, x_axis.y - y_axis.x).length();
        if inertia > 0.0 { agreement / inertia } else { 1.0 }
    }

    /// Σ m (p − c)(r − r₀)ᵀ, whose rotation is that of the fit, and whose rest is stretch and shear.
    #[inline]
    pub fn covariance(&self) -> DMat2 {
        self.moment - outer(self.sums[1], self.sums[0] / self.mass)
    }

    /// Where the rotation that is nearest to a [covariance](Fit::covariance) takes the x axis.
    #[inline]
    pub fn heading(DMat2 { x_axis, y_axis }: DMat2) -> DVec2 {
        DVec2::new(x_axis.x + y_axis.y, x_axis.y - y_axis.x).normalize_or(DVec2::X)
    }

    /// The pose of the rest shape that fits best.
    #[inline]
    pub fn pose(&self) -> Pose {
        self.pose_about(self.centers())
    }

    /// The best of the poses that take the place `rest` of the rest shape to `pivot`.
    #[inline]
    pub fn pose_about(&self, [rest, pivot]: [DVec2; 2]) -> Pose {
        let [rest_center, center] = self.centers();
        let heading = Self::heading(
            self.covariance() + outer((center - pivot) * self.mass, rest_center - rest),
        );
        Pose { at: pivot - heading.rotate(rest), heading }
    }
}
