//! What works on any body works on a rigid one.

use pbd2d::{
    contacts::{self, AddContactRule, Contact, ContactRule},
    events::{ContactBegan, ContactEnded},
    prelude::*,
};

use super::support::*;
use crate::common::*;

#[path = "../../examples/contacts/sine_floor.rs"]
#[allow(dead_code, clippy::duplicate_mod)]
mod sine_floor;

fn unit(fields: &str) -> String {
    block((1.0, 1.0), fields)
}

#[test]
fn hard_locks_hold_it_and_take_it_along_and_a_soft_one_is_a_spring() {
    let mut simulation = awake(
        "",
        &format!(r#""x": [Frame(velocity: (1, 0), spin: 30), {}, Lock(points: [0, 1])]"#, unit("")),
    );
    run(&mut simulation, 60);
    assert_at(center(&simulation, "x"), (1.0, 0.0), 1e-9);
    assert_near(pose(&simulation, "x").angle, 30.0, 1e-9);
    let body = id(&simulation, "x");
    simulation.world_mut().unlock(body, None).unwrap();
    run(&mut simulation, 60);
    assert_at(pose(&simulation, "x").velocity, (1.0, -GRAVITY), 1e-3);

    let mut simulation = awake(
        "",
        &format!(
            r#""x": [{}, Lock(points: [2, 3], kind: Soft, compliance: 0.02)]"#,
            unit("damping: 5")
        ),
    );
    run(&mut simulation, 300);
    assert_at(center(&simulation, "x"), (0.0, -0.01 * GRAVITY), 1e-3);
}

#[test]
fn a_connector_joins_two_at_their_corners() {
    let entities = format!(
        r#""a": [{}], "b": [{}], "pin": [Connector(a: "a", b: "b", radius: 0.01)]"#,
        unit("velocity: (0, 2)"),
        unit("at: (1, 1)")
    );
    let mut simulation = afloat("", &entities);
    let before = momenta(&simulation);
    run(&mut simulation, 300);
    assert_at(place(&simulation, "a", 3), place(&simulation, "b", 0), 1e-3);
    assert_at(momenta(&simulation).0, before.0, 1e-9);
    assert_near(momenta(&simulation).1, before.1, 0.02);
}

#[test]
fn forces_and_damping_act_on_it() {
    let mut simulation = afloat(
        "",
        &format!(
            r#""x": [{}, Force(points: [0, 1, 2, 3], force: (0.75, 0))]"#,
            unit("damping: 2, spin: 100")
        ),
    );
    run(&mut simulation, 60);
    assert_share(pose(&simulation, "x").velocity.x, 1.5 * (1.0 - (-2.0_f64).exp()), 0.01);
    assert_share(pose(&simulation, "x").spin, 100.0 * (-2.0_f64).exp(), 0.01);

    let mut simulation = afloat("", &format!(r#""x": [{}, Wind(velocity: (2, 0))]"#, unit("")));
    run(&mut simulation, 3600);
    assert_at(pose(&simulation, "x").velocity, (2.0, 0.0), 0.1);
}

#[test]
fn the_pointer_lifts_it_and_cannot_press_it_through_the_floor() {
    for density in [0.01, 1000.0] {
        let body = unit(r#"at: (0, 0.5), material: "m", damping: 2"#);
        let mut simulation = start(&format!(
            r#"materials: {{"m": (density: {density})}}, entities: {{ {FLOOR}, "x": [{body}] }}"#
        ));
        run(&mut simulation, 120);
        pointer(&mut simulation).press(DVec2::new(0.5, 1.0));
        run(&mut simulation, 1);
        pointer(&mut simulation).move_to(DVec2::new(2.0, 3.0));
        run(&mut simulation, 400);
        assert_at(center(&simulation, "x"), (1.5, 2.5), 1e-3);
        pointer(&mut simulation).move_to(DVec2::new(2.0, -3.0));
        run(&mut simulation, 120);
        assert_near(center(&simulation, "x").y, 0.5, 0.01);
    }
}

#[test]
fn goals_steer_it_and_a_rig_of_it() {
    let mut simulation = awake(
        "",
        &format!(r#""x": [{}, Path(through: [(0, 0), (4, 0)], speed: 2, align: true)]"#, unit("")),
    );
    run(&mut simulation, 60);
    assert_at(center(&simulation, "x"), (2.0, 0.0), 1e-6);

    let mut simulation = awake(
        "",
        &format!(
            r#""arm": [
                Group(entities: {{"upper": [{}], "fore": [{}]}}),
                Hinge(id: "shoulder", body: "upper", at: (0, 0)),
                Hinge(id: "elbow", body: "fore", parent: "upper", at: (1, 0), limits: (0, 150)),
                Tip(id: "hand", body: "fore", at: (2, 0)),
                Joint(joint: "hand", region: (), offset: (1, 1), weight: 0.5),
            ]"#,
            block((1.0, 0.1), "at: (0.5, 0)"),
            block((1.0, 0.1), "at: (1.5, 0)")
        ),
    );
    run(&mut simulation, 300);
    assert_at(on(&simulation, "arm/fore", (0.5, 0.0)), (1.0, 1.0), 0.01);
    assert_at(
        on(&simulation, "arm/upper", (0.5, 0.0)),
        on(&simulation, "arm/fore", (-0.5, 0.0)),
        1e-3,
    );
}

#[test]
fn a_bonded_assembly_is_one_body_whose_bonds_bear_its_weight() {
    let brick = block((1.0, 0.5), "");
    let mut simulation = start(&format!(
        r#"templates: {{"brick": [{brick}, GuestPoint(kind: "stud", at: (-0.5, 0)), HostPoint(kind: "stud", at: (0.5, 0))]}},
        entities: {{
            "0": [Template(name: "brick"), Lock(points: [0, 2])],
            "1": [Template(name: "brick"), GuestPoint(host: "0")],
            "2": [Template(name: "brick"), GuestPoint(host: "1")],
        }}"#
    ));
    run(&mut simulation, 30);
    assert_at(center(&simulation, "2"), (2.0, 0.0), 1e-9);
    for (bond, beyond) in simulation.world().bonds().iter().zip([2.0, 1.0]) {
        assert_at(bond.force, (0.0, 0.5 * beyond * GRAVITY), 1e-6);
        assert_near(bond.torque, 0.25 * beyond * beyond * GRAVITY, 1e-6);
    }
    let (second, at) = (id(&simulation, "1"), DVec2::new(0.5, 0.0));
    simulation.world_mut().loosen(second, at).unwrap();
    run(&mut simulation, 60);
    assert!(center(&simulation, "2").y < -1.0);
    assert_at(on(&simulation, "1", (0.5, 0.0)), on(&simulation, "2", (-0.5, 0.0)), 1e-9);
}

#[test]
fn a_cut_gives_rigid_pieces_with_the_inertia_of_their_shapes() {
    let mut simulation =
        awake("", &format!(r#"{FLOOR}, "x": [{}]"#, block((3.0, 1.0), "at: (0, 0.5)")));
    run(&mut simulation, 10);
    let body = id(&simulation, "x");
    let pieces =
        simulation.world_mut().cut(body, DVec2::new(0.5, -1.0), DVec2::new(0.5, 2.0)).unwrap();
    run(&mut simulation, 120);
    assert_eq!(pieces.len(), 2);
    for (piece, (x, inertia)) in pieces.into_iter().zip([(-0.5, 10.0 / 12.0), (1.0, 1.0 / 6.0)]) {
        let found = RigidBody::pose(simulation.world(), piece).unwrap();
        assert_share(found.inertia, inertia, 1e-6);
        assert_at(found.center, (x, 0.5), 2e-3);
    }
}

#[test]
fn it_raises_events_bears_its_weight_sleeps_and_wakes() {
    let gate = "Obstacle(shape: Rectangle(size: (2, 0.2)), at: (0, 2), sensor: true)";
    let mut simulation = start(&format!(
        r#"entities: {{ "x": [{}], "gate": [{gate}], {FLOOR} }}"#,
        unit("at: (0, 4)")
    ));
    let [body, gate, floor] = ["x", "gate", "floor"].map(|name| id(&simulation, name));
    let log = |own: &Simulation| {
        let began =
            own.world().events::<ContactBegan>().iter().map(|event| (event.entities[1], true));
        Vec::from_iter(began.chain(
            own.world().events::<ContactEnded>().iter().map(|event| (event.entities[1], false)),
        ))
    };
    assert_eq!(
        series(&mut simulation, 240, log).concat(),
        [(gate, true), (gate, false), (floor, true)]
    );
    assert!(is_asleep(&simulation, "x"));
    let support: DVec2 =
        contacts::of(simulation.world(), body).iter().map(|contact| contact.impulse_on(body)).sum();
    assert_at(support * 60.0, (0.0, GRAVITY), 1e-3);

    simulation.world_mut().remove(floor);
    assert_eq!(series(&mut simulation, 60, log).concat(), [(floor, false)]);
    assert_near(pose(&simulation, "x").velocity.y, -GRAVITY, 1e-6);
}

#[test]
fn a_sleeping_stack_answers_a_blow_as_one_that_is_awake() {
    let [asleep, awake] = ["", "sleep: false"].map(|settings| {
        let stack = format!("{}, Copies(count: (1, 3), pitch: (0, 1))", unit("at: (0, 0.5)"));
        let ball = disc(0.4, "at: (-20, 2.5), velocity: (5, 0), acceleration: (0, 9.81)");
        let mut simulation = start(&format!(
            r#"settings: ({settings}), entities: {{ {FLOOR}, "box": [{stack}], "ball": [{ball}] }}"#
        ));
        run(&mut simulation, 200);
        assert_eq!(is_asleep(&simulation, "box#3"), settings.is_empty());
        run(&mut simulation, 40);
        centers(&simulation)
    });
    assert!(awake[2].x > 0.1);
    assert_all_at(&asleep, &awake, 2e-3);
}

#[test]
fn layers_keep_it_from_colliding_and_probes_meet_its_true_shape() {
    let ghost = "Body(shape: Circle(), at: (0, 2)), Rigid(), Collider(layers: [1], mask: [1])";
    let mut simulation =
        awake("", &format!(r#"{FLOOR}, "x": [{}], "ghost": [{ghost}]"#, disc(0.5, "at: (0, 0.5)")));
    run(&mut simulation, 60);
    assert!(center(&simulation, "ghost").y < -2.0);
    let (middle, way) = (center(&simulation, "x"), turned((1.0, 0.0), 31.0));
    let hit = simulation.world().cast_ray(middle + way, middle, |_| true).unwrap();
    assert_at(hit.place, middle + way * 0.5, 1e-5);
}

params! {
    /// Lets things up through the floor, and makes it slippery.
    pub struct Trapdoor {}
}

impl ContactRule for Trapdoor {
    fn modify(&self, _: &World, contact: &mut Contact) -> bool {
        contact.friction = 0.0;
        contact.place.x < 3.0
    }
}

fn with(registry: &Registry, schedule: &str, entities: &str) -> Simulation {
    let text =
        format!("Scene(schedule: Standard(after: {{{schedule}}}), entities: {{{entities}}})");
    Simulation::new(&Scene::from_ron("test.ron", &text, registry).unwrap(), registry).unwrap()
}

#[test]
fn rules_change_and_drop_its_contacts() {
    let mut registry = pbd2d::registry();
    registry.add_contact_rule::<Trapdoor>();
    let mut simulation = with(
        &registry,
        r#""input": [Trapdoor]"#,
        &format!(r#"{FLOOR}, "x": [{}]"#, unit("at: (0, 0.5), velocity: (2, 0)")),
    );
    run(&mut simulation, 60);
    assert_at(center(&simulation, "x"), (2.0, 0.5), 1e-4);
    run(&mut simulation, 120);
    assert!(center(&simulation, "x").y < -1.0);
}

#[test]
fn it_rests_on_a_collision_system_of_a_users_own() {
    let entities = format!(r#""hills": [], "x": [{}]"#, unit("at: (-1.5708, 1)"));
    let mut simulation =
        with(&sine_floor::registry(), r#""contacts": [SineFloor(entity: "hills")]"#, &entities);
    run(&mut simulation, 300);
    assert_near(center(&simulation, "x").y, 0.5 - 0.2 * 0.5_f64.cos(), 2e-3);
    assert!(top_speed(&points(&simulation, "x")) < 0.01);
}
