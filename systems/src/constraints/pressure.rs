//! The area A within a closed outline, against the area A* aimed at. With ⊥ a quarter turn
//! counter-clockwise:
//!
//! ```text
//! C = A − A*        ∇ᵢC = (pᵢ₋₁ − pᵢ₊₁)⊥/2        the pressure is λ/h²
//! ```
//!
//! A gas with the pressure P at A* keeps (λ/h² + P)·A = P·A* instead, which is a quadratic in Δλ.
//! Reads `Chambers` and writes `Points`, in the substep.

use glam::DVec2;
use pbd2d_components::{
    Points, PointsMut,
    constraints::{Chamber, Chambers},
    geometry::double_area_within,
};
use pbd2d_core::{Bodies, BodySystem, Role, Step, World, params};

use crate::shared::inspect::{Errors, strain};

/// The most that one pass changes the area, as a share of the area at rest. The correction is linear,
/// and an outline that has collapsed or cannot reach its target would be flung about.
const LARGEST_CHANGE: f64 = 0.1;
/// The least that the sum of the squared gradients counts for, as a share of what it is for a circle.
const LEAST_WEIGHT: f64 = 0.25;
/// An outline with less than this share of its area at rest has been turned inside out.
const INVERTED: f64 = -0.25;

params! {
    /// Moves each closed outline along its normals, towards the area that it aims at.
    pub struct Pressure {}
}

impl BodySystem for Pressure {
    type Parts = (&'static mut Points, &'static mut Chambers);

    const ROLE: Role = Role::solver().serves(&["Pressure"]).keeps_finite();

    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
        for (points, all) in bodies {
            let law = Law {
                ratio: all.ratio(),
                softness: all.compliance * step.inverse_dt_squared(),
                gas: all.gas.map(|pressure| pressure / step.inverse_dt_squared()),
            };
            if step.pass() == 0 {
                all.multipliers.clear();
            }
            all.multipliers.resize(all.chambers.len(), 0.0);
            for (chamber, total) in all.chambers.iter().zip(&mut all.multipliers) {
                inflate(points.arrays_mut(), chamber, &law, total);
            }
        }
    }

    /// A share of the area aimed at.
    fn error(&self, world: &World) -> Option<f64> {
        Errors::of_bodies(world, |errors, points, all: &Chambers| {
            for Chamber { outline, area } in all.chambers.iter() {
                errors.add(strain(
                    double_area_within(points.positions(), outline) / 2.0,
                    all.ratio() * area,
                ));
            }
        })
    }
}

struct Law {
    ratio: f64,
    softness: f64,
    /// P·h²
    gas: Option<f64>,
}

impl Law {
    /// Δλ.
    fn step(&self, area: f64, target: f64, weight: f64, total: f64) -> f64 {
        let Some(outside) = self.gas else {
            return (target - area - self.softness * total) / (weight + self.softness);
        };
        // The larger root, in whichever form does not cancel.
        let inside = outside + total;
        let (linear, constant) = (area + weight * inside, inside * area - outside * target);
        let root = (linear * linear - 4.0 * weight * constant).max(0.0).sqrt();
        if linear > 0.0 {
            -2.0 * constant / (linear + root)
        } else {
            (root - linear) / (2.0 * weight)
        }
    }
}

fn inflate(points: PointsMut<'_>, chamber: &Chamber, law: &Law, total: &mut f64) {
    let outline = &chamber.outline[..];
    let area = double_area_within(points.positions, outline) / 2.0;
    let is_free = || outline.len() == points.positions.len() && points.pinned.is_empty();
    if area < INVERTED * chamber.area && is_free() {
        return mirror(points);
    }
    let PointsMut { positions, inverse_masses, .. } = points;
    let (mut weight, mut mobility) = (0.0, 0.0);
    around(positions, outline, |point, _, gradient| {
        weight += inverse_masses[point] * gradient.length_squared();
        mobility += inverse_masses[point];
    });
    if mobility == 0.0 {
        return;
    }
    let squared_side = 4.0 * std::f64::consts::PI * chamber.area / (outline.len() as f64).powi(2);
    let weight = weight.max(LEAST_WEIGHT * mobility * squared_side);
    let most = LARGEST_CHANGE * chamber.area / weight;
    let change = law.step(area, law.ratio * chamber.area, weight, *total).max(-most).min(most);
    *total += change;
    around(positions, outline, |point, position, gradient| {
        *position += gradient * (change * inverse_masses[point]);
    });
}

/// Visits each point of an outline with the gradient that it had before any was moved.
#[inline(always)]
fn around(
    positions: &mut [DVec2],
    outline: &[u32],
    mut visit: impl FnMut(usize, &mut DVec2, DVec2),
) {
    let first = positions[outline[0] as usize];
    let mut before = positions[outline[outline.len() - 1] as usize];
    for (index, point) in outline.iter().map(|point| *point as usize).enumerate() {
        let after = outline.get(index + 1).map_or(first, |next| positions[*next as usize]);
        let gradient = (before - after).perp() / 2.0;
        before = positions[point];
        visit(point, &mut positions[point], gradient);
    }
}

/// Turns a ring right side out by mirroring it in its long axis, which keeps its lengths, its momentum
/// and nearly its place. Pressure alone would shrink it into a knot.
#[cold]
fn mirror(points: PointsMut<'_>) {
    let PointsMut { positions, previous, masses, .. } = points;
    let moment: DVec2 = positions.iter().zip(masses).map(|(place, mass)| *place * *mass).sum();
    let center = moment / masses.iter().sum::<f64>();
    // As complex numbers, the squares of the offsets add up to the square of the axis.
    let squares = positions.iter().map(|place| (*place - center).rotate(*place - center));
    let axis_squared = squares.sum::<DVec2>().normalize_or(DVec2::X);
    for (place, start) in positions.iter_mut().zip(previous) {
        let shift =
            center + axis_squared.rotate((*place - center) * DVec2::new(1.0, -1.0)) - *place;
        (*place, *start) = (*place + shift, *start + shift);
    }
}
