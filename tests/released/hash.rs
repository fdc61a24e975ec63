//! The outcome of one run, bit for bit. It shows that a rearrangement of the code changed no result.

use std::collections::BTreeSet;

use pbd2d::{prelude::*, state_hash};

use super::{fixture, stored_schedule};
use crate::common::run;

/// The state of `medley.ron` after `FRAMES` frames.
///
/// It may change only with a deliberate change of rounding or of method, in a commit that says so.
/// `pbd2d run tests/fixtures/v1/medley.ron --json` prints the new value.
const PINNED_HASH: u64 = 0x0c58_e346_4314_7526;

const FRAMES: u64 = 120;

/// The standard systems that only report or draw, and so cannot show in the hash.
const OBSERVERS: [&str; 4] = ["ContactEvents", "EdgeMeshSync", "GoalReport", "TriMeshSync"];

fn medley() -> Simulation {
    let registry = pbd2d::registry();
    Simulation::new(&Scene::load(fixture("medley.ron"), &registry).unwrap(), &registry).unwrap()
}

fn hash_after(simulation: &mut Simulation, frames: u64) -> u64 {
    run(simulation, frames);
    state_hash(simulation.world())
}

#[test]
fn the_medley_ends_in_the_pinned_state() {
    let hash = hash_after(&mut medley(), FRAMES);
    assert!(hash == PINNED_HASH, "the hash is {hash:016x}, and should be {PINNED_HASH:016x}");
}

#[test]
fn every_system_that_can_move_a_point_shows_in_the_medley() {
    let mut whole = medley();
    let hashes = Vec::from_iter((0..FRAMES).map(|_| hash_after(&mut whole, 1)));
    let mut idle = BTreeSet::from_iter(stored_schedule().names());
    idle.retain(|name| {
        let mut without = medley();
        without.switch(name, false).unwrap();
        !OBSERVERS.contains(name) && hashes.iter().all(|hash| *hash == hash_after(&mut without, 1))
    });
    assert!(idle.is_empty(), "the pinned hash does not cover {idle:?}");
}
