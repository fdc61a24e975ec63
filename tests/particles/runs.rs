//! The same bits however it is run, and no allocation while nothing is poured.

use pbd2d::{state::SimdLevel, state_hash};

use super::*;

fn mixed() -> Simulation {
    let others = [
        (
            "honey",
            block("Fluid(viscosity: 0.02, tension: 0.01, spacing: 0.03)", [0.1, 0.9, 0.4, 1.2], ""),
        ),
        ("sand", block("Grains(cohesion: 0.01)", [1.5, 0.85, 1.9, 1.2], "")),
        ("crate", block("Rigid(), Collider()", [0.5, 0.85, 0.7, 1.0], "")),
        ("jelly", block("EdgeLength(), TriangleArea(), Collider()", [0.8, 0.85, 1.0, 1.0], "")),
        ("beam", block("Elastic(young: 1e4), Direct(), Collider()", [1.3, 0.82, 1.45, 0.9], "")),
        ("mist", block("Fluid(lifetime: 0.45)", [1.05, 0.82, 1.15, 0.9], "")),
        (
            "rope",
            "[Body(shape: Line(from: (0.1, 0.83), to: (0.45, 0.83))), EdgeLength(), Collider()]"
                .to_owned(),
        ),
        (
            "tap",
            r#"[Emitter(into: "water", at: (1.2, 1)), Drain(at: (1, 0), size: (0.1, 0.1))]"#
                .to_owned(),
        ),
    ];
    let others = others.map(|(name, own)| format!("{name:?}: {own}")).join(", ");
    start(&format!("entities: {{ {}, {others} }}", pool(2.0, 0.8)))
}

#[test]
fn threads_instructions_and_restores_change_no_bit() {
    for make in [mixed, || start(&format!("entities: {{ {} }}", pool(3.0, 0.6)))] {
        let mut first = make();
        first.set_threads(1).unwrap();
        run(&mut first, 20);
        let halfway = first.snapshot();
        run(&mut first, 15);
        let expected = state_hash(first.world());
        for level in SimdLevel::available() {
            let mut other = make();
            other.set_threads(2).unwrap();
            other.world_mut().insert_resource(level);
            run(&mut other, 35);
            assert_eq!(state_hash(other.world()), expected, "{level:?}");
        }
        for mut other in [first, make()] {
            other.restore(&halfway).unwrap();
            run(&mut other, 15);
            assert_eq!(state_hash(other.world()), expected);
        }
    }
}

#[test]
fn water_takes_under_400_bytes_a_particle_and_no_allocation_in_a_steady_frame() {
    let mut simulation = None;
    let [few, many] = [0.02, 0.5].map(|depth| {
        simulation = None;
        let taken = allocation_counter::measure(|| {
            let own = simulation.insert(start(&format!(
                "settings: (sleep: false), entities: {{ {} }}",
                pool(8.0, depth)
            )));
            own.set_threads(1).unwrap();
            run(own, 60);
        });
        taken.bytes_max as f64
    });
    assert_within("the bytes of a particle", (many - few) / 9_600.0, 0.0..=400.0);
    assert_eq!(
        allocation_counter::measure(|| run(simulation.as_mut().unwrap(), 30)).count_total,
        0
    );
}

#[test]
fn water_far_from_the_origin_and_a_stray_drop_change_nothing() {
    let height = |x: f64, stray: Option<DVec2>| {
        let walls =
            format!(r#""floor": [Ground()], "left": [Ground(at: ({x}, 0), normal: (1, 0))]"#);
        let mut simulation = start(&format!(
            r#"entities: {{ {walls}, "water": {} }}"#,
            block("Fluid()", [x, 0.0, x + 0.4, 0.4], "")
        ));
        let water = id(&simulation, "water");
        simulation
            .world_mut()
            .pour(water, &Vec::from_iter(stray.map(|at| (at, DVec2::ZERO))))
            .unwrap();
        run(&mut simulation, 20);
        mean(places(&simulation, "water")[..400].iter().map(|at| at.y))
    };
    assert_near(height(1e5, None), height(0.0, None), 0.002);
    assert_near(height(0.0, Some(DVec2::new(3e3, 0.2))), height(0.0, None), 0.002);
}
