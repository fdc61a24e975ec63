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

use glam::{DMat2, DVec2};
use pbd2d_components::{Points, PointsMut, constraints::ShapeGroups};
use pbd2d_core::{Bodies, BodySystem, Mark, Role, Sketch, Step, World, params};

use crate::shared::{
    fit::Fit,
    inspect::{Errors, INKS},
};

params! {
    /// Pulls each group of points towards the best fit of its rest shape.
    pub struct ShapeMatching {}
}

impl BodySystem for ShapeMatching {
    type Parts = (&'static mut Points, &'static mut ShapeGroups);

    const ROLE: Role = Role::solver().serves(&["ShapeMatching"]).keeps_finite();

    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
        for (points, shape) in bodies {
            pull(points.arrays_mut(), shape, step);
        }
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

fn pull(points: PointsMut<'_>, shape: &mut ShapeGroups, step: &Step) {
    let ShapeGroups { groups, stiffness, compliance, beta, preserve_area, moved } = shape;
    let accumulates = step.passes() > 1 && *compliance > 0.0;
    if step.pass() == 0 || !accumulates {
        moved.clear();
    }
    if accumulates {
        moved.resize(groups.iter().map(|group| group.members.len()).sum(), DVec2::ZERO);
    }

    let mut moved = moved.iter_mut();
    for group in groups.iter() {
        let fit = Fit::of(&group.members, points.positions, points.masses, *beta > 0.0);
        let transform = fit.transform(*beta, *preserve_area);
        let softness = *compliance * step.inverse_dt_squared() * fit.mass;
        let share = *stiffness / (1.0 + softness);
        for &(point, offset) in &group.members {
            let position = &mut points.positions[point as usize];
            let mut unused = DVec2::ZERO;
            let moved = moved.next().unwrap_or(&mut unused);
            if points.inverse_masses[point as usize] > 0.0 {
                let shift =
                    (fit.center - *position + transform * offset - *moved * softness) * share;
                *moved += shift;
                *position += shift;
            }
        }
    }
}

/// The members, c and T of each group.
fn fits<'a>(
    points: &'a Points,
    shape: &'a ShapeGroups,
) -> impl Iterator<Item = (&'a [(u32, DVec2)], DVec2, DMat2)> {
    shape.groups.iter().map(|group| {
        let fit = Fit::of(&group.members, points.positions(), points.masses(), shape.beta > 0.0);
        (&group.members[..], fit.center, fit.transform(shape.beta, shape.preserve_area))
    })
}
