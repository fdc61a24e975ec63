//! One triangle of a solid. With the gradients gᵢ of its shape, and products of complex numbers,
//!
//! ```text
//! S = Σ pᵢ·gᵢ        Z = Σ pᵢ·ḡᵢ        J = (|Z|² − |S|²)/4        E = (kₛ·|S|² + kᵥ·(J − 1)²)/2
//! ```
//!
//! S is its shear and J the ratio of its area, and E is the energy of `Elastic`. Only J is not linear. As with a bar, the
//! geometric stiffness takes the pressure q = kᵥ·(J − 1) that the last iteration has solved for.

use glam::{DMat2, DVec2};

use super::Node;
use super::bar::{DIRECTION_TOLERANCE, Verdict};
use super::complex::{conjugate, outer, turning};
use crate::maths::sparse::{Block, Equations};

#[derive(Clone, Copy, Default)]
pub struct Triangle {
    pub corners: [u32; 3],
    gradients: [DVec2; 3],
    /// kₛ and kᵥ, in J.
    stiffness: [f64; 2],
    /// The J that it aims at, and the error in that which is accepted.
    rest: f64,
    tolerance: f64,
    /// The S and the J at which this solve finds it without stress.
    aim: (DVec2, f64),
    shear: DVec2,
    turn: DVec2,
    pressure: f64,
    /// What the matrix has of E's second derivatives by S and by Z, without the part of ∇J.
    curvature: [f64; 2],
}

impl Triangle {
    /// The inverse of its sides is that of the shape in which J is 1.
    #[inline]
    pub fn new(
        corners: [u32; 3],
        inverse_sides: DMat2,
        stiffness: [f64; 2],
        rest: f64,
        tolerance: f64,
    ) -> Self {
        let [second, third] = [inverse_sides.row(0), inverse_sides.row(1)];
        Self {
            corners,
            gradients: [-second - third, second, third],
            stiffness,
            rest,
            tolerance,
            ..Self::default()
        }
    }

    pub(super) fn pairs(&self) -> [[u32; 2]; 3] {
        let [a, b, c] = self.corners;
        [[a, b], [b, c], [c, a]]
    }

    /// S and Z.
    #[inline(always)]
    fn parts(&self, place: impl Fn(usize) -> DVec2) -> (DVec2, DVec2) {
        let ([a, b, c], [_, g, h]) = (self.corners, self.gradients);
        let (u, v) = (place(b as usize) - place(a as usize), place(c as usize) - place(a as usize));
        (u.rotate(g) + v.rotate(h), u.rotate(conjugate(g)) + v.rotate(conjugate(h)))
    }

    #[inline(always)]
    fn ratio(&self) -> f64 {
        (self.turn.length_squared() - self.shear.length_squared()) / 4.0
    }

    /// ∇ᵢJ.
    #[inline(always)]
    fn swelling(&self) -> [DVec2; 3] {
        let of = |g: DVec2| (self.turn.rotate(g) - self.shear.rotate(conjugate(g))) / 2.0;
        [of(self.gradients[0]), of(self.gradients[1]), of(self.gradients[2])]
    }

    /// Begins a solve from the first guess. With `keeps_shape`, that counts as its rest.
    #[inline(always)]
    pub(super) fn begin(&mut self, nodes: &[Node], positions: &[DVec2], keeps_shape: bool) {
        // The guess is off by the square of its turn, which would give a stiff solid a wild pressure.
        (self.shear, self.turn) = self.parts(|node| nodes[node].position);
        let is_known = self.stiffness[0] > 0.0 && !keeps_shape;
        self.pressure = if is_known { self.stiffness[1] * (self.ratio() - self.rest) } else { 0.0 };
        (self.shear, self.turn) = self.parts(|node| positions[node]);
        self.aim = if keeps_shape { (self.shear, self.ratio()) } else { (DVec2::ZERO, self.rest) };
    }

    /// With `is_convex`, what would make the matrix indefinite is left out.
    #[inline(always)]
    pub(super) fn assemble(&mut self, pair: usize, is_convex: bool, equations: &mut Equations) {
        let ([k_s, k_v], least) = (self.stiffness, if is_convex { 0.0 } else { f64::NEG_INFINITY });
        self.curvature = [(k_s - self.pressure / 2.0).max(least), (self.pressure / 2.0).max(least)];
        let ([c_s, c_z], g, swelling) = (self.curvature, self.gradients, self.swelling());
        let (stress, pressure) =
            ((self.shear - self.aim.0) * k_s, k_v * (self.ratio() - self.aim.1));
        let block = |i: usize, j: usize| {
            turning(DVec2::new((c_s + c_z) * g[i].dot(g[j]), (c_s - c_z) * g[i].perp_dot(g[j])))
                + outer(swelling[i] * k_v, swelling[j])
        };
        for (corner, next) in [(0, 1), (1, 2), (2, 0)] {
            let force = -stress.rotate(conjugate(g[corner])) - swelling[corner] * pressure;
            equations.add_at(self.corners[corner], Block::of(block(corner, corner)), force);
            equations.add_between(pair + corner, block(corner, next));
        }
    }

    /// Follows the points, which have moved by `shifts`. `trifle` is as for a bar.
    #[inline(always)]
    pub(super) fn update(&mut self, positions: &[DVec2], shifts: &[DVec2], trifle: f64) -> Verdict {
        let ((sheared, turned), [k_s, k_v]) = (self.parts(|node| shifts[node]), self.stiffness);
        let foreseen = self.ratio() + (self.turn.dot(turned) - self.shear.dot(sheared)) / 2.0;
        self.pressure = k_v * (foreseen - self.aim.1);
        (self.shear, self.turn) = self.parts(|node| positions[node]);
        let false_stress =
            ((self.curvature[0] - k_s + self.pressure / 2.0) * sheared).abs().element_sum()
                + ((self.curvature[1] - self.pressure / 2.0) * turned).abs().element_sum();
        let stress = self.pressure.abs() + k_s * self.shear.abs().element_sum();
        let is_exact = (self.ratio() - foreseen).abs() <= self.tolerance
            && false_stress
                <= DIRECTION_TOLERANCE * stress
                    + trifle * self.tolerance / self.gradients[0].length_squared();
        if is_exact { Verdict::Converged } else { Verdict::Inexact }
    }

    /// One visit of relaxation. `softness` turns a compliance into an inverse mass.
    pub(super) fn relax(&mut self, nodes: &mut [Node], softness: f64) {
        let (w, g) =
            (self.corners.map(|corner| nodes[corner as usize].inverse_mass()), self.gradients);
        let weight = |gradients: [DVec2; 3], k: f64| {
            (0..3).map(|i| w[i] * gradients[i].length_squared()).sum::<f64>() + softness / k
        };
        let change = self.parts(|node| nodes[node].position).0 / weight(g, self.stiffness[0]);
        (0..3).for_each(|i| {
            nodes[self.corners[i] as usize].position -= change.rotate(conjugate(g[i])) * w[i]
        });
        (self.shear, self.turn) = self.parts(|node| nodes[node].position);
        let swelling = self.swelling();
        let change =
            (self.ratio() - self.rest).clamp(-0.5, 0.5) / weight(swelling, self.stiffness[1]);
        (0..3).for_each(|i| {
            nodes[self.corners[i] as usize].position -= swelling[i] * (change * w[i])
        });
    }
}
