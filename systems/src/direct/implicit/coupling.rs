//! Rows as the world knows them, by body and point.

use crate::contacts::End;
use glam::DVec2;
use hecs::{Or, Satisfies};
use pbd2d_components::body::{Dynamics, Places};
use pbd2d_components::contacts::Surface;
use pbd2d_components::direct::{ContactKey, ContactLoad};
use pbd2d_components::joints::Delegated;
use pbd2d_components::settings::Physics;
use pbd2d_core::{Asleep, Id, World};

use super::Law;
use crate::contacts::{Contact, Margins};

/// Overlap that may be left to stand, and the least distance that matters at all, as shares of the skin.
pub const SLOP: f64 = 2.5e-3;
const LEAST: f64 = 2.5e-6;

/// A contact is left out unless a point that can move takes this share of it, or it would lever that
/// point away without bound.
const LEAST_SHARE: f64 = 0.1;

/// The least distance that matters to a contact.
pub fn least_distance(margins: &Margins) -> f64 {
    margins.skin * LEAST
}

/// A [`Row`](super::Row) that has not been given to an island yet.
#[derive(Clone, Copy)]
pub struct Coupling {
    /// Each is a body, a point and its weight.
    pub terms: [Option<(Id, u32, DVec2)>; 4],
    /// The aim when the substep begins, and when it ends.
    pub aims: [DVec2; 2],
    pub law: Law,
    pub load: ContactLoad,
}

impl Coupling {
    /// The bodies whose points it holds.
    pub fn bodies(&self) -> impl Iterator<Item = Id> {
        self.terms.into_iter().flatten().map(|term| term.0)
    }
}

/// A point that touches, or nearly touches, a segment or a ground.
#[derive(Clone, Copy)]
pub struct ContactRow {
    pub key: ContactKey,
    pub coupling: Coupling,
    pub contact: Contact,
    /// Whether its load is that of a solve, and not the first guess.
    pub is_solved: bool,
    /// The impulses of this substep that have been added to those of the frame.
    pub recorded: DVec2,
    /// How much further in the point is than the substep found it.
    sinking: f64,
}

impl ContactRow {
    /// `None` if none of its points can move.
    pub fn new(world: &World, contact: &Contact, margins: &Margins) -> Option<Self> {
        let &Contact { normal, separation: now, friction, restitution, surface_velocity, .. } =
            contact;
        // The sum of the terms, how far the aim has moved, and how far the terms have.
        let (mut sum, mut carried, mut moved) =
            (DVec2::ZERO, surface_velocity * margins.dt, DVec2::ZERO);
        let (mut terms, mut speed, mut radius) = ([None; 4], surface_velocity.dot(normal), 0.0);
        // The part of that speed which gravity has added in this substep.
        let (mut gained, mut can_move, mut has_guest) = (0.0, false, false);
        for (end, (sign, first)) in contact.ends.into_iter().zip([(1.0, 0), (-1.0, 1)]) {
            let mut query = world.ecs().query_one::<(
                Places,
                &Surface,
                &Dynamics,
                Satisfies<&Delegated>,
                Satisfies<&Asleep>,
            )>(world.entity(end.entity())?);
            let Ok((places, surface, dynamics, is_delegated, is_asleep)) = query.get() else {
                continue;
            };
            radius += surface.radius();
            for (term, (point, share)) in terms[first..].iter_mut().zip(end.weights()) {
                let (index, weight, is_delegated) =
                    (point as usize, share * sign, is_delegated && !is_asleep);
                let ([p, q, v], w) = match places {
                    Or::Left(own) | Or::Both(own, _) => (
                        [own.positions(), own.previous(), own.velocities()],
                        own.inverse_masses()[index],
                    ),
                    Or::Right(own) => ([own.positions(), own.previous(), own.velocities()], 0.0),
                };
                let (is_free, shift) = (w > 0.0 && weight != 0.0, (p[index] - q[index]) * weight);
                speed -= v[index].dot(normal) * weight;
                if is_free && restitution > 0.0 {
                    let gravity = Physics::of(world).effective_gravity() + dynamics.acceleration;
                    gained -= gravity.dot(normal) * weight * margins.dt;
                }
                can_move |= is_free && share >= LEAST_SHARE;
                has_guest |= is_free && !is_delegated;
                if is_free || is_delegated {
                    (*term, sum, moved) = (
                        Some((end.entity(), point, DVec2::X * weight)),
                        sum + p[index] * weight,
                        moved + shift,
                    );
                } else {
                    carried -= shift;
                }
            }
        }
        let (aim, before) = (sum - normal * now, now - normal.dot(moved - carried));
        // Other contacts push an ordinary body's points back in after the solve, and that carries a load.
        let is_felt =
            has_guest && !contact.is_inherited && !matches!(contact.ends[1], End::Fixed(_));
        let relief = is_felt.then_some(margins.recovery + radius / 2.0);
        let slop = margins.skin * SLOP;
        let recovery = if relief.is_none() && before < -slop { margins.recovery } else { 0.0 };
        // It bounces where the substep found it, with the speed that it had there, and gravity slows it from then on.
        let rebound = Some((restitution * (speed - gained) - gained).max(0.0)).filter(|_| {
            restitution > 0.0 && speed > margins.least_bounce && before < speed * margins.dt
        });
        let law = Law::Contact {
            normal,
            friction,
            relief: relief.unwrap_or(if recovery > 0.0 { 0.0 } else { slop }),
            recovery,
            rebound: rebound.map(|speed| speed * margins.dt),
        };
        let coupling =
            Coupling { terms, aims: [aim - carried, aim], law, load: ContactLoad::default() };
        let (key, recorded, sinking) = (contact.id(), DVec2::ZERO, before.min(0.0) - now);
        can_move.then_some(Self {
            key,
            coupling,
            contact: *contact,
            is_solved: false,
            recorded,
            sinking,
        })
    }

    /// Whether it calls for a solve. One that a solve has seen to is given more leeway, as it yields a
    /// little and its edge has turned since.
    pub fn is_violated(&self, was_solved: bool, margins: &Margins) -> bool {
        self.sinking > margins.skin * SLOP * if was_solved { 25.0 } else { 0.1 }
    }
}
