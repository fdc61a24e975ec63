//! Mass, centre and inertia, and flight without contacts.

use std::f64::consts::PI;

use pbd2d::prelude::*;

use super::support::*;
use crate::common::*;

const ELL: &str = "Polygon(outline: [(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)])";
const FRAME: &str = "Polygon(outline: [(-2, -2), (2, -2), (2, 2), (-2, 2)], holes: [[(-1, -1), (1, -1), (1, 1), (-1, 1)]])";

/// Shapes of density 1, with their mass, their centre and their inertia about that.
fn shapes() -> [(&'static str, f64, (f64, f64), f64); 7] {
    // Two half discs of radius r, whose centroids lie 4r/3π beyond the ends of a bar of length 2.
    let (caps, beyond) = (PI * 0.25, 2.0 / (3.0 * PI));
    let capsule = 2.0 * 5.0 / 12.0 + caps * (0.125 + 1.0 + 2.0 * beyond);
    [
        ("Rectangle(size: (2, 1))", 2.0, (0.0, 0.0), 2.0 * 5.0 / 12.0),
        ("Circle(radius: 0.5)", PI / 4.0, (0.0, 0.0), PI / 32.0),
        (ELL, 3.0, (5.0 / 6.0, 5.0 / 6.0), 11.0 / 6.0),
        ("Ring(radius: 2)", 4.0 * PI, (0.0, 0.0), 16.0 * PI),
        (FRAME, 12.0, (0.0, 0.0), (256.0 - 16.0) / 6.0),
        ("Line(to: (3, 0), points: 4)", 3.0, (1.5, 0.0), 27.0 / 12.0),
        ("Capsule(from: (0, 0), to: (2, 0), radius: 0.5)", 2.0 + caps, (1.0, 0.0), capsule),
    ]
}

#[test]
fn mass_centre_and_inertia_are_those_of_the_true_shape() {
    for (shape, mass, center, inertia) in shapes() {
        let simulation = awake(
            r#""oak": (density: 3)"#,
            &format!(r#""x": [{}]"#, rigid(shape, r#"material: "oak""#)),
        );
        assert_share(points(&simulation, "x").mass(), 3.0 * mass, 1e-9);
        assert_at(pose(&simulation, "x").center, center, 1e-9);
        assert_share(pose(&simulation, "x").inertia, 3.0 * inertia, 1e-9);
    }
}

#[test]
fn free_flight_keeps_the_spin_and_the_shape_and_follows_a_parabola() {
    for (shape, _, center, _) in shapes() {
        let mut simulation =
            awake("", &format!(r#""x": [{}]"#, rigid(shape, "velocity: (3, 20), spin: 1000")));
        run(&mut simulation, 600);
        let found = pose(&simulation, "x");
        assert_share(found.spin, 1000.0, 1e-9);
        assert_near(found.angle, 10_000.0 - 28.0 * 360.0, 1e-6);
        let fallen = GRAVITY * 10.0 * (10.0 + SUBSTEP) / 2.0;
        assert_at(found.center - DVec2::from(center), (30.0, 200.0 - fallen), 1e-6);
        assert!(peak_strain(&simulation, "x") < 1e-9);
    }
}

#[test]
fn impulses_forces_and_energy_use_the_inertia_of_the_shape_and_not_of_the_corners() {
    for is_force in [false, true] {
        let mut simulation = afloat("", &format!(r#""x": [{}]"#, block((1.0, 1.0), "")));
        let body = id(&simulation, "x");
        let own = simulation.world_mut().get_mut::<Points>(body).unwrap();
        match is_force {
            true => own.apply_force_at(DVec2::Y * 0.6, DVec2::X * 0.5),
            false => own.apply_impulse_at(DVec2::Y * 0.01, DVec2::X * 0.5),
        }
        run(&mut simulation, 30);
        assert_at(pose(&simulation, "x").velocity, (0.0, 0.01), 1e-9);
        assert_share(pose(&simulation, "x").spin.to_radians(), 0.005 * 6.0, 1e-6);
        assert_share(kinetic_energy(&simulation), (1e-4 + 9e-4 / 6.0) / 2.0, 1e-6);
    }
}

#[test]
fn welded_shapes_of_two_materials_are_one_body() {
    let mut simulation = afloat(
        r#""lead": (density: 3)"#,
        &format!(
            r#""light": [{}], "heavy": [{}], "weld": [Weld(a: "light", b: "heavy")]"#,
            block((1.0, 1.0), "velocity: (0, 1)"),
            block((1.0, 1.0), r#"at: (1, 0), material: "lead""#)
        ),
    );
    run(&mut simulation, 300);
    // The common centre is at x = ¾, and the inertia about it is 4/6 + 9/16 + 3/16.
    for name in ["light", "heavy"] {
        assert_share(pose(&simulation, name).spin.to_radians(), -0.75 / (4.0 / 6.0 + 0.75), 1e-9);
    }
    assert_at(momenta(&simulation).0, (0.0, 1.0), 1e-9);
    assert_at(on(&simulation, "light", (0.5, 0.5)), on(&simulation, "heavy", (-0.5, 0.5)), 1e-9);
}
