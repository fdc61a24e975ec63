//! `Elastic` with `Direct`, against beam theory.

use std::f64::consts::{PI, TAU};

use pbd2d::{
    events::Unsolved,
    geometry::{pick, sides},
    prelude::*,
};

use crate::common::*;

const POISSON: f64 = 0.3;
/// Of a beam that is 0.2 m thick.
const SECOND_MOMENT: f64 = 0.008 / 12.0;

/// A beam of 2 × 0.2 m along x, with its left end clamped.
fn cantilever(young: f64, settings: &str, more: &str) -> Simulation {
    start(&format!(
        r#"settings: (sleep: false, {settings}), entities: {{"beam": [
            Body(shape: Rectangle(size: (2, 0.2), points: (81, 9)), at: (1, 0)), Elastic(young: {young}), Direct(),
            Lock(inside: [((-0.001, -1), (0.001, 1))]), {more}
        ]}}"#
    ))
}

fn tip(simulation: &Simulation) -> DVec2 {
    place(simulation, "beam", 4 * 81 + 80)
}

fn solved(simulation: &mut Simulation, frames: u64) {
    for _ in 0..frames {
        run(simulation, 1);
        assert!(
            simulation.world().events::<Unsolved>().is_empty(),
            "frame {}",
            simulation.world().frame()
        );
    }
}

#[test]
fn a_cantilever_sags_as_timoshenko_says_at_any_stiffness_and_substep() {
    for young in [1e5, 1e6, 1e7, 1e8, 1e9] {
        let (load, shear) = (0.2 * GRAVITY, young / (2.0 + 2.0 * POISSON));
        let expected = load * 16.0 / (8.0 * young * SECOND_MOMENT)
            + load * 4.0 / (2.0 * 5.0 / 6.0 * shear * 0.2);
        let [one, eight] = [1, 8].map(|substeps| {
            let mut simulation =
                cantilever(young, &format!("substeps: {substeps}, damping: 25"), "");
            solved(&mut simulation, 60);
            -tip(&simulation).y
        });
        println!(
            "sag at {young:e}: {:.4} and {:.4} of Timoshenko's",
            one / expected,
            eight / expected
        );
        assert_near(eight, expected, 0.1 * expected);
        assert_near(one, eight, 0.01 * eight);
    }
}

#[test]
fn its_first_period_is_that_of_a_beam_wherever_it_spans_twenty_substeps() {
    for young in [1e5, 1e7, 1e9] {
        let expected = TAU / (1.8751_f64.powi(2) * (young * SECOND_MOMENT / (0.2 * 16.0)).sqrt());
        for substeps_in_a_period in [20.0, 100.0] {
            let rate = substeps_in_a_period / expected;
            let mut simulation = cantilever(young, &format!("substeps: 1, rate: {rate}"), "");
            let speed = |_| {
                solved(&mut simulation, 1);
                points(&simulation, "beam").velocity().y
            };
            let speeds = Vec::from_iter((0..4 * substeps_in_a_period as u32).map(speed));
            let found = period(&speeds) / rate;
            println!(
                "period at {young:e}, in {substeps_in_a_period} substeps: {:.4} of the beam's",
                found / expected
            );
            assert_near(found, expected, 0.07 * expected);
        }
    }
}

#[test]
fn a_hanging_bar_stretches_and_narrows_by_hookes_law() {
    for young in [1e5, 1e8] {
        // 40 N hang from its lowest row, of which the two corners take half a share.
        let mut simulation = start(&format!(
            r#"settings: (gravity: (0, 0), damping: 30, sleep: false), entities: {{"bar": [
                Body(shape: Rectangle(size: (0.2, 2), points: (5, 41))), Elastic(young: {young}), Direct(),
                Lock(points: [200, 201, 202, 203, 204]), Force(points: [1, 2, 3], force: (0, -10)), Force(points: [0, 4], force: (0, -5)),
            ]}}"#
        ));
        solved(&mut simulation, 60);
        let strain = 40.0 / (young * 0.2);
        assert_near(-1.0 - place(&simulation, "bar", 2).y, 2.0 * strain, 0.02 * strain);
        let narrowing =
            1.0 - (place(&simulation, "bar", 104).x - place(&simulation, "bar", 100).x) / 0.2;
        assert_near(narrowing, POISSON * strain, 0.01 * POISSON * strain);
    }
}

#[test]
fn a_column_stands_below_eulers_load_and_buckles_above_it() {
    let sway = |share: f64| {
        let (load, row) = (
            share * PI * PI * 1e6 * SECOND_MOMENT / 16.0,
            Vec::from_iter((0..9).map(|row| row * 81 + 80)),
        );
        let force = format!("Force(points: {row:?}, force: ({}, {}))", -load / 9.0, load / 9000.0);
        let mut simulation = cantilever(1e6, "gravity: (0, 0), substeps: 2, damping: 20", &force);
        solved(&mut simulation, 180);
        tip(&simulation).y
    };
    let (below, above) = (sway(0.8), sway(1.2));
    assert!((0.0..0.01).contains(&below) && above > 0.5, "{below} m and {above} m");
}

#[test]
fn a_block_that_is_flat_or_inside_out_recovers_and_gains_no_energy() {
    for young in [1e2, 1e4, 1e6] {
        for squash in [0.0, -1.0] {
            let rest = mesh(&body(Rectangle::default().points([9, 9])).unwrap(), "x");
            let places = list(&Vec::from_iter(
                rest.positions().iter().map(|at| *at * DVec2::new(1.0, squash)),
            ));
            let mut simulation = start(&format!(
                r#"{NO_GRAVITY}, entities: {{"x": [Body(shape: Rectangle(points: (9, 9)), positions: {places}), Elastic(young: {young}), Direct()]}}"#
            ));
            let (shear, bulk) = (young / (2.0 + 2.0 * POISSON), young / (2.0 - 2.0 * POISSON));
            let stored = (shear + bulk) * (1.0 - squash) * (1.0 - squash) / 2.0;
            for _ in 0..120 {
                run(&mut simulation, 1);
                let body = points(&simulation, "x");
                let density = |corners: &[u32; 3]| {
                    let [now, then] = [body.positions(), rest.positions()]
                        .map(|places| sides(pick(places, *corners)));
                    let f = now * then.inverse();
                    let squares = f.x_axis.length_squared() + f.y_axis.length_squared();
                    shear * (squares - 2.0 * f.determinant()) / 2.0
                        + bulk * (f.determinant() - 1.0).powi(2) / 2.0
                };
                let elastic = rest.triangles().iter().map(density).sum::<f64>() / 128.0;
                assert!(body.kinetic_energy() + elastic <= stored, "{young} from {squash}");
            }
            // Left alone it would go on wobbling.
            simulation.world_mut().resource_or_default::<Physics>().damping = 5.0;
            run(&mut simulation, 240);
            assert_recovered(&simulation, "x", 1.0);
            assert!(peak_strain(&simulation, "x") < 0.01, "{young} from {squash}");
        }
    }
}

#[test]
fn a_stiff_solid_tumbles_onto_a_floor_keeps_its_shape_and_rests() {
    let mut simulation = start(
        r#"entities: {"floor": [Ground()], "x": [
            Body(shape: Rectangle(size: (1, 0.4), points: (11, 5)), at: (0, 2), spin: 400), Elastic(young: 1e8), Direct(), Collider(),
        ]}"#,
    );
    let before = energy(&simulation);
    for _ in 0..360 {
        solved(&mut simulation, 1);
        assert!(peak_strain(&simulation, "x") < 1e-3 && energy(&simulation) <= before);
    }
    assert!(is_asleep(&simulation, "x"));
}

#[test]
fn it_keeps_a_plastic_dent_and_tears() {
    let bar = |more: &str| {
        start(&format!(
            r#"settings: (gravity: (0, 0), damping: 10), entities: {{"bar": [
                Body(shape: Rectangle(size: (1, 0.2), points: (11, 3))), Elastic(young: 1e6), Direct(), Lock(points: [0, 11, 22]), {more}
            ], "grip": [
                Frame(keys: [(time: 1, shift: (0.1, 0))]), Body(shape: Line(from: (0.5, -0.1), to: (0.5, 0.1), points: 3)), Lock(points: [0, 1, 2]),
            ], "clamp": [Connector(a: "bar", b: "grip", radius: 0.01)]}},
            actions: [Remove(time: 1.5, entity: "grip")]"#
        ))
    };
    for (more, length) in [("", 1.0), ("Plastic(strain: 0.02)", 1.08)] {
        let mut simulation = bar(more);
        solved(&mut simulation, 180);
        assert_near(place(&simulation, "bar", 21).x + 0.5, length, 0.01);
    }
    let mut simulation = bar("Tear(strain: 0.05)");
    run(&mut simulation, 80);
    assert!(all::<Points>(&simulation).len() > 2);
}
