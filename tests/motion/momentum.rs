//! A body keeps its angular momentum, and its own constraints neither turn nor move it.

use pbd2d::{glam::DVec2, prelude::*};

use super::*;

/// A shape of any kind and size, with constraints of any kind and softness that suit it.
fn random_body(random: &mut Random) -> (String, String) {
    let size = random.between(0.1, 1.0);
    let mut count = |least: f64, most: f64| random.between(least, most + 1.0) as usize;
    let (kind, columns, rows, choices) =
        (count(0.0, 4.0), count(3.0, 7.0), count(2.0, 5.0), count(1.0, 255.0));
    let shape = match kind {
        0 => format!("Rectangle(size: ({size}, {}), points: ({columns}, {rows}))", size * 0.6),
        1 => format!("Circle(radius: {size})"),
        2 => star(size),
        3 => format!("Ring(radius: {size}, points: {})", columns * rows + 2),
        _ => format!("Line(to: ({size}, 0), points: {})", columns * rows),
    };
    let mut compliance = || {
        if random.between(0.0, 1.0) < 0.3 { 0.0 } else { 10_f64.powf(random.between(-6.0, -2.0)) }
    };
    let (is_solid, is_closed) = (kind < 3, kind < 4);
    let all = [
        (true, format!("EdgeLength(compliance: {})", compliance())),
        (true, format!("StencilBending(compliance: {})", 100.0 * compliance() + 0.01)),
        (
            true,
            format!(
                "ShapeMatching(compliance: {}, beta: {})",
                compliance(),
                0.1 * (rows - 2) as f64
            ),
        ),
        (is_solid, format!("TriangleArea(compliance: {})", compliance() / 100.0)),
        (is_solid, format!("SheetBending(compliance: {})", compliance())),
        (is_solid, format!("Elastic(young: {})", 1.0 / (compliance() + 1e-3))),
        (
            is_closed,
            format!(
                "Pressure(ratio: {}, compliance: {})",
                0.7 + 0.1 * columns as f64,
                compliance()
            ),
        ),
    ];
    let chosen = all
        .into_iter()
        .enumerate()
        .filter(|(index, (suits, _))| *suits && choices >> index & 1 == 1);
    let constraints = Vec::from_iter(chosen.map(|(_, (_, constraint))| constraint));
    (shape, if constraints.is_empty() { "EdgeLength()".into() } else { constraints.join(", ") })
}

/// Calls `check` with bodies of uneven masses that start out of shape, and with what to say of each.
fn for_each_random_body(spin: f64, check: impl Fn(Simulation, &str)) {
    for seed in 0..60 {
        let mut random = Random(seed);
        let (shape, constraints) = random_body(&mut random);
        let rest = weightless(&format!(r#""x": [Body(shape: {shape})]"#));
        let (rest, edge) = (points(&rest, "x"), mesh(&rest, "x").boundary().mean_length);
        let masses =
            Vec::from_iter(rest.masses().iter().map(|mass| mass * random.between(0.5, 2.0)));
        let places =
            Vec::from_iter(rest.positions().iter().map(|at| *at + random.vector(0.2 * edge)));
        let simulation = start(&format!(
            r#"{NO_GRAVITY}, entities: {{ "x": [
                Body(shape: {shape}, masses: {masses:?}, positions: {}, spin: {}), {constraints},
            ] }}"#,
            list(&places),
            spin * random.between(-1.0, 1.0),
        ));
        check(simulation, &format!("seed {seed}: {shape}, {constraints}"));
    }
}

#[test]
fn any_spinning_body_keeps_its_angular_momentum() {
    for_each_random_body(1500.0, |mut simulation, case| {
        let (_, before) = moments(&simulation, "x", center(&simulation, "x"));
        run(&mut simulation, 60);
        let (_, after) = moments(&simulation, "x", center(&simulation, "x"));
        assert!((after / before - 1.0).abs() < 1e-8, "{case}: {before} became {after}");
    });
}

#[test]
fn no_body_at_rest_turns_or_moves_itself() {
    for_each_random_body(0.0, |mut simulation, case| {
        let (before, first) = (center(&simulation, "x"), place(&simulation, "x", 0));
        run(&mut simulation, 60);
        assert_ne!(place(&simulation, "x", 0), first, "{case} idles");
        assert!(spin(&simulation, "x").abs() < 1e-6, "{case} spins at {}", spin(&simulation, "x"));
        assert!(center(&simulation, "x").distance(before) < 1e-8, "{case} has moved");
    });
}

#[test]
fn the_plain_method_loses_spin_at_the_rate_of_its_chords() {
    let disc =
        r#"entities: { "x": [Body(shape: Circle(radius: 0.3), spin: 1080), ShapeMatching()] }"#;
    let after_five_seconds = |schedule| {
        let mut simulation = start(&format!("{NO_GRAVITY}, schedule: {schedule}, {disc}"));
        run(&mut simulation, 300);
        spin(&simulation, "x")
    };
    assert_near(after_five_seconds("Standard()"), 1080.0, 0.1);
    // dω/dt = −h·ω³
    let faded = 1080.0 / (1.0 + 2.0 * SUBSTEP * 1080_f64.to_radians().powi(2) * 5.0).sqrt();
    assert_near(after_five_seconds(r#"Standard(without: ["KeepSpin"])"#), faded, 0.02 * faded);
}

#[test]
fn a_body_on_one_lock_keeps_its_angular_momentum_about_it() {
    for (shape, constraints) in [
        ("Line(points: 6)", "EdgeLength()"),
        ("Rectangle()", JELLY),
        ("Rectangle()", "ShapeMatching()"),
    ] {
        let mut simulation = weightless(&format!(
            r#""x": [Body(shape: {shape}, spin: 900), {constraints}, Lock(points: [0])]"#
        ));
        let pivot = place(&simulation, "x", 0);
        let (_, before) = moments(&simulation, "x", pivot);
        run(&mut simulation, 120);
        assert_near(moments(&simulation, "x", pivot).1 / before, 1.0, 1e-8);
    }
}

#[test]
fn an_assembly_keeps_its_angular_momentum() {
    let mut simulation = weightless(
        r#""host": [Body(shape: Rectangle(), velocity: (0, -9)), HostPoint(kind: "stud", at: (0.5, 0))],
        "guest": [Body(shape: Rectangle(), at: (1, 0), velocity: (0, 9)), GuestPoint(kind: "stud", at: (-0.5, 0), host: "host")]"#,
    );
    run(&mut simulation, 120);
    assert_near(total(&simulation, |mass, at, velocity| mass * at.perp_dot(velocity)), 9.0, 1e-3);
}

#[test]
fn a_torque_from_outside_still_turns_a_body() {
    // A spring of 1 N/m, stretched 1 m at right angles to a lever of 0.5 m.
    let mut simulation = start(
        r#"settings: (gravity: (0, 0)),
        schedule: Standard(before: {"constraints": [PointConnector()]}, without: ["joints"]),
        entities: {
            "x": [Body(shape: Line(from: (-0.5, -1), to: (0.5, -1), points: 2), masses: [1, 1]), EdgeLength()],
            "post": [Body(shape: Mesh(points: [(0.5, 0)]), masses: [1]), Lock(points: [0])],
            "spring": [Connector(a: "x", b: "post", pairs: [(1, 0)], compliance: 1)],
        }"#,
    );
    run(&mut simulation, 6);
    assert_near(moments(&simulation, "x", center(&simulation, "x")).1, 0.5 * 0.1, 5e-4);
}

#[test]
fn a_disc_rolls_down_a_slope_at_two_thirds_of_the_pull() {
    let gravity = turned((0.0, -GRAVITY), 15.0);
    let mut simulation = start(&format!(
        r#"settings: (gravity: ({}, {})), entities: {{
            "ground": [Ground()],
            "x": [Body(shape: Circle(radius: 0.3, spacing: 0.04), at: (0, 0.3)), ShapeMatching(), Collider()],
        }}"#,
        gravity.x, gravity.y,
    ));
    run(&mut simulation, 480);
    // It is a polygon, and loses a little at each corner.
    let share = points(&simulation, "x").velocity().x / (2.0 / 3.0 * gravity.x * 8.0);
    assert!((0.9..=1.0).contains(&share), "{share}");
}

#[test]
fn a_soft_ball_on_level_ground_stays_and_sleeps() {
    for (shape, constraints) in [
        ("Circle(spacing: 0.1)", JELLY),
        ("Circle(radius: 0.5, spacing: 0.1)", "Elastic()"),
        ("Circle(spacing: 0.1)", "EdgeLength()"),
    ] {
        let mut simulation = start(&format!(
            r#"entities: {{ "ground": [Ground()], "x": [Body(shape: {shape}, at: (0, 0.5)), {constraints}, Collider()] }}"#
        ));
        run(&mut simulation, 3600);
        // It may tip on to the next side of its outline.
        assert_at(center(&simulation, "x") * DVec2::X, (0.0, 0.0), 0.1);
        assert!(is_asleep(&simulation, "x"), "{constraints}");
    }
}
