//! The order in which things are listed does not shift an equilibrium.

use super::*;

/// Where a point of 1 kg comes to rest between springs to these posts, each given with its compliance.
fn rest_between(springs: &[(DVec2, f64)], stiffness: f64) -> DVec2 {
    let posts = list(&Vec::from_iter(springs.iter().map(|spring| spring.0)));
    let connector = |(index, (_, compliance)): (usize, &(DVec2, f64))| {
        format!(
            r#""{index}": [Connector(a: "x", b: "posts", pairs: [(0, {index})], compliance: {compliance}, stiffness: {stiffness})],"#
        )
    };
    let mut simulation = start(&format!(
        r#"settings: (gravity: (0, 0), damping: 5), entities: {{
            "posts": [Body(shape: Mesh(points: {posts}), masses: {:?}), Lock(points: {:?})],
            "x": [Body(shape: Mesh(points: [(0, 0)]), masses: [1])], {}
        }}"#,
        vec![1.0; springs.len()],
        Vec::from_iter(0..springs.len()),
        String::from_iter(springs.iter().enumerate().map(connector)),
    ));
    run(&mut simulation, 400);
    center(&simulation, "x")
}

#[test]
fn a_point_rests_where_its_connectors_balance() {
    for seed in 0..12 {
        let mut random = Random(seed);
        let springs = Vec::from_iter(
            (0..2 + seed % 3)
                .map(|_| (random.vector(1.0), 10_f64.powf(random.between(-5.0, -3.0)))),
        );
        let pull: DVec2 = springs.iter().map(|(post, compliance)| *post / *compliance).sum();
        let expected = pull / springs.iter().map(|(_, compliance)| 1.0 / compliance).sum::<f64>();
        assert_at(rest_between(&springs, 1.0), expected, 2e-4);
    }
    for stiffness in [0.1, 0.5] {
        assert_at(rest_between(&[(DVec2::X, 0.0), (-DVec2::X, 0.0)], stiffness), (0.0, 0.0), 2e-4);
    }
}

#[test]
fn a_point_rests_midway_between_two_equal_edges_in_either_order() {
    for edges in ["[(0, 1), (1, 2)]", "[(1, 2), (0, 1)]"] {
        let mut simulation = start(&format!(
            r#"settings: (gravity: (0, 0), damping: 5), entities: {{ "x": [
                Body(shape: Mesh(points: [(-0.5, 0), (0, 0), (0.5, 0)], edges: {edges}), masses: [1, 1, 1],
                    positions: [(-1.5, 0), (0, 0), (1.5, 0)]),
                EdgeLength(compliance: 1e-4), Lock(points: [0, 2]),
            ] }}"#
        ));
        run(&mut simulation, 400);
        // Each is stretched by 1 m.
        assert_at(place(&simulation, "x", 1), (0.0, 0.0), 1e-3);
    }
}
