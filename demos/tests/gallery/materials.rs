//! The demos of bodies that inflate, dent, tear and are cut.

use pbd2d::{
    events::{Popped, Torn},
    prelude::*,
};

use crate::{
    demo::{Demo, assert_figure},
    measure::{largest, overlap},
};

fn count<Event: Send + Sync + 'static>(demo: &mut Demo, until: f64) -> usize {
    let mut count = 0;
    demo.watch_until(until, |demo| count += demo.simulation.world().events::<Event>().len());
    count
}

fn mass(demo: &Demo) -> f64 {
    demo.bodies().iter().map(|body| body.points.mass()).sum()
}

#[test]
fn the_balloons_float_and_the_pressed_one_pops() {
    let mut demo = Demo::start("balloons");
    assert_eq!(count::<Popped>(&mut demo, 3.5), 0);
    assert_eq!(count::<Popped>(&mut demo, 9.0), 1);
    for colour in ["red", "green", "yellow"] {
        assert_figure(
            "height, m",
            demo.body(&format!("{colour}/skin")).points.center().y,
            1.3..2.0,
        );
    }
}

#[test]
fn the_flag_stands_the_wind_and_tears_in_two_when_pulled() {
    let mut demo = Demo::start("flag");
    let before = mass(&demo);
    assert_eq!(count::<Torn>(&mut demo, 2.5), 0);
    assert!(count::<Torn>(&mut demo, 6.0) > 5);
    assert_figure("change of mass", mass(&demo) / before - 1.0, -1e-12..1e-12);
    for piece in ["flag#1", "flag#2"] {
        assert_figure("share of a piece", demo.body(piece).points.mass() / before, 0.3..0.7);
    }
    assert_figure("the rest still flies at, m", demo.body("flag#1").top(), 3.5..4.5);
}

#[test]
fn the_sliced_sprite_keeps_its_mass_and_its_picture() {
    let mut demo = Demo::start("slicing");
    let before = mass(&demo);
    demo.run_until(demo.end());
    assert!(demo.bodies().len() >= 6);
    assert_figure("change of mass", mass(&demo) / before - 1.0, -1e-12..1e-12);
    assert_figure("overlap, m", overlap(&demo.bodies()), ..0.002);
    let mut pieces = demo.simulation.world().ecs().query::<&RenderMesh>().with::<&Points>();
    assert!(pieces.iter().all(|piece| piece.texture().is_some()));
}

#[test]
fn the_clay_keeps_its_dent_and_the_rubber_does_not() {
    let mut demo = Demo::start("dent");
    demo.run_until(demo.end());
    let dent = |name| largest((250..275).map(|point| 1.0 - demo.body(name).at(point).y));
    assert_figure("dent in the rubber under its ball, m", dent("rubber"), ..0.12);
    assert_figure("dent in the clay without its ball, m", dent("clay"), 0.3..);
}

#[test]
fn each_beam_of_the_ladder_sags_about_twice_as_far_as_the_one_above() {
    let mut demo = Demo::start("stiffness-ladder");
    let tips = |demo: &Demo| [8, 4, 2, 1].map(|young| demo.body(&format!("{young} kN/m")).at(15).y);
    let level = tips(&demo);
    demo.run_until(demo.end());
    let sags = Vec::from_iter(level.iter().zip(tips(&demo)).map(|(level, tip)| level - tip));
    // 3ρgL⁴/(2Et²), of which so coarse a mesh shows most.
    assert_figure(
        "sag over theory",
        sags[0] / (1.5 * 9.81 * 1.5_f64.powi(4) / 8000.0 / 0.09),
        0.75..1.1,
    );
    sags.windows(2).for_each(|pair| assert_figure("ratio of sags", pair[1] / pair[0], 1.7..2.1));
}

#[test]
fn the_mouse_eats_the_cheese_that_its_disc_sweeps() {
    let mut demo = Demo::start("cheese");
    let before = mass(&demo);
    demo.run_until(demo.end());
    // At 1 kg/m²: a strip of 1.05 × 0.48 m, and the part of the last half disc above the floor.
    // Whole triangles go with a point, which adds up to an edge's length all round.
    let swept = |radius: f64| 1.05 * (radius + 0.1) + radius * (0.1 + 0.785 * radius);
    assert_figure("the mass eaten", before - mass(&demo), swept(0.38)..swept(0.38 + 0.09));
    assert_figure("the height of the rest", demo.body("cheese").top(), 1.8..1.95);
}
