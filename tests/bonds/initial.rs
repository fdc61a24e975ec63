//! Bonds that a scene starts with, and mistakes in them.

use pbd2d::prelude::*;

use super::support::*;
use crate::{common::*, refusal};

#[test]
fn a_chain_comes_out_the_same_in_any_order_of_the_file() {
    let mut bricks = [
        r#""a": [Template(name: "brick"), Body(at: (1, 2), angle: 90)]"#,
        r#""b": [Template(name: "brick"), Body(at: (7, 7)), GuestPoint(host: "a")]"#,
        r#""c": [Template(name: "brick"), GuestPoint(host: "b"), Lock(points: [4])]"#,
        r#""d": [Template(name: "brick"), Body(angle: 33), GuestPoint(host: "c/host#1", level: 1)]"#,
    ];
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..12 {
        random.shuffle(&mut bricks);
        let mut simulation =
            start(&format!("{WEIGHTLESS}, {PARTS}, entities: {{{}}}", bricks.join(",")));
        assert_eq!(changes(&mut simulation, 2), []);
        for (name, y) in [("a", 2.0), ("b", 2.5), ("c", 3.0), ("d", 3.5)] {
            assert_at(center(&simulation, name), (1.0, y), 1e-9);
        }
    }
}

#[test]
fn a_guest_keeps_its_velocity_and_spin_as_it_is_turned_into_place() {
    let guest = r#""1": [Template(name: "brick"), Body(velocity: (2, 0), spin: 90), GuestPoint(host: "0")]"#;
    let guest = points(&row(WEIGHTLESS, 1, "Body(angle: 120)", "", guest), "1");
    for (place, velocity) in guest.positions().iter().zip(guest.velocities()) {
        let turning = (*place - guest.center()).perp() * 90_f64.to_radians();
        assert_at(*velocity - turning, (2.0, 0.0), 1e-9);
    }
}

#[test]
fn each_copy_of_a_group_bonds_its_own_members_and_a_second_guest_brings_its_host() {
    let simulation = start(&format!(
        r#"{PARTS}, entities: {{"set": [Copies(count: (2, 1), pitch: (5, 0)), Group(entities: {{
            "base": [Template(name: "brick")],
            "bar": [Template(name: "brick"), GuestPoint(host: "base"), GuestPoint(kind: "stud", at: (0, 1), host: "flag")],
            "flag": [Template(name: "brick"), Body(at: (9, 9))],
        }})]}}"#
    ));
    assert_eq!(simulation.world().bonds().len(), 4);
    assert_at(center(&simulation, "set#2/base"), (5.0, 0.0), 1e-9);
    assert_at(center(&simulation, "set#2/flag"), (5.25, 1.0), 1e-9);
}

#[test]
fn a_spawn_may_start_in_an_older_host_and_leaves_no_trace_if_it_fails() {
    let spare = r#""spare": [Template(name: "brick"), Body(at: (0, 5))]"#;
    let mut simulation = row(WEIGHTLESS, 2, "", "", spare);
    let guest = |host| GuestPoint::default().kind("stud").host(host);
    let peg = Blueprint::new().with(Body::new(Circle::default())).with(guest("1"));
    let before = pbd2d::state_hash(simulation.world());
    let world = simulation.world_mut();
    let error = world.spawn("peg", &peg.clone().with(guest("spare"))).unwrap_err();
    assert!(error.to_string().contains("two older assemblies"), "{error}");
    assert!(world.spawn("peg", &peg.clone().with(Lock::default().points([999]))).is_err());
    assert_eq!((pbd2d::state_hash(world), world.bonds().len()), (before, 1));

    let id = world.spawn("peg", &peg).unwrap();
    assert_eq!(world.assembly(id).len(), 3);
    run(&mut simulation, 5);
    assert_at(center(&simulation, "peg"), (0.75, 0.0), 1e-9);
}

#[test]
fn a_wrong_bond_is_refused_where_it_is_written() {
    let cases = [
        (r#"GuestPoint(host: ▸"nuts")"#, r#"did you mean "nut"?"#),
        (r#"GuestPoint(host: ▸"nut/tread")"#, r#"did you mean "thread"?"#),
        (r#"GuestPoint(host: ▸"floor")"#, "has no HostPoint"),
        (r#"GuestPoint(host: ▸"two")"#, "several hosts"),
        (r#"GuestPoint(kind: "M8", host: ▸"nut")"#, r#"of the kind "M8", but the host of "M6""#),
        (r#"GuestPoint(host: "nut", level: ▸4)"#, "must be from 1 to 3"),
        (r#"GuestPoint(host: "nut", level: ▸0)"#, "must be from 1 to 3"),
        ("GuestPoint(level: ▸1)", "needs a `host`"),
        (r#"GuestPoint(host: ▸"two/host#1")"#, r#"busy with "nut""#),
        (r#"GuestPoint(host: "nut"), GuestPoint(kind: "M6", host: ▸"two/host#2")"#, "a cycle"),
        (r#"HostPoint(kind: "M6"), GuestPoint(host: ▸"bolt")"#, "a cycle"),
        (r#"GuestPoint(), GuestPoint(id: ▸"tip", kind: "M6")"#, "is repeated"),
        (r#"HostPoint(id: ▸"a/b", kind: "M6")"#, "without a slash"),
        (r#"HostPoint(kind: "M6", levels: ▸[])"#, "at least 1 level"),
        (r#"HostPoint(kind: ▸"")"#, "must not be empty"),
        ("GuestPoint(break_force: ▸0)", "must be positive"),
    ];
    for (bolt, words) in cases {
        let fields = format!(
            r#"{PARTS}, entities: {{
                "floor": [Ground()],
                "two": [Body(shape: Circle()), HostPoint(kind: "M6"), HostPoint(kind: "M6")],
                "nut": [Template(name: "nut"), GuestPoint(kind: "M6", host: "two/host#1")],
                "bolt": [Template(name: "bolt"), {bolt}],
            }}"#
        );
        refusal::fields(&fields, words);
    }
    refusal::entity(r#"▸HostPoint(kind: "k")"#, "needs a Body");
    let speck = r#"Body(shape: Mesh(points: [(0, 0)]), masses: [1]), ▸GuestPoint(kind: "k")"#;
    refusal::entity(speck, "has no angle");
}

#[test]
fn a_wrong_action_is_refused_before_the_first_frame() {
    for (action, words) in [
        (r#"Fasten(body: ▸"nut")"#, "has no GuestPoint"),
        (r#"Loosen(body: "bolt", guest: ▸"top")"#, r#"did you mean "tip"?"#),
        (r#"Fasten(body: "bolt", guest: "tip", at: ▸(0, 0))"#, "not both"),
    ] {
        let entities = r#""nut": [Template(name: "nut")], "bolt": [Template(name: "bolt")]"#;
        refusal::fields(&format!("{PARTS}, entities: {{{entities}}}, actions: [{action}]"), words);
    }
}
