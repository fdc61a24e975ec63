//! Meshless deformation, after Müller et al. 2005. With rest offsets r, the centre of mass c and the
//! transform T that fits best:
//!
//! ```text
//! p += k·(c + T·r − p)/(1 + a·M)
//! ```
//!
//! M is the group's mass, so a compliance does not depend on how finely the body is meshed. Locked
//! points weigh in with their real mass and stay where they are. Reads `ShapeGroups` and writes
//! `Points`, in the substep.

use fearless_simd::Simd;
use glam::{DMat2, DVec2};
use pbd2d_components::body::{Firmness, Points, PointsMut};
use pbd2d_components::constraints::{LANES, ShapeGroup, ShapeGroups};
use pbd2d_components::geometry::Fit;
use pbd2d_core::{Bodies, BodySystem, Mark, Role, Sketch, Step, Work, World, params};

use super::solver::bundle::{self, Member, Positions, Transposed};
use super::solver::measures::sum_over;
use super::solver::stretch::fit_group;
use super::solver::{Method, check_relaxation};
use crate::body::Errors;
use crate::ink::INKS;
use crate::maths::simd::{self, Vectors, dispatch};

params! {
    /// Pulls each group of points towards the best fit of its rest shape.
    pub struct ShapeMatching {
        /// How the constraints of a pass see each other's corrections.
        method: Method = Method::GaussSeidel,
        /// Multiplies each correction. From about 1.5 to 1.9, many passes converge sooner.
        relaxation: f64 = 1.0 => check_relaxation,
    }
}

impl BodySystem for ShapeMatching {
    type Parts = (&'static mut Points, &'static mut ShapeGroups);

    const ROLE: Role = Role::solver().serves(&["ShapeMatching"]).keeps_finite();

    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
        let level = simd::level(&bodies);
        bundle::for_each(bodies, ShapeGroups::acts_as, |bundle| {
            if let Some(share) = matched_share(bundle[0].0, bundle[0].1, step) {
                bundle.iter_mut().for_each(|(points, _)| points.hold(Firmness::Matched(share)));
            }
            let (points, shape) = &bundle[0];
            if Transposed::pays(bundle)
                && shape.beta == 0.0
                && shape.compliance == 0.0
                && self.method == Method::GaussSeidel
            {
                Transposed::with_room(
                    points.positions().len(),
                    |room| dispatch!(level, simd => pull_bundle(simd, room, bundle, self.relaxation)),
                );
            } else {
                bundle.iter_mut().for_each(|(points, shape)| {
                    self.pull(points.arrays_for_own_forces(), shape, step)
                });
            }
        });
    }

    /// The axes of each fit, and the goal of each point.
    fn reveal(&self, world: &World, _: Option<u32>, sketch: &mut Sketch) {
        for (points, shape) in &mut world.ecs().query::<(&Points, &ShapeGroups)>() {
            for (members, center, transform) in fits(points, shape) {
                let size = members.iter().map(|(_, offset)| offset.length()).fold(0.0, f64::max);
                for (axis, color) in [(transform.x_axis, INKS[4]), (transform.y_axis, INKS[2])] {
                    sketch.add(Mark::Line(center, center + axis * size / 2.0), color);
                }
                for (point, offset) in members {
                    let goal = center + transform * *offset;
                    sketch.add(Mark::Line(points.positions()[*point as usize], goal), INKS[5]);
                }
            }
        }
    }

    /// The distance of a point from its goal, in metres.
    fn error(&self, world: &World) -> Option<f64> {
        Errors::of_bodies(world, |errors, points, shape| {
            gaps(points, shape).for_each(|(_, gap, _)| errors.add(gap.length()))
        })
    }

    fn residual(&self, world: &World, dt: f64) -> Option<f64> {
        Errors::of_bodies(world, |errors, points, shape: &ShapeGroups| {
            let unmoved = std::iter::repeat(&DVec2::ZERO).take_while(|_| shape.compliance == 0.0);
            for ((point, gap, mass), moved) in
                gaps(points, shape).zip(shape.moved.iter().chain(unmoved))
            {
                if points.inverse_masses()[point] > 0.0 {
                    errors.add(gap.distance(*moved * (shape.compliance * mass / (dt * dt))));
                }
            }
        })
    }

    fn work(&self, world: &World) -> Option<Work> {
        let mut shapes = world.ecs().query::<&ShapeGroups>();
        let groups = shapes.iter().flat_map(|shape| shape.groups.iter());
        Some(Work::new(groups.map(|group| group.members.len()).reduce(|a, b| a + b)?, "points"))
    }
}

/// Σ m·|c + T·r − p|²/(2αM).
pub(super) fn energy(world: &World) -> f64 {
    sum_over(world, |points, shape: &ShapeGroups| {
        let gaps =
            gaps(points, shape).take_while(|_| shape.compliance > 0.0 && shape.stiffness > 0.0);
        gaps.map(|(point, gap, mass)| {
            points.masses()[point] * gap.length_squared() / (2.0 * shape.compliance * mass)
        })
        .sum()
    })
}

/// Each member of each group, with its way to its goal and M.
fn gaps<'a>(
    points: &'a Points,
    shape: &'a ShapeGroups,
) -> impl Iterator<Item = (usize, DVec2, f64)> {
    fits(points, shape).flat_map(move |(members, center, transform)| {
        let mass: f64 = members.iter().map(|(point, _)| points.masses()[*point as usize]).sum();
        members.iter().map(move |&(point, offset)| {
            (point as usize, center + transform * offset - points.positions()[point as usize], mass)
        })
    })
}

/// How much of a dent a pass takes out, if all the points are matched to one rigid shape.
fn matched_share(points: &Points, shape: &ShapeGroups, step: &Step) -> Option<f64> {
    let is_whole = |group: &ShapeGroup| group.members.len() == points.masses().len();
    (shape.beta == 0.0 && shape.groups.iter().any(is_whole)).then(|| match shape.compliance {
        0.0 => shape.stiffness,
        compliance => {
            shape.stiffness / (1.0 + compliance * step.inverse_dt_squared() * points.mass())
        }
    })
}

impl ShapeMatching {
    fn pull(&self, points: PointsMut<'_>, shape: &mut ShapeGroups, step: &Step) {
        let ShapeGroups { groups, stiffness, compliance, beta, preserve_area, moved, .. } = shape;
        let accumulates = (step.passes() > 1 || step.is_watched()) && *compliance > 0.0;
        if step.pass() == 0 || !accumulates {
            moved.clear();
        }
        if accumulates {
            moved.resize(groups.iter().map(|group| group.members.len()).sum(), DVec2::ZERO);
        }
        let is_jacobi = self.method == Method::Jacobi && groups.len() > 1;
        let starts = is_jacobi.then(|| points.positions.to_vec());
        let overlap = if is_jacobi { most_overlap(groups, points.masses.len()) } else { 1.0 };

        let mut moved = moved.iter_mut();
        for group in groups.iter() {
            let seen = starts.as_deref().unwrap_or(points.positions);
            let (fit, transform) =
                fit_group(&group.members, seen, points.masses, (*beta, *preserve_area));
            let [_, center] = fit.centers();
            let softness = *compliance * step.inverse_dt_squared() * fit.mass();
            let share = *stiffness * self.relaxation / (overlap + softness);
            for &(point, offset) in &group.members {
                let position = &mut points.positions[point as usize];
                let seen = starts.as_ref().map_or(*position, |starts| starts[point as usize]);
                let mut unused = DVec2::ZERO;
                let moved = moved.next().unwrap_or(&mut unused);
                if points.inverse_masses[point as usize] > 0.0 {
                    let shift = (center - seen + transform * offset - *moved * softness) * share;
                    *moved += shift;
                    *position += shift;
                }
            }
        }
    }
}

/// The most groups that any point is in. One weight for all keeps the momentum.
fn most_overlap(groups: &[ShapeGroup], points: usize) -> f64 {
    let mut counts = vec![0.0; points];
    groups
        .iter()
        .flat_map(|group| &group.members)
        .for_each(|(point, _)| counts[*point as usize] += 1.0);
    counts.into_iter().fold(1.0, f64::max)
}

/// The same for a bundle whose groups have neither β nor compliance, so that T = R.
#[inline(always)]
fn pull_bundle<S: Simd>(
    simd: S,
    mut positions: Transposed<'_>,
    bundle: &mut [Member<'_, ShapeGroups>],
    relaxation: f64,
) {
    positions.load(simd, bundle);
    let (points, shape) = &bundle[0];
    for group in shape.groups.iter() {
        let origin = positions.get(simd, group.members[0].0);
        let zero = Vectors::from_lanes(simd, [DVec2::ZERO; LANES]);
        // These are the sums of a `Fit`, with its rounding.
        let (mut mass, mut rest_sum, mut sum, mut moment) = (0.0, DVec2::ZERO, zero, [zero; 2]);
        for &(point, offset) in &group.members {
            let (own, rest) = (points.masses()[point as usize], offset - group.members[0].1);
            let weighted = (positions.get(simd, point) - origin) * own;
            (mass, rest_sum, sum) = (mass + own, rest_sum + rest * own, sum + weighted);
            moment = [moment[0] + weighted * rest.x, moment[1] + weighted * rest.y];
        }
        let moment = [moment[0] - sum * (rest_sum.x / mass), moment[1] - sum * (rest_sum.y / mass)];
        let center = origin + Vectors { x: sum.x / mass, y: sum.y / mass };
        let (mut headings, second) = (moment[0].to_lanes(), moment[1].to_lanes());
        for (first, second) in headings.iter_mut().zip(second) {
            *first = Fit::heading(DMat2::from_cols(*first, second));
        }
        let heading = Vectors::from_lanes(simd, headings);
        for &(point, offset) in &group.members {
            if points.inverse_masses()[point as usize] > 0.0 {
                let position = positions.get(simd, point);
                let turned = heading * offset.x + heading.perp() * offset.y;
                positions.set(
                    point,
                    position + (center - position + turned) * (shape.stiffness * relaxation),
                );
            }
        }
    }
    positions.store(simd, bundle);
}

/// The members, c and T of each group.
fn fits<'a>(
    points: &'a Points,
    shape: &'a ShapeGroups,
) -> impl Iterator<Item = (&'a [(u32, DVec2)], DVec2, DMat2)> {
    shape.groups.iter().map(|group| {
        let freedom = (shape.beta, shape.preserve_area);
        let (fit, transform) =
            fit_group(&group.members, points.positions(), points.masses(), freedom);
        (&group.members[..], fit.centers()[1], transform)
    })
}
