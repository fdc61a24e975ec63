//! The load on each bond of an assembly.
//!
//! What holding the shape does to the parts on one side of a bond must have come through that bond,
//! or else from locks on that side. Locked points share what they carry as equal springs would.

use glam::DVec2;
use pbd2d_components::bonds::{Assembly, Bonds};
use pbd2d_components::geometry::Pose;

/// A force, with its torque about some origin.
#[derive(Clone, Copy, Default)]
pub struct Wrench {
    pub force: DVec2,
    pub torque: f64,
}

impl Wrench {
    #[inline]
    pub fn at(place: DVec2, force: DVec2) -> Self {
        Self { force, torque: place.perp_dot(force) }
    }

    fn torque_about(self, place: DVec2) -> f64 {
        self.torque - place.perp_dot(self.force)
    }
}

impl std::ops::AddAssign for Wrench {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.force += other.force;
        self.torque += other.torque;
    }
}

/// Scratch space for one assembly. Places are relative to its origin, along the world's axes.
pub struct Loads {
    /// For each part, what this pass has done to it.
    pushes: Vec<Wrench>,
    /// The part and the place of each hard-locked point.
    pins: Vec<(usize, DVec2)>,
    /// For each part, what its bond has exerted on it in this frame, about the guest point.
    carried: Vec<Wrench>,
}

impl Loads {
    pub fn new(assembly: &Assembly) -> Self {
        let zeros = vec![Wrench::default(); assembly.parts.len()];
        Self { pushes: zeros.clone(), pins: Vec::new(), carried: zeros }
    }

    pub fn restart(&mut self) {
        self.carried.fill(Wrench::default());
    }

    pub fn begin_pass(&mut self) {
        self.pushes.fill(Wrench::default());
        self.pins.clear();
    }

    pub fn note_push(&mut self, part: usize, push: Wrench) {
        self.pushes[part] = push;
    }

    pub fn note_pin(&mut self, part: usize, place: DVec2) {
        self.pins.push((part, place));
    }

    /// Adds this pass to the frame's loads. `scale` turns a push into its share of the mean force.
    pub fn end_pass(&mut self, assembly: &Assembly, pose: Pose, is_clamped: bool, scale: f64) {
        if !self.pins.is_empty() {
            self.discount_pins(is_clamped);
        }
        for (index, part) in assembly.parts.iter().enumerate().rev() {
            let Some((parent, _, place)) = part.joint else { continue };
            let beyond = self.pushes[index];
            self.pushes[parent] += beyond;
            let torque = beyond.torque_about(pose.turn(place)) * scale;
            self.carried[index] += Wrench { force: beyond.force * scale, torque };
        }
    }

    /// Takes from each part's push what its own locks have supplied.
    fn discount_pins(&mut self, is_clamped: bool) {
        let mut total = Wrench::default();
        self.pushes.iter().for_each(|push| total += *push);
        let (places, count) = (self.pins.iter().map(|pin| pin.1), self.pins.len() as f64);
        let middle = places.clone().sum::<DVec2>() / count;
        let spread: f64 = places.map(|place| place.distance_squared(middle)).sum();
        let twist =
            if is_clamped && spread > 0.0 { total.torque_about(middle) / spread } else { 0.0 };
        for &(part, place) in &self.pins {
            let supplied = total.force / count + (place - middle).perp() * twist;
            self.pushes[part] += Wrench::at(place, -supplied);
        }
    }

    /// Hands the frame's loads to the bonds.
    pub fn report(&self, assembly: &Assembly, bonds: &mut Bonds) {
        for (part, load) in assembly.parts.iter().zip(&self.carried) {
            if let Some((_, guest, _)) = part.joint {
                let sign = if guest.body == part.body { 1.0 } else { -1.0 };
                bonds.set_load(guest, load.force * sign, load.torque * sign);
            }
        }
    }
}
