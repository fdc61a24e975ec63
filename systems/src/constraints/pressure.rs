//! The area A within a closed outline, against the area A* aimed at. With ⊥ a quarter turn
//! counter-clockwise:
//!
//! ```text
//! C = A − A*        ∇ᵢC = (pᵢ₋₁ − pᵢ₊₁)⊥/2        the pressure is λ/h²
//! ```
//!
//! A gas with the pressure P at A* keeps (λ/h² + P)·A = P·A* instead, which is a quadratic in Δλ.
//! Reads `Chambers` and writes `Points`, in the substep.

use fearless_simd::{Simd, prelude::*};
use glam::DVec2;
use pbd2d_components::body::{Points, PointsMut};
use pbd2d_components::constraints::{Chamber, Chambers, Implicit, Inflation, LANES};
use pbd2d_components::geometry::double_area_within;
use pbd2d_core::{Bodies, BodySystem, Role, Step, Without, Work, World, params};

use super::solver::bundle::{self, Member, Positions, Transposed};
use super::solver::measures::sum_over;
use super::solver::{Method, check_relaxation, strain};
use crate::body::Errors;
use crate::maths::simd::{self, Lanes, dispatch};

/// The most that one pass changes the area, as a share of the area at rest. The correction is linear,
/// and an outline that has collapsed or cannot reach its target would be flung about.
const LARGEST_CHANGE: f64 = 0.1;
/// The least that the sum of the squared gradients counts for, as a share of what it is for a circle.
const LEAST_WEIGHT: f64 = 0.25;
/// An outline with less than this share of its area at rest has been turned inside out.
const INVERTED: f64 = -0.25;

params! {
    /// Moves each closed outline along its normals, towards the area that it aims at.
    pub struct Pressure {
        /// As for the other constraints. Outlines hardly share points, and are always taken in turn.
        method: Method = Method::GaussSeidel,
        /// Multiplies each correction. From about 1.5 to 1.9, many passes converge sooner.
        relaxation: f64 = 1.0 => check_relaxation,
    }
}

impl BodySystem for Pressure {
    type Parts = (&'static mut Points, &'static mut Chambers, Without<Implicit>);

    const ROLE: Role = Role::solver().serves(&["Pressure"]).keeps_finite();

    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
        let level = simd::level(&bodies);
        let bodies = bodies.map(|(points, chambers, ())| (points, Inflation::of(chambers)));
        bundle::for_each(bodies, Inflation::is_shaped_as, |bundle| {
            for (_, all) in bundle.iter_mut() {
                all.multipliers.resize(all.chambers.len(), 0.0);
            }
            if Transposed::pays(bundle) {
                Transposed::with_room(
                    bundle[0].0.positions().len(),
                    |room| dispatch!(level, simd => inflate_bundle(simd, room, bundle, (step, self.relaxation))),
                );
            } else {
                for (points, all) in bundle {
                    dispatch!(level, simd => inflate_alone(simd, points, all, (step, self.relaxation)));
                }
            }
        });
    }

    /// A share of the area aimed at.
    fn error(&self, world: &World) -> Option<f64> {
        Errors::of_bodies(world, |errors, points, all| {
            areas(points, all).for_each(|[area, aim]| errors.add(strain(area, aim)))
        })
    }

    fn residual(&self, world: &World, dt: f64) -> Option<f64> {
        Errors::of_bodies(world, |errors, points, all: &Chambers| {
            let Inflation { compliance, gas, multipliers, .. } = Inflation::seen(all);
            for ([area, aim], total) in areas(points, all).zip(multipliers) {
                let pressure = total / (dt * dt);
                errors.add(strain(
                    gas.map_or(area + compliance * pressure, |outside| {
                        area * (1.0 + pressure / outside)
                    }),
                    aim,
                ));
            }
        })
    }

    fn work(&self, world: &World) -> Option<Work> {
        let mut all = world.ecs().query::<&Chambers>();
        Some(Work::new(
            all.iter().flat_map(Chambers::outlines).map(<[u32]>::len).reduce(|a, b| a + b)?,
            "points",
        ))
    }
}

/// A and A* of each outline.
fn areas(points: &Points, all: &Chambers) -> impl Iterator<Item = [f64; 2]> {
    let each = all.outlines().zip(all.rest_areas());
    each.map(|(outline, rest)| {
        [double_area_within(points.positions(), outline) / 2.0, all.ratio() * rest]
    })
}

/// C²/(2α), or for a gas P·(C − A*·ln(A/A*)).
pub(super) fn energy(world: &World) -> f64 {
    sum_over(world, |points, all: &Chambers| {
        let &Inflation { compliance, gas, .. } = Inflation::seen(all);
        let stored = |[area, aim]: [f64; 2]| match gas {
            Some(pressure) if area > 0.0 => pressure * (area - aim - aim * libm::log(area / aim)),
            None if compliance > 0.0 => (area - aim) * (area - aim) / (2.0 * compliance),
            _ => 0.0,
        };
        areas(points, all).map(stored).sum()
    })
}

struct Law {
    ratio: f64,
    softness: f64,
    /// P·h²
    gas: Option<f64>,
}

impl Law {
    #[inline]
    fn of(all: &Inflation, step: &Step) -> Self {
        Self {
            ratio: all.ratio,
            softness: all.compliance * step.inverse_dt_squared(),
            gas: all.gas.map(|pressure| pressure / step.inverse_dt_squared()),
        }
    }

    /// Δλ.
    #[inline]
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

#[inline(always)]
fn inflate_alone<S: Simd>(simd: S, points: &mut Points, all: &mut Inflation, pass: (&Step, f64)) {
    for index in 0..all.chambers.len() {
        let outline = &all.chambers[index].outline;
        // A bundle takes these arrays whatever it finds, and a body must fare the same alone.
        let PointsMut { positions, inverse_masses, .. } = points.arrays_for_own_forces();
        let measures = Measures::of(simd, positions, outline, inverse_masses);
        let Some(change) = measures.change(0, points, all, index, pass) else {
            return mirror(points);
        };
        let PointsMut { positions, inverse_masses, .. } = points.arrays_for_own_forces();
        shift(positions, Lanes::splat(simd, change), &all.chambers[index].outline, inverse_masses);
    }
}

#[inline(always)]
fn inflate_bundle<S: Simd>(
    simd: S,
    mut positions: Transposed<'_>,
    bundle: &mut [Member<'_, Inflation>],
    pass: (&Step, f64),
) {
    positions.load(simd, bundle);
    let mut inverted = [false; LANES];
    for index in 0..bundle[0].1.chambers.len() {
        let (outline, inverse_masses) =
            (&bundle[0].1.chambers[index].outline, bundle[0].0.inverse_masses());
        let measures = Measures::of(simd, &positions, outline, inverse_masses);
        let mut changes = [0.0; LANES];
        for (lane, (points, all)) in bundle.iter_mut().enumerate() {
            if !inverted[lane] {
                let change = measures.change(lane, points, all, index, pass);
                (changes[lane], inverted[lane]) = (change.unwrap_or(0.0), change.is_none());
            }
        }
        let (outline, inverse_masses) =
            (&bundle[0].1.chambers[index].outline, bundle[0].0.inverse_masses());
        shift(&mut positions, Lanes::load_array(simd, changes), outline, inverse_masses);
    }
    positions.store(simd, bundle);
    for ((points, _), _) in bundle.iter_mut().zip(inverted).filter(|(_, inverted)| *inverted) {
        mirror(points);
    }
}

/// A and Σ wᵢ|∇ᵢC|² in each lane, and Σ wᵢ.
struct Measures {
    areas: [f64; LANES],
    weights: [f64; LANES],
    mobility: f64,
}

impl Measures {
    #[inline(always)]
    fn of<S: Simd>(
        simd: S,
        positions: &(impl Positions + ?Sized),
        outline: &[u32],
        inverse_masses: &[f64],
    ) -> Self {
        let first = positions.get(simd, outline[0]);
        let (mut before, mut here) = (positions.get(simd, outline[outline.len() - 1]), first);
        let (mut areas, mut weights, mut mobility) =
            (Lanes::splat(simd, 0.0), Lanes::splat(simd, 0.0), 0.0);
        for (index, point) in outline.iter().enumerate() {
            let after = positions.get(simd, *outline.get(index + 1).unwrap_or(&outline[0]));
            let (across, w) = (before - after, inverse_masses[*point as usize]);
            areas += (here - first).cross(after - first);
            weights += across.dot(across) * w;
            mobility += w;
            (before, here) = (here, after);
        }
        Self { areas: (areas * 0.5).to_array(), weights: (weights * 0.25).to_array(), mobility }
    }

    /// Δλ for the chamber `index` of the body in this lane, which is added to its λ. `None` if the body
    /// is a free ring that is inside out.
    #[inline(always)]
    fn change(
        &self,
        lane: usize,
        points: &mut Points,
        all: &mut Inflation,
        index: usize,
        (step, relaxation): (&Step, f64),
    ) -> Option<f64> {
        let (Chamber { outline, area: rest }, area) = (&all.chambers[index], self.areas[lane]);
        if area < INVERTED * rest
            && outline.len() == points.masses().len()
            && points.pinned().is_empty()
        {
            all.multipliers[index] = 0.0;
            return None;
        }
        if self.mobility == 0.0 {
            return Some(0.0);
        }
        let squared_side = 4.0 * std::f64::consts::PI * rest / (outline.len() as f64).powi(2);
        let weight = self.weights[lane].max(LEAST_WEIGHT * self.mobility * squared_side);
        let most = LARGEST_CHANGE * rest / weight;
        let (law, total) =
            (Law::of(all, step), if step.pass() == 0 { 0.0 } else { all.multipliers[index] });
        let change =
            (relaxation * law.step(area, law.ratio * rest, weight, total)).max(-most).min(most);
        all.multipliers[index] = total + change;
        Some(change)
    }
}

/// Moves each point by wᵢ·∇ᵢC·Δλ, with the gradient that it had before any was moved.
#[inline(always)]
fn shift<S: Simd>(
    positions: &mut (impl Positions + ?Sized),
    changes: Lanes<S>,
    outline: &[u32],
    inverse_masses: &[f64],
) {
    let (simd, halves) = (changes.simd, changes * 0.5);
    let first = positions.get(simd, outline[0]);
    let (mut before, mut here) = (positions.get(simd, outline[outline.len() - 1]), first);
    for (index, point) in outline.iter().enumerate() {
        let after = match outline.get(index + 1) {
            Some(next) => positions.get(simd, *next),
            None => first,
        };
        positions.set(
            *point,
            here + (before - after).perp() * (halves * inverse_masses[*point as usize]),
        );
        (before, here) = (here, after);
    }
}

/// Turns a ring right side out by mirroring it in its long axis, which keeps its lengths, its momentum
/// and nearly its place. Pressure alone would shrink it into a knot.
#[cold]
fn mirror(points: &mut Points) {
    let (center, positions) = (points.center(), points.positions());
    // As complex numbers, the squares of the offsets add up to the square of the axis.
    let squares = positions.iter().map(|place| (*place - center).rotate(*place - center));
    let axis_squared = squares.sum::<DVec2>().normalize_or(DVec2::X);
    points.rearrange(|_, place| {
        center + axis_squared.rotate((place - center) * DVec2::new(1.0, -1.0))
    });
}
