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

use fearless_simd::{Simd, dispatch};
use glam::{DMat2, DVec2};
use pbd2d_components::body::{Firmness, Points, PointsMut};
use pbd2d_components::constraints::{LANES, ShapeGroup, ShapeGroups};
use pbd2d_components::geometry::Fit;
use pbd2d_core::{Bodies, BodySystem, Mark, Role, Sketch, Step, World, params};

use super::solver::bundle::{self, Member, Positions, Transposed};
use super::solver::stretch::fit_group;
use crate::body::Errors;
use crate::ink::INKS;
use crate::maths::simd::{self, Vectors};

params! {
    /// Pulls each group of points towards the best fit of its rest shape.
    pub struct ShapeMatching {}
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
            if Transposed::pays(bundle) && shape.beta == 0.0 && shape.compliance == 0.0 {
                Transposed::with_room(
                    points.positions().len(),
                    |room| dispatch!(level, simd => pull_bundle(simd, room, bundle)),
                );
            } else {
                bundle
                    .iter_mut()
                    .for_each(|(points, shape)| pull(points.arrays_for_own_forces(), shape, step));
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
        Errors::of_bodies(world, |errors, points, shape: &ShapeGroups| {
            for (members, center, transform) in fits(points, shape) {
                for (point, offset) in members {
                    errors.add(
                        points.positions()[*point as usize].distance(center + transform * *offset),
                    );
                }
            }
        })
    }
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

fn pull(points: PointsMut<'_>, shape: &mut ShapeGroups, step: &Step) {
    let ShapeGroups { groups, stiffness, compliance, beta, preserve_area, moved, .. } = shape;
    let accumulates = step.passes() > 1 && *compliance > 0.0;
    if step.pass() == 0 || !accumulates {
        moved.clear();
    }
    if accumulates {
        moved.resize(groups.iter().map(|group| group.members.len()).sum(), DVec2::ZERO);
    }

    let mut moved = moved.iter_mut();
    for group in groups.iter() {
        let (fit, transform) =
            fit_group(&group.members, points.positions, points.masses, (*beta, *preserve_area));
        let [_, center] = fit.centers();
        let softness = *compliance * step.inverse_dt_squared() * fit.mass();
        let share = *stiffness / (1.0 + softness);
        for &(point, offset) in &group.members {
            let position = &mut points.positions[point as usize];
            let mut unused = DVec2::ZERO;
            let moved = moved.next().unwrap_or(&mut unused);
            if points.inverse_masses[point as usize] > 0.0 {
                let shift = (center - *position + transform * offset - *moved * softness) * share;
                *moved += shift;
                *position += shift;
            }
        }
    }
}

/// The same for a bundle whose groups have neither β nor compliance, so that T = R.
#[inline(always)]
fn pull_bundle<S: Simd>(
    simd: S,
    mut positions: Transposed<'_>,
    bundle: &mut [Member<'_, ShapeGroups>],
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
                positions.set(point, position + (center - position + turned) * shape.stiffness);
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
