//! Changing what a running entity is made of.

use pbd2d::{Pieces, Result, actions::Blast, prelude::*, state_hash};
use serde::{Deserialize, Serialize};

use crate::common::*;

const JELLY: &str =
    "EdgeLength(compliance: 1e-3), TriangleArea(), DeformationDamping(), Collider()";

fn yard() -> Simulation {
    let mut simulation = start(&format!(
        r#"entities: {{
            "floor": [Ground()],
            "jelly": [Body(shape: Rectangle(), at: (0, 0.5)), {JELLY}],
            "crate": [Body(shape: Rectangle(size: (0.5, 0.5)), at: (0, 1.25)), Rigid(), Collider()],
            "ghost": [Body(shape: Circle(), at: (3, 9)), ShapeMatching()],
            "puddle": [Body(shape: Rectangle(size: (0.4, 0.4)), at: (9, 0.2)), Fluid(spacing: 0.1)],
            "post": [Obstacle(shape: Circle(radius: 0.3), at: (-3, 1))],
            "bob": [Body(shape: Circle(radius: 0.2), at: (6, 2)), Rigid(), Collider(), Hinge(at: (5, 2))],
        }}"#
    ));
    run(&mut simulation, 20);
    simulation
}

type Change = (&'static str, fn(&mut World, Id) -> Result<()>);

const CHANGES: [Change; 30] = [
    ("ghost", |world, id| world.set(id, Collider::default())),
    ("ghost", |world, id| world.set(id, Pressure::default())),
    ("ghost", |world, id| world.unset::<ShapeMatching>(id)),
    ("jelly", |world, id| world.unset::<Collider>(id)),
    ("jelly", |world, id| world.unset::<TriangleArea>(id)),
    ("jelly", |world, id| world.set(id, EdgeLength::default().compliance(0.1))),
    ("jelly", |world, id| world.set(id, Rigid::default())),
    ("jelly", |world, id| world.set(id, Direct::default())),
    ("jelly", |world, id| world.set(id, Tear::default().strain(1e-3))),
    ("jelly", |world, id| world.set(id, Lock::default().points([24]))),
    ("jelly", |world, id| world.set(id, Walker::default()).and_then(|()| world.walk(id, 1.0))),
    ("jelly", |world, id| {
        world.set(
            id,
            Blueprint::from(Body::new(Circle::default()).at((0.0, 3.0)))
                .with(Rigid::default())
                .with(Collider::default()),
        )
    }),
    ("jelly", |world, id| world.unset::<Body>(id)),
    ("jelly", |world, id| world.scale(id, 0.7)),
    ("jelly", |world, id| world.teleport(id, (2.0, 2.0), 30.0)),
    ("jelly", |world, id| world.set_layers(id, &[1], Some(&[]))),
    ("crate", |world, id| world.unset::<Rigid>(id)),
    ("crate", |world, id| world.set_mass(id, 5.0)),
    ("crate", |world, id| world.set_material(id, &Material::default().density(9.0))),
    ("crate", |world, id| world.set_gravity(id, (0.0, 3.0))),
    ("crate", |world, id| world.set(id, Spring::default().a("crate").b("bob"))),
    ("crate", |world, _| world.blast(&Blast::default().at((1.0, 1.0))).map(drop)),
    ("bob", |world, id| world.unset::<Hinge>(id)),
    ("bob", |world, id| world.scale(id, 1.5)),
    ("floor", |world, id| world.unset::<Ground>(id)),
    ("ghost", |world, id| {
        let heap = Blueprint::from(Body::new(Circle::default()).at((3.0, 0.6)));
        world.set(id, heap.with(Grains::default().spacing(0.2)))
    }),
    ("puddle", |world, id| world.set(id, Fluid::default().viscosity(0.3))),
    ("puddle", |world, id| world.set(id, Emitter::default().into("puddle").at((9.0, 1.0)))),
    ("post", |world, id| world.teleport(id, (0.6, 0.3), 0.0)),
    ("post", |world, id| {
        world.set(
            id,
            Obstacle::new(ObstacleShape::circle(0.5))
                .at((0.0, -0.45))
                .velocity((0.0, 1.0))
                .one_way(true),
        )
    }),
];

#[test]
fn each_change_has_an_effect_and_replays_to_the_same_bits_from_before_and_from_after() {
    let mut unchanged = yard();
    run(&mut unchanged, 90);
    for (index, (name, change)) in CHANGES.into_iter().enumerate() {
        let mut simulation = yard();
        let (before, entity) = (simulation.snapshot(), id(&simulation, name));
        let finish = |simulation: &mut Simulation| {
            run(simulation, 90);
            state_hash(simulation.world())
        };
        change(simulation.world_mut(), entity).unwrap();
        let after = pbd2d::Snapshot::from_bytes(
            &simulation.snapshot().to_bytes().unwrap(),
            &pbd2d::registry(),
        )
        .unwrap();
        let changed = finish(&mut simulation);
        assert_ne!(changed, state_hash(unchanged.world()), "change {index} does nothing");

        simulation.restore(&before).unwrap();
        assert_eq!(
            finish(&mut simulation),
            state_hash(unchanged.world()),
            "change {index} outlasts a restore"
        );
        simulation.restore(&before).unwrap();
        change(simulation.world_mut(), entity).unwrap();
        assert_eq!(finish(&mut simulation), changed, "change {index} replays differently");
        let mut fresh = yard();
        fresh.restore(&after).unwrap();
        assert_eq!(finish(&mut fresh), changed, "change {index} resumes differently");

        let mut emptied = yard();
        emptied.world_mut().remove(entity);
        assert!(
            index == 21 || change(emptied.world_mut(), entity).is_err(),
            "change {index} succeeds on a dead id"
        );
    }
}

#[test]
fn a_change_that_fails_changes_nothing() {
    let mut unchanged = yard();
    run(&mut unchanged, 30);
    let failures: [Change; 11] = [
        ("jelly", |world, id| {
            world.set(
                id,
                Blueprint::from(EdgeLength::default().compliance(1.0))
                    .with(Lock::default().points([99])),
            )
        }),
        ("jelly", |world, id| {
            world.set(
                id,
                Blueprint::from(Body::new(Circle::default())).with(Lock::default().points([99])),
            )
        }),
        ("jelly", |world, id| world.set(id, Collider::default().radius(-1.0))),
        ("jelly", |world, id| world.unset::<Rigid>(id)),
        ("jelly", |world, id| world.scale(id, 0.0)),
        ("jelly", |world, id| world.scale(id, 1e15)),
        ("jelly", |world, id| world.set_mass(id, f64::NAN)),
        ("jelly", |world, id| world.teleport(id, DVec2::NAN, 0.0)),
        ("post", |world, id| world.set(id, Rigid::default())),
        ("post", |world, id| world.set_gravity(id, DVec2::Y)),
        ("ghost", |world, id| world.set_layers(id, &[1], None)),
    ];
    for (index, (name, change)) in failures.into_iter().enumerate() {
        let mut simulation = yard();
        let entity = id(&simulation, name);
        assert!(change(simulation.world_mut(), entity).is_err(), "{index}");
        run(&mut simulation, 30);
        assert_eq!(state_hash(simulation.world()), state_hash(unchanged.world()), "{index}");
    }
}

#[test]
fn every_component_of_every_entity_can_be_taken_off() {
    let registry = pbd2d::registry();
    let mut left = Vec::from_iter(registry.components().map(|component| component.name));
    for file in [
        "everything.ron",
        "../fixtures/v1/goals.ron",
        "../fixtures/v1/rigid.ron",
        "../fixtures/v1/bodies.ron",
        "../fixtures/v1/games.ron",
        "../fixtures/v1/experiments.ron",
        "../fixtures/v1/modes.ron",
        "../fixtures/v1/anchors.ron",
    ] {
        let scene =
            Scene::load(format!("{}/tests/scenes/{file}", env!("CARGO_MANIFEST_DIR")), &registry)
                .unwrap();
        let mut simulation = Simulation::new(&scene, &registry).unwrap();
        run(&mut simulation, 3);
        let (saved, entities) = (
            simulation.snapshot(),
            Vec::from_iter(names(&simulation).into_iter().map(String::from)),
        );
        for component in registry.components() {
            let mut count = 0;
            for entity in &entities {
                let change = pbd2d::actions::Change::default()
                    .entity(entity.as_str())
                    .without([component.name.to_owned()]);
                count += u32::from(change.make(simulation.world_mut()).is_ok());
            }
            if count > 0 {
                left.retain(|name| *name != component.name);
                // The scene's own actions may miss what is gone.
                (0..3).for_each(|_| {
                    assert!(
                        simulation
                            .step()
                            .err()
                            .is_none_or(|error| error.kind() == pbd2d::ErrorKind::Input)
                    )
                });
                let bytes = simulation.snapshot().to_bytes().unwrap();
                pbd2d::Snapshot::from_bytes(&bytes, &registry)
                    .unwrap_or_else(|error| panic!("{file} without {}: {error}", component.name));
                simulation.restore(&saved).unwrap();
            }
        }
    }
    assert_eq!(left, [""; 0]);
}

#[test]
fn a_scaled_body_rests_as_one_that_was_built_so() {
    for kind in [
        "Rigid()",
        "ShapeMatching()",
        "EdgeLength(), TriangleArea(), SheetBending()",
        "Elastic(young: 300)",
        "EdgeLength(), Direct()",
        "EdgeLength(), Pressure()",
    ] {
        let [mut grown, mut built] = [1, 2].map(|scale| {
            start(&format!(r#"settings: (damping: 3), entities: {{"floor": [Ground()], "x": [Body(shape: Circle(), at: (0, 1.1), scale: ({scale}, {scale})), {kind}, Collider()]}}"#))
        });
        let body = id(&grown, "x");
        grown.world_mut().scale(body, 2.0).unwrap();
        run(&mut grown, 60);
        run(&mut built, 60);
        let [grown, built] = [&grown, &built].map(|simulation| points(simulation, "x"));
        assert_all_at(grown.positions(), built.positions(), 1e-4);
        assert_near(grown.mass(), built.mass(), 1e-9);
        assert_near(grown.inertia(), built.inertia(), 1e-4);
    }
}

#[test]
fn a_jelly_is_frozen_as_it_is_and_springs_back_when_it_thaws() {
    let mut simulation = start(
        r#"settings: (gravity: (0, -60), damping: 4), entities: {"floor": [Ground()],
            "jelly": [Body(shape: Rectangle(), at: (0, 0.5)), EdgeLength(compliance: 0.01), TriangleArea(compliance: 1e-3), Collider()]},
        actions: [Change(time: 2, entity: "jelly", with: [Rigid()]), Change(time: 3, entity: "jelly", without: ["Rigid"])]"#,
    );
    let height = |simulation: &Simulation| {
        place(simulation, "jelly", 22).distance(place(simulation, "jelly", 2))
    };
    run(&mut simulation, 120);
    let (squashed, jelly) = (height(&simulation), id(&simulation, "jelly"));
    assert!(squashed < 0.97, "{squashed}");
    simulation.world_mut().teleport(jelly, (0.0, 99.0), 45.0).unwrap();
    run(&mut simulation, 59);
    assert_near(height(&simulation), squashed, 1e-9);
    assert_near(spin(&simulation, "jelly"), 0.0, 1e-3);
    run(&mut simulation, 120);
    assert_near(height(&simulation), 1.0, 1e-3);
}

#[test]
fn an_inserted_collider_collides_a_pushed_sleeper_wakes_and_a_bullet_needs_no_name() {
    let mut simulation = yard();
    let ghost = id(&simulation, "ghost");
    assert!(simulation.world_mut().insert(ghost, (Collider::default(),)));
    assert!(!simulation.world_mut().insert(ghost, (Collider::default().radius(-1.0),)));
    run(&mut simulation, 500);
    assert_near(center(&simulation, "ghost").y, 0.5, 0.02);

    assert!(is_asleep(&simulation, "jelly") && is_asleep(&simulation, "crate"));
    for points in simulation.world_mut().ecs_mut().query_mut::<&mut Points>() {
        points.apply_impulse(DVec2::Y * 3.0 * points.mass());
    }
    run(&mut simulation, 10);
    assert!(center(&simulation, "jelly").y > 0.8 && center(&simulation, "crate").y > 1.5);

    let (world, bullet) = (
        simulation.world_mut(),
        Blueprint::from(Body::new(Polygon::default().outline(&[
            (0.0, 0.0),
            (1.0, 0.0),
            (0.0, 1.0),
        ]))),
    );
    let taken = world.spawn("#7", &bullet).unwrap();
    let ids = [world.spawn_nameless(&bullet).unwrap(), world.spawn_nameless(&bullet).unwrap()];
    assert!(
        taken < ids[0]
            && ids[0] < ids[1]
            && world.id_of("#7") == Some(taken)
            && world.id_of("lost").is_none()
    );
}

#[derive(Clone, Serialize, Deserialize)]
struct Health<const FOLLOWS: bool>(u32);

impl<const FOLLOWS: bool> State for Health<FOLLOWS> {
    const NAME: &'static str = "Health";
    const GOES_TO: Option<Pieces> = if FOLLOWS { Some(Pieces::Heaviest) } else { None };
}

fn torn_rope<const FOLLOWS: bool>() -> Simulation {
    let mut registry = pbd2d::registry();
    registry.add_state::<Health<FOLLOWS>>();
    let text = r#"Scene(entities: {"rope": [Body(shape: Line(to: (0, -2))), EdgeLength(compliance: 0.01), Tear(strain: 0.2), Lock(points: [0])]})"#;
    let mut simulation =
        Simulation::new(&Scene::from_ron("rope", text, &registry).unwrap(), &registry).unwrap();
    let rope = id(&simulation, "rope");
    simulation.world_mut().insert(rope, (Health::<FOLLOWS>(3),));
    run(&mut simulation, 60);
    simulation
}

#[test]
fn a_state_that_cannot_follow_a_tear_keeps_its_body_whole_with_one_warning() {
    let (whole, torn) = (torn_rope::<false>(), torn_rope::<true>());
    assert!(
        matches!(&whole.warnings()[..], [only] if only.to_string().contains("Health cannot follow")),
        "{:?}",
        whole.warnings()
    );
    assert_eq!(names(&whole), ["rope"]);
    let holders = Vec::from_iter(
        torn.world().ids().map(|id| torn.world().get::<Health<true>>(id).map(|health| health.0)),
    );
    assert!(
        holders.len() > 1 && holders[0] == Some(3) && holders[1..].iter().all(Option::is_none),
        "{holders:?}"
    );
}
