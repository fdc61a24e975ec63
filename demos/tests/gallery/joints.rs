//! Demos of connectors and locks.

use pbd2d::prelude::DVec2;

use crate::{demo::*, measure::*};

#[test]
fn the_triple_pendulum_keeps_its_joints_shut_and_gains_no_energy() {
    let mut demo = Demo::start("triple-pendulum");
    let chain = ["first/rope", "first/box", "second/rope", "second/box", "third/rope", "third/box"];
    let joints =
        Vec::from_iter(chain.windows(2).map(|pair| Seam::between(&demo, pair[0], pair[1])));
    // It starts at rest at height 0, so with no energy. Hanging straight, it would have this much less.
    let swing: f64 =
        demo.bodies().iter().map(|body| 9.81 * body.points.mass() * body.points.center().x).sum();
    let [gap, energy, reach] = demo.peaks(demo.end(), |demo| {
        [
            largest(joints.iter().map(|joint| joint.gap(demo))),
            demo.bodies().iter().map(Body::energy).sum(),
            -demo.body("third/box").points.center().x,
        ]
    });
    assert_figure("the pendulum's widest joint", gap, ..1e-6);
    assert_figure("its gain in energy, as a share of the swing's", energy / swing, ..1e-6);
    assert_figure("its reach on the far side", reach, 3.0..);
}

#[test]
fn the_cradle_passes_the_swing_to_its_last_ball() {
    let mut demo = Demo::start("cradle");
    let degrees = |demo: &Demo| {
        ["first", "middle#1", "middle#2", "middle#3", "last"].map(|name| {
            let [rope, ball] = ["rope", "ball"].map(|part| demo.body(&format!("{name}/{part}")));
            DVec2::NEG_Y.angle_to(ball.points.center() - rope.at(0)).to_degrees().abs()
        })
    };
    assert_figure("the first ball's angle", degrees(&demo)[0], 69.9..70.1);
    // From a quarter of a period, when the first ball has struck, until the last swings back.
    demo.run_until(0.8);
    let [others @ .., last] = demo.peaks(2.0, degrees);
    assert_figure("the last ball's swing", last, 30.0..70.0);
    assert_figure("the widest swing of another", largest(others), ..last / 2.0);
}

#[test]
fn the_trampoline_holds_together_and_throws_the_box_back() {
    let mut demo = Demo::start("trampoline");
    let posts = ["left post", "right post"];
    let planted = posts.map(|post| demo.body(post));
    let seams = posts.map(|post| Seam::between(&demo, "slab", post));
    let height = |demo: &Demo| demo.body("box").points.center().y;
    // The box's centre is at 2 m when it touches the slab at rest.
    let drop = height(&demo) - 2.0;

    let [gap, dip, rebound] = demo.peaks(demo.end(), |demo| {
        for (post, planted) in posts.iter().zip(&planted) {
            assert_eq!(demo.body(post).points.positions(), planted.points.positions());
        }
        let risen = if demo.time() > 1.0 { height(demo) - 2.0 } else { 0.0 };
        [largest(seams.iter().map(|seam| seam.gap(demo))), 2.0 - height(demo), risen]
    });
    assert_figure("the trampoline's widest seam", gap, ..1e-6);
    assert_figure("how deep the box dips", dip, 0.3..1.4);
    assert_figure("its rebound, as a share of the drop", rebound / drop, 0.5..1.0);
}
