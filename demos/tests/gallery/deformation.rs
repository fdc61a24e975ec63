//! Demos of how bodies deform and recover.

use crate::{demo::*, measure::*};

#[test]
fn softer_boxes_strain_more_and_all_keep_their_area() {
    let mut demo = Demo::start("elastic-boxes");
    let [firm, soft, jelly, area] = demo.peaks(demo.end(), |demo| {
        let [firm, soft, jelly] = ["firm", "soft", "jelly"].map(|name| demo.body(name).strain());
        [firm, soft, jelly, largest(demo.bodies().iter().map(Body::area_error))]
    });
    assert_figure("the firm box's peak strain", firm, 0.0..);
    assert_figure("the soft box's peak strain", soft, 1.5 * firm..);
    assert_figure("the jelly box's peak strain", jelly, 1.5 * soft..);
    assert_figure("the boxes' peak area error", area, ..0.05);
    let settled = largest(demo.bodies().iter().map(Body::area_error));
    assert_figure("the boxes' final area error", settled, ..0.005);
}

#[test]
fn the_rigid_star_keeps_its_shape_and_all_stay_in_the_room() {
    let mut demo = Demo::start("stars");
    let [rigid, jelly, stretchy, outside] = demo.peaks(demo.end(), |demo| {
        let [rigid, jelly, stretchy] =
            ["rigid", "jelly", "stretchy"].map(|name| demo.body(name).strain());
        [rigid, jelly, stretchy, depth_in_grounds(demo)]
    });
    assert_figure("the rigid star's peak strain", rigid, ..0.1);
    assert_figure("the jelly star's peak strain", jelly, 0.3..);
    assert_figure("the stretchy star's peak strain", stretchy, 0.3..);
    assert_figure("the stars' depth in the walls", outside, ..1e-3);
    assert_figure("the rigid star's final strain", demo.body("rigid").strain(), ..0.01);
}

#[test]
fn the_duck_flattens_under_860_times_its_weight_and_recovers() {
    let mut demo = Demo::start("duck");
    let before = demo.body("duck");
    let ratio = demo.body("weight").points.mass() / before.points.mass();
    assert_figure("the weight's mass over the duck's", ratio, 859.0..861.0);

    let [sunk] = demo.peaks(3.0, |demo| [overlap(&["duck", "weight"].map(|name| demo.body(name)))]);
    assert_figure("the overlap of duck and weight", sunk, ..0.03);
    assert_figure("the loaded duck's height", demo.body("duck").top() / before.top(), 0.2..0.7);

    demo.run_until(demo.end());
    let after = demo.body("duck");
    assert_figure("the freed duck's height", after.top() / before.top(), 0.97..1.03);
    assert_figure("the freed duck's strain", after.strain(), ..0.05);
    assert_figure("the freed duck's area error", after.area_error(), ..0.02);
}

#[test]
fn the_tree_stands_unaided_and_swings_back_when_pulled() {
    let mut demo = Demo::start("tree");
    let planted = demo.body("tree");
    assert_figure("the tree's points", planted.places().count() as f64, 170.0..210.0);
    let top = planted.places().position(|at| at.y == planted.top()).unwrap() as u32;
    let lean = |demo: &Demo| demo.body("tree").at(top).x;
    let stray = |demo: &Demo| {
        largest(
            demo.body("tree").places().zip(planted.places()).map(|(now, then)| now.distance(then)),
        )
    };

    assert_figure("how far the tree sags", demo.peaks(2.0, |demo| [stray(demo)])[0], ..0.1);
    demo.run_until(4.0);
    assert_figure("how far its top is pulled", lean(&demo), 1.0..);
    assert_figure(
        "how far its top swings past upright",
        demo.peaks(6.0, |demo| [-lean(demo)])[0],
        0.3..,
    );
    demo.run_until(14.0);
    assert_figure("how far it strays 10 s later", demo.peaks(16.0, |demo| [stray(demo)])[0], ..0.2);
}

#[test]
fn the_ribbons_hang_over_their_marks_only_when_shuffled_and_never_fold() {
    let mut demo = Demo::start("ribbons");
    let mut lean = |from: f64, until: f64| {
        let mut sum = 0.0;
        demo.watch_until(until, |demo| {
            let ribbon = demo.body("ribbon#4");
            assert_eq!(ribbon.inverted_triangles(), 0, "at {} s", demo.time());
            sum += if demo.time() > from { ribbon.at(1).x } else { 0.0 };
        });
        (sum / ((until - from) * 60.0)).abs()
    };
    let fixed = lean(3.0, 5.0);
    assert_figure("the mean lean in a fixed order", fixed, 0.01..);
    assert_figure("the mean lean when shuffled", lean(7.0, 35.0), ..fixed / 3.0);
}
