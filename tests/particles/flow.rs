//! Emitters, drains, lifetimes and limits, and what is refused.

use super::*;

fn count(simulation: &Simulation) -> usize {
    simulation
        .world()
        .get::<Points>(id(simulation, "water"))
        .map_or(0, |points| points.positions().len())
}

fn fountain(settings: &str, fluid: &str, others: &str) -> Simulation {
    let water = block(fluid, [-1.0, 0.0, -0.98, 0.02], "");
    start(&format!(r#"settings: ({settings}), entities: {{ "water": {water}, {others} }}"#))
}

#[test]
fn an_emitter_pours_its_width_times_its_speed_at_any_rate_of_frames() {
    for (rate, width, speed) in [(24, 0.1, 1.0), (60, 0.07, 0.83), (144, 0.013, 2.0)] {
        let tap =
            format!(r#""tap": [Emitter(into: "water", velocity: ({speed}, 0), width: {width})]"#);
        let mut simulation = fountain(&format!("rate: {rate}, gravity: (0, 0)"), "Fluid()", &tap);
        run(&mut simulation, 10 * rate);
        let water = points(&simulation, "water");
        assert_share("the area poured", water.mass(), width * speed * 10.0, 0.02);
        assert_share("the speed poured", water.velocity().x, speed, 0.02);
    }
}

#[test]
fn a_jet_does_not_begin_behind_a_wall_that_is_just_before_its_mouth() {
    for floor in [
        "Polyline(points: [(-50, -0.1), (50, -0.1)])",
        "Rectangle(size: (100, 0.01)), at: (0, -0.105)",
    ] {
        let tap = r#"Emitter(into: "water", at: (0, -0.05), velocity: (0, -6), width: 0.04)"#;
        let others = format!(r#""floor": [Obstacle(shape: {floor})], "tap": [{tap}]"#);
        let mut simulation = fountain("rate: 24", "Fluid()", &others);
        run(&mut simulation, 24);
        assert_share("the area poured", points(&simulation, "water").mass(), 0.24, 0.02);
        assert!(places(&simulation, "water").iter().all(|at| at.y > -0.1), "{floor}");
    }
}

#[test]
fn a_thin_sensor_notices_a_fast_drop_whenever_it_passes() {
    for distance in [0.5, 0.53, 0.56, 0.59] {
        let gate = format!(
            "Obstacle(shape: Rectangle(size: (0.04, 1)), at: ({distance}, 0), sensor: true)"
        );
        let water = block("Fluid()", [0.0, 0.0, 0.02, 0.02], "velocity: (6, 0)");
        let mut simulation = weightless(&format!(r#""water": {water}, "gate": [{gate}]"#));
        let began = (0..10).map(|_| {
            run(&mut simulation, 1);
            simulation.world().events::<pbd2d::events::ContactBegan>().len()
        });
        assert_eq!(began.sum::<usize>(), 1, "{distance}");
    }
}

#[test]
fn fluids_of_very_unlike_spacing_have_a_small_mesh() {
    let [sea, drop] = [100.0, 0.01]
        .map(|side| block(&format!("Fluid(spacing: {side})"), [0.0, 0.0, side, side], ""));
    let simulation = weightless(&format!(r#""sea": {sea}, "drop": {drop}"#));
    let mesh = simulation.world().fluid_mesh(&simulation.world().fluids(), 0.0).unwrap();
    assert!((3..1000).contains(&mesh.vertices.len()));
}

#[test]
fn an_emitter_stops_at_the_limit_with_a_warning() {
    let mut simulation = fountain("", "Fluid(limit: 53)", r#""tap": [Emitter(into: "water")]"#);
    run(&mut simulation, 60);
    assert_eq!(count(&simulation), 53);
    let warnings = Vec::from_iter(simulation.warnings().iter().map(ToString::to_string));
    assert!(warnings.len() == 1 && warnings[0].contains("limit of 53"), "{warnings:?}");
}

#[test]
fn a_thin_drain_catches_a_fast_jet_and_a_lifetime_ends_one() {
    let tap = r#""tap": [Emitter(into: "water", velocity: (10, 0), width: 0.02)]"#;
    let drain = format!(r#"{tap}, "drain": [Drain(at: (2, 0), size: (0.01, 1))]"#);
    for (fluid, others, length) in [("Fluid()", &*drain, 2.0), ("Fluid(lifetime: 0.5)", tap, 5.0)] {
        let mut simulation = fountain("gravity: (0, 0)", fluid, others);
        run(&mut simulation, 120);
        assert_near(count(&simulation) as f64 * SPACING, length, 0.2);
    }
}

#[test]
fn a_body_outlasts_its_last_particle_also_in_a_snapshot() {
    let mut simulation =
        fountain("", "Fluid(lifetime: 0.1), Force(points: [0], force: (1, 0))", "");
    run(&mut simulation, 10);
    let (water, empty) = (id(&simulation, "water"), simulation.snapshot());
    assert_eq!(count(&simulation), 0);
    simulation
        .world_mut()
        .pour(water, &[(DVec2::ZERO, DVec2::X), (DVec2::X, DVec2::X), (DVec2::Y, DVec2::X)])
        .unwrap();
    assert_eq!(simulation.world_mut().remove_points(water, &[1]).unwrap(), [water]);
    run(&mut simulation, 3);
    assert_near(center(&simulation, "water").x, 0.05, 1e-4);
    simulation.restore(&empty).unwrap();
    run(&mut simulation, 1);
    assert_eq!(count(&simulation), 0);
    assert!(simulation.world_mut().pour(water, &[(DVec2::NAN, DVec2::X)]).is_err());
    assert_eq!(count(&simulation), 0);
}

#[test]
fn the_mesh_of_a_fluid_covers_its_area_with_closed_outlines() {
    let ring = "Polygon(outline: [(0, 0), (2, 0), (2, 2), (0, 2)], holes: [[(0.5, 0.5), (1.5, 0.5), (1.5, 1.5), (0.5, 1.5)]])";
    let simulation =
        weightless(&format!(r#""water": [Body(shape: {ring}, at: (-1, -1)), Fluid()]"#));
    let mesh = simulation.world().fluid_mesh(&simulation.world().fluids(), 0.0).unwrap();
    let vertices = Vec::from_iter(mesh.vertices.iter().map(|at| at.as_dvec2()));
    let areas = mesh
        .triangles
        .iter()
        .map(|own| pbd2d::geometry::double_area(own.map(|at| vertices[at as usize])) / 2.0);
    let within = mesh
        .outlines
        .iter()
        .map(|own| pbd2d::geometry::double_area_within(&vertices, &own[1..]) / 2.0);
    assert_eq!(mesh.outlines.len(), 2);
    assert_near(areas.sum(), within.clone().sum(), 1e-4);
    assert_share("the area of the mesh", within.sum(), 3.0, 0.03);
}

#[test]
fn what_cannot_be_filled_is_refused_with_its_line_and_cause() {
    let square = "Body(shape: Rectangle(size: (640, 640)))";
    for (components, cause) in [
        (format!("{square}, Fluid(spacing: 0)"), "spacing"),
        ("Body(shape: Line()), Fluid()".to_owned(), "no area"),
        (format!("{square}, Fluid()"), "about 1024000000 particles"),
        ("Body(shape: Rectangle(size: (1e-6, 1e9))), Grains()".to_owned(), "particles"),
        (format!("{square}, Fluid(spacing: 10, limit: 9)"), "room for 9"),
        (format!("{square}, Fluid(spacing: 100), Rigid()"), "cannot also be Rigid"),
        ("Grains()".to_owned(), "needs a Body"),
        (r#"Emitter(into: "a")"#.to_owned(), "no Fluid"),
    ] {
        let error = try_start(&format!("Scene(entities: {{\n\"a\": [{components}] }})"))
            .err()
            .unwrap()
            .to_string();
        assert!(error.contains(cause) && error.contains("test.ron:2"), "{error}");
    }
}

#[test]
fn a_tap_under_water_fills_its_pool_without_throwing_it_about() {
    let tap = r#""tap": [Emitter(into: "water", at: (0.3, 0.1), velocity: (0.5, 0))]"#;
    let mut simulation = start(&format!("entities: {{ {}, {tap} }}", pool(1.0, 0.3)));
    let speeds =
        (0..120).map(|_| averaged(&mut simulation, 1, |own| top_speed(&points(own, "water"))));
    // That of a fall from the surface to the floor.
    assert_within(
        "the fastest particle by a tap",
        speeds.fold(0.0, f64::max),
        0.0..=(2.0 * GRAVITY * 0.4).sqrt(),
    );
    assert_share("the level by a tap", level(&simulation, 0.0, 1.0), 0.4, 0.05);
}

#[test]
fn a_crowd_of_particles_stops_the_run_with_its_cause() {
    let square = |what| block(what, [0.0, 0.0, 0.4, 0.4], "");
    for entities in [
        format!(r#""heap": {}"#, square("Fluid(), Copies(count: (50, 1), pitch: (0, 0))")),
        format!(
            r#""heap": {}, "coarse": {}"#,
            square("Grains(spacing: 0.005)"),
            square("Fluid(spacing: 0.2)")
        ),
    ] {
        let error = weightless(&entities).step().unwrap_err().to_string();
        assert!(error.contains("\"heap") && error.contains("crowded"), "{error}");
    }
}

#[test]
fn a_schedule_from_before_particles_still_pours_and_steps_them() {
    let water = block("Fluid()", [0.0, 0.0, 0.02, 0.02], "");
    let entities = format!(
        r#"{}, "water": {water}, "tap": [Emitter(into: "water", at: (0.2, 0.5))]"#,
        tank(0.4)
    );
    let mut simulation = start(&format!(
        "schedule: Schedule(substep: [StepStart, StepEnd]), entities: {{ {entities} }}"
    ));
    run(&mut simulation, 60);
    assert_share("the area poured", points(&simulation, "water").mass(), 0.1, 0.03);
    assert!(places(&simulation, "water").iter().all(|at| at.y > 0.0));
}
