//! A body's own forces have no torque. Their corrections δ do have some about the places q from which
//! `StepEnd` measures velocities, as each is made along a direction that earlier moves have turned. With
//! r and s the offsets of q and p from their centres of mass, or from the one hard lock, and ⊥ a quarter turn:
//!
//! ```text
//! p −= s⊥ · Σ m r×δ / Σ m r·s
//! ```
//!
//! That turn leaves the angular momentum as it was. Writes `Points`, in the substep and
//! straight after the constraints.

use fearless_simd::{Simd, dispatch, f64x4, prelude::*};
use glam::DVec2;
use pbd2d_components::body::{OwnMoves, Points, PointsMut};
use pbd2d_core::{Bodies, BodySystem, Role, Step, params};

use crate::maths::four::{load, repeat, swap_axes, total};
use crate::maths::simd::{self, Lanes, align_stack};

/// In radians. The turn runs along the tangent, so a larger one would mostly stretch the body.
const LARGEST_TURN: f64 = 0.5;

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
    let first = pinned.first().map_or(0, |pin| *pin as usize);
    let origins = [previous[first], positions[first]];
    let sums = Sums::of(simd, [positions, previous, given], scale, masses, origins);
    let offset = if pinned.is_empty() { sums.moments[1] / sums.mass } else { DVec2::ZERO };
    let inertia = sums.inertia - offset.dot(sums.moments[0]);
    if inertia <= 0.0 || sums.torque == 0.0 {
        return;
    }

    let (angle, pivot) =
        ((sums.torque / inertia).clamp(-LARGEST_TURN, LARGEST_TURN), origins[1] + offset);
    let (places, last_places) = moves.points.positions.as_chunks_mut();
    let (pivots, turn) = (repeat(simd, pivot), repeat(simd, DVec2::new(angle, -angle)));
    for places in places {
        let place = load(simd, places);
        (place + swap_axes(place - pivots) * turn).store_array(bytemuck::cast_mut(places));
    }
    last_places.iter_mut().for_each(|place| *place -= (*place - pivot).perp() * angle);
}

/// Σ m, Σ m r and Σ m s, Σ m r·s, and Σ m r×δ, with r and s taken from some origins. The δ of a free body add up
/// to nothing, so the last is the same about any.
struct Sums {
    mass: f64,
    moments: [DVec2; 2],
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
        origins: [DVec2; 2],
    ) -> Self {
        let (zero, wide_origins) =
            (Lanes::splat(simd, 0.0), [repeat(simd, origins[0]), repeat(simd, origins[1])]);
        let (mut mass, mut moments, mut inertia, mut torque) = (zero, [zero; 2], zero, zero);
        let moves = places.as_chunks().0.iter().zip(starts.as_chunks().0).zip(given.as_chunks().0);
        for (((place, start), given), own) in moves.zip(masses.as_chunks().0) {
            let (place, start, own) =
                (load(simd, place), load(simd, start), f64x4::load_array_ref(simd, own));
            let (own, shift) = (
                own.zip_low(own).combine(own.zip_high(own)),
                place - (start + load(simd, given) * scale),
            );
            let (weighted, arm) = ((start - wide_origins[0]) * own, place - wide_origins[1]);
            (mass, moments) = (mass + own, [moments[0] + weighted, moments[1] + arm * own]);
            (inertia, torque) = (inertia + weighted * arm, torque + weighted * swap_axes(shift));
        }
        let torque = total(torque);
        let mut sums = Self {
            mass: total(mass).x,
            moments: [total(moments[0]), total(moments[1])],
            inertia: total(inertia).element_sum(),
            torque: torque.x - torque.y,
        };
        for point in masses.len() / 4 * 4..masses.len() {
            let (weighted, arm) =
                ((starts[point] - origins[0]) * masses[point], places[point] - origins[1]);
            sums.mass += masses[point];
            sums.moments = [sums.moments[0] + weighted, sums.moments[1] + arm * masses[point]];
            sums.inertia += weighted.dot(arm);
            sums.torque +=
                weighted.perp_dot(places[point] - (starts[point] + given[point] * scale));
        }
        sums
    }
}
