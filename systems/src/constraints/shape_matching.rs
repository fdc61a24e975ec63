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

use glam::DVec2;
use pbd2d_components::{Points, PointsMut, constraints::ShapeGroups};
use pbd2d_core::{Bodies, BodySystem, Role, Step, params};

use crate::shared::fit::Fit;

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
