//! Areas, bending, pressure and goals as part of the solve.

use std::f64::consts::PI;

use pbd2d::prelude::*;

use crate::common::*;

#[test]
fn a_rod_sags_by_its_bending_compliance_at_any_substep() {
    for substeps in [1, 8] {
        let mut simulation = start(&format!(
            r#"settings: (gravity: (0, 0), damping: 20, substeps: {substeps}), entities: {{"rod": [
                Body(shape: Line(to: (2, 0), points: 21)), EdgeLength(), StencilBending(compliance: 1e-5), Direct(),
                Lock(points: [0, 1]), Force(points: [20], force: (0, -10)),
            ]}}"#
        ));
        run(&mut simulation, 120);
        // Each joint turns by its torque times the compliance, and lowers the tip by that times its lever.
        let expected: f64 =
            (1..20).map(|joint| 10.0 * 1e-5 * (0.1 * f64::from(joint)).powi(2)).sum();
        assert_near(-place(&simulation, "rod", 20).y, expected, 0.01 * expected);
    }
}

#[test]
fn a_limp_triangle_keeps_its_area_under_a_heavy_load() {
    let mut simulation = start(
        r#"settings: (damping: 5), entities: {"x": [
            Body(shape: Mesh(points: [(-1, 0), (1, 0), (0, 1)], triangles: [(0, 1, 2)]), masses: [1, 1, 1]),
            EdgeLength(compliance: 1), TriangleArea(compliance: 1e-6), Direct(), Lock(points: [0, 1]), Force(points: [2], force: (0, -40000)),
        ]}"#,
    );
    run(&mut simulation, 120);
    // Twice its area falls by 2 for each metre, so it is a spring of 4/compliance.
    assert_near(1.0 - place(&simulation, "x", 2).y, 0.01, 1e-4);
}

#[test]
fn the_hoop_of_a_balloon_bears_its_pressure() {
    for (filling, pressure) in [
        ("ratio: 2, gas: 1000", 1000.0),
        ("ratio: 1.5, compliance: 1e-3", 500.0 * 12.0 * (PI / 12.0).sin()),
    ] {
        let mut simulation = start(&format!(
            r#"settings: (gravity: (0, 0), damping: 5), entities: {{"x": [Body(shape: Ring(radius: 1)), EdgeLength(), Pressure({filling}), Direct()]}}"#
        ));
        run(&mut simulation, 30);
        let bars = simulation.world().get::<pbd2d::state::Bars>(id(&simulation, "x")).unwrap();
        bars.forces()
            .iter()
            .for_each(|force| assert_near(*force, pressure * (PI / 24.0).cos(), 0.01 * pressure));
    }
}

#[test]
fn a_region_on_a_point_of_a_loaded_chain_holds_as_a_lock_does() {
    let masses = [vec![0.01; 20], vec![100.0]].concat();
    let [locked, held, penned] = ["Lock(points: [0])", "Region(point: 0)", "Region(point: 0, x: (-1e-4, 1e-4), y: (0, 1))"].map(|holder| {
        let mut simulation = start(&format!(
            r#"entities: {{"chain": [Body(shape: Line(to: (1, -1), points: 21), masses: {masses:?}), EdgeLength(), Direct(), {holder}]}}"#
        ));
        run(&mut simulation, 120);
        simulation
    });
    assert_at(place(&held, "chain", 0), (0.0, 0.0), 1e-6);
    assert_at(place(&penned, "chain", 0), (0.0, 0.0), 1.01e-4);
    assert_all_at(points(&held, "chain").positions(), points(&locked, "chain").positions(), 1e-4);
    let tension =
        locked.world().get::<pbd2d::state::Bars>(id(&locked, "chain")).unwrap().forces()[0];
    let reading = held.world().goal("chain/region").unwrap().reading();
    assert!(reading.met);
    assert_near(reading.force.length(), tension, 0.01 * tension);
}
