//! Demos of friction, stacking, tumbling and obstacles.

use pbd2d::{
    events::{ContactBegan, ContactEnded},
    prelude::*,
    state::Kinematic,
};

use crate::{
    demo::*,
    measure::{Body, *},
};

#[test]
fn nothing_escapes_the_washing_machine_or_stays_inside_another_shape() {
    let mut demo = Demo::start("washing-machine");
    assert_figure("the drum's turns", demo.end() * 42.0 / 360.0, 3.0..);
    let mut tangled = Streak::default();
    let [outside, deepest, longest] = demo.peaks(demo.end(), |demo| {
        let depth = overlap(&demo.bodies());
        [depth_in_grounds(demo), depth, tangled.note(depth > 0.005)]
    });
    assert_figure("the shapes' depth in the drum", outside, ..1e-3);
    assert_figure("their deepest overlap", deepest, ..0.03);
    assert_figure("the most frames on end with 5 mm of overlap", longest, ..6.0);
}

#[test]
fn one_ramp_holds_its_box_and_the_other_lets_it_accelerate() {
    let mut demo = Demo::start("ramps");
    demo.run_until(0.2);
    let before = demo.body("icy/box").points.velocity();
    demo.run_until(1.0);
    let acceleration = demo.body("icy/box").points.velocity().distance(before) / 0.8;
    assert_figure("the acceleration on ice", acceleration, 4.06 * 0.99..4.06 * 1.01);

    let held = demo.body("rough/box").points.center();
    demo.run_until(11.0);
    assert_figure(
        "the creep on rubber in 10 s",
        demo.body("rough/box").points.center().distance(held),
        ..1e-3,
    );
}

#[test]
fn the_stacks_stand_until_the_boulder_hits_and_nothing_tunnels() {
    let mut demo = Demo::start("boulder");
    let crates = |demo: &Demo| {
        ["near#1", "near#2", "near#3", "far#1", "far#2", "far#3"]
            .map(|name| demo.body(name).points.center())
    };
    let stacked = crates(&demo);
    let moved = |demo: &Demo| {
        Vec::from_iter(crates(demo).iter().zip(stacked).map(|(now, then)| now.distance(then)))
    };
    let mut hit = false;
    let [sway, deepest, outside] = demo.peaks(demo.end(), |demo| {
        // The boulder's radius is 1.5 and the crates are 1.4 wide.
        hit |= demo.body("boulder").points.center().x + 1.5 > stacked[0].x - 0.7;
        [
            if hit { 0.0 } else { largest(moved(demo)) },
            overlap(&demo.bodies()),
            depth_in_grounds(demo),
        ]
    });
    assert_figure("how far a crate moves before the hit", sway, ..0.02);
    assert_figure("the deepest overlap of boulder and crates", deepest, ..0.07);
    assert_figure("their depth in the grounds", outside, ..1e-3);
    assert_figure(
        "how far the least moved crate ends up",
        moved(&demo).into_iter().fold(f64::MAX, f64::min),
        1.0..,
    );
}

#[test]
fn the_playground_stays_lively_and_untangled() {
    let mut demo = Demo::start("playground");
    let (mut still, mut tangled) = (Streak::default(), Streak::default());
    let [outside, deepest, longest_still, longest_tangled] = demo.peaks(25.0, |demo| {
        let mut bodies = demo.bodies();
        let moving = bodies.iter().filter(|body| body.points.velocity().length() > 1.0).count();
        // The rope is joined to its bob, so the two do not collide.
        let hook = demo.body("rope").at(0);
        bodies.retain(|body| body.at(0) != hook);
        let depth = overlap(&bodies);
        [depth_in_grounds(demo), depth, still.note(moving < 3), tangled.note(depth > 0.005)]
    });
    assert_figure("the bodies' depth in the walls", outside, ..1e-3);
    assert_figure("their deepest overlap", deepest, ..0.05);
    assert_figure("the most frames on end with under 3 bodies moving", longest_still, ..90.0);
    assert_figure("the most frames on end with 5 mm of overlap", longest_tangled, ..30.0);
}

#[test]
fn the_rope_piles_up_and_never_crosses_itself() {
    let mut demo = Demo::start("rope-heap");
    let [crossings] = demo.peaks(demo.end(), |demo| [demo.body("rope").crossings()]);
    assert_figure("the most crossings in a frame", crossings, ..1.0);
    let rope = demo.body("rope");
    // Were it to pass through itself, it would lie flat in the bowl, at 0.125.
    assert_figure("the heap's top", rope.top(), 0.5..1.5);
    assert_figure("its speed at the end", rope.points.velocity().length(), ..0.02);
}

#[test]
fn every_bullet_stops_at_the_wall() {
    let mut demo = Demo::start("bullets");
    let shots =
        |demo: &Demo| ["slow/shot", "fast/shot", "fastest/shot"].map(|name| demo.body(name));
    // A shot's radius is 0.1, and the wall's near face is at -0.01.
    let depth = |shot: &Body| shot.at(0).x + 0.11;
    let deepest = demo.peaks(demo.end(), |demo| shots(demo).each_ref().map(depth));
    for (shot, deepest) in shots(&demo).iter().zip(deepest) {
        assert_figure("a shot's greatest depth in the wall", deepest, ..1e-6);
        assert_figure("its distance from the wall at the end", -depth(shot), ..1e-3);
    }
}

#[test]
fn the_cloth_gives_way_to_the_ball_and_never_lets_it_in() {
    let mut demo = Demo::start("cloth-ball");
    let ball = demo.simulation.world().find("ball").unwrap();
    let [depth, right, left] = demo.peaks(demo.end(), |demo| {
        let center = demo.simulation.world().get::<Kinematic>(ball).unwrap().positions()[0];
        let cloth = demo.body("cloth");
        let swing = cloth.points.center().x;
        [0.45 + cloth.signed_depth_of(center), swing, -swing]
    });
    assert_figure("the ball's depth in the cloth", depth, -1e-3..1e-3);
    assert_figure("the cloth's swing to the right", right, 0.2..);
    assert_figure("its swing to the left", left, 0.2..);
}

#[test]
fn each_parcel_rides_the_belts_through_the_sensor_into_the_bin() {
    let mut demo = Demo::start("conveyor");
    demo.run_until(0.5);
    let before = demo.body("red#1").points.center().x;
    demo.run_until(2.5);
    let speed = (demo.body("red#1").points.center().x - before) / 2.0;
    assert_figure("a parcel's mean speed on the upper belt", speed, 0.97..1.03);

    let scanner = demo.simulation.world().find("scanner").unwrap();
    let (mut entered, mut left) = (0, 0);
    demo.watch_until(demo.end(), |demo| {
        let world = demo.simulation.world();
        let (began, ended) = (world.events::<ContactBegan>(), world.events::<ContactEnded>());
        entered += began.iter().filter(|event| event.entities.contains(&scanner)).count();
        left += ended.iter().filter(|event| event.entities.contains(&scanner)).count();
    });
    assert_eq!((entered, left), (6, 6));
    for center in demo.bodies().iter().map(|parcel| parcel.points.center()) {
        let bin = (DVec2::new(-3.6, 0.1), DVec2::new(-1.2, 1.5));
        assert_eq!(center.clamp(bin.0, bin.1), center, "a parcel is not in the bin");
    }
}
