//! Springs, ropes, welds and gears on bodies of any kind, and joints that break.

use std::f64::consts::TAU;

use pbd2d::{events::JointBroke, prelude::*};

use super::support::*;
use crate::common::*;

const KINDS: [&str; 2] = ["Rigid()", "ShapeMatching()"];

/// A square of 1 m and 1 kg.
fn unit(kind: &str, fields: &str) -> String {
    format!("Body(shape: Rectangle(points: (2, 2)), {fields}), {kind}")
}

#[test]
fn a_mass_on_a_spring_has_the_period_and_the_decay_of_the_closed_form() {
    for kind in KINDS {
        for substeps in [4, 32] {
            let body = unit(kind, "velocity: (0, 1)");
            let mut simulation = start(&format!(
                r#"settings: (gravity: (0, 0), substeps: {substeps}),
                entities: {{"x": [{body}], "spring": [Spring(a: "x", to: (0, 3), compliance: 0.025, damping: 0.4)]}}"#
            ));
            let heights = series(&mut simulation, 600, |own| center(own, "x").y);
            let frequency = (40.0_f64 - 0.04).sqrt();
            assert_share(period(&heights) / 60.0, TAU / frequency, 0.02);
            let [first, sixth] =
                [0, 300].map(|from| largest(heights[from..from + 30].iter().copied()));
            assert_share((first / sixth).ln() / (5.0 * TAU / frequency), 0.2, 0.02);
        }
    }
}

#[test]
fn a_spring_between_a_rigid_and_a_soft_body_bears_the_weight_by_hookes_law() {
    for kinds in [KINDS, [KINDS[1], KINDS[0]]] {
        let mut simulation = start(&format!(
            r#"settings: (damping: 3), entities: {{
                "upper": [{}], "lower": [{}],
                "springs": [Spring(a: "upper", to: (0, 2)), Spring(a: "lower", b: "upper", compliance: 0.02)],
            }}"#,
            unit(kinds[0], ""),
            unit(kinds[1], "at: (0, -2)")
        ));
        run(&mut simulation, 600);
        assert_share(-center(&simulation, "upper").y, 0.02 * GRAVITY, 0.01);
        assert_share(-2.0 - center(&simulation, "lower").y, 0.04 * GRAVITY, 0.01);
    }
}

#[test]
fn a_rope_lets_a_body_fall_freely_until_it_is_taut() {
    for kind in KINDS {
        let mut simulation = awake(
            "",
            &format!(r#""x": [{}, Rope(a: "x", to: (0, 1), length: 3)]"#, unit(kind, "")),
        );
        run(&mut simulation, 30);
        assert_near(points(&simulation, "x").velocity().y, -GRAVITY / 2.0, 1e-9);
        run(&mut simulation, 90);
        assert_at(center(&simulation, "x"), (0.0, -2.0), 1e-4);
        assert_at(simulation.world().goal("x/rope").unwrap().reading().force, (0.0, GRAVITY), 1e-3);
    }
}

#[test]
fn a_weld_holds_a_body_out_from_another_of_any_kind() {
    for (first, second) in KINDS.into_iter().flat_map(|first| KINDS.map(|second| (first, second))) {
        let entities = format!(
            r#""near": [{}, Weld(a: "near")], "far": [{}, Weld(a: "far", b: "near")]"#,
            unit(first, ""),
            unit(second, "at: (1, 0)")
        );
        let mut simulation = awake("", &entities);
        run(&mut simulation, 300);
        assert_at(center(&simulation, "far"), (1.0, 0.0), 2e-3);
    }
}

#[test]
fn gears_keep_their_ratio_for_a_hundred_turns_under_load() {
    for kind in KINDS {
        let entities = format!(
            r#""small": [{}, Hinge(), Motor(speed: 360)], "large": [{}, Hinge(), Motor(torque: 2)],
            "teeth": [Gear(a: "small", b: "large", ratio: 0.4)]"#,
            unit(kind, ""),
            unit(kind, "at: (2, 0)")
        );
        let mut simulation = awake("", &entities);
        let heading = |own: &Simulation, name| place(own, name, 1) - place(own, name, 0);
        let found =
            series(&mut simulation, 6000, |own| ["small", "large"].map(|name| heading(own, name)));
        for (frame, headings) in (1..).zip(found) {
            for (heading, rate) in headings.into_iter().zip([6.0, -2.4]) {
                assert_near(
                    turned(heading, -rate * f64::from(frame)).to_angle().to_degrees(),
                    0.0,
                    0.5,
                );
            }
        }
    }
}

#[test]
fn every_joint_holds_below_its_limit_and_breaks_once_above_it() {
    // Each bears the weight, and those that hold an angle its moment about a place 1 m to the left.
    let joints = [
        ("Hinge(at: (0, 1)", "break_force"),
        ("Slider(", "break_force"),
        ("Slider(at: (-1, 0)", "break_torque"),
        (r#"Wheel(axis: (1, 0)"#, "break_force"),
        (r#"Spring(a: "x", to: (0, 1), compliance: 0.001, damping: 200"#, "break_force"),
        (r#"Rope(a: "x", to: (0, 1)"#, "break_force"),
        (r#"Weld(a: "x", at: (-1, 0)"#, "break_force"),
        (r#"Weld(a: "x", at: (-1, 0)"#, "break_torque"),
    ];
    for kind in KINDS {
        for (joint, field) in joints {
            for (share, breaks) in [(1.1, false), (0.9, true)] {
                let comma = if joint.ends_with('(') { "" } else { "," };
                let mut simulation = awake(
                    "",
                    &format!(
                        r#""x": [{}, {joint}{comma} id: "j", {field}: {})]"#,
                        unit(kind, ""),
                        share * GRAVITY
                    ),
                );
                let events =
                    series(&mut simulation, 60, |own| own.world().events::<JointBroke>().to_vec())
                        .concat();
                let case = format!("{kind} {joint} {field} {share}: {events:?}");
                assert_eq!(
                    Vec::from_iter(events.iter().map(|event| &*event.goal)),
                    ["x/j"][..usize::from(breaks)],
                    "{case}"
                );
                assert_eq!(center(&simulation, "x").y < -1.0, breaks, "{case}");
            }
        }
    }
}
