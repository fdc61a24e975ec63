//! Semi-implicit Euler, as in Müller et al. 2007:
//!
//! ```text
//! v += (g − γv)·h        q = p        p += v·h
//! ```
//!
//! g and γ are the world's plus the body's. Reads `Dynamics` and `Physics`, writes `Points`.
//! It opens the substep.

use fearless_simd::{Simd, f64x4, prelude::*};
use glam::DVec2;
use pbd2d_components::body::{Dynamics, Points, PointsMut, SelfIntegrating, mark_predicted};
use pbd2d_components::settings::Physics;
use pbd2d_core::{Bodies, BodySystem, Mark, Role, Sketch, Stage, Step, Without, World, params};

use crate::ink::INKS;
use crate::maths::simd::{self, dispatch, in_pairs};

params! {
    /// Applies gravity, forces and damping, and moves each point on by its velocity.
    pub struct StepStart {}
}

impl BodySystem for StepStart {
    type Parts = (&'static mut Points, &'static Dynamics, Without<SelfIntegrating>);

    const ROLE: Role = Role::new()
        .stages(&[Stage::Substep])
        .serves(&["Body"])
        .needs(&["StepEnd"])
        .before(&["StepEnd"])
        .keeps_finite();

    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
        let (physics, level, h) = (Physics::seen_by(&bodies), simd::level(&bodies), step.dt());
        let gravity = physics.effective_gravity();
        for (points, dynamics, ()) in bodies {
            let kept = dynamics.kept_by_damping(&physics, h);
            let gained = (gravity + dynamics.acceleration) * h;
            points
                .spend_pushes(dynamics.time_before_damping(&physics, h), step.substeps_left() == 1);
            super::for_each_partition(
                points,
                step,
                |chunk| dispatch!(level, simd => advance(simd, chunk, kept, gained, h)),
            );

            // Putting the few pinned points back is cheaper than testing every point.
            let PointsMut { positions, previous, velocities, pinned, .. } = points.arrays_mut();
            for point in pinned.iter().map(|point| *point as usize) {
                (positions[point], velocities[point]) = (previous[point], DVec2::ZERO);
            }
            mark_predicted(points);
        }
    }

    /// The points.
    fn reveal(&self, world: &World, _: Option<u32>, sketch: &mut Sketch) {
        for points in &mut world.ecs().query::<&Points>() {
            points.positions().iter().for_each(|place| sketch.add(Mark::Dot(*place), INKS[0]));
        }
    }
}

#[inline(always)]
fn advance<S: Simd>(simd: S, [p, q, v]: [&mut [DVec2]; 3], kept: f64, gained: DVec2, h: f64) {
    let [(p, odd_p), (q, odd_q), (v, odd_v)] = [in_pairs(p), in_pairs(q), in_pairs(v)];
    let wide_gained = f64x4::load_array(simd, [gained.x, gained.y, gained.x, gained.y]);
    for ((p, q), v) in p.iter_mut().zip(q).zip(v) {
        let (position, velocity) =
            (f64x4::load_array(simd, *p), f64x4::load_array(simd, *v) * kept + wide_gained);
        velocity.store_array(v);
        position.store_array(q);
        (position + velocity * h).store_array(p);
    }
    if let (Some(p), Some(q), Some(v)) = (odd_p, odd_q, odd_v) {
        *v = *v * kept + gained;
        *q = *p;
        *p += *v * h;
    }
}
