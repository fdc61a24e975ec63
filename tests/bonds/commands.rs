//! Fastening and loosening: where they put things, and when they refuse.

use pbd2d::{
    bonds::{BondCause, Refusal},
    events::BondRefused,
    prelude::*,
};

use super::support::*;
use crate::common::*;

#[test]
fn the_bolt_stands_upright_at_each_level_wherever_the_nut_is() {
    for (x, y, angle) in [(0.0, 0.7, 0.0_f64), (3.0, -2.0, 30.0)] {
        let mut simulation =
            bolted(WEIGHTLESS, &format!("Body(at: ({x}, {y}), angle: {angle})"), "", "");
        let up = DVec2::from_angle(angle.to_radians()).perp();
        let expect = |simulation: &mut Simulation, height: f64| {
            // Once it is free, the contact with the nut opens a hair's gap.
            let is_free = simulation.world().bonds().is_empty();
            for frames in [0, if is_free { 0 } else { 10 }] {
                run(simulation, frames);
                let bolt = points(simulation, "bolt");
                assert_at(bolt.center(), DVec2::new(x, y) + up * (height - 0.7), 1e-9);
                assert_at(bolt.positions()[18] - bolt.positions()[0], up * 2.4, 1e-9);
            }
        };
        expect(&mut simulation, 2.2);
        for (level, height) in [(2, 1.8), (3, 1.4)] {
            assert_eq!(fasten(&mut simulation, "bolt"), Ok(level));
            expect(&mut simulation, height);
        }
        assert_eq!(fasten(&mut simulation, "bolt"), Err(Refusal::AtLastLevel));
        for (level, height) in [(2, 1.8), (1, 2.2), (0, 2.6)] {
            assert_eq!(loosen(&mut simulation, "bolt"), Ok(level));
            expect(&mut simulation, height);
        }
        assert_eq!(loosen(&mut simulation, "bolt"), Err(Refusal::NotBonded));
        assert_eq!(fasten(&mut simulation, "bolt"), Ok(1));
        expect(&mut simulation, 2.2);
    }
}

#[test]
fn the_angles_of_both_points_and_of_the_level_compose() {
    let mut simulation = start(&format!(
        r#"{WEIGHTLESS}, entities: {{
            "base": [Body(shape: Rectangle()), HostPoint(kind: "k", at: (1, 0), angle: 90, levels: [(at: (2, 0), angle: 90)])],
            "arm": [Body(shape: Rectangle(), at: (1, 0), angle: 17), GuestPoint(kind: "k", at: (0.5, 0), angle: -90)],
        }}"#
    ));
    assert_eq!(fasten(&mut simulation, "arm"), Ok(1));
    run(&mut simulation, 5);
    // The guest's frame is at (1, 2) and turned by 180°, so its body is turned by 270°.
    let arm = points(&simulation, "arm");
    assert_at(arm.center(), (1.0, 2.5), 1e-9);
    assert_at(arm.positions()[4] - arm.positions()[0], (0.0, -1.0), 1e-9);
}

#[test]
fn each_refusal_has_its_reason_and_changes_nothing() {
    let lock = "Lock(points: [0])";
    let cases = [
        ("nut", "", "", Refusal::NoGuest),
        ("spare", "", "Body(at: (0, 3.61))", Refusal::NoHostInReach),
        ("spare", "", "GuestPoint(reach: 0.3)", Refusal::NoHostInReach),
        ("spare", "", r#"GuestPoint(kind: "M8")"#, Refusal::WrongType),
        ("spare", "", "", Refusal::HostBusy),
        ("bolt", lock, "", Refusal::BothLocked),
    ];
    for (name, locks, spare, refusal) in cases {
        let spare = format!(r#""spare": [Template(name: "bolt"), {spare}]"#);
        let mut simulation = bolted(WEIGHTLESS, locks, locks, &spare);
        let before = (pbd2d::state_hash(simulation.world()), simulation.world().bonds());
        assert_eq!(fasten(&mut simulation, name), Err(refusal));
        assert_eq!((pbd2d::state_hash(simulation.world()), simulation.world().bonds()), before);
        assert_eq!(changes(&mut simulation, 1), []);
    }
}

#[test]
fn the_nearest_guest_takes_the_nearest_host_that_will_have_it_in_the_scenes_units() {
    let mut simulation = start(
        r#"settings: (length_scale: 100), entities: {
            "rail": [
                Body(shape: Rectangle(size: (400, 10))),
                HostPoint(id: "far", kind: "k", at: (190, 0)), HostPoint(id: "near", kind: "k", at: (60, 0)),
                HostPoint(id: "nearest", kind: "other", at: (100, 0)),
            ],
            "bar": [
                Body(shape: Rectangle(size: (200, 10)), at: (0, 20)),
                GuestPoint(kind: "k", at: (-100, 0)), GuestPoint(kind: "k", at: (100, 0)),
                HostPoint(kind: "k", at: (100, 0)),
            ],
        }"#,
    );
    let bar = id(&simulation, "bar");
    let world = simulation.world_mut();
    assert_eq!(world.fasten(bar, DVec2::new(-1.0, 0.0)), Err(Refusal::NoHostInReach));
    let bond = world.fasten(bar, DVec2::new(1.0, 0.0)).unwrap();
    assert_eq!((&*bond.guest_point, &*bond.host_point), ("guest#2", "near"));
    let levels = world.bond_points(bar).into_iter().map(|point| (point.id, point.level));
    let expected = [("host#1", 0), ("guest#1", 0), ("guest#2", 1)];
    assert_eq!(Vec::from_iter(levels), expected.map(|(id, level)| (id.to_owned(), level)));
}

#[test]
fn a_loop_is_refused_until_one_of_its_bonds_is_released() {
    let link = |host: &str| {
        format!(
            r#"[Body(shape: Rectangle()), GuestPoint(kind: "k", {host}), HostPoint(kind: "k")]"#
        )
    };
    let [a, b, c] = [r#"host: "b""#, r#"host: "c""#, ""].map(link);
    for released in ["a", "b"] {
        let mut simulation = start(&format!(r#"entities: {{"a": {a}, "b": {b}, "c": {c}}}"#));
        assert_eq!(fasten(&mut simulation, "c"), Err(Refusal::WouldLoop));
        assert_eq!(loosen(&mut simulation, released), Ok(0));
        assert_eq!(fasten(&mut simulation, "c"), Ok(1));
        assert_eq!(simulation.world().assembly(id(&simulation, "a")).len(), 3);
    }
}

/// Each body has two guests and one host of two levels, and everything is in reach.
#[test]
fn random_commands_agree_with_a_union_find_model() {
    const COUNT: usize = 6;
    let mut simulation = start(&format!(
        r#"{WEIGHTLESS}, entities: {{"part": [
            Body(shape: Rectangle(points: (2, 2))), Copies(count: ({COUNT}, 1), pitch: (2, 0.3)),
            HostPoint(kind: "k", at: (0, 0.5), angle: 20, levels: [(at: (0, 0.3)), (at: (0, 0.1), angle: 45)]),
            GuestPoint(kind: "k", at: (-0.5, 0), reach: 1e3), GuestPoint(kind: "k", at: (0.4, 0.1), reach: 1e3),
        ]}}"#
    ));
    let ids: Vec<Id> = simulation.world().ids().collect();
    // For each guest of each body, its host's body and its level.
    let mut model = [[None::<(usize, u32)>; 2]; COUNT];
    let (mut random, mut refusals) = (fastrand::Rng::with_seed(7), Vec::new());
    for _ in 0..1500 {
        let mut parents: Vec<usize> = (0..COUNT).collect();
        let root = |parents: &[usize], body: usize| (0..COUNT).fold(body, |body, _| parents[body]);
        for (body, guests) in model.iter().enumerate() {
            for (host, _) in guests.iter().flatten() {
                let own = root(&parents, body);
                parents[own] = root(&parents, *host);
            }
        }
        let (body, guest, tightens) =
            (random.usize(..COUNT), random.usize(..2), random.u8(..5) < 3);
        let is_linked = |other: &usize| root(&parents, *other) == root(&parents, body);
        let world = simulation.world_mut();
        let linked: Vec<Id> = (0..COUNT).filter(is_linked).map(|other| ids[other]).collect();
        assert_eq!(world.assembly(ids[body]), linked);

        let place = world.bond_points(ids[body])[1 + guest].place;
        let distance = |host: &usize| world.bond_points(ids[*host])[0].place.distance(place);
        let is_busy = |host| model.iter().flatten().flatten().any(|bond| bond.0 == host);
        let free = || (0..COUNT).filter(|host| *host != body && !is_busy(*host));
        let expected = match (model[body][guest], tightens) {
            (Some((_, 2)), true) => Err(Refusal::AtLastLevel),
            (Some((host, level)), _) => Ok((host, if tightens { level + 1 } else { level - 1 })),
            (None, false) => Err(Refusal::NotBonded),
            (None, true) if free().count() == 0 => Err(Refusal::HostBusy),
            (None, true) => (free().filter(|host| !is_linked(host)))
                .min_by(|a, b| distance(a).total_cmp(&distance(b)))
                .map_or(Err(Refusal::WouldLoop), |host| Ok((host, 1))),
        };
        let outcome =
            if tightens { world.fasten(ids[body], place) } else { world.loosen(ids[body], place) };
        let outcome = outcome.map(|bond| (ids.binary_search(&bond.host).unwrap(), bond.level));
        assert_eq!(outcome, expected);
        match expected {
            Ok(bond) => model[body][guest] = (bond.1 > 0).then_some(bond),
            Err(refusal) => refusals.push(refusal),
        }
        // A part that had been left behind would be snatched into place.
        run(&mut simulation, 1);
        assert!(kinetic_energy(&simulation) < 1e-12);
    }
    for refusal in [Refusal::WouldLoop, Refusal::HostBusy, Refusal::AtLastLevel] {
        assert!(refusals.contains(&refusal), "{refusal:?} never came up");
    }
}

#[test]
fn a_level_change_moves_the_guests_whole_side_unless_that_is_locked() {
    let cap = r#""cap": [Template(name: "brick"), GuestPoint(host: "bolt")]"#;
    for (lock, shifts) in [
        ("", [0.0, -0.4, -0.4]),
        ("Lock(points: [0])", [0.4, 0.0, 0.0]),
        ("Lock(points: [0], kind: Soft)", [0.4, 0.0, 0.0]),
    ] {
        let cap = cap.replace(")]", &format!("), {lock}]"));
        let mut simulation = bolted(WEIGHTLESS, "", r#"HostPoint(kind: "stud", at: (0, 1))"#, &cap);
        let names = ["nut", "bolt", "cap"];
        let before = names.map(|name| center(&simulation, name));
        assert_eq!(fasten(&mut simulation, "bolt"), Ok(2));
        run(&mut simulation, 10);
        for ((name, before), shift) in names.into_iter().zip(before).zip(shifts) {
            assert_at(center(&simulation, name) - before, (0.0, shift), 1e-9);
        }
        assert!(kinetic_energy(&simulation) < 1e-15);
    }
}

#[test]
fn a_level_change_on_the_floor_creates_no_kinetic_energy() {
    // Upside down, the bolt is screwed into the floor and must jack the nut up.
    for (nut, rise) in [("", 0.0), ("Body(at: (0, 2.7), angle: 180)", 0.4)] {
        let mut simulation = bolted("settings: (sleep: false)", nut, "", r#""floor": [Ground()]"#);
        fasten(&mut simulation, "bolt").unwrap();
        run(&mut simulation, 240);
        let before = center(&simulation, "nut").y;
        assert_eq!(loosen(&mut simulation, "bolt"), Ok(1));
        for _ in 0..30 {
            run(&mut simulation, 1);
            assert!(kinetic_energy(&simulation) < 1e-6, "{}", kinetic_energy(&simulation));
        }
        assert_near(center(&simulation, "nut").y - before, rise, 1e-4);
    }
}

#[test]
fn timed_actions_act_once_and_report_changes_and_refusals() {
    let actions = r#"settings: (gravity: (0, 0)), actions: [
        Fasten(time: 0.1, duration: 1, body: "bolt"), Loosen(time: 0.2, body: "bolt", guest: "tip"),
        Loosen(time: 0.3, body: "bolt", at: (0, 1)), Loosen(time: 0.5, body: "bolt"),
        Remove(time: 0.6, entity: "bolt"), Fasten(time: 0.7, body: "bolt"),
    ]"#;
    let mut simulation = bolted(actions, "", "", "");
    let bolt = id(&simulation, "bolt");
    let expected = [(2, BondCause::Fastened), (1, BondCause::Loosened), (0, BondCause::Loosened)];
    assert_eq!(changes(&mut simulation, 31), expected.map(|(level, cause)| (bolt, level, cause)));
    let refused = simulation.world().events::<BondRefused>().iter();
    let refused: Vec<_> = refused.map(|event| (event.body, event.refusal)).collect();
    assert_eq!(refused, [(bolt, Refusal::NotBonded)]);
    assert_eq!(changes(&mut simulation, 30), []);
}
