//! The forms of the inspector.

use pbd2d::{Build, Component, check, params};

use super::*;

params! {
    /// A plug-in's component.
    struct Magnet {
        /// The pull at its face, in N.
        strength: f64 = 2.0 => check::non_negative,
        /// A note.
        pole: Option<String> = None,
    }
}

impl Component for Magnet {
    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        entity.insert(self.clone());
        Ok(())
    }
}

impl Desk {
    fn row(&self, route: &[&str], component: &str, field: &str) -> Row {
        let forms = self.document.draft().entity_forms(&names(route), &self.document.registry);
        let form = forms.into_iter().find(|form| form.title == component).unwrap();
        form.rows.into_iter().find(|row| row.name == field).unwrap()
    }

    /// Returns the first refusal, if no reading is taken.
    fn type_in(&mut self, row: &Row, typed: &str) -> Result<()> {
        let mut outcomes = Vec::new();
        for value in row.input.readings(typed) {
            outcomes
                .push(self.try_edit(|draft, _| row.slot.fill(&mut draft.text, value.as_deref())));
            if outcomes.last().is_some_and(Result::is_ok) {
                return Ok(());
            }
        }
        outcomes.remove(0)
    }
}

#[test]
fn a_plug_in_gets_its_fields_with_units_and_its_own_checks() {
    let mut desk = Desk::with(BY_HAND);
    desk.document.registry.add_component::<Magnet>();
    let kind = Form::addable(&desk.document.registry)
        .into_iter()
        .find(|kind| kind.name == "Magnet")
        .unwrap();
    desk.edit(|draft, _| {
        draft.add_component(&names(&["jelly"]), Form::least_call(&kind)?.source())
    });
    let [strength, pole] = ["strength", "pole"].map(|field| desk.row(&["jelly"], "Magnet", field));
    assert_eq!(
        (&*strength.unit, &strength.input, strength.is_given),
        ("N", &Input::Number("2".into()), false)
    );

    let before = desk.text().to_owned();
    for (typed, cause) in [
        ("-1", "must not be negative"),
        ("0,5", "one value"),
        ("1), Rigid(", "one value"),
        ("NaN", "NaN"),
    ] {
        let refusal = desk.type_in(&strength, typed).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert_eq!(desk.text(), before);
    desk.type_in(&strength, " 5 // more").unwrap();
    desk.type_in(&pole, "north, \"true\"").unwrap();
    let start = desk.start();
    let magnet =
        Magnet::clone(&start.world().get::<Magnet>(start.world().find("jelly").unwrap()).unwrap());
    assert_eq!(magnet, Magnet::default().strength(5.0).pole("north, \"true\""));
    [strength, pole].iter().for_each(|row| desk.type_in(row, "").unwrap());
    assert_eq!(desk.text(), before);
}

#[test]
fn what_a_template_gives_is_shown_and_is_changed_for_one_entity_alone() {
    let mut desk = Desk::with(BY_HAND);
    let radius = desk.row(&["cart", "rear"], "Body", "radius");
    assert_eq!((&radius.input, &*radius.unit), (&Input::Number("0.3".into()), "m"));
    desk.type_in(&radius, "0.25").unwrap();
    desk.type_in(&desk.row(&["cart", "rear"], "Hinge", "limits"), "(-10, 10)").unwrap();
    let rear = "Body(at: (-0.5, 0), shape: Circle(radius: 0.25)),";
    assert!(
        desk.text().contains(rear) && desk.text().contains("Circle(radius: 0.3)), Rigid,"),
        "{}",
        desk.text()
    );
    let forms =
        desk.document.draft().entity_forms(&names(&["cart", "rear"]), &desk.document.registry);
    assert!(forms.iter().all(|form| form.is_removable == (form.title == "Template")));
}

#[test]
fn a_drag_is_undone_at_once() {
    let mut desk = Desk::with(BY_HAND);
    let slot = desk.row(&["jelly"], "EdgeLength", "compliance").slot;
    for (value, gesture) in [("2e-3", 1), ("3e-3", 1), ("4e-3", 2), ("5e-3", 2)] {
        desk.document
            .edit("a drag", Some(gesture), |draft| slot.fill(&mut draft.text, Some(value)))
            .unwrap();
    }
    for value in ["3e-3", "1e-3"] {
        desk.document.travel(true).unwrap();
        assert_eq!(desk.text(), BY_HAND.replace("1e-3", value));
    }
}
