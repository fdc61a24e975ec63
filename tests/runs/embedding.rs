//! What a game does to a running simulation.

use pbd2d::{
    Snapshot,
    events::{Grabbed, Released, Removed, Spawned},
    prelude::*,
    state_hash,
};

use crate::common::*;

const FRAME: f64 = 1.0 / 60.0;

/// A square of side 1 m and mass 1 kg.
fn block(at: (f64, f64)) -> Blueprint {
    Blueprint::new()
        .with(Body::new(Rectangle::default()).at(at))
        .with(EdgeLength::default())
        .with(TriangleArea::default())
        .with(Collider::default())
}

fn spawn(simulation: &mut Simulation, name: &str, blueprint: &Blueprint) -> Id {
    simulation.world_mut().spawn(name, blueprint).unwrap()
}

fn weightless_block() -> (Simulation, Id) {
    let mut simulation = start("settings: (gravity: (0, 0))");
    let id = spawn(&mut simulation, "block", &block((0.0, 0.0)));
    (simulation, id)
}

fn body(simulation: &mut Simulation, id: Id) -> &mut Points {
    simulation.world_mut().get_mut(id).unwrap()
}

#[test]
fn a_spawned_body_lands_on_another_and_falls_when_that_is_removed() {
    let mut simulation = start(r#"entities: {"floor": [Ground()]}"#);
    let lower = spawn(&mut simulation, "lower", &block((0.0, 0.5)));
    run(&mut simulation, 30);
    spawn(&mut simulation, "upper", &block((0.0, 1.6)));
    run(&mut simulation, 180);
    assert_near(points(&simulation, "upper").center().y, 1.5, 0.02);

    assert!(simulation.world_mut().remove(lower));
    assert!(!simulation.world_mut().remove(lower));
    run(&mut simulation, 120);
    assert_near(points(&simulation, "upper").center().y, 0.5, 0.02);
}

#[test]
fn a_failed_spawn_changes_nothing() {
    let (mut simulation, _) = weightless_block();
    let before = simulation.snapshot().to_bytes().unwrap();
    let half_right =
        block((3.0, 0.0)).with_member("b", block((5.0, 0.0)).with(Lock::default().points([99])));
    assert!(simulation.world_mut().spawn("block", &block((3.0, 0.0))).is_err());
    assert!(simulation.world_mut().spawn("a", &half_right).is_err());
    assert_eq!(simulation.snapshot().to_bytes().unwrap(), before);
    assert_eq!(simulation.world().events::<Spawned>().len(), 1);
}

#[test]
fn render_meshes_blend_between_the_last_two_frames() {
    let (mut simulation, id) = weightless_block();
    let first = points(&simulation, "block");
    body(&mut simulation, id).apply_impulse(DVec2::X * 6.0);
    run(&mut simulation, 2);

    let mesh = simulation.world().get::<RenderMesh>(id).unwrap();
    assert_eq!((mesh.vertices().len(), mesh.triangles().len()), (25, 32));
    assert_eq!(mesh.outlines().map(<[u32]>::len).collect::<Vec<_>>(), [17]);
    assert_eq!([mesh.uvs()[0].to_array(), mesh.uvs()[24].to_array()], [[0.0, 1.0], [1.0, 0.0]]);
    for blend in [0.0, 0.25, 1.0] {
        let shift = DVec2::X * 6.0 * FRAME * (1.0 + f64::from(blend));
        for (vertex, start) in mesh.interpolated(blend).zip(first.positions()) {
            assert_at(vertex.as_dvec2(), *start + shift, 1e-6);
        }
    }
}

#[test]
fn a_force_acts_for_one_frame_and_an_impulse_at_once() {
    let (mut simulation, id) = weightless_block();
    body(&mut simulation, id).apply_force(DVec2::new(30.0, 0.0));
    body(&mut simulation, id).apply_force(DVec2::new(30.0, 0.0));
    body(&mut simulation, id).apply_impulse(DVec2::new(0.0, 2.0));
    assert_at(points(&simulation, "block").velocity(), (0.0, 2.0), 1e-12);
    run(&mut simulation, 10);
    assert_at(points(&simulation, "block").velocity(), (60.0 * FRAME, 2.0), 1e-9);
}

#[test]
fn a_push_off_centre_gives_its_moment_as_angular_momentum() {
    let (arm, impulse) = (DVec2::new(0.5, 0.0), DVec2::new(0.0, 0.1));
    for as_force in [false, true] {
        let (mut simulation, id) = weightless_block();
        if as_force {
            body(&mut simulation, id).apply_force_at(impulse / FRAME, arm);
        } else {
            body(&mut simulation, id).apply_impulse_at(impulse, arm);
        }
        run(&mut simulation, 1);
        let points = points(&simulation, "block");
        let moment =
            |i: usize| points.masses()[i] * points.positions()[i].perp_dot(points.velocities()[i]);
        assert_near((0..25).map(moment).sum(), arm.perp_dot(impulse), 1e-4);
        assert_at(points.velocity(), impulse, 1e-9);
    }
}

#[test]
fn a_point_can_be_locked_moved_and_freed() {
    let mut simulation =
        start(r#"entities: {"rope": [Body(shape: Line(to: (0, -1))), EdgeLength]}"#);
    let rope = id(&simulation, "rope");
    assert!(simulation.world_mut().move_lock(rope, 0, DVec2::Y).is_err());
    assert!(simulation.world_mut().lock(rope, 10).is_err());
    simulation.world_mut().lock(rope, 0).unwrap();
    run(&mut simulation, 30);
    assert_eq!(points(&simulation, "rope").positions()[0], DVec2::ZERO);

    for frame in 1..=60 {
        let target = DVec2::Y * f64::from(frame) * FRAME;
        simulation.world_mut().move_lock(rope, 0, target).unwrap();
        run(&mut simulation, 1);
        assert_at(points(&simulation, "rope").positions()[0], target, 1e-12);
    }
    assert_at(points(&simulation, "rope").velocity(), (0.0, 1.0), 0.02);

    simulation.world_mut().unlock(rope, Some(0)).unwrap();
    run(&mut simulation, 60);
    assert_at(points(&simulation, "rope").velocity(), (0.0, 1.0 - GRAVITY), 0.02);
}

#[test]
fn a_moved_ground_lifts_and_carries_what_rests_on_it() {
    let mut simulation = start(r#"entities: {"floor": [Ground()]}"#);
    spawn(&mut simulation, "block", &block((0.0, 0.5)));
    run(&mut simulation, 120);
    let (floor, velocity) = (id(&simulation, "floor"), DVec2::new(0.3, 0.2));
    for frame in 1..=120 {
        simulation.world_mut().move_to(floor, velocity * f64::from(frame) * FRAME, 0.0).unwrap();
        run(&mut simulation, 1);
    }
    assert_at(points(&simulation, "block").velocity(), velocity, 0.02);
    assert_near(points(&simulation, "block").center().y, 0.9, 0.01);
}

#[test]
fn each_event_is_there_after_exactly_one_step() {
    let (mut simulation, id) = weightless_block();
    let mut log = Vec::new();
    for frame in 0..6 {
        match frame {
            1 => simulation.world_mut().resource_or_default::<Pointer>().press(DVec2::ZERO),
            3 => assert!(simulation.world_mut().remove(id)),
            _ => {}
        }
        run(&mut simulation, 1);
        let world = simulation.world();
        log.extend(world.events::<Spawned>().iter().map(|it| (frame, "spawned", it.id)));
        log.extend(world.events::<Grabbed>().iter().map(|it| (frame, "grabbed", it.body)));
        log.extend(world.events::<Released>().iter().map(|it| (frame, "released", it.body)));
        log.extend(world.events::<Removed>().iter().map(|it| (frame, "removed", it.id)));
    }
    assert_eq!(
        log,
        [(0, "spawned", id), (1, "grabbed", id), (3, "released", id), (3, "removed", id)]
    );
}

#[test]
fn a_games_own_components_and_entities_change_no_bit() {
    struct Score(u64);
    let scene = include_str!("../scenes/everything.ron");
    let [mut plain, mut game] = [scene; 2].map(|scene| try_start(scene).unwrap());
    for frame in 0..30 {
        let world = game.world_mut();
        let ids: Vec<_> = world.ids().collect();
        // Each of these moves a body to another place in hecs.
        let entity = world.entity(ids[frame * 5 % ids.len()]).unwrap();
        if world.ecs_mut().remove_one::<Score>(entity).is_err() {
            world.ecs_mut().insert_one(entity, Score(0)).unwrap();
        }
        world.ecs_mut().spawn((Score(1),));
        run(&mut game, 1);
        run(&mut plain, 1);
    }
    assert_eq!(state_hash(game.world()), state_hash(plain.world()));
    assert_eq!(game.world().ecs().query::<&Score>().iter().map(|score| score.0).sum::<u64>(), 30);
}

params! {
    /// Cancels the default gravity.
    struct Lift {}
}

impl BodySystem for Lift {
    type Parts = &'static mut Points;

    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
        bodies.for_each(|points| {
            points.apply_impulse(DVec2::Y * GRAVITY * points.mass() * step.dt())
        });
    }
}

#[test]
fn systems_can_be_inserted_switched_and_removed_between_frames() {
    let mut simulation = start(r#"entities: {"rope": [Body(shape: Line())]}"#);
    let assert_speed_after_a_second = |simulation: &mut Simulation, expected| {
        run(simulation, 60);
        assert_near(-points(simulation, "rope").velocity().y, expected, 1e-6);
    };
    simulation.edit_schedule(|it| it.insert_before("StepStart", Lift::default())).unwrap();
    assert_speed_after_a_second(&mut simulation, 0.0);
    simulation.switch("Lift", false).unwrap();
    assert_speed_after_a_second(&mut simulation, GRAVITY);
    simulation.switch("Lift", true).unwrap();
    assert!(simulation.edit_schedule(|it| it.remove("Lift").and(it.remove("Lfit"))).is_err());
    assert_speed_after_a_second(&mut simulation, GRAVITY);
    simulation.edit_schedule(|it| it.remove("Lift")).unwrap();
    assert_speed_after_a_second(&mut simulation, 2.0 * GRAVITY);
    assert!(simulation.switch("Lift", true).is_err());
}

#[test]
fn any_system_can_be_switched_off_while_bodies_come_and_go() {
    let scene = include_str!("../scenes/everything.ron");
    for system in pbd2d::registry().standard_schedule().names() {
        let mut simulation = try_start(scene).unwrap();
        run(&mut simulation, 15);
        simulation.switch(system, false).unwrap();
        for (round, name) in ["stack#2", "ball", "crane"].into_iter().enumerate() {
            let body = id(&simulation, name);
            simulation.world_mut().remove(body);
            run(&mut simulation, 2);
            spawn(&mut simulation, name, &block((round as f64, 2.0)));
            run(&mut simulation, 2);
        }
        simulation.switch(system, true).unwrap();
        run(&mut simulation, 2);
        assert!(simulation.is_on(system));
    }
}

#[test]
fn removing_a_locked_connected_and_grabbed_body_leaves_nothing_dangling() {
    let mut simulation = start(
        r#"entities: {
            "rope": [Body(shape: Line(to: (0, -1))), EdgeLength, Collider, Lock(points: [0])],
            "load": [Body(shape: Rectangle(), at: (0, -1.5)), EdgeLength, Collider],
            "hook": [Connector(a: "rope", b: "load", radius: 0.01)],
        }"#,
    );
    simulation.world_mut().resource_or_default::<Pointer>().press(DVec2::new(0.0, -0.5));
    run(&mut simulation, 120);
    let (rope, before) = (id(&simulation, "rope"), points(&simulation, "load").velocity());
    assert!(before.length() < 0.5, "it hangs");
    simulation.world_mut().remove(rope);
    // A namesake must not inherit the hook or the grab.
    spawn(&mut simulation, "rope", &block((5.0, 0.0)));

    // Reading a snapshot verifies every reference in it.
    let bytes = simulation.snapshot().to_bytes().unwrap();
    Snapshot::from_bytes(&bytes, &pbd2d::registry()).unwrap();
    run(&mut simulation, 60);
    assert_at(points(&simulation, "load").velocity() - before, (0.0, -GRAVITY), 1e-6);
    assert_at(points(&simulation, "rope").velocity(), (0.0, -GRAVITY), 1e-6);
    assert!(simulation.world_mut().lock(rope, 0).unwrap_err().to_string().contains("removed"));
}

#[test]
fn a_lock_stays_where_it_was_when_its_frame_is_removed() {
    let mut simulation = start(
        r#"entities: {
            "cart": [Frame(velocity: (1, 0)), Group(entities: {"wheel": [Body(shape: Ring())]})],
            "rope": [Body(shape: Line()), EdgeLength, Lock(points: [0], frame: "cart")],
        }"#,
    );
    run(&mut simulation, 60);
    let cart = id(&simulation, "cart");
    simulation.world_mut().remove(cart);
    run(&mut simulation, 60);
    assert_at(points(&simulation, "rope").positions()[0], (1.0, 0.0), 1e-9);
    assert!(simulation.world().find("cart/wheel").is_err());
}

#[test]
fn an_edit_that_defers_itself_for_ever_is_an_error() {
    fn again(world: &mut World) {
        world.defer(again);
    }
    let mut simulation = start("");
    again(simulation.world_mut());
    assert!(simulation.step().unwrap_err().to_string().contains("defer each other"));
    run(&mut simulation, 1);
}
