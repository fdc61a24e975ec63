//! Sand.

use super::*;

fn sand(friction: f64, entities: &str) -> Simulation {
    start(&format!(
        r#"settings: (sleep: false), materials: {{ "sand": (friction: {friction}), "lead": (density: 3) }}, entities: {{ {entities} }}"#
    ))
}

fn column(grains: &str, corners: [f64; 4]) -> String {
    format!(r#""sand": {}"#, block(grains, corners, r#"material: "sand""#))
}

/// The slope of the flanks, in degrees, from the widths of the heap at a fifth and at four fifths of its height.
fn slope(places: &[DVec2]) -> f64 {
    let top = places.iter().map(|at| at.y).fold(0.0, f64::max);
    let width = |share: f64| {
        let (min, max) =
            pbd2d::geometry::extent(places.iter().copied().filter(|at| at.y > share * top));
        max.x - min.x
    };
    (1.2 * top / (width(0.2) - width(0.8))).atan().to_degrees()
}

#[test]
fn a_column_ends_as_a_heap_that_is_steeper_with_more_friction_and_does_not_creep() {
    let slopes = [0.3, 0.5, 0.7].map(|friction: f64| {
        let mut simulation = sand(
            friction,
            &format!(r#""floor": [Ground()], {}"#, column("Grains()", [0.0, 0.0, 0.8, 0.8])),
        );
        run(&mut simulation, 300);
        let heap = places(&simulation, "sand");
        run(&mut simulation, 300);
        let crept = heap.iter().zip(places(&simulation, "sand")).map(|(was, is)| was.distance(is));
        assert_within("the creep of a heap in 5 s", mean(crept), 0.0..=1e-4);

        let angle = friction.atan().to_degrees();
        assert_within("the slope of a heap", slope(&heap), angle - 5.0..=angle + 5.0);
        slope(&heap)
    });
    assert_within("the slope of the default sand", slopes[1], 20.0..=40.0);
    assert!(slopes[0] < slopes[1] && slopes[1] < slopes[2], "{slopes:?}");
}

#[test]
fn cohesion_lets_a_column_stand() {
    let height = |grains| {
        let mut simulation =
            sand(0.5, &format!(r#""floor": [Ground()], {}"#, column(grains, [0.0, 0.0, 0.3, 0.4])));
        run(&mut simulation, 120);
        center(&simulation, "sand").y
    };
    assert_within(
        "how much higher wet sand stands",
        height("Grains(cohesion: 0.1)") / height("Grains()"),
        1.4..=4.0,
    );
}

#[test]
fn an_hourglass_runs_at_a_steady_rate() {
    let funnel = |side: f64| {
        format!(
            "[Obstacle(shape: Polyline(points: [({}, 3), ({}, 0.3), ({}, 0)]))]",
            0.4 * side,
            0.4 * side,
            0.09 * side
        )
    };
    let drain = r#""drain": [Drain(at: (0, -0.7), size: (3, 1))]"#;
    let entities = format!(
        r#""left": {}, "right": {}, {drain}, {}"#,
        funnel(-1.0),
        funnel(1.0),
        column("Grains()", [-0.4, 0.3, 0.4, 2.3])
    );
    let (mut simulation, mut counts) = (sand(0.5, &entities), Vec::new());
    while counts.last().is_none_or(|count| *count > 400.0) && counts.len() < 40 {
        run(&mut simulation, 60);
        counts.push(places(&simulation, "sand").len() as f64);
    }
    let rates = Vec::from_iter(counts.array_windows().map(|[before, after]| before - after));
    assert!(rates.len() >= 4, "{counts:?}");
    rates.iter().for_each(|rate| {
        assert_share("the rate of the hourglass", *rate, mean(rates.clone()), 0.15)
    });
}

#[test]
fn a_dense_box_rests_on_sand_and_sinks_in_water() {
    let depth = |matter: &str| {
        let body = r#"Body(shape: Rectangle(size: (0.3, 0.2)), at: (0.5, 0.52), material: "lead"), Rigid(), Collider()"#;
        let mut simulation = sand(
            0.5,
            &format!(r#"{}, "box": [{body}], {}"#, tank(1.0), column(matter, [0.0, 0.0, 1.0, 0.4])),
        );
        run(&mut simulation, 300);
        center(&simulation, "box").y - 0.1
    };
    assert_within(
        "the height of a box on sand, which does not bury it",
        depth("Grains()"),
        0.25..=0.42,
    );
    assert_within("the height of a box in water", depth("Fluid()"), -0.005..=3.0 * SPACING);
}

#[test]
fn grains_sink_in_water_or_float_by_their_density() {
    for (density, range) in [(2.5, 0.0..=0.08), (0.4, 0.28..=0.4)] {
        let grains = block("Grains()", [0.1, 0.32, 0.3, 0.42], r#"material: "own""#);
        let mut simulation = start(&format!(
            r#"materials: {{ "own": (density: {density}) }}, entities: {{ {}, "sand": {grains} }}"#,
            pool(0.4, 0.3)
        ));
        run(&mut simulation, 480);
        assert_within("the height of grains in water", center(&simulation, "sand").y, range);
    }
}
