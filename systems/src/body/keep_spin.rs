//! A body's own forces have no torque. Their corrections δ do have some about the places q from which
//! `StepEnd` measures velocities, as each is made along a direction that earlier moves have turned. With
//! r the offset of q from the centre of mass, or from the one hard lock, and ⊥ a quarter turn:
//!
//! ```text
//! p −= r⊥ · Σ m r×δ / Σ m r·r
//! ```
//!
//! That is the least change that leaves the angular momentum as it was. Writes `Points`, in the substep and
//! straight after the constraints.

use fearless_simd::{Simd, dispatch, f64x4, prelude::*};
use glam::DVec2;
use pbd2d_components::body::{OwnMoves, Points, PointsMut};
use pbd2d_core::{Bodies, BodySystem, Role, Step, params};

use crate::maths::four::{load, repeat, swap_axes, total};
use crate::maths::simd::{self, Lanes, align_stack};

params! {
    /// Takes back the turn that a body's own constraints have given it, so that it keeps its spin.
    pub struct KeepSpin {}
}

impl BodySystem for KeepSpin {
    type Parts = &'static mut Points;

    const ROLE: Role = Role::solver().keeps_finite();

    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
        let level = simd::level(&bodies);
        dispatch!(level, simd => {
            align_stack();
            for points in bodies {
                // Two hard locks can bear any torque.
                if let Some(moves) = OwnMoves::of(points).filter(|moves| moves.points.pinned.len() < 2) {
                    turn_back(simd, moves, step.dt());
                }
            }
        });
    }
}

#[inline(always)]
fn turn_back<S: Simd>(simd: S, moves: OwnMoves<'_>, h: f64) {
    let (PointsMut { positions, previous, masses, pinned, .. }, (given, scale)) =
        (&moves.points, moves.given(h));
    let origin = previous[pinned.first().map_or(0, |pin| *pin as usize)];
    let sums = Sums::of(simd, [positions, previous, given], scale, masses, origin);
    let offset = if pinned.is_empty() { sums.moment / sums.mass } else { DVec2::ZERO };
    let inertia = sums.inertia - offset.dot(sums.moment);
    if inertia <= 0.0 || sums.torque == 0.0 {
        return;
    }

    let PointsMut { positions, previous, .. } = moves.points;
    let (angle, pivot) = (sums.torque / inertia, origin + offset);
    let ((places, last_places), (starts, last_starts)) =
        (positions.as_chunks_mut(), previous.as_chunks());
    let (pivots, turn) = (repeat(simd, pivot), repeat(simd, DVec2::new(angle, -angle)));
    for (places, starts) in places.iter_mut().zip(starts) {
        let turned = load(simd, places) + swap_axes(load(simd, starts) - pivots) * turn;
        turned.store_array(bytemuck::cast_mut(places));
    }
    for (place, start) in last_places.iter_mut().zip(last_starts) {
        *place -= (*start - pivot).perp() * angle;
    }
}

/// Σ m, Σ m r, Σ m r·r and Σ m r×δ, with r taken from some origin. The δ of a free body add up to
/// nothing, so the last is the same about any.
struct Sums {
    mass: f64,
    moment: DVec2,
    inertia: f64,
    torque: f64,
}

impl Sums {
    /// δ is the move from `starts` to `places`, less `given` times `scale`.
    #[inline(always)]
    fn of<S: Simd>(
        simd: S,
        [places, starts, given]: [&[DVec2]; 3],
        scale: f64,
        masses: &[f64],
        origin: DVec2,
    ) -> Self {
        let (zero, origins) = (Lanes::splat(simd, 0.0), repeat(simd, origin));
        let (mut mass, mut moment, mut inertia, mut torque) = (zero, zero, zero, zero);
        let moves = places.as_chunks().0.iter().zip(starts.as_chunks().0).zip(given.as_chunks().0);
        for (((place, start), given), own) in moves.zip(masses.as_chunks().0) {
            let own = f64x4::load_array_ref(simd, own);
            let (start, own) = (load(simd, start), own.zip_low(own).combine(own.zip_high(own)));
            let (arm, shift) =
                (start - origins, load(simd, place) - (start + load(simd, given) * scale));
            let weighted = arm * own;
            (mass, moment) = (mass + own, moment + weighted);
            (inertia, torque) = (inertia + weighted * arm, torque + weighted * swap_axes(shift));
        }
        let torque = total(torque);
        let mut sums = Self {
            mass: total(mass).x,
            moment: total(moment),
            inertia: total(inertia).element_sum(),
            torque: torque.x - torque.y,
        };
        for point in masses.len() / 4 * 4..masses.len() {
            let (arm, own) = (starts[point] - origin, masses[point]);
            let shift = places[point] - (starts[point] + given[point] * scale);
            sums.mass += own;
            sums.moment += arm * own;
            sums.inertia += own * arm.length_squared();
            sums.torque += own * arm.perp_dot(shift);
        }
        sums
    }
}
