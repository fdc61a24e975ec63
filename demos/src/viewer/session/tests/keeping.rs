//! That no work is lost, and that nothing is saved unseen.

use super::*;

const BY_HAND: &str = "Scene(
    // Above the schedule
    schedule: Schedule(substep: [
        StepStart(), // first
        EdgeLength(),

        StepEnd(),
    ]),
    entities: {},
)";

impl Bench {
    fn text(&self) -> String {
        self.session.draft().text.source().to_string()
    }

    fn notice(&self) -> &str {
        self.session.notice().map_or("", |notice| &notice.text)
    }

    fn substeps(&self) -> Vec<u32> {
        self.session.players().map(|it| it.simulation().world().timing().substeps).collect()
    }

    fn repeat(&mut self, title: &str) {
        let schedule = self.session.player.simulation().schedule();
        let outline = Outline::of(schedule, self.session.catalog.registry()).unwrap();
        let route = &outline.lines.iter().find(|line| line.title == title).unwrap().route;
        self.session.edit("a repeat", None, |draft, _| draft.repeat_line(&outline, route)).unwrap();
    }
}

#[test]
fn nothing_is_edited_or_saved_while_a_typed_text_is_refused() {
    let mut bench = Bench::new();
    bench.set_substeps("9");
    let edited = bench.text();
    bench.session.retype(Ok("Scene(broken"), false);
    bench.session.restart();
    let attempts: [fn(&mut Bench); 4] = [
        |bench| bench.stroke(Tool::Disc, &[(3.0, 1.0)]),
        |bench| bench.session.toggle_system("EdgeLength"),
        |bench| bench.session.travel(true),
        |bench| bench.session.save(false),
    ];
    for attempt in attempts {
        bench.session.inform("");
        attempt(&mut bench);
        assert_eq!(bench.notice(), "mend the text first");
        assert_eq!((&*bench.text(), &*bench.file()), (&*edited, SCENE));
    }
    bench.session.retype(Ok(&edited), false);
    bench.session.save(false);
    assert_eq!(bench.file(), edited);
}

#[test]
fn a_restored_text_cannot_be_undone() {
    let mut bench = Bench::new();
    bench.session.retype(Ok(BY_HAND), true);
    bench.session.travel(true);
    assert!(bench.text() == BY_HAND && bench.session.has_edits());
}

#[test]
fn edits_that_are_swapped_to_the_left_are_still_edits() {
    let mut bench = Bench::new();
    bench.session.toggle_rival();
    bench.set_substeps("9");
    bench.session.swap_rival();
    for (is_undo, substeps) in [(true, [4, 9]), (false, [9, 4])] {
        bench.session.travel(is_undo);
        assert_eq!(bench.substeps(), substeps);
    }
    bench.wait();
    let copy = fs::read_to_string(bench.folder.path().join("scene.unsaved-1.ron"));
    assert_eq!(copy.unwrap(), SCENE.replace("4)", "9)"));
    bench.session.request(Intent::Quit);
    assert_eq!(bench.session.question, Some(Question::UnsavedRival));
    bench.session.answer(Answer::Cancel);

    // Each half is asked about.
    bench.set_substeps("2");
    bench.session.request(Intent::New);
    bench.session.answer(Answer::No);
    assert_eq!(bench.session.question, Some(Question::Unsaved));
    bench.session.answer(Answer::Yes);
    assert_eq!((bench.session.current, bench.file()), (None, SCENE.replace("4)", "2)")));
    assert_eq!(Disk.list(bench.folder.path()), ["scene.ron"]);
}

#[test]
fn a_swap_and_a_merge_keep_a_schedule_as_it_is_written() {
    let standard =
        "Scene(\n    schedule: Standard(\n        // All of it\n    ),\n    entities: {},\n)";
    for source in [BY_HAND, standard] {
        let mut bench = Bench::with(source, Overrides::default());
        bench.session.toggle_rival();
        bench.repeat("EdgeLength");
        bench.set_substeps("9");
        let edited = bench.text();
        for expected in [source, &edited, source, &edited] {
            bench.session.swap_rival();
            assert_eq!(bench.text(), expected);
        }
        let with_floor = |text: &str| text.replace("{}", "{\"floor\": [Ground()]}");
        bench.write(&with_floor(source));
        assert_eq!(bench.text(), with_floor(&edited));
        // The file's new comment has no place in the schedule that is edited.
        bench.write(&source.replace("// ", "// New: "));
        assert_eq!(bench.session.question, Some(Question::ChangedOnDisk));
    }
}

#[test]
fn a_backup_that_is_saved_over_or_opened_stays() {
    for is_saved in [true, false] {
        let mut bench = Bench::new();
        bench.set_substeps("9");
        bench.wait();
        let path = bench.folder.path().join("./scene.unsaved-1.ron");
        if is_saved {
            bench.session.save(true);
            bench.session.answer(Answer::File(path.clone()));
            bench.session.answer(Answer::Yes);
        } else {
            bench.session.request(Intent::Open(path.clone()));
            bench.session.answer(Answer::No);
        }
        bench.session.request(Intent::Quit);
        assert!(bench.session.is_over);
        assert_eq!(fs::read_to_string(path).unwrap(), SCENE.replace("4)", "9)"));
    }
}

#[test]
fn a_value_that_is_set_is_for_the_first_scene_alone() {
    let set = vec!["entities.box.Body.at=(0, 7)".parse().unwrap()];
    let mut bench = Bench::with(SCENE, Overrides { set, ..Overrides::default() });
    bench.session.request(Intent::New);
    bench.set_substeps("9");
    assert!(bench.session.error().is_none() && !bench.session.is_overridden());
    assert_eq!((bench.session.current, bench.substeps()), (None, vec![9]));
    bench.session.request(Intent::Open(bench.folder.path().join("scene.ron")));
    bench.session.answer(Answer::No);
    bench.session.restart();
    assert_eq!(center(bench.session.world(), "box").y.round(), 7.0);
}

#[test]
fn an_edit_says_so_when_it_takes_the_schedule_of_a_flag_into_the_scene() {
    let set = vec!["passes.EdgeLength=3".parse().unwrap()];
    let schedule = Some(pbd2d::registry().standard_schedule().clone());
    let none = Overrides::default;
    for flags in [Overrides { set, ..none() }, Overrides { schedule, ..none() }] {
        let mut bench = Bench::with(BY_HAND, flags);
        bench.set_substeps("9");
        assert!(!bench.notice().contains("command line"));
        bench.repeat("EdgeLength");
        assert!(bench.notice().contains("command line") && !bench.session.is_overridden());
        bench.session.travel(true);
        assert!(bench.session.is_overridden());
    }
}
