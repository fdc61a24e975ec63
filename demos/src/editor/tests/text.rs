//! An edit changes only its own part of the text, and writes as the text around it does.

use super::*;

#[track_caller]
fn edited(source: &str, change: impl FnOnce(&mut Text) -> Result<()>) -> String {
    let mut text = Text::parse(source).unwrap();
    change(&mut text).unwrap();
    text.source().to_string()
}

#[test]
fn a_value_is_replaced_or_added_in_the_style_of_its_neighbours() {
    let set = |source| edited(source, |text| text.set(&Path::to("a").field("x"), "7"));
    for (before, after) in [
        ("S(a: (x : 1e0 /* c */, y: 2))", "S(a: (x : 7 /* c */, y: 2))"),
        ("S(a: (x: Some(1)))", "S(a: (x: 7))"),
        ("S(a: (y: 2))", "S(a: (y: 2, x: 7))"),
        ("S(a: Bare)", "S(a: Bare(x: 7))"),
        ("S()", "S(a: (x: 7))"),
        (
            "S(\r\n\ta: (\r\n\t\ty: 2 // c\r\n\t),\r\n)",
            "S(\r\n\ta: (\r\n\t\ty: 2, // c\r\n\t\tx: 7,\r\n\t),\r\n)",
        ),
        ("S(\n  a: (x: (1, // c\n 2)))", "S(\n  a: (// c\n  x: 7))"),
    ] {
        assert_eq!(set(before), after);
    }
}

#[test]
fn an_item_goes_with_its_comma_and_leaves_the_comments_around_it() {
    let remove = |source| edited(source, |text| text.remove(&Path::to("x")));
    for (before, after) in [
        ("(x: 1, y: 2)", "(y: 2)"),
        ("(y: 2, r#x: 1)", "(y: 2)"),
        ("(\n    // above\n    x: 1,\n    y: 2,\n)", "(\n    // above\n    y: 2,\n)"),
        ("(\r    x: 1, // beside\r    y: 2,\r)", "(\r    // beside\r    y: 2,\r)"),
        ("(x: 1 // before\n, y: 2)", "(// before\ny: 2)"),
    ] {
        assert_eq!(remove(before), after);
    }
}

#[test]
fn a_long_value_is_broken_into_lines() {
    let corners = Vec::from_iter((0..200).map(|x| pair(at(x.into(), 0.5)))).join(", ");
    let value = format!("[Body(shape: Polygon(outline: [{corners}])), Rigid()]");
    let source = edited("Scene(\n    entities: {},\n)", |text| {
        text.set(&Path::to("entities").key("a"), &value)
    });
    assert!(
        source.lines().all(|line| line.len() <= 110) && source.lines().count() < 45,
        "{source}"
    );
    assert_eq!(
        Text::parse(source).unwrap().get(&Path::to("entities").key("a")).unwrap().compact(),
        value
    );
}

#[test]
fn what_is_not_one_value_is_an_error() {
    for source in [
        "",
        "1, 2",
        "(1",
        "\"open",
        "a: 1",
        "(1))",
        "(,)",
        "(a: )",
        "/* open",
        &"(".repeat(100_000),
    ] {
        assert!(Text::parse(source).is_err(), "{source:.20}");
    }
}

#[test]
fn any_name_stays_text() {
    let mut desk = Desk::with(BY_HAND);
    let mut old = "jelly".to_owned();
    for new in
        ["\"], \"x\": [Ground()", "// c", "a\\b\nc", "=1+1", "Ωμέγα 🙂", "\u{10ff41}", "Some(1)"]
    {
        desk.edit(|draft, _| draft.rename(&old, new));
        assert_eq!(points(&desk.start(), new).positions().len(), 9);
        assert_eq!(desk.document.draft().names().count(), 5);
        old = new.to_owned();
    }
    desk.edit(|draft, _| draft.rename(&old, "jelly"));
    assert_eq!(desk.text(), BY_HAND);
    for taken in ["floor", " "] {
        assert!(desk.try_edit(|draft, _| draft.rename("jelly", taken)).is_err());
    }
}
