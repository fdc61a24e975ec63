//! Thin things stay apart.

use super::*;

#[test]
fn a_plank_that_falls_on_another_lies_on_it() {
    for constraints in [
        JELLY,
        "EdgeLength(compliance: 1e-2), TriangleArea()",
        "ShapeMatching()",
        "Elastic(young: 1000)",
    ] {
        for (thickness, height) in [(0.01, 2.0), (0.01, 1.3), (0.005, 1.0), (0.02, 5.0)] {
            let plank = |x: f64, y: f64| {
                format!(
                    "[Body(shape: Rectangle(size: (1, {thickness}), points: (11, 2)), at: ({x}, {y})), {constraints}, Collider()]"
                )
            };
            let mut simulation = start(&format!(
                r#"entities: {{ "floor": [Ground()], "lower": {}, "upper": {} }}"#,
                plank(0.0, thickness / 2.0),
                plank(0.03, height),
            ));
            run(&mut simulation, 180);
            let case = format!("{constraints}, {thickness} m thick, from {height} m");
            assert_apart(&simulation, &case);
            // Solids stay 1 mm apart.
            for (name, y) in [("lower", 0.5 * thickness), ("upper", 1.5 * thickness + 0.001)] {
                assert!(
                    (center(&simulation, name).y - y).abs() < 1e-3,
                    "{case}: {}",
                    center(&simulation, name)
                );
                assert!(triangle_areas(&simulation, name).iter().all(|area| *area > 0.0), "{case}");
            }
        }
    }
}

/// Two smooth hills 0.5 m high, between x = 3 and 15, as a line without thickness.
fn hills() -> String {
    let height =
        |x: f64| 0.25 * (1.0 - ((x.clamp(3.0, 15.0) - 3.0) * std::f64::consts::PI / 3.0).cos());
    let corners = Vec::from_iter(
        (-2..=100).map(|index| f64::from(index) / 4.0).map(|x| DVec2::new(x, height(x))),
    );
    format!("[Obstacle(shape: Polyline(points: {}))]", list(&corners))
}

#[test]
fn a_wheel_rolls_over_a_line_from_any_start() {
    for constraints in [
        "ShapeMatching()",
        "ShapeMatching(stiffness: 0.4)",
        "EdgeLength(compliance: 1e-4), TriangleArea()",
    ] {
        for x in (0..10).map(|index| 0.03 * f64::from(index)) {
            let mut simulation = start(&format!(
                r#"entities: {{ "line": {}, "x": [
                    Body(shape: Circle(radius: 0.35, spacing: 0.1), at: ({x}, 0.36)), {constraints}, Collider(), Motor(speed: -600),
                ] }}"#,
                hills(),
            ));
            run(&mut simulation, 300);
            // Its rim does 3.67 m/s, and it needs most of a second to get up to that.
            let end = center(&simulation, "x");
            assert!((15.5..18.7).contains(&end.x) && end.y > 0.3, "{constraints} from {x}: {end}");
        }
    }
}

#[test]
fn a_winch_winds_up_its_rope_in_neat_turns() {
    // The second lifts thirty times the mass of a point, and winds a third turn.
    for (radius, spin, load, stretch) in
        [(0.2, 180.0, 0.1, 0.1), (0.15, 240.0, 0.3, 0.3), (0.25, 120.0, 0.01, 0.1)]
    {
        let masses = Vec::from_iter((0..81).map(|point| if point < 80 { 0.01 } else { load }));
        let rim = radius + 0.01;
        let mut simulation = start(&format!(
            r#"entities: {{ "winch": [Frame(spin: {spin}), Group(entities: {{
                "drum": [Obstacle(shape: Circle(radius: {radius}))],
                "rope": [
                    Body(shape: Line(from: ({rim}, 0), to: ({rim}, -4), points: 81), masses: {masses:?}),
                    EdgeLength(), Collider(self_collision: true), Lock(points: [0]),
                ],
            }})] }}"#
        ));
        // The start is a jerk.
        run(&mut simulation, 30);
        let fault = |all: &Simulation| {
            peak_strain(all, "winch/rope") + f64::from(deepest_self_crossing(all) > 0.0)
        };
        let worst = peak(&mut simulation, 240, fault);
        assert!(worst < stretch, "a drum of {radius} m: {worst}");
    }
}

#[test]
fn a_round_obstacle_that_turns_drags_what_lies_on_it() {
    let mut simulation = start(&format!(
        r#"entities: {{ "drum": [Obstacle(shape: Circle(radius: 10), at: (0, -10), spin: -3)], "x": {} }}"#,
        particle("")
    ));
    run(&mut simulation, 60);
    assert_near(points(&simulation, "x").velocity().length(), 10.0 * 3_f64.to_radians(), 1e-3);
}
