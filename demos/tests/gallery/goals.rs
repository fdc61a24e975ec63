//! Demos of goals.

use pbd2d::{
    events::{ContactBegan, WaypointReached},
    prelude::*,
    state::{Keyboard, Reading},
};

use crate::{demo::*, measure::*};

fn reading(demo: &Demo, goal: &str) -> Reading {
    demo.simulation.world().goal(goal).unwrap().reading()
}

fn center(demo: &Demo, body: &str) -> DVec2 {
    demo.body(body).points.center()
}

#[test]
fn the_car_crosses_the_hill_on_soft_wheels_and_comes_back() {
    let mut demo = Demo::start("car");
    let wheelbase = |demo: &Demo| center(demo, "car/front") - center(demo, "car/rear");
    let [reach, strain, tilt, stretch] = demo.peaks(demo.end(), |demo| {
        let (base, strain) = (wheelbase(demo), demo.body("car/front").strain());
        let tilt = base.to_angle().to_degrees().abs();
        [center(demo, "car/body").x, strain, tilt, (base.length() - 1.45).abs()]
    });
    assert_figure("how far the car gets", reach, 3.5..);
    assert_figure("where it ends", center(&demo, "car/body").x, ..-3.0);
    assert_figure("its tyre's strain", strain, 0.05..0.8);
    assert_figure("its tilt", tilt, 10.0..60.0);
    assert_figure("the change in its wheelbase", stretch, ..5e-3);
}

#[test]
fn a_key_takes_the_car_over() {
    let mut demo = Demo::start("car");
    demo.run_until(1.0);
    let keyboard = demo.simulation.world_mut().resource_or_default::<Keyboard>();
    keyboard.press("A");
    keyboard.release("A");
    demo.run_until(4.0);
    assert_figure("where the car is parked", center(&demo, "car/body").x, ..-3.0);
}

#[test]
fn the_arm_reaches_what_it_can_and_points_at_the_rest() {
    let mut demo = Demo::start("arm");
    let shoulder = DVec2::new(0.0, 0.6);
    for (time, target) in
        [(1.5, (1.9, 0.8)), (4.0, (3.4, 3.4)), (7.5, (-1.8, 1.2)), (9.0, (-3.2, 3.2))]
    {
        let [gap] = demo.peaks(time, |demo| {
            [largest(["arm/shoulder", "arm/elbow", "arm/wrist"].map(|id| reading(demo, id).error))]
        });
        let short = (shoulder.distance(target.into()) - 2.6).max(0.0);
        assert_figure(
            "the hand's error beyond need",
            reading(&demo, "arm/reach").error - short,
            -1e-3..0.03,
        );
        assert_figure("the arm's widest hinge", gap, ..1e-3);
    }
}

#[test]
fn the_ragdoll_holds_its_pose_against_the_ball_until_it_goes_limp() {
    let mut demo = Demo::start("ragdoll");
    demo.run_until(2.9);
    let (doll, mut hits) = (demo.simulation.world().find("doll").ok(), 0);
    let [error, drop] = demo.peaks(4.9, |demo| {
        let world = demo.simulation.world();
        let ball = world.find("ball").unwrap();
        let is_hit = |event: &&ContactBegan| {
            event.entities.contains(&ball)
                && event.entities.iter().any(|id| world.parent(*id) == doll)
        };
        hits += world.events::<ContactBegan>().iter().filter(is_hit).count();
        [reading(demo, "doll/posture").angle_error, -center(demo, "doll/head").y]
    });
    assert!(hits > 0, "the ball misses");
    assert_figure("the pose's largest error", error, ..5.0);
    assert_figure("the head's least height", -drop, 1.45..);
    let forearm = center(&demo, "doll/r forearm") - center(&demo, "doll/r arm");
    assert_figure("the rise from arm to forearm", forearm.to_angle().to_degrees(), 43.0..47.0);
    demo.run_until(demo.end());
    assert_figure("the limp doll's height", center(&demo, "doll/head").y, ..1.3);
}

#[test]
fn the_cart_loops_the_loop_and_the_gondola_turns_back() {
    let mut demo = Demo::start("rail");
    let (energy, mut reached) = (demo.body("cart").energy(), Vec::new());
    let [gain] = demo.peaks(4.5, |demo| {
        reached.extend_from_slice(demo.simulation.world().events::<WaypointReached>());
        [demo.body("cart").energy() / energy - 1.0]
    });
    let of = |goal| Vec::from_iter(reached.iter().filter(|e| e.goal == goal).map(|e| e.waypoint));
    assert_eq!(of("cart/path")[..9], [1, 2, 3, 4, 5, 6, 7, 8, 9]);
    assert_eq!(of("gondola/path"), [1, 2]);
    assert_figure("the cart's gain in energy", gain, ..0.01);
    assert_figure("the gondola's way back", 3.0 - center(&demo, "gondola").x, 0.6..0.7);
}
