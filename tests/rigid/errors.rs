//! What is refused, and where.

use crate::refusal;

const BODY: &str = "Body(shape: Rectangle()), Rigid()";

#[test]
fn what_cannot_be_rigid_is_refused() {
    refusal::entity("▸Rigid()", "Body");
    refusal::entity("Body(shape: Mesh(points: [(0, 0)]), masses: [1]), ▸Rigid()", "no area");
    refusal::entity("Body(shape: Rectangle(size: (1, ▸0))), Rigid()", "size");
    refusal::entity(
        "Body(shape: Capsule(from: (0, 0), to: (1, 0), radius: ▸0)), Rigid()",
        "radius",
    );
}

#[test]
fn a_joint_that_makes_no_sense_is_refused() {
    for (joint, words) in [
        (r#"Spring(a: "gelée", b: ▸"gelée")"#, "joined to itself"),
        (r#"Rope(a: "gelée", b: ▸"gelée")"#, "joined to itself"),
        (r#"Weld(a: "gelée", b: ▸"gelée")"#, "joined to itself"),
        (r#"Gear(a: "gelée", b: ▸"gelée")"#, "joined to itself"),
        (r#"Wheel(parent: ▸"gelée")"#, "its own parent"),
        (r#"Weld(a: ▸"gele")"#, "gelée"),
        (r#"▸Spring(a: "gelée")"#, "needs a place"),
        (r#"Spring(a: "gelée", to: (0, 1), compliance: ▸-1)"#, "compliance"),
        (r#"Rope(a: "gelée", to: (0, 1), length: ▸0)"#, "length"),
        (r#"Gear(a: "gelée", b: "other", ratio: ▸0)"#, "must not be zero"),
        ("Wheel(axis: ▸(0, 0))", "must not be zero"),
        ("Hinge(break_force: ▸-1)", "break_force"),
    ] {
        refusal::entity(&format!("{BODY}, {joint}"), words);
    }
    refusal::fields(r#"materials: {"m": (rolling_resistance: ▸-1)}"#, "rolling_resistance");
}

#[test]
fn what_would_deform_a_rigid_body_is_warned_of() {
    let simulation =
        crate::common::start(&format!(r#"entities: {{"x": [{BODY}, Tear(strain: 0.1)]}}"#));
    assert!(
        simulation
            .warnings()
            .iter()
            .any(|warning| warning.to_string().contains("its Tear has no effect"))
    );
}
