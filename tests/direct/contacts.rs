//! Bars against grounds, obstacles and other bodies.

use pbd2d::{events::ContactBegan, prelude::*};

use super::support::*;
use crate::common::*;

const SOLID: &str = "EdgeLength(), Direct(), Collider()";

fn lowest(simulation: &Simulation, name: &str) -> f64 {
    points(simulation, name).positions().iter().map(|at| at.y).fold(f64::INFINITY, f64::min)
}

/// The entity "box", a unit square of the material "own".
fn square(fields: &str) -> String {
    format!(
        r#""box": [Body(shape: Rectangle(points: (3, 3)), material: "own", {fields}), {SOLID}],"#
    )
}

fn with_material(material: &str, entities: &str) -> Simulation {
    scene_with("", &format!(r#"materials: {{"own": ({material})}},"#), entities)
}

#[test]
fn the_chain_lands_on_a_floor() {
    for substeps in [4, 8] {
        let body = chain((0.0, 5.0), (10.0, 5.0), "");
        let mut simulation =
            scene(substeps, &format!(r#"{FLOOR} "chain": [{body}, {SOLID}, Lock(points: [0])]"#));
        let mut deepest = 1.0_f64;
        let Record { strain, gain, .. } = record(&mut simulation, 300, |simulation| {
            deepest = deepest.min(lowest(simulation, "chain"))
        });
        assert_within("the landing chain's strain", strain, ..=1e-5);
        assert_within("its gain", gain, ..=0.0);
        assert_within("its lowest point", deepest, 0.0099..=0.01);
        assert_near(place(&simulation, "chain", 100).y, 0.01, 1e-5);
    }
}

#[test]
fn a_heavy_soft_ball_rolls_over_a_truss_whose_supports_then_carry_it_all() {
    for substeps in [4, 8] {
        let entities = format!(
            r#""bridge": [Body(shape: {}), {SOLID}, Lock(points: [1, 21])],
               "ball": [Body(shape: Circle(), at: (1, 0.51), velocity: (3, 0), spin: -340, material: "heavy"),
                   EdgeLength(compliance: 1e-6), TriangleArea(), Collider()]"#,
            truss(10)
        );
        let materials = r#"materials: {"heavy": (density: 1000)},"#;
        let mut simulation = scene_with(&format!("substeps: {substeps}"), materials, &entities);
        let Record { strain, gain, .. } = record(&mut simulation, 150, |_| ());
        assert_within(
            "how far the ball has rolled",
            points(&simulation, "ball").center().x,
            5.0..9.0,
        );
        assert_within("the truss's strain", strain, ..=1e-5);
        assert_within("the gain", gain, ..=0.0);

        simulation.world_mut().resource_or_default::<Physics>().damping = 8.0;
        run(&mut simulation, 240);
        let (bridge, loads) = (points(&simulation, "bridge"), forces(&simulation, "bridge"));
        let mesh = simulation.world().get::<RestMesh>(id(&simulation, "bridge")).unwrap();
        let mut carried = (bridge.masses()[1] + bridge.masses()[21]) * GRAVITY;
        for (&[from, to], load) in mesh.edges().iter().zip(loads) {
            for (own, far) in
                [(from, to), (to, from)].into_iter().filter(|(own, _)| [1, 21].contains(own))
            {
                carried += load
                    * (bridge.positions()[own as usize] - bridge.positions()[far as usize])
                        .normalize()
                        .y;
            }
        }
        let weight = (bridge.mass() + points(&simulation, "ball").mass()) * GRAVITY;
        assert_within("the share of the weight on the supports", carried / weight, 0.98..=1.02);
    }
}

#[test]
fn a_heavy_sledge_does_not_trip_over_the_joints_of_a_deck() {
    let entities = format!(
        r#""bridge": [Body(shape: {}, material: "own"), EdgeLength(), Direct(), Collider(radius: 0.04), Lock(points: [1, 21])],
           "sledge": [Body(shape: Polygon(outline: [(-0.8, 0.6), (-0.6, 0), (0, 0.2), (0.6, 0), (0.8, 0.6)], spacing: 0.3),
               at: (1.1, 0.04), velocity: (3, 0), material: "own"), ShapeMatching(), Collider()]"#,
        truss(10)
    );
    let mut simulation = with_material("density: 100, friction: 0", &entities);
    run(&mut simulation, 120);
    assert_within(
        "the sledge's speed after 6 m",
        points(&simulation, "sledge").velocity().x,
        2.9..3.01,
    );
}

#[test]
fn friction_is_coulombs() {
    let (sin, cos) = 30.0_f64.to_radians().sin_cos();
    for friction in [0.0, 0.3, 0.55, 0.6] {
        let slope = format!(r#""slope": [Ground(normal: ({}, {cos}), material: "own")],"#, -sin);
        let body = square(&format!("at: ({}, {}), angle: 30", -sin / 2.0, cos / 2.0));
        let mut simulation = with_material(&format!("friction: {friction}"), &(slope + &body));
        run(&mut simulation, 60);
        assert_near(
            points(&simulation, "box").velocity().length(),
            GRAVITY * (sin - friction * cos).max(0.0),
            5e-3,
        );
    }
}

#[test]
fn moving_grounds_and_belts_carry_a_body_along() {
    for under in [
        "Ground(velocity: (1.5, 0))",
        "Obstacle(shape: Rectangle(size: (20, 1)), at: (0, -0.5), belt: 1.5)",
    ] {
        let mut simulation =
            with_material("", &format!(r#"{} "under": [{under}]"#, square("at: (0, 0.5)")));
        run(&mut simulation, 12);
        assert_at(points(&simulation, "box").velocity(), (0.5 * GRAVITY * 0.2, 0.0), 0.01);
        run(&mut simulation, 20);
        assert_at(points(&simulation, "box").velocity(), (1.5, 0.0), 1e-4);
    }
}

#[test]
fn a_chain_over_a_peg_slips_only_past_the_capstan_ratio() {
    // Half a turn holds e^(μπ) times the weight, which is 2.57 here.
    for (heavy, slips) in [(20.0, false), (32.0, true)] {
        let arc = (0..=24)
            .map(|i| DVec2::from_angle(f64::from(i) * std::f64::consts::PI / 24.0) * 0.5112);
        let places =
            [DVec2::new(0.5112, -2.0)].into_iter().chain(arc).chain([DVec2::new(-0.5112, -2.0)]);
        let places = Vec::from_iter(places.map(<(f64, f64)>::from));
        let (edges, masses) = (
            Vec::from_iter((0..26).map(|i| (i, i + 1))),
            [vec![heavy], vec![0.001; 25], vec![10.0]].concat(),
        );
        let entities = format!(
            r#""peg": [Obstacle(shape: Circle(radius: 0.5), material: "own")],
               "chain": [Body(shape: Mesh(points: {places:?}, edges: {edges:?}), masses: {masses:?}, material: "own"), {SOLID}]"#
        );
        let mut simulation = with_material("friction: 0.3", &entities);
        let Record { strain, gain, .. } = record(&mut simulation, 20, |_| ());
        let fall = -2.0 - place(&simulation, "chain", 0).y;
        assert_within(
            "the fall of the heavier weight",
            fall,
            if slips { 0.02..0.1 } else { 0.0..0.005 },
        );
        assert!(strain <= 1e-5 && gain <= 0.0, "{strain}, {gain}");
    }
}

#[test]
fn a_weight_that_whips_its_chain_round_a_rough_peg_gains_no_energy() {
    for substeps in [1, 8] {
        let body = chain((-5.0, 0.6), (5.0, 0.6), "");
        let entities = format!(
            r#""peg": [Obstacle(shape: Circle(radius: 0.5))], "chain": [{body}, {SOLID}, Lock(points: [0])]"#
        );
        let mut nearest = 1.0_f64;
        let Record { strain, gain, .. } =
            record(&mut scene(substeps, &entities), 260, |simulation| {
                nearest = points(simulation, "chain")
                    .positions()
                    .iter()
                    .map(|at| at.length())
                    .fold(nearest, f64::min);
            });
        assert!(strain <= 1e-5 && gain <= 0.0, "{strain}, {gain}");
        assert_within("the chain's least distance from the peg's centre", nearest, 0.505..0.515);
    }
}

#[test]
fn a_collision_with_an_ordinary_body_keeps_momentum() {
    let ball = r#""ball": [Body(shape: Circle(radius: 0.3), at: (-1.5, 0.2), velocity: (6, 0)), ShapeMatching(), Collider()]"#;
    let mut simulation =
        scene_with("gravity: (0, 0)", r#"materials: {"own": ()},"#, &(square("") + ball));
    let momentum = |simulation: &Simulation, name| {
        points(simulation, name).velocity() * points(simulation, name).mass()
    };
    let before = momentum(&simulation, "ball");
    let Record { gain, .. } = record(&mut simulation, 60, |_| ());
    assert!(momentum(&simulation, "box").x > before.x / 2.0 && gain < 1e-9);
    assert_at(
        momentum(&simulation, "box") + momentum(&simulation, "ball"),
        before,
        1e-3 * before.x,
    );
}

#[test]
fn a_light_box_carries_one_a_thousand_times_as_heavy() {
    let light = format!(
        r#"{FLOOR} "light": [Body(shape: Rectangle(points: (3, 3)), at: (0, 0.5)), {SOLID}],"#
    );
    let mut simulation = with_material("density: 1000", &(light + &square("at: (0.2, 2)")));
    let Record { strain, gain, .. } = record(&mut simulation, 90, |_| ());
    assert!(strain <= 1e-5 && gain <= 0.0, "{strain}, {gain}");
    assert_near(lowest(&simulation, "box"), 1.001, 1e-4);
}

#[test]
fn a_heavy_box_does_not_press_a_rope_into_the_floor() {
    let rope = r#""rope": [Body(shape: Line(from: (-1, 0.01), to: (1, 0.01), points: 20)), EdgeLength(), Collider()],"#;
    let mut simulation =
        with_material("density: 1000", &[FLOOR, rope, &square("at: (0, 1.5)")].concat());
    run(&mut simulation, 60);
    assert_near(lowest(&simulation, "box"), 0.02, 1e-4);
}

#[test]
fn a_bullet_does_not_pass_through_a_chain() {
    let entities = format!(
        r#""chain": [Body(shape: Line(from: (0, -1), to: (0, 1), points: 21)), {SOLID}, Lock(points: [0, 20])],
           "bullet": [Body(shape: Circle(radius: 0.1), at: (-2, 0.03), velocity: (200, 0)), ShapeMatching(), Collider()]"#
    );
    record(&mut scene(8, &entities), 10, |simulation| {
        assert!(points(simulation, "bullet").center().x < 0.0)
    });
}

#[test]
fn a_body_bounces_by_its_restitution_and_no_more() {
    for restitution in [0.0, 0.5] {
        let mut simulation = with_material(
            &format!("restitution: {restitution}"),
            &(square("at: (0, 2.5)") + FLOOR),
        );
        run(&mut simulation, 40);
        let mut highest = 0.0_f64;
        record(&mut simulation, 40, |simulation| highest = highest.max(lowest(simulation, "box")));
        // It may turn round up to one substep's travel early.
        assert_near(highest, 2.0 * restitution * restitution, 1e-6 + restitution * 0.04);
    }
}

#[test]
fn overlap_at_the_start_is_removed_without_a_jump() {
    for under in ["Ground()", "Obstacle(shape: Rectangle(size: (4, 2)), at: (0, -1))"] {
        let mut simulation =
            with_material("", &format!(r#"{} "under": [{under}]"#, square("at: (0, 0.3)")));
        record(&mut simulation, 60, |simulation| assert!(lowest(simulation, "box") < 1e-3));
        assert_near(lowest(&simulation, "box"), 0.0, 1e-5);
    }
}

#[test]
fn a_landing_is_reported_once_with_its_impulse() {
    for under in ["Ground()", "Obstacle(shape: Rectangle(size: (4, 2)), at: (0, -1))"] {
        let entities =
            format!(r#"{} "under": [{under}]"#, square("at: (0, 0.61), velocity: (0, -2)"));
        let mut simulation = scene_with("gravity: (0, 0)", r#"materials: {"own": ()},"#, &entities);
        let mut events = Vec::new();
        record(&mut simulation, 30, |simulation| {
            events.extend_from_slice(simulation.world().events::<ContactBegan>())
        });
        let [began] = &events[..] else { panic!("{events:?}") };
        assert_near(began.impulse, 2.0, 1e-3);
        assert_at(began.normal, (0.0, 1.0), 1e-6);
    }
}

#[test]
fn layers_and_sensors_let_a_body_through() {
    for under in [
        "Ground(mask: [3])",
        "Obstacle(shape: Rectangle(size: (4, 1)), at: (0, -0.5), sensor: true)",
    ] {
        let mut simulation =
            with_material("", &format!(r#"{} "under": [{under}]"#, square("at: (0, 1)")));
        run(&mut simulation, 60);
        assert_near(points(&simulation, "box").velocity().y, -GRAVITY, 1e-6);
    }
}
