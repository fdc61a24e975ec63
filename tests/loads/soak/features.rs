//! Two to four small bodies with a mixture of features.

use super::draft::{Dice, Draft, Thing, constraints, solid};

pub fn draft(seed: u64) -> Draft {
    let (mut dice, mut things) = (Dice(fastrand::Rng::with_seed(seed)), Vec::new());
    for (index, letter) in (0..dice.0.u32(2..=4)).zip('a'..) {
        let (size, x, y) =
            (dice.between(0.5, 1.0), dice.between(-0.4, 0.4), 0.6 + 1.1 * f64::from(index));
        let (shape, holds) = if dice.one_in(5) {
            (
                format!("Line(from: ({}, 0), to: ({}, 0))", -size / 2.0, size / 2.0),
                ["EdgeLength()", "EdgeLength(), Direct()"][dice.0.usize(..2)].into(),
            )
        } else {
            let (shape, area, _) = solid(&mut dice, size);
            (shape, constraints(&mut dice, area, size))
        };
        let (has_edges, is_rigid) = (holds.contains("EdgeLength"), holds.contains("Rigid"));
        let joints = [
            "Lock(points: [0])",
            "Lock(points: [0], kind: Soft, compliance: 0.01)",
            "Hinge()",
            "Slider(axis: (1, 1), limits: (-0.5, 0.5))",
        ];
        let tear = if has_edges {
            format!("Tear(force: {})", dice.spread(5.0, 200.0))
        } else {
            "Tear(strain: 0.2)".into()
        };
        let has_studs = dice.one_in(3);
        let action = if has_studs {
            format!(r#"Fasten(time: {}, body: "{letter}"), "#, dice.between(0.0, 2.0))
        } else {
            String::new()
        };
        let extras = [
            (!is_rigid && dice.one_in(4), tear),
            (!is_rigid && dice.one_in(4), "Plastic()".into()),
            (dice.one_in(2), joints[dice.0.usize(..4)].into()),
            (
                has_studs,
                r#"HostPoint(kind: "stud", at: (0, 0.3)), GuestPoint(kind: "stud", at: (0, -0.3))"#
                    .into(),
            ),
            (
                true,
                format!(
                    "Collider(self_collision: {}, sensor: {})",
                    dice.one_in(3),
                    dice.one_in(10)
                ),
            ),
        ];
        let extras =
            Vec::from_iter(extras.into_iter().filter(|extra| extra.0).map(|extra| extra.1))
                .join(", ");
        let body = format!("Body(shape: {shape}, at: ({x}, {y}), angle: {})", dice.0.u32(..360));
        things.push(Thing {
            text: format!(r#""{letter}": [{body}, {holds}, {extras}]"#),
            may_move: true,
            action,
            letter,
        });
    }
    let actions = [
        format!(
            "Cut(time: {}, from: (-2, {}), to: (2, {}))",
            dice.between(0.0, 3.0),
            dice.between(0.0, 2.0),
            dice.between(0.0, 2.0)
        ),
        format!(
            "Drag(time: {}, duration: 1.5, from: (0, 0.4), to: ({}, {}))",
            dice.between(0.0, 3.0),
            dice.between(-2.0, 2.0),
            dice.between(0.5, 3.0)
        ),
    ];
    let actions = Vec::from_iter(actions.into_iter().filter(|_| dice.one_in(2))).join(", ");
    Draft {
        scenery: r#""wall": [Ground()]"#.into(),
        materials: String::new(),
        things,
        actions,
        seconds: 5,
        is_gentle: true,
        holds: |_| true,
    }
}
