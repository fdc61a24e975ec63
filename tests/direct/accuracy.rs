//! Bars alone, against mechanics.

use std::f64::consts::SQRT_2;

use pbd2d::prelude::*;

use super::support::*;
use crate::common::*;

const RIGID: &str = "EdgeLength(), Direct(), Lock(points: [0])";

#[test]
fn a_light_chain_swings_a_heavy_weight() {
    for substeps in [1, 4, 8] {
        let mut simulation = scene(
            substeps,
            &format!(r#""chain": [{}, {RIGID}]"#, chain((0.0, 0.0), (10.0, 0.0), "")),
        );
        let tips = [(60, (8.761, -4.758)), (120, (-2.011, -9.794)), (180, (-9.651, -2.492))];
        let swing = GRAVITY * (10.0 * 10.0 + 0.01 * 495.0);
        let Record { strain, gain, loss } = record(&mut simulation, 600, |simulation| {
            for (_, tip) in tips
                .iter()
                .filter(|(frame, _)| substeps > 1 && *frame == simulation.world().frame())
            {
                assert_at(place(simulation, "chain", 100), *tip, 0.03);
            }
        });
        assert_within(&format!("the chain's strain at {substeps} substeps"), strain, ..=1e-5);
        assert_within("its gain", gain, ..=0.0);
        if substeps > 1 {
            assert_within("its loss", loss / swing, ..=0.05);
        }
    }
}

#[test]
fn a_pendulum_keeps_its_period_its_energy_and_its_tension() {
    const PERIOD: f64 = 2.367842;
    let mut simulation =
        scene(4, &format!(r#""bob": [Body(shape: Line(points: 2), masses: [1, 1]), {RIGID}]"#));
    let (mut last, mut crossings, mut peak) = (1.0, Vec::new(), 0.0_f64);
    let Record { gain, loss, .. } =
        record(&mut simulation, (100.0 * PERIOD * 60.0) as u64, |simulation| {
            let x = place(simulation, "bob", 1).x;
            if last > 0.0 && x <= 0.0 {
                crossings.push(simulation.world().time() + x / (last - x) / 60.0);
            }
            (last, peak) = (x, peak.max(forces(simulation, "bob")[0]));
        });
    let period = (crossings[99] - crossings[0]) / 99.0;
    assert_within("the pendulum's error in period", (period / PERIOD - 1.0).abs(), ..=1e-3);
    assert_within("its loss", loss / GRAVITY, ..=0.01);
    assert_within("its gain", gain, ..=0.0);
    assert_within("its peak tension, in weights", peak / GRAVITY, 2.995..=3.005);
}

#[test]
fn an_over_braced_grid_swings_as_one() {
    let text = include_str!("../../demos/scenes/model-grid.ron")
        .replace("EdgeLength()", "EdgeLength(), Direct()");
    let registry = pbd2d::registry();
    let scene =
        Scene::from_ron("grid", &text, &registry).unwrap().with(Timing::default().substeps(4));
    let Record { strain, gain, loss } =
        record(&mut Simulation::new(&scene, &registry).unwrap(), 600, |_| ());
    // Its centre of mass starts at (2, 3).
    let swing = 25.0 * 9.8 * (3.0 + 13.0_f64.sqrt());
    assert_within("the grid's strain", strain, ..=1e-6);
    assert_within("its drift", gain.max(loss) / swing, ..=1e-3);
}

#[test]
fn a_taut_rope_sags_as_its_compliance_says() {
    let rope = format!(
        r#""rope": [Body(shape: Line(to: (10, 0), points: 11), masses: {:?}),
            EdgeLength(compliance: 1e-7), Direct(), Lock(points: [0, 10])]"#,
        [1; 11]
    );
    let mut simulation = scene_with("substeps: 4, gravity: (0, -9.8), damping: 10", "", &rope);
    run(&mut simulation, 240);
    assert_within("the rope's tension", forces(&simulation, "rope")[5], 1582.0..1584.0);
    assert_within("its sag", -place(&simulation, "rope", 5).y, 0.0773..0.0775);
}

/// The forces in a [`truss`] that is held at its left side, by the method of sections.
fn statics(top_loads: &[f64], bottom_loads: &[f64]) -> Vec<f64> {
    let bays = top_loads.len() - 1;
    let load = |column: usize| top_loads[column] + bottom_loads[column];
    let shear = |bay: usize| (bay + 1..=bays).map(load).sum::<f64>();
    let moment = |about: usize| {
        (about..=bays).map(|column| load(column) * (column - about) as f64).sum::<f64>()
    };
    let bay = |bay| {
        [moment(bay + 1), -moment(bay), SQRT_2 * shear(bay), -shear(bay + 1) - top_loads[bay + 1]]
    };
    (0..bays).flat_map(bay).collect()
}

#[test]
fn a_cantilever_agrees_with_linear_statics() {
    const COMPLIANCE: f64 = 1e-10;
    let masses = [vec![1.0; 41], vec![1000.0]].concat();
    let beam = format!(
        r#""beam": [Body(shape: {}, masses: {masses:?}),
            EdgeLength(compliance: {COMPLIANCE:e}), Direct(), Lock(points: [0, 1])]"#,
        truss(20)
    );
    let mut simulation = scene_with("substeps: 4, damping: 20", "", &beam);
    run(&mut simulation, 180);

    let at_tip = |each: f64, tip: f64| [vec![each; 20], vec![tip]].concat();
    let expected = statics(&[GRAVITY; 21], &at_tip(GRAVITY, 1000.0 * GRAVITY));
    let errors = forces(&simulation, "beam").into_iter().zip(&expected).map(|(found, expected)| {
        // The last bay has bars that carry next to nothing.
        (found - expected).abs() / expected.abs().max(1000.0 * GRAVITY)
    });
    assert_within("the cantilever's worst error in force", errors.fold(0.0, f64::max), ..=1e-3);

    let virtual_forces = statics(&[0.0; 21], &at_tip(0.0, 1.0));
    let sag: f64 =
        expected.iter().zip(virtual_forces).map(|(real, unit)| COMPLIANCE * real * unit).sum();
    assert_near(sag, 5.4e-3, 1e-4);
    assert_within(
        "its error in sag",
        ((-1.0 - place(&simulation, "beam", 41).y) / sag - 1.0).abs(),
        ..=1e-3,
    );
}

#[test]
fn a_slack_chain_snaps_taut() {
    let zigzag = Vec::from_iter((0..=100).map(|i| (0.06 * f64::from(i), 0.08 * f64::from(i % 2))));
    let body = chain((0.0, 0.0), (10.0, 0.0), &format!("positions: {zigzag:?}"));
    for substeps in [1, 4, 8] {
        let (mut simulation, mut reach) =
            (scene(substeps, &format!(r#""chain": [{body}, {RIGID}]"#)), 0.0_f64);
        let Record { strain, gain, .. } = record(&mut simulation, 240, |simulation| {
            reach = reach.max(place(simulation, "chain", 100).length())
        });
        assert_within("the snapping chain's reach", reach, 9.9..10.0001);
        assert_within("its strain", strain, ..=1e-5);
        assert_within("its gain", gain, ..=0.0);
    }
}

#[test]
fn compression_can_be_softer_or_off() {
    let strut = |edges: &str| {
        let body = format!(
            r#""strut": [Body(shape: Line(to: (0, 1), points: 2), masses: [1, 1]), {edges}, Direct(), Lock(points: [0])]"#
        );
        let mut simulation = scene_with("damping: 6", "", &body);
        run(&mut simulation, 300);
        (place(&simulation, "strut", 1).y, forces(&simulation, "strut")[0])
    };
    let (height, force) = strut("EdgeLength(compression_compliance: 0.01)");
    assert_near(height, 1.0 - 0.01 * GRAVITY, 1e-5);
    assert_near(force, -GRAVITY, 1e-3);
    // With none, the mass falls through the lock and hangs below it.
    let (height, force) = strut("EdgeLength(compression_stiffness: 0)");
    assert_near(height, -1.0, 1e-6);
    assert_near(force, GRAVITY, 1e-3);
}

#[test]
fn a_rope_without_compression_cannot_push_and_does_not_stretch() {
    let body = chain((0.0, 0.0), (6.0, 8.0), "");
    let rope = format!(
        r#""rope": [{body}, EdgeLength(compression_stiffness: 0), Direct(), Lock(points: [0])]"#
    );
    let (mut longest, mut push, mut reach) = (0.0_f64, 0.0_f64, 0.0_f64);
    let Record { gain, .. } = record(&mut scene(4, &rope), 180, |simulation| {
        let body = points(simulation, "rope");
        longest = body
            .positions()
            .windows(2)
            .map(|ends| ends[0].distance(ends[1]))
            .fold(longest, f64::max);
        push = forces(simulation, "rope").iter().map(|force| -force).fold(push, f64::max);
        reach = reach.max(-body.positions()[100].y);
    });
    assert_within("the slack rope's stretch", longest / 0.1 - 1.0, ..=1e-5);
    assert_within("its push, in N", push, ..=1e-6);
    assert_within("its reach", reach, 9.0..);
    assert_within("its gain", gain, ..=0.0);
}
