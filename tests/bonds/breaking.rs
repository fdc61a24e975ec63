//! Loads against statics and dynamics, and the bonds that break under them.

use pbd2d::{bonds::BondCause, prelude::*};

use super::support::*;
use crate::common::*;

const CLAMP: &str = "Lock(points: [0, 6])";

#[test]
fn each_bond_of_a_cantilever_carries_the_weight_beyond_it() {
    let twice = r#"schedule: Standard(after: {"PointConnector": [RigidAssembly()]})"#;
    for fields in ["settings: (substeps: 3)", "settings: (substeps: 20)", twice] {
        let mut simulation = row(fields, 6, CLAMP, "", "");
        run(&mut simulation, 120);
        for (guest, beyond) in [("1", 5.0), ("3", 3.0), ("5", 1.0)] {
            let bond = bond(&simulation, guest).unwrap();
            assert_at(bond.force, (0.0, beyond * GRAVITY), 1e-6);
            assert_near(bond.torque, beyond * GRAVITY * beyond * 0.25, 1e-6);
        }
    }
}

#[test]
fn a_beam_on_two_pins_and_a_host_that_hangs_from_its_guest_obey_statics() {
    let lock = |simulation: &mut Simulation, name, point| {
        let body = id(simulation, name);
        simulation.world_mut().lock(body, point).unwrap();
    };
    let mut simulation = row("frames: 1", 4, "Lock(points: [3])", "", "");
    lock(&mut simulation, "3", 5);
    run(&mut simulation, 10);
    // At midspan there is no shear, and the moment is W·L/8. Statics leaves the pull along it open.
    let middle = bond(&simulation, "2").unwrap();
    assert_near(middle.force.y, 0.0, 1e-6);
    assert_near(middle.torque, -4.0 * GRAVITY * 2.0 / 8.0, 1e-6);

    let mut simulation = row("frames: 1", 4, "Body(angle: 90)", "", "");
    lock(&mut simulation, "3", 4);
    run(&mut simulation, 10);
    assert_at(bond(&simulation, "3").unwrap().force, (0.0, -3.0 * GRAVITY), 1e-6);
}

#[test]
fn a_falling_assembly_has_no_load_and_a_spinning_one_its_centripetal_force() {
    let mut simulation = row("frames: 1", 2, "", "", "");
    run(&mut simulation, 10);
    assert_at(bond(&simulation, "1").unwrap().force, (0.0, 0.0), 1e-6);

    let mut simulation = row(WEIGHTLESS, 2, "Body(velocity: (0, 2))", "", "");
    run(&mut simulation, 10);
    let speed = (points(&simulation, "0").velocity() - DVec2::Y).length();
    assert_near(bond(&simulation, "1").unwrap().force.length() / (speed * speed / 0.25), 1.0, 0.01);
}

#[test]
fn only_the_worst_bond_breaks_and_only_past_its_limit() {
    // The first bond carries 49.05 N and 61.31 N·m.
    for (limit, breaks) in [
        ("break_force: 49.1", false),
        ("break_force: 49", true),
        ("break_torque: 61.4", false),
        ("break_torque: 61.2", true),
        ("break_torque: 5, break_force: 5", true),
    ] {
        let mut simulation = row("frames: 1", 6, CLAMP, limit, "");
        let broken = breaks.then_some((id(&simulation, "1"), 0, BondCause::Broke));
        assert_eq!(changes(&mut simulation, 60), Vec::from_iter(broken), "{limit}");
        assert_eq!(center(&simulation, "5").y < -1.0, breaks);
    }
}

#[test]
fn a_blow_wakes_and_breaks_what_its_own_weight_does_not() {
    let fields = r#"actions: [Kick(time: 3, body: "1", velocity: (0, -2))]"#;
    let mut simulation = row(fields, 2, CLAMP, "break_force: 100", "");
    assert_eq!(changes(&mut simulation, 180), []);
    // Stopping 2 kg·m/s within a frame takes 120 N.
    assert_eq!(changes(&mut simulation, 1), [(id(&simulation, "1"), 0, BondCause::Broke)]);
}

#[test]
fn a_limit_that_no_system_enforces_is_a_warning() {
    let fields = r#"schedule: Standard(without: ["BondBreaking"])"#;
    let warnings = row(fields, 2, "", "break_force: 1", "").warnings();
    assert!(warnings.iter().any(|warning| warning.to_string().contains("add BondBreaking")));
    assert!(row(fields, 2, "", "", "").warnings().is_empty());
}
