//! Edits of the schedule.

use super::*;

impl Desk {
    fn outline(&self) -> Outline {
        Outline::of(self.start().schedule(), &self.document.registry).unwrap()
    }

    fn reschedule<T>(&mut self, change: impl FnOnce(&mut Draft, &Outline) -> Result<T>) -> T {
        let outline = self.outline();
        self.edit(|draft, _| change(draft, &outline))
    }
}

#[test]
fn lines_go_into_and_out_of_a_repeat_with_their_comments() {
    let source = "Scene(schedule: Schedule(substep: [
    StepStart,
    Tether(), // long ropes
    EdgeLength( both_ways : true ),
    StepEnd(),
]))";
    let mut desk = Desk::with(source);
    desk.reschedule(|draft, outline| draft.repeat_line(outline, &[1, 2]));
    assert_eq!(
        desk.reschedule(|draft, outline| draft.move_line(outline, &[1, 1], &[1, 2, 1])),
        [1, 1, 1]
    );
    let outline = desk.outline();
    let lines = Vec::from_iter(outline.lines.iter().map(|line| (line.route.len(), &*line.title)));
    assert_eq!(
        lines[2..7],
        [(2, "StepStart"), (2, "Repeat 2 times"), (3, "EdgeLength"), (3, "Tether"), (2, "StepEnd")]
    );
    assert!(desk.try_edit(|draft, _| draft.move_line(&outline, &[1, 1], &[1, 1, 0])).is_err());
    let times = outline.form(&[1, 1]).unwrap().rows.remove(0).slot;
    let refusal = desk.try_edit(|draft, _| times.fill(&mut draft.text, Some("0"))).unwrap_err();
    assert!(refusal.to_string().ends_with("times: must be at least 1, found 0"), "{refusal}");

    desk.reschedule(|draft, outline| draft.move_line(outline, &[1, 1, 1], &[1, 1]));
    desk.reschedule(|draft, outline| draft.move_line(outline, &[1, 2, 0], &[1, 3]));
    desk.reschedule(|draft, outline| draft.remove_line(outline, &[1, 2]));
    assert_eq!(desk.text(), source);
}

#[test]
fn only_the_section_that_is_edited_is_written_out() {
    let mut desk = Desk::new();
    let mut expected = desk.start().schedule().clone();
    expected.insert_before("Pressure", pbd2d::systems::Tear::default()).unwrap();
    let route =
        desk.outline().lines.into_iter().find(|line| line.title == "Pressure").unwrap().route;
    desk.reschedule(|draft, outline| draft.add_line(outline, &route, "Tear"));
    assert_eq!(desk.start().schedule().to_string(), expected.to_string());
    assert_eq!(desk.text().matches("systems:").count(), 1);
    assert!(desk.text().contains("            Section(name: \"forces\"),\n"), "{}", desk.text());
}

#[test]
fn a_switch_is_saved_as_an_action_and_leaves_no_trace_once_it_is_on_again() {
    let mut desk = Desk::new();
    let before = desk.text().to_owned();
    desk.edit(|draft, _| draft.switch("EdgeLength", false));
    assert!(!desk.after(1).is_on("EdgeLength"));
    desk.edit(|draft, _| draft.switch("EdgeLength", true));
    assert_eq!(desk.text(), before);
}

#[test]
fn a_named_call_is_switched_by_its_own_name_or_by_its_system() {
    let desk = Desk::with(
        r#"Scene(schedule: Schedule(substep: [EdgeLength(name: "early"), EdgeLength(name: "late"), Tether()]))"#,
    );
    let (outline, mut simulation) = (desk.outline(), desk.start());
    let states = |simulation: &Simulation| {
        let lines = outline.members(&[1]);
        Vec::from_iter(lines.map(|it| (it.is_on(simulation), it.switch(simulation).unwrap())))
    };
    simulation.switch("late", false).unwrap();
    assert_eq!(states(&simulation), [(true, "early"), (false, "late"), (true, "Tether")]);
    let running = outline.running(&simulation).unwrap();
    assert!(running.contains("early") && !running.contains("late"));
    simulation.switch("EdgeLength", false).unwrap();
    assert_eq!(states(&simulation), [(false, "EdgeLength"), (false, "late"), (true, "Tether")]);
    assert!(outline.running(&simulation).unwrap().names().eq(["Tether"]));
}
