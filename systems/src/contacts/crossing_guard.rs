//! The last resort against tangles.
//!
//! A rope has no inside, so once something is through it there may be no telling where it belongs.
//! If the contacts have not managed to prevent a crossing, the point and the edge keep only the
//! move that they have in common, as does whatever then crosses in turn. That keeps their momentum, and their
//! place on anything that carries them. If it does not come to an end, they go back to where they began the
//! substep, which always does.
//!
//! A moving wall may then have to push those points after all. For what crosses then, the guard
//! only notes which side it belongs on, and the next substep's contacts bring it back.
//!
//! Reads and writes `Contacts`, writes `Points`, after the collisions.

use pbd2d_components::body::{InPlay, RestMesh};
use pbd2d_components::contacts::Bounds;
use pbd2d_core::{Id, Role, Step, System, World, params};

use super::narrow_phase::{Remedy, guard_pairs};
use super::parking::Parked;
use super::pending::{Kinds, Pending};
use super::solver;

/// How far a chain of points that cross because others were put back is followed.
const MOST_ROUNDS: u32 = 64;
/// The first of those rounds, in which points keep the move that they share.
const SHARING_ROUNDS: u32 = 16;

params! {
    /// Takes back as much of a move as has still led through a rope or a ring.
    pub struct CrossingGuard {}
}

/// The bodies that the last round put back, those that this one has, and those of all rounds.
#[derive(Default)]
struct Moved([Vec<Id>; 3]);

impl System for CrossingGuard {
    const ROLE: Role = Role::solver().keeps_finite().needs(&["CapsuleCollision"]).after(&[
        "CapsuleCollision",
        "ContactSolver",
        "ObstacleCollision",
        "PointLineCollision",
    ]);

    fn is_idle(&self, world: &World) -> bool {
        let mut meshes = world.ecs().query::<&RestMesh>().with::<(&Bounds, InPlay)>();
        world.resource::<Parked>().is_none_or(|parked| !parked.may_be_bare)
            && meshes
                .iter()
                .map(RestMesh::boundary)
                .all(|boundary| boundary.segments.len() == boundary.solid_count as usize)
    }

    fn run(&self, world: &mut World, step: &Step) {
        world.with_resource(|world, Moved([last, next, all])| {
            all.clear();
            for round in 0..MOST_ROUNDS {
                let remedy = if round < SHARING_ROUNDS { Remedy::Share } else { Remedy::Halt };
                guard_pairs(world, step, (round > 0).then_some(last), remedy, next);
                if next.is_empty() {
                    break;
                }
                all.extend(&*next);
                std::mem::swap(last, next);
            }
            if !all.is_empty() {
                all.sort_unstable();
                all.dedup();
                let walls = Pending::of(world, step).found.among(Kinds::WALLS);
                solver::solve(world, step, walls, Some(all));
                guard_pairs(world, step, Some(all), Remedy::Note, next);
            }
        });
    }
}
