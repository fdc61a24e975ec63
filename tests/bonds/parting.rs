//! Parts do not collide while they are bonded, nor afterwards until they are clear.

use pbd2d::prelude::*;

use super::support::*;
use crate::common::*;

fn throw(simulation: &mut Simulation, name: &str, velocity: (f64, f64)) {
    let body = id(simulation, name);
    let points = simulation.world_mut().get_mut::<Points>(body).unwrap();
    points.arrays_mut().velocities.fill(velocity.into());
}

#[test]
fn a_guest_that_is_let_go_inside_its_host_passes_out_and_then_collides() {
    let shapes = ["Rectangle(size: (0.4, 2.4))", "Line(from: (0, -1.2), to: (0, 1.2))"];
    for shape in shapes {
        let bolt = format!("Body(shape: {shape})");
        let mut simulation = bolted(WEIGHTLESS, "HostPoint(at: (0, 0.2))", &bolt, "");
        assert_eq!(touches(&mut simulation, "nut", 10), 0);
        assert_eq!(loosen(&mut simulation, "bolt"), Ok(0));
        assert_eq!(touches(&mut simulation, "nut", 30), 0);
        assert_at(center(&simulation, "bolt"), (0.0, 2.1), 1e-9);

        throw(&mut simulation, "bolt", (0.0, 1.0));
        assert_eq!(touches(&mut simulation, "nut", 36), 0);
        assert_at(center(&simulation, "nut"), (0.0, 0.7), 1e-9);
        throw(&mut simulation, "bolt", (0.0, -1.0));
        assert!(touches(&mut simulation, "nut", 30) > 0, "{shape}");
        assert!(points(&simulation, "nut").velocity().y < -0.1);
    }
}

#[test]
fn a_guest_that_is_let_go_on_its_host_rests_on_it() {
    let mut simulation = bolted("frames: 1", "", "", r#""floor": [Ground()]"#);
    run(&mut simulation, 30);
    assert_eq!(loosen(&mut simulation, "bolt"), Ok(0));
    run(&mut simulation, 60);
    assert_at(center(&simulation, "bolt"), (0.0, 2.6), 0.01);
}

#[test]
fn parts_that_overlap_across_a_removed_one_stay_calm() {
    let inside = r#""inside": [Template(name: "brick"), GuestPoint(host: "bolt")]"#;
    let mut simulation =
        bolted(WEIGHTLESS, "", r#"HostPoint(kind: "stud", at: (0, -1.2))"#, inside);
    assert_eq!(touches(&mut simulation, "nut", 5), 0);
    let bolt = id(&simulation, "bolt");
    simulation.world_mut().remove(bolt);
    assert_eq!(touches(&mut simulation, "nut", 30), 0);
    assert_at(center(&simulation, "inside"), (0.25, 1.0), 1e-9);
}

#[test]
fn two_assemblies_collide_with_each_other() {
    let other = r#"
        "a": [Template(name: "brick"), Body(at: (-1.5, 0), velocity: (2, 0))],
        "b": [Template(name: "brick"), Body(velocity: (2, 0)), GuestPoint(host: "a")]"#;
    let mut simulation = row(WEIGHTLESS, 2, "", "", other);
    run(&mut simulation, 60);
    assert!(center(&simulation, "0").x - center(&simulation, "b").x > 0.49);
    assert_at(total(&simulation, |mass, _, velocity| velocity * mass), (4.0, 0.0), 1e-6);
}
