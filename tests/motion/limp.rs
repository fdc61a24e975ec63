//! Ropes: their length, their breaking, and goals that hold them as wholes.

use pbd2d::events::Torn;

use super::*;

#[test]
fn a_hanging_rope_stretches_by_less_than_a_percent_in_whatever_order_its_edges_are() {
    let places = Vec::from_iter((0..80).map(|point| DVec2::new(0.0, -0.05 * f64::from(point))));
    for order in [Vec::from_iter(0..79), Random(1).permutation(79)] {
        let edges = Vec::from_iter(
            order
                .iter()
                .map(|edge| if edge % 3 == 0 { (edge + 1, *edge) } else { (*edge, edge + 1) }),
        );
        let mut simulation = start(&format!(
            r#"settings: (damping: 2), entities: {{ "x": [
                Body(shape: Mesh(points: {}, edges: {edges:?})), EdgeLength(), Lock(points: [0]),
            ] }}"#,
            list(&places),
        ));
        run(&mut simulation, 120);
        assert!(peak_strain(&simulation, "x") < 0.01, "{}", peak_strain(&simulation, "x"));
    }
}

#[test]
fn a_rope_that_is_drawn_too_far_or_too_heavy_gains_no_energy() {
    for load in [1.0, 30.0, 1000.0, 1e5] {
        let masses =
            Vec::from_iter((0..30).map(|point| if point < 29 { 0.01 } else { 0.01 * load }));
        let mut simulation = start(&format!(
            r#"entities: {{ "x": [Body(shape: Line(points: 30), masses: {masses:?}), EdgeLength(), Lock(points: [0])] }}"#
        ));
        assert!(peak(&mut simulation, 600, energy) <= 0.0, "{load}");
    }
    for stretch in [1.001, 1.1, 2.0] {
        let places =
            Vec::from_iter((0..30).map(|point| DVec2::X * stretch * f64::from(point) / 29.0));
        let mut simulation = start(&format!(
            r#"settings: (damping: 1), entities: {{ "x": [
                Body(shape: Line(points: 30), positions: {}), EdgeLength(), Lock(points: [0, 29]),
            ] }}"#,
            list(&places),
        ));
        run(&mut simulation, 600);
        assert!(is_asleep(&simulation, "x"), "{stretch}: {}", top_speed(&points(&simulation, "x")));
    }
}

#[test]
fn one_overload_makes_one_break() {
    for (count, substeps) in [(3, 8), (5, 1), (5, 8), (5, 20), (12, 8)] {
        let mut simulation = start(&format!(
            r#"settings: (gravity: (0, 0), substeps: {substeps}), entities: {{
                "x": [Body(shape: Line(points: {count})), EdgeLength(), Direct(max_tension: 50), Lock(points: [0])],
                "hand": [Frame(velocity: (0.22, 0)), Body(shape: Mesh(points: [(1, 0)]), masses: [1]), Lock(points: [0])],
                "spring": [Connector(a: "x", b: "hand", pairs: [({}, 0)], compliance: 0.01)],
            }}"#,
            count - 1,
        ));
        let breaks = |_| {
            run(&mut simulation, 1);
            simulation.world().events::<Torn>().len()
        };
        assert_eq!((0..145).map(breaks).sum::<usize>(), 1, "{count} points at {substeps} substeps");
    }
}

#[test]
fn a_goal_on_a_limp_body_adds_no_energy() {
    let goals = [
        "Slider(axis: (0, 1))",
        "Slider(axis: (1, 2))",
        "Hinge(at: (0.3, 0))",
        "Region(x: (-inf, inf), y: (-inf, inf), angle: (20, 20))",
    ];
    for shape in ["Line()", "Ring()", "Line(points: 30)"] {
        for goal in goals {
            let mut simulation = start(&format!(
                r#"entities: {{ "floor": [Ground()], "x": [Body(shape: {shape}, at: (0, 2), angle: 20), EdgeLength(), Collider(), {goal}] }}"#
            ));
            let before = energy(&simulation);
            let most = peak(&mut simulation, 300, energy);
            assert!(most <= before * 1.001, "{shape}, {goal}: {before} J became {most}");
        }
    }
}
