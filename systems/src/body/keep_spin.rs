//! A body's own forces have no torque. Their corrections δ do have some about the places q from which
//! `StepEnd` measures velocities, as each is made along a direction that earlier moves have turned. With
//! r and s the offsets of q and p from their centres of mass, or from the one hard lock, the body is turned rigidly until
//!
//! ```text
//! Σ m r×s has lost Σ m r×δ
//! ```
//!
//! That leaves the angular momentum as it was. Writes `Points`, in the substep and
//! straight after the constraints.

use fearless_simd::{Simd, f64x4, prelude::*};
use glam::DVec2;
use pbd2d_components::body::{OwnMoves, Points, PointsMut, RigidBody};
use pbd2d_core::{Bodies, BodySystem, Role, Step, Without, params};

use crate::maths::four::{load, repeat, swap_axes, total};
use crate::maths::simd::{self, Lanes, align_stack, dispatch};

/// The sine of the largest turn in a substep that is kept up.
const FASTEST: f64 = 0.95;

params! {
    /// Takes back the turn that a body's own constraints have given it, so that it keeps its spin.
    pub struct KeepSpin {}
}

impl BodySystem for KeepSpin {
    type Parts = (&'static mut Points, Without<RigidBody>);

    const ROLE: Role = Role::solver().keeps_finite();

    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
        let level = simd::level(&bodies);
        dispatch!(level, simd => {
            align_stack();
            for (points, ()) in bodies {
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
    // As a complex number, this has the angle by which the body has turned in the substep.
    let turned =
        sums.product - DVec2::new(sums.moments[0].dot(offset), sums.moments[0].perp_dot(offset));
    let (size_squared, wanted) = (turned.length_squared(), turned.y - sums.torque);
    if turned.x <= 0.0 || sums.torque == 0.0 || wanted * wanted >= FASTEST * FASTEST * size_squared
    {
        return;
    }

    // The way from one to the other, in a form that keeps its digits when that is short.
    let growth =
        sums.torque * (turned.y + wanted) / ((size_squared - wanted * wanted).sqrt() + turned.x);
    let swing =
        DVec2::new(growth, -sums.torque).rotate(turned * DVec2::new(1.0, -1.0)) / size_squared;
    let (pivot, (places, last_places)) =
        (origins[1] + offset, moves.points.positions.as_chunks_mut());
    let (pivots, across) = (repeat(simd, pivot), repeat(simd, DVec2::new(-swing.y, swing.y)));
    for places in places {
        let place = load(simd, places);
        let arm = place - pivots;
        (place + (arm * swing.x + swap_axes(arm) * across)).store_array(bytemuck::cast_mut(places));
    }
    last_places.iter_mut().for_each(|place| *place += swing.rotate(*place - pivot));
}

/// Σ m, Σ m r and Σ m s, Σ m r·s and Σ m r×s, and Σ m r×δ, with r and s taken from some origins. The δ of a free body add up
/// to nothing, so the last is the same about any.
struct Sums {
    mass: f64,
    moments: [DVec2; 2],
    product: DVec2,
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
        let (mut mass, mut moments, mut dot, mut cross, mut torque) =
            (zero, [zero; 2], zero, zero, zero);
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
            let swapped = swap_axes(weighted);
            (dot, cross, torque) =
                (dot + weighted * arm, cross + swapped * arm, torque + swapped * shift);
        }
        let (cross, torque) = (total(cross), total(torque));
        let mut sums = Self {
            mass: total(mass).x,
            moments: [total(moments[0]), total(moments[1])],
            product: DVec2::new(total(dot).element_sum(), cross.y - cross.x),
            torque: torque.y - torque.x,
        };
        for point in masses.len() / 4 * 4..masses.len() {
            let (weighted, arm) =
                ((starts[point] - origins[0]) * masses[point], places[point] - origins[1]);
            sums.mass += masses[point];
            sums.moments = [sums.moments[0] + weighted, sums.moments[1] + arm * masses[point]];
            sums.product += DVec2::new(weighted.dot(arm), weighted.perp_dot(arm));
            sums.torque +=
                weighted.perp_dot(places[point] - (starts[point] + given[point] * scale));
        }
        sums
    }
}
