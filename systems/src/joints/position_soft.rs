//! Soft locks: XPBD on C = p − target, in vector form.
//!
//! ```text
//! Δλ = −k·(p − target + a·λ)/(w + a)        p += w·Δλ
//! ```
//!
//! Reads `Locks` and writes `Points`, in the substep. A `Delegated` body gets attachments instead.

use glam::DVec2;
use pbd2d_components::body::Points;
use pbd2d_components::joints::{Attachment, Delegated, Locks};
use pbd2d_core::{Bodies, BodySystem, Mark, Role, Sketch, Step, World, params};

use super::softened;
use crate::body::Errors;
use crate::ink::LOCK_COLOR;

params! {
    /// Pulls each soft-locked point towards its target.
    pub struct PositionSoft {}
}

impl BodySystem for PositionSoft {
    type Parts = (&'static mut Points, &'static mut Locks, Option<&'static mut Delegated>);

    const ROLE: Role = Role::solver().serves(&["Lock(kind: Soft)"]).keeps_finite();

    fn is_idle(&self, world: &World) -> bool {
        world.ecs().query::<&Locks>().iter().all(|locks| locks.soft.is_empty())
    }

    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
        for (points, locks, mut delegated) in bodies {
            let points = points.arrays_mut();
            for anchor in &mut locks.soft {
                anchor.advance(step);
                if step.pass() == 0 {
                    anchor.multiplier = DVec2::ZERO;
                }
                let point = anchor.point as usize;
                let (w, softness) =
                    (points.inverse_masses[point], anchor.compliance * step.inverse_dt_squared());
                if let Some(delegated) = &mut delegated {
                    if w > 0.0 && anchor.stiffness > 0.0 && step.pass() == 0 {
                        let compliance =
                            softened(anchor.compliance, anchor.stiffness, w, step.dt());
                        let spring = Attachment::Spring { target: anchor.target, compliance };
                        delegated.attachments.push((anchor.point, spring));
                    }
                } else if w > 0.0 {
                    let error =
                        points.positions[point] - anchor.target + anchor.multiplier * softness;
                    let change = error * (-anchor.stiffness / (w + softness));
                    anchor.multiplier += change;
                    points.positions[point] += change * w;
                }
            }
        }
    }

    fn draw(&self, world: &World, sketch: &mut Sketch) {
        for (points, locks) in &mut world.ecs().query::<(&Points, &Locks)>() {
            for anchor in &locks.soft {
                sketch.add(
                    Mark::Line(anchor.target, points.positions()[anchor.point as usize]),
                    LOCK_COLOR,
                );
                sketch.add(Mark::Dot(anchor.target), LOCK_COLOR);
            }
        }
    }

    /// The distance from the target, in metres.
    fn error(&self, world: &World) -> Option<f64> {
        Errors::of_bodies(world, |errors, points, locks: &Locks| {
            for anchor in &locks.soft {
                errors.add(points.positions()[anchor.point as usize].distance(anchor.target));
            }
        })
    }

    fn residual(&self, world: &World, dt: f64) -> Option<f64> {
        let mut errors = Errors::default();
        for id in world.ids().filter(|id| world.get::<Delegated>(*id).is_none()) {
            let Some((points, locks)) = world.get::<Points>(id).zip(world.get::<Locks>(id)) else {
                continue;
            };
            for anchor in &locks.soft {
                let borne = anchor.multiplier * (anchor.compliance / (dt * dt));
                errors.add(
                    (points.positions()[anchor.point as usize] + borne).distance(anchor.target),
                );
            }
        }
        errors.root_mean_square()
    }
}

/// What the soft locks store.
pub(super) fn energy(world: &World) -> f64 {
    let mut sum = 0.0;
    Errors::of_bodies(world, |_, points, locks: &Locks| {
        for anchor in
            locks.soft.iter().filter(|anchor| anchor.compliance > 0.0 && anchor.stiffness > 0.0)
        {
            sum += points.positions()[anchor.point as usize].distance_squared(anchor.target)
                / (2.0 * anchor.compliance);
        }
    });
    sum
}
