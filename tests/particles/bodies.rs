//! What water does to other bodies, and they to it.

use pbd2d::events::ContactBegan;

use super::*;

const KINDS: [&str; 3] =
    ["Rigid()", "EdgeLength(compliance: 1e-3), TriangleArea()", "Elastic(young: 1e4), Direct()"];

fn afloat(shape: &str, at: DVec2, density: f64, kind: &str) -> Simulation {
    let body = format!(
        r#"Body(shape: {shape}, at: ({}, {}), material: "own"), {kind}, Collider()"#,
        at.x, at.y
    );
    start(&format!(
        r#"materials: {{ "own": (density: {density}) }}, entities: {{ {}, "body": [{body}] }}"#,
        pool(1.4, 0.4)
    ))
}

/// From the level beside it to its bottom, which lies so far under its centre.
fn draught(simulation: &mut Simulation, keel: f64) -> f64 {
    run(simulation, 300);
    averaged(simulation, 120, |own| {
        (level(own, 0.0, 0.15) + level(own, 1.25, 1.4)) / 2.0 - center(own, "body").y + keel
    })
}

#[test]
fn rafts_float_as_deep_as_archimedes_says_and_heavy_ones_sink() {
    for kind in KINDS {
        let raft = |density| {
            afloat(
                "Rectangle(size: (0.7, 0.2), points: (11, 4))",
                DVec2::new(0.7, 0.5),
                density,
                kind,
            )
        };
        for density in [0.3, 0.7] {
            let error = draught(&mut raft(density), 0.1) - 0.2 * density;
            assert_within(
                &format!("the error in the draught of {kind}"),
                error,
                -SPACING..=SPACING,
            );
        }
        let mut heavy = raft(1.5);
        run(&mut heavy, 300);
        assert_within(
            "the height of a sunken raft",
            center(&heavy, "body").y - 0.1,
            -0.005..=3.0 * SPACING,
        );
    }
}

#[test]
fn a_jelly_with_points_far_lighter_than_a_particle_floats_calmly_under_a_tap() {
    for lightest in [4e-6, 4e-8] {
        let masses =
            Vec::from_iter((0..36).map(|point| if point % 7 == 1 { lightest } else { 6e-4 }));
        let shape = "Rectangle(size: (0.4, 0.15), points: (9, 4))";
        let jelly = format!(
            "Body(shape: {shape}, at: (0.4, 0.4), masses: {masses:?}), {}, Collider()",
            KINDS[1]
        );
        let tap = r#"Emitter(into: "water", at: (0.3, 0.7), width: 0.04)"#;
        let mut simulation = start(&format!(
            r#"entities: {{ {}, "jelly": [{jelly}], "tap": [{tap}] }}"#,
            pool(0.8, 0.3)
        ));
        let speeds =
            (0..300).map(|_| averaged(&mut simulation, 1, |own| top_speed(&points(own, "water"))));
        // The jet arrives at under 4 m/s.
        assert_within(
            "the fastest particle by a light jelly",
            speeds.fold(0.0, f64::max),
            0.0..=8.0,
        );
        assert!(center(&simulation, "jelly").y > 0.4);
    }
}

#[test]
fn a_hollow_boat_floats_though_it_is_denser_than_water() {
    let hull = "Polygon(outline: [(0, 0), (0.7, 0), (0.7, 0.25), (0.68, 0.25), (0.68, 0.02), (0.02, 0.02), (0.02, 0.25), (0, 0.25)])";
    let mut simulation = afloat(hull, DVec2::new(0.35, 0.4), 3.0, "Rigid()");
    let (mass, keel) = (points(&simulation, "body").mass(), center(&simulation, "body").y - 0.4);
    assert_within(
        "the error in the boat's draught",
        draught(&mut simulation, keel) - mass / 0.7,
        -SPACING..=SPACING,
    );
}

#[test]
fn particles_leave_a_light_box_that_starts_among_them_gently() {
    for kind in KINDS {
        let mut simulation = afloat(
            "Rectangle(size: (0.2, 0.2), points: (4, 4))",
            DVec2::new(0.705, 0.203),
            0.3,
            kind,
        );
        let speeds =
            (0..180).map(|_| averaged(&mut simulation, 1, |own| top_speed(&points(own, "water"))));
        assert_within(
            "the fastest particle by a buried box",
            speeds.fold(0.0, f64::max),
            0.0..=3.0,
        );
        let (world, body) = (simulation.world(), id(&simulation, "body"));
        let inside = places(&simulation, "water")
            .into_iter()
            .find(|at| world.entities_at(*at).contains(&body));
        assert_eq!(inside, None, "{kind}");
    }
}

/// Runs for 30 s, in which no particle may leave the outline that `inside` gives, but by splashing over the height `rim`.
fn assert_held(mut simulation: Simulation, rim: f64, inside: impl Fn(&Simulation) -> Vec<DVec2>) {
    let mut is_spilt = vec![false; places(&simulation, "water").len()];
    for frame in 0..900 {
        run(&mut simulation, 2);
        let outline = inside(&simulation);
        let edges =
            || outline.iter().zip(outline.iter().cycle().skip(1)).map(|(from, to)| [*from, *to]);
        for (at, is_spilt) in places(&simulation, "water").into_iter().zip(&mut is_spilt) {
            *is_spilt |= at.y > rim;
            assert!(
                *is_spilt || pbd2d::geometry::winding(edges(), at) != 0,
                "{at} is out after {frame} pairs of frames"
            );
        }
    }
    assert_within("the share that is spilt", mean(is_spilt.into_iter().map(f64::from)), 0.0..=0.1);
}

#[test]
fn a_shaken_tank_with_thin_walls_holds_its_water() {
    let keys = "[(time: 0.125, shift: (0.15, 0)), (time: 0.375, shift: (-0.15, 0)), (time: 0.5)]";
    let tank = format!(
        "Obstacle(shape: Rectangle(size: (0.6, 0.6)), hollow: 0.01, keys: {keys}, looped: true)"
    );
    let water = block("Fluid()", [-0.28, -0.28, 0.28, 0.0], "");
    assert_held(
        start(&format!(r#"entities: {{ "tank": [{tank}], "water": {water} }}"#)),
        f64::MAX,
        |simulation| {
            let tank =
                simulation.world().get::<pbd2d::state::Kinematic>(id(simulation, "tank")).unwrap();
            let (min, max) = pbd2d::geometry::extent(tank.positions().iter().copied());
            vec![min, min.with_x(max.x), max, min.with_y(max.y)]
        },
    );
}

#[test]
fn a_thrown_ring_holds_its_water_however_light_it_is() {
    for density in [1.0, 0.02, 0.001] {
        let thrown = "at: (0.5, 1), velocity: (4, 2)";
        let ring = format!(
            r#"Body(shape: Ring(radius: 0.25), material: "skin", {thrown}), EdgeLength(compliance: 1e-4), Collider()"#
        );
        let water = format!("Body(shape: Circle(radius: 0.22), {thrown}), Fluid()");
        let entities = format!(r#"{}, "ring": [{ring}], "water": [{water}]"#, tank(3.0));
        let simulation = start(&format!(
            r#"materials: {{ "skin": (density: {density}) }}, entities: {{ {entities} }}"#
        ));
        assert_held(simulation, f64::MAX, |simulation| places(simulation, "ring"));
    }
}

#[test]
fn a_hammock_of_one_rope_holds_water() {
    for (density, solver) in [(1.0, ""), (0.02, ""), (0.02, "Direct()")] {
        let arc = Vec::from_iter(
            (0..25).map(|point| turned((-0.6, 0.0), 7.5 * f64::from(point)) * DVec2::new(0.8, 1.3)),
        );
        let edges = Vec::from_iter((0..24).map(|point| (point, point + 1)));
        let shape = format!("Mesh(points: {}, edges: {edges:?})", list(&arc));
        let rope = format!(
            r#"Body(shape: {shape}, material: "rope"), EdgeLength(), Lock(points: [0, 24]), Collider(), {solver}"#
        );
        let entities = format!(
            r#""rope": [{rope}], "water": {}"#,
            block("Fluid()", [-0.2, -0.66, 0.2, -0.36], "")
        );
        let simulation = start(&format!(
            r#"materials: {{ "rope": (density: {density}) }}, entities: {{ {entities} }}"#
        ));
        assert_held(simulation, 0.0, |own| places(own, "rope"));
    }
}

#[test]
fn a_jet_that_hits_a_free_plate_keeps_the_momentum_and_gains_no_energy() {
    for kind in &KINDS[..2] {
        let plate = format!(
            "Body(shape: Rectangle(size: (0.06, 0.8), points: (2, 9)), at: (0.2, 0.1)), {kind}, Collider()"
        );
        let jet = block("Fluid()", [-1.0, -0.05, 0.0, 0.05], "velocity: (3, 0)");
        let mut simulation = weightless(&format!(r#""jet": {jet}, "plate": [{plate}]"#));
        let sum = |own: &Simulation, of: &dyn Fn(Points) -> DVec2| {
            of(points(own, "jet")) + of(points(own, "plate"))
        };
        let momentum = |own: &Simulation| sum(own, &|points| points.velocity() * points.mass());
        let energy = |own: &Simulation| sum(own, &|points| DVec2::X * points.kinetic_energy()).x;
        let (first, given) = (momentum(&simulation), energy(&simulation));
        let most = (0..90).map(|_| averaged(&mut simulation, 1, energy)).fold(0.0, f64::max);
        assert_within(
            "the momentum lost by a jet",
            momentum(&simulation).distance(first) / first.x,
            0.0..=1e-6,
        );
        assert_within("the most energy after a jet", most / given, 0.0..=1.0 + 1e-6);
        assert!(points(&simulation, "plate").velocity().x > 0.5);
    }
}

#[test]
fn a_sleeping_pool_wakes_for_a_stone_and_when_its_wall_goes() {
    let asleep = || {
        let mut simulation = start(&format!("entities: {{ {} }}", pool(0.4, 0.2)));
        run(&mut simulation, 900);
        assert!(is_asleep(&simulation, "water"));
        simulation
    };
    let mut simulation = asleep();
    let float = Body::new(Rectangle::default().size((0.3, 0.1))).at((0.2, 0.5));
    let stone = Blueprint::new().with(float).with(Rigid::default()).with(Collider::default());
    simulation.world_mut().spawn("stone", &stone).unwrap();
    run(&mut simulation, 30);
    assert!(center(&simulation, "water").y > 0.11, "it is displaced");

    let mut simulation = asleep();
    let wall = id(&simulation, "right");
    simulation.world_mut().remove(wall);
    run(&mut simulation, 60);
    assert!(center(&simulation, "water").x > 0.4);
}

#[test]
fn layers_sensors_probes_wind_and_the_mouse_know_particles() {
    let water = block("Fluid(), Collider(layers: [1], mask: [0])", [0.0, 1.0, 0.2, 1.2], "");
    let others = r#""sieve": [Obstacle(shape: Rectangle(size: (9, 0.1)), at: (0, 0.8), layers: [2])],
        "gate": [Obstacle(shape: Rectangle(size: (9, 0.3)), at: (0, 0.5), sensor: true)]"#;
    let mut simulation =
        start(&format!(r#"entities: {{ {}, "water": {water}, {others} }}"#, tank(0.2)));
    let (water, gate, mut entries) = (id(&simulation, "water"), id(&simulation, "gate"), 0);
    for _ in 0..30 {
        run(&mut simulation, 1);
        entries += simulation
            .world()
            .events::<ContactBegan>()
            .iter()
            .filter(|own| own.entities.contains(&gate))
            .count();
    }
    assert_eq!(entries, 1);
    run(&mut simulation, 300);
    let hit = simulation
        .world()
        .cast_ray(DVec2::new(0.1, 2.0), DVec2::new(0.1, 0.0), |own| own == water)
        .unwrap();
    assert_near(hit.place.y, 0.2, 1.5 * SPACING);

    let mut simulation = weightless(&format!(
        r#""water": {}"#,
        block("Fluid(), Wind(velocity: (2, 0), drag: 1)", [0.0, 0.0, 0.1, 0.1], "")
    ));
    run(&mut simulation, 60);
    assert_near(points(&simulation, "water").velocity().x, 2.0 * (1.0 - (-1.0_f64).exp()), 0.01);

    let mut simulation =
        weightless(&format!(r#""water": {}"#, block("Fluid()", [0.0, 0.0, 0.1, 0.1], "")));
    pointer(&mut simulation).press(DVec2::splat(0.05));
    run(&mut simulation, 1);
    pointer(&mut simulation).move_to(DVec2::new(1.05, 0.05));
    run(&mut simulation, 60);
    assert_at(center(&simulation, "water"), (1.05, 0.05), 0.01);
}
