//! The velocity update of Müller et al. 2007:
//!
//! ```text
//! v = (p − q)/h
//! ```
//!
//! Writes `Points`. It closes the substep.

use fearless_simd::{Simd, f64x4, prelude::*};
use glam::DVec2;
use pbd2d_components::body::{Points, SelfIntegrating};
use pbd2d_core::{Bodies, BodySystem, Mark, Role, Sketch, Stage, Step, Without, World, params};

use crate::ink::INKS;
use crate::maths::simd::{self, dispatch, in_pairs};

params! {
    /// Derives each point's velocity from how far it has moved in the substep.
    pub struct StepEnd {}
}

impl BodySystem for StepEnd {
    type Parts = (&'static mut Points, Without<SelfIntegrating>);

    const ROLE: Role = Role::new().stages(&[Stage::Substep]).needs(&["StepStart"]).keeps_finite();

    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
        let (level, inverse_h) = (simd::level(&bodies), step.inverse_dt());
        for (points, ()) in bodies {
            super::for_each_partition(
                points,
                step,
                |chunk| dispatch!(level, simd => differentiate(simd, chunk, inverse_h)),
            );
            points.expire_pins();
        }
    }

    /// How far each point would go in a tenth of a second.
    fn reveal(&self, world: &World, _: Option<u32>, sketch: &mut Sketch) {
        for points in &mut world.ecs().query::<&Points>() {
            for (place, velocity) in points.positions().iter().zip(points.velocities()) {
                sketch.add(Mark::Line(*place, *place + *velocity / 10.0), INKS[1]);
            }
        }
    }
}

#[inline(always)]
fn differentiate<S: Simd>(simd: S, [p, q, v]: [&mut [DVec2]; 3], inverse_h: f64) {
    let [(p, odd_p), (q, odd_q), (v, odd_v)] = [in_pairs(p), in_pairs(q), in_pairs(v)];
    for ((p, q), v) in p.iter().zip(q).zip(v) {
        ((f64x4::load_array(simd, *p) - f64x4::load_array(simd, *q)) * inverse_h).store_array(v);
    }
    if let (Some(p), Some(q), Some(v)) = (odd_p, odd_q, odd_v) {
        *v = (*p - *q) * inverse_h;
    }
}
