//! Demos of friction, stacking and tumbling.

use crate::{demo::*, measure::*};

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
    let [outside, longest_still, longest_tangled] = demo.peaks(25.0, |demo| {
        let mut bodies = demo.bodies();
        let moving = bodies.iter().filter(|body| body.points.velocity().length() > 1.0).count();
        // The rope is joined to its bob, so the two do not collide.
        let hook = demo.body("rope").at(0);
        bodies.retain(|body| body.at(0) != hook);
        [depth_in_grounds(demo), still.note(moving < 3), tangled.note(overlap(&bodies) > 0.005)]
    });
    assert_figure("the bodies' depth in the walls", outside, ..1e-3);
    assert_figure("the most frames on end with under 3 bodies moving", longest_still, ..90.0);
    assert_figure("the most frames on end with 5 mm of overlap", longest_tangled, ..30.0);
}
