//! Fluids by themselves, against hydrostatics, measurements and the theory of waves and films.

use std::f64::consts::PI;

use pbd2d::contacts;

use super::*;

#[test]
fn a_pool_keeps_its_level_rests_on_the_floor_and_falls_asleep() {
    let mut simulation = start(&format!("entities: {{ {} }}", pool(1.0, 1.0)));
    run(&mut simulation, 570);
    let borne = averaged(&mut simulation, 30, |simulation| {
        let (water, floor) = (id(simulation, "water"), id(simulation, "floor"));
        60.0 * contacts::of(simulation.world(), floor)
            .iter()
            .map(|own| own.impulse_on(water).y)
            .sum::<f64>()
    });
    assert_share("the pool's level", level(&simulation, 0.0, 1.0), 1.0, 0.015);
    assert_share("what the floor bears", borne, GRAVITY, 0.02);
    assert_within("the pool's mean speed", mean_speed(&simulation, "water"), 0.0..=0.01);
    while !is_asleep(&simulation, "water") && simulation.world().time() < 40.0 {
        run(&mut simulation, 15);
    }
    assert_within("when the pool sleeps", simulation.world().time(), 0.0..=30.0);
}

#[test]
fn a_block_without_gravity_stays_as_it_is_at_any_spacing_and_in_pixels() {
    for (spacing, scale) in [(0.005, 1.0), (0.02, 1.0), (0.1, 1.0), (2.0, 100.0)] {
        let side = 20.0 * spacing;
        let water = block(&format!("Fluid(spacing: {spacing})"), [0.0, 0.0, side, side], "");
        let settings = format!("gravity: (0, 0), sleep: false, length_scale: {scale}");
        let mut simulation =
            start(&format!(r#"settings: ({settings}), entities: {{ "water": {water} }}"#));
        for _ in 0..120 {
            run(&mut simulation, 1);
            assert!(top_speed(&points(&simulation, "water")) < 0.05 * scale);
        }
        // A square's inertia over its mass is a sixth of its area.
        let water = points(&simulation, "water");
        assert_share("the block's area", 6.0 * water.inertia() / water.mass(), side * side, 0.02);
        assert_near(water.mass(), side * side, 1e-9 * side * side);
    }
}

#[test]
fn a_pool_in_pixels_keeps_its_level_at_the_default_spacing() {
    let mut simulation =
        start(&format!("settings: (length_scale: 100), entities: {{ {} }}", pool(50.0, 50.0)));
    assert_eq!(places(&simulation, "water").len(), 25 * 25);
    run(&mut simulation, 240);
    assert_share("the level in pixels", level(&simulation, 0.0, 50.0), 50.0, 0.015);
    assert_within("its mean speed", mean_speed(&simulation, "water"), 0.0..=1.0);
}

#[test]
fn a_column_collapses_as_martin_and_moyce_measured() {
    for side in [0.6, 1.0] {
        let water = block("Fluid()", [0.0, 0.0, side, side], "");
        let mut simulation = start(&format!(r#"entities: {{ {}, "water": {water} }}"#, tank(9.0)));
        let fronts = Vec::from_iter((0..60).map(|_| {
            let front = places(&simulation, "water").iter().map(|at| at.x).fold(0.0, f64::max);
            run(&mut simulation, 1);
            (front + SPACING / 2.0) / side
        }));
        for (time, measured) in [(0.80, 1.44), (1.29, 2.11), (1.76, 2.78), (2.24, 3.44)] {
            let frame = 60.0 * time * (side / GRAVITY).sqrt();
            let [before, after] = [0, 1].map(|later| fronts[frame as usize + later]);
            assert_share("the front", before + (after - before) * frame.fract(), measured, 0.15);
        }
    }
}

#[test]
fn water_sloshes_with_the_period_of_its_first_wave() {
    let tilted = "Polygon(outline: [(0, 0), (1, 0), (1, 0.44), (0, 0.56)])";
    let mut simulation = start(&format!(
        r#"entities: {{ {}, "water": [Body(shape: {tilted}), Fluid()] }}"#,
        tank(1.0)
    ));
    let offsets = Vec::from_iter(
        (0..426).map(|_| averaged(&mut simulation, 1, |own| center(own, "water").x - 0.5)),
    );
    let expected = 2.0 * PI / (GRAVITY * PI * (PI * 0.5).tanh()).sqrt();
    assert_share("the period of sloshing", period(&offsets) / 60.0, expected, 0.06);
    let left = offsets[355..].iter().copied().fold(0.0, f64::min) / offsets[0];
    assert_within("the sixth swing over the first", left, 0.2..=1.0);
}

#[test]
fn the_arms_of_a_u_tube_come_level() {
    let wall = r#""wall": [Obstacle(shape: Rectangle(size: (0.2, 2)), at: (0.3, 1.16))]"#;
    let filled = "Polygon(outline: [(0, 0), (0.6, 0), (0.6, 0.16), (0.2, 0.16), (0.2, 1), (0, 1)])";
    let mut simulation = start(&format!(
        r#"entities: {{ {}, {wall}, "water": [Body(shape: {filled}), Fluid()] }}"#,
        tank(0.6)
    ));
    run(&mut simulation, 1200);
    let step = level(&simulation, 0.0, 0.2) - level(&simulation, 0.4, 0.6);
    assert_within("the step between the arms", step, -2.0 * SPACING..=2.0 * SPACING);
}

#[test]
fn a_viscous_film_runs_down_a_slope_at_the_speed_of_nusselt() {
    for (depth, viscosity, degrees) in [(0.1, 0.03, 15.0_f64), (0.2, 0.1, 20.0)] {
        let (along, down) =
            (GRAVITY * degrees.to_radians().sin(), GRAVITY * degrees.to_radians().cos());
        let film = block(&format!("Fluid(viscosity: {viscosity})"), [-4.0, 0.0, 4.0, depth], "");
        let mut simulation = start(&format!(
            r#"settings: (gravity: ({along}, -{down})), entities: {{ "floor": [Ground()], "film": {film} }}"#
        ));
        run(&mut simulation, 60);
        let speed = averaged(&mut simulation, 30, |simulation| {
            let film = points(simulation, "film");
            let each = film.positions().iter().zip(film.velocities());
            mean(each.filter(|(at, _)| (at.x - 0.5).abs() < 1.0).map(|(_, velocity)| velocity.x))
        });
        assert_share("the film's speed", speed, along * depth * depth / (3.0 * viscosity), 0.2);
    }
}

fn drop_in_space(half: DVec2, fluid: &str) -> Simulation {
    weightless(&format!(r#""drop": {}"#, block(fluid, [-half.x, -half.y, half.x, half.y], "")))
}

#[test]
fn tension_rounds_a_square_drop_that_neither_drifts_nor_spins() {
    let mut simulation = drop_in_space(DVec2::splat(0.2), "Fluid(tension: 0.01)");
    run(&mut simulation, 900);
    let drop = points(&simulation, "drop");
    let reach = |step| {
        drop.positions()
            .iter()
            .map(|at| at.dot(turned((1.0, 0.0), 5.0 * f64::from(step))))
            .fold(0.0, f64::max)
    };
    let reaches = Vec::from_iter((0..72).map(|step| reach(step) + SPACING / 2.0));
    let worst =
        reaches.iter().map(|own| (own / mean(reaches.clone()) - 1.0).abs()).fold(0.0, f64::max);
    assert_within("how far the drop is from round", worst, 0.0..=0.05);
    assert_share("the drop's radius", mean(reaches), 0.4 / PI.sqrt(), 0.05);
    assert_within("the drop's drift", drop.center().length(), 0.0..=1e-4);
    assert_within("the drop's spin", drop.spin().abs(), 0.0..=0.01);
}

#[test]
fn a_drop_wobbles_with_the_period_of_rayleigh() {
    for (radius, tension) in [(0.3, 0.05), (0.2, 0.01)] {
        let oval = format!(
            "Body(shape: Circle(radius: {radius}), scale: (1.15, 0.87)), Fluid(tension: {tension})"
        );
        let mut simulation = weightless(&format!(r#""drop": [{oval}]"#));
        let stretch =
            |own: &Simulation| mean(places(own, "drop").iter().map(|at| at.x * at.x - at.y * at.y));
        let stretches = Vec::from_iter((0..340).map(|_| averaged(&mut simulation, 1, stretch)));
        let radius = (points(&simulation, "drop").mass() / PI).sqrt();
        let expected = 2.0 * PI * (radius.powi(3) / (6.0 * tension)).sqrt();
        assert_share("the drop's period", period(&stretches) / 60.0, expected, 0.2);
    }
}

#[test]
fn oil_under_water_ends_on_top() {
    let (oil, water) = (
        block("Fluid()", [0.0, 0.0, 0.6, 0.2], r#"material: "oil""#),
        block("Fluid()", [0.0, 0.2, 0.6, 0.5], ""),
    );
    let mut simulation = start(&format!(
        r#"materials: {{ "oil": (density: 0.8) }}, entities: {{ {}, "oil": {oil}, "water": {water} }}"#,
        tank(0.6)
    ));
    run(&mut simulation, 1800);
    let risen =
        mean(places(&simulation, "oil").iter().map(|at| f64::from(u8::from(at.y > 0.3 - SPACING))));
    assert_within("the share of the oil that is on top", risen, 0.8..=1.0);
}
