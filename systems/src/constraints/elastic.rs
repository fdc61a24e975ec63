//! Stable Neo-Hookean triangles in plane stress. With the deformation gradient F = Σ pᵢ gᵢᵀ, the rest
//! area A and the Lamé parameters μ = E/(2 + 2ν) and λ + μ = E/(2 − 2ν), the energy is that of three
//! constraints:
//!
//! ```text
//! F₀₀ − F₁₁  and  F₀₁ + F₁₀     with the compliance 1/(μA)
//! det F − 1                     with the compliance 1/((λ + μ)A)
//! ```
//!
//! Each vanishes at rest, which the two constraints of Macklin and Müller 2021 do not, so none has to
//! balance another, and stiff solids stay stable. The first two are the parts of the complex number
//! Σ pᵢ·gᵢ. Their gradients are orthogonal, so they are solved at once.
//!
//! Reads the `Elastic` constraints and writes `Points`, in the substep.

use fearless_simd::{Simd, prelude::*};
use pbd2d_components::body::Points;
use pbd2d_components::constraints::{self, Constraints, ElasticTriangle, Implicit, LANES};
use pbd2d_components::geometry::sides;
use pbd2d_core::{Bodies, BodySystem, Role, Step, Without, World, params};

use super::solver::lanes::for_each_batch;
use super::solver::measures::{Gauge, Row, measured_by};
use super::solver::pass::for_each_run;
use super::solver::runs::{Response, Run, Sweep};
use super::solver::xpbd::{Kernel, Multiplier};
use super::solver::{Method, area::Area, bracing, check_relaxation};
use crate::maths::simd::{self, Lanes, Vectors, dispatch};

/// The constraints of a triangle.
const ROWS: usize = 3;

/// Its error is the length of the three constraints as a vector, which is a strain.
pub(super) const GAUGE: Gauge<constraints::Elastic, 3, ElasticTriangle, ROWS> =
    Gauge::new(|corners, ElasticTriangle { inverse_sides, poisson }| {
        let (f, scale) = (sides(corners) * inverse_sides, inverse_sides.determinant());
        let shear = |error| Row { error, softness: 4.0 * scale * (1.0 + poisson), unit: 1.0 };
        let rest = if scale == 0.0 { 0.0 } else { 1.0 / scale };
        let swelling = Row {
            error: (f.determinant() - 1.0) * rest,
            softness: 4.0 * rest * (1.0 - poisson),
            unit: rest,
        };
        [shear(f.x_axis.x - f.y_axis.y), shear(f.x_axis.y + f.y_axis.x), swelling]
    });

params! {
    /// Moves the corners of each elastic triangle as its stress would.
    pub struct Elastic {
        /// Whether a pass comes back through the constraints in reverse, so that their order favours no side.
        both_ways: bool = false,
        /// How the constraints of a pass see each other's corrections.
        method: Method = Method::GaussSeidel,
        /// Multiplies each correction. From about 1.5 to 1.9, many passes converge sooner.
        relaxation: f64 = 1.0 => check_relaxation,
    }
}

impl BodySystem for Elastic {
    type Parts = (
        &'static mut Points,
        &'static mut Constraints<constraints::Elastic, 3, ElasticTriangle>,
        Without<Implicit>,
    );

    const ROLE: Role = Role::solver().serves(&["Elastic"]).keeps_finite();

    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
        let level = simd::level(&bodies);
        for (points, triangles, ()) in bodies {
            points.hold(bracing(points, Response::of(triangles, step, Sweep::ONCE)[0]));
            let solve = |run: Run<'_, 3, _>| dispatch!(level, simd => solve(simd, run));
            let sweep = Sweep { rows: ROWS, ..Sweep::over(triangles, self.both_ways) }
                .by(self.method, self.relaxation);
            for_each_run(points.arrays_for_own_forces(), triangles, step, sweep, solve);
        }
    }

    measured_by!(GAUGE);
}

#[inline(always)]
fn solve<S: Simd>(simd: S, run: Run<'_, 3, ElasticTriangle>) {
    let order = run.order();
    let Run { positions, inverse_masses, batches, multipliers, response, sweep, .. } = run;
    for_each_batch(
        simd,
        (batches, order),
        (positions, inverse_masses),
        #[inline(always)]
        |index, p, w| {
            let totals = multipliers.iter_mut().skip(index * ROWS);
            project(simd, (p, w), &batches[index].rest, totals, (response, sweep));
        },
    );
}

#[inline(always)]
fn project<'a, S: Simd>(
    simd: S,
    (p, w): (&mut [Vectors<S>; 3], [Lanes<S>; 3]),
    rest: &[ElasticTriangle; LANES],
    mut totals: impl Iterator<Item = &'a mut [f64; LANES]>,
    (response, sweep): (Response, Sweep),
) {
    let (zero, one) = (Lanes::splat(simd, 0.0), Lanes::splat(simd, 1.0));
    let (g, poisson) = unpack(simd, rest);

    // A flat triangle has no gradients, and so moves nothing.
    let inverse_area = g[1].cross(g[2]) * 2.0;
    let softness = inverse_area * (2.0 * response.softness);
    let shear_softness = softness * (one + poisson);
    let shear = (p[1] - p[0]).rotate(g[1]) + (p[2] - p[0]).rotate(g[2]);
    let weight = w[0] * g[0].dot(g[0]) + w[1] * g[1].dot(g[1]) + w[2] * g[2].dot(g[2]);
    let change = Vectors {
        x: Multiplier::new(sweep.relaxation, shear_softness, totals.next())
            .step(shear.x, weight, one),
        y: Multiplier::new(sweep.relaxation, shear_softness, totals.next())
            .step(shear.y, weight, one),
    };
    let before = *p;
    for corner in 0..3 {
        let conjugate = Vectors { x: g[corner].x, y: -g[corner].y };
        p[corner] = p[corner] + change.rotate(conjugate) * w[corner];
    }

    // det F − 1 is the constraint on twice the area, divided by 2A.
    let is_flat = inverse_area.simd_eq(zero);
    let double_area = is_flat.select(zero, one * 2.0 / inverse_area);
    let area_softness = softness * (one - poisson) * double_area * double_area;
    let w = [is_flat.select(zero, w[0]), is_flat.select(zero, w[1]), is_flat.select(zero, w[2])];
    let multiplier = Multiplier::new(sweep.relaxation, area_softness, totals.next());
    if sweep.method == Method::Jacobi {
        // No constraint sees what another has done in the same pass.
        let mut alone = before;
        Area::project(&mut alone, w, double_area, multiplier);
        for corner in 0..3 {
            p[corner] = p[corner] + (alone[corner] - before[corner]);
        }
    } else {
        Area::project(p, w, double_area, multiplier);
    }
}

/// gᵢ and ν.
#[inline(always)]
fn unpack<S: Simd>(simd: S, rest: &[ElasticTriangle; LANES]) -> ([Vectors<S>; 3], Lanes<S>) {
    let mut numbers = [[0.0; LANES]; 5];
    for (lane, ElasticTriangle { inverse_sides, poisson }) in rest.iter().enumerate() {
        [numbers[0][lane], numbers[2][lane]] = inverse_sides.x_axis.to_array();
        [numbers[1][lane], numbers[3][lane]] = inverse_sides.y_axis.to_array();
        numbers[4][lane] = *poisson;
    }
    let second =
        Vectors { x: Lanes::load_array(simd, numbers[0]), y: Lanes::load_array(simd, numbers[1]) };
    let third =
        Vectors { x: Lanes::load_array(simd, numbers[2]), y: Lanes::load_array(simd, numbers[3]) };
    let first = Vectors { x: -second.x - third.x, y: -second.y - third.y };
    ([first, second, third], Lanes::load_array(simd, numbers[4]))
}
