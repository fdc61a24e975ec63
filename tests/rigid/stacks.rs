//! What must stand.

use pbd2d::prelude::*;

use super::support::*;
use crate::common::*;

fn pyramid(rows: u32, settings: &str) -> Simulation {
    let row = |row: u32| {
        let body = block(
            (0.5, 0.5),
            &format!("at: ({}, {})", 0.26 * f64::from(row), 0.25 + 0.5 * f64::from(row)),
        );
        format!(r#""{row}": [{body}, Copies(count: ({}, 1), pitch: (0.52, 0))],"#, rows - row)
    };
    start(&format!(
        "settings: ({settings}), entities: {{ {} {FLOOR} }}",
        String::from_iter((0..rows).map(row))
    ))
}

#[test]
fn pyramids_stand_within_half_a_percent_of_their_height() {
    for rows in [20, 100] {
        let moved = furthest_move(&mut pyramid(rows, "sleep: false"), 600);
        assert!(moved < 0.005 * 0.5 * f64::from(rows), "{moved} m with {rows} rows");
    }
}

#[test]
fn contacts_are_springs_so_half_the_give_lets_a_column_sink_half_as_far() {
    let column = format!(
        r#""box": [{}, Copies(count: (1, 5), pitch: (0, 1))],"#,
        block((1.0, 1.0), "at: (0, 0.5)")
    );
    let [soft, firm] = [0.4, 0.2].map(|give| {
        let schedule =
            format!(r#"Standard(replace: {{"RigidSolver": [RigidSolver(give: {give})]}})"#);
        let mut simulation = start(&format!(
            "settings: (sleep: false), schedule: {schedule}, entities: {{ {column} {FLOOR} }}"
        ));
        run(&mut simulation, 180);
        4.5 - center(&simulation, "box#5").y
    });
    assert_near(soft / firm, 2.0, 0.05);
}

#[test]
fn pyramids_are_asleep_within_five_seconds() {
    for rows in [20, 100] {
        let mut simulation = pyramid(rows, "");
        run(&mut simulation, 300);
        assert!(!simulation.world().has_awake::<&Points>(), "{rows} rows");
    }
}

#[track_caller]
fn assert_stands(materials: &str, entities: &str, most: f64) {
    let mut simulation = awake(materials, &format!("{FLOOR}, {entities}"));
    let moved = furthest_move(&mut simulation, 3600);
    assert!(moved < most, "moved by {moved} m");
    assert!(largest(all::<Points>(&simulation).iter().map(top_speed)) < 1e-3);
}

#[test]
fn columns_of_large_and_of_small_boxes_stand() {
    for (count, size) in [(20, 1.0), (5, 0.05)] {
        // Each is a little off, as nothing would topple a perfect column.
        let mut random = Random(1);
        let one = |level| {
            let at = (random.between(-0.02, 0.02) * size, (f64::from(level) + 0.5) * size);
            format!(r#""{level}": [{}],"#, block((size, size), &format!("at: {at:?}")))
        };
        assert_stands("", &String::from_iter((0..count).map(one)), 0.05 * size);
    }
}

#[test]
fn a_house_of_cards_stands() {
    let (length, thickness, lean) = (0.4, 0.004, 20_f64);
    let (sin, cos) = lean.to_radians().sin_cos();
    let (half_span, height) =
        ((length * sin + thickness * cos) / 2.0, length * cos + thickness * sin);
    let (pitch, mut cards) = (0.32, Vec::new());
    for storey in 0..4 {
        let floor = f64::from(storey) * (height + 2.0 * thickness);
        for gable in 0..4 - storey {
            let x = (f64::from(gable) + f64::from(storey) / 2.0) * pitch;
            cards.extend([-1.0, 1.0].map(|side| {
                ((thickness, length), x + side * half_span, floor + height / 2.0, side * lean)
            }));
            // The flat cards lie on each other's ends in turns.
            let level = floor + height + thickness * (0.5 + f64::from(gable % 2));
            cards.extend((gable < 3 - storey).then_some((
                (length, thickness),
                x + pitch / 2.0,
                level,
                0.0,
            )));
        }
    }
    let card = |(index, (size, x, y, angle))| {
        format!(
            r#""{index}": [{}],"#,
            block(size, &format!(r#"at: ({x}, {y}), angle: {angle}, material: "card""#))
        )
    };
    assert_stands(
        r#""card": (friction: 0.7, combine: Max)"#,
        &String::from_iter(cards.into_iter().enumerate().map(card)),
        0.02,
    );
}

#[test]
fn an_arch_of_loose_stones_stands() {
    // A half circle stands if it is thicker than 0.107 of its radius.
    let stone = |index: u32| {
        let [from, to] = [index, index + 1].map(|side| 180.0 * f64::from(side) / 15.0);
        let corners = [(2.0, from), (2.4, from), (2.4, to), (2.0, to)]
            .map(|(radius, angle)| turned((radius, 0.0), angle));
        format!(
            r#""{index}": [{}],"#,
            rigid(&format!("Polygon(outline: {}, spacing: 1)", list(&corners)), "")
        )
    };
    assert_stands("", &String::from_iter((0..15).map(stone)), 0.01);
}

#[test]
fn a_table_of_loose_boards_bears_a_stone() {
    let entities = format!(
        r#""leg": [{}, Copies(count: (2, 1), pitch: (1.6, 0))], "top": [{}], "stone": [{}]"#,
        block((0.1, 1.0), "at: (-0.8, 0.5)"),
        block((2.0, 0.1), "at: (0, 1.05)"),
        block((0.6, 0.6), r#"at: (0.2, 1.4), material: "stone""#)
    );
    assert_stands(r#""stone": (density: 4)"#, &entities, 0.005);
}

#[test]
fn a_box_bears_a_hundred_times_its_weight() {
    let entities = format!(
        r#""low": [{}], "high": [{}]"#,
        block((1.0, 1.0), "at: (0, 0.5)"),
        block((1.0, 1.0), r#"at: (0.05, 1.5), material: "lead""#)
    );
    let mut simulation = awake(r#""lead": (density: 100)"#, &format!("{FLOOR}, {entities}"));
    run(&mut simulation, 600);
    assert_at(center(&simulation, "high"), (0.05, 1.5), 0.01);
    assert!(top_speed(&points(&simulation, "high")) < 1e-3);
}

#[test]
fn concave_shapes_holes_and_strokes_collide_as_they_are() {
    let cup = "Polygon(outline: [(-1, 0), (1, 0), (1, 1), (0.8, 1), (0.8, 0.2), (-0.8, 0.2), (-0.8, 1), (-1, 1)])";
    let frame = "Polygon(outline: [(-1, 0), (1, 0), (1, 2), (-1, 2)], holes: [[(-0.7, 0.3), (0.7, 0.3), (0.7, 1.7), (-0.7, 1.7)]])";
    let tray = "Polylines(paths: [[(-1, 1), (-1, 0.01), (1, 0.01), (1, 1)]])";
    for (shape, at, bottom) in
        [(cup, 0.0, 0.2), (frame, 0.0, 0.3), (tray, 0.0, 0.02), ("Ring(radius: 1)", 1.01, 0.02)]
    {
        let holder = rigid(shape, &format!("at: (0, {at})"));
        let mut simulation = awake(
            "",
            &format!(r#"{FLOOR}, "holder": [{holder}], "ball": [{}]"#, disc(0.2, "at: (0, 1.2)")),
        );
        run(&mut simulation, 120);
        assert_near(center(&simulation, "ball").y, bottom + 0.2, 3e-3);
    }
    let pill =
        rigid("Capsule(from: (-0.5, 0), to: (0.5, 0), radius: 0.2)", "at: (0, 1), angle: 40");
    let mut simulation = awake("", &format!(r#"{FLOOR}, "pill": [{pill}]"#));
    run(&mut simulation, 240);
    assert_near(center(&simulation, "pill").y, 0.2, 1e-4);
}
