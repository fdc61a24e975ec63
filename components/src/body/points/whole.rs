//! The points of a body as one thing: where that is, how it moves, and pushing it.

use glam::DVec2;

use super::Points;
use crate::geometry::Fit;

impl Points {
    /// The mass of the whole body, in kg.
    pub fn mass(&self) -> f64 {
        self.masses.iter().sum()
    }

    /// The centre of mass, in metres.
    pub fn center(&self) -> DVec2 {
        self.weighted_sum(&self.positions) / self.mass()
    }

    /// The velocity of the centre of mass, in m/s.
    pub fn velocity(&self) -> DVec2 {
        self.weighted_sum(&self.velocities) / self.mass()
    }

    /// The rate at which it turns as a whole, in degrees a second, counter-clockwise.
    pub fn spin(&self) -> f64 {
        let (center, mean, inertia) = (self.center(), self.velocity(), self.inertia_of_points());
        let each = self.positions.iter().zip(&self.velocities).zip(&*self.masses);
        let momentum: f64 =
            each.map(|((at, own), mass)| mass * (*at - center).perp_dot(*own - mean)).sum();
        if inertia > 0.0 { (momentum / inertia).to_degrees() } else { 0.0 }
    }

    /// The moment of inertia about the centre of mass, in kg·m². That of a rigid body is of its true shape.
    #[inline]
    pub fn inertia(&self) -> f64 {
        self.rigid_inertia.unwrap_or_else(|| self.inertia_of_points())
    }

    /// The energy of its motion, in J.
    pub fn kinetic_energy(&self) -> f64 {
        let doubled = match self.rigid_inertia {
            Some(inertia) => {
                self.mass() * self.velocity().length_squared()
                    + inertia * self.spin().to_radians().powi(2)
            }
            None => self
                .velocities
                .iter()
                .zip(&*self.masses)
                .map(|(own, mass)| mass * own.length_squared())
                .sum(),
        };
        doubled / 2.0
    }

    /// Whether they are those of a rigid body.
    #[inline]
    pub fn is_rigid(&self) -> bool {
        self.rigid_inertia.is_some()
    }

    pub(in crate::body) fn set_rigid_inertia(&mut self, inertia: Option<f64>) {
        self.rigid_inertia = inertia;
    }

    fn inertia_of_points(&self) -> f64 {
        let center = self.center();
        self.positions
            .iter()
            .zip(&*self.masses)
            .map(|(at, mass)| mass * at.distance_squared(center))
            .sum()
    }

    pub(super) fn weighted_sum(&self, values: &[DVec2]) -> DVec2 {
        values.iter().zip(&*self.masses).map(|(value, mass)| *value * *mass).sum()
    }

    /// The best rigid fit of the body's `rest` positions to its points.
    #[inline]
    pub fn fit(&self, rest: &[DVec2]) -> Fit {
        let points = self.masses.iter().zip(rest).zip(&self.positions);
        points.map(|((mass, rest), place)| (*mass, *rest, *place)).collect()
    }

    /// Moves the whole body by `shift` metres at once, without sweeping and at the same velocity.
    pub fn translate(&mut self, shift: DVec2) {
        self.positions.iter_mut().chain(&mut self.previous).for_each(|place| *place += shift);
    }

    /// Gives the body an impulse in N·s, spread so that every point gains the same velocity.
    pub fn apply_impulse(&mut self, impulse: DVec2) {
        let gain = impulse / self.mass();
        self.arrays_mut().velocities.iter_mut().for_each(|velocity| *velocity += gain);
    }

    /// Gives the body an impulse in N·s at `place`, so that it moves and spins as a rigid one would.
    pub fn apply_impulse_at(&mut self, impulse: DVec2, place: DVec2) {
        let gain = self.rigid_response(impulse, place);
        self.movers.admit_outside();
        for (velocity, position) in self.velocities.iter_mut().zip(&self.positions) {
            *velocity += gain(*position);
        }
    }

    /// Pushes the body with a force in N throughout the next frame, spread by mass.
    pub fn apply_force(&mut self, force: DVec2) {
        self.apply_force_at(force, self.center());
    }

    /// Pushes the body with a force in N at `place` throughout the next frame, so that it moves and
    /// spins as a rigid one would.
    pub fn apply_force_at(&mut self, force: DVec2, place: DVec2) {
        let acceleration = self.rigid_response(force, place);
        self.pushes.resize(self.positions.len(), DVec2::ZERO);
        for (push, position) in self.pushes.iter_mut().zip(&self.positions) {
            *push += acceleration(*position);
        }
    }

    fn rigid_response(&self, load: DVec2, place: DVec2) -> impl Fn(DVec2) -> DVec2 + use<> {
        let (center, inertia) = (self.center(), self.inertia());
        let spin = if inertia > 0.0 { (place - center).perp_dot(load) / inertia } else { 0.0 };
        let linear = load / self.mass();
        move |position| linear + (position - center).perp() * spin
    }
}
