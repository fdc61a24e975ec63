//! Gives the points of a `Direct` body their velocities:
//!
//! ```text
//! v = (p − q)/h + lead
//! ```
//!
//! The lead is what the solve found the velocity at the end of the substep to have over the mean.
//! Writes `Points`, and the history in `Bars`. It closes the substep.

use pbd2d_components::body::{Points, PointsMut};
use pbd2d_components::direct::{Bars, History, Truss};
use pbd2d_components::joints::Delegated;
use pbd2d_core::{Bodies, BodySystem, Role, Stage, Step, params};

params! {
    /// Sets the velocities of `Direct` bodies, and notes what the next substep extrapolates from.
    pub struct DirectEnd {}
}

impl BodySystem for DirectEnd {
    type Parts = (&'static mut Points, &'static mut Bars, &'static mut Delegated);

    const ROLE: Role = Role::new()
        .stages(&[Stage::Substep])
        .needs(&["DirectStart"])
        .after(&["DirectStart"])
        .keeps_finite();

    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
        let inverse_h = step.inverse_dt();
        for (points, bars, delegated) in bodies {
            let bars = Truss::of(bars);
            let PointsMut { positions, previous, velocities, .. } = points.arrays_mut();
            let each = positions.iter().zip(&*previous).zip(velocities).zip(&mut bars.history);
            for (((p, q), v), past) in each {
                let moved = *p - *q;
                *v = moved * inverse_h + past.lead;
                *past = History {
                    velocity: *v,
                    moved,
                    gained: *v - past.velocity,
                    ..History::default()
                };
            }
            delegated.attachments.clear();
            bars.is_predicted = false;
            points.expire_pins();
        }
    }
}
