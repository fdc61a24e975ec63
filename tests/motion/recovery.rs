//! A crushed body recovers, and never becomes a motor.

use super::*;

/// A press closes to `gap` metres from a wall, and opens again.
fn crushed(shape: &str, constraints: &str, gap: f64, schedule: &str) -> Simulation {
    let shift = 0.6 - gap;
    let mut simulation = start(&format!(
        r#"schedule: {schedule}, entities: {{
            "floor": [Ground()], "wall": [Ground(at: (0.3, 0), normal: (-1, 0))],
            "press": [Obstacle(shape: Rectangle(size: (0.5, 4)), at: (-0.55, 2),
                keys: [(time: 0.2, shift: ({shift}, 0)), (time: 0.8, shift: ({shift}, 0)), (time: 1)])],
            "x": [Body(shape: {shape}, at: (0, 0.3)), {constraints}, Collider()],
        }}"#
    ));
    run(&mut simulation, 360);
    simulation
}

const GAPS: [f64; 5] = [0.14, 0.106, 0.089, 0.055, 0.038];
const SOFT: &str = "EdgeLength(compliance: 3e-2), TriangleArea()";
const FINE: &str = "Rectangle(size: (0.5, 0.5), points: (14, 14))";

#[test]
fn a_crushed_solid_unfolds_and_calms_down() {
    for shape in ["Rectangle(size: (0.4, 0.4))", "Circle(radius: 0.25)", FINE] {
        for constraints in [JELLY, SOFT, "EdgeLength(), TriangleArea()", "Elastic()"] {
            for gap in GAPS {
                let (simulation, case) = (
                    crushed(shape, constraints, gap, "Standard()"),
                    format!("{shape}, {constraints}, {gap}"),
                );
                assert_eq!(deepest_self_crossing(&simulation), 0.0, "{case}");
                assert!(top_speed(&points(&simulation, "x")) < 0.5, "{case}");
                let (areas, rest): (f64, _) =
                    (triangle_areas(&simulation, "x").iter().sum(), area(&mesh(&simulation, "x")));
                assert!((areas / rest - 1.0).abs() < 0.05, "{case}");
            }
        }
    }
}

#[test]
fn without_untangle_some_of_those_folds_stay() {
    let stays = |gap: &f64| {
        deepest_self_crossing(&crushed(FINE, SOFT, *gap, r#"Standard(without: ["Untangle"])"#))
            > 0.0
    };
    assert!(GAPS.iter().any(stays));
}

#[test]
fn undoing_a_fold_moves_no_free_body() {
    // The triangles go twice round the middle, as under z → z².
    let rest = points(&weightless(r#""x": [Body(shape: Circle(spacing: 0.1))]"#), "x");
    let wound =
        Vec::from_iter(rest.positions().iter().map(|at| at.rotate(at.normalize_or_zero()) * 0.7));
    let mut simulation = weightless(&format!(
        r#""x": [Body(shape: Circle(spacing: 0.1), positions: {}), {JELLY}]"#,
        list(&wound)
    ));
    let before = center(&simulation, "x");
    run(&mut simulation, 240);
    assert!(peak_strain(&simulation, "x") < 0.01);
    assert_at(center(&simulation, "x"), before, 1e-9);
}

#[test]
fn a_small_star_lands_in_its_own_shape_at_any_angle() {
    for radius in [0.025, 0.05] {
        for angle in (0..72).step_by(4) {
            let mut simulation = start(&format!(
                r#"entities: {{ "floor": [Ground()], "x": [Body(shape: {}, at: (0, 1), angle: {angle}), {JELLY}, Collider()] }}"#,
                star(radius),
            ));
            run(&mut simulation, 180);
            assert!(
                peak_strain(&simulation, "x") < 0.05 && is_asleep(&simulation, "x"),
                "{radius} m at {angle}°"
            );
        }
    }
}
