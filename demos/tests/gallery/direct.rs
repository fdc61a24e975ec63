//! Demos of the direct solver, and the table of the modes.

use std::process::Command;

use pbd2d::events::{Torn, Unsolved};

use crate::{demo::*, measure::*};

#[test]
fn the_bridge_carries_the_light_cart_and_breaks_under_the_heavy_one() {
    let mut demo = Demo::start("bridge");
    let mut carts_at_break = None;
    demo.watch_until(demo.end(), |demo| {
        assert_eq!(demo.simulation.world().events::<Unsolved>(), []);
        if !demo.simulation.world().events::<Torn>().is_empty() {
            carts_at_break.get_or_insert(
                ["light cart", "heavy cart"].map(|name| demo.body(name).points.center().x),
            );
        }
    });
    let [light, heavy] = carts_at_break.expect("it breaks");
    assert_figure("where the light cart is when the bridge breaks", light, 6.5..);
    assert_figure("where the heavy one is", heavy, -5.0..3.0);
    assert_figure(
        "how deep the heavy cart ends",
        demo.body("heavy cart").points.center().y,
        ..-3.0,
    );
}

#[test]
fn the_wrecking_ball_fells_the_wall_without_stretching_its_chain() {
    let mut demo = Demo::start("wrecking-ball");
    let height =
        |demo: &Demo| largest((1..=24).map(|number| demo.body(&format!("brick#{number}")).top()));
    demo.run_until(1.0);
    assert_figure("the wall's height before the blow", height(&demo), 3.9..);
    let hook = Seam::between(&Demo::start("wrecking-ball"), "crane/chain", "crane/ball");
    let [strain, gap] =
        demo.peaks(demo.end(), |demo| [demo.body("crane/chain").strain(), hook.gap(demo)]);
    assert_figure("the chain's strain", strain, ..1e-5);
    assert_figure("the gap at its hook", gap, ..1e-5);
    assert_figure("the wall's height after it", height(&demo), ..2.0);
}

#[test]
fn side_by_side_the_modes_get_firmer_to_the_right() {
    let mut demo = Demo::start("solver-modes");
    let names = ["elastic", "matrix-elastic", "direct"];
    let [elastic, both, direct] =
        demo.peaks(demo.end(), |demo| names.map(|name| demo.body(name).strain()));
    assert_figure("the strain of Elastic", elastic, 0.2..);
    assert_figure("that of Matrix-Elastic", both, ..elastic / 2.0);
    assert_figure("that of Direct", direct, ..1e-5);
}

#[test]
fn the_manual_holds_the_table_that_the_command_prints() {
    let output = Command::new(env!("CARGO_BIN_EXE_pbd2d")).arg("compare").output().unwrap();
    let table = String::from_utf8(output.stdout).unwrap();
    let rows = table
        .lines()
        .map(|line| Vec::from_iter(line.split_whitespace()))
        .filter(|row| row.get(2) == Some(&"s"));
    let percents = |row: Vec<&str>| {
        Vec::from_iter(
            row[3..].iter().map(|cell| cell.trim_end_matches('%').parse::<f64>().unwrap()),
        )
    };
    let rows = Vec::from_iter(rows.map(percents));
    assert_eq!(rows.len(), 45);
    for (index, strains) in rows[..15].iter().enumerate() {
        let [elastic, _, both, direct] = strains[..] else { panic!("{strains:?}") };
        // The rope, which comes last, has compliance.
        assert!(both < elastic && direct < if index < 12 { 1e-4 } else { 0.03 }, "{strains:?}");
    }
    assert_figure(
        "the strain of Matrix-Elastic on the rope at 1 s, in percent",
        rows[14][2],
        300.0..360.0,
    );
    assert!(rows[30..].iter().all(|gains| gains[3] == 0.0));
}
