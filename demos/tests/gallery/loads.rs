//! Stiff things under load, and what is said when they are not stiff enough.

use pbd2d::{Mark, Sketch, events::Unsolved, state::Bars};

use crate::{
    cli_support::Folder,
    demo::{Demo, assert_figure},
};

#[test]
fn the_beams_sag_by_their_materials_and_show_their_stress() {
    let mut demo = Demo::start("beams");
    let tips = |demo: &Demo| {
        ["steel", "rubber", "foam"].map(|name| demo.body(&format!("{name}/beam")).at(122).y)
    };
    let before = tips(&demo);
    demo.run_until(demo.end());
    let [steel, rubber, foam] = [0, 1, 2].map(|beam| before[beam] - tips(&demo)[beam]);
    // F·L³/3EI and q·L⁴/8EI. Four rows of triangles are a sixth too stiff.
    let weight = demo.body("steel/weight").points.mass() * 9.81;
    let by_theory = |young: f64| (weight * 8.0 / 3.0 + 0.2 * 9.81 * 2.0) / (young * 0.008 / 12.0);
    assert_figure("the steel's sag over that of a beam", steel / by_theory(2e9), 0.8..1.0);
    assert_figure("the rubber's", rubber / by_theory(1.2e6), 0.8..1.0);
    assert_figure("the foam's sag over the rubber's", foam / rubber, 3.0..4.5);
    let mut sketch = Sketch::default();
    demo.simulation.draw(&mut sketch);
    assert_eq!(
        sketch.marks().iter().filter(|(mark, _)| matches!(mark, Mark::Triangle(_))).count(),
        3 * 320
    );
}

#[test]
fn the_crane_lifts_ten_thousand_times_its_hook_onto_the_pallet() {
    let mut demo = Demo::start("crane");
    let mass = demo.body("block").points.mass();
    assert_figure(
        "the block's mass over the hook's",
        mass / demo.body("hook").points.mass(),
        9990.0..10_010.0,
    );
    let measure = |demo: &Demo| {
        assert!(demo.simulation.world().events::<Unsolved>().is_empty());
        [demo.body("block").points.center().y]
    };
    let [height] = demo.peaks(8.0, measure);
    assert_figure("the height of its centre", height, 1.8..2.3);
    let world = demo.simulation.world();
    let tension = world.get::<Bars>(world.find("crane/chain").unwrap()).unwrap().forces()[0];
    assert_figure("the chain's pull over its weight", tension / (mass * 9.81), 0.8..1.2);
    demo.peaks(demo.end(), measure);
    assert_figure("its last height", demo.body("block").points.center().y, 0.9245..0.9255);
}

#[test]
fn the_command_line_names_an_overloaded_body_and_the_cures_once() {
    let folder = Folder::new();
    let beam = "Body(shape: Rectangle(size: (2, 0.2), points: (41, 5))), EdgeLength(), TriangleArea(), Lock(points: [0, 41, 82, 123, 164])";
    folder.write("scene.ron", format!(r#"Scene(entities: {{"beam": [{beam}]}})"#));
    let said = folder.run("run scene.ron --frames 300").stderr;
    assert!(
        said.lines().count() == 1
            && said.contains("\"beam\" is overloaded")
            && said.contains("max_substeps"),
        "{said}"
    );
}
