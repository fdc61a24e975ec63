//! Demos of forces.

use pbd2d::prelude::DVec2;

use crate::{demo::*, measure::*};

#[test]
fn the_moon_orbits_as_kepler_says_and_the_jellies_land() {
    let mut demo = Demo::start("planet");
    let moon = |demo: &Demo| demo.body("moon").points.center();
    let (start, pull) = (moon(&demo), 9.0 * 1.3 * 1.3);
    let period = std::f64::consts::TAU * (start.length().powi(3) / pull).sqrt();
    let [stray] = demo.peaks(period, |demo| [(moon(demo).length() - start.length()).abs()]);
    assert_figure("how far the moon strays from its circle", stray, ..0.05);
    assert_figure(
        "how far it is from its start a period later",
        moon(&demo).distance(start),
        ..0.2,
    );

    demo.run_until(demo.end());
    for name in ["coral", "gold", "pink", "teal", "violet"] {
        let height = demo.body(name).points.center().length() - 1.3;
        assert_figure("a jelly's height over the planet", height, 0.0..1.3);
    }
}

#[test]
fn the_band_balances_the_force_and_then_throws_the_ball_at_the_tower() {
    let mut demo = Demo::start("slingshot");
    demo.run_until(2.4);
    let (band, ball) = (demo.body("band"), demo.body("ball"));
    // Each half is a spring of 6 mm/N.
    let pull = |end| {
        let (along, length) = (band.at(end) - band.at(1)).normalize_and_length();
        along * (length - 0.4 * 2.0_f64.sqrt()) / 6e-3
    };
    let drawn = (pull(0) + pull(2)).dot(DVec2::ONE.normalize());
    assert_figure("the band's pull, with some weight on it", drawn, 138.0..155.0);

    let tower = |demo: &Demo| Vec::from_iter((1..=10).map(|n| demo.body(&format!("jelly#{n}"))));
    let standing = tower(&demo);
    let [reach] = demo.peaks(demo.end(), |demo| [demo.body("ball").points.center().x]);
    assert_figure("how far the ball flies", reach - ball.points.center().x, 5.0..);
    let moved = standing.iter().zip(tower(&demo)).map(|(then, now)| then.at(0).distance(now.at(0)));
    assert_figure("how far a jelly is knocked", largest(moved), 0.8..);
}
