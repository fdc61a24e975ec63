//! Bonds through removals, snapshots and any number of threads.

use pbd2d::{Snapshot, bonds::BondCause, prelude::*, state_hash};

use super::support::*;
use crate::common::*;

#[test]
fn removing_a_body_ends_its_bonds_and_frees_what_hung_on_it() {
    let mut simulation = row("frames: 1", 4, "Lock(points: [0, 6])", "", "");
    run(&mut simulation, 120);
    let [first, second] = ["1", "2"].map(|name| id(&simulation, name));
    simulation.world_mut().remove(first);
    let ended = [first, second].map(|guest| (guest, 0, BondCause::Removed));
    assert_eq!(changes(&mut simulation, 30), ended);
    assert_eq!(simulation.world().bonds().len(), 1);
    assert_at(center(&simulation, "3"), (1.5, -GRAVITY / 8.0), 0.02);
    let host = &simulation.world().bond_points(id(&simulation, "0"))[0];
    assert_eq!((host.is_host, host.level), (true, 0));
}

/// Bonds are made, tightened, broken and removed, and a bolt is let go inside its nut.
fn workshop(others: &str) -> Simulation {
    let actions = r#"actions: [
        Fasten(time: 0.1, body: "bolt"), Fasten(time: 0.2, body: "b"), Loosen(time: 0.3, body: "bolt"),
        Loosen(time: 0.4, body: "bolt"), Kick(time: 0.5, body: "bolt", velocity: (6, 2)),
        Remove(time: 0.9, entity: "a"),
    ]"#;
    let others = format!(
        r#""floor": [Ground()],
        "a": [Template(name: "brick"), Body(at: (-3, 2), angle: 30)],
        "b": [Template(name: "brick"), Body(at: (-2.2, 2.3))],
        "c": [Template(name: "brick"), GuestPoint(host: "b", break_torque: 3)],
        {others}"#
    );
    bolted(actions, "HostPoint(at: (0, 0.6))", "", &others)
}

#[test]
fn a_snapshot_from_any_moment_goes_on_bit_for_bit() {
    let (mut simulation, mut snapshots) = (workshop(""), Vec::new());
    let mut causes = Vec::new();
    for _ in 0..20 {
        snapshots.push(simulation.snapshot());
        causes.extend(changes(&mut simulation, 5).into_iter().map(|change| change.2));
    }
    for cause in [BondCause::Fastened, BondCause::Loosened, BondCause::Broke, BondCause::Removed] {
        assert!(causes.contains(&cause), "{cause:?} never came up");
    }
    let end = (state_hash(simulation.world()), simulation.world().bonds());

    let folder = tempfile::tempdir().unwrap();
    for snapshot in snapshots {
        let path = folder.path().join("saved");
        snapshot.save(&path).unwrap();
        let loaded = Snapshot::load(&path, &pbd2d::registry()).unwrap();
        for (simulation, snapshot) in [(&mut simulation, snapshot), (&mut workshop(""), loaded)] {
            simulation.restore(&snapshot).unwrap();
            run(simulation, 100 - snapshot.frame());
            let reached = (state_hash(simulation.world()), simulation.world().bonds());
            assert_eq!(reached, end, "from frame {}", snapshot.frame());
        }
    }
}

#[test]
fn the_number_of_threads_changes_no_bit() {
    let crowd = r#""crowd": [Copies(count: (20, 10), pitch: (1.2, 0.4), stagger: 0.3), Group(entities: {
        "left": [Template(name: "brick"), Body(at: (8, 0.2))],
        "right": [Template(name: "brick"), GuestPoint(host: "left", break_force: 150)],
    })]"#;
    let hashes = [1, 3].map(|threads| {
        let mut simulation = workshop(crowd);
        simulation.set_threads(threads).unwrap();
        run(&mut simulation, 45);
        (state_hash(simulation.world()), simulation.world().bonds())
    });
    assert!(hashes[0] == hashes[1]);
}
