//! Files as people save and type them give the clean file's result, or a message with the fix.

use std::fs;

use pbd2d::{Document, prelude::*, state_hash};

use crate::{common::*, refusal};

const CLEAN: &str = r#"Scene(
    version: 1,
    settings: (rate: 50.0, gravity: (0.0, -10.0)),
    schedule: Schedule(substep: [StepStart(), PositionHard(), EdgeLength(), StepEnd()]),
    materials: {"rubber": (density: 2.0)},
    entities: {
        "rope": [
            Body(shape: Line(to: (2.0, 0.5), points: 5), material: "rubber"),
            EdgeLength(compliance: 0.001),
            Lock(points: [0])
        ]
    }
)
"#;

/// Saves `bytes` as "scene.ron", with `others` beside it, and starts it.
fn load(bytes: impl AsRef<[u8]>, others: &[(&str, &str)]) -> pbd2d::Result<Simulation> {
    let folder = tempfile::Builder::new().prefix("my scènes ").tempdir().unwrap();
    for (name, text) in others {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let (path, registry) = (folder.path().join("scene.ron"), pbd2d::registry());
    fs::write(&path, bytes).unwrap();
    let Document::Scene(scene) = Document::load(&path, &registry)? else { panic!("not a scene") };
    Simulation::new(&scene, &registry)
}

#[track_caller]
fn assert_reads_as_clean(bytes: impl AsRef<[u8]>, others: &[(&str, &str)]) {
    assert_ne!(bytes.as_ref(), CLEAN.as_bytes(), "the variant must differ");
    let [variant, clean] =
        [load(bytes, others).unwrap(), try_start(CLEAN).unwrap()].map(|mut it| {
            run(&mut it, 20);
            state_hash(it.world())
        });
    assert_eq!(variant, clean);
}

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

#[test]
fn byte_order_marks_line_ends_and_utf16_change_nothing() {
    assert_reads_as_clean(format!("\u{feff}{CLEAN}"), &[]);
    for line_end in ["\r\n", "\r"] {
        let text = format!("// déjà 🙂\n{CLEAN}").replace('\n', line_end);
        assert_reads_as_clean(&text, &[]);
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_reads_as_clean(utf16(&text, order), &[]);
            assert_reads_as_clean(utf16(&format!("\u{feff}{text}"), order), &[]);
        }
    }
}

#[test]
fn comments_commas_and_spellings_change_nothing() {
    let variants = [
        CLEAN.replace('\n', " // a \"comment), with: [signs\n"),
        CLEAN.replace('(', " /* a /* nested ) */ \"one */ (/**/"),
        CLEAN.replace("5)", "5,)").replace("0)", "0,)").replace("])\n", ",],),\n"),
        CLEAN.replace("]\n    }\n", "],\n    },\n"),
        CLEAN.replace(".0,", ",").replace(".0)", ")"),
        CLEAN.replace("0.001", "1E-3").replace("0.5", "+.5").replace("50.0", "50."),
        CLEAN.replace("()", ""),
        CLEAN.replace("    ", "\t").replace(": ", " :\n"),
        CLEAN.replace([' ', '\n'], ""),
        CLEAN.replace("material: \"rubber\"", "material: Some(r#\"rubber\"#)"),
        CLEAN.replace("(density", "Material(density"),
        format!("#![enable(implicit_some)]\n{CLEAN}"),
    ];
    variants.iter().for_each(|variant| assert_reads_as_clean(variant, &[]));
}

#[test]
fn names_may_be_in_any_script_and_messages_keep_them_readable() {
    for name in ["绳子", "حبل", "रस्सी", "เชือก", "corde e\u{301}paisse", "🪢 (a, b): [c] // d"]
    {
        let text = CLEAN.replace("rope", name).replace("rubber", name);
        assert_reads_as_clean(utf16(&text, u16::to_le_bytes), &[]);
        let simulation = load(&text, &[]).unwrap();
        assert_eq!(simulation.world().name(id(&simulation, name)), Some(name));
        let twice = format!("entities: {{\"{name}\": [], ▸\"{name}\": []}}");
        refusal::fields(&twice, &format!("the name \"{name}\" is repeated"));
    }
}

#[test]
fn messages_hold_no_control_characters() {
    let name = r#""\u{1b}[2J\n\u{202e}""#;
    refusal::fields(&format!("entities: {{{name}: [▸EdgeLength()]}}"), name);
    refusal::entity("Ground(at: ▸\u{1b}c)", r"`\u{1b}c`");
}

#[test]
fn paths_are_relative_to_their_file_and_may_have_spaces_and_backslashes() {
    let schedule = "Schedule(substep: [StepStart(), PositionHard(), EdgeLength(), StepEnd()])";
    let files =
        [("new files/my link.ron", "File(\"my own.ron\")"), ("new files/my own.ron", schedule)];
    for path in [
        r#""new files/my link.ron""#,
        r#""new files\\my link.ron""#,
        r#"r".\new files\my link.ron""#,
    ] {
        assert_reads_as_clean(CLEAN.replace(schedule, &format!("File({path})")), &files);
    }
}

#[test]
fn positions_do_not_depend_on_the_encoding() {
    let text = format!("\u{feff}{}", CLEAN.replace("0.001", "-1").replace('\n', "\r\n"));
    for bytes in [text.clone().into_bytes(), utf16(&text, u16::to_le_bytes)] {
        let error = load(bytes, &[]).unwrap_err();
        let at = error.location().unwrap();
        assert_eq!((at.file.ends_with("scene.ron"), at.line, at.column), (true, 9, 36));
    }
}

#[test]
fn bytes_that_are_no_text_get_a_warning_with_their_line_in_any_file() {
    let warnings = |simulation: Simulation| {
        Vec::from_iter(simulation.warnings().iter().map(ToString::to_string))
    };
    let found =
        warnings(load(b"// caf\xe9\nScene(\n  entities: {\"gel\xe9e\": []})", &[]).unwrap());
    assert!(
        found.len() == 2
            && found[0].contains("scene.ron:1:7: ")
            && found[1].contains("scene.ron:3:18: "),
        "{found:?}"
    );
    assert!(found[1].ends_with("this is not UTF-8 text; save the file as UTF-8"), "{found:?}");

    const FILES: &[(&str, &[u8])] = &[
        ("scene.ron", b"Scene(include: [File(\"more.ron\")], schedule: File(\"order.ron\"))"),
        ("more.ron", b"\n// \xff\nScene()"),
        ("order.ron", b"\n\n// \xff\nStandard()"),
    ];
    let registry = pbd2d::registry();
    let found = warnings(
        Simulation::new(&Scene::embedded("scene.ron", FILES, &registry).unwrap(), &registry)
            .unwrap(),
    );
    assert!(
        found.len() == 2
            && found[0].starts_with("order.ron:3:4")
            && found[1].starts_with("more.ron:2:4"),
        "{found:?}"
    );

    let many = warnings(load([&b"//\xe9\n".repeat(30)[..], b"Scene()"].concat(), &[]).unwrap());
    assert!(
        many.len() == 11 && many[10].contains(":11:3: this, as on 19 later lines,"),
        "{many:?}"
    );
}

#[test]
fn all_of_rons_blanks_and_raw_names_and_an_end_mark_change_nothing() {
    for blank in ["\u{200e}", "\u{200f}", "\u{2028}", "\u{2029}", "\u{85}", "\u{b}", "\u{c}"] {
        let mut text = CLEAN.replace(' ', blank);
        for mark in ["(", ")", ",", ":", "[", "]"] {
            text = text.replace(mark, &format!("{blank}{mark}{blank}"));
        }
        assert_reads_as_clean(text, &[]);
    }
    for name in [
        "Scene", "version", "rate", "Schedule", "StepEnd", "Body", "shape", "Line", "points",
        "density",
    ] {
        assert_reads_as_clean(CLEAN.replace(name, &format!("r#{name}")), &[]);
    }
    assert_reads_as_clean(format!("{CLEAN}\0\0"), &[]);
    assert_reads_as_clean(format!("{CLEAN}\u{1a}"), &[]);
}

#[test]
fn an_option_may_be_written_out() {
    for center in
        ["(0, 1)", "Some((0, 1))", "Some ( /* x, y */ (0, 1) , )", "r#Some((0, 1))", "Some(0, 1)"]
    {
        let simulation = load(format!("Scene(camera: (center: {center}))"), &[]).unwrap();
        assert_eq!(
            simulation.world().resource::<Camera>().unwrap().center,
            Some(DVec2::Y),
            "{center}"
        );
    }
    let options = CLEAN
        .replace("[0]", "[0], target: Some((0, 0))")
        .replace("material: \"rubber\"", "material: Some(\"rubber\")");
    assert_reads_as_clean(options.replace("0.001", "0.001, compression_compliance: None"), &[]);
}

#[test]
fn a_decimal_comma_is_named() {
    for components in [
        "Body(shape: Circle(), angle: 4,▸5)",
        "Body(shape: Circle(radius: 0,▸5))",
        "Body(shape: Circle(), at: (0,5, ▸1))",
        "Body(shape: Circle(), at: (0, -9,▸81))",
    ] {
        refusal::entity(components, "decimal comma; write a decimal point");
    }
}

#[test]
fn an_unescaped_windows_path_is_named() {
    for path in [r#""C:▸\scenes\a.ron""#, r#""C:▸\users\a.ron""#, r#"▸"art\new.ron""#, r#"▸"art\""#]
    {
        refusal::fields(&format!("schedule: File({path})"), "with `/` or with doubled backslashes");
    }
}

#[test]
fn a_misspelt_or_wrongly_cased_name_gets_the_right_one() {
    refusal::entity(
        "▸EdgeLenght()",
        r#"unknown component "EdgeLenght"; did you mean "EdgeLength"?"#,
    );
    refusal::entity("▸edge_length()", r#"did you mean "EdgeLength"?"#);
    refusal::entity("▸ground()", r#"case-sensitive, did you mean "Ground"?"#);
    refusal::entity("Ground(▸Normal: (0, 1))", r#"case-sensitive, did you mean "normal"?"#);
    refusal::entity("Body(shape: ▸Rectangel())", r#"did you mean "Rectangle"?"#);
    refusal::entity("Body(shape: Circle(▸raduis: 1))", r#"did you mean "radius"?"#);
    refusal::entity("Lock(kind: ▸soft)", r#"did you mean "Soft"?"#);
    refusal::fields("▸entites: {}", r#"did you mean "entities"?"#);
    refusal::fields("settings: (▸substep: 4)", r#"did you mean "substeps"?"#);
    refusal::fields("actions: [▸Kik()]", r#"did you mean "Kick"?"#);
}

#[test]
fn something_in_the_wrong_place_is_sent_to_the_right_one() {
    refusal::fields("▸gravity: (0, 0)", "belongs in `settings: (gravity: …)`");
    refusal::entity("▸StepStart()", "is a system: list it in the schedule");
    refusal::fields(
        "schedule: Schedule(substep: [▸Collider])",
        "is a component: list it on an entity",
    );
    refusal::fields(
        "schedule: Schedule(substep: [EdgeLength(▸compliance: 1)])",
        "give it on the entity",
    );
    refusal::scene("▸Schedule()", "expected `Scene(…)`");
}

#[test]
fn habits_from_other_formats_get_the_ron_spelling() {
    for (components, fix) in [
        ("Ground(at: ▸[0, 1])", "write (x, y), not [x, y]"),
        ("Body(shape: Polygon(outline: [▸[0, 1]]))", "write (x, y), not [x, y]"),
        ("Ground(at: 0, ▸1)", "write (x, y)"),
        ("Ground(at: (▸x: 0, y: 1))", "write (x, y)"),
        ("Ground(at: ▸Vec2(0, 1))", "write (x, y)"),
        ("Ground(at: (▸−1, 0))", "plain hyphen"),
        ("Ground(▸spin = 1)", "with a colon"),
        ("Ground(▸\"spin\": 1)", "without quotes"),
        ("Ground(spin: ▸\"1\")", "without quotes"),
        ("Ground(spin: ▸45°)", "without a unit"),
        ("Ground(spin: ▸1/2)", "without a unit or arithmetic"),
        ("Ground(material: ▸rubber)", "double quotes, found `rubber`"),
        ("Ground(material: ▸“rubber”)", "straight double quotes"),
        ("Ground▸{spin: 1}", "round brackets"),
        ("Ground() ▸Style()", "is a comma missing?"),
        ("▸# floor\n Ground()", "starts with `//`"),
        ("EdgeLength(▸0.5)", "fields are always named"),
        ("Body(shape: Circle▸)", "needs round brackets"),
        ("Body(shape: Line(points: ▸5.0))", "whole number"),
        ("Lock(points: ▸(0, 1))", "square brackets"),
        ("Collider(self_collision: ▸True)", "`true` or `false`"),
        ("Style(color: ▸#ff0000)", "\"#rrggbb\""),
    ] {
        refusal::entity(components, fix);
    }
    refusal::scene("\u{1b}▸[32mScene()", "colour code");
    refusal::scene("▸{\"version\": 1}", "RON, not JSON");
}

#[test]
fn what_is_left_open_is_shown_where_it_begins() {
    refusal::scene("▸ // nothing", "the file is empty");
    refusal::scene("Scene(\n entities: ▸{\n \"a\": [],", "never closed");
    refusal::scene("Scene(\n title: ▸\"a,\n caption: \"b\")", "never closed");
    refusal::scene("Scene(\n ▸/* a )", "never closed");
    refusal::entity("Ground(at: (0, 1)▸]", "does not close the `(` on line 3");
}
