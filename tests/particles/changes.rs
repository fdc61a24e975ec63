//! Particles under the edits that a running world allows.

use pbd2d::{
    Sketch, Snapshot,
    actions::Blast,
    contacts,
    events::{ContactBegan, ContactEnded},
};

use super::*;

fn small_pool(others: &str) -> Simulation {
    start(&format!("entities: {{ {}, {others} }}", pool(0.6, 0.2)))
}

#[test]
fn a_solid_melts_only_with_a_new_body_and_particles_take_on_no_shape() {
    let ice = "Body(shape: Rectangle(size: (0.1, 0.1), points: (11, 11)), at: (0.3, 0.5))";
    let mut simulation = small_pool(&format!(r#""ice": [{ice}, Rigid(), Collider()]"#));
    let (ice, water) = (id(&simulation, "ice"), id(&simulation, "water"));
    let (before, world) = (pbd2d::state_hash(simulation.world()), simulation.world_mut());
    let error = world.set(ice, Fluid::default()).unwrap_err().to_string();
    assert!(error.contains("give it a Body too"), "{error}");
    assert!(world.set(water, Rigid::default()).is_err());
    assert!(world.set(water, ShapeMatching::default()).is_err());
    assert!(world.unset::<Collider>(water).is_err());
    assert_eq!(pbd2d::state_hash(world), before);

    let body = Body::new(Rectangle::default().size((0.1, 0.1))).at((0.3, 0.5));
    world.set(ice, Blueprint::new().with(body).with(Fluid::default())).unwrap();
    run(&mut simulation, 90);
    assert_eq!(places(&simulation, "ice").len(), 25);
    assert!(places(&simulation, "ice").iter().all(|at| (0.0..0.3).contains(&at.y)));
}

#[test]
fn a_rollback_to_before_the_first_fluid_leaves_none_of_its_contacts() {
    let mut simulation = start(&format!("entities: {{ {} }}", tank(0.6)));
    let dry = simulation.snapshot();
    let body = Body::new(Rectangle::default().size((0.2, 0.2))).at((0.1, 0.1));
    let water = Blueprint::new().with(body).with(Fluid::default());
    simulation.world_mut().spawn("water", &water).unwrap();
    run(&mut simulation, 5);
    assert!(!contacts::all(simulation.world()).is_empty());
    simulation.restore(&dry).unwrap();
    run(&mut simulation, 1);
    assert_eq!(simulation.world().events::<ContactBegan>().len(), 0);
}

#[test]
fn scaling_keeps_the_density() {
    let mut simulation = small_pool("");
    let water = id(&simulation, "water");
    simulation.world_mut().scale(water, 2.0).unwrap();
    assert_near(points(&simulation, "water").mass(), 1.2 * 0.4, 1e-9);
}

#[test]
fn a_blast_gives_a_pool_its_impulse_and_shoots_no_particle_away() {
    let mut simulation = start(&format!("entities: {{ {} }}", pool(3.0, 0.6)));
    let given = simulation.world_mut().blast(&Blast::default().at((1.5, 1.1))).unwrap();
    let water = points(&simulation, "water");
    assert_at(water.velocity() * water.mass(), given[0].1, 1e-9);
    // 5 N·s to each metre of a layer half as deep as the pool.
    assert_within("the fastest particle after a blast", top_speed(&water), 1.0..=5.0 / 0.3);
}

#[test]
fn water_that_vanishes_ends_its_contacts_and_goals() {
    let water = block("Fluid(lifetime: 0.1)", [0.0, 0.0, 0.2, 0.1], "");
    let spring = r#"Spring(a: "water", to: (0.1, 0.5))"#;
    let mut simulation = start(&format!(
        r#"entities: {{ "floor": [Ground()], "water": {water}, "s": [{spring}] }}"#
    ));
    let ended: usize = (0..12)
        .map(|_| {
            run(&mut simulation, 1);
            simulation.world().events::<ContactEnded>().len()
        })
        .sum();
    assert_eq!(ended, 1);
    let bytes = simulation.snapshot().to_bytes().unwrap();
    simulation.restore(&Snapshot::from_bytes(&bytes, &pbd2d::registry()).unwrap()).unwrap();
}

#[test]
fn a_pool_that_wakes_beside_a_running_one_keeps_its_rigid_cup_and_its_weight() {
    let cup = "Polygon(outline: [(-0.1, 0), (0.5, 0), (0.5, 0.4), (0.4, 0.4), (0.4, 0.1), (0, 0.1), (0, 0.4), (-0.1, 0.4)])";
    let mut simulation = start(&format!(
        r#"entities: {{ "floor": [Ground()], "cup": [Body(shape: {cup}), Rigid(), Collider()], "water": {},
            "spray": {}, "tap": [Emitter(into: "spray", at: (9, 1), width: 0.02)] }}"#,
        block("Fluid()", [0.0, 0.1, 0.4, 0.3], ""),
        block("Fluid(lifetime: 0.2)", [9.0, 0.9, 9.02, 0.92], ""),
    ));
    while !is_asleep(&simulation, "water") {
        assert!(simulation.world().time() < 30.0, "the pool stays awake");
        run(&mut simulation, 15);
    }
    let stone = Body::new(Circle::default().radius(0.02)).at((0.2, 0.5));
    let stone = Blueprint::new().with(stone).with(Rigid::default()).with(Collider::default());
    simulation.world_mut().spawn("stone", &stone).unwrap();
    while is_asleep(&simulation, "water") {
        assert!(simulation.world().time() < 31.0, "the pool sleeps on");
        run(&mut simulation, 1);
    }
    let (world, water) = (simulation.world(), id(&simulation, "water"));
    let borne: f64 = contacts::of(world, water).iter().map(|own| own.impulse_on(water).y).sum();
    assert_share("what bears a waking pool", 60.0 * borne, 0.08 * GRAVITY, 0.2);
    assert_within("its speed", mean_speed(&simulation, "water"), 0.0..=0.02);
}

#[test]
fn the_overlay_shows_the_pressure_of_a_pool_that_is_being_poured_into() {
    let mut simulation = small_pool(r#""tap": [Emitter(into: "water", at: (0.3, 0.5))]"#);
    run(&mut simulation, 10);
    let mut sketch = Sketch::default();
    simulation.reveal("ParticleSolver", None, &mut sketch);
    let red_between = |low: f64, high: f64| {
        let marks = places(&simulation, "water").into_iter().zip(sketch.marks());
        let layer = marks.filter(|(at, _)| (low..high).contains(&at.y));
        mean(layer.map(|(_, (_, color))| color.rgba()[0].into()))
    };
    assert!(red_between(0.0, 0.06) > red_between(0.14, 1.0) + 50.0);
}
