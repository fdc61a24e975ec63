//! Bodies that are fastened together.

use pbd2d::{
    events::{BondChanged, BondRefused},
    prelude::*,
};

use crate::demo::{Demo, assert_figure};

fn center(demo: &Demo, name: &str) -> DVec2 {
    let world = demo.simulation.world();
    world.get::<Points>(world.find(name).unwrap()).unwrap().center()
}

/// Runs on, and returns the level after each change. Nothing may be refused.
fn levels_until(demo: &mut Demo, until: f64) -> Vec<u32> {
    let mut levels = Vec::new();
    demo.watch_until(until, |demo| {
        let world = demo.simulation.world();
        assert_eq!(world.events::<BondRefused>(), []);
        levels.extend(world.events::<BondChanged>().iter().map(|change| change.bond.level));
    });
    levels
}

#[test]
fn the_bolt_goes_in_lifts_the_nut_and_comes_out() {
    let mut demo = Demo::start("bolt-and-nut");
    let [nut, bolt] = ["nut", "bolt"].map(|name| center(&demo, name).y);
    assert_eq!(levels_until(&mut demo, 4.2), [1, 2, 3]);
    let [highest] = demo.peaks(7.7, |demo| [center(demo, "nut").y]);
    assert_figure("lift of the nut", highest - nut, 1.8..2.2);
    assert_eq!(levels_until(&mut demo, 9.3), [2, 1, 0]);
    assert_figure("height of the bolt on the nut", center(&demo, "bolt").y - bolt, 1.39..1.41);
    demo.run_until(demo.end());
    assert_figure("height of the bolt at the end", center(&demo, "bolt").y - bolt, -0.02..0.02);
    assert_figure("its distance", center(&demo, "nut").x - center(&demo, "bolt").x, 2.5..3.5);
}

#[test]
fn four_cubes_are_screwed_together_and_turn_as_one() {
    let mut demo = Demo::start("screwable-cubes");
    assert_eq!(levels_until(&mut demo, 6.0), [1, 2, 1, 2]);
    let span = |demo: &Demo| center(demo, "blue").distance(center(demo, "red"));
    let first = span(&demo);
    let [strain, overhang] = demo.peaks(demo.end(), |demo| {
        [(span(demo) - first).abs(), center(demo, "yellow").y - center(demo, "blue").y]
    });
    assert_figure("change of the diagonal", strain, ..0.005);
    assert_figure("depth of the top cube when upside down", overhang, 0.95..1.05);
    let world = demo.simulation.world();
    assert_eq!(world.assembly(world.find("red").unwrap()).len(), 4);
    assert_figure("height of the top cube at the end", center(&demo, "blue").y, 1.45..1.55);
}
