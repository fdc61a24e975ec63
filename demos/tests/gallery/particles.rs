//! The demos of water and sand.

use pbd2d::prelude::*;

use crate::demo::{Demo, assert_figure};

fn places(demo: &Demo, name: &str) -> Vec<DVec2> {
    let world = demo.simulation.world();
    world.get::<Points>(world.find(name).unwrap()).unwrap().positions().to_vec()
}

fn share(demo: &Demo, name: &str, is_counted: impl Fn(&DVec2) -> bool) -> f64 {
    let places = places(demo, name);
    places.iter().filter(|at| is_counted(at)).count() as f64 / places.len() as f64
}

fn height(demo: &Demo, name: &str) -> f64 {
    demo.body(name).points.center().y
}

#[test]
fn the_cargo_falls_into_the_harbour_and_floats_and_the_overflow_keeps_the_level() {
    let mut demo = Demo::start("harbour");
    let (quay_edge, cargo) = (-2.2, ["crate#2", "crate#3", "cube"]);
    let across = |demo: &Demo, name| demo.body(name).points.center().x;
    demo.run_until(0.9);
    assert!(cargo.iter().all(|name| across(&demo, name) < quay_edge), "it stands until it is hit");
    demo.run_until(demo.end());
    assert!(cargo.iter().all(|name| across(&demo, name) > quay_edge));
    // The water is 0.85 m deep at first, and all of these are lighter than it.
    for name in cargo.into_iter().chain(["boat", "duck", "blob", "raft"]) {
        assert_figure(name, height(&demo, name), 0.6..1.6);
    }
    // The spout's 0.2 m²/s pass a weir at a head of (0.2/1.7)^⅔ = 0.24 m, and the overflow is 1 m up.
    // Without it there would be 8.5 m² by now.
    demo.run_until(15.0);
    let area = places(&demo, "water").len() as f64 * 0.05 * 0.05;
    assert_figure("the water's area", area, 6.5 * 0.85..6.5 * 1.24);
}

#[test]
fn the_flood_lifts_what_floats_and_leaves_the_stone() {
    let mut demo = Demo::start("flood");
    demo.run_until(1.8);
    let [boat, crate_, ball, stone] = demo
        .peaks(5.0, |demo| ["low boat", "crate", "ball", "stone"].map(|name| height(demo, name)));
    assert_figure("the lowest crest that something rides", boat.min(crate_).min(ball), 0.8..);
    assert_figure("the stone's height", stone, ..0.5);
}

#[test]
fn the_water_wheel_turns_and_works_its_stamp() {
    let mut demo = Demo::start("water-wheel");
    let (mut strokes, mut was_down) = (0, false);
    demo.watch_until(8.0, |demo| {
        let is_down = height(demo, "stamp") < if was_down { 0.9 } else { 0.6 };
        (strokes, was_down) = (strokes + u32::from(is_down && !was_down), is_down);
    });
    assert_figure("the strokes of the stamp", strokes.into(), 2.0..);
}

#[test]
fn only_the_tough_balloon_keeps_its_water() {
    let mut demo = Demo::start("water-balloons");
    demo.run_until(2.9);
    assert_figure("the hanging water's height", height(&demo, "hanging/water"), 1.8..);
    demo.run_until(4.5);
    let middle = demo.body("tough/skin").points.center();
    assert_figure(
        "the share in the tough one",
        share(&demo, "tough/water", |at| at.distance(middle) < 0.6),
        1.0..,
    );
    for name in ["hanging/water", "weak/water"] {
        assert_figure("the height of spilt water", height(&demo, name), ..0.25);
    }
}

#[test]
fn the_hourglass_runs_out_before_it_is_turned_and_loses_no_grain() {
    let mut demo = Demo::start("hourglass");
    demo.run_until(3.0);
    assert_figure("the share that has run", share(&demo, "sand", |at| at.y < 0.0), 0.2..0.6);
    demo.run_until(13.0);
    assert_figure("the share that has run", share(&demo, "sand", |at| at.y < 0.0), 1.0..);
    demo.run_until(15.0);
    assert_figure(
        "the share in the glass",
        share(&demo, "sand", |at| at.x.abs() < 0.66 && at.y.abs() < 1.41),
        1.0..,
    );
}

#[test]
fn more_honey_than_water_is_held_up_on_its_ball() {
    let mut demo = Demo::start("honey");
    demo.run_until(1.5);
    let held = |name, x| share(&demo, name, |at| at.distance(DVec2::new(x, 0.85)) < 0.3);
    assert_figure("honey over water", held("honey", 1.3) / held("water", -1.3), 2.0..);
}

#[test]
fn the_heavy_cart_falls_into_the_river_and_raises_a_wave() {
    let mut demo = Demo::start("river-bridge");
    let crest =
        |demo: &Demo| [places(demo, "river").iter().map(|at| at.y).fold(f64::MIN, f64::max)];
    assert_figure("the calm river", demo.peaks(4.0, crest)[0], ..-2.6);
    let [crest, left, right] = demo.peaks(demo.end(), |demo| {
        let fall = |span| -demo.body(span).at(3).y;
        [crest(demo)[0], fall("left span"), fall("right span")]
    });
    assert_figure("the crest", crest, -1.5..);
    assert_figure("the least that a span's free end has fallen", left.min(right), 1.0..);
    assert_figure("the heavy cart's height", height(&demo, "heavy cart"), ..-3.5);
    assert_figure("the light cart's height", height(&demo, "light cart"), 0.0..);
    for (name, label) in [("light cart", 100.0), ("heavy cart", 550.0)] {
        assert_figure("a mass over its label", demo.body(name).points.mass() / label, 0.995..1.005);
    }
    for span in ["left span", "right span"].map(|name| demo.body(name)) {
        assert_eq!(span.places().count(), 8, "it is whole");
        // It bobs on the waves.
        assert_figure("the height of its free end", span.at(3).y, ..-0.5);
    }
}
