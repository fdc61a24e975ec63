//! The demos of walkers and live changes.

use pbd2d::prelude::*;

use crate::demo::{Demo, assert_figure};

#[test]
fn the_hero_climbs_through_the_ledges_rides_the_ferry_and_reaches_the_cliff() {
    let mut demo = Demo::start("ledges");
    for (time, under) in [
        (1.6, "meadow"),
        (2.8, "ledge#1"),
        (4.0, "ledge#2"),
        (5.0, "ferry"),
        (8.2, "ferry"),
        (11.0, "cliff"),
    ] {
        // A jelly bounces a little.
        let mut has_stood = false;
        demo.run_until(time - 0.2);
        demo.watch_until(time, |demo| {
            let world = demo.simulation.world();
            let footing = world.footing(world.find("hero").unwrap(), 50.0).unwrap();
            has_stood |= footing
                .and_then(|footing| world.name(footing.entity))
                .is_some_and(|name| name.starts_with(under));
        });
        assert!(has_stood, "at {time} s it is not on {under}");
    }
}

#[test]
fn the_spells_grow_freeze_thaw_and_blast() {
    let mut demo = Demo::start("spells");
    let height = |demo: &Demo| demo.body("frozen").points.positions()[22].y;
    demo.run_until(2.9);
    assert_figure("the mass of the grown jelly", demo.body("growing").points.mass(), 2.249..2.251);
    assert_figure("the frozen height", height(&demo), ..0.85);
    demo.run_until(demo.end());
    assert_figure("the thawed height", height(&demo), 0.9..1.0);
    assert_figure("the top exposed crate", demo.body("exposed#4").points.center().y, ..0.7);
    assert_figure(
        "the top sheltered crate",
        demo.body("sheltered#4").points.center().y,
        1.39..1.41,
    );
}
