//! Bonds of a body that is cut, or loses a part.

use pbd2d::{bonds::BondCause, prelude::*};

use super::support::*;
use crate::common::*;

fn cut(simulation: &mut Simulation, name: &str, from: (f64, f64), to: (f64, f64)) -> Vec<Id> {
    let body = id(simulation, name);
    simulation.world_mut().cut(body, from.into(), to.into()).unwrap()
}

#[test]
fn each_piece_of_a_cut_brick_keeps_the_bond_at_its_own_end() {
    // The heavier piece keeps the id, so one cut moves the guest to a new body and the other the host.
    for x in [0.4, 0.6] {
        let mut simulation = row("frames: 1", 3, "Lock(points: [0, 6])", "", "");
        run(&mut simulation, 120);
        let mut pieces = cut(&mut simulation, "1", (x, -1.0), (x, 1.0));
        let world = simulation.world();
        pieces.sort_by_key(|piece| world.get::<Points>(*piece).unwrap().center().x > x);
        assert_eq!(world.assembly(pieces[0]), [id(&simulation, "0"), pieces[0]]);
        assert!(world.assembly(pieces[1]).contains(&id(&simulation, "2")));
        assert_eq!(pieces.iter().map(|piece| world.bond_points(*piece).len()).sum::<usize>(), 2);

        let saved = simulation.snapshot().to_bytes().unwrap();
        assert_eq!(changes(&mut simulation, 60), []);
        assert!(center(&simulation, "2").y < -3.0);
        let stump = simulation.world().bonds().into_iter().find(|bond| bond.guest == pieces[0]);
        assert_at(stump.unwrap().force, (0.0, (x - 0.25) * 2.0 * GRAVITY), 1e-6);

        let end = pbd2d::state_hash(simulation.world());
        simulation
            .restore(&pbd2d::Snapshot::from_bytes(&saved, &pbd2d::registry()).unwrap())
            .unwrap();
        run(&mut simulation, 60);
        assert_eq!(pbd2d::state_hash(simulation.world()), end);
    }
}

#[test]
fn a_bolt_that_is_cut_inside_its_nut_leaves_a_stump_that_can_be_unscrewed() {
    let mut simulation = bolted(WEIGHTLESS, "", "", "");
    fasten(&mut simulation, "bolt").unwrap();
    cut(&mut simulation, "bolt", (-1.0, 1.1), (1.0, 1.1));
    assert_eq!(touches(&mut simulation, "nut", 30), 0);
    assert_eq!(fasten(&mut simulation, "bolt#1"), Err(pbd2d::bonds::Refusal::NoGuest));
    assert_eq!(fasten(&mut simulation, "bolt#2"), Ok(3));
    // The stump is 0.5 long, and its tip is now 0.5 below the middle of the nut.
    assert_near(center(&simulation, "bolt#2").distance(center(&simulation, "nut")), 0.25, 1e-6);
}

#[test]
fn both_pieces_of_a_body_that_is_passing_through_another_go_on_doing_so() {
    let mut simulation = bolted(WEIGHTLESS, "HostPoint(at: (0, -0.5))", "", "");
    assert_eq!(loosen(&mut simulation, "bolt"), Ok(0));
    cut(&mut simulation, "bolt", (-1.0, 0.7), (1.0, 0.7));
    assert_eq!(touches(&mut simulation, "nut", 30), 0);
    assert_at(center(&simulation, "nut"), (0.0, 0.7), 1e-6);
}

#[test]
fn a_bond_ends_when_the_place_of_its_point_is_erased_and_not_before() {
    let mut simulation = bolted(WEIGHTLESS, "", "", "");
    let bolt = id(&simulation, "bolt");
    simulation.world_mut().remove_points(bolt, &[18, 19, 20]).unwrap();
    assert_eq!((changes(&mut simulation, 5), simulation.world().bonds().len()), (vec![], 1));
    simulation.world_mut().remove_points(bolt, &[0, 1, 2]).unwrap();
    assert_eq!(changes(&mut simulation, 5), [(bolt, 0, BondCause::Removed)]);
    assert_eq!(simulation.world().bond_points(bolt), []);
}
