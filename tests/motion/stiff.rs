//! Stiff bodies bounce by their restitution, and bear loads without being dented.

use super::*;

const STIFF: [&str; 4] =
    ["ShapeMatching()", "EdgeLength()", "EdgeLength(), TriangleArea()", "EdgeLength(), Direct()"];

#[test]
fn restitution_sets_the_height_of_a_bounce() {
    let floors = ["Ground()", "Obstacle(shape: Rectangle(size: (4, 1)), at: (0, -0.5))"];
    for (constraints, floor) in
        STIFF.into_iter().flat_map(|stiff| floors.map(|floor| (stiff, floor)))
    {
        for shape in ["Circle(radius: 0.25)", "Rectangle(size: (0.5, 0.5))"] {
            for restitution in [0.0, 0.5, 1.0] {
                let mut simulation = start(&format!(
                    r#"materials: {{ "own": (restitution: {restitution}) }}, entities: {{
                        "floor": [{floor}],
                        "x": [Body(shape: {shape}, at: (0, 2.25), material: "own"), {constraints}, Collider()],
                    }}"#
                ));
                run(&mut simulation, 39);
                let rise = peak(&mut simulation, 45, |all| center(all, "x").y) - 0.25;
                let expected = 2.0 * restitution * restitution;
                assert!(
                    (rise - expected).abs() < 0.04,
                    "{shape}, {constraints}, {floor}: {rise} and not {expected}"
                );
            }
        }
    }
}

#[test]
fn more_restitution_gives_a_nearly_rigid_body_more_bounce() {
    for constraints in [
        "ShapeMatching(stiffness: 0.8)",
        "ShapeMatching(stiffness: 0.95)",
        "ShapeMatching(compliance: 1e-6)",
        "Elastic(young: 1e5)",
    ] {
        let rises = [0.0, 0.25, 0.5, 0.75, 1.0].map(|restitution| {
            let mut simulation = start(&format!(
                r#"materials: {{ "own": (restitution: {restitution}) }}, entities: {{
                    "floor": [Ground()],
                    "x": [Body(shape: Circle(radius: 0.25), at: (0, 2.25), material: "own"), {constraints}, Collider()],
                }}"#
            ));
            run(&mut simulation, 39);
            peak(&mut simulation, 45, |all| center(all, "x").y)
        });
        assert!(rises.is_sorted() && rises[4] <= 2.25, "{constraints}: {rises:?}");
    }
}

#[test]
fn a_perfect_bounce_never_gains_height() {
    for constraints in STIFF {
        let mut simulation = start(&format!(
            r#"materials: {{ "own": (restitution: 1, friction: 0) }}, entities: {{
                "floor": [Ground(material: "own")],
                "x": [Body(shape: Circle(radius: 0.25), at: (0, 2.25), material: "own"), {constraints}, Collider()],
            }}"#
        ));
        let highest = peak(&mut simulation, 900, |all| center(all, "x").y);
        assert!(highest <= 2.25, "{constraints}: {highest}");
    }
}

#[test]
fn a_sleeping_box_takes_over_the_speed_of_one_that_hits_it() {
    let mut simulation = start(&format!(
        r#"settings: (gravity: (0, 0)), materials: {{ "own": (restitution: 1, friction: 0) }}, entities: {{
            "first": [{}, Collider()], "second": [{}, Collider()],
        }}"#,
        square(r#"at: (-15, 0), velocity: (4, 0), material: "own""#),
        square(r#"material: "own""#),
    ));
    run(&mut simulation, 180);
    assert!(is_asleep(&simulation, "second"));
    run(&mut simulation, 60);
    assert_at(points(&simulation, "first").velocity(), (0.0, 0.0), 0.05);
    assert_at(points(&simulation, "second").velocity(), (4.0, 0.0), 0.05);
}

#[test]
fn light_wheels_bear_a_heavy_cart() {
    for constraints in &STIFF[..3] {
        let wheel = |x| {
            format!(
                r#"[Body(shape: Circle(radius: 0.15), at: ({x}, 0.15)), {constraints}, Collider(), Hinge(parent: "cart")]"#
            )
        };
        let mut simulation = start(&format!(
            r#"materials: {{ "heavy": (density: 10) }}, entities: {{
                "floor": [Ground()],
                "cart": [Body(shape: Rectangle(size: (1.6, 0.3)), at: (0, 0.35), material: "heavy"), ShapeMatching(), Collider()],
                "back": {}, "front": {},
            }}"#,
            wheel(-0.6),
            wheel(0.6),
        ));
        // A wheel is a polygon, and stands on a side.
        let sag = points(&simulation, "front")
            .positions()
            .iter()
            .map(|at| at.y)
            .fold(f64::INFINITY, f64::min);
        run(&mut simulation, 300);
        assert_at(center(&simulation, "front"), (0.6, 0.15 - sag), 1e-3);
        assert!(is_asleep(&simulation, "cart"), "{constraints}");
    }
}

#[test]
fn a_light_box_bears_fifty_times_its_weight_and_the_floor_feels_it() {
    for load in ["ShapeMatching()", "EdgeLength()", "EdgeLength(compliance: 1e-5), TriangleArea()"]
    {
        let mut simulation = start(&format!(
            r#"{AWAKE}, materials: {{ "heavy": (density: 50) }}, entities: {{
                "floor": [Ground()],
                "box": [Body(shape: Rectangle(size: (0.5, 0.5), points: (9, 9)), at: (0, 0.25)), ShapeMatching(), Collider()],
                "load": [Body(shape: Rectangle(size: (0.5, 0.5)), at: (0, 0.752), material: "heavy"), {load}, Collider()],
            }}"#
        ));
        run(&mut simulation, 240);
        assert!(
            peak_strain(&simulation, "box") < 0.02,
            "{load}: {}",
            peak_strain(&simulation, "box")
        );
        assert_at(center(&simulation, "box"), (0.0, 0.25), 2e-3);
        let contacts = pbd2d::contacts::of(simulation.world(), id(&simulation, "floor"));
        let force: f64 = contacts.iter().map(|contact| contact.normal_impulse * 60.0).sum();
        assert_near(force, 51.0 * 0.25 * GRAVITY, 2.0);
    }
}

#[test]
fn the_islands_of_one_body_land_each_by_itself() {
    let mut simulation = start(
        r#"entities: { "floor": [Ground()], "x": [
            Body(shape: Mesh(points: [(0, 0.1), (1, 0.1), (0.5, 1), (2, 1), (3, 1), (2.5, 2)], triangles: [(0, 1, 2), (3, 4, 5)])),
            EdgeLength(), Collider(),
        ] }"#,
    );
    // The second falls freely for 0.45 s, whatever the first does.
    run(&mut simulation, 24);
    assert_near(place(&simulation, "x", 3).y, 1.0 - GRAVITY * 0.4 * (0.4 + SUBSTEP) / 2.0, 2e-3);
}
