//! The demo of what a body may be trusted to do.

use crate::demo::{Demo, assert_figure};

#[test]
fn each_exhibit_of_the_laws_keeps_its_law() {
    let mut demo = Demo::start("laws");
    let height = |demo: &Demo, name| demo.body(name).points.center().y;
    demo.run_until(0.7);
    let rises =
        demo.peaks(1.4, |demo| ["dead", "half", "full"].map(|name| height(demo, name) - 0.2));
    for (rise, expected) in rises.into_iter().zip([0.0, 0.5, 2.0]) {
        assert_figure("error of a bounce, m", rise - expected, -0.04..0.01);
    }
    demo.run_until(demo.end());
    let rim =
        demo.body("disc").points.velocities().iter().map(|own| own.length()).fold(0.0, f64::max);
    assert_figure(
        "the disc's share of its spin",
        rim / (0.35 * 1080_f64.to_radians()),
        0.999..1.001,
    );
    assert_figure("the pea's speed, m/s", (2.7 - height(&demo, "pea")) / 5.0, 0.199..0.201);
    assert_figure("the height of an axle, m", height(&demo, "front"), 0.145..0.151);
    assert_figure("the height of the jelly, m", demo.body("jelly").top(), 0.47..0.51);
    let wound = 0.19 * 600_f64.to_radians();
    assert_figure(
        "the rope's end over where it should be, m",
        demo.body("winch/rope").at(50).y - 0.2 - wound,
        -0.05..0.15,
    );
}
